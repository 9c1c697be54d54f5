//! What the end-to-end tests share. Include it with `#[path = "../support/mod.rs"] mod support;`.

// Each test binary uses its own part of this.
#![allow(dead_code, unused_imports, unreachable_pub)]

mod client;
mod cup;
mod database;
mod http;
mod kept;
mod postgres;
mod proxy;
mod push;
pub mod schema;
mod server;
mod table;

use std::time::Duration;

pub use client::Client;
pub use cup::Cup;
pub use database::{Database, Held};
pub use http::{Response, request};
pub use kept::{assert_continues, assert_nothing_is_lost, history};
pub use postgres::Postgres;
pub use proxy::Proxy;
pub use push::{Browser, Post, PushService};
pub use server::{BINARY, TestServer, noughts, noughts_at};
pub use table::{Table, move_in};

/// How long a test waits for an event before it fails. Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(40);

/// Asks again and again until there is an answer, for the few things that no event announces.
pub async fn eventually<T>(what: &str, mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = tokio::time::Instant::now() + PATIENCE;
    loop {
        if let Some(answer) = ask().await {
            return answer;
        }
        assert!(tokio::time::Instant::now() < deadline, "waited in vain until {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}
