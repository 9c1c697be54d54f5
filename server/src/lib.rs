//! The Noughts server: matchmaking, durable games and the web page.
//!
//! ```
//! use noughts_server::{Config, Server};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let data = tempfile::tempdir()?;
//! let mut config = Config::new(data.path());
//! config.listen = "127.0.0.1:0".parse()?;
//!
//! let server = Server::bind(config).await?;
//! assert_eq!(noughts_server::running_at(&data), Some(server.local_addr()));
//!
//! // Serves until the future resolves: here at once, in a program on a signal.
//! server.run(async {}).await;
//! assert_eq!(noughts_server::running_at(&data), None);
//! # Ok(())
//! # }
//! ```

mod account;
mod address;
mod base;
mod config;
mod game;
mod hub;
mod net;
mod push;
mod server;
mod service;
mod store;
mod tournament;

pub use address::{BadNetwork, BadPublicUrl, Network, PublicUrl};
pub use config::{Config, TlsFiles};
pub use net::{Caller, Door};
pub use push::{BadPushSetting, PushContact, PushHost};
pub use server::{Server, StartError};
pub use service::Guests;
pub use store::{BadDatabaseUrl, DatabaseUrl, running_at};

/// Backups, players, bans, reports and migration, from a process other than the server's. These functions block.
pub mod admin {
    pub use crate::store::admin::{
        AdminError, ListedPlayer, Location, NameReset, Report, backup, ban, bans, has_player,
        migrate, players, reports, reset_name, restore, unban,
    };
    pub use crate::store::{BadSubject, Subject};
}
