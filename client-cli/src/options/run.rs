//! What the client is asked to do, and how.

use std::path::PathBuf;

use noughts_protocol::{ClientMessage, GameId, MarkChoice, Name, PlayerId, TimeControl};
use noughts_rules::{Level, Opening, Starter, Variant};

use crate::wire::{Stakes, Terms};
use crate::{Plan, SignIn, Spot, Ticket};

/// What holds for a whole run of the client.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The folder of settings and tokens.
    pub folder: PathBuf,
    /// Who to play as; otherwise the usual player, or a new one that the server names.
    pub name: Option<Name>,
    /// Lines in and out, even on a terminal.
    pub plain: bool,
    /// Line mode in sentences, without grids, for a screen reader.
    pub spoken: bool,
    /// A PEM file of certificates to trust beside the platform's.
    pub ca_cert: Option<PathBuf>,
    /// The command line of a Gomocup engine that makes the moves.
    pub engine: Option<String>,
    /// From now on, rows are counted from the bottom, or else from the top.
    pub rows_up: Option<bool>,
}

impl Options {
    pub fn new(folder: impl Into<PathBuf>) -> Options {
        Options { folder: folder.into(), ..Options::default() }
    }
}

/// What the client opens with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// The lobby with the player's games, or their only game unless it is slow.
    Lobby,
    Play(Play),
    Join(Ticket),
    /// One game, or one game after another.
    Watch(Option<Ticket>),
    /// Two people at one keyboard.
    Local(Variant, Starter),
    Replay(Source),
    Review(Source),
    Leaderboard(Variant),
    /// A player's ratings and games; one's own if none is named.
    Profile(Option<PlayerId>),
    /// Past opponents and whoever is online, or those of them whose name holds this text.
    People(Option<String>),
    /// The ratings and games of the player with this name.
    Person(String),
    /// A challenge to the player with this name or id, whatever opponent the terms name.
    Challenge(String, Play),
    /// Becomes the player whom the link is for, and opens its game or else the lobby.
    SignIn(SignIn),
    /// Two people at one keyboard, with a clock and the first player's mark.
    LocalGame(Play),
    Organise(Plan),
    /// A place in a game, or on an empty board.
    Analyse(Option<Source>, Spot),
}

/// The game to start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Play {
    pub variant: Variant,
    pub clock: Option<TimeControl>,
    pub opponent: Opponent,
    pub mark: MarkChoice,
    pub starter: Starter,
    /// Go back to an unfinished game instead, if there is one.
    pub resume: bool,
    /// The same command, run again, goes back to its game: to any in play with a person, and to
    /// one on these terms. `resume` then never leads to a game against the bot.
    pub hosting: bool,
    /// Days a move, in place of the clock.
    pub days: Option<u8>,
    pub rated: bool,
    /// The most games of a match.
    pub best_of: Option<u8>,
    pub opening: Option<Opening>,
}

impl Play {
    pub(crate) fn terms(self) -> Terms {
        Terms {
            variant: self.variant.into(),
            clock: self.clock,
            opening: self.opening.map(Into::into),
        }
    }

    pub(crate) fn stakes(self) -> Stakes {
        Stakes { days: self.days, rated: self.rated, best_of: self.best_of }
    }

    /// The `create` request for this game. A quick match is sought instead.
    pub(crate) fn create(self) -> ClientMessage {
        let (private, bot, challenged) = match self.opponent {
            Opponent::Anyone | Opponent::Listed => (false, None, None),
            Opponent::Bot(level) => (false, Some(level), None),
            Opponent::Friend => (true, None, None),
            Opponent::Player(id) => (true, None, Some(id)),
        };
        let mut create =
            ClientMessage::create(self.variant, self.clock, self.mark, private, bot, self.starter);
        if let ClientMessage::Create { days, opponent, rated, best_of, .. } = &mut create {
            (*days, *opponent, *rated, *best_of) =
                (self.days, challenged, self.rated, self.best_of);
        }
        create.with_opening(self.opening)
    }

    pub(crate) fn with_stakes(self, Stakes { days, rated, best_of }: Stakes) -> Play {
        Play { days, rated, best_of, ..self }
    }
}

/// Who gets the other seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Opponent {
    /// Quick match: whoever seeks the same game, else the bot.
    #[default]
    Anyone,
    Bot(Level),
    /// Whoever picks the game from the lobby's list.
    Listed,
    /// Whoever has the invite.
    Friend,
    /// This player alone, who is challenged.
    Player(PlayerId),
}

/// Where a game to replay or review comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    Game(GameId),
    /// A file of game records, in any form that Noughts reads.
    File(PathBuf),
    /// The game with this number, from 1, in a file of several.
    InFile(PathBuf, usize),
    /// A record itself, such as `h8i9j10`.
    Text(String),
}

/// News from the program that runs the server.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Update {
    /// A sentence to show once.
    Notice(String),
    /// From now on the invite link is `BASE/join/CODE`. `advice` stands beside it, such as who can
    /// open it. With `moved`, the links given out before lead nowhere.
    Link { base: String, advice: String, moved: bool },
    /// There is no link to give out for now; the sentence says why.
    NoLink(String),
}
