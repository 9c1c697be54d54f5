//! The commands that only read something out.

use noughts_rules::{Mark, Variant};

use super::voice::Voice;
use super::{aloud, hall, small_boards, speech, standings};
use crate::model::{Model, Page, Passage, Table};
use crate::views::{commentary, rules, tournament};

#[derive(Debug, PartialEq)]
pub(crate) enum Reading {
    Row(String),
    Column(String),
    Neighbours(String),
    /// The one that is named, or else the one in play.
    SmallBoard(String),
    SmallBoards,
    Legal,
    Clocks,
    LastMove,
    Position,
    Rules(Option<Variant>),
    WatchLink,
    Standings,
}

impl Reading {
    pub(super) fn parse(word: &str, rest: &str) -> Result<Option<Reading>, String> {
        Ok(Some(match word {
            "row" => Reading::Row(rest.into()),
            "column" | "col" => Reading::Column(rest.into()),
            "near" | "neighbours" | "neighbors" => Reading::Neighbours(rest.into()),
            "small" => Reading::SmallBoard(rest.into()),
            "board" if small_boards::named(rest).is_some() => Reading::SmallBoard(rest.into()),
            "boards" => Reading::SmallBoards,
            "legal" => Reading::Legal,
            "clocks" | "clock" | "time" => Reading::Clocks,
            "last" => Reading::LastMove,
            "position" => Reading::Position,
            "rules" if rest.is_empty() => Reading::Rules(None),
            "rules" => {
                Reading::Rules(Some(rest.parse::<Variant>().map_err(|why| why.to_string())?))
            }
            "share" => Reading::WatchLink,
            "standings" => Reading::Standings,
            _ => return Ok(None),
        }))
    }

    pub(super) fn read(&self, model: &Model, voice: Voice) -> Result<String, String> {
        let board = || model.board().ok_or("There is no game on the table.");
        let is_replay = matches!(model.pages().last(), Some(Page::Replay(_)));
        let table = model.table().filter(|_| !is_replay);
        let live = table.filter(|_| model.rewound().is_none());
        match self {
            Reading::Row(number) => speech::row(&board()?, number, voice),
            Reading::Column(letter) => speech::column(&board()?, letter, voice),
            Reading::Neighbours(cell) => speech::neighbours(&board()?, cell, voice),
            Reading::SmallBoard(name) => small_boards::one(&board()?, name),
            Reading::SmallBoards => small_boards::all(&board()?),
            Reading::Legal if let Some(table) = live.filter(|table| !table.game().is_playing()) => {
                Ok(commentary::status(table))
            }
            Reading::Legal => speech::legal(&board()?, voice),
            Reading::LastMove => Ok(speech::last_move(&board()?)),
            Reading::Position => {
                let status = live.map(|table| format!(" {}", commentary::status(table)));
                Ok(speech::position(&board()?, voice) + &status.unwrap_or_default())
            }
            Reading::Clocks => {
                let table = table.ok_or("No game is being played here.")?;
                let untimed = || "This game has no clock.".to_owned();
                Ok(clocks(model, table)
                    .or(commentary::due(table, model.now()))
                    .unwrap_or_else(untimed))
            }
            Reading::Rules(named) => {
                let variant = named.map_or_else(|| rules::in_view(model), Into::into);
                let rules = rules::of(&variant);
                let picture = rules
                    .picture
                    .iter()
                    .filter(|_| !voice.spoken)
                    .map(|row| format!("    {row}\n"));
                let example = if rules.example.is_empty() {
                    String::new()
                } else {
                    format!("For example: {}", rules.example)
                };
                Ok(format!(
                    "The rules of {variant}. {}\n{}{example}",
                    rules.text,
                    String::from_iter(picture)
                ))
            }
            Reading::Standings => {
                let hall = model.tournament_in_view().ok_or("No tournament is on show.")?;
                let progress = tournament::progress(hall, model.now(), aloud::duration);
                let table = standings::table(hall.state(), model.my_id(), voice);
                Ok(format!("{progress}.\n{}", table.join("\n")))
            }
            Reading::WatchLink
                if model.board().is_none() && model.tournament_in_view().is_some() =>
            {
                Ok(hall::links(model, voice).join("\n"))
            }
            Reading::WatchLink => {
                let link = model.watch_link()?;
                let advice = link.advice.map(|advice| format!("\n{advice}")).unwrap_or_default();
                Ok(format!(
                    "Whoever has this link can watch, in a browser or with `noughts {}`:\n{}{advice}",
                    link.command, link.url
                ))
            }
        }
    }
}

fn clocks(model: &Model, table: &Table) -> Option<String> {
    let [x, o] = Mark::BOTH.map(|mark| table.time_left(mark, model.now()).map(aloud::duration));
    let is_offline = model.is_offline_at(table);
    let state = match table.ticking() {
        _ if table.game().is_over() => String::new(),
        _ if is_offline || table.passage().is_some_and(|passage| passage != Passage::Prompt) => {
            " That was when the server was last heard from.".into()
        }
        Some(mark) => format!(" {mark}'s clock is running."),
        None => " Neither clock is running.".into(),
    };
    Some(format!("X has {}. O has {}.{state}", x?, o?))
}
