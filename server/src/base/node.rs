//! The name of a server among those that share a store.

/// One run of one server process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub u32);

impl NodeId {
    /// As PostgreSQL holds it. Ids stay below 2^24.
    pub(crate) fn number(self) -> i32 {
        self.0 as i32
    }
}
