//! What was organised, and how far it has come.

use std::time::Duration;

use noughts_protocol::{
    Format, ListedTournament, PlayerId, Refusal, TimeControl, Title, TournamentId,
};
use noughts_rules::{Opening, Starter, Variant};

use crate::base::refusal::not_allowed;
use crate::base::time::Time;
use crate::game::Terms;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Charter {
    pub id: TournamentId,
    pub name: Title,
    pub schedule: Schedule,
    pub variant: Variant,
    pub opening: Option<Opening>,
    pub clock: TimeControl,
    pub private: bool,
    pub rated: bool,
    pub organiser: PlayerId,
    pub phase: Phase,
    /// When it closes by itself.
    pub until: Time,
    pub touched: Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Schedule {
    RoundRobin,
    /// With its length.
    Arena(Duration),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Phase {
    Waiting,
    Playing,
    /// Its last games are played out.
    Closed,
    /// Its last games are aborted.
    CutShort,
    /// It never began.
    CalledOff,
}

impl Phase {
    pub(crate) const ALL: &[Phase] =
        &[Phase::Waiting, Phase::Playing, Phase::Closed, Phase::CutShort, Phase::CalledOff];
}

impl Charter {
    pub(crate) fn is_open(&self) -> bool {
        matches!(self.phase, Phase::Waiting | Phase::Playing)
    }

    pub(crate) fn is_arena_in_play(&self) -> bool {
        self.phase == Phase::Playing && self.schedule != Schedule::RoundRobin
    }

    pub(crate) fn require_open(&self) -> Result<(), Refusal> {
        if self.is_open() { Ok(()) } else { Err(not_allowed("This tournament has ended.")) }
    }

    /// In play until then.
    pub(crate) fn running(&self, until: Time, now: Time) -> Charter {
        Charter { phase: Phase::Playing, until, touched: now, ..self.clone() }
    }

    /// One that has not begun is called off instead.
    pub(crate) fn ended_as(&self, phase: Phase, now: Time) -> Charter {
        let phase = if self.phase == Phase::Waiting { Phase::CalledOff } else { phase };
        Charter { phase, touched: now, ..self.clone() }
    }

    pub(crate) fn terms(&self) -> Terms {
        Terms::friendly(self.variant, Some(self.clock), Starter::default(), self.private)
            .with(None, self.rated, None)
            .opened_by(self.opening)
            .binding()
    }

    pub(super) fn listed(&self) -> ListedTournament {
        let (format, minutes) = match self.schedule {
            Schedule::RoundRobin => (Format::RoundRobin, None),
            Schedule::Arena(length) => (Format::Arena, Some(length.as_millis() as f64 / 60_000.0)),
        };
        let mut listed =
            ListedTournament::new(self.id, self.name.clone(), format, self.variant, self.clock);
        (listed.minutes, listed.rated, listed.opening) = (minutes, self.rated, self.opening);
        listed
    }
}
