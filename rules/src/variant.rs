//! Which game is played, and on what board.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Cell;

const SIDES: RangeInclusive<usize> = 3..=20;
const SHORTEST_LINE: usize = 3;
const NAMED: [(&str, Variant); 5] = [
    ("classic", Variant::CLASSIC),
    ("misere", Variant::MISERE),
    ("ultimate", Variant::ULTIMATE),
    ("gomoku", Variant::GOMOKU),
    ("exact5", Variant::EXACT5),
];

/// A board and its rules: `classic`, `misere`, `ultimate`, `gomoku`, `exact5` or `ROWSxCOLSxK`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variant {
    rows: u8,
    cols: u8,
    k: u8,
    kind: VariantKind,
}

/// The rules of a variant, for Noughts' own crates to match on. It is exhaustive so that a new kind
/// fails their builds, and hidden because any release may add one.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum VariantKind {
    /// Whatever [`Variant::k_in_a_row`] makes.
    InARow,
    /// [`Variant::MISERE`] alone. It is stored without a size, so another size is another kind.
    Misere,
    /// [`Variant::ULTIMATE`] alone.
    Ultimate,
    /// [`Variant::EXACT5`] alone.
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadVariant {
    #[error(
        "The variants are classic, misere, ultimate, gomoku, exact5, or ROWSxCOLSxK such as 4x5x4."
    )]
    Unknown,
    #[error("Each side of the board must be 3 to 20 cells long.")]
    Side,
    #[error("The line to make must be from 3 cells to the board's longer side.")]
    Line,
}

impl Variant {
    pub const CLASSIC: Variant = Variant { rows: 3, cols: 3, k: 3, kind: VariantKind::InARow };
    pub const MISERE: Variant = Variant { rows: 3, cols: 3, k: 3, kind: VariantKind::Misere };
    pub const ULTIMATE: Variant = Variant { rows: 9, cols: 9, k: 3, kind: VariantKind::Ultimate };
    pub const GOMOKU: Variant = Variant { rows: 15, cols: 15, k: 5, kind: VariantKind::InARow };
    /// Gomoku in which six or more in a row are nothing.
    pub const EXACT5: Variant = Variant { kind: VariantKind::Exact, ..Variant::GOMOKU };

    /// The game in which `k` or more in a row win.
    pub fn k_in_a_row(rows: usize, cols: usize, k: usize) -> Result<Variant, BadVariant> {
        if !SIDES.contains(&rows) || !SIDES.contains(&cols) {
            return Err(BadVariant::Side);
        }
        if !(SHORTEST_LINE..=rows.max(cols)).contains(&k) {
            return Err(BadVariant::Line);
        }
        Ok(Variant { rows: rows as u8, cols: cols as u8, k: k as u8, kind: VariantKind::InARow })
    }

    #[doc(hidden)]
    pub const fn kind(self) -> VariantKind {
        self.kind
    }

    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    pub const fn cols(self) -> usize {
        self.cols as usize
    }

    /// How many in a row make a line.
    pub const fn k(self) -> usize {
        self.k as usize
    }

    /// Whether a run of this length, with no such mark at either end, is a line.
    pub const fn is_line(self, length: usize) -> bool {
        match self.kind {
            VariantKind::Exact => length == self.k(),
            VariantKind::InARow | VariantKind::Misere | VariantKind::Ultimate => length >= self.k(),
        }
    }

    pub const fn cell_count(self) -> usize {
        self.rows() * self.cols()
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.cell_count() as u16).map(Cell)
    }

    /// The cell at a 0-based row and column, if it is on the board.
    pub fn cell_at(self, row: usize, col: usize) -> Option<Cell> {
        (row < self.rows() && col < self.cols()).then(|| Cell((row * self.cols() + col) as u16))
    }

    /// The 0-based row and column of a cell.
    pub const fn row_col(self, cell: Cell) -> (usize, usize) {
        (cell.index() / self.cols(), cell.index() % self.cols())
    }

    fn name(self) -> Option<&'static str> {
        NAMED.iter().find(|(_, variant)| *variant == self).map(|(name, _)| *name)
    }
}

impl Default for Variant {
    fn default() -> Self {
        Variant::CLASSIC
    }
}

impl FromStr for Variant {
    type Err = BadVariant;

    fn from_str(text: &str) -> Result<Self, BadVariant> {
        // The text may be a whole upload, so it is not copied. A fourth part is one too many.
        let plain = |c: char| if matches!(c, 'è' | 'È') { 'e' } else { c.to_ascii_lowercase() };
        let is_named = |name: &str| text.trim().chars().map(plain).eq(name.chars());
        if let Some((_, variant)) = NAMED.iter().find(|(name, _)| is_named(name)) {
            return Ok(*variant);
        }
        let numbers: Result<Vec<usize>, _> =
            text.splitn(4, ['x', 'X', '×']).map(|part| part.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[rows, cols, k]) => Variant::k_in_a_row(rows, cols, k),
            _ => Err(BadVariant::Unknown),
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => f.pad(&format!("{}x{}x{}", self.rows, self.cols, self.k)),
        }
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Variant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.name() {
            Some(name) => serializer.serialize_str(name),
            None => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Variant {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl JsonSchema for Variant {
    fn schema_name() -> Cow<'static, str> {
        "Variant".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "`classic`, `misere`, `ultimate`, `gomoku`, `exact5`, or `ROWSxCOLSxK` such as `4x5x4`.",
            "type": "string",
            "pattern": "^(classic|misere|ultimate|gomoku|exact5|[0-9]{1,2}x[0-9]{1,2}x[0-9]{1,2})$",
        })
    }
}
