//! Running a job to its end: at once, after a commit, or again once what it needs is there.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use noughts_protocol::{ErrorCode, GameId, Refusal};

use super::storage::Origin;
use super::timers::Timer;
use super::{Hub, SocketId};
use crate::base::refusal::store_unavailable;
use crate::base::time::Time;
use crate::game::Move;
use crate::store::{Key, Transaction};

const RETRY_AFTER_FAULT: Duration = Duration::from_secs(2);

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
                // With no other node to tell, a note needs no trip to the store.
                Ok(Some(transaction)) if !transaction.is_durable() && self.cluster.is_none() => {
                    self.contained(job, |hub| hub.install(transaction, hub.node));
                    Ok(())
                }
                Ok(Some(transaction)) => return self.stage(transaction, Origin::Last(job)),
                Err(Stop::First(transaction)) => {
                    return self.stage(*transaction, Origin::First(job));
                }
                Err(Stop::Wait) if self.storage.is_in_doubt() => Err(store_unavailable()),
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
        let timer = match (job, outcome) {
            (Job::Socket(socket), outcome) => return self.answer(socket, outcome),
            (Job::Timer(timer), Err(_)) => timer,
            (Job::BotMove { game, .. }, Err(refusal)) if refusal.code == ErrorCode::Unavailable => {
                self.tables.entry(game).and_modify(|table| table.bot_asked = None);
                Timer::Table(game)
            }
            // A bot's move for a position that has changed is routine.
            _ => return false,
        };
        self.timers.arm(timer, self.now.time + RETRY_AFTER_FAULT);
        false
    }

    /// Keeps a panic to the job that caused it.
    pub(super) fn contained<T>(
        &mut self,
        job: impl Debug,
        work: impl FnOnce(&mut Hub) -> T,
    ) -> Option<T> {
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
