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
}

/// The value of a win that comes with the last of `moves` more moves, counting both sides'.
pub(crate) fn win_in(moves: u32) -> f32 {
    1.0 - COST_OF_A_MOVE * moves as f32
}

/// A value as the other side saw it one move before.
pub(crate) fn one_move_earlier(value: f32) -> f32 {
    if value.abs() > SUREST_GUESS { COST_OF_A_MOVE.copysign(value) - value } else { -value }
}
