//! SGF with `GM[4]`. Black is X, and of a tree of variations the main line is the game.

use sgf_parse::unknown_game::Prop;
use sgf_parse::{GameTree, SgfNode};

use super::gomoku::{self, Rule};
use super::{Games, MAX_GAMES, Record, RecordError, clean_name, quoted, result};
use crate::{ByMark, Cell, Ending, Mark, Opened, Reason, Variant};

/// The parser nests each node in the one before, so this bounds its stack as well as its memory.
const MOST_NODES: usize = 2000;
const MOST_VALUES: usize = 10_000;
const USUAL_SIDE: u8 = 15;
const REASONS: [(Reason, &str); 3] =
    [(Reason::Resigned, "R"), (Reason::Timeout, "T"), (Reason::Abandoned, "F")];

pub(super) fn parse(text: &str) -> Games {
    let (mut rest, mut line) = (text, 1);
    let next = || {
        let start = rest.find('(')?;
        let (before, (tree, after)) =
            (&rest[..start], rest[start..].split_at(tree_length(&rest[start..])));
        let first_line = line + before.matches('\n').count();
        (rest, line) = (after, first_line + tree.matches('\n').count());
        Some(game(tree).map_err(|message| RecordError { line: Some(first_line), message }))
    };
    std::iter::from_fn(next).take(MAX_GAMES + 1).collect()
}

