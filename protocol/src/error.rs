//! Why a request was refused.

use std::borrow::Cow;

use noughts_rules::IllegalMove;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The kind of a refusal. Where several fit, the server gives the first in this order.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    RateLimited,
    UnsupportedProtocol,
    BadMessage,
    HelloFirst,
    BadName,
    BadToken,
    BadVariant,
    BadClock,
    BadLevel,
    NoSuchGame,
    NoSuchPlayer,
    NotAPlayer,
    AlreadyPlaying,
    SeatTaken,
    GameOver,
    NotStarted,
    NotYourTurn,
    StaleMove,
    OffBoard,
    Occupied,
    WrongBoard,
    NotAllowed,
    Unavailable,
    /// A code from a newer server. Never sent.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// A code for programs and a sentence for people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Refusal {
    pub code: ErrorCode,
    pub message: Cow<'static, str>,
}

impl Refusal {
    pub fn new(code: ErrorCode, message: impl Into<Cow<'static, str>>) -> Refusal {
        Refusal { code, message: message.into() }
    }
}

impl From<IllegalMove> for Refusal {
    fn from(illegal: IllegalMove) -> Refusal {
        let code = match illegal {
            IllegalMove::GameOver => ErrorCode::GameOver,
            IllegalMove::OffBoard => ErrorCode::OffBoard,
            IllegalMove::Occupied => ErrorCode::Occupied,
            IllegalMove::ClosedBoard | IllegalMove::WrongBoard => ErrorCode::WrongBoard,
            _ => ErrorCode::NotAllowed,
        };
        Refusal::new(code, illegal.to_string())
    }
}
