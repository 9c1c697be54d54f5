//! What every layer may use. It imports nothing else of the server.

pub(crate) mod crew;
pub(crate) mod crypto;
pub(crate) mod metrics;
pub(crate) mod node;
pub(crate) mod reactor;
pub(crate) mod refusal;
pub(crate) mod task;
pub(crate) mod time;
