//! What goes into the model, and what comes out.

use std::path::PathBuf;

use noughts_bot::Review;
use noughts_protocol::{
    ChatText, GameId, HandoverCode, Invite, Name, Offer, PlayerId, TournamentId,
};
use noughts_rules::{Cell, Level, Position, Record, Take, Variant};

use super::results::Sheet;
use super::shelf::Shelf;
use super::study::{Finding, Inquiry, Probe};
use crate::printable::printable;
use crate::profile::{Memory, Settings};
use crate::wire::{
    Account, Game, History, Leaderboard, Message, Named, Played, Profile, Request, Terms,
    Tournament, Versus,
};
use crate::{Address, Error, Pasted, Plan, Play, SignIn, Spot, Start, Ticket, Update};

/// Why an action cannot be carried out, in a sentence.
pub(crate) type Refused = String;

pub(crate) enum Event {
    /// A socket is being opened, for this purpose.
    Connecting(Start),
    Up {
        address: Address,
        account: Account,
        memory: Memory,
    },
    Down(Error),
    Message(Message),
    Action(Action),
    Answered(Query, Result<Answer, Error>),
    Verdicts(Position, Verdicts),
    Examined(Inquiry, Finding),
    Host(Update),
    /// The user has touched the keyboard or the mouse.
    Input,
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
    Local(Play),
    SignIn(SignIn),
    /// The game that most needs the player, or else any unfinished one.
    Resume,
    /// The next game that needs the player.
    Next,
    /// One of the player's own games.
    Open(GameId),
    /// Closes everything that lies over the list of the player's games.
    Home,
    /// Ends the seek, or the game that waits on the table. With neither it goes back.
    Withdraw,
    /// Lists people, or those whose name holds this text.
    Who(Option<String>),
    About(Whom, Approach),
    Hide(bool),
    /// Asks for a link that signs the player in on another device.
    Handover,
    Deed(Deed),
    Organise(Plan),
    Tournament(TournamentId, Motion),
    /// Turns to this sheet of the results on show.
    Sheet(Sheet),
    /// Says how many boards the wall has room for.
    WallRoom(usize),
    /// Shows a spectator the board after this many moves, or live.
    Rewind(Option<usize>),
    Mute,
    ToggleBell,
    /// Counts rows from the bottom, or else from the top.
    RowsUp(bool),
    Rename(Name),
    /// Answers the question for a name. Without one, the name stays.
    Introduce(Option<Name>),
    /// Goes from a game to the last of its rematches.
    Latest,
    Configure(Settings),
    Fetch(Query),
    Show {
        record: Box<Record>,
        review: bool,
    },
    /// Lists the games of a file.
    Shelve(Shelf),
    /// Opens the game of the file on show that has this index.
    Unshelve(usize),
    /// Opens an analysis board, or the replay that this action leads to, at a place.
    Analyse(Spot, Option<Box<Action>>),
    /// Explores the game being replayed, or the one on the table.
    Probe(Probe),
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

impl Action {
    /// Watches something on this server.
    pub(crate) fn watch(ticket: Ticket) -> Action {
        Action::Watch(Some(Pasted::here(ticket)))
    }

    /// Opens a player's ratings and their latest games.
    pub(crate) fn profile(id: Named<PlayerId>) -> Action {
        Action::Fetch(Query::Player { id, trail: Vec::new() })
    }

    /// Opens a game on this server, to step through it.
    pub(crate) fn replay(game: GameId) -> Action {
        Action::Fetch(Query::Replay { game, review: false })
    }
}

/// What an entrant or the organiser asks of a tournament.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Motion {
    /// Takes part, or comes back.
    Enter,
    Withdraw,
    AddBot(Level),
    Remove(PlayerId),
    Begin,
    Finish,
}

/// A person, as the user has named them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Whom {
    /// A name, perhaps with its tag, or an id, for the server to find.
    Typed(String),
    Known(PlayerId, String),
}

/// What to do about a person.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Approach {
    Challenge(Play),
    Profile,
    Block(bool),
    /// Shows the link that signs a host's guest in again.
    Link,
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
    Choose(Take),
    Resign,
    Claim,
    /// Makes the offer, or agrees to the opponent's.
    Offer(Offer),
    Accept,
    /// Refuses the opponent's offer, or withdraws one's own.
    Decline,
    Hint,
    Chat(ChatText),
    /// A rematch on these terms.
    Propose(Play),
    Report(Option<String>),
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
    /// The last of the rematches that follow from this game.
    Latest(GameId),
    /// The game that an invite names, to watch it.
    Invited(Invite),
    /// The game that the player is about to join.
    Seat(Ticket),
    Leaderboard(Variant),
    /// The player's latest finished games, for those that ended in their absence.
    Missed(PlayerId),
    /// The player's record against this opponent.
    Versus(PlayerId),
    /// A sign-in code for a guest, from the server that this client hosts.
    Guest(PlayerId),
    Results(TournamentId, Sheet),
    /// A tournament's standings, to save under this name or one made for them.
    Csv(TournamentId, Option<PathBuf>),
    /// `trail` holds the cursor of each page turned so far.
    Player {
        id: Named<PlayerId>,
        trail: Vec<String>,
    },
}

pub(crate) enum Answer {
    Game(Box<Game>),
    Leaderboard(Leaderboard),
    /// With the user's record against them, where that can be had.
    Player(Profile, History, Option<Versus>),
    History(History),
    Versus(Versus),
    Code(HandoverCode),
    Results(Box<Tournament>, Vec<Played>),
    File(Vec<u8>),
}

#[derive(Debug, PartialEq)]
pub(crate) enum Effect {
    Send(i64, Request),
    Fetch(Query),
    Judge(Box<Record>),
    Examine(Inquiry),
    Save(PathBuf, Box<Record>),
    SaveFile(PathBuf, Vec<u8>),
    Remember(Settings),
    Memorise(Memory),
    /// Goes to another server.
    Travel(Address, Start),
    /// The command line's action would end something, so the view must ask first.
    Propose(Action),
    Say(Sentence),
    Bell,
    Exit(Result<(), Error>),
}

/// A sentence for the user, safe to print.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sentence {
    pub tone: Tone,
    pub text: String,
    /// It holds only while the game on the table stays as it is.
    pub(crate) for_now: bool,
}

impl Sentence {
    pub(crate) fn new(tone: Tone, text: impl std::fmt::Display) -> Sentence {
        Sentence { tone, text: printable(&text.to_string()), for_now: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    News,
    Refusal,
    /// News of a game that is not on the table.
    Call,
    /// A line that the table's chat holds too.
    Chat,
}
