//! Cells as people write them: a column letter and a row number from the top.

use crate::{Cell, Variant};

/// Text that names no cell of the board; the message says how to write one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("A move is a column letter and a row number, from a1 to {last}{}.", if *.digits { ", or a digit from 1 to 9" } else { "" })]
pub struct BadCell {
    last: String,
    digits: bool,
}

impl Variant {
    /// The name of a cell, such as `b2`.
    pub fn cell_name(self, cell: Cell) -> String {
        let (row, col) = self.row_col(cell);
        format!("{}{}", char::from(b'a' + col as u8), row + 1)
    }

    /// Reads `b2`, `B2`, `2b` or `b 2`, and on a 3x3 board a digit from 1 to 9 in reading order.
    pub fn parse_cell(self, text: &str) -> Result<Cell, BadCell> {
        self.find_cell(text.trim()).ok_or_else(|| BadCell {
            last: self.cell_name(Cell(self.cell_count() as u16 - 1)),
            digits: self.takes_digits(),
        })
    }

    fn takes_digits(self) -> bool {
        self.cell_count() == 9
    }

    fn find_cell(self, text: &str) -> Option<Cell> {
        let (letter, number) = match *text.as_bytes() {
            [digit @ b'1'..=b'9'] if self.takes_digits() => {
                return Some(Cell(u16::from(digit - b'1')));
            }
            [first, ..] if first.is_ascii_alphabetic() => (first, &text[1..]),
            [.., last] if last.is_ascii_alphabetic() => (last, &text[..text.len() - 1]),
            _ => return None,
        };
        let row: usize = number.trim_matches([' ', ',']).parse().ok()?;
        self.cell_at(row.checked_sub(1)?, usize::from(letter.to_ascii_lowercase() - b'a'))
    }
}
