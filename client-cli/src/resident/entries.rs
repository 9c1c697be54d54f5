//! The open tournaments in which the engine takes part.

use noughts_protocol::{ClientMessage, Out, PlayerId, TournamentId};

use crate::wire::{Request, Tournament};

#[derive(Default)]
pub(super) struct Entries {
    /// Each with its state, once this socket follows it.
    all: Vec<(TournamentId, Option<Tournament>)>,
}

impl Entries {
    /// A new socket follows nothing. Those that were followed are asked for again, to learn how they ended.
    pub(super) fn welcomed(&mut self, open: &[TournamentId]) {
        self.all.iter_mut().for_each(|(_, state)| *state = None);
        self.all.extend(
            open.iter()
                .filter(|id| self.all.iter().all(|(known, _)| known != *id))
                .map(|&id| (id, None))
                .collect::<Vec<_>>(),
        );
    }

    /// Takes in a tournament's state, and gives a line for the log if it holds news.
    pub(super) fn hear(&mut self, tournament: Tournament, me: PlayerId) -> Option<String> {
        let (listed, line) = (&tournament.listed, tournament.entrant(&me.into()));
        let was_known = self.forget(listed.id);
        match line.filter(|line| !line.has_left()) {
            Some(line) if listed.is_over() => was_known.then(|| {
                format!(
                    "{} is over: place {} of {}. {}",
                    listed.name, line.rank, listed.entrants, tournament.url
                )
            }),
            Some(_) => {
                let news =
                    (!was_known).then(|| format!("Entered {}: {}", listed.name, tournament.url));
                self.all.push((listed.id, Some(tournament)));
                news
            }
            None => was_known.then(|| format!("No longer in {}.", listed.name)),
        }
    }

    /// Says whether it was known.
    pub(super) fn forget(&mut self, id: TournamentId) -> bool {
        self.all.extract_if(.., |(known, _)| *known == id).count() > 0
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether one may start a game at any moment.
    pub(super) fn is_under_way(&self) -> bool {
        self.all
            .iter()
            .any(|(_, state)| state.as_ref().is_none_or(|state| !state.listed.is_waiting()))
    }

    /// Follows each, comes back after a forfeit, and withdraws when no more games are `wanted`.
    pub(super) fn requests(&self, me: PlayerId, wanted: bool) -> impl Iterator<Item = Request> {
        self.all.iter().filter_map(move |&(tournament, ref state)| {
            let is_paused = |state: &Tournament| {
                state.entrant(&me.into()).is_some_and(|line| line.is(Out::Paused))
            };
            Some(Request::from(match state {
                None => ClientMessage::follow(tournament, true),
                Some(_) if !wanted => ClientMessage::withdraw(tournament, None),
                Some(state) if is_paused(state) => ClientMessage::enter(tournament, None),
                Some(_) => return None,
            }))
        })
    }
}
