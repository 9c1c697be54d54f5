//! Refusals that several parts of the server give.

use noughts_protocol::{ErrorCode, Refusal};
use noughts_rules::{IllegalMove, Position};

const SMALL_BOARDS: [&str; 9] = [
    "top left",
    "top",
    "top right",
    "left",
    "centre",
    "right",
    "bottom left",
    "bottom",
    "bottom right",
];

/// The rules' refusal of a move in this position. In ultimate it also says where to play.
pub(crate) fn illegal_move(position: &Position, why: IllegalMove) -> Refusal {
    let target = position.target().and_then(|board| SMALL_BOARDS.get(board));
    let sentence = match (why, target) {
        (IllegalMove::WrongBoard, Some(board)) => {
            format!("The last move sends you to the {board} board.")
        }
        (IllegalMove::ClosedBoard, Some(board)) => {
            format!("That board is finished. Play in the {board} board.")
        }
        (IllegalMove::ClosedBoard, None) => {
            "That board is finished. Play in any open board.".into()
        }
        _ => return why.into(),
    };
    Refusal::new(ErrorCode::WrongBoard, sentence)
}

pub(crate) fn not_allowed(sentence: &'static str) -> Refusal {
    Refusal::new(ErrorCode::NotAllowed, sentence)
}

pub(crate) fn no_such_game() -> Refusal {
    Refusal::new(ErrorCode::NoSuchGame, "There is no such game on this server.")
}

pub(crate) fn no_such_tournament() -> Refusal {
    Refusal::new(ErrorCode::NoSuchGame, "There is no such tournament on this server.")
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
