//! The usual work, on servers that are already running.

use anyhow::{Result, ensure};

use super::{GAMES, MOVES_A_SECOND, SPEED, put_latency};
use crate::options::Options;
use crate::report::Report;
use crate::rig::{Contender, Rig};

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    ensure!(!options.server.is_empty(), "name at least one --server");
    for (pace, of) in [(None, "flat out"), (Some(options.scaled(MOVES_A_SECOND)), "paced")] {
        let mut rig = Rig::empty(options, Contender::Noughts)?;
        rig.addresses.clone_from(&options.server);
        let window = rig.run(options, options.scaled(GAMES), pace).await?;
        report.put(SPEED, of, window.play.moves / window.seconds);
        put_latency(report, of, &window.play);
    }
    Ok(())
}
