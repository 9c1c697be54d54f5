//! Gomocup's `.psq`: a header with the board's size, then a move a line as `x,y,milliseconds`.

use super::text::is_tag;
use super::{Line, Lines, Record, RecordError, quoted};
use crate::{Position, Variant};

const MAGIC: &str = "piskvorky";
const FIVE: usize = 5;

/// The header and the lines after it, if this is a `.psq` file. A title may stand above it, but no tag.
pub(super) fn find_header<'a, L: Lines<'a>>(mut lines: L) -> Option<(Line<'a>, L)> {
    let is_header = |line: &Line| {
        line.text.get(..MAGIC.len()).is_some_and(|start| start.eq_ignore_ascii_case(MAGIC))
    };
    let header = lines.find(|line| is_header(line) || is_tag(*line)).filter(is_header)?;
    Some((header, lines))
}

pub(super) fn parse<'a>(header: Line, mut rest: impl Lines<'a>) -> Result<Record, RecordError> {
    let (cols, rows) = board_size(&header.text[MAGIC.len()..]).ok_or_else(|| {
        header.error("A .psq file starts with the board's size, as in Piskvorky 20x20, 11:11, 0.")
    })?;
    let variant = Variant::k_in_a_row(rows, cols, FIVE.min(rows.max(cols)))
        .map_err(|bad| header.error(bad))?;
    let mut position = Position::new(variant);
    for line in rest.clone() {
        let Some((x, y)) = coordinates(line.text) else { break };
        let from_zero = |number: i64| usize::try_from(number).ok()?.checked_sub(1);
        let cell = from_zero(y).zip(from_zero(x)).and_then(|(row, col)| variant.cell_at(row, col));
        let written = format!("{x},{y}");
        let cell = cell.ok_or_else(|| {
            line.error(format!("{} is not on the board, 1,1 to {cols},{rows}.", quoted(&written)))
        })?;
        line.play(&mut position, cell, &written)?;
    }
    match rest.next() {
        // Else a file whose moves are all written in some other way would read as an empty game.
        Some(line) if position.moves().is_empty() && starts_like_a_move(line.text) => {
            Err(line.error("A move in a .psq file is x,y,milliseconds, such as 10,11,250."))
        }
        _ => Ok(Record::new(position)),
    }
}

fn board_size(text: &str) -> Option<(usize, usize)> {
    let size = text.split([',', ';', '\t']).find(|field| !field.trim().is_empty())?;
    let (cols, rows) = size.split_once(['x', 'X', '×'])?;
    cols.trim().parse().ok().zip(rows.trim().parse().ok())
}

fn numbers(text: &str) -> impl Iterator<Item = Option<i64>> {
    let fields = text.split(|c: char| matches!(c, ',' | ';' | '"') || c.is_whitespace());
    fields.filter(|field| !field.is_empty()).map(|field| field.parse().ok())
}

fn coordinates(text: &str) -> Option<(i64, i64)> {
    match numbers(text).take(4).collect::<Vec<_>>()[..] {
        [Some(x), Some(y), Some(_milliseconds)] => Some((x, y)),
        _ => None,
    }
}

fn starts_like_a_move(text: &str) -> bool {
    numbers(text).take(2).flatten().count() == 2
}
