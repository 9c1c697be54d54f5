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
