//! Time controls, and the readings of a game's clocks.

use std::fmt;
use std::str::FromStr;

use noughts_rules::Mark;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ErrorCode, Refusal};

const SECOND: u32 = 1000;
const MINUTE: u32 = 60 * SECOND;

/// The time that each side starts with, and gains with each move.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct TimeControl {
    /// 1 s to 3 h.
    #[schemars(range(min = 1000, max = 10_800_000))]
    initial_ms: u32,
    /// 0 to 60 s.
    #[serde(default)]
    #[schemars(range(max = 60_000))]
    increment_ms: u32,
}

impl TimeControl {
    pub fn new(initial_ms: u32, increment_ms: u32) -> Result<TimeControl, Refusal> {
        if !(SECOND..=180 * MINUTE).contains(&initial_ms) {
            return Err(Refusal::new(
                ErrorCode::BadClock,
                "A clock starts with 1 second to 3 hours.",
            ));
        }
        if increment_ms > MINUTE {
            return Err(Refusal::new(
                ErrorCode::BadClock,
                "A clock's increment is 0 to 60 seconds.",
            ));
        }
        Ok(TimeControl { initial_ms, increment_ms })
    }

    /// As `new`, for numbers from outside that may be negative, huge or not numbers at all.
    pub(crate) fn rounded(initial_ms: f64, increment_ms: f64) -> Result<TimeControl, Refusal> {
        let whole = |ms: f64| if ms >= 0.0 { ms.round() as u32 } else { u32::MAX };
        TimeControl::new(whole(initial_ms), whole(increment_ms))
    }

    pub const fn initial_ms(self) -> u32 {
        self.initial_ms
    }

    pub const fn increment_ms(self) -> u32 {
        self.increment_ms
    }
}

/// Reads minutes plus seconds: `1+2`, `0.5+0`, or `3` for no increment.
impl FromStr for TimeControl {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let (minutes, seconds) = text.split_once(['+', '|']).unwrap_or((text, "0"));
        let number = |part: &str| part.trim().replace(',', ".").parse::<f64>().ok();
        let (minutes, seconds) = number(minutes).zip(number(seconds)).ok_or_else(|| {
            Refusal::new(
                ErrorCode::BadClock,
                "A clock is minutes plus seconds a move, such as 1+2.",
            )
        })?;
        TimeControl::rounded(minutes * f64::from(MINUTE), seconds * f64::from(SECOND))
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minutes = (f64::from(self.initial_ms) / f64::from(MINUTE) * 100.0).round() / 100.0;
        f.pad(&format!("{minutes}+{}", f64::from(self.increment_ms) / f64::from(SECOND)))
    }
}

/// Both clocks, as they stood when the message was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ClockState {
    #[serde(flatten)]
    pub control: TimeControl,
    pub x_ms: u32,
    pub o_ms: u32,
    /// Absent until each side has moved, once the game is over, and while a clock waits for its player after a restart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub running: Option<Mark>,
}

impl ClockState {
    pub fn new(control: TimeControl, x_ms: u32, o_ms: u32, running: Option<Mark>) -> ClockState {
        ClockState { control, x_ms, o_ms, running }
    }

    pub const fn left_ms(&self, mark: Mark) -> u32 {
        match mark {
            Mark::X => self.x_ms,
            Mark::O => self.o_ms,
        }
    }
}
