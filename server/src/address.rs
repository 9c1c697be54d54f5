//! Addresses as an operator writes them: of networks, and of the server itself.

mod network;
mod public_url;

pub(crate) use self::network::parse_address;
pub use self::network::{BadNetwork, Network};
pub use self::public_url::{BadPublicUrl, PublicUrl};
