//! Why a request was refused.

use std::borrow::Cow;
use std::time::Duration;

use noughts_rules::IllegalMove;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The wait that is advised where nothing says when the obstacle will pass.
const USUAL_WAIT_MS: u64 = 2000;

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
    /// With `rate_limited` and `unavailable`: how long to wait before trying again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
}

impl Refusal {
    pub fn new(code: ErrorCode, message: impl Into<Cow<'static, str>>) -> Refusal {
        let will_pass = matches!(code, ErrorCode::RateLimited | ErrorCode::Unavailable);
        Refusal {
            code,
            message: message.into(),
            retry_after_ms: will_pass.then_some(USUAL_WAIT_MS),
        }
    }

    /// Says how long the obstacle lasts. The time is rounded up, so that waiting for it is enough.
    #[must_use]
    pub fn retry_after(self, wait: Duration) -> Refusal {
        let whole = u64::try_from(wait.as_millis()).unwrap_or(u64::MAX);
        Refusal { retry_after_ms: Some(whole.saturating_add(1)), ..self }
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
