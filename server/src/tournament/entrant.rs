//! Someone in a tournament: what is stored of them, and what their games add up to.

use noughts_protocol::{GameId, Name, Out, PlayerId, Reason};
use noughts_rules::{Level, Mark};

use super::{Outcome, REST};
use crate::account::name;
use crate::base::time::Time;

#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub entry: Entry,
    pub tally: Tally,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub place: usize,
    pub player: PlayerId,
    /// These two are read from the player's own row, so a deleted name leaves no copy.
    pub name: Name,
    pub program: bool,
    pub part: Part,
    /// How many games they had had when they last said that they were there.
    pub back_after: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    In,
    Withdrawn,
    Removed,
}

impl Part {
    pub(crate) const ALL: &[Part] = &[Part::In, Part::Withdrawn, Part::Removed];
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub playing: Option<GameId>,
    /// When their rest after the last game ends.
    pub free_from: Time,
    /// Games as X, less those as O.
    pub(super) starts: i32,
    pub(super) last_mark: Option<Mark>,
    pub(super) last_opponent: Option<usize>,
    abandoned_last: bool,
}

impl Entrant {
    pub(super) fn is_listed(&self) -> bool {
        self.entry.part == Part::In || self.tally.games > 0 || self.tally.playing.is_some()
    }

    /// Someone who has walked away from an open screen would otherwise forfeit game after game.
    pub(crate) fn is_paused(&self) -> bool {
        self.tally.abandoned_last && self.entry.back_after < self.tally.games
    }

    /// Why they are not paired, wherever they are.
    pub(crate) fn out(&self) -> Option<Out> {
        match self.entry.part {
            Part::In => self.is_paused().then_some(Out::Paused),
            Part::Withdrawn => Some(Out::Withdrawn),
            Part::Removed => Some(Out::Removed),
        }
    }
}

impl Entry {
    pub(crate) fn bot(&self) -> Option<Level> {
        name::level_of(self.player)
    }

    pub(crate) fn anonymise(&mut self) {
        (self.name, self.program) = (name::of_deleted_player(), false);
        if self.part == Part::In {
            self.part = Part::Withdrawn;
        }
    }
}

impl Tally {
    pub(crate) fn points(&self) -> u32 {
        2 * self.wins + self.draws
    }

    pub(super) fn sit_down(&mut self, game: GameId, mark: Mark, opponent: usize) {
        (self.playing, self.last_mark, self.last_opponent) =
            (Some(game), Some(mark), Some(opponent));
        self.starts += if mark == Mark::X { 1 } else { -1 };
    }

    pub(super) fn get_up(&mut self, outcome: Outcome, mark: Mark, now: Time) {
        let points = outcome.points(mark);
        self.games += u32::from(outcome.counts());
        self.wins += u32::from(points == 2);
        self.draws += u32::from(points == 1);
        self.abandoned_last = outcome.reason == Reason::Abandoned && points == 0;
        (self.playing, self.free_from) = (None, now + REST);
    }
}
