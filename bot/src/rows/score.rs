//! The search's scores: points for a guess, and distances for a forced result.

use noughts_rules::Cell;

use crate::estimate::{Estimate, SUREST_GUESS, win_in};

/// The score of a row on the board; a forced win scores one less for each move that it takes.
pub(super) const WON: i16 = 30_000;
/// Scores beyond this are forced results.
pub(super) const FORCED: i16 = WON - 1_000;
/// The lead in points that is worth about three wins in four.
const CLEAR_LEAD: f32 = 700.0;

/// A score as the other side saw it one move before.
pub(super) fn earlier(score: i16) -> i16 {
    if score.abs() > FORCED { score.signum() - score } else { -score }
}

/// The reverse of `earlier`, for passing a bound down.
pub(super) fn later(score: i16) -> i16 {
    if score.abs() > FORCED { -score.signum() - score } else { -score }
}

pub(super) fn estimate((cell, score): (Cell, i16)) -> Estimate {
    let value = if score.abs() > FORCED {
        win_in((WON - score.abs()).unsigned_abs().into()).copysign(score.into())
    } else {
        SUREST_GUESS * f32::from(score) / (f32::from(score.abs()) + CLEAR_LEAD)
    };
    Estimate { cell, value, proven: score.abs() > FORCED }
}
