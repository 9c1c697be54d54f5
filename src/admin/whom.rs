//! Whom an operator means by an id, a link, an address or a name.

use anyhow::bail;
use clap::error::ErrorKind;
use noughts_protocol::PlayerId;
use noughts_server::admin::{self, ListedPlayer, Location, Subject};

/// The most players that a search prints.
const MOST_SHOWN: usize = 100;

/// A player or an address. A name counts only if just one player has it or one that looks like it, or just one
/// `preferred` player.
pub(super) fn meant(
    location: &Location,
    words: &[String],
    preferred: impl Fn(&ListedPlayer) -> bool,
) -> anyhow::Result<Subject> {
    find(location, words, preferred, "a name, a player's id or an address")
}

pub(super) fn player(location: &Location, words: &[String]) -> anyhow::Result<PlayerId> {
    match find(location, words, |_| true, "a name or a player's id")? {
        Subject::Player(player) => Ok(player),
        _ => bail!("that is an address; `noughts players NAME` gives a player's id"),
    }
}

fn find(
    location: &Location,
    words: &[String],
    preferred: impl Fn(&ListedPlayer) -> bool,
    expected: &str,
) -> anyhow::Result<Subject> {
    let text = words.join(" ");
    let subject = text.parse::<Subject>();
    if let Ok(address @ Subject::Address(_)) = subject {
        return Ok(address);
    }
    let found = admin::players(location, Some(&text))?;
    let mut namesakes = Vec::from_iter(found.iter().filter(|it| it.is_called(&text)).cloned());
    if namesakes.iter().any(&preferred) {
        namesakes.retain(preferred);
    }
    match (&namesakes[..], subject) {
        // Anyone can take another's id for a name, and twelve letters may be just a name.
        ([_, ..], Ok(Subject::Player(id))) if admin::has_player(location, id)? => {
            Ok(Subject::Player(id))
        }
        ([], Ok(subject)) => Ok(subject),
        ([player], _) => Ok(Subject::Player(player.id)),
        ([], _) if found.is_empty() => {
            let usage = format!("there is no such player as {text:?}; expected {expected}\n");
            clap::Error::raw(ErrorKind::ValueValidation, usage).exit()
        }
        ([], _) => bail!(
            "nobody is called just {text:?}, so nothing was done; give an id:\n{}",
            search(location, &found)?
        ),
        _ => bail!(
            "several are called {text:?}, so nothing was done; give an id:\n{}",
            search(location, &namesakes)?
        ),
    }
}

pub(super) fn search(location: &Location, found: &[ListedPlayer]) -> anyhow::Result<String> {
    let (shown, rest) = found.split_at(found.len().min(MOST_SHOWN));
    let more = (!rest.is_empty()).then(|| format!("and {} more\n", rest.len()));
    Ok(lines(location, shown)? + &more.unwrap_or_default())
}

pub(super) fn lines(location: &Location, players: &[ListedPlayer]) -> anyhow::Result<String> {
    let bans = admin::bans(location)?;
    let standing = |player: &ListedPlayer| match player.online {
        _ if bans.contains(&Subject::Player(player.id)) => "banned",
        true => "online",
        false => "away",
    };
    Ok(players.iter().map(|it| format!("{}\t{}\t{}\n", it.id, standing(it), it.name)).collect())
}
