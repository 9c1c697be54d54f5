//! Many sockets: what each costs as they grow in number, and all of them coming back at once.

use anyhow::{Context, Result};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout};

use super::{CPU, GROWTH, MANY_SOCKETS, MEMORY, SPEED, START_UP, millis};
use crate::client::{Client, PATIENCE, in_lanes};
use crate::options::Options;
use crate::report::Report;
use crate::rig::{Contender, Rig};
use crate::state::State;

const SOCKETS: [usize; 2] = [1500, MANY_SOCKETS];

pub(super) async fn growth(options: &Options, report: &mut Report) -> Result<()> {
    let sizes = SOCKETS.map(|sockets| options.scaled(sockets / 2));
    let [few, many] = sizes.map(|games| format!("{} sockets", 2 * games));
    for (games, size) in sizes.into_iter().zip([&few, &many]) {
        let mut rig = Rig::start(options, Contender::Noughts).await?;
        report.put(MEMORY, size, rig.seat_and_weigh(options, games).await? / 1000.0);
        let window = rig.run(options, 0, None).await?;
        report.put(CPU, size, window.a_move(window.usage.cpu_us));
        report.put(SPEED, size, window.play.moves / window.seconds);
        rig.kill().await?;
        rig.start_noughts(options).await?;
        report.put(START_UP, size, millis(rig.processes[0].start_up));
    }
    for measure in [CPU, MEMORY, START_UP] {
        report.ratio(measure, &many, &few, GROWTH);
    }
    Ok(())
}

/// Timed from the start of the new process until the last player holds their game again.
pub(super) async fn reconnect(options: &Options, report: &mut Report) -> Result<()> {
    let mut rig = Rig::start(options, Contender::Noughts).await?;
    let seats = in_lanes(options.scaled(MANY_SOCKETS / 2), async |number| {
        let mut pair = rig.pair(number).await?;
        pair.play().await?;
        let seats = [0, 1].map(|seat| (pair.seats[seat].token.clone(), pair.game.clone()));
        rig.replay.add(pair);
        Ok(seats)
    });
    let seats = seats.await?.concat();
    rig.replay.check()?;
    rig.kill().await?;
    // The old sockets close while the driver waits here, and not on the new server's time.
    tokio::time::sleep(options.warm_up / 3).await;

    let (started, players) = (Instant::now(), format!("{} players", seats.len()));
    rig.start_noughts(options).await?;
    let (server, mut returning) = (rig.address(), JoinSet::new());
    for (token, game) in seats {
        returning.spawn(async move {
            let mut client = Client::hello(server, Some(&token)).await?;
            State::parse(&client.next("game").await?)?.check(&game, 1, None)?;
            anyhow::Ok(client)
        });
    }
    let back = timeout(PATIENCE, returning.join_all()).await.context("some never came back")?;
    let seconds = started.elapsed().as_secs_f64();
    back.into_iter().try_for_each(|client| client.map(drop))?;
    report.put(START_UP, &players, millis(rig.processes[0].start_up));
    report.target("Until all are back, s", &players, seconds, 10.0);
    Ok(())
}
