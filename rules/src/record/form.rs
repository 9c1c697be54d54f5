//! Which form a file has, by its content, and the names of those that are not read.

use super::decode::is_blank;
use super::{Line, Lines, RecordError, moves, psq, result, run, text};
use crate::Variant;

const READ: &str =
    "Noughts reads its own records, .psq, SGF, RenjuNet's XML and runs such as h8i9j10.";
const BINARY: [(&[u8], &str); 6] = [
    (b"\xffRenLib", "a RenLib library"),
    (b"PK\x03\x04", "a zip archive"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"%PDF", "a PDF document"),
    (b"\x89PNG", "a PNG picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
];

pub(super) enum Form {
    Text,
    Run,
    Psq,
    Sgf,
    Rif,
}

impl Form {
    pub(super) fn of<'a>(text: &str, lines: impl Lines<'a>) -> Result<Form, RecordError> {
        let has_tag = |key| text::value_of(key, lines.clone()).is_some();
        let start = text.trim_start_matches(is_blank);
        if start.strip_prefix('(').is_some_and(|rest| rest.trim_start().starts_with(';')) {
            return Ok(Form::Sgf);
        }
        if psq::is_psq(lines.clone()) {
            return Ok(Form::Psq);
        }
        let is_ours = has_tag("variant") || has_tag("format");
        if start.starts_with('<') && !is_ours {
            return markup(text);
        }
        // Whatever the first release read is still read, though it may look like something else.
        if text::parse(lines.clone()).is_ok() {
            return Ok(Form::Text);
        }
        let has_chess_tags = ["black", "white", "event", "site", "rule"].into_iter().any(has_tag);
        let is_unknown = |name: &str| name.parse::<Variant>().is_err();
        if has_tag("gametype") {
            Err(named("a PlayOK record"))
        } else if has_chess_tags && text::value_of("variant", lines.clone()).is_none_or(is_unknown)
        {
            Err(named("a PGN or UPGN record"))
        } else if is_ours || lines.clone().next().is_none() {
            Ok(Form::Text)
        } else if text.contains("GM[4]") {
            Ok(Form::Sgf)
        } else if start.starts_with(['{', '[']) && !lines.clone().any(text::is_tag) {
            Err(named("JSON or other data"))
        } else if is_coordinates(lines.clone()) {
            Err(named("a list of coordinates, such as a .rec file"))
        } else if run::is_run(lines.clone()) {
            Ok(Form::Run)
        } else if lines.clone().any(text::is_tag) || lines.clone().any(begins_classic_game) {
            Ok(Form::Text)
        } else {
            Err(RecordError::of_file(format!("This is not a game record. {READ}")))
        }
    }
}

pub(super) fn refuse_binary(bytes: &[u8]) -> Result<(), RecordError> {
    let known = BINARY.iter().find(|(magic, _)| bytes.starts_with(magic));
    known.map_or(Ok(()), |(_, name)| {
        Err(RecordError::of_file(format!("A game record is a text file; this is {name}.")))
    })
}

fn markup(text: &str) -> Result<Form, RecordError> {
    let has = |tag: &str| {
        text.as_bytes().windows(tag.len()).any(|at| at.eq_ignore_ascii_case(tag.as_bytes()))
    };
    if has("<html") || has("<!doctype html") {
        Err(named("a web page"))
    } else if has("<svg") {
        Err(named("an SVG picture"))
    } else if has("<game") && has("<move") {
        Ok(Form::Rif)
    } else {
        Err(named("XML, but not RenjuNet's"))
    }
}

fn named(form: &str) -> RecordError {
    RecordError::of_file(format!("This is {form}, which is not read. {READ}"))
}

/// Two numbers a line could also be the digits of a 3x3 board, which would be low, and differ.
fn is_coordinates<'a>(lines: impl Lines<'a>) -> bool {
    let pair = |line: Line| {
        let mut numbers = moves::words(line.text).map(str::parse::<u32>);
        numbers.next()?.ok().zip(numbers.next()?.ok())
    };
    let has_title =
        lines.clone().next().and_then(pair).is_none() && !lines.clone().any(text::is_tag);
    let mut pairs = lines.filter_map(pair);
    pairs.clone().count() > 1 && (has_title || pairs.any(|(x, y)| x == y || x.max(y) > 9))
}

fn begins_classic_game(line: Line) -> bool {
    let mut words = moves::words(line.text).filter(|word| !moves::is_number(word));
    let is_short = |word: &str| word.len() <= 3 || result::is_score(word);
    words.next().is_some_and(|word| Variant::CLASSIC.parse_cell(word).is_ok())
        && words.next().is_none_or(is_short)
}
