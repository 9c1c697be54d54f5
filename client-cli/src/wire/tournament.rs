//! A tournament, its standings and its games.

use noughts_protocol::{Format, GameId, Out, PlayerId, Reason, Status, TournamentId};
use noughts_rules::{ByMark, Level, Mark};
use serde_json::Value;

use super::terms::Terms;
use super::value::{List, Named, flag, label, read, shortened, text};

const MAX_NAME: usize = 60;

/// What the lobby lists of a tournament.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ListedTournament {
    pub id: TournamentId,
    pub name: String,
    pub format: Named<Format>,
    pub terms: Terms,
    pub minutes: Option<f64>,
    pub rated: bool,
    pub status: Named<Status>,
    pub entrants: u32,
}

impl ListedTournament {
    pub(super) fn read(value: &Value) -> Option<ListedTournament> {
        Some(ListedTournament {
            id: read(&value["tournament"])?,
            name: shortened(value["name"].as_str()?, MAX_NAME),
            format: Named::read(&value["format"])?,
            terms: Terms {
                variant: Named::read(&value["variant"])?,
                clock: read(&value["clock"]),
                opening: Named::read(&value["opening"]),
            },
            minutes: read(&value["minutes"]),
            rated: flag(&value["rated"]),
            status: Named::read(&value["status"])?,
            entrants: read(&value["entrants"]).unwrap_or(0),
        })
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.status.is(Status::Waiting)
    }

    pub(crate) fn is_over(&self) -> bool {
        self.status.is(Status::Over)
    }

    pub(crate) fn is_round_robin(&self) -> bool {
        self.format.is(Format::RoundRobin)
    }

    pub(crate) fn takes_newcomers(&self) -> bool {
        self.is_waiting() || !(self.is_over() || self.is_round_robin())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tournament {
    pub listed: ListedTournament,
    pub url: String,
    pub organiser: Option<PlayerId>,
    /// Those in play, the leaders' first.
    pub games: Vec<GameId>,
    pub played: u32,
    pub round: Option<u32>,
    pub rounds: Option<u32>,
    pub longest_ms: Option<u64>,
    pub ends_in_ms: Option<u64>,
    /// Best first. On a socket they may be only the first, and the player's own.
    pub standings: Vec<Entrant>,
    /// How the player left, if they did so without a game and so have no line to say it.
    pub left: Option<Out>,
}

impl Tournament {
    pub(crate) fn read(value: &Value) -> Option<Tournament> {
        Some(Tournament {
            listed: ListedTournament::read(value)?,
            url: text(&value["url"])?,
            organiser: read(&value["organiser"]),
            games: List::read(&value["games"], |id, _| read(id)).items,
            played: read(&value["played"]).unwrap_or(0),
            round: read(&value["round"]),
            rounds: read(&value["rounds"]),
            longest_ms: read(&value["longest_ms"]),
            ends_in_ms: read(&value["ends_in_ms"]),
            standings: List::read(&value["standings"], Entrant::read).items,
            left: read(&value["left"]),
        })
    }

    pub(crate) fn entrant(&self, id: &Named<PlayerId>) -> Option<&Entrant> {
        self.standings.iter().find(|entrant| entrant.id == *id)
    }

    /// How many lines of the standings are not here.
    pub(crate) fn unlisted(&self) -> usize {
        (self.listed.entrants as usize).saturating_sub(self.standings.len())
    }
}

/// One line of the standings.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entrant {
    pub id: Named<PlayerId>,
    pub label: String,
    pub bot: Option<Named<Level>>,
    pub program: bool,
    pub rank: u32,
    pub points: u32,
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub tiebreak: u64,
    pub game: Option<GameId>,
    pub to_play: Option<u32>,
    pub out: Option<Named<Out>>,
}

impl Entrant {
    fn read(value: &Value, place: usize) -> Option<Entrant> {
        let count = |field: &str| read(&value[field]).unwrap_or(0);
        Some(Entrant {
            id: Named::read(&value["id"])?,
            label: label(value)?,
            bot: Named::read(&value["bot"]),
            program: flag(&value["program"]),
            rank: read(&value["rank"]).unwrap_or(place as u32),
            points: count("points"),
            games: count("games"),
            wins: count("wins"),
            draws: count("draws"),
            tiebreak: read(&value["tiebreak"]).unwrap_or(0),
            game: read(&value["game"]),
            to_play: read(&value["to_play"]),
            out: Named::read(&value["out"]),
        })
    }

    pub(crate) fn losses(&self) -> u32 {
        self.games.saturating_sub(self.wins).saturating_sub(self.draws)
    }

    pub(crate) fn is(&self, out: Out) -> bool {
        self.out.as_ref().is_some_and(|own| own.is(out))
    }

    pub(crate) fn has_left(&self) -> bool {
        self.is(Out::Withdrawn) || self.is(Out::Removed)
    }
}

/// A tournament's game that has a result.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Played {
    pub game: GameId,
    pub players: ByMark<Named<PlayerId>>,
    pub winner: Option<Mark>,
    pub reason: Named<Reason>,
}

impl Played {
    /// A page of them, and where the next begins.
    pub(crate) fn read_page(value: &Value) -> Option<(Vec<Played>, Option<u32>)> {
        let games = value.get("games")?;
        Some((List::read(games, |game, _| Played::read(game)).items, read(&value["next"])))
    }

    fn read(value: &Value) -> Option<Played> {
        Some(Played {
            game: read(&value["game"])?,
            players: ByMark { x: Named::read(&value["x"])?, o: Named::read(&value["o"])? },
            winner: read(&value["winner"]),
            reason: Named::read(&value["reason"])?,
        })
    }

    pub(crate) fn points(&self, mark: Mark) -> u32 {
        self.winner.map_or(1, |winner| if winner == mark { 2 } else { 0 })
    }
}
