//! What a Noughts server's `/metrics` say of its commits.

use std::net::SocketAddr;
use std::ops::{Add, Sub};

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

    pub(crate) fn plus(self, other: Commits) -> Commits {
        self.combine(other, f64::add)
    }

    pub(crate) fn since(self, before: Commits) -> Commits {
        self.combine(before, f64::sub)
    }

    fn combine(self, other: Commits, op: fn(f64, f64) -> f64) -> Commits {
        Commits {
            count: op(self.count, other.count),
            seconds: op(self.seconds, other.seconds),
            hub_seconds: op(self.hub_seconds, other.hub_seconds),
        }
    }
}
