//! Where a server can be played on over ssh.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where `ssh -p PORT HOST` opens the terminal client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SshAddress {
    /// A name, or an IP address without brackets.
    pub host: String,
    pub port: u16,
}

impl SshAddress {
    pub fn new(host: String, port: u16) -> SshAddress {
        SshAddress { host, port }
    }
}
