//! The thread that watches a server's sockets and timers, and syncs its moves.
//!
//! At the pace of real games a commit holds a move or two, and handing it to another thread and back
//! costs a third as much again. So the reactor steps out of its runtime for that errand. If it stays
//! away, as on a disk that hangs, a stand-in takes the runtime over until it is back.

use std::io;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::{mpsc, oneshot, watch};

use super::crew::Crew;
use super::task::{spawn_thread, vital};

/// More helpers would only wait for the hub's lock.
const MOST_HELPERS: usize = 7;
/// After an errand that took longer, the next goes to another thread, so that a slow disk holds up no socket.
const BRIEF: Duration = Duration::from_millis(2);
/// The stand-in takes over after an absence of between one and two of these.
const PATROL: Duration = Duration::from_millis(25);

type Errand = Box<dyn FnOnce() + Send>;

/// Its threads end when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct Reactor {
    runtime: Handle,
    crew: Arc<Crew>,
    /// It needs no bound, since each caller waits for its own errand.
    errands: mpsc::UnboundedSender<Errand>,
    /// The last errand was not [`BRIEF`].
    is_slow: Arc<AtomicBool>,
}

impl Reactor {
    pub(crate) fn start() -> io::Result<Reactor> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let helpers = (cores - 1).min(MOST_HELPERS);
        let (crew, handle) = (Crew::new(helpers), runtime.handle().clone());
        let (errands, inbox) = mpsc::unbounded_channel();
        let threads = Threads::start(runtime, crew.clone(), helpers)?;
        spawn_thread("reactor", move || threads.run(inbox))?;
        Ok(Reactor { runtime: handle, crew, errands, is_slow: Arc::default() })
    }

    pub(crate) fn runtime(&self) -> &Handle {
        &self.runtime
    }

    pub(crate) fn crew(&self) -> &Arc<Crew> {
        &self.crew
    }

    /// Runs a task there, for a caller on any runtime. It goes on if the caller gives up.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        task: impl Future<Output = T> + Send + 'static,
    ) -> T {
        let outcome = self.runtime.spawn(task).await;
        outcome.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
    }

    /// Does work that blocks, but seldom for long. `None` if it panics.
    pub(crate) async fn errand<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let is_ours = !self.crew.is_busy() && !self.is_slow.load(Relaxed);
        let (is_slow, (answer, answered)) = (self.is_slow.clone(), oneshot::channel());
        let errand: Errand = Box::new(move || {
            let began = Instant::now();
            let outcome = catch_unwind(AssertUnwindSafe(work));
            is_slow.store(began.elapsed() > BRIEF, Relaxed);
            let _ = answer.send(outcome.ok());
        });
        match is_ours {
            true => drop(self.errands.send(errand)),
            false => drop(self.runtime.spawn_blocking(errand)),
        }
        answered.await.ok().flatten()
    }
}

/// The reactor thread's hold on the others, which end when it is dropped.
struct Threads {
    runtime: Arc<Runtime>,
    crew: Arc<Crew>,
    /// Whether the reactor is away on an errand.
    is_away: watch::Sender<bool>,
}

impl Threads {
    fn start(runtime: Runtime, crew: Arc<Crew>, helpers: usize) -> io::Result<Threads> {
        let (runtime, (is_away, seen)) = (Arc::new(runtime), watch::channel(false));
        let threads = Threads { runtime: runtime.clone(), crew, is_away };
        spawn_thread("stand-in", move || stand_in(&runtime, seen))?;
        for _ in 0..helpers {
            let (runtime, crew) = (threads.runtime.handle().clone(), threads.crew.clone());
            spawn_thread("helper", move || runtime.block_on(vital("socket", crew.help())))?;
        }
        Ok(threads)
    }

    fn run(self, mut errands: mpsc::UnboundedReceiver<Errand>) {
        let crew = self.crew.clone();
        self.runtime.spawn(vital("socket", async move { crew.lead().await }));
        while let Some(errand) = self.runtime.block_on(errands.recv()) {
            self.is_away.send_replace(true);
            errand();
            self.is_away.send_replace(false);
        }
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.crew.dismiss();
    }
}

fn stand_in(runtime: &Runtime, mut is_away: watch::Receiver<bool>) {
    // A handle only waits. It is the runtime's own `block_on` that takes it over.
    while runtime.handle().block_on(is_away.changed()).is_ok() {
        let was_away = *is_away.borrow_and_update();
        thread::sleep(PATROL);
        if was_away && is_away.has_changed().is_ok_and(|is_back| !is_back) {
            let _ = runtime.block_on(is_away.changed());
            // It may have left again already.
            is_away.mark_changed();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thread_name() -> Option<String> {
        thread::current().name().map(Into::into)
    }

    #[tokio::test]
    async fn tasks_and_timers_go_on_while_an_errand_hangs() {
        let reactor = Reactor::start().unwrap();
        let ((began, has_begun), (release, released)) = (oneshot::channel(), oneshot::channel());
        let hung = reactor.errand(move || {
            began.send(()).unwrap();
            released.blocking_recv().unwrap();
            thread_name()
        });
        let meanwhile = async {
            has_begun.await.unwrap();
            let timed = async {
                tokio::time::sleep(BRIEF).await;
                thread_name()
            };
            let thread = reactor.run(timed).await;
            release.send(()).unwrap();
            thread
        };
        let (hung, meanwhile) = tokio::join!(hung, meanwhile);
        assert_eq!([hung.flatten().unwrap(), meanwhile.unwrap()], ["reactor", "stand-in"]);
        assert_ne!(reactor.errand(thread_name).await.flatten().unwrap(), "reactor");
    }

    #[tokio::test]
    async fn an_errand_that_panics_costs_only_itself() {
        let reactor = Reactor::start().unwrap();
        assert_eq!(reactor.errand(|| panic!("a planted fault")).await, None::<()>);
        assert_eq!(reactor.errand(|| 7).await, Some(7));
    }

    #[tokio::test]
    async fn its_threads_end_with_the_last_clone() {
        let reactor = Reactor::start().unwrap();
        let (crew, (held, dropped)) = (Arc::downgrade(reactor.crew()), oneshot::channel::<()>());
        reactor.runtime().spawn(async move {
            std::future::pending::<()>().await;
            drop(held)
        });
        drop(reactor);
        assert!(dropped.await.is_err());
        while crew.strong_count() > 0 {
            tokio::task::yield_now().await;
        }
    }
}
