//! Counting what is open, for as long as it is open.

use std::hash::Hash;
use std::sync::Arc;

use dashmap::DashMap;

/// How many places each key holds. With `()` for the key it is a plain total.
pub(super) struct Quota<K: Eq + Hash> {
    cap: usize,
    held: Arc<DashMap<K, usize>>,
}

/// One place in a [`Quota`], given up on drop.
pub(super) struct Permit<K: Eq + Hash> {
    key: K,
    held: Arc<DashMap<K, usize>>,
}

impl<K: Copy + Eq + Hash> Quota<K> {
    pub(super) fn new(cap: usize) -> Quota<K> {
        Quota { cap, held: Arc::default() }
    }

    /// A place, if there is room or, failing that, if `has_priority`.
    pub(super) fn enter(&self, key: K, has_priority: impl FnOnce() -> bool) -> Option<Permit<K>> {
        let held = *self.held.entry(key).and_modify(|held| *held += 1).or_insert(1);
        let place = Permit { key, held: self.held.clone() };
        (held <= self.cap || has_priority()).then_some(place)
    }

    pub(super) fn count(&self, key: K) -> usize {
        self.held.get(&key).map_or(0, |held| *held)
    }
}

impl<K: Eq + Hash> Drop for Permit<K> {
    fn drop(&mut self) {
        self.held.remove_if_mut(&self.key, |_, held| {
            *held -= 1;
            *held == 0
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_capped_by_key_and_leave_nothing_behind() {
        let quota = Quota::new(1);
        let enter = |key, priority| quota.enter(key, || priority);
        let places = [enter('a', false), enter('a', false), enter('a', true), enter('b', false)];
        assert_eq!(places.each_ref().map(Option::is_some), [true, false, true, true]);
        assert_eq!(quota.count('a'), 2);
        drop(places);
        assert!(quota.held.is_empty());
    }
}
