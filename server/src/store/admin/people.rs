//! Finding players by name or presence, and having a name reset.

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

use noughts_protocol::{Name, PlayerId};

use super::{AdminError, Location, Subject, cannot, no_such_player, open_live, shared};
use crate::account::{made_up, name};
use crate::store::name_resets::{LIST, ORDER};
use crate::store::notice::{self, ring_bell};

/// How long a server gets to carry out a reset before the operator is told that it waits.
const RESET_TIME: Duration = Duration::from_secs(3);

/// A player, as the operator sees them. Hiding does not hide from the operator.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedPlayer {
    pub id: PlayerId,
    pub name: String,
    pub online: bool,
}

impl ListedPlayer {
    /// Whether their name could be taken for this one. Players see namesakes with the start of
    /// their id, as in `Eve #en42`, and that counts too.
    pub fn is_called(&self, text: &str) -> bool {
        let is_tagged = |(called, tag): (&str, &str)| {
            name::are_alike(&self.name, called.trim())
                && self.id.to_string().starts_with(&tag.trim().to_lowercase())
        };
        name::are_alike(&self.name, text) || text.rsplit_once('#').is_some_and(is_tagged)
    }
}

/// Those whose name holds the text or looks like it, or whose id or page it is. Without a text,
/// all who are online. Online ones come first.
pub fn players(location: &Location, text: Option<&str>) -> Result<Vec<ListedPlayer>, AdminError> {
    let rows = match location {
        Location::Database(url) => shared::players(url, text.is_none())?,
        Location::Folder(data) => stored_players(data)?,
    };
    let part = text.map(|text| Vec::from_iter(text.split_whitespace()).join(" ").to_lowercase());
    let listed = |(id, name, online): (i64, _, _)| ListedPlayer {
        id: PlayerId::from_bits(id as u64),
        name,
        online,
    };
    let subject = text.and_then(|text| text.parse().ok());
    let is_wanted = |player: &ListedPlayer| match &part {
        Some(_) if subject == Some(Subject::Player(player.id)) => true,
        Some(part) => {
            player.name.to_lowercase().contains(part) || text.is_some_and(|it| player.is_called(it))
        }
        None => player.online,
    };
    let mut found = Vec::from_iter(rows.into_iter().map(listed).filter(is_wanted));
    found.sort_by_cached_key(|player| (!player.online, player.name.to_lowercase(), player.id));
    Ok(found)
}

fn stored_players(data: &Path) -> Result<Vec<(i64, String, bool)>, AdminError> {
    let (path, database) = open_live(data)?;
    let online = notice::ask_who_is_online(data).map_err(cannot("ask the server of", data))?;
    let online = HashSet::<i64>::from_iter(online.iter().map(|id| id.bits() as i64));
    let read = || {
        let mut select = database.prepare("SELECT id, name FROM players")?;
        let rows = select
            .query_map([], |row| Ok((row.get(0)?, row.get(1)?, online.contains(&row.get(0)?))))?;
        rows.collect::<rusqlite::Result<_>>()
    };
    read().map_err(cannot("read the players in", &path))
}

#[derive(Debug)]
#[non_exhaustive]
pub struct NameReset {
    pub name: Name,
    /// If not, the player gets the name once a server runs.
    pub is_done: bool,
}

/// Has the server give the player a made-up name.
pub fn reset_name(location: &Location, player: PlayerId) -> Result<NameReset, AdminError> {
    let (id, deadline) = (player.bits() as i64, Instant::now() + RESET_TIME);
    let is_known = match location {
        Location::Database(url) => shared::order_reset(url, id)?,
        Location::Folder(data) => {
            let is_known = !numbers(data, ORDER, [id])?.is_empty();
            // Unheard, it is still read within 10 s.
            let _ = ring_bell(data);
            is_known
        }
    };
    if !is_known {
        return Err(no_such_player(player));
    }
    loop {
        let is_done = !match location {
            Location::Database(url) => shared::resets(url)?,
            Location::Folder(data) => numbers(data, LIST, [])?,
        }
        .contains(&id);
        if is_done || Instant::now() > deadline {
            return Ok(NameReset { name: made_up::name_for(player), is_done });
        }
        std::thread::sleep(RESET_TIME / 30);
    }
}

fn numbers(data: &Path, sql: &str, values: impl rusqlite::Params) -> Result<Vec<i64>, AdminError> {
    let (path, database) = open_live(data)?;
    let run =
        || database.prepare(sql)?.query_map(values, |row| row.get(0))?.collect::<Result<_, _>>();
    run().map_err(cannot("reset a name in", &path))
}
