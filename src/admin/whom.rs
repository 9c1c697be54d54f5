//! Whom an operator means by an id, a link, an address or a name.

use anyhow::bail;
use clap::error::ErrorKind;
use noughts_server::admin::{self, Listed, Location, Subject};

/// The most players that a search prints.
const MOST_SHOWN: usize = 100;

/// A name counts only if just one player has it, or one that looks like it, `among` those who could be meant.
pub(super) fn meant(
    location: &Location,
    words: &[String],
    among: impl Fn(&Listed) -> bool,
) -> anyhow::Result<Subject> {
    let text = words.join(" ");
    let subject = text.parse::<Subject>();
    if let Ok(address @ Subject::Address(_)) = subject {
        return Ok(address);
    }
    let found = Vec::from_iter(admin::players(location, Some(&text))?.into_iter().filter(among));
    let namesakes = Vec::from_iter(found.iter().filter(|player| player.is_called(&text)).cloned());
    match (&namesakes[..], subject) {
        // Anyone can take another's id for a name, and twelve letters may be just a name.
        ([_, ..], Ok(Subject::Player(id))) if admin::has_player(location, id)? => {
            Ok(Subject::Player(id))
        }
        ([], Ok(subject)) => Ok(subject),
        ([player], _) => Ok(Subject::Player(player.id)),
        ([], _) if found.is_empty() => {
            let usage = format!(
                "no such player is called {text:?}; expected a name, a player's id or an address\n"
            );
            clap::Error::raw(ErrorKind::ValueValidation, usage).exit()
        }
        ([], _) => bail!(
            "nobody is called just {text:?}, so nothing was done; give an id:\n{}",
            search(&found)
        ),
        _ => bail!(
            "several are called {text:?}, so nothing was done; give an id:\n{}",
            search(&namesakes)
        ),
    }
}

pub(super) fn search(found: &[Listed]) -> String {
    let (shown, rest) = found.split_at(found.len().min(MOST_SHOWN));
    let more = (!rest.is_empty()).then(|| format!("and {} more\n", rest.len()));
    lines(shown) + &more.unwrap_or_default()
}

pub(super) fn lines(players: &[Listed]) -> String {
    let presence = |player: &Listed| if player.online { "online" } else { "away" };
    players.iter().map(|it| format!("{}\t{}\t{}\n", it.id, presence(it), it.name)).collect()
}
