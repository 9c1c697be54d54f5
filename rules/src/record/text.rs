//! Our text form: `Tag: value` lines, and moves.

use super::decode::is_blank;
use super::gomoku::Rule;
use super::{FORMAT, Line, Lines, Record, RecordError, clean_name, moves, quoted, result};
use crate::{ByMark, Mark, Opened, Variant};

#[derive(Clone, Copy)]
enum Tag {
    Format,
    Variant,
    Name(Mark),
    Result,
}

const TAGS: [(&str, Tag); 5] = [
    ("format", Tag::Format),
    ("variant", Tag::Variant),
    ("x", Tag::Name(Mark::X)),
    ("o", Tag::Name(Mark::O)),
    ("result", Tag::Result),
];

const OPENING: &str = "opening";
const RULES: &str = "rules";

/// What one line says.
enum Content<'a> {
    Tag(Tag, Line<'a>),
    Moves(Line<'a>),
    /// A title or an unknown tag.
    Stray,
}

impl<'a> Content<'a> {
    /// `first_tag` is the number of the line above which a title may stand.
    fn of(line: Line<'a>, first_tag: usize) -> Content<'a> {
        match split_tag(line) {
            Some((key, value)) if key.eq_ignore_ascii_case("moves") => Content::Moves(value),
            Some((key, value)) => known(key).map_or(Content::Stray, |tag| Content::Tag(tag, value)),
            None if line.number < first_tag && !moves::begins_with_move(line.text) => {
                Content::Stray
            }
            None => Content::Moves(line),
        }
    }

    fn moves(self) -> Option<Line<'a>> {
        match self {
            Content::Moves(line) => Some(line),
            Content::Tag(..) | Content::Stray => None,
        }
    }
}

/// All that a record says besides its moves.
#[derive(Default)]
struct Parts<'a> {
    format: Option<Line<'a>>,
    variant: Option<Line<'a>>,
    names: ByMark<Option<Line<'a>>>,
    result: Option<Line<'a>>,
    has_moves: bool,
    /// The first title or unknown tag.
    stray: Option<Line<'a>>,
}

impl<'a> Parts<'a> {
    fn sort(lines: impl Lines<'a>, first_tag: usize) -> Result<Parts<'a>, RecordError> {
        let mut parts = Parts::default();
        for line in lines {
            match Content::of(line, first_tag) {
                Content::Tag(tag, value) => {
                    if parts.slot(tag).replace(value).is_some() {
                        return Err(line.error("This tag is given twice. A record holds one game."));
                    }
                    // At once, since a newer format may break any other rule.
                    parts.format.map(check_format).transpose()?;
                }
                Content::Moves(_) => parts.has_moves = true,
                Content::Stray if parts.variant.is_some() && is_of_format_2(line) => {}
                Content::Stray => parts.stray = parts.stray.or(Some(line)),
            }
        }
        Ok(parts)
    }

    fn slot(&mut self, tag: Tag) -> &mut Option<Line<'a>> {
        match tag {
            Tag::Format => &mut self.format,
            Tag::Variant => &mut self.variant,
            Tag::Name(mark) => &mut self.names[mark],
            Tag::Result => &mut self.result,
        }
    }

    fn variant(&self) -> Result<Variant, RecordError> {
        match (self.variant, self.stray) {
            // It may be where the moves are.
            (Some(_), Some(line)) if !self.has_moves => Err(line
                .error(format!("{} is no known tag, and the record has no move.", quoted(line.text)))),
            (Some(line), _) => line.text.parse().map_err(|bad| line.error(bad)),
            // It may be a misspelt `Variant`, and the moves would be judged by the wrong rules.
            (None, Some(line)) => Err(line.error(format!(
                "{} is no known tag. Add a line such as \"Variant: classic\" to have it passed over.",
                quoted(line.text)
            ))),
            (None, None) if !self.has_moves => {
                Err(RecordError::of_file("The file holds no game: it has no variant and no move."))
            }
            (None, None) => Ok(Variant::CLASSIC),
        }
    }
}

pub(super) fn parse<'a>(lines: impl Lines<'a>) -> Result<Record, RecordError> {
    let first_tag = lines.clone().find(|&line| is_tag(line)).map_or(0, |line| line.number);
    let parts = Parts::sort(lines.clone(), first_tag)?;
    let moves = lines.clone().filter_map(|line| Content::of(line, first_tag).moves());
    let (position, score) = moves::read(parts.variant()?, moves)?;
    let mut record = Record::new(position);
    record.names = ByMark::from_fn(|mark: Mark| clean_name(parts.names[mark]?.text));
    // Format 1 passes over any such tags, so a value that means nothing here is no error.
    let variant = record.position.variant();
    record.opened =
        value_of(OPENING, lines.clone()).and_then(|words| Opened::named_in(words, variant));
    record.unjudged =
        value_of(RULES, lines).and_then(|words| Rule::named(words).unjudged_on(variant));
    for line in parts.result.into_iter().chain(score) {
        record.ending = result::read(line, &record)?;
    }
    Ok(record)
}

fn is_of_format_2(line: Line) -> bool {
    [OPENING, RULES].into_iter().any(|key| value_of(key, std::iter::once(line)).is_some())
}

/// The value of the first tag with this key.
pub(super) fn value_of<'a>(wanted: &str, lines: impl Lines<'a>) -> Option<&'a str> {
    let mut tags = lines.filter_map(split_tag);
    tags.find(|(key, _)| key.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.text)
}

fn check_format(line: Line) -> Result<(), RecordError> {
    match line.text.parse() {
        Ok(1..=FORMAT) => Ok(()),
        Ok(newer) if newer > FORMAT => Err(line.error(format!(
            "This record has format {newer}, from a newer Noughts; this one reads up to format {FORMAT}."
        ))),
        _ => Err(line.error("The format is a whole number, such as 1.")),
    }
}

/// Whether the line is one of the tags that we read.
pub(super) fn is_tag(line: Line) -> bool {
    split_tag(line).is_some_and(|(key, _)| known(key).is_some())
}

fn known(key: &str) -> Option<Tag> {
    TAGS.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|&(_, tag)| tag)
}

/// The key and the value of `Key: value`, `Key = value`, or chess's `[Key "value"]`.
fn split_tag(line: Line<'_>) -> Option<(&str, Line<'_>)> {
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
        .then(|| (key, Line { text: value.trim_matches(is_blank), ..line }))
}
