//! A tournament's whole standings with its games, as a page of several sheets.

use std::sync::Arc;

use noughts_protocol::PlayerId;
use noughts_rules::Mark;

use crate::wire::{Named, Played, Tournament};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Sheet {
    Standings,
    /// Who took how many points from whom, in a round robin.
    Cross,
    /// All of them, or one entrant's.
    Games(Option<Named<PlayerId>>),
}

#[derive(Clone)]
pub(crate) struct Results {
    /// Shared, since an arena may have 100,000 games and line mode keeps a copy of its last page.
    fetched: Arc<(Tournament, Vec<Played>)>,
    pub sheet: Sheet,
}

impl PartialEq for Results {
    fn eq(&self, other: &Results) -> bool {
        Arc::ptr_eq(&self.fetched, &other.fetched) && self.sheet == other.sheet
    }
}

impl Results {
    pub(super) fn new(tournament: Tournament, games: Vec<Played>) -> Results {
        Results { fetched: Arc::new((tournament, games)), sheet: Sheet::Standings }
    }

    pub(crate) fn tournament(&self) -> &Tournament {
        &self.fetched.0
    }

    /// The games of the sheet, oldest first.
    pub(crate) fn games(&self) -> Vec<&Played> {
        let is_shown = |game: &&Played| match &self.sheet {
            Sheet::Games(Some(id)) => Mark::BOTH.iter().any(|&mark| game.players[mark] == *id),
            Sheet::Games(None) | Sheet::Standings | Sheet::Cross => true,
        };
        self.fetched.1.iter().filter(is_shown).collect()
    }

    /// The points that this entrant took from each in the standings, where the two have played.
    pub(crate) fn takings(&self, taker: &Named<PlayerId>) -> Vec<Option<u32>> {
        let standings = &self.tournament().standings;
        let mut row = vec![None; standings.len()];
        for game in &self.fetched.1 {
            for mark in Mark::BOTH.into_iter().filter(|&mark| game.players[mark] == *taker) {
                let from = standings.iter().position(|it| it.id == game.players[mark.other()]);
                if let Some(from) = from {
                    *row[from].get_or_insert(0) += game.points(mark);
                }
            }
        }
        row
    }
}
