//! Plain HTTP requests, each on a connection of its own.

use std::net::SocketAddr;

use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::{HeaderMap, Request};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::net::TcpStream;

use super::{PATIENCE, schema};

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Response {
    /// Empty if the header is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn text(&self) -> &str {
        std::str::from_utf8(&self.body).unwrap()
    }

    pub fn json(&self) -> Value {
        assert!(self.header("content-type").contains("json"), "{self:?}");
        serde_json::from_slice(&self.body).unwrap()
    }

    /// The body, which must come with `status` and fit the schema's `name`, such as `Profile` or `game`.
    #[track_caller]
    pub fn expect(&self, status: u16, name: &str) -> Value {
        assert_eq!(self.status, status, "{self:?}");
        let body = self.json();
        schema::check(name, &body).unwrap_or_else(|why| panic!("{why}"));
        body
    }
}

pub async fn request(
    addr: SocketAddr,
    method: &str,
    path: &str,
    headers: &[(&str, &str)],
    body: Vec<u8>,
) -> Response {
    let mut request = Request::builder().method(method).uri(path);
    if !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("host")) {
        request = request.header("host", addr.to_string());
    }
    let request =
        headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
    let exchange = async {
        let stream = TokioIo::new(TcpStream::connect(addr).await.unwrap());
        let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await.unwrap();
        tokio::spawn(connection);
        let request = request.body(Full::new(Bytes::from(body))).unwrap();
        let (head, body) = sender.send_request(request).await.unwrap().into_parts();
        let body = body.collect().await.unwrap().to_bytes();
        Response { status: head.status.as_u16(), headers: head.headers, body }
    };
    let response = tokio::time::timeout(PATIENCE, exchange).await;
    response.unwrap_or_else(|_| panic!("no answer to {method} {path}"))
}
