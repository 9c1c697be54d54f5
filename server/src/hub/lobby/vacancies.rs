//! The free seats of open games that a seek may take.

use std::collections::{BTreeMap, BTreeSet};

use crate::hub::billing::Vacancy;
use crate::store::SeekKind;

/// How many a seek looks at. It bounds the work for one whom many hosts have blocked.
const MOST_CONSIDERED: usize = 200;

#[derive(Default)]
pub(super) struct Vacancies {
    by_kind: BTreeMap<SeekKind, BTreeSet<Vacancy>>,
}

impl Vacancies {
    pub(super) fn insert(&mut self, vacancy: Vacancy) {
        self.by_kind.entry(vacancy.kind).or_default().insert(vacancy);
    }

    pub(super) fn remove(&mut self, vacancy: &Vacancy) {
        let Some(alike) = self.by_kind.get_mut(&vacancy.kind) else { return };
        alike.remove(vacancy);
        if alike.is_empty() {
            self.by_kind.remove(&vacancy.kind);
        }
    }

    pub(super) fn oldest(&self, kind: SeekKind) -> impl Iterator<Item = &Vacancy> {
        self.by_kind.get(&kind).into_iter().flatten().take(MOST_CONSIDERED)
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.by_kind.is_empty()
    }
}
