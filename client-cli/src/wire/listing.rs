//! The lobby's lists.

use noughts_protocol::GameId;
use noughts_rules::Starter;
use serde_json::Value;

use super::game::Seat;
use super::terms::{Stakes, Terms};
use super::tournament::ListedTournament;
use super::value::{List, Named, flag, read};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Listing {
    pub online: u32,
    /// The terms sought, each with the number who seek them.
    pub seeks: Vec<(Terms, u32)>,
    pub open: Vec<ListedGame>,
    pub live: Vec<ListedGame>,
    pub tournaments: Vec<ListedTournament>,
    /// How many elements of the lists could not be read.
    pub unread: usize,
}

impl Listing {
    pub(super) fn read(value: &Value) -> Listing {
        let seek = |seek: &Value, _| Some((Terms::read(seek)?, read(&seek["count"])?));
        let seeks = List::read(&value["seeks"], seek);
        let [open, live] =
            ["open", "live"].map(|list| List::read(&value[list], |game, _| ListedGame::read(game)));
        let tournaments = List::read(&value["tournaments"], |it, _| ListedTournament::read(it));
        Listing {
            online: read(&value["online"]).unwrap_or(0),
            unread: seeks.unread + open.unread + live.unread + tournaments.unread,
            seeks: seeks.items,
            open: open.items,
            live: live.items,
            tournaments: tournaments.items,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ListedGame {
    pub game: GameId,
    pub terms: Terms,
    pub stakes: Stakes,
    pub starter: Option<Starter>,
    pub x: Option<Seat>,
    pub o: Option<Seat>,
    pub watchers: u32,
    pub stalled: bool,
}

impl ListedGame {
    fn read(value: &Value) -> Option<ListedGame> {
        Some(ListedGame {
            game: read(&value["game"])?,
            terms: Terms {
                variant: Named::read(&value["variant"])?,
                clock: read(&value["clock"]),
                opening: Named::read(&value["opening"]),
            },
            stakes: Stakes::read(value),
            starter: read(&value["starter"]),
            x: Seat::read(&value["x"]),
            o: Seat::read(&value["o"]),
            watchers: read(&value["watchers"]).unwrap_or(0),
            stalled: flag(&value["stalled"]),
        })
    }
}
