//! Gomoku moves as people paste them, such as `h8i9j10`, with rows counted from the bottom.

use super::gomoku::{self, Rule};
use super::{Line, Lines, Record, RecordError, moves, quoted, result};
use crate::{Cell, Position, Variant};

/// More than any board has cells, so that one of them is at fault.
const MOST_MOVES: usize = 401;

/// Whether it is only cells, and not a 3x3 game in our own form.
pub(super) fn is_run<'a>(lines: impl Lines<'a>) -> bool {
    let first = words(lines.clone()).next().map_or("", |word| word.text);
    let is_cell = |name: Line| largest().parse_cell(name.text).is_ok();
    Variant::CLASSIC.parse_cell(first).is_err()
        && first.starts_with(|c: char| c.is_ascii_alphabetic())
        && names(lines.clone()).next().is_some_and(is_cell)
        && lines.clone().all(|line| !super::text::is_tag(line))
        && (first.len() > 3 && names(lines.clone()).take(2).all(is_cell)
            || names(lines).take(3).all(is_cell))
}

pub(super) fn parse<'a>(lines: impl Lines<'a>) -> Result<Record, RecordError> {
    let names = Vec::from_iter(names(lines.clone()).take(MOST_MOVES));
    let from_the_top = |variant: Variant| {
        let cells: Option<Vec<Cell>> =
            names.iter().map(|name| variant.parse_cell(name.text).ok()).collect();
        Position::from_moves(variant, &cells?).ok()
    };
    if let Some(position) = from_the_top(Variant::CLASSIC) {
        return Ok(Record::new(position));
    }
    let is_spaced = words(lines.clone()).nth(1).is_some();
    if is_spaced && from_the_top(Variant::ULTIMATE).is_some() {
        return Err(RecordError::of_file(
            "These moves could be ultimate or gomoku. Put a line such as \"Variant: ultimate\" above them.",
        ));
    }
    let on = |board: Variant| {
        names.iter().map(move |name| gomoku::cell_from_bottom(board, name.text).ok_or(*name))
    };
    let board =
        if on(Variant::GOMOKU).all(|cell| cell.is_ok()) { Variant::GOMOKU } else { largest() };
    let moves = on(board).collect::<Result<Vec<Cell>, Line>>().map_err(|name| {
        name.error(format!("{} is not a cell of a gomoku board, such as h8.", quoted(name.text)))
    })?;
    let mut record = Rule::Unstated.play(board, &moves).map_err(|(index, why)| {
        names[index].error(gomoku::unplayable(index, names[index].text, &why))
    })?;
    if let Some(score) = moves::all_words(lines).last().filter(|word| result::is_score(word.text)) {
        record.ending = result::read(score, &record)?;
    }
    Ok(record)
}

fn largest() -> Variant {
    gomoku::board(20, 20).unwrap_or(Variant::GOMOKU)
}

fn words<'a>(lines: impl Lines<'a>) -> impl Iterator<Item = Line<'a>> {
    moves::all_words(lines)
        .filter(|word| !moves::is_number(word.text) && !result::is_score(word.text))
}

/// Each letter begins a cell's name.
fn names<'a>(lines: impl Lines<'a>) -> impl Iterator<Item = Line<'a>> {
    words(lines).flat_map(|word| {
        let mut rest = word.text.trim_end_matches(['.', '!', '?']);
        std::iter::from_fn(move || {
            let next = rest.char_indices().skip(1).find(|(_, c)| c.is_alphabetic());
            let (name, after) = rest.split_at(next.map_or(rest.len(), |(at, _)| at));
            rest = after;
            (!name.is_empty()).then_some(Line { text: name, ..word })
        })
    })
}
