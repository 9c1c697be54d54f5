//! The moves of the text form, with or without move numbers.

use super::decode::is_blank;
use super::{Line, Lines, RecordError, quoted, result};
use crate::{Position, Variant};

/// What may follow a move number.
const NUMBER_ENDS: [char; 4] = ['.', ')', ':', '…'];

/// Plays the moves. Also gives the score, such as `1-0`, if one follows them.
pub(super) fn read<'a>(
    variant: Variant,
    lines: impl Lines<'a>,
) -> Result<(Position, Option<Line<'a>>), RecordError> {
    let mut words = all_words(lines).peekable();
    // On 3x3 a bare digit is a cell, unless the record starts with a 1 and names its cells by letter.
    let has_letter = |word: Line| word.text.contains(|c: char| c.is_ascii_alphabetic());
    let bare_numbers =
        words.peek().is_some_and(|word| word.text == "1") && words.clone().any(has_letter);
    let mut position = Position::new(variant);
    while let Some(word) = words.next() {
        if words.peek().is_none() && result::is_score(word.text) {
            return Ok((position, Some(word)));
        }
        let digits = word.text.trim_end_matches(NUMBER_ENDS);
        match digits.parse() {
            Ok(number) if bare_numbers || digits != word.text => {
                check_number(word, number, position.moves().len())?;
            }
            _ => {
                let written = digits.trim_end_matches(['!', '?']);
                let cell = variant.parse_cell(written).map_err(|bad| {
                    word.error(format!("{} is not a move in {variant}. {bad}", quoted(word.text)))
                })?;
                word.play(&mut position, cell, written)?;
            }
        }
    }
    Ok((position, None))
}

/// Whether the word is a move's number, with its dot.
pub(super) fn is_number(word: &str) -> bool {
    word.ends_with(NUMBER_ENDS) && word.trim_end_matches(NUMBER_ENDS).parse::<u32>().is_ok()
}

/// Whether a line starts as a list of moves does, and so is no title.
pub(super) fn begins_with_move(text: &str) -> bool {
    words(text).next().is_some_and(|word| word.len() <= 3 && word.contains(char::is_numeric))
}

/// Each word, with the number of its line.
pub(super) fn all_words<'a>(lines: impl Lines<'a>) -> impl Lines<'a> {
    lines.flat_map(|line| words(line.text).map(move |text| Line { text, ..line }))
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let uncommented = text.split_once('#').map_or(text, |(before, _)| before);
    let spaced = uncommented.split(|c| is_blank(c) || matches!(c, ',' | ';' | '|' | '"'));
    // `1.b2` is a number and a move.
    let words = spaced.flat_map(|word| word.split_inclusive(NUMBER_ENDS));
    words.filter(|word| !word.trim_matches(NUMBER_ENDS).is_empty())
}

/// A number counts moves or pairs of moves. One that does neither shows that a move was left out,
/// which would give every later move to the wrong side.
fn check_number(word: Line, number: usize, made: usize) -> Result<(), RecordError> {
    if number == made + 1 || number == made / 2 + 1 {
        return Ok(());
    }
    Err(word.error(format!(
        "The move number {number} does not fit the moves before it, which count {made}. \
         Is one missing or doubled?"
    )))
}
