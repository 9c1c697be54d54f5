//! The `Result` tag: writing it, reading it, and holding it against the board.

use super::{Line, Record, RecordError, quoted};
use crate::{Ending, Mark, Reason, Variant};

const SCORES: [(&str, Option<Mark>); 5] = [
    ("1-0", Some(Mark::X)),
    ("0-1", Some(Mark::O)),
    ("1/2-1/2", None),
    ("½-½", None),
    ("0.5-0.5", None),
];
const NO_RESULT: [&str; 4] = ["", "*", "?", "unfinished"];

/// The words that we write for the reason of a win or a draw, and the stem by which we know it.
fn wording(reason: Reason) -> Option<(&'static str, &'static str)> {
    match reason {
        Reason::Line => Some((" by a line", "line")),
        Reason::Full => Some((" on a full board", "full")),
        Reason::Resigned => Some((" by resignation", "resign")),
        Reason::Timeout => Some((" on time", "time")),
        Reason::Abandoned => Some((" by abandonment", "abandon")),
        Reason::Agreed => Some((" by agreement", "agree")),
        Reason::Aborted => None,
    }
}

pub(super) fn write(ending: Option<Ending>, variant: Variant) -> String {
    let Some(Ending { winner, reason }) = ending else { return "Unfinished".into() };
    let how = reason.and_then(wording).map_or("", |(how, _)| how);
    match (winner, reason) {
        (_, Some(Reason::Aborted)) => "Aborted".into(),
        (Some(winner), Some(Reason::Line)) if variant == Variant::MISERE => {
            format!("{} loses{how}", winner.other())
        }
        (Some(winner), _) => format!("{winner} wins{how}"),
        (None, _) => format!("Draw{how}"),
    }
}

pub(super) fn is_score(word: &str) -> bool {
    word == "*" || score(word).is_some()
}

/// The record's ending once this line is heard. It may not contradict what is already known.
pub(super) fn read(line: Line, record: &Record) -> Result<Option<Ending>, RecordError> {
    let text = line.text.trim_matches(['"', '.', '!']).to_lowercase();
    if NO_RESULT.contains(&&*text) {
        return Ok(record.ending);
    }
    let stated = understand(&text, record).ok_or_else(|| {
        line.error(format!(
            "{} is not a result. Write X wins, O wins, Draw, Aborted or Unfinished.",
            quoted(line.text)
        ))
    })?;
    settle(stated, line.text, record).map_err(|why| line.error(why))
}

/// The record's ending, given one that a file states as `written`.
pub(super) fn settle(
    stated: Ending,
    written: &str,
    record: &Record,
) -> Result<Option<Ending>, String> {
    let needs_board = matches!(stated.reason, Some(Reason::Line | Reason::Full));
    match record.ending {
        Some(known)
            if known.winner == stated.winner
                && stated.reason.is_none_or(|reason| Some(reason) == known.reason) =>
        {
            Ok(Some(known))
        }
        None if !needs_board => Ok(Some(stated)),
        _ => Err(format!(
            "The result {} does not fit the game, which is: {}.",
            quoted(written),
            record.result_text()
        )),
    }
}

pub(super) fn score(text: &str) -> Option<Ending> {
    let dashed = |c| if matches!(c, '–' | '—' | ':') { '-' } else { c };
    let written = || text.chars().filter(|&c| c != ' ').map(dashed);
    let &(_, winner) = SCORES.iter().find(|(score, _)| score.chars().eq(written()))?;
    Some(Ending { winner, reason: None })
}

fn understand(text: &str, record: &Record) -> Option<Ending> {
    if let Some(ending) = score(text) {
        return Some(ending);
    }
    let by_mark = Mark::BOTH.map(|mark| (mark, Some(mark.to_string())));
    let by_name = Mark::BOTH.map(|mark| (mark, record.name(mark)));
    let names_differ = record.name(Mark::X) != record.name(Mark::O);
    let mut subjects = by_mark.into_iter().chain(by_name.into_iter().filter(|_| names_differ));
    let about_a_player = |(mark, subject): (Mark, Option<String>)| {
        let rest = text.strip_prefix(&subject?.to_lowercase())?;
        let winner = match words(rest).next() {
            _ if rest.starts_with(char::is_alphanumeric) => return None,
            None | Some("wins" | "won" | "win") => mark,
            Some("loses" | "lost" | "resigns" | "resigned") => mark.other(),
            Some(_) => return None,
        };
        let reason = reason(rest);
        let fits = !matches!(reason, Some(Reason::Full | Reason::Agreed));
        fits.then_some(Ending { winner: Some(winner), reason })
    };
    // Our own words come first, so that a player called "Aborted" changes no result.
    match words(text).next()? {
        "aborted" => Some(Ending { winner: None, reason: Some(Reason::Aborted) }),
        "draw" | "drawn" | "tie" => Some(Ending { winner: None, reason: reason(text) })
            .filter(|draw| matches!(draw.reason, None | Some(Reason::Full | Reason::Agreed))),
        _ => subjects.find_map(about_a_player),
    }
}

fn reason(text: &str) -> Option<Reason> {
    let names =
        |word: &str, reason| wording(reason).is_some_and(|(_, stem)| word.starts_with(stem));
    words(text).find_map(|word| Reason::ALL.iter().copied().find(|&reason| names(word, reason)))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}
