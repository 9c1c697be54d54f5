//! The model on its own: no socket, no terminal, no waiting.

mod absence;
mod friends;
mod healing;
mod people;
mod playing;
mod table;
mod tournaments;
mod watching;
