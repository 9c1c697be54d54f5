//! What an engine makes of a position.

use noughts_rules::Cell;

/// Guesses stay within this distance of 0; a value beyond it is a forced win or loss.
pub(crate) const SUREST_GUESS: f32 = 0.9;
/// What a forced win loses in value for each move that it takes.
pub(crate) const COST_OF_A_MOVE: f32 = 0.0002;

/// The best move found, and its value to the side that makes it, from -1 (lost) to 1 (won).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub(crate) cell: Cell,
    pub(crate) value: f32,
    /// The value is certain, which for a draw it does not show by itself.
    pub(crate) proven: bool,
}

/// The value of a win that comes with the last of `moves` more moves, counting both sides'.
pub(crate) fn win_in(moves: u32) -> f32 {
    1.0 - COST_OF_A_MOVE * moves as f32
}

/// A value as the other side saw it one move before.
pub(crate) fn one_move_earlier(value: f32) -> f32 {
    if value.abs() > SUREST_GUESS { COST_OF_A_MOVE.copysign(value) - value } else { -value }
}

pub(crate) fn is_won(value: f32) -> bool {
    value > SUREST_GUESS
}

pub(crate) fn is_lost(value: f32) -> bool {
    is_won(-value)
}

/// How many moves of both sides a forced result takes.
pub(crate) fn moves_to_the_end(value: f32) -> u32 {
    ((1.0 - value.abs()) / COST_OF_A_MOVE).round() as u32
}

/// From -100 to 100, which only a forced result reaches.
pub(crate) fn percent(value: f32) -> i8 {
    (100.0 * if is_won(value.abs()) { value.signum() } else { value }).round() as i8
}
