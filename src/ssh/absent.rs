//! In a build without the feature `ssh` no port can be bound.

use std::convert::Infallible;
use std::net::SocketAddr;

use noughts_server::{Config, Server};

pub(crate) enum SshPort {}

impl SshPort {
    pub(super) fn bind(_: SocketAddr) -> anyhow::Result<SshPort> {
        anyhow::bail!(
            "this quick build leaves out --ssh-listen; write `cargo run --` for `cargo play`, \
             or install it with `cargo install --locked --path .`"
        )
    }

    pub(crate) fn address(&self) -> SocketAddr {
        match *self {}
    }

    pub(crate) fn serve(self, _: &Server, _: &Config) -> anyhow::Result<Infallible> {
        match self {}
    }
}
