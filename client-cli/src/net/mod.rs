//! Talking to a server: one way to connect, a socket that heals itself, and HTTP.

mod dial;
mod http;
mod link;
mod socket;
mod tls;

pub(crate) use dial::{Dialer, Locate};
pub(crate) use http::Http;
pub(crate) use link::{Link, LinkEvent};
pub(crate) use socket::Socket;
