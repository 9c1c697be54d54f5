//! Gomocup's `.psq`: the board's size, a move a line as `x,y,milliseconds`, two names, `-1` and a verdict.

use super::gomoku::{self, Rule};
use super::text::is_tag;
use super::{Games, Line, Lines, MAX_GAMES, Record, RecordError, clean_name, quoted};
use crate::{Cell, Ending, Mark, Variant};

const MAGIC: &str = "piskvorky";
const END: &str = "-1";
const HOW: &str = "A move in a .psq file is x,y,milliseconds, such as 10,11,250.";

/// What the judge wrote last, as in `1,Standard1`.
struct Verdict {
    /// 0 for a draw, and else which of the engines won, in an order that the file does not give.
    number: i64,
    rule: Rule,
}

/// A title may stand above the header, but no tag.
pub(super) fn is_psq<'a>(mut lines: impl Lines<'a>) -> bool {
    lines.find(|line| is_header(line) || is_tag(*line)).is_some_and(|line| is_header(&line))
}

/// Files that were joined hold a game for each header.
pub(super) fn parse<'a>(mut lines: impl Lines<'a>) -> Games {
    let next = || {
        let header = lines.find(is_header)?;
        Some(game(header, lines.clone().take_while(|line| !is_header(line))))
    };
    std::iter::from_fn(next).take(MAX_GAMES + 1).collect()
}

fn game<'a>(header: Line, rest: impl Lines<'a>) -> Result<Record, RecordError> {
    let (cols, rows) = board_size(&header.text[MAGIC.len()..]).ok_or_else(|| {
        header.error("A .psq file starts with the board's size, as in Piskvorky 20x20, 11:11, 0.")
    })?;
    let board = gomoku::board(rows, cols).map_err(|bad| header.error(bad))?;
    let written = rest.clone().map_while(|line| Some((line, point(line.text)?)));
    let tail = rest.skip_while(|line| point(line.text).is_some());
    check_tail(tail.clone())?;
    let verdict = tail.clone().filter_map(|line| verdict(line.text)).last();

    let mut moves = Vec::new();
    // One more than the board holds is enough to be at fault, and one for a last move that lost.
    for (line, point) in written.clone().take(board.cell_count() + 2) {
        moves.push(cell(board, point).ok_or_else(|| {
            line.error(format!("{} is not on the board, 1,1 to {cols},{rows}.", shown(point)))
        })?);
    }
    // The judge writes down the move by which an engine forfeits.
    let forfeits = tail.clone().next().is_some()
        && moves.split_last().is_some_and(|(last, before)| before.contains(last));
    moves.truncate(moves.len() - usize::from(forfeits));
    let rule = verdict.as_ref().map_or(Rule::Unstated, |verdict| verdict.rule);
    let mut record = rule.play(board, &moves).map_err(|(index, why)| {
        let (line, point) = written.clone().nth(index).unwrap_or((header, (0, 0)));
        line.error(format!("{} cannot play {}. {why}", Mark::at_ply(index), shown(point)))
    })?;
    // Only a file of ours says who had which mark.
    for (mark, line) in Mark::BOTH.into_iter().zip(tail) {
        record.names[mark] = line.text.strip_prefix(&format!("{mark} ")).and_then(clean_name);
    }
    // An engine crashes or runs out of time in its own turn. Under other rules the last move may have decided.
    let mover_lost = Ending { winner: Some(record.position.turn().other()), reason: None };
    record.ending = record.ending.or(match verdict.map(|verdict| verdict.number) {
        _ if forfeits => Some(mover_lost),
        Some(0) => Some(Ending { winner: None, reason: None }),
        Some(1 | 2) if record.unjudged.is_none() => Some(mover_lost),
        _ => None,
    });
    Ok(record)
}

/// Else a damaged move would pass for an engine's name, and cut the game short.
fn check_tail<'a>(tail: impl Lines<'a>) -> Result<(), RecordError> {
    let Some(first) = tail.clone().next() else { return Ok(()) };
    let moves_follow =
        tail.take_while(|line| line.text != END).any(|line| point(line.text).is_some());
    let begins_like_move = numbers(first.text).next().flatten().is_some_and(|number| number > 0);
    match moves_follow || begins_like_move && verdict(first.text).is_none() {
        true => Err(first.error(format!("{} is damaged. {HOW}", quoted(first.text)))),
        false => Ok(()),
    }
}

pub(super) fn write(record: &Record, rule: Rule) -> String {
    let board = record.position.variant();
    let mut lines = vec![format!("Piskvorky {}x{}, 11:11, 0", board.cols(), board.rows())];
    lines.extend(record.position.moves().iter().map(|&cell| {
        let (row, col) = board.row_col(cell);
        format!("{},{},0", col + 1, row + 1)
    }));
    // With its mark in front, no name can pass for a move or a header.
    lines.extend(
        Mark::BOTH.map(|mark| {
            format!("{mark} {}", record.name(mark).unwrap_or_default()).trim_end().into()
        }),
    );
    let number = match record.ending {
        Some(ending) if ending.reason == Some(crate::Reason::Aborted) => END,
        Some(Ending { winner: None, .. }) => "0",
        // The form cannot say that the side to move has won.
        Some(Ending { winner: Some(winner), .. }) if winner == record.position.turn() => END,
        Some(Ending { winner: Some(Mark::X), .. }) => "1",
        Some(Ending { winner: Some(Mark::O), .. }) => "2",
        None => END,
    };
    lines.extend([END.into(), format!("{number},{}", rule.name()), String::new()]);
    lines.join("\r\n")
}

fn is_header(line: &Line) -> bool {
    let starts =
        line.text.get(..MAGIC.len()).is_some_and(|start| start.eq_ignore_ascii_case(MAGIC));
    // An engine may be called Piskvorky too.
    starts
        && !line.text.to_ascii_lowercase().ends_with(".zip")
        && !line.text.to_ascii_lowercase().ends_with(".exe")
}

fn board_size(text: &str) -> Option<(usize, usize)> {
    let size = text.split([',', ';', '\t']).find(|field| !field.trim().is_empty())?;
    let (cols, rows) = size.split_once(['x', 'X', '×'])?;
    cols.trim().parse().ok().zip(rows.trim().parse().ok())
}

fn fields(text: &str) -> impl Iterator<Item = &str> {
    let fields = text.split(|c: char| matches!(c, ',' | ';' | '"') || c.is_whitespace());
    fields.filter(|field| !field.is_empty())
}

fn numbers(text: &str) -> impl Iterator<Item = Option<i64>> {
    fields(text).map(|field| field.parse().ok())
}

fn point(text: &str) -> Option<(i64, i64)> {
    match numbers(text).take(4).collect::<Vec<_>>()[..] {
        [Some(x), Some(y)] | [Some(x), Some(y), Some(_)] => Some((x, y)),
        _ => None,
    }
}

fn verdict(text: &str) -> Option<Verdict> {
    let mut fields = fields(text);
    let number = fields.next()?.parse().ok().filter(|number| (-1..=2).contains(number))?;
    let league =
        fields.next().filter(|name| name.len() > 2 && name.starts_with(char::is_alphabetic))?;
    Some(Verdict { number, rule: Rule::named(league) })
}

fn cell(board: Variant, (x, y): (i64, i64)) -> Option<Cell> {
    let from_zero = |number: i64| usize::try_from(number).ok()?.checked_sub(1);
    board.cell_at(from_zero(y)?, from_zero(x)?)
}

fn shown((x, y): (i64, i64)) -> String {
    quoted(&format!("{x},{y}"))
}
