//! The names of those who are connected and not hidden, in order, so that `who` scans no more than it must.

use std::collections::BTreeSet;

use noughts_protocol::{Name, PlayerId};

use crate::store::MOST_SEARCHED;

#[derive(Default)]
pub(super) struct Directory(BTreeSet<(Box<str>, PlayerId)>);

impl Directory {
    pub(super) fn change(&mut self, id: PlayerId, old: Option<Name>, new: Option<Name>) {
        let entry = |name: &Name| (name.as_str().to_lowercase().into(), id);
        if old != new {
            if let Some(old) = &old {
                self.0.remove(&entry(old));
            }
            self.0.extend(new.as_ref().map(entry));
        }
    }

    /// Those whose name begins with this text in lower case, and then some that have it inside.
    pub(super) fn find(&self, part: &str) -> impl Iterator<Item = PlayerId> {
        let from_there = self.0.range((part.into(), PlayerId::from_bits(0))..);
        let beginning = from_there.take_while(move |(name, _)| name.starts_with(part));
        let containing =
            self.0.iter().take(MOST_SEARCHED).filter(move |(name, _)| name.contains(part));
        beginning.chain(containing).map(|&(_, id)| id)
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
