//! What the searches of k in a row and of ultimate share: scores, windows, and the table.

mod score;
mod table;
mod window;

pub(crate) use self::score::{FORCED, SUREST_LEAD, WON, earlier, estimate};
pub(crate) use self::table::{Bound, Entry, Table};
pub(crate) use self::window::{Window, aspire};

/// Well-mixed bits for each number, in place of a table of random keys.
pub(crate) const fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    mixed ^ mixed >> 32
}
