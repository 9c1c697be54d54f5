//! What happens by itself as time passes. An idle client has no deadline.

use std::time::{Duration, Instant};

use noughts_protocol::ClientMessage;

use super::{LinkState, Model};

/// How long the channel stays on a finished game, which also leaves time for a rematch.
const LINGER: Duration = Duration::from_secs(5);

impl Model {
    /// When the model next needs an `Event::Tick`.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        let table = self.table()?;
        let prompts = [table.rival, table.stalls_at()].map(|at| at.filter(|&at| at > self.now));
        let held = table.held.as_ref().map(|(until, _)| *until);
        [held, table.retry, self.moves_on_at()].into_iter().chain(prompts).flatten().min()
    }

    pub(super) fn tick(&mut self) {
        let now = self.now;
        if let Some((_, game)) =
            self.table_mut().and_then(|table| table.held.take_if(|(until, _)| *until <= now))
        {
            self.advance(game);
        }
        if self.table_mut().and_then(|table| table.retry.take_if(|at| *at <= now)).is_some() {
            self.send_pending();
        }
        if self.moves_on_at().is_some_and(|at| at <= now) {
            if let Some(table) = self.table_mut() {
                table.moved = now;
            }
            self.wish_for(ClientMessage::Watch { game: None });
        }
    }

    fn moves_on_at(&self) -> Option<Instant> {
        let free = self.channel && self.wish.is_none() && self.link == LinkState::Up;
        self.table().filter(|table| free && table.is_over()).map(|table| table.moved + LINGER)
    }
}
