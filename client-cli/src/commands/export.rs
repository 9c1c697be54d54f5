//! Saving a game without showing it.

use crate::driver::files;
use crate::means::Means;
use crate::model::Exhibit;
use crate::net::Http;
use crate::{Error, Options, Server, Source};

/// Writes a game to a file: in the form that an ending of `.svg`, `.sgf` or `.psq` names, else as a game record.
pub async fn export(
    options: Options,
    server: Server,
    source: Source,
    to: &std::path::Path,
) -> Result<(), Error> {
    let means = Means::from(options);
    let record = match source {
        Source::Game(id) => {
            let reached = server.reach(&means).await?;
            let game = Http::new(reached.dialer, None).game(id).await?;
            Exhibit::of_game(&game, false).and_then(|game| game.record()).map_err(Error::new)?
        }
        source => match &files::read(&means, &source)?[..] {
            [Ok(record)] => record.clone(),
            games => {
                return Err(Error::new(format!(
                    "The file holds {} games. Pick one with --game.",
                    games.len()
                )));
            }
        },
    };
    files::write(means.machine()?, to, &record)
}
