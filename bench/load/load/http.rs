//! Asking a server's HTTP routes over one kept connection.

use std::net::SocketAddr;

use anyhow::{Result, ensure};
use http_body_util::BodyExt;
use hyper::Request;
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper_util::rt::TokioIo;

use crate::client;
use crate::process::field;

pub(crate) struct Http(SendRequest<String>);

impl Http {
    pub(crate) async fn connect(server: SocketAddr) -> Result<Http> {
        let (requests, connection) = handshake(TokioIo::new(client::dial(server).await?)).await?;
        tokio::spawn(connection);
        Ok(Http(requests))
    }

    pub(crate) async fn get(&mut self, path: &str) -> Result<String> {
        self.0.ready().await?;
        let request = Request::get(path).header("host", "localhost").body(String::new())?;
        let (head, body) = self.0.send_request(request).await?.into_parts();
        let text = String::from_utf8(body.collect().await?.to_bytes().into())?;
        ensure!(head.status.is_success(), "{path}: {} {text}", head.status);
        Ok(text)
    }
}

/// What a Noughts server has counted so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Commits {
    pub count: f64,
    pub seconds: f64,
}

impl Commits {
    pub(crate) async fn of(server: SocketAddr) -> Result<Commits> {
        let metrics = Http::connect(server).await?.get("/metrics").await?;
        Ok(Commits {
            count: field(&metrics, "noughts_commit_seconds_count")?,
            seconds: field(&metrics, "noughts_commit_seconds_sum")?,
        })
    }
}
