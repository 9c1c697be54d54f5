//! Running a job to its end: at once, after a commit, or again once what it needs is there.

use std::panic::{AssertUnwindSafe, catch_unwind};

use noughts_protocol::{ErrorCode, GameId, Refusal};

use super::timers::Timer;
use super::{Hub, SocketId};
use crate::game::Move;
use crate::store::{Key, Transaction};
use crate::time::Time;

#[derive(Clone, Copy, Debug)]
pub(super) enum Job {
    /// The request at the head of this socket's inbox.
    Socket(SocketId),
    Timer(Timer),
    BotMove {
        game: GameId,
        chosen: Move,
        at: Time,
    },
}

/// A handler's answer: done, or done once this is stored.
pub(super) type Step = Result<Option<Transaction>, Stop>;

/// Why a handler went no further. It has changed nothing, so it can be run again.
#[derive(Debug)]
pub(super) enum Stop {
    Refuse(Refusal),
    /// A game or player that it needs is locked by a commit.
    Wait,
    Load(Key),
    /// This must be stored first.
    First(Transaction),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Stop {
        Stop::Refuse(refusal)
    }
}

impl Hub {
    /// Runs a job; for a socket, also the requests behind it, until one has to wait.
    pub(super) fn run(&mut self, job: Job) {
        loop {
            let step = self.contained(job, |hub| hub.attempt(job)).unwrap_or_else(|| {
                Err(Refusal::new(
                    ErrorCode::Unavailable,
                    "The server failed at that. The fault is logged.",
                )
                .into())
            });
            let outcome = match step {
                Ok(None) => Ok(()),
                Err(Stop::Refuse(refusal)) => Err(refusal),
                Ok(Some(transaction)) => return self.stage(transaction, job, false),
                Err(Stop::First(transaction)) => return self.stage(transaction, job, true),
                Err(Stop::Wait) => return self.parked.push(job),
                Err(Stop::Load(key)) => {
                    self.storage.request(key);
                    return self.parked.push(job);
                }
            };
            if !self.finish(job, outcome) {
                return;
            }
        }
    }

    /// Ends a job, and says whether its socket has another request waiting.
    pub(super) fn finish(&mut self, job: Job, outcome: Result<(), Refusal>) -> bool {
        match job {
            Job::Socket(socket) => self.answer(socket, outcome),
            Job::BotMove { game, .. } => {
                if let Err(refusal) = outcome {
                    tracing::debug!(%game, code = ?refusal.code, "the bot's move did not land");
                }
                false
            }
            Job::Timer(_) => false,
        }
    }

    /// Keeps a panic to the job that caused it.
    pub(super) fn contained<T>(&mut self, job: Job, work: impl FnOnce(&mut Hub) -> T) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self)));
        if outcome.is_err() {
            self.metrics.panics.inc();
            tracing::error!(?job, "a panic was contained");
        }
        outcome.ok()
    }

    fn attempt(&mut self, job: Job) -> Step {
        match job {
            Job::Socket(socket) => self.handle_next_request(socket),
            Job::BotMove { game, chosen, at } => self.bot_moves(game, chosen, at),
            Job::Timer(Timer::Table(game)) => self.table_falls_due(game),
            Job::Timer(Timer::Player(player)) => self.player_falls_due(player),
            Job::Timer(Timer::Lobby) => self.lobby_falls_due(),
            Job::Timer(Timer::Probe) => self.probe_falls_due(),
            Job::Timer(Timer::Housekeeping) => self.housekeeping_falls_due(),
        }
    }
}
