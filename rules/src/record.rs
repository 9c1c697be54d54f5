//! A game as a file: our own text form, Gomocup's `.psq`, and a picture.

mod decode;
mod moves;
mod psq;
mod result;
mod svg;
mod text;

use std::fmt;

use crate::{ByMark, Cell, Ending, Mark, Position};

/// The value of the `Format` tag that this release writes, and the highest that it reads.
const FORMAT: u32 = 1;
/// A longer name is cut to this many code points.
const MAX_NAME_CHARS: usize = 40;
/// An error quotes at most this many code points of the file.
const MAX_QUOTED_CHARS: usize = 20;

/// One game with its players and result. `Display` writes the text form.
///
/// ```
/// use noughts_rules::Record;
///
/// let record = Record::parse(b"X: Ada\n1. a1 b2  2. b1 c3  3. c1")?;
/// assert_eq!(record.result_text(), "X wins by a line");
/// assert_eq!(Record::parse(record.to_string().as_bytes())?, record);
/// # Ok::<(), noughts_rules::RecordError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    pub position: Position,
    /// Those read from a file hold no control or direction-changing characters.
    pub names: ByMark<Option<String>>,
    /// Absent while the game is unfinished.
    pub ending: Option<Ending>,
}

impl Record {
    /// The longest file that `parse` reads. One byte more is enough to have it refused.
    pub const MAX_BYTES: usize = 1 << 20;

    /// A record without names, whose result is the board's.
    pub fn new(position: Position) -> Record {
        let ending = position.outcome().map(Ending::from);
        Record { position, names: ByMark::default(), ending }
    }

    /// Reads the text form or a `.psq` file, in UTF-8, UTF-16 or Windows-1252.
    pub fn parse(bytes: &[u8]) -> Result<Record, RecordError> {
        if bytes.len() > Record::MAX_BYTES {
            return Err(RecordError::of_file("A game record is at most 1 MiB; this is larger."));
        }
        let text = decode::text(bytes);
        let lines = decode::lines(&text)?;
        match psq::find_header(lines.clone()) {
            Some((header, rest)) => psq::parse(header, rest),
            None => text::parse(lines),
        }
    }

    /// The result in words, such as `O wins on time` or `Unfinished`.
    pub fn result_text(&self) -> String {
        result::write(self.ending, self.position.variant())
    }

    /// A picture fit to print, with numbered moves and the winning line.
    pub fn to_svg(&self) -> String {
        svg::Picture::of(self).to_string()
    }

    fn name(&self, mark: Mark) -> Option<String> {
        self.names[mark].as_deref().and_then(clean_name)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variant = self.position.variant();
        writeln!(f, "Format: {FORMAT}\nVariant: {variant}")?;
        for mark in Mark::BOTH {
            if let Some(name) = self.name(mark) {
                writeln!(f, "{mark}: {name}")?;
            }
        }
        writeln!(f, "Result: {}\n", self.result_text())?;
        for (index, pair) in self.position.moves().chunks(2).enumerate() {
            let names: Vec<_> = pair.iter().map(|&cell| variant.cell_name(cell)).collect();
            writeln!(f, "{}. {}", index + 1, names.join(" "))?;
        }
        Ok(())
    }
}

/// Why a file is no game record. The message is safe to print, and names the line if one is at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("Line {line}: ")).unwrap_or_default())]
pub struct RecordError {
    line: Option<usize>,
    message: String,
}

impl RecordError {
    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    fn of_file(message: &str) -> RecordError {
        RecordError { line: None, message: message.into() }
    }
}

/// Trimmed text, with the number of the line that it is on.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

/// Lines are walked again rather than collected: a list of short ones is many times the file's size.
trait Lines<'a>: Iterator<Item = Line<'a>> + Clone {}

impl<'a, T: Iterator<Item = Line<'a>> + Clone> Lines<'a> for T {}

impl Line<'_> {
    fn error(self, message: impl fmt::Display) -> RecordError {
        RecordError { line: Some(self.number), message: message.to_string() }
    }

    /// Makes the move that this line writes as `written`.
    fn play(self, position: &mut Position, cell: Cell, written: &str) -> Result<(), RecordError> {
        let mark = position.turn();
        let refuse = |why| self.error(format!("{mark} cannot play {}. {why}", quoted(written)));
        position.play(cell).map_err(refuse)
    }
}

fn clean_name(name: &str) -> Option<String> {
    let shown = name.chars().filter(|&c| is_printable(c)).skip_while(|c| c.is_whitespace());
    let cut: String = shown.take(MAX_NAME_CHARS).collect();
    (!cut.is_empty()).then(|| cut.trim_end().to_owned())
}

fn quoted(text: &str) -> String {
    let mut shown = text.chars().map(|c| if is_printable(c) { c } else { '?' });
    let start: String = shown.by_ref().take(MAX_QUOTED_CHARS).collect();
    format!("\"{start}{}\"", if shown.next().is_some() { "..." } else { "" })
}

/// Whether a character leaves a terminal's layout alone and is allowed in XML.
fn is_printable(c: char) -> bool {
    let turns_text = matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    !(c.is_control() || turns_text || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}'))
}
