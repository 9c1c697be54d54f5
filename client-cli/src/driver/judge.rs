//! Reviewing games, one at a time, on a thread that unlike the runtime's does not delay quitting.

use std::time::{Duration, Instant};

use noughts_bot::Bot;
use noughts_rules::Position;
use tokio::sync::{Semaphore, SemaphorePermit, mpsc, oneshot, watch};

use super::happening::Happening;
use crate::model::{Event, Verdicts};

/// The engine's time for each move.
const REVIEW_TIME: Duration = Duration::from_millis(150);
/// The most that a visitor's review gets for all its moves.
const VISITORS_TIME: Duration = Duration::from_secs(5);

/// All the visitors of a process take turns, in the order in which they asked.
static VISITORS_TURN: Semaphore = Semaphore::const_new(1);

/// Of the games sent while one is being judged, only the last is still on screen to be judged next.
pub(super) struct Judge(watch::Sender<Option<Position>>);

impl Judge {
    pub(super) fn start(report: mpsc::Sender<Happening>, is_visit: bool) -> Judge {
        let (sender, mut games) = watch::channel(None::<Position>);
        tokio::spawn(async move {
            while games.changed().await.is_ok() {
                let turn = tokio::select! {
                    biased;
                    () = report.closed() => return,
                    turn = VISITORS_TURN.acquire(), if is_visit => turn.ok(),
                    () = std::future::ready(()), if !is_visit => None,
                };
                let Some(game) = games.borrow_and_update().clone() else { continue };
                let (report, (done, finished)) = (report.clone(), oneshot::channel());
                let work = move || {
                    review(&game, &report, turn);
                    done.send(())
                };
                if std::thread::Builder::new().spawn(work).is_err() || finished.await.is_err() {
                    return;
                }
            }
        });
        Judge(sender)
    }

    /// Says whether the judge is still at work.
    pub(super) fn ask(&self, game: Position) -> bool {
        self.0.send(Some(game)).is_ok()
    }
}

fn review(game: &Position, report: &mpsc::Sender<Happening>, turn: Option<SemaphorePermit>) {
    let began = Instant::now();
    let event = |verdicts| Happening::Event(Event::Verdicts(game.clone(), verdicts));
    let review = Bot::new().review(game, time_a_move(game, turn.is_some()), |done, total| {
        // Progress that finds the queue full is soon out of date anyway.
        let _ = report.try_send(event(Verdicts::Coming { done, total }));
    });
    // A visitor who has stopped reading must not keep the turn.
    let took = began.elapsed();
    let unsent = report.try_send(event(Verdicts::Ready(review))).err();
    if let Some(turn) = turn {
        // Resting for as long keeps all visitors together to half a core.
        std::thread::sleep(took);
        drop(turn);
    }
    if let Some(unsent) = unsent {
        let _ = report.blocking_send(unsent.into_inner());
    }
}

fn time_a_move(game: &Position, is_visit: bool) -> Duration {
    let share = VISITORS_TIME / (game.moves().len() as u32 + 1);
    if is_visit { REVIEW_TIME.min(share) } else { REVIEW_TIME }
}
