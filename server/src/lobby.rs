//! The lobby's own structures: who may be paired with whom, and who is owed a fresh list.

mod pairing;
mod subscribers;

pub(crate) use self::pairing::{Kind, Pools, Seek};
pub(crate) use self::subscribers::Subscribers;
