//! A game as a file: our own text form, those of gomoku programs, and a picture.

mod decode;
mod form;
mod gomoku;
mod moves;
mod psq;
mod result;
mod rif;
mod run;
mod sgf;
mod svg;
mod text;

use std::fmt;

use self::form::Form;
use crate::{ByMark, Cell, Ending, Mark, Opened, Position, VariantKind};

/// The highest value of the `Format` tag that this release reads.
const FORMAT: u32 = 2;
const MAX_GAMES: usize = 5000;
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
    pub opened: Option<Opened>,
    /// Names rules that Noughts does not know, such as `renju`. The moves can be shown, but not judged.
    pub unjudged: Option<&'static str>,
}

/// The games of a file, each of which may be faulty by itself.
type Games = Vec<Result<Record, RecordError>>;

impl Record {
    /// The longest file that `parse` reads. One byte more is enough to have it refused.
    pub const MAX_BYTES: usize = 1 << 20;

    /// A record without names, whose result is the board's.
    pub fn new(position: Position) -> Record {
        let ending = position.outcome().map(Ending::from);
        Record { position, names: ByMark::default(), ending, opened: None, unjudged: None }
    }

    /// Reads a file of one game, in any form that [`Record::parse_all`] does.
    pub fn parse(bytes: &[u8]) -> Result<Record, RecordError> {
        let only = <[_; 1]>::try_from(Record::parse_all(bytes)?).map_err(|games| {
            RecordError::of_file(format!("The file holds {} games, not one.", games.len()))
        });
        only.and_then(|[game]| game)
    }

    /// Reads the text form, `.psq`, SGF, RenjuNet's XML or a run such as `h8i9j10`, in UTF-8, UTF-16 or
    /// Windows-1252. There is at least one game, and a faulty one does not spoil the others.
    pub fn parse_all(bytes: &[u8]) -> Result<Vec<Result<Record, RecordError>>, RecordError> {
        if bytes.len() > Record::MAX_BYTES {
            return Err(RecordError::of_file("A game record is at most 1 MiB; this is larger."));
        }
        form::refuse_binary(bytes)?;
        let text = decode::text(bytes);
        let text = decode::trimmed(&text)?;
        let lines = decode::lines(text);
        let games = match Form::of(text, lines.clone())? {
            Form::Text => vec![text::parse(lines)],
            Form::Run => vec![run::parse(lines)],
            Form::Psq => psq::parse(lines),
            Form::Sgf => sgf::parse(text),
            Form::Rif => rif::parse(text)?,
        };
        match games.len() {
            0 => Err(RecordError::of_file("The file holds no game.")),
            1..=MAX_GAMES => Ok(games),
            _ => Err(RecordError::of_file("A file holds at most 5,000 games; this has more.")),
        }
    }

    /// The result in words, such as `O wins on time` or `Unfinished`.
    pub fn result_text(&self) -> String {
        let result = result::write(self.ending, self.position.variant());
        match (self.unjudged, self.ending) {
            (None, _) => result,
            (Some(rules), Some(_)) => format!("{result} ({rules}, not judged)"),
            (Some(rules), None) => format!("No result ({rules}, not judged)"),
        }
    }

    /// The players, the variant, the length and the result, for a list of games.
    pub fn title(&self) -> String {
        let [x, o] = Mark::BOTH.map(|mark| self.name(mark).unwrap_or(mark.to_string()));
        let (variant, moves) = (self.position.variant(), self.position.moves().len());
        let variant = if self.unjudged.is_some() { String::new() } else { format!("{variant}, ") };
        format!(
            "{x} v {o}, {variant}{moves} move{}. {}",
            if moves == 1 { "" } else { "s" },
            self.result_text()
        )
    }

    /// The game as SGF, which holds only games of five in a row.
    pub fn to_sgf(&self) -> Result<String, RecordError> {
        gomoku::Rule::of(self, "SGF").map(|rule| sgf::write(self, rule))
    }

    /// The game as a Gomocup `.psq` file, which holds only games of five in a row.
    pub fn to_psq(&self) -> Result<String, RecordError> {
        gomoku::Rule::of(self, "A .psq file").map(|rule| psq::write(self, rule))
    }

    /// A picture fit to print, with numbered moves and the winning line.
    pub fn to_svg(&self) -> String {
        svg::Picture::of(self).to_string()
    }

    /// The lowest that holds this game, so that older releases read all that they can.
    fn format(&self) -> u32 {
        let is_new_variant = match self.position.variant().kind() {
            VariantKind::InARow | VariantKind::Misere | VariantKind::Ultimate => false,
            VariantKind::Exact => true,
        };
        if is_new_variant || self.opened.is_some() || self.unjudged.is_some() { 2 } else { 1 }
    }

    fn name(&self, mark: Mark) -> Option<String> {
        self.names[mark].as_deref().and_then(clean_name)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variant = self.position.variant();
        writeln!(f, "Format: {}\nVariant: {variant}", self.format())?;
        self.opened.iter().try_for_each(|opened| writeln!(f, "Opening: {opened}"))?;
        self.unjudged.iter().try_for_each(|rules| writeln!(f, "Rules: {rules}"))?;
        for mark in Mark::BOTH {
            if let Some(name) = self.name(mark) {
                writeln!(f, "{mark}: {name}")?;
            }
        }
        writeln!(f, "Result: {}\n", result::write(self.ending, variant))?;
        for (index, pair) in self.position.moves().chunks(2).enumerate() {
            let names: Vec<_> = pair.iter().map(|&cell| variant.cell_name(cell)).collect();
            writeln!(f, "{}. {}", index + 1, names.join(" "))?;
        }
        Ok(())
    }
}

/// Why a file is no game record, or a game fits no file. The message is safe to print, and names the line if one is at fault.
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

    fn of_file(message: impl Into<String>) -> RecordError {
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
