//! The messages that Noughts clients and servers exchange, and the validated values in them.
//!
//! ```
//! use noughts_protocol::{ClientMessage, ErrorCode, Request};
//!
//! let request = Request::parse(r#"{"type":"join","invite":"k7m2qx9a","ref":1}"#);
//! let Ok(ClientMessage::Join { invite: Some(invite), .. }) = request.message else { panic!() };
//! assert_eq!(invite.to_string(), "K7M2-QX9A");
//!
//! let request = Request::parse(r#"{"type":"seek","variant":"chess"}"#);
//! assert_eq!(request.message.unwrap_err().code, ErrorCode::BadVariant);
//! ```
//!
//! Later releases add fields, so most structs and some messages are `#[non_exhaustive]`. Make one
//! with its constructor, which leaves the fields that it does not take absent, and then set those.

#[macro_use]
mod string_value;

mod base32;
mod client;
mod clock;
mod coach;
mod error;
mod feature;
mod game;
mod handover;
mod http;
mod id;
mod invite;
mod json;
mod lobby;
mod people;
mod push;
mod record;
mod request;
mod schema;
mod series;
mod server;
mod ssh;
mod text;
mod token;
mod tournament;

pub use client::{BotChoice, ClientMessage, MarkChoice, Offer, Ref};
pub use clock::{ClockState, TimeControl};
pub use coach::{Analysis, CellValue, Review, ReviewProgress, ReviewedMove, Verdict};
pub use error::{ErrorCode, Refusal};
pub use feature::{Feature, Features};
pub use game::{Board, Claimable, Game, GameResult, Offers, OpeningTurn, Score, Seat, Status};
pub use handover::HandoverCode;
pub use http::{History, Leaderboard, Profile, Rank, Rating, Replay, Unlisted};
pub use id::{GameId, PlayerId, TournamentId};
pub use invite::Invite;
pub use lobby::{ListedGame, ListedSeek, Lobby};
pub use noughts_rules::Reason;
pub use people::{Person, Tally, VariantTally, Versus};
pub use push::{PushKey, Subscription, SubscriptionKeys};
pub use request::Request;
pub use schema::{asyncapi, schema};
pub use series::{Proposal, Series};
pub use server::{Attendance, Player, Presence, ServerMessage};
pub use ssh::SshAddress;
pub use text::{ChatText, Name, Title};
pub use token::Token;
pub use tournament::{
    Format, ListedTournament, Out, Standing, Tournament, TournamentGame, TournamentGames,
};

/// The value of `protocol` in `hello` and `welcome`.
pub const VERSION: u32 = 1;
/// The longest message that a client may send, in bytes.
pub const MAX_CLIENT_MESSAGE: usize = 4 * 1024;
/// The longest message that a server sends, in bytes.
pub const MAX_SERVER_MESSAGE: usize = 64 * 1024;

fn is_false(value: &bool) -> bool {
    !value
}
