//! Talking to a server: one way to connect, a socket that heals itself, and HTTP.

mod adoption;
mod connection;
mod dial;
mod http;
mod server;
mod socket;
mod stream;
mod tls;

pub(crate) use adoption::{Secret, adopt};
pub(crate) use connection::{Connection, Report};
pub(crate) use dial::Dialer;
pub(crate) use http::{Http, Unfinished};
pub use server::Server;
pub(crate) use server::{Reached, SignGuestIn};
pub(crate) use socket::Socket;

/// Some proxies and firewalls refuse a request that has none.
const USER_AGENT: &str = concat!("noughts/", env!("CARGO_PKG_VERSION"));
