//! What the files of gomoku programs have in common: a rule by name, and stones to lay under it.

use super::{Record, RecordError, quoted};
use crate::{Cell, IllegalMove, Position, Variant};

const FIVE: usize = 5;
/// Renju goes by the names of its openings too.
const RENJU: [&str; 7] =
    ["renju", "yamaguchi", "soosyrv", "taraguchi", "tarannikov", "sakata", "rif"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    /// Freestyle, unless play goes on after six in a row.
    Unstated,
    Freestyle,
    Exact,
    Renju,
    Caro,
}

/// A move that cannot be made: its index, and why.
pub(super) type Fault = (usize, String);

impl Rule {
    /// By a league's name, a rule's, or the Gomocup protocol's number for it.
    pub(super) fn named(words: &str) -> Rule {
        let words = words.trim().to_lowercase();
        let has = |names: &[&str]| {
            let mut words = words.split(|c: char| !c.is_alphabetic());
            words.any(|word| names.iter().any(|name| word.starts_with(name)))
        };
        match words.as_str() {
            _ if has(&["free", "fast"]) && !has(&["renju"]) => Rule::Freestyle,
            _ if has(&RENJU) => Rule::Renju,
            _ if has(&["caro"]) => Rule::Caro,
            _ if has(&["standard", "exact", "swap"]) => Rule::Exact,
            "0" => Rule::Freestyle,
            "1" => Rule::Exact,
            "4" => Rule::Renju,
            "8" | "9" => Rule::Caro,
            _ => Rule::Unstated,
        }
    }

    /// The rule to write for a game, if `form` can hold it.
    pub(super) fn of(record: &Record, form: &str) -> Result<Rule, RecordError> {
        let variant = record.position.variant();
        match record.unjudged {
            Some(rules) => Ok(Rule::named(rules)),
            None if variant == Variant::EXACT5 => Ok(Rule::Exact),
            None if variant.k() == FIVE => Ok(Rule::Freestyle),
            None => Err(RecordError::of_file(format!(
                "{form} holds only games of five in a row, and this one is {variant}."
            ))),
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Rule::Unstated | Rule::Freestyle => "Freestyle",
            Rule::Exact => "Standard",
            Rule::Renju => "Renju",
            Rule::Caro => "Caro",
        }
    }

    pub(super) fn unjudged_on(self, variant: Variant) -> Option<&'static str> {
        match self {
            _ if variant.k() != FIVE => None,
            Rule::Unstated | Rule::Freestyle => None,
            Rule::Exact => (variant != Variant::EXACT5).then_some("exactly five"),
            Rule::Renju => Some("renju"),
            Rule::Caro => Some("caro"),
        }
    }

    /// As `play`, for moves as a file writes them. The error quotes the one at fault.
    pub(super) fn play_written(
        self,
        board: Variant,
        written: &[&str],
        cell: fn(Variant, &str) -> Option<Cell>,
    ) -> Result<Record, String> {
        let read = |(index, name): (usize, &&str)| {
            cell(board, name).ok_or_else(|| unplayable(index, name, "It is not on the board."))
        };
        let moves: Vec<Cell> = written.iter().enumerate().map(read).collect::<Result<_, _>>()?;
        self.play(board, &moves).map_err(|(index, why)| unplayable(index, written[index], &why))
    }

    /// Plays the moves on a board of the size of `board`.
    pub(super) fn play(self, board: Variant, moves: &[Cell]) -> Result<Record, Fault> {
        let exact = if board == Variant::GOMOKU { Variant::EXACT5 } else { board };
        let position = match self {
            Rule::Freestyle => lay(board, moves),
            Rule::Unstated => lay(board, moves).or_else(|_| lay(exact, moves)),
            Rule::Exact | Rule::Renju | Rule::Caro => lay(exact, moves),
        };
        let unjudged = self.unjudged_on(exact);
        let unknown = |rules| format!("Noughts does not know the rules of {rules} on this board.");
        let position = position.map_err(|(index, why)| match (why, unjudged) {
            (IllegalMove::GameOver, Some(rules)) => (index, unknown(rules)),
            _ => (index, why.to_string()),
        })?;
        // A freestyle board stands in for the real one, and would take six in a row for a win.
        let is_overline = position.outcome().is_some_and(|outcome| outcome.line.len() > FIVE);
        match unjudged.filter(|_| is_overline && exact != Variant::EXACT5) {
            Some(rules) => Err((moves.len() - 1, unknown(rules))),
            None => Ok(Record { unjudged, ..Record::new(position) }),
        }
    }
}

/// The freestyle board of a size. On a small one the longer side makes a line.
pub(super) fn board(rows: usize, cols: usize) -> Result<Variant, crate::BadVariant> {
    Variant::k_in_a_row(rows, cols, FIVE.min(rows.max(cols)))
}

/// A cell such as `h8`, with rows counted from the bottom.
pub(super) fn cell_from_bottom(board: Variant, name: &str) -> Option<Cell> {
    let (row, col) = board.row_col(board.parse_cell(name).ok()?);
    board.cell_at(board.rows() - 1 - row, col)
}

pub(super) fn unplayable(index: usize, written: &str, why: &str) -> String {
    format!("Move {}, {}, cannot be played. {why}", index + 1, quoted(written))
}

fn lay(variant: Variant, moves: &[Cell]) -> Result<Position, (usize, IllegalMove)> {
    let mut position = Position::new(variant);
    for (index, &cell) in moves.iter().enumerate() {
        position.play(cell).map_err(|why| (index, why))?;
    }
    Ok(position)
}
