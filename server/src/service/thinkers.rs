//! The bot's threads: few, started when first needed, and below everything else in priority.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use noughts_bot::{Bot, Step};
use noughts_protocol::GameId;
use parking_lot::{Condvar, Mutex};
use tokio::sync::mpsc;

use super::background_bot::{BackgroundBot, Courtesy};
use crate::base::task::{give_way, spawn_thread};
use crate::hub::{Purpose, Thought};

/// Each holds up to 64 MiB of search memory.
const MOST_THREADS: usize = 4;
const SHORTEST_THOUGHT: Duration = Duration::from_millis(2);

pub(super) struct Answer {
    pub thought: Thought,
    pub step: Step,
    /// The wait for a thread is left out.
    pub took: Duration,
}

pub(super) struct Thinkers(Arc<Pool>);

struct Pool {
    queue: Mutex<Queue>,
    work_waits: Condvar,
    most_threads: usize,
    /// It needs no bound, since each answer is to a thought from the queue.
    answers: mpsc::UnboundedSender<Answer>,
}

/// At most a move and a hint for each game: a newer question takes the older one's place.
#[derive(Default)]
struct Queue {
    order: VecDeque<(GameId, Purpose)>,
    thoughts: HashMap<(GameId, Purpose), Thought>,
    threads: usize,
    idle: usize,
    stopped: bool,
}

impl Thinkers {
    pub(super) fn new(answers: mpsc::UnboundedSender<Answer>) -> Thinkers {
        let spare_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
        let most_threads = spare_cores.clamp(1, MOST_THREADS);
        Thinkers(Arc::new(Pool {
            queue: Mutex::default(),
            work_waits: Condvar::new(),
            most_threads,
            answers,
        }))
    }

    pub(super) fn ask(&self, thought: Thought) {
        let queue = &mut *self.0.queue.lock();
        let key = (thought.game, thought.purpose);
        if queue.thoughts.insert(key, thought).is_none() {
            queue.order.push_back(key);
        }
        if queue.idle == 0 && queue.threads < self.0.most_threads {
            let pool = self.0.clone();
            queue.threads += usize::from(spawn_in_background("bot", move || pool.work()));
        }
        self.0.work_waits.notify_one();
    }
}

impl Drop for Thinkers {
    fn drop(&mut self) {
        self.0.queue.lock().stopped = true;
        self.0.work_waits.notify_all();
    }
}

impl Pool {
    fn work(&self) {
        let mut bot = BackgroundBot::new(Courtesy::Always);
        while let Some(thought) = self.next() {
            let began = Instant::now();
            let (Thought { position, stage, skill, budget, .. }, rng) =
                (&thought, &mut rand::rng());
            let think = |bot: &mut Bot| match *stage {
                Some(stage) => bot.open(position, stage, *skill, *budget, rng),
                None => bot.choose(position, *skill, *budget, rng).map(Step::Lay),
            };
            let step = bot.run(think).unwrap_or_else(|| {
                tracing::error!(game = %thought.game, "the bot panicked, and plays the first legal move");
                let choice = stage.and_then(|stage| stage.choices().first().copied());
                choice.map(Step::Take).or(position.legal_moves().next().map(Step::Lay))
            });
            let took = began.elapsed();
            if step.is_some_and(|step| self.answers.send(Answer { thought, step, took }).is_err()) {
                return;
            }
        }
    }

    /// The longer the queue, the less time each gets, so that the wait stays near one full thought.
    fn next(&self) -> Option<Thought> {
        let mut queue = self.queue.lock();
        while !queue.stopped {
            if let Some(mut thought) =
                queue.order.pop_front().and_then(|key| queue.thoughts.remove(&key))
            {
                let share = thought.budget / (1 + queue.order.len() / self.most_threads) as u32;
                thought.budget = share.max(SHORTEST_THOUGHT.min(thought.budget));
                return Some(thought);
            }
            queue.idle += 1;
            self.work_waits.wait(&mut queue);
            queue.idle -= 1;
        }
        None
    }
}

/// Starts a thread that gives way to people's moves, and says whether that worked.
fn spawn_in_background(name: &str, work: impl FnOnce() + Send + 'static) -> bool {
    let lowered = || {
        give_way();
        work();
    };
    let spawned = spawn_thread(name, lowered);
    spawned.inspect_err(|error| tracing::error!(%error, "cannot start the {name} thread")).is_ok()
}
