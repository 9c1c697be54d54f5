//! Refusals that several parts of the server give.

use noughts_protocol::{ErrorCode, Refusal};

pub(crate) fn not_allowed(sentence: &'static str) -> Refusal {
    Refusal::new(ErrorCode::NotAllowed, sentence)
}

pub(crate) fn no_such_game() -> Refusal {
    Refusal::new(ErrorCode::NoSuchGame, "There is no such game on this server.")
}

pub(crate) fn no_such_invite() -> Refusal {
    Refusal::new(ErrorCode::NoSuchGame, "No game on this server has that invite.")
}

pub(crate) fn no_such_player() -> Refusal {
    Refusal::new(ErrorCode::NoSuchPlayer, "There is no such player on this server.")
}

pub(crate) fn bad_token() -> Refusal {
    Refusal::new(ErrorCode::BadToken, "This server does not know that token.")
}

pub(crate) fn store_unavailable() -> Refusal {
    Refusal::new(ErrorCode::Unavailable, "The server cannot reach its storage right now.")
}