/// Games are cut apart before they are parsed, so that one which is damaged costs no other.
fn tree_length(text: &str) -> usize {
    let (mut depth, mut in_value, mut is_escaped) = (0, false, false);
    let end = text.bytes().position(|byte| {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = in_value,
            b'[' | b']' => in_value = byte == b'[',
            b'(' if !in_value => depth += 1,
            b')' if !in_value => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    end.map_or(text.len(), |end| end + 1)
}

fn game(tree: &str) -> Result<Record, String> {
    const OTHER_GAME: &str = "This SGF is of Go or another game. One of gomoku has GM[4].";
    if !tree.contains("GM[4]") {
        return Err(OTHER_GAME.into());
    }
    if tree.matches(';').count() > MOST_NODES || tree.matches('[').count() > MOST_VALUES {
        return Err(
            "An SGF game has at most 2,000 nodes and 10,000 values; this one has more.".into()
        );
    }
    let trees = sgf_parse::parse(tree).map_err(|_| "This SGF game is damaged or cut short.")?;
    let Some(GameTree::Unknown(root)) = trees.first() else { return Err(OTHER_GAME.into()) };
    let (mut size, mut rules, mut stated, mut names) =
        ((USUAL_SIDE, USUAL_SIDE), "", "", ByMark::default());
    for property in root.main_variation().flat_map(SgfNode::properties) {
        match property {
            Prop::SZ(given) => size = *given,
            Prop::RU(given) => rules = &given.text,
            Prop::RE(given) => stated = &given.text,
            Prop::PB(name) => names.x = clean_name(&name.text),
            Prop::PW(name) => names.o = clean_name(&name.text),
            Prop::Invalid(key, _) if ["SZ", "B", "W", "AB", "AW"].contains(&key.as_str()) => {
                return Err(format!("The value of {key} in this SGF game is damaged."));
            }
            _ => {}
        }
    }
    let board = gomoku::board(size.1.into(), size.0.into()).map_err(|bad| bad.to_string())?;
    let mut record = Rule::named(rules).play_written(board, &points(root)?, cell)?;
    record.names = names;
    record.opened = Opened::named_in(rules, record.position.variant());
    if let Some(mut ending) = ending(stated)? {
        // Some programs call every win a resignation.
        ending.reason = ending.reason.filter(|_| record.ending.is_none());
        record.ending = result::settle(ending, stated, &record)?;
    }
    Ok(record)
}

/// The moves of the main line. Stones that were set up before them count as laid in turn.
fn points(root: &SgfNode<Prop>) -> Result<Vec<&str>, String> {
    let (mut set_up, mut played) = (ByMark::<Vec<&str>>::default(), Vec::new());
    for property in root.main_variation().flat_map(SgfNode::properties) {
        match property {
            Prop::AB(stones) if played.is_empty() => {
                set_up.x.extend(stones.iter().map(String::as_str))
            }
            Prop::AW(stones) if played.is_empty() => {
                set_up.o.extend(stones.iter().map(String::as_str))
            }
            Prop::AB(_) | Prop::AW(_) | Prop::AE(_) => {
                return Err("This SGF adds or removes stones in the middle of the game.".into());
            }
            Prop::B(point) => played.push((Mark::X, point.trim())),
            Prop::W(point) => played.push((Mark::O, point.trim())),
            _ => {}
        }
    }
    if !(set_up.o.len()..=set_up.o.len() + 1).contains(&set_up.x.len()) {
        return Err(
            "The stones that this SGF sets up cannot have been laid in turn, Black first.".into()
        );
    }
    [&mut set_up.x, &mut set_up.o].into_iter().for_each(|stones| stones.sort_unstable());
    let mut points = Vec::from_iter(
        (0..set_up.x.len() + set_up.o.len()).map(|ply| set_up[Mark::at_ply(ply)][ply / 2]),
    );
    while played.pop_if(|(_, point)| point.is_empty()).is_some() {}
    for (mark, point) in played {
        if mark != Mark::at_ply(points.len()) || point.is_empty() {
            return Err(format!(
                "Move {} is a pass or out of turn, which Noughts cannot show.",
                points.len() + 1
            ));
        }
        points.push(point);
    }
    Ok(points)
}

fn cell(board: Variant, point: &str) -> Option<Cell> {
    let &[col, row] = point.as_bytes() else { return None };
    let number = |letter: u8| letter.to_ascii_lowercase().checked_sub(b'a').map(usize::from);
    board.cell_at(number(row)?, number(col)?)
}

fn ending(stated: &str) -> Result<Option<Ending>, String> {
    let text = stated.trim().to_uppercase();
    let (side, how) = text.split_once('+').unwrap_or((&text, ""));
    let reason =
        REASONS.iter().find(|(_, letter)| how.starts_with(letter)).map(|&(reason, _)| reason);
    Ok(Some(match side {
        "" | "?" | "*" => return Ok(None),
        "B" | "BLACK" => Ending { winner: Some(Mark::X), reason },
        "W" | "WHITE" => Ending { winner: Some(Mark::O), reason },
        "0" | "D" | "DRAW" | "JIGO" => Ending { winner: None, reason: None },
        "VOID" => Ending { winner: None, reason: Some(Reason::Aborted) },
        _ => result::score(side)
            .ok_or(format!("{} is not an SGF result, such as B+R.", quoted(stated)))?,
    }))
}

pub(super) fn write(record: &Record, rule: Rule) -> String {
    let board = record.position.variant();
    let colour = |mark| if mark == Mark::X { "B" } else { "W" };
    let opening = record.opened.map(|opened| format!(", {opened}")).unwrap_or_default();
    let mut root = vec![
        Prop::FF(4),
        Prop::GM(4),
        Prop::CA("UTF-8".into()),
        Prop::SZ((board.cols() as u8, board.rows() as u8)),
        Prop::RU(format!("{}{opening}", rule.name()).as_str().into()),
    ];
    root.extend(record.name(Mark::X).map(|name| Prop::PB(name.as_str().into())));
    root.extend(record.name(Mark::O).map(|name| Prop::PW(name.as_str().into())));
    root.extend(record.ending.map(|Ending { winner, reason }| {
        let how = REASONS
            .iter()
            .find(|&&(known, _)| Some(known) == reason)
            .map_or("", |(_, letter)| letter);
        let undecided = if reason == Some(Reason::Aborted) { "Void" } else { "0" };
        Prop::RE(
            winner
                .map_or(undecided.into(), |winner| format!("{}+{how}", colour(winner)))
                .as_str()
                .into(),
        )
    }));
    let root: String = root.iter().map(Prop::to_string).collect();
    let moves = record.position.moves().iter().enumerate().map(|(ply, &cell)| {
        let (row, col) = board.row_col(cell);
        let [col, row] = [col, row].map(|number| char::from(b'a' + number as u8));
        format!(";{}[{col}{row}]", colour(Mark::at_ply(ply)))
    });
    format!("(;{root}\n{})\n", String::from_iter(moves))
}
