//! Our text form: `Tag: value` lines, and moves.

use super::decode::is_blank;
use super::{FORMAT, Line, Record, RecordError, clean_name, moves, quoted, result};
use crate::{ByMark, Mark, Variant};

/// The lines of a record, sorted by what they say.
#[derive(Default)]
struct Parts<'a> {
    format: Option<Line<'a>>,
    variant: Option<Line<'a>>,
    names: ByMark<Option<Line<'a>>>,
    result: Option<Line<'a>>,
    moves: Vec<Line<'a>>,
    /// The first title or unknown tag.
    stray: Option<Line<'a>>,
}

impl<'a> Parts<'a> {
    fn sort(lines: &[Line<'a>]) -> Result<Parts<'a>, RecordError> {
        let mut parts = Parts::default();
        let first_tag = lines.iter().position(|&line| is_tag(line)).unwrap_or(0);
        for (index, &line) in lines.iter().enumerate() {
            match split_tag(line) {
                Some((key, value)) if key == "moves" => parts.moves.push(value),
                Some((key, value)) => match parts.slot(&key) {
                    Some(Some(_)) => {
                        let twice = "This tag is given twice. A record holds one game.";
                        return Err(line.error(twice));
                    }
                    Some(slot) => {
                        *slot = Some(value);
                        // At once, since a newer format may break any other rule.
                        parts.format.map(check_format).transpose()?;
                    }
                    None => parts.stray = parts.stray.or(Some(line)),
                },
                None if index < first_tag && !moves::begins_with_move(line.text) => {
                    parts.stray = parts.stray.or(Some(line));
                }
                None => parts.moves.push(line),
            }
        }
        Ok(parts)
    }

    fn slot(&mut self, key: &str) -> Option<&mut Option<Line<'a>>> {
        match key {
            "format" => Some(&mut self.format),
            "variant" => Some(&mut self.variant),
            "x" => Some(&mut self.names.x),
            "o" => Some(&mut self.names.o),
            "result" => Some(&mut self.result),
            _ => None,
        }
    }

    fn variant(&self) -> Result<Variant, RecordError> {
        match (self.variant, self.stray) {
            // It may be where the moves are.
            (Some(_), Some(line)) if self.moves.is_empty() => Err(line
                .error(format!("{} is no known tag, and the record has no move.", quoted(line.text)))),
            (Some(line), _) => line.text.parse().map_err(|bad| line.error(bad)),
            // It may be a misspelt `Variant`, and the moves would be judged by the wrong rules.
            (None, Some(line)) => Err(line.error(format!(
                "{} is no known tag. Add a line such as \"Variant: classic\" to have it passed over.",
                quoted(line.text)
            ))),
            (None, None) if self.moves.is_empty() => {
                Err(RecordError::of_file("The file holds no game: it has no variant and no move."))
            }
            (None, None) => Ok(Variant::CLASSIC),
        }
    }
}

pub(super) fn parse(lines: &[Line]) -> Result<Record, RecordError> {
    let parts = Parts::sort(lines)?;
    let (position, score) = moves::read(parts.variant()?, &parts.moves)?;
    let mut record = Record::new(position);
    record.names = ByMark::from_fn(|mark: Mark| clean_name(parts.names[mark]?.text));
    for line in parts.result.into_iter().chain(score) {
        record.ending = result::read(line, &record)?;
    }
    Ok(record)
}

fn check_format(line: Line) -> Result<(), RecordError> {
    match line.text.parse() {
        Ok(1..=FORMAT) => Ok(()),
        Ok(newer) if newer > FORMAT => Err(line.error(format!(
            "This record has format {newer}, from a newer Noughts; this one reads format {FORMAT}."
        ))),
        _ => Err(line.error(format!("The format is a whole number, such as {FORMAT}."))),
    }
}

/// Whether the line is one of the tags that we read.
pub(super) fn is_tag(line: Line) -> bool {
    split_tag(line).is_some_and(|(key, _)| Parts::default().slot(&key).is_some())
}

/// The lower-case key and the value of `Key: value`, `Key = value`, or chess's `[Key "value"]`.
fn split_tag(line: Line) -> Option<(String, Line)> {
    let bracketed = line.text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
    let (key, value) = match bracketed {
        Some(inside) => {
            let (key, value) = inside.trim().split_once(|c: char| c == ':' || is_blank(c))?;
            (key, value.trim().trim_matches(['"', '“', '”']))
        }
        None => line.text.split_once([':', '：', '='])?,
    };
    let key = key.trim_matches(is_blank);
    let is_word = |c: char| c.is_alphabetic() || matches!(c, ' ' | '-' | '_');
    (!key.is_empty() && key.chars().all(is_word))
        .then(|| (key.to_lowercase(), Line { text: value.trim_matches(is_blank), ..line }))
}
