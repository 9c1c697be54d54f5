//! A list that forgets its oldest element once it is full.

use std::collections::VecDeque;
use std::ops::Deref;

/// The most unanswered requests, lines of chat, invites, or games left or ended, that are kept.
const MAX_KEPT: usize = 64;

pub(crate) struct Recent<T>(VecDeque<T>);

impl<T> Recent<T> {
    pub(super) fn push(&mut self, item: T) {
        if self.0.len() == MAX_KEPT {
            self.0.pop_front();
        }
        self.0.push_back(item);
    }

    /// Takes out the oldest that fits.
    pub(super) fn take(&mut self, fits: impl Fn(&T) -> bool) -> Option<T> {
        self.0.remove(self.0.iter().position(fits)?)
    }
}

impl<T> Default for Recent<T> {
    fn default() -> Recent<T> {
        Recent(VecDeque::new())
    }
}

impl<T> Deref for Recent<T> {
    type Target = VecDeque<T>;

    fn deref(&self) -> &VecDeque<T> {
        &self.0
    }
}

#[cfg(test)]
#[test]
fn the_oldest_makes_way() {
    let mut recent = Recent::default();
    (0..=MAX_KEPT).for_each(|number| recent.push(number));
    assert_eq!((recent.len(), recent.front()), (MAX_KEPT, Some(&1)));
}
