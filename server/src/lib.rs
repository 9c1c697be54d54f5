//! The Noughts server: matchmaking, durable games and the web page.
