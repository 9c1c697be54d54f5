//! The coach's work: one question at a time on each of two background threads, with the answers cached.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock, mpsc};

use dashmap::DashMap;
use noughts_bot::{Bot, Judgement, Worth};
use noughts_protocol::{
    Analysis, CellValue, ErrorCode, Refusal, Review, ReviewProgress, ReviewedMove, Verdict,
};
use noughts_rules::{Cell, Ending, Opened, Position, Record, Variant};
use serde::Serialize;
use tokio::sync::watch;

use super::background_bot::{BackgroundBot, Courtesy};
use crate::base::task::spawn_thread;

/// Room for a whole class that finishes at once.
const MOST_QUEUED: usize = 64;
const MOST_CACHED: usize = 512;

/// All that an answer depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Question {
    ask: Ask,
    variant: Variant,
    moves: Vec<Cell>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Ask {
    Review(Option<Ending>, Option<Opened>),
    Analysis,
    /// It judges the last move.
    Verdict,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Advice {
    Review(Review),
    Analysis(Analysis),
    Verdict(ReviewedMove),
}

#[derive(Clone)]
pub(crate) enum Progress {
    Ready(Arc<Advice>),
    Working(ReviewProgress),
}

/// Someone at an analysis board does not wait behind the reviews of whole games.
#[derive(Default)]
pub(super) struct Coach {
    games: Lane,
    positions: Lane,
}

#[derive(Default)]
struct Lane {
    cache: Arc<DashMap<Question, watch::Receiver<Progress>>>,
    queue: OnceLock<mpsc::SyncSender<Queued>>,
}

type Queued = (Question, watch::Sender<Progress>);

impl Question {
    pub(crate) fn new(ask: Ask, position: &Position) -> Question {
        Question { ask, variant: position.variant(), moves: position.moves().to_vec() }
    }

    fn answer(&self, bot: &mut Bot, report: &watch::Sender<Progress>) -> Option<Advice> {
        let position = Position::from_moves(self.variant, &self.moves).ok()?;
        Some(match self.ask {
            Ask::Review(ending, opened) => {
                let mut game = Record::new(position);
                (game.ending, game.opened) = (game.ending.or(ending), opened);
                let review = bot.coach(&game, |done, total| {
                    report.send_replace(Progress::Working(ReviewProgress { done, total }));
                });
                let moves = review.moves.into_iter().map(reviewed).collect();
                Advice::Review(Review::new(
                    moves,
                    review.exact,
                    review.turning_point,
                    review.summary,
                ))
            }
            Ask::Analysis => {
                let analysis = bot.analyse(&position);
                Advice::Analysis(Analysis::new(
                    analysis.exact,
                    analysis.cells.into_iter().map(valued).collect(),
                ))
            }
            Ask::Verdict => Advice::Verdict(reviewed(bot.judge_last(&position)?)),
        })
    }
}

impl Coach {
    pub(super) async fn ask(&self, question: Question, wait: bool) -> Result<Progress, Refusal> {
        let lane = match question.ask {
            Ask::Review(..) => &self.games,
            Ask::Analysis | Ask::Verdict => &self.positions,
        };
        let busy = || {
            Refusal::new(ErrorCode::Unavailable, "The coach is too busy right now. Try again soon.")
        };
        let enqueue = || {
            let (report, state) = watch::channel(Progress::Working(ReviewProgress {
                done: 0,
                total: question.moves.len(),
            }));
            lane.queue
                .get_or_init(|| lane.start())
                .try_send((question.clone(), report))
                .map(|()| state)
                .map_err(|_| busy())
        };
        let mut state = lane.cache.entry(question.clone()).or_try_insert_with(enqueue)?.clone();
        let answer = state.wait_for(|state| !wait || matches!(state, Progress::Ready(_))).await;
        answer.map(|state| state.clone()).map_err(|_| busy())
    }
}

impl Lane {
    fn start(&self) -> mpsc::SyncSender<Queued> {
        let (queue, inbox) = mpsc::sync_channel::<Queued>(MOST_QUEUED);
        let cache = self.cache.clone();
        let spawned = spawn_thread("review", move || {
            let mut bot = BackgroundBot::new(Courtesy::HalfTheTime);
            let mut oldest_first = VecDeque::new();
            for (question, report) in inbox {
                if let Some(advice) = bot.run(|bot| question.answer(bot, &report)).flatten() {
                    report.send_replace(Progress::Ready(Arc::new(advice)));
                    oldest_first.push_back(question);
                } else {
                    cache.remove(&question);
                }
                if oldest_first.len() > MOST_CACHED {
                    oldest_first.pop_front().and_then(|oldest| cache.remove(&oldest));
                }
            }
        });
        if let Err(error) = spawned {
            tracing::error!(%error, "cannot start the review thread");
        }
        queue
    }
}

fn reviewed(judged: Judgement) -> ReviewedMove {
    let verdict = match judged.verdict {
        noughts_bot::Verdict::Best => Verdict::Best,
        noughts_bot::Verdict::Good => Verdict::Good,
        noughts_bot::Verdict::Mistake => Verdict::Mistake,
        noughts_bot::Verdict::Blunder => Verdict::Blunder,
    };
    let mut shown = ReviewedMove::new(judged.cell, verdict, judged.best);
    (shown.lost, shown.opening, shown.line) = (judged.lost, judged.opening, judged.line);
    (shown.value, shown.note) =
        (Some(f64::from(judged.value) / 100.0), Some(judged.note).filter(|note| !note.is_empty()));
    shown
}

fn valued(worth: Worth) -> CellValue {
    let mut shown = CellValue::new(worth.cell, f64::from(worth.value) / 100.0);
    (shown.proven, shown.moves) = (worth.proven, worth.moves);
    shown
}
