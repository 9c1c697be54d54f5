//! Addresses as an operator writes them: of networks, and of the server itself.

mod network;
mod public_url;
mod ssh;

pub(crate) use self::network::parse_address;
pub use self::network::{BadNetwork, Network};
pub use self::public_url::{BadPublicUrl, PublicUrl};
pub(crate) use self::ssh::SshPlace;
