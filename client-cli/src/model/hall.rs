//! A tournament as the player sees it: its latest state, and what is happening to them in it.

use std::time::{Duration, Instant};

use noughts_protocol::{ClientMessage, Out, PlayerId, TournamentId};

use super::facts::Facts;
use crate::wire::{Entrant, Tournament};

pub(crate) struct Hall {
    state: Box<Tournament>,
    me: Option<PlayerId>,
    /// When an arena stops pairing.
    ends: Option<Instant>,
}

/// What is happening to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lot {
    /// They have not entered.
    Outside,
    AwaitsStart,
    Playing,
    AwaitsOpponent,
    /// Nobody is free whom they could play.
    Bye,
    /// They have no game left, though others have.
    Done,
    Paused,
    Withdrawn,
    Removed,
    Over,
}

impl Hall {
    pub(crate) fn state(&self) -> &Tournament {
        &self.state
    }

    pub(crate) fn id(&self) -> TournamentId {
        self.state.listed.id
    }

    pub(crate) fn is_over(&self) -> bool {
        self.state.listed.is_over()
    }

    pub(crate) fn is_organiser(&self) -> bool {
        self.me.is_some() && self.state.organiser == self.me
    }

    pub(crate) fn own_line(&self) -> Option<&Entrant> {
        self.state.entrant(&self.me?.into())
    }

    pub(crate) fn is_in_game(&self) -> bool {
        self.own_line().is_some_and(|own| own.game.is_some())
    }

    /// Whether more games may come to the player, now or once they are back.
    pub(crate) fn takes_part(&self) -> bool {
        !matches!(self.lot(), Lot::Outside | Lot::Withdrawn | Lot::Removed | Lot::Over)
    }

    pub(crate) fn time_left(&self, now: Instant) -> Option<Duration> {
        Some(self.ends?.saturating_duration_since(now))
    }

    pub(crate) fn lot(&self) -> Lot {
        let is_free =
            |it: &&Entrant| it.game.is_none() && it.out.is_none() && it.to_play != Some(0);
        match (self.own_line(), self.state.left) {
            _ if self.is_over() => Lot::Over,
            (None, Some(Out::Removed)) => Lot::Removed,
            (None, Some(_)) => Lot::Withdrawn,
            (None, None) => Lot::Outside,
            (Some(own), _) if own.is(Out::Removed) => Lot::Removed,
            (Some(own), _) if own.is(Out::Withdrawn) => Lot::Withdrawn,
            (Some(own), _) if own.game.is_some() => Lot::Playing,
            _ if self.state.listed.is_waiting() => Lot::AwaitsStart,
            (Some(own), _) if own.to_play == Some(0) || self.state.ends_in_ms == Some(0) => {
                Lot::Done
            }
            (Some(own), _) if own.is(Out::Paused) => Lot::Paused,
            _ if self.state.listed.is_round_robin()
                && self.state.standings.iter().filter(is_free).count() < 2 =>
            {
                Lot::Bye
            }
            _ => Lot::AwaitsOpponent,
        }
    }

    /// Whether `enter` would change anything, and may be allowed.
    pub(crate) fn can_enter(&self) -> bool {
        match self.lot() {
            Lot::Outside => self.state.listed.takes_newcomers(),
            lot => matches!(lot, Lot::Paused | Lot::Withdrawn),
        }
    }

    pub(super) fn new(state: Box<Tournament>, facts: Facts) -> Hall {
        let ends = state.ends_in_ms.map(|ms| facts.after_ms(ms));
        Hall { state, me: facts.me, ends }
    }

    /// Whether it is one of the player's open tournaments.
    pub(super) fn is_own(&self) -> bool {
        self.takes_part() || (self.is_organiser() && !self.is_over())
    }

    /// Whether the state is as a request would leave it.
    pub(super) fn shows(&self, request: &ClientMessage) -> bool {
        let is_in = |id: PlayerId| self.state.entrant(&id.into()).is_some_and(|it| !it.has_left());
        match *request {
            _ if self.is_over() => true,
            ClientMessage::Enter { bot: Some(level), .. } => {
                let mut present = self.state.standings.iter().filter(|it| !it.has_left());
                present.any(|it| it.bot == Some(level.into()))
            }
            ClientMessage::Enter { .. } => self.takes_part() && self.lot() != Lot::Paused,
            ClientMessage::Withdraw { player, .. } => !player.or(self.me).is_some_and(is_in),
            ClientMessage::Begin { .. } => !self.state.listed.is_waiting(),
            _ => false,
        }
    }
}
