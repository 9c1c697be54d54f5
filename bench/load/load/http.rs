//! Asking a server's HTTP routes over one kept connection.

use std::net::SocketAddr;

use anyhow::{Result, ensure};
use http_body_util::BodyExt;
use hyper::Request;
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper::http::request::Builder;
use hyper_util::rt::TokioIo;
use serde::de::DeserializeOwned;
use serde_json::Value;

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
        self.ask(Request::get(path), String::new()).await
    }

    pub(crate) async fn post<T: DeserializeOwned>(&mut self, path: &str, body: Value) -> Result<T> {
        let request = Request::post(path).header("content-type", "application/json");
        Ok(serde_json::from_str(&self.ask(request, body.to_string()).await?)?)
    }

    async fn ask(&mut self, request: Builder, body: String) -> Result<String> {
        self.0.ready().await?;
        let request = request.header("host", "localhost").body(body)?;
        let path = request.uri().clone();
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
