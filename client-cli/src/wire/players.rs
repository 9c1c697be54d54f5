//! What the server says about players: who is around, their ratings and games, and the leaderboard.

use noughts_protocol::{Name, PlayerId, Tally};
use noughts_rules::Variant;
use serde_json::Value;

use super::game::Game;
use super::value::{List, Named, flag, label, name, read};

/// One line of the answer to `who`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Person {
    pub id: PlayerId,
    pub name: Name,
    /// The name with its tag.
    pub label: String,
    pub online: bool,
    pub met: bool,
    pub program: bool,
    pub playing: bool,
}

impl Person {
    pub(super) fn read(value: &Value) -> Option<Person> {
        Some(Person {
            id: read(&value["id"])?,
            name: name(&value["name"])?,
            label: label(value)?,
            online: flag(&value["online"]),
            met: flag(&value["met"]),
            program: flag(&value["program"]),
            playing: !value["game"].is_null(),
        })
    }
}

/// The record between two players, from the side of the first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Versus {
    pub total: Tally,
    pub variants: Vec<(Named<Variant>, Tally)>,
}

impl Versus {
    pub(crate) fn read(value: &Value) -> Option<Versus> {
        let variant = |it: &Value, _| Some((Named::read(&it["variant"])?, read(it)?));
        Some(Versus {
            total: read(value)?,
            variants: List::read(&value["variants"], variant).items,
        })
    }
}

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
    /// Why the leaderboard does not rank it.
    pub unlisted: Option<Named<()>>,
}

impl Rating {
    fn read(value: &Value) -> Option<Rating> {
        Some(Rating {
            variant: Named::read(&value["variant"])?,
            rating: read(&value["rating"])?,
            provisional: flag(&value["provisional"]),
            unlisted: Named::read(&value["unlisted"]),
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
    /// Those who are not yet ranked. Their places go on from the others'.
    pub provisional: List<Rank>,
    /// The reader's own profile, which is fetched beside the list.
    pub reader: Option<Profile>,
}

impl Leaderboard {
    pub(crate) fn read(value: &Value) -> Option<Leaderboard> {
        let players = List::read(&value["players"], Rank::read);
        let ranked = players.items.len() + players.unread;
        let provisional = List::read(&value["provisional"], |it, at| Rank::read(it, ranked + at));
        Some(Leaderboard {
            variant: Named::read(&value["variant"])?,
            players,
            provisional,
            reader: None,
        })
    }

    pub(crate) fn everyone(&self) -> impl Iterator<Item = &Rank> {
        self.players.items.iter().chain(&self.provisional.items)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rank {
    /// Counted in the server's list, so that a row which cannot be read promotes nobody.
    pub place: usize,
    pub id: Named<PlayerId>,
    /// The name with its tag.
    pub label: String,
    pub program: bool,
    pub rating: i32,
    pub games: u32,
}

impl Rank {
    fn read(value: &Value, place: usize) -> Option<Rank> {
        Some(Rank {
            place,
            id: Named::read(&value["id"])?,
            label: label(value)?,
            program: flag(&value["program"]),
            rating: read(&value["rating"])?,
            games: read(&value["games"])?,
        })
    }
}
