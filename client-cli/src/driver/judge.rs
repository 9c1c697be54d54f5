//! Reviewing games, one at a time, on a thread that unlike the runtime's does not delay quitting.

use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use noughts_bot::Bot;
use noughts_rules::Position;
use tokio::sync::mpsc;

use super::happening::Happening;
use crate::model::{Event, Verdicts};

/// The engine's time for each move.
const REVIEW_TIME: Duration = Duration::from_millis(150);

/// Of the games sent while one is being judged, only the last is still on screen to be judged next.
pub(super) fn start(report: mpsc::Sender<Happening>) -> Sender<Position> {
    let (sender, games) = channel::<Position>();
    std::thread::spawn(move || {
        let mut bot = Bot::new();
        while let Ok(first) = games.recv() {
            let game = games.try_iter().last().unwrap_or(first);
            let event = |verdicts| Happening::Event(Event::Verdicts(game.clone(), verdicts));
            let review = bot.review(&game, REVIEW_TIME, |done, total| {
                // Progress that finds the queue full is soon out of date anyway.
                let _ = report.try_send(event(Verdicts::Coming { done, total }));
            });
            if report.blocking_send(event(Verdicts::Ready(review))).is_err() {
                return;
            }
        }
    });
    sender
}
