//! Something that needs a decision, and what a decision can be.

use std::time::Duration;

use noughts_bot::Step;
use noughts_protocol::{
    ClientMessage, ErrorCode, GameId, PlayerId, Refusal, ServerMessage, TournamentId,
};
use noughts_rules::{Stage, Take};

use super::agenda::{Agenda, Dirty, Timer};
use super::effect::{Effect, SocketId, Thought};
use super::event::{Event, TableEvent};
use crate::account::Hash;
use crate::base::time::Time;
use crate::game::Move;
use crate::store::{Curiosity, Key, Question, Transaction};

/// How soon a job that nobody waits for is tried again after a refusal.
const RETRY: Duration = Duration::from_millis(500);
/// Long enough for the job that asked for a game or an account to load whatever else it needs.
pub(super) const KEEP_LOADED: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Job {
    /// The request at the head of this socket's inbox.
    Request(SocketId),
    /// Time may have ended this game.
    Deadline(GameId),
    /// This player's seek may have found its opponent.
    Pairing(PlayerId),
    /// It may have games to start, or have ended.
    Tournament(TournamentId),
    BotMove {
        game: GameId,
        chosen: BotStep,
        thinking: Duration,
    },
    /// The operator has made a sign-in code for this player.
    GuestCode {
        player: PlayerId,
        code: Hash,
    },
    /// The operator has reset this player's name.
    NameReset {
        player: PlayerId,
        order: Hash,
    },
}

/// What the bot has decided, with the state that it saw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BotStep {
    Move(Move),
    Choose { stage: Stage, take: Take },
}

impl Job {
    /// A thread that overran its budget was kept from running, which is not the bot's doing.
    pub(super) fn bot_move(thought: &Thought, step: Step, took: Duration) -> Option<Job> {
        let ply = thought.position.moves().len() as u64;
        let chosen = match step {
            Step::Lay(cell) => {
                BotStep::Move(Move { ply, cell: cell.0.into(), seq: Some(thought.seq) })
            }
            Step::Take(take) => BotStep::Choose { stage: thought.stage?, take },
        };
        Some(Job::BotMove { game: thought.game, chosen, thinking: took.min(thought.budget) })
    }

    pub(super) fn socket(self) -> Option<SocketId> {
        if let Job::Request(socket) = self { Some(socket) } else { None }
    }

    /// What follows when there is nobody to answer.
    pub(super) fn end(self, answer: Result<(), Refusal>, agenda: &mut Agenda) {
        let retry = agenda.time() + RETRY;
        match (self, answer) {
            (Job::Deadline(game), Ok(())) => agenda.touch(Dirty::Game(game)),
            (Job::Deadline(game), Err(_)) => agenda.arm(Timer::GameAgain(game), retry),
            (Job::Pairing(player), Ok(())) => agenda.touch(Dirty::Player(player)),
            (Job::Pairing(player), Err(_)) => agenda.arm(Timer::Seek(player), retry),
            (Job::Tournament(id), _) => agenda.touch(Dirty::Tournament(id)),
            (Job::BotMove { game, .. }, Err(refusal)) if refusal.code == ErrorCode::Unavailable => {
                agenda.emit(Event::Table(game, TableEvent::BotMoveLost));
                agenda.arm(Timer::GameAgain(game), retry);
            }
            (Job::GuestCode { code: order, .. } | Job::NameReset { order, .. }, answer) => {
                agenda.ask(Effect::Obeyed(order, answer))
            }
            // A bot's move for a position that has changed is routine.
            (Job::BotMove { .. } | Job::Request(_), _) => {}
        }
    }
}

pub(super) type Decided = Result<Decision, Stop>;

#[derive(Debug)]
pub(super) struct Decision {
    pub course: Course,
    pub sequel: Sequel,
    /// When it arrived, if it is a move.
    pub move_arrived: Option<Time>,
}

#[derive(Debug)]
pub(super) enum Course {
    /// Happens once it is durable, and on its way to the nodes that follow it.
    Store(Transaction),
    /// Concerns this node alone. The replies go first, to the socket that asked.
    Tell { replies: Vec<ServerMessage>, events: Vec<Event> },
}

impl Course {
    pub(super) const NOTHING: Course = Course::Tell { replies: Vec::new(), events: Vec::new() };
}

/// What becomes of the job once that has been followed.
#[derive(Debug, PartialEq)]
pub(super) enum Sequel {
    Answer(Result<(), Refusal>),
    Again,
    AgainAs(Box<ClientMessage>),
    /// It succeeds, with this message for the socket that asked.
    Reply(Box<ServerMessage>),
    /// It is decided again, with the store's answer to this.
    Inquire(Box<Question>),
}

impl Decision {
    pub(super) const NOTHING: Decision = Decision::of(Course::NOTHING);

    pub(super) const fn of(course: Course) -> Decision {
        Decision { course, sequel: Sequel::Answer(Ok(())), move_arrived: None }
    }

    pub(super) fn store(transaction: Transaction) -> Decision {
        Decision::of(Course::Store(transaction))
    }

    pub(super) fn tell(event: Event) -> Decision {
        Decision::of(Course::Tell { replies: Vec::new(), events: vec![event] })
    }

    pub(super) fn reply(message: ServerMessage) -> Decision {
        Decision::of(Course::Tell { replies: vec![message], events: Vec::new() })
    }

    pub(super) fn and_reply(self, message: ServerMessage) -> Decision {
        Decision { sequel: Sequel::Reply(Box::new(message)), ..self }
    }

    pub(super) fn and_inquire(self, question: Question) -> Decision {
        Decision { sequel: Sequel::Inquire(Box::new(question)), ..self }
    }

    pub(super) fn and_then(self, request: ClientMessage) -> Decision {
        Decision { sequel: Sequel::AgainAs(Box::new(request)), ..self }
    }
}

/// Why there is no decision. Deciding changes nothing, so it can be done again.
#[derive(Debug)]
pub(super) enum Stop {
    Refuse(Refusal),
    /// A game or player that it needs is locked by a commit.
    Locked,
    /// Its sender may know of commits that come with this receipt.
    Behind(u64, Curiosity),
    Load(Key),
    /// As `Load`, for many in one trip.
    LoadAll(Vec<Key>),
    /// This must be stored first.
    First(Box<Transaction>),
}

impl Stop {
    pub(super) fn first(transaction: Transaction) -> Stop {
        Stop::First(Box::new(transaction))
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Stop {
        Stop::Refuse(refusal)
    }
}
