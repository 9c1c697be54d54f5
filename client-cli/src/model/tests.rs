//! The model on its own: no socket, no terminal, no waiting.

mod friends;
mod healing;
mod people;
mod playing;
