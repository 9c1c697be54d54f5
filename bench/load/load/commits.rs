//! What a Noughts server's `/metrics` say of its commits.

use std::net::SocketAddr;

use anyhow::Result;

use crate::http::Http;
use crate::machine::field;

#[derive(Clone, Copy, Default)]
pub(crate) struct Commits {
    pub count: f64,
    pub seconds: f64,
    /// Under the hub's lock.
    pub hub_seconds: f64,
}

impl Commits {
    pub(crate) async fn of(server: SocketAddr) -> Result<Commits> {
        let metrics = Http::connect(server).await?.get("/metrics").await?;
        Ok(Commits {
            count: field(&metrics, "noughts_commit_seconds_count")?,
            seconds: field(&metrics, "noughts_commit_seconds_sum")?,
            hub_seconds: field(&metrics, "noughts_hub_busy_seconds_total")?,
        })
    }

    pub(crate) fn plus(self, other: Commits, times: f64) -> Commits {
        Commits {
            count: self.count + other.count * times,
            seconds: self.seconds + other.seconds * times,
            hub_seconds: self.hub_seconds + other.hub_seconds * times,
        }
    }
}
