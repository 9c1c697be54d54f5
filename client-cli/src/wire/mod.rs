//! The protocol as this client holds it. The protocol crate's types refuse a value that they do
//! not know, so these keep its name instead, and make all text from the server safe to print.

mod board;
mod game;
mod listing;
mod message;
mod players;
mod request;
mod ssh;
mod terms;
#[cfg(test)]
mod tests;
mod tournament;
mod value;

pub(crate) use board::{GameResult, StatedBoard};
pub(crate) use game::{Game, Seat};
pub(crate) use listing::{ListedGame, Listing};
pub(crate) use message::{Account, ChatLine, Message, Presence, Welcome, refusal};
pub(crate) use players::{History, Leaderboard, Person, Profile, Rank, Rating, Versus};
pub(crate) use request::{FEATURES, Request};
pub(crate) use terms::{Proposal, Stakes, Terms};
pub(crate) use tournament::{Entrant, ListedTournament, Played, Tournament};
pub(crate) use value::{List, Named};
