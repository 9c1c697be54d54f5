//! Tasks in the background, whose failure must fail the run.

use anyhow::Result;
use tokio::task::JoinSet;

/// Those that still run are ended when this is dropped.
#[derive(Default)]
pub(crate) struct Tasks(pub JoinSet<Result<()>>);

impl Tasks {
    /// Fails if any has failed so far.
    pub(crate) fn check(&mut self) -> Result<()> {
        std::iter::from_fn(|| self.0.try_join_next()).try_for_each(|ended| ended?)
    }
}
