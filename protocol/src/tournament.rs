//! A tournament, its standings and its games.

use noughts_rules::{Level, Mark, Opening, Reason, Variant};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{GameId, Name, PlayerId, Status, TimeControl, Title, TournamentId, is_false};

/// How a tournament pairs its entrants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// Each pair plays twice, once with each mark.
    RoundRobin,
    /// For a set time, whoever is free plays a neighbour in the standings.
    Arena,
}

/// What the lobby lists of a tournament.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ListedTournament {
    pub tournament: TournamentId,
    pub name: Title,
    pub format: Format,
    pub variant: Variant,
    pub clock: TimeControl,
    /// An arena's length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minutes: Option<f64>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub rated: bool,
    pub status: Status,
    /// How many lines the whole standings have.
    pub entrants: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Opening>,
}

impl ListedTournament {
    /// One that waits for its first entrant.
    pub fn new(
        tournament: TournamentId,
        name: Title,
        format: Format,
        variant: Variant,
        clock: TimeControl,
    ) -> ListedTournament {
        let (status, (minutes, rated, entrants)) = (Status::Waiting, Default::default());
        ListedTournament {
            tournament,
            name,
            format,
            variant,
            clock,
            minutes,
            rated,
            status,
            entrants,
            opening: None,
        }
    }
}

/// The whole state of a tournament.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Tournament {
    #[serde(flatten)]
    pub listed: ListedTournament,
    pub url: String,
    pub organiser: PlayerId,
    #[serde(default, skip_serializing_if = "is_false")]
    pub private: bool,
    /// Those in play, the leaders' first. A socket is sent up to 50.
    pub games: Vec<GameId>,
    /// How many games have a result.
    pub played: u32,
    /// How far a round robin has come, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<u32>,
    /// Before a round robin begins: how long it takes at worst, with those who have entered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longest_ms: Option<u64>,
    /// How long an arena goes on pairing, from when the message was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends_in_ms: Option<u64>,
    /// Best first. A socket is sent the first 50, and its own player's line.
    pub standings: Vec<Standing>,
    /// How the socket's player left, if they did so without a game and so have no line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<Out>,
}

impl Tournament {
    pub fn new(listed: ListedTournament, url: String, organiser: PlayerId) -> Tournament {
        let (private, games, played, round, rounds, longest_ms, ends_in_ms, standings, left) =
            Default::default();
        Tournament {
            listed,
            url,
            organiser,
            private,
            games,
            played,
            round,
            rounds,
            longest_ms,
            ends_in_ms,
            standings,
            left,
        }
    }
}

/// One entrant's line in the standings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Standing {
    pub id: PlayerId,
    pub name: Name,
    /// The start of the id, present where the name could be taken for another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<Level>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub program: bool,
    /// From 1. No two share one.
    pub rank: u32,
    /// Two for a win and one for a draw.
    pub points: u32,
    /// Those with a result.
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    /// Each point that they took from an opponent, times that opponent's points.
    pub tiebreak: u64,
    /// The game that they are playing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<GameId>,
    /// In a round robin, how many of their games have yet to start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_play: Option<u32>,
    /// Why they are not being paired.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out: Option<Out>,
}

impl Standing {
    pub fn new(id: PlayerId, name: Name, rank: u32) -> Standing {
        let (tag, bot, program, points, games, wins, draws, tiebreak, game, to_play, out) =
            Default::default();
        Standing {
            id,
            name,
            tag,
            bot,
            program,
            rank,
            points,
            games,
            wins,
            draws,
            tiebreak,
            game,
            to_play,
            out,
        }
    }
}

/// Why an entrant is not being paired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Out {
    /// They have no socket.
    Away,
    /// They lost their last game as `abandoned`. A `hello` or an `enter` brings them back.
    Paused,
    /// An `enter` brings them back.
    Withdrawn,
    /// By the organiser, for good.
    Removed,
}

/// A page of a tournament's games that have a result, in the order in which they began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TournamentGames {
    pub games: Vec<TournamentGame>,
    /// Pass it as `from` for the following page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TournamentGame {
    pub game: GameId,
    pub x: PlayerId,
    pub o: PlayerId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<Mark>,
    pub reason: Reason,
}

impl TournamentGame {
    pub fn new(
        game: GameId,
        x: PlayerId,
        o: PlayerId,
        winner: Option<Mark>,
        reason: Reason,
    ) -> TournamentGame {
        TournamentGame { game, x, o, winner, reason }
    }
}
