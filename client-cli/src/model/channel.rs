//! What the channel shows next, and its way out of a game in which nothing happens.

use std::time::{Duration, Instant};

use noughts_protocol::{Attendance, ClientMessage, GameId};
use noughts_rules::Mark;

use super::cue::{Cue, Cues};
use super::facts::{Facts, LinkState};
use super::recent::Recent;
use super::table::Table;
use crate::wire::{ListedGame, Listing};

/// Long enough to read why, and for a player whose link only blinked to be back.
const NOTICE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Channel {
    next: Option<ListedGame>,
    /// Why the game on the table is being left, and when.
    leaving: Option<(Lull, Instant)>,
    /// Games that were deserted, which the lobby of a server with several nodes does not mark.
    deserted: Recent<GameId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lull {
    Deserted,
    Stalled,
}

impl Channel {
    pub(super) fn next(&self) -> Option<&ListedGame> {
        self.next.as_ref()
    }

    pub(super) fn lull(&self) -> Option<Lull> {
        self.leaving.map(|(lull, _)| lull)
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.leaving.map(|(_, at)| at)
    }

    /// `watched` is the table, while the channel is on and shows it live.
    pub(super) fn follow(
        &mut self,
        watched: Option<&Table>,
        listing: Option<&Listing>,
        facts: Facts,
        out: &mut Cues,
    ) {
        let is_free = facts.link == LinkState::Up && !facts.arriving;
        let Some((table, listing)) = watched.zip(listing).filter(|_| is_free) else {
            (self.next, self.leaving) = (None, None);
            return;
        };
        let shown = table.game().game;
        let is_other = |it: &&ListedGame| {
            let mut seats = [&it.x, &it.o].into_iter().flatten();
            let is_own = seats.any(|seat| facts.me.is_some_and(|me| seat.id.is(me)));
            it.game != shown && !it.stalled && !is_own && !self.deserted.contains(&it.game)
        };
        self.next = listing.live.iter().find(is_other).cloned();
        let (Some(lull), Some(next)) = (lull(table, listing), &self.next) else {
            self.leaving = None;
            return;
        };
        let at = self.deadline().unwrap_or(facts.now + NOTICE);
        self.leaving = (at > facts.now).then_some((lull, at));
        if self.leaving.is_none() {
            out.push(Cue::Wish(ClientMessage::Watch { game: Some(next.game) }.into()));
            if lull == Lull::Deserted {
                self.deserted.push(shown);
            }
        }
    }
}

fn lull(table: &Table, listing: &Listing) -> Option<Lull> {
    let game = Some(table.game()).filter(|game| game.is_playing())?;
    let is = |mark, how| table.company().attendance(mark).is_some_and(|seen| seen.is(how));
    let is_deserted = Mark::BOTH.into_iter().any(|mark| is(mark, Attendance::Gone))
        || Mark::BOTH.into_iter().all(|mark| is(mark, Attendance::Away));
    let is_stalled = listing.live.iter().any(|it| it.game == game.game && it.stalled);
    is_deserted.then_some(Lull::Deserted).or(is_stalled.then_some(Lull::Stalled))
}
