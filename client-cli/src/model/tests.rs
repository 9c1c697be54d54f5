//! The model on its own: no socket, no terminal, no waiting.

mod healing;
mod playing;
