//! How finished games are listed for their players.

use std::fmt;
use std::str::FromStr;

use noughts_protocol::{GameId, PlayerId};

use super::game_ids::GameKey;
use crate::game::Game;

/// Who may see a game in a player's list. The numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shelf {
    Public = 0,
    Private = 1,
    /// Aborted, or taken over by the bot: found only as `last_game`.
    Unlisted = 2,
}

/// The entries that this state of a game has in its players' lists, with when it ended for each.
pub(super) fn entries(game: &Game) -> impl Iterator<Item = (PlayerId, Shelf, i64)> {
    let shelf = match game.terms.private {
        _ if game.is_aborted() => Shelf::Unlisted,
        true => Shelf::Private,
        false => Shelf::Public,
    };
    let ended =
        game.people().filter_map(move |person| Some((person, shelf, game.ending?.unix_ms as i64)));
    ended.chain(
        game.displaced
            .map(|displaced| (displaced.player, Shelf::Unlisted, displaced.unix_ms as i64)),
    )
}

/// A place in a player's list, which stays put while newer games are added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cursor {
    ended_ms: i64,
    game: GameId,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.ended_ms, self.game)
    }
}

impl FromStr for Cursor {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (ended_ms, game) = text.split_once('-').ok_or(())?;
        Ok(Cursor { ended_ms: ended_ms.parse().map_err(drop)?, game: game.parse().map_err(drop)? })
    }
}

/// Which page of a player's list is wanted.
#[derive(Clone, Copy)]
pub(crate) struct PageQuery {
    pub with_private: bool,
    pub before: Option<Cursor>,
    pub limit: usize,
}

/// A game's date and number, which order a player's list.
pub(super) type SortKey = (i64, i64);
pub(super) const END: SortKey = (i64::MAX, i64::MAX);

impl PageQuery {
    pub(super) fn shelves(self) -> &'static [Shelf] {
        if self.with_private { &[Shelf::Public, Shelf::Private] } else { &[Shelf::Public] }
    }

    pub(super) fn start(self, key: GameKey) -> SortKey {
        self.before.map_or(END, |cursor| (cursor.ended_ms, key.number(cursor.game)))
    }

    /// The page, given one game more than it holds if there is one.
    pub(super) fn page(self, mut games: Vec<Game>) -> Page {
        let has_more = games.len() > self.limit;
        games.truncate(self.limit);
        let last = games.last().filter(|_| has_more);
        let next = last
            .and_then(|game| Some(Cursor { ended_ms: game.ending?.unix_ms as i64, game: game.id }));
        Page { games, next }
    }
}

pub(crate) struct Page {
    pub games: Vec<Game>,
    pub next: Option<Cursor>,
}
