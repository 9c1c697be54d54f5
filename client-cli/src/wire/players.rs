//! What HTTP says about players: their ratings, their games, and the leaderboard.

use noughts_protocol::{Name, PlayerId};
use noughts_rules::Variant;
use serde_json::Value;

use super::game::Game;
use super::value::{List, Named, flag, name, read, text};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Profile {
    pub id: Named<PlayerId>,
    pub name: Name,
    pub program: bool,
    pub ratings: List<Rating>,
}

impl Profile {
    pub(crate) fn read(value: &Value) -> Option<Profile> {
        Some(Profile {
            id: Named::read(&value["id"])?,
            name: name(&value["name"])?,
            program: flag(&value["program"]),
            ratings: List::read(&value["ratings"], |rating, _| Rating::read(rating)),
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rating {
    pub variant: Named<Variant>,
    pub rating: i32,
    pub provisional: bool,
    pub games: u32,
}

impl Rating {
    fn read(value: &Value) -> Option<Rating> {
        Some(Rating {
            variant: Named::read(&value["variant"])?,
            rating: read(&value["rating"])?,
            provisional: flag(&value["provisional"]),
            games: read(&value["games"])?,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct History {
    pub games: List<Game>,
    /// The cursor of the next page.
    pub next: Option<String>,
}

impl History {
    pub(crate) fn read(value: &Value) -> Option<History> {
        let games = List::read(&value["games"], |game, _| Game::read(game));
        value["games"].is_array().then(|| History { games, next: read(&value["next"]) })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Leaderboard {
    pub variant: Named<Variant>,
    pub players: List<Rank>,
}

impl Leaderboard {
    pub(crate) fn read(value: &Value) -> Option<Leaderboard> {
        let players = List::read(&value["players"], Rank::read);
        Some(Leaderboard { variant: Named::read(&value["variant"])?, players })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rank {
    /// Counted in the server's list, so that a row which cannot be read promotes nobody.
    pub place: usize,
    pub id: Named<PlayerId>,
    pub name: Name,
    pub tag: Option<String>,
    pub program: bool,
    pub rating: i32,
    pub games: u32,
}

impl Rank {
    fn read(value: &Value, place: usize) -> Option<Rank> {
        Some(Rank {
            place,
            id: Named::read(&value["id"])?,
            name: name(&value["name"])?,
            tag: text(&value["tag"]),
            program: flag(&value["program"]),
            rating: read(&value["rating"])?,
            games: read(&value["games"])?,
        })
    }
}
