//! The record between two players, kept as a running tally so that years of play cost one read.

use std::collections::BTreeMap;

use noughts_protocol::{PlayerId, Tally};
use noughts_rules::{Mark, Variant};

use crate::game::Game;

/// The key of a row of `rivals`. Each pair has rows from both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rivalry {
    pub variant: Variant,
    pub other: PlayerId,
    pub private: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Meetings {
    pub tally: Tally,
    pub last_ms: u64,
}

/// What some finished games add to the rows of each player.
#[derive(Default)]
pub(super) struct Additions(BTreeMap<PlayerId, BTreeMap<Rivalry, Meetings>>);

impl Additions {
    pub(super) fn count(&mut self, game: &Game) {
        let Some(ending) = game.ending.filter(|_| !game.is_aborted()) else { return };
        for mark in Mark::BOTH {
            let Some((player, other)) = game.person(mark).zip(game.person(mark.other())) else {
                return;
            };
            let rivalry =
                Rivalry { variant: game.terms.variant, other, private: game.terms.private };
            let Meetings { tally, last_ms } =
                self.0.entry(player).or_default().entry(rivalry).or_default();
            *last_ms = ending.unix_ms.max(*last_ms);
            match ending.winner {
                None => tally.draws += 1,
                Some(winner) if winner == mark => tally.wins += 1,
                Some(_) => tally.losses += 1,
            }
        }
    }

    pub(super) fn absorb(&mut self, later: Additions) {
        for (player, &rivalry, more) in later.all() {
            let Meetings { tally, last_ms } =
                self.0.entry(player).or_default().entry(rivalry).or_default();
            *last_ms = more.last_ms.max(*last_ms);
            tally.wins += more.tally.wins;
            tally.draws += more.tally.draws;
            tally.losses += more.tally.losses;
        }
    }

    pub(super) fn of(&self, player: PlayerId) -> impl Iterator<Item = (&Rivalry, &Meetings)> {
        self.0.get(&player).into_iter().flatten()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (PlayerId, &Rivalry, &Meetings)> {
        self.0
            .iter()
            .flat_map(|(&player, rows)| rows.iter().map(move |(key, row)| (player, key, row)))
    }
}
