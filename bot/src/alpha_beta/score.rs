//! A search's scores: points for a guess, and distances for a forced result.

use noughts_rules::Cell;

use crate::estimate::{Estimate, win_in};

/// The score of a game that is won; a forced win scores one less for each move that it takes.
pub(crate) const WON: i16 = 30_000;
/// Scores beyond this are forced results.
pub(crate) const FORCED: i16 = WON - 1_000;
/// No guess goes beyond this.
pub(crate) const SUREST_LEAD: i16 = 20_000;

/// A score as the other side saw it one move before.
pub(crate) fn earlier(score: i16) -> i16 {
    if score.abs() > FORCED { score.signum() - score } else { -score }
}

/// The reverse of `earlier`, for passing a bound down.
pub(super) fn later(score: i16) -> i16 {
    if score.abs() > FORCED { -score.signum() - score } else { -score }
}

/// `worth` turns a guess into a value.
pub(crate) fn estimate((cell, score): (Cell, i16), worth: impl Fn(f32) -> f32) -> Estimate {
    let value = if score.abs() > FORCED {
        win_in((WON - score.abs()).unsigned_abs().into()).copysign(score.into())
    } else {
        worth(score.into())
    };
    Estimate { cell, value, proven: score.abs() > FORCED }
}
