//! The Noughts server: matchmaking, durable games and the web page.

mod account;
mod game;
mod hub;
mod lobby;
mod metrics;
mod rating;
mod refusal;
mod service;
mod store;
mod time;
