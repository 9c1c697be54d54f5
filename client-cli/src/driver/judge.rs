//! The coach's work, one piece at a time, on a thread that unlike the runtime's does not delay quitting.

use std::time::Instant;

use noughts_bot::Bot;
use noughts_rules::Record;
use tokio::sync::{Semaphore, SemaphorePermit, mpsc, oneshot, watch};

use super::happening::Happening;
use crate::model::{Event, Finding, Inquiry, Verdicts};

/// All the visitors of a process take turns, in the order in which they asked.
static VISITORS_TURN: Semaphore = Semaphore::const_new(1);

#[derive(Clone)]
pub(super) enum Case {
    Game(Box<Record>),
    Position(Inquiry),
}

/// Of the cases sent while one is being judged, only the last is still on screen to be judged next.
pub(super) struct Judge(watch::Sender<Option<Case>>);

impl Judge {
    pub(super) fn start(report: mpsc::Sender<Happening>, is_visit: bool) -> Judge {
        let (sender, mut cases) = watch::channel(None::<Case>);
        tokio::spawn(async move {
            while cases.changed().await.is_ok() {
                let turn = tokio::select! {
                    biased;
                    () = report.closed() => return,
                    turn = VISITORS_TURN.acquire(), if is_visit => turn.ok(),
                    () = std::future::ready(()), if !is_visit => None,
                };
                let Some(case) = cases.borrow_and_update().clone() else { continue };
                let (report, (done, finished)) = (report.clone(), oneshot::channel());
                let work = move || {
                    take_turn(case, &report, turn);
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
    pub(super) fn ask(&self, case: Case) -> bool {
        self.0.send(Some(case)).is_ok()
    }
}

fn take_turn(case: Case, report: &mpsc::Sender<Happening>, turn: Option<SemaphorePermit>) {
    let began = Instant::now();
    let answer = Happening::Event(judge(case, report));
    // A visitor who has stopped reading must not keep the turn.
    let took = began.elapsed();
    let unsent = report.try_send(answer).err();
    if let Some(turn) = turn {
        // Resting for as long keeps all visitors together to half a core.
        std::thread::sleep(took);
        drop(turn);
    }
    if let Some(unsent) = unsent {
        let _ = report.blocking_send(unsent.into_inner());
    }
}

fn judge(case: Case, report: &mpsc::Sender<Happening>) -> Event {
    let mut bot = Bot::new();
    match case {
        Case::Game(game) => {
            let event = |verdicts| Event::Verdicts(game.position.clone(), verdicts);
            event(Verdicts::Ready(bot.coach(&game, |done, total| {
                // Progress that finds the queue full is soon out of date anyway.
                let _ = report.try_send(Happening::Event(event(Verdicts::Coming { done, total })));
            })))
        }
        Case::Position(inquiry) => {
            let finding = match &inquiry {
                Inquiry::Values(position) => Finding::Values(bot.analyse(position)),
                Inquiry::LastMove(position) => Finding::LastMove(bot.judge_last(position)),
            };
            Event::Examined(inquiry, finding)
        }
    }
}
