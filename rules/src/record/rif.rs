//! RenjuNet's XML: tables of rules and players, and games whose rows count from the bottom.

use std::collections::HashMap;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::gomoku::{self, Rule};
use super::{Games, MAX_GAMES, Record, RecordError, clean_name, quoted, result};
use crate::{ByMark, Ending, Mark, Opened, Variant};

/// The rules of gomoku, as against those of renju, are of this category.
const GOMOKU_CATEGORY: &str = "2";

#[derive(Default)]
struct Tables {
    /// By id: its name, and whether it is one of gomoku.
    rules: HashMap<String, (String, bool)>,
    players: HashMap<String, String>,
    games: Vec<Game>,
}

struct Game {
    line: usize,
    rule: String,
    players: ByMark<String>,
    black_score: String,
    moves: String,
}

pub(super) fn parse(text: &str) -> Result<Games, RecordError> {
    let (mut reader, mut tables, mut depth) = (Reader::from_str(text), Tables::default(), 0);
    let (mut counted, mut line, mut is_in_moves) = (0, 1, false);
    while tables.games.len() <= MAX_GAMES {
        let event = reader.read_event();
        let position = text.len().min(reader.buffer_position() as usize).max(counted);
        line += text.as_bytes()[counted..position].iter().filter(|&&byte| byte == b'\n').count();
        counted = position;
        let damaged = || RecordError {
            line: Some(line),
            message: "This XML is damaged or cut short.".into(),
        };
        match event.map_err(|_| damaged())? {
            Event::Start(element) => {
                (depth, is_in_moves) = (depth + 1, element.name().as_ref() == "move");
                tables.note(&element, line);
            }
            Event::Empty(element) => tables.note(&element, line),
            Event::End(_) => (depth, is_in_moves) = (depth - 1, false),
            Event::Text(moves) if is_in_moves => {
                tables.games.last_mut().into_iter().for_each(|game| game.moves += &moves);
            }
            Event::Eof if depth > 0 => return Err(damaged()),
            Event::Eof => break,
            _ => {}
        }
    }
    let record = |game: &Game| {
        tables.record(game).map_err(|message| RecordError { line: Some(game.line), message })
    };
    Ok(tables.games.iter().map(record).collect())
}

impl Tables {
    fn note(&mut self, element: &BytesStart, line: usize) {
        let value = |key: &str| {
            let attribute = element.try_get_attribute(key).ok().flatten();
            let raw = attribute.map(|attribute| attribute.value.into_owned()).unwrap_or_default();
            quick_xml::escape::unescape(&raw).map_or(raw.clone(), Into::into)
        };
        match element.name().as_ref() {
            "rule" => {
                let is_gomoku = value("category") == GOMOKU_CATEGORY
                    || value("name").to_lowercase().contains("gomoku");
                self.rules
                    .insert(value("id"), (value("name").chars().take(80).collect(), is_gomoku));
            }
            "player" => {
                let name = clean_name(&format!("{} {}", value("name"), value("surname")));
                self.players.extend(name.map(|name| (value("id"), name)));
            }
            "game" => self.games.push(Game {
                line,
                rule: value("rule"),
                players: ByMark { x: value("black"), o: value("white") },
                black_score: value("bresult"),
                moves: String::new(),
            }),
            _ => {}
        }
    }

    fn record(&self, game: &Game) -> Result<Record, String> {
        let board = Variant::GOMOKU;
        let names = Vec::from_iter(game.moves.split_whitespace().take(board.cell_count() + 1));
        let gomoku =
            self.rules.get(&game.rule).filter(|(_, is_gomoku)| *is_gomoku).map(|(name, _)| name);
        let rule = gomoku.map_or(Rule::Renju, |name| {
            if Rule::named(name) == Rule::Freestyle { Rule::Freestyle } else { Rule::Exact }
        });
        let mut record = rule.play_written(board, &names, gomoku::cell_from_bottom)?;
        record.opened = gomoku.and_then(|name| Opened::named_in(name, board));
        record.names = ByMark::from_fn(|mark| self.players.get(&game.players[mark]).cloned());
        let winner = match game.black_score.trim() {
            "" => return Ok(record),
            "1" => Some(Mark::X),
            "0" => Some(Mark::O),
            "0.5" | "0,5" => None,
            other => return Err(format!("{} is not a result: 1, 0 or 0.5.", quoted(other))),
        };
        record.ending =
            result::settle(Ending { winner, reason: None }, &game.black_score, &record)?;
        Ok(record)
    }
}
