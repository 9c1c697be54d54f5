//! The threads that read and write sockets, in short pieces of work called stints.
//!
//! Waking a thread costs as much as a stint does, and tokio's own pool wakes one for nearly each. So
//! the thread that learns of a stint does it, and calls a helper only when many are waiting.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::task::Poll;
use std::time::Instant;

use async_task::{Runnable, Task};
use futures::FutureExt;
use parking_lot::Mutex;
use smallvec::SmallVec;
use tokio::sync::{Notify, Semaphore};
use tokio::task::{coop, yield_now};

/// About a quarter of a millisecond of stints, after which the sockets are looked at again.
const SLICE: usize = 32;
/// A helper is called when this many stints wait for each thread at work.
const BACKLOG: usize = 256;
/// With helpers at work each takes this many at once, since neighbours often write the same frame.
const HANDFUL: usize = 16;
/// A stint that can wait is passed over by no more than this many others.
const MOST_PASSING: usize = 8;

enum Stint {
    Poll(Runnable),
    Run(Box<dyn FnOnce() + Send>),
}

#[derive(Clone, Copy)]
pub(crate) enum Haste {
    Now,
    CanWait,
}

pub(crate) struct Crew {
    board: Mutex<Board>,
    foreman_called: Notify,
    helpers_called: Semaphore,
    helpers: usize,
}

/// A socket has one stint here at most for its task, and one of each [`Haste`] for its outbox.
#[derive(Default)]
struct Board {
    now: VecDeque<Stint>,
    can_wait: VecDeque<Stint>,
    passed: usize,
    helping: usize,
}

impl Crew {
    /// One task must [`Crew::lead`] it, and `helpers` threads must [`Crew::help`].
    pub(super) fn new(helpers: usize) -> Arc<Crew> {
        let (board, foreman_called) = Default::default();
        Arc::new(Crew { board, foreman_called, helpers_called: Semaphore::new(0), helpers })
    }

    /// Nothing interrupts the task, so it must give way by itself. A panic ends it alone.
    pub(crate) fn spawn(
        self: &Arc<Crew>,
        task: impl Future<Output = ()> + Send + 'static,
    ) -> Task<()> {
        let crew = self.clone();
        let schedule = move |runnable| crew.post(Haste::Now, Stint::Poll(runnable));
        let task = AssertUnwindSafe(task).catch_unwind().map(drop);
        let (runnable, task) = async_task::spawn(task, schedule);
        runnable.schedule();
        task
    }

    pub(crate) fn run(&self, haste: Haste, stint: impl FnOnce() + Send + 'static) {
        self.post(haste, Stint::Run(Box::new(stint)));
    }

    fn post(&self, haste: Haste, stint: Stint) {
        let mut board = self.board.lock();
        let is_first = board.len() == 0;
        match haste {
            Haste::Now => board.now.push_back(stint),
            Haste::CanWait => board.can_wait.push_back(stint),
        }
        drop(board);
        if is_first {
            self.foreman_called.notify_one();
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.board.lock().len() >= SLICE
    }

    /// For a task of the crew: lets the stints that wait go first. If no more have come by then, it puts
    /// the thread to sleep, so that what arrives `until` then is done in one go and wakes nobody.
    pub(crate) async fn rest(&self, until: Instant) {
        // tokio's `yield_now` would poll the sockets first, so this yields by hand.
        let mut has_given_way = false;
        poll_fn(|cx| match std::mem::replace(&mut has_given_way, true) {
            true => Poll::Ready(()),
            false => {
                cx.waker().wake_by_ref();
                Poll::Pending
            }
        })
        .await;
        let left = until.saturating_duration_since(Instant::now());
        if !left.is_zero() && self.board.lock().len() == 0 {
            std::thread::sleep(left);
            yield_now().await;
        }
    }

    pub(super) async fn lead(&self) {
        loop {
            self.foreman_called.notified().await;
            while self.work(SLICE).await {
                yield_now().await;
            }
        }
    }

    /// Returns once the crew is dismissed.
    pub(super) async fn help(&self) {
        while let Ok(call) = self.helpers_called.acquire().await {
            call.forget();
            self.work(usize::MAX).await;
            self.board.lock().helping -= 1;
        }
    }

    pub(super) fn dismiss(&self) {
        self.helpers_called.close();
    }

    /// Says whether more stints may be waiting.
    async fn work(&self, most: usize) -> bool {
        let run = |stint| match stint {
            Stint::Poll(runnable) => drop(runnable.run()),
            Stint::Run(work) => work(),
        };
        // tokio's budget is meant for one task, and these are many.
        coop::unconstrained(async {
            let mut done = 0;
            while done < most {
                match self.next().into_iter().map(run).count() {
                    0 => return false,
                    more => done += more,
                }
            }
            true
        })
        .await
    }

    /// Helpers are called here, since whoever posts a stint may hold a lock that they would need.
    fn next(&self) -> SmallVec<[Stint; HANDFUL]> {
        let mut board = self.board.lock();
        let needs_help =
            board.helping < self.helpers && board.len() >= BACKLOG * (1 + board.helping);
        board.helping += usize::from(needs_help);
        let count = if board.helping > 0 { HANDFUL } else { 1 };
        let stints = std::iter::from_fn(|| board.take()).take(count).collect();
        drop(board);
        if needs_help {
            self.helpers_called.add_permits(1);
        }
        stints
    }
}

impl Board {
    fn len(&self) -> usize {
        self.now.len() + self.can_wait.len()
    }

    fn take(&mut self) -> Option<Stint> {
        if self.can_wait.is_empty() {
            self.now.pop_front()
        } else if self.passed < MOST_PASSING && !self.now.is_empty() {
            self.passed += 1;
            self.now.pop_front()
        } else {
            self.passed = 0;
            self.can_wait.pop_front()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn post_numbers(
        crew: &Crew,
        haste: Haste,
        numbers: std::ops::Range<usize>,
        done: &Arc<Mutex<Vec<usize>>>,
    ) {
        for (number, done) in numbers.zip(std::iter::repeat(done).cloned()) {
            crew.run(haste, move || done.lock().push(number));
        }
    }

    #[tokio::test]
    async fn a_stint_that_can_wait_gives_way_but_not_for_ever() {
        let (crew, done) = (Crew::new(0), Arc::default());
        post_numbers(&crew, Haste::CanWait, 100..103, &done);
        post_numbers(&crew, Haste::Now, 0..10, &done);
        assert!(!crew.work(SLICE).await);
        assert_eq!(*done.lock(), [0, 1, 2, 3, 4, 5, 6, 7, 100, 8, 9, 101, 102]);
    }

    #[tokio::test]
    async fn helpers_are_called_in_proportion_to_the_backlog() {
        for (stints, called) in
            [(BACKLOG - 1, 0), (BACKLOG, 1), (2 * BACKLOG - 1, 1), (99 * BACKLOG, 2)]
        {
            let (crew, done) = (Crew::new(2), Arc::default());
            post_numbers(&crew, Haste::Now, 0..stints, &done);
            assert!(crew.work(SLICE).await);
            assert_eq!(
                (done.lock().len(), crew.helpers_called.available_permits()),
                (SLICE, called)
            );
        }
    }

    #[tokio::test]
    async fn a_task_that_panics_ends_alone() {
        let crew = Crew::new(0);
        let tasks = [crew.spawn(async { panic!("a planted fault") }), crew.spawn(yield_now())];
        tokio::select! {
            _ = futures::future::join_all(tasks) => {}
            () = crew.lead() => panic!("the foreman has stopped"),
        }
    }
}
