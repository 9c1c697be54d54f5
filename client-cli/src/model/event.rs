//! What goes into the model, and what comes out.

use std::path::PathBuf;

use noughts_bot::Review;
use noughts_protocol::{ChatText, GameId, Invite, Name, Offer, Player, PlayerId};
use noughts_rules::{Cell, Position, Record, Starter, Variant};

use crate::printable::printable;
use crate::profile::Settings;
use crate::wire::{Game, History, Leaderboard, Message, Named, Profile, Request, Terms};
use crate::{Address, Error, Pasted, Play, Start, Update};

/// Why an action cannot be carried out, in a sentence.
pub(crate) type Refused = String;

pub(crate) enum Event {
    /// A socket is being opened, for this purpose.
    Connecting(Start),
    Up {
        address: Address,
        player: Player,
        games: Vec<GameId>,
    },
    Down(Error),
    Message(Message),
    Action(Action),
    Answered(Query, Result<Answer, Error>),
    Verdicts(Position, Verdicts),
    Host(Update),
    /// Time has passed.
    Tick,
}

/// What the user asks for, in either view.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Play(Play),
    /// A quick match on terms that the server has named.
    Seek(Terms),
    Join(Pasted),
    /// One game, or the channel.
    Watch(Option<Pasted>),
    Local(Variant, Starter),
    Resume,
    Deed(Deed),
    Mute,
    ToggleBell,
    Rename(Name),
    Configure(Settings),
    Fetch(Query),
    Show {
        record: Box<Record>,
        review: bool,
    },
    /// Opens the game on the table.
    Replay,
    /// Judges the game being replayed, or the one on the table.
    Review,
    /// Shows the replay after this many moves.
    Step(usize),
    OlderGames,
    NewerGames,
    /// Saves the game on screen, under this name or one made for it with this ending.
    Save {
        name: Option<PathBuf>,
        ending: &'static str,
    },
    Back,
    Quit,
}

/// An action on the game at the table, or on the seek for one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Deed {
    /// Gives the bot the seat that is empty, sought or deserted.
    BotNow,
    KeepWaiting,
    /// Leaves the bot for the person who seeks the same game.
    Switch,
    Move(Cell),
    Resign,
    Claim,
    /// Makes the offer, or agrees to the opponent's.
    Offer(Offer),
    Accept,
    /// Refuses the opponent's offer, or withdraws one's own.
    Decline,
    Hint,
    Chat(ChatText),
}

#[derive(Clone, PartialEq)]
pub(crate) enum Verdicts {
    Coming { done: usize, total: usize },
    Ready(Review),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Query {
    Replay {
        game: GameId,
        review: bool,
    },
    /// How a game ended while the link was down.
    Ending(GameId),
    /// The game that an invite names, to watch it.
    Invited(Invite),
    Leaderboard(Variant),
    /// `trail` holds the cursor of each page turned so far.
    Player {
        id: Named<PlayerId>,
        trail: Vec<String>,
    },
}

pub(crate) enum Answer {
    Game(Box<Game>),
    Leaderboard(Leaderboard),
    Player(Profile, History),
}

#[derive(Debug, PartialEq)]
pub(crate) enum Effect {
    Send(i64, Request),
    Fetch(Query),
    Judge(Position),
    Save(PathBuf, Box<Record>),
    Remember(Settings),
    /// Goes to another server.
    Travel(Address, Start),
    Say(Note),
    Bell,
    Exit(Result<(), Error>),
}

/// A sentence for the user, safe to print.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note {
    pub tone: Tone,
    pub text: String,
}

impl Note {
    pub(crate) fn new(tone: Tone, text: impl std::fmt::Display) -> Note {
        Note { tone, text: printable(&text.to_string()) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    News,
    Refusal,
    /// A line that the table's chat holds too.
    Chat,
}
