//! Keeps a key or a click that was meant for what was on screen a moment ago from landing on what is.

use std::time::{Duration, Instant};

use ratatui::layout::{Position, Rect};

use super::canvas::Click;
use crate::model::Action;

/// How long it takes to see that the screen has changed.
const REACTION: Duration = Duration::from_millis(500);
/// Two of the same within this time are one: a double click, or a key that bounced.
const ECHO: Duration = Duration::from_millis(350);
/// How long after a typed cell has played itself an Enter still belongs to it.
const TRAILING: Duration = Duration::from_secs(2);
/// The most rows that are remembered after they moved.
const MAX_MOVED: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stroke {
    Enter,
    Click(Position),
    Other,
}

#[derive(Default)]
pub(super) struct Guard {
    deaf_until: Option<Instant>,
    /// A line was being typed, and all the rest of it must go unheard.
    awaits_pause: bool,
    /// The stroke that would be an echo, and until when.
    echo: Option<(Stroke, Instant)>,
    /// Rows that now do something else, and when they changed.
    moved: Vec<(Rect, Instant)>,
}

impl Guard {
    pub(super) fn deafen(&mut self, now: Instant) {
        self.awaits_pause &= self.is_deaf(now);
        self.deaf_until = Some(now + REACTION);
    }

    pub(super) fn deafen_until_pause(&mut self, now: Instant) {
        (self.deaf_until, self.awaits_pause) = (Some(now + REACTION), true);
    }

    pub(super) fn is_deaf(&self, now: Instant) -> bool {
        self.deaf_until.is_some_and(|until| now < until)
    }

    /// Notes a stroke, and says whether it only repeats the last.
    pub(super) fn is_echo(&mut self, stroke: Stroke, now: Instant) -> bool {
        if self.awaits_pause && self.is_deaf(now) {
            self.deafen(now);
        }
        let before = self.echo.replace((stroke, now + ECHO));
        stroke != Stroke::Other && before.is_some_and(|(last, until)| last == stroke && now < until)
    }

    pub(super) fn expect_enter(&mut self, now: Instant) {
        self.echo = Some((Stroke::Enter, now + TRAILING));
    }

    /// Compares two frames between which the user did nothing.
    pub(super) fn note_rows(
        &mut self,
        before: &[(Rect, Click)],
        after: &[(Rect, Click)],
        now: Instant,
    ) {
        self.moved.retain(|(_, at)| now < *at + REACTION);
        let is_another = |&(row, old): &(Rect, &Action)| {
            rows(after).any(|(same, new)| same == row && new != old)
        };
        let room = MAX_MOVED - self.moved.len();
        self.moved.extend(rows(before).filter(is_another).map(|(row, _)| (row, now)).take(room));
    }

    pub(super) fn has_just_moved(&self, place: Position, now: Instant) -> bool {
        self.moved.iter().any(|(row, at)| row.contains(place) && now < *at + REACTION)
    }
}

fn rows(clicks: &[(Rect, Click)]) -> impl Iterator<Item = (Rect, &Action)> {
    clicks.iter().filter_map(|(row, click)| {
        if let Click::Act(action) = click { Some((*row, action)) } else { None }
    })
}
