//! What a client may say.

mod making;

use noughts_rules::{Level, Opening, Starter, Take, Variant};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    ChatText, Features, Format, GameId, HandoverCode, Invite, Name, PlayerId, Subscription,
    TimeControl, Title, Token, TournamentId, is_false,
};

/// A message from client to server. [`Request::parse`](crate::Request::parse) reads one.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClientMessage {
    /// The first message. Without a token it makes a new player; with one it is that player again.
    #[non_exhaustive]
    Hello {
        protocol: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<Name>,
        #[serde(skip_serializing_if = "Option::is_none")]
        token: Option<Token>,
        /// Marks the player, for good, as a program.
        #[serde(default, skip_serializing_if = "is_false")]
        program: bool,
        /// What the client understands beyond the first release.
        #[serde(default, skip_serializing_if = "Features::is_empty")]
        features: Features,
        /// Keeps the player out of strangers' lists, until it is given as false.
        #[serde(skip_serializing_if = "Option::is_none")]
        hidden: Option<bool>,
        /// In place of a token, from the answer to `handover`.
        #[serde(skip_serializing_if = "Option::is_none")]
        handover: Option<HandoverCode>,
    },
    /// Subscribes to the lobby, or with `on` false unsubscribes.
    Lobby {
        #[serde(default = "switched_on")]
        on: bool,
    },
    /// Asks for a quick match with a seeker of the same variant, clock and opening.
    #[non_exhaustive]
    Seek {
        #[serde(default)]
        variant: Variant,
        #[serde(skip_serializing_if = "Option::is_none")]
        clock: Option<TimeControl>,
        #[serde(default)]
        bot: BotChoice,
        /// When the bot takes the other seat; the server's `--bot-after` if absent.
        #[serde(skip_serializing_if = "Option::is_none")]
        bot_after_ms: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        opening: Option<Opening>,
    },
    /// Opens a game. With `bot` it starts at once.
    #[non_exhaustive]
    Create {
        #[serde(default)]
        variant: Variant,
        #[serde(skip_serializing_if = "Option::is_none")]
        clock: Option<TimeControl>,
        #[serde(default)]
        mark: MarkChoice,
        #[serde(default, skip_serializing_if = "is_false")]
        private: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        bot: Option<Level>,
        #[serde(default)]
        starter: Starter,
        /// Days a move, in place of a clock.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(range(min = 1, max = 14))]
        days: Option<u8>,
        /// Makes it a challenge, which only this player can join.
        #[serde(skip_serializing_if = "Option::is_none")]
        opponent: Option<PlayerId>,
        #[serde(default, skip_serializing_if = "is_false")]
        rated: bool,
        /// 3, 5, 7 or 9.
        #[serde(skip_serializing_if = "Option::is_none")]
        best_of: Option<u8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        opening: Option<Opening>,
    },
    /// Takes the empty seat: by `invite`, or by `game` for a public one or a challenge.
    Join {
        #[serde(skip_serializing_if = "Option::is_none")]
        invite: Option<Invite>,
        #[serde(skip_serializing_if = "Option::is_none")]
        game: Option<GameId>,
    },
    /// Gives the bot the empty seat, or that of an opponent who is gone.
    AddBot {
        game: GameId,
        #[serde(default)]
        level: Level,
    },
    /// Ends one's seek, or aborts one's waiting game.
    Cancel,
    /// Plays a cell. Repeating one's own move that stands is no error.
    Move {
        game: GameId,
        /// The number of moves already made.
        ply: u64,
        /// Wider than a cell, since any number off the board is answered with `off_board`.
        cell: i64,
        /// The `seq` of the state seen, so that a move from before a takeback is refused.
        #[serde(skip_serializing_if = "Option::is_none")]
        seq: Option<u64>,
    },
    /// Gives up; before each side has moved, aborts.
    Resign { game: GameId },
    /// Wins against an opponent who is gone or stalls, once the state's `claimable_in_ms` has passed.
    Claim { game: GameId },
    /// Proposes a draw, a takeback or a rematch.
    Offer { game: GameId, what: Offer },
    /// Agrees to the opponent's offer.
    Accept { game: GameId, what: Offer },
    /// Refuses the opponent's offer, or withdraws one's own.
    Decline { game: GameId, what: Offer },
    /// Spectates a game; without an id, the most watched public game in play.
    Watch {
        #[serde(skip_serializing_if = "Option::is_none")]
        game: Option<GameId>,
    },
    /// Stops watching a game, or gets up from it once it is over.
    Leave { game: GameId },
    /// Says a line. Players' lines reach everyone; spectators' reach spectators only.
    Chat { game: GameId, text: ChatText },
    /// Asks for a good move in one's game against the bot.
    Hint { game: GameId },
    /// Changes one's name, from the next game on.
    Rename { name: Name },
    /// Deletes the player with their ratings and history. Refused during a game against a person.
    Forget,
    /// Asks for a `pong`, for browsers, which cannot see WebSocket pings.
    Ping,
    /// Offers a rematch on these terms, or agrees to the opponent's proposal of the same.
    #[non_exhaustive]
    Propose {
        game: GameId,
        #[serde(default)]
        variant: Variant,
        #[serde(skip_serializing_if = "Option::is_none")]
        clock: Option<TimeControl>,
        /// Days a move, in place of a clock.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(range(min = 1, max = 14))]
        days: Option<u8>,
        #[serde(default, skip_serializing_if = "is_false")]
        rated: bool,
        /// 3, 5, 7 or 9.
        #[serde(skip_serializing_if = "Option::is_none")]
        best_of: Option<u8>,
        /// The rematch of a private game is private either way.
        #[serde(default, skip_serializing_if = "is_false")]
        private: bool,
        /// As in this game, if absent.
        #[serde(skip_serializing_if = "Option::is_none")]
        starter: Option<Starter>,
        #[serde(skip_serializing_if = "Option::is_none")]
        opening: Option<Opening>,
    },
    /// Declines a challenge, or declines or withdraws a proposal.
    #[non_exhaustive]
    TurnDown { game: GameId },
    /// Asks for past opponents and whoever is online, or those whose name contains `name`.
    #[non_exhaustive]
    Who {
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    },
    /// Blocks a player, or with `on` false lifts that.
    #[non_exhaustive]
    Block {
        player: PlayerId,
        #[serde(default = "switched_on")]
        on: bool,
    },
    /// Keeps a game's names and chat for the operator.
    #[non_exhaustive]
    Report {
        game: GameId,
        /// Up to 1,000 characters.
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },
    /// Asks for a code that signs the player in on another device.
    Handover,
    /// Has a browser told by Web Push. Without a subscription it ends that of `endpoint`, or else all.
    #[non_exhaustive]
    Notify {
        #[serde(skip_serializing_if = "Option::is_none")]
        subscription: Option<Subscription>,
        #[serde(skip_serializing_if = "Option::is_none")]
        endpoint: Option<String>,
    },
    /// Says whether anyone is looking at this socket's screen. A push is sent only while nobody is.
    #[non_exhaustive]
    Look {
        #[serde(default = "switched_on")]
        on: bool,
    },
    /// Sets what `hidden` in `hello` sets.
    #[non_exhaustive]
    Hide {
        #[serde(default = "switched_on")]
        on: bool,
    },
    /// Makes a tournament, and follows it. The organiser need not play.
    #[non_exhaustive]
    Organise {
        name: Title,
        format: Format,
        #[serde(default)]
        variant: Variant,
        clock: TimeControl,
        /// An arena's length; 20 if absent.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(range(min = 0.1, max = 360))]
        minutes: Option<f64>,
        #[serde(default, skip_serializing_if = "is_false")]
        private: bool,
        #[serde(default, skip_serializing_if = "is_false")]
        rated: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        opening: Option<Opening>,
    },
    /// Takes part in a tournament, and follows it. With `bot` the organiser enters that bot.
    #[non_exhaustive]
    Enter {
        tournament: TournamentId,
        #[serde(skip_serializing_if = "Option::is_none")]
        bot: Option<Level>,
    },
    /// Leaves a tournament. The organiser may name another player.
    #[non_exhaustive]
    Withdraw {
        tournament: TournamentId,
        #[serde(skip_serializing_if = "Option::is_none")]
        player: Option<PlayerId>,
    },
    /// Starts the games of one's tournament.
    #[non_exhaustive]
    Begin { tournament: TournamentId },
    /// Ends one's tournament now, and aborts its games in play.
    #[non_exhaustive]
    Finish { tournament: TournamentId },
    /// Asks for a tournament's state, now and after each change, or with `on` false for no more.
    #[non_exhaustive]
    Follow {
        tournament: TournamentId,
        #[serde(default = "switched_on")]
        on: bool,
    },
    /// Spectates these games at once, in place of all that the socket watched.
    #[non_exhaustive]
    Wall {
        #[schemars(length(max = 12))]
        games: Vec<GameId>,
    },
    /// Takes a side in an opening, or two more stones to lay. Repeating a choice that stands is no error.
    #[non_exhaustive]
    Choose { game: GameId, take: Take },
}

fn switched_on() -> bool {
    true
}

/// What a client sends to have its message answered by exactly one `ok` or `error`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Ref {
    Number(i64),
    /// An integer too great for `Number`.
    Large(u64),
    /// Up to 64 bytes.
    Text(String),
}

/// Something that needs both players' consent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Offer {
    Draw,
    Takeback,
    Rematch,
}

/// The seat that a game's creator takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MarkChoice {
    #[default]
    X,
    O,
    Random,
}

/// The bot that fills the seat if no person comes, or `none` to wait for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BotChoice {
    None,
    #[serde(untagged)]
    Level(Level),
}

impl Default for BotChoice {
    fn default() -> Self {
        BotChoice::Level(Level::default())
    }
}
