//! Saving a game without showing it.

use crate::driver::files;
use crate::means::Means;
use crate::model::Exhibit;
use crate::net::Http;
use crate::{Error, Options, Server, Source};

/// Writes a game to a file: a picture if the name ends in `.svg`, else a game record.
pub async fn export(
    options: Options,
    server: Server,
    source: Source,
    to: &std::path::Path,
) -> Result<(), Error> {
    let means = Means::from(options);
    let record = match source {
        Source::File(path) => files::read_record(means.machine()?, &path)?,
        Source::Game(id) => {
            let reached = server.reach(&means).await?;
            let game = Http::new(reached.dialer, None).game(id).await?;
            Exhibit::of_game(&game, false).and_then(|game| game.record()).map_err(Error::new)?
        }
    };
    files::write(means.machine()?, to, &record)
}
