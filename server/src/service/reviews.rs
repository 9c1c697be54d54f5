//! Reviews of finished games: one at a time on a background thread, and cached.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use dashmap::DashMap;
use noughts_bot::Bot;
use noughts_protocol::{ErrorCode, GameId, Refusal, Review, ReviewProgress, ReviewedMove, Verdict};
use noughts_rules::Position;
use tokio::sync::watch;

use super::thinkers::{spawn_in_background, yielding_bot};

/// Room for a whole class that finishes at once.
const MOST_QUEUED: usize = 64;
const MOST_CACHED: usize = 512;
/// A very long game gets less time a move.
const LONGEST_REVIEW: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) enum ReviewState {
    Ready(Arc<Review>),
    Working(ReviewProgress),
}

type Cache = DashMap<GameId, watch::Receiver<ReviewState>>;
type Order = (GameId, Position, watch::Sender<ReviewState>);

pub(super) struct Reviews {
    cache: Arc<Cache>,
    orders: OnceLock<mpsc::SyncSender<Order>>,
    think: Duration,
}

impl Reviews {
    pub(super) fn new(think: Duration) -> Reviews {
        Reviews { cache: Arc::default(), orders: OnceLock::new(), think }
    }

    pub(super) async fn of(
        &self,
        id: GameId,
        game: Position,
        wait: bool,
    ) -> Result<ReviewState, Refusal> {
        let busy = || {
            Refusal::new(
                ErrorCode::Unavailable,
                "The server cannot review this game right now. Try again soon.",
            )
        };
        let order = || {
            let progress = ReviewProgress { done: 0, total: game.moves().len() };
            let (report, state) = watch::channel(ReviewState::Working(progress));
            self.orders.get_or_init(|| self.start()).try_send((id, game, report)).map(|()| state)
        };
        let mut state = self.cache.entry(id).or_try_insert_with(order).map_err(|_| busy())?.clone();
        let answer = state.wait_for(|state| !wait || matches!(state, ReviewState::Ready(_))).await;
        answer.map(|state| state.clone()).map_err(|_| busy())
    }

    fn start(&self) -> mpsc::SyncSender<Order> {
        let (orders, inbox) = mpsc::sync_channel::<Order>(MOST_QUEUED);
        let (cache, think) = (self.cache.clone(), self.think);
        spawn_in_background("review", move || {
            let (mut bot, mut oldest_first) = (yielding_bot(), VecDeque::new());
            for (id, game, report) in inbox {
                // With a queue, each gets a share of the time, so that the last in it does not wait for minutes.
                let waiting = cache.len().saturating_sub(oldest_first.len()).max(1) as u32;
                let budget = think.min(LONGEST_REVIEW / waiting / game.moves().len().max(1) as u32);
                if catch_unwind(AssertUnwindSafe(|| review(&mut bot, &game, budget, &report)))
                    .is_ok()
                {
                    oldest_first.push_back(id);
                } else {
                    bot = yielding_bot();
                    cache.remove(&id);
                }
                if oldest_first.len() > MOST_CACHED {
                    oldest_first.pop_front().and_then(|oldest| cache.remove(&oldest));
                }
            }
        });
        orders
    }
}

fn review(bot: &mut Bot, game: &Position, budget: Duration, report: &watch::Sender<ReviewState>) {
    let review = bot.review(game, budget, |done, total| {
        report.send_replace(ReviewState::Working(ReviewProgress { done, total }));
    });
    let moves = review.moves.into_iter().map(|judged| {
        let verdict = match judged.verdict {
            noughts_bot::Verdict::Best => Verdict::Best,
            noughts_bot::Verdict::Good => Verdict::Good,
            noughts_bot::Verdict::Mistake => Verdict::Mistake,
            noughts_bot::Verdict::Blunder => Verdict::Blunder,
        };
        ReviewedMove::new(judged.cell, verdict, judged.best)
    });
    let review = Review::new(moves.collect(), review.exact, review.turning_point, review.summary);
    report.send_replace(ReviewState::Ready(Arc::new(review)));
}
