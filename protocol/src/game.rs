//! The whole state of a game, as players and spectators see it.

use noughts_rules::{
    Cell, Level, Mark, Opened, Outcome, Position, Reason, SmallBoard, Stage, Starter, Variant,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    ClockState, GameId, Name, Offer, Player, PlayerId, Proposal, Series, TournamentId, is_false,
};

/// The whole state of a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Game {
    pub game: GameId,
    /// Grows with every stored change. Clock readings, waits and rematch offers may differ at one `seq`.
    pub seq: u64,
    #[serde(flatten)]
    pub board: Board,
    pub status: Status,
    pub starter: Starter,
    #[serde(default, skip_serializing_if = "is_false")]
    pub private: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub quick: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub rated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub o: Option<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<ClockState>,
    #[serde(default, skip_serializing_if = "Offers::is_empty")]
    pub offers: Offers,
    #[serde(default, skip_serializing_if = "Claimable::is_empty")]
    pub claimable_in_ms: Claimable,
    pub score: Score,
    /// The rematch, whose own state follows unasked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<GameId>,
    /// When the game ended, in milliseconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended_at_ms: Option<u64>,
    /// Days a move, in a slow game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<u8>,
    /// How long the side to move in a slow game has left, from when the message was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_in_ms: Option<u64>,
    /// Whom a challenge waits for.
    #[serde(rename = "for", skip_serializing_if = "Option::is_none")]
    pub challenged: Option<Player>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<Series>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposal: Option<Proposal>,
    /// The tournament that it is a game of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tournament: Option<TournamentId>,
    /// In a tournament, how long the side to move has left for its first move. Absent while that wait is held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit_in_ms: Option<u64>,
    /// Present in every state of a game that has an opening.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opened: Option<Opened>,
    /// Present while the opening is being played. Until then the first player sits as X.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<OpeningTurn>,
}

/// Who acts next in an opening, whichever mark is to be laid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct OpeningTurn {
    pub by: PlayerId,
    pub stage: Stage,
}

impl OpeningTurn {
    pub fn new(by: PlayerId, stage: Stage) -> OpeningTurn {
        OpeningTurn { by, stage }
    }
}

impl Game {
    pub fn new(game: GameId, seq: u64, board: Board, status: Status, starter: Starter) -> Game {
        Game {
            game,
            seq,
            board,
            status,
            starter,
            private: false,
            quick: false,
            rated: false,
            x: None,
            o: None,
            clock: None,
            offers: Offers::default(),
            claimable_in_ms: Claimable::default(),
            score: Score::default(),
            next: None,
            ended_at_ms: None,
            days: None,
            due_in_ms: None,
            challenged: None,
            series: None,
            proposal: None,
            tournament: None,
            forfeit_in_ms: None,
            opened: None,
            opening: None,
        }
    }

    pub const fn seat(&self, mark: Mark) -> Option<&Seat> {
        match mark {
            Mark::X => self.x.as_ref(),
            Mark::O => self.o.as_ref(),
        }
    }

    /// The side that this player has, if they are seated.
    pub fn mark_of(&self, player: PlayerId) -> Option<Mark> {
        Mark::BOTH.into_iter().find(|&mark| self.seat(mark).is_some_and(|seat| seat.id == player))
    }
}

/// A position, with all that a client needs to draw it without knowing the rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Board {
    pub variant: Variant,
    pub rows: usize,
    pub cols: usize,
    /// `rows * cols` characters of `x`, `o` and `.`.
    #[serde(rename = "board")]
    pub cells: String,
    pub moves: Vec<Cell>,
    /// The side to move, while playing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<Mark>,
    /// Ultimate: nine of `x`, `o`, `-` (drawn) and `.` (open).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boards: Option<String>,
    /// Ultimate: the board to play in; absent for a free choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<GameResult>,
}

impl From<&Position> for Board {
    fn from(position: &Position) -> Board {
        let letter = |mark| if mark == Mark::X { 'x' } else { 'o' };
        let small_board = |board: &SmallBoard| match *board {
            SmallBoard::Open => '.',
            SmallBoard::Won(mark) => letter(mark),
            SmallBoard::Drawn => '-',
        };
        let variant = position.variant();
        Board {
            variant,
            rows: variant.rows(),
            cols: variant.cols(),
            cells: position.cells().iter().map(|cell| cell.map_or('.', letter)).collect(),
            moves: position.moves().to_vec(),
            turn: position.outcome().is_none().then(|| position.turn()),
            boards: position.boards().map(|boards| boards.iter().map(small_board).collect()),
            target: position.target(),
            result: position.outcome().map(GameResult::from),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Waiting,
    Playing,
    Over,
}

/// Who sits on one side, as they were when they sat down.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Seat {
    pub id: PlayerId,
    pub name: Name,
    /// The start of the id, present where the name could be taken for another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// A built-in bot's level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<Level>,
    /// Someone else's program plays this seat.
    #[serde(default, skip_serializing_if = "is_false")]
    pub program: bool,
    /// The player's rating in this variant before the game, once they have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<i32>,
    /// The rating is still uncertain.
    #[serde(default, skip_serializing_if = "is_false")]
    pub provisional: bool,
    /// What a finished rated game did to the rating. A first rated game starts from 1500.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating_change: Option<i32>,
}

impl Seat {
    pub fn new(id: PlayerId, name: Name) -> Seat {
        Seat {
            id,
            name,
            tag: None,
            bot: None,
            program: false,
            rating: None,
            provisional: false,
            rating_change: None,
        }
    }
}

/// Standing offers, each by its maker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Offers {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draw: Option<Mark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub takeback: Option<Mark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rematch: Option<Mark>,
}

impl Offers {
    pub const fn maker(&self, what: Offer) -> Option<Mark> {
        match what {
            Offer::Draw => self.draw,
            Offer::Takeback => self.takeback,
            Offer::Rematch => self.rematch,
        }
    }

    fn is_empty(&self) -> bool {
        *self == Offers::default()
    }
}

/// How long until each side may `claim`, from when the message was made: 0 if it may now, and
/// absent where no wait is running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Claimable {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub o: Option<u64>,
}

impl Claimable {
    pub const fn by(&self, mark: Mark) -> Option<u64> {
        match mark {
            Mark::X => self.x,
            Mark::O => self.o,
        }
    }

    fn is_empty(&self) -> bool {
        *self == Claimable::default()
    }
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct GameResult {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<Mark>,
    pub reason: Reason,
    /// Every cell of the line or lines just made, ascending; in ultimate, board numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub line: Vec<Cell>,
}

impl GameResult {
    pub fn new(winner: Option<Mark>, reason: Reason) -> GameResult {
        GameResult { winner, reason, line: Vec::new() }
    }
}

impl From<&Outcome> for GameResult {
    fn from(outcome: &Outcome) -> GameResult {
        GameResult { winner: outcome.winner, reason: outcome.reason(), line: outcome.line.clone() }
    }
}

/// The series of rematches so far, by this game's marks. This game counts once over, unless aborted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Score {
    pub x: u32,
    pub o: u32,
    pub draws: u32,
}
