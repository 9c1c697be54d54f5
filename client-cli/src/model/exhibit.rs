//! A game to look back on, and how much of that this version can do with it.

use noughts_protocol::{GameId, Reason};
use noughts_rules::{ByMark, Ending, Position, Record};

use super::board::Board;
use super::event::Refused;
use crate::wire::{Game, GameResult, Named, Seat};

#[derive(Clone, PartialEq)]
pub(crate) struct Exhibit {
    board: Board,
    names: ByMark<Option<String>>,
    /// The result in words.
    result: String,
    /// The record, or why none can be written that would be true.
    record: Result<Record, Refused>,
    /// Absent for a game that no server holds.
    id: Option<GameId>,
    /// Its rematch.
    next: Option<GameId>,
    /// People are still playing it.
    contested: bool,
}

impl Exhibit {
    pub(crate) fn of_game(game: &Game, local: bool) -> Result<Exhibit, Refused> {
        let board = Board::read(&game.board)?;
        let names = ByMark::from_fn(|mark| game.seat(mark).map(|seat| seat.name.to_string()));
        let record = board.position_to("save it").and_then(|position| {
            let mut record = Record::new(position.clone());
            (record.names, record.ending) = (names, ending(game)?);
            record.opened = game.opened;
            Ok(record)
        });
        let result = match (&record, &game.board.result) {
            (Ok(record), None | Some(GameResult { reason: Named::Known(_), .. })) => {
                record.result_text()
            }
            (_, Some(result)) => result_without_rules(result),
            (Err(_), None) => if game.is_over() { "Over" } else { "Unfinished" }.into(),
        };
        let contested = !game.is_over() && (game.bot().is_none() || game.tournament.is_some());
        let names = ByMark::from_fn(|mark| game.seat(mark).map(Seat::label));
        Ok(Exhibit {
            board,
            names,
            result,
            record,
            id: (!local).then_some(game.game),
            next: game.next,
            contested,
        })
    }

    pub(super) fn of_record(record: Record) -> Exhibit {
        Exhibit {
            board: record.position.clone().into(),
            names: record.names.clone(),
            result: record.result_text(),
            record: Ok(record),
            id: None,
            next: None,
            contested: false,
        }
    }

    /// The board after the last move.
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn name(&self, mark: noughts_rules::Mark) -> &str {
        self.names[mark].as_deref().unwrap_or("(unnamed)")
    }

    pub(crate) fn id(&self) -> Option<GameId> {
        self.id
    }

    pub(crate) fn next(&self) -> Option<GameId> {
        self.next
    }

    pub(crate) fn result(&self) -> &str {
        &self.result
    }

    pub(crate) fn record(&self) -> Result<Record, Refused> {
        self.record.clone()
    }

    pub(super) fn is_contested(&self) -> bool {
        self.contested
    }

    pub(crate) fn can_be_judged(&self) -> bool {
        self.position_to_review().is_ok()
    }

    /// The variant, with its opening, or the rules that are not known.
    pub(crate) fn rules(&self) -> String {
        let record = self.record.as_ref().ok();
        let opening =
            record.and_then(|record| record.opened).map(|opened| format!(" {}", opened.rule));
        let unjudged = record.and_then(|record| record.unjudged).map(String::from);
        unjudged
            .unwrap_or_else(|| format!("{}{}", self.board.variant(), opening.unwrap_or_default()))
    }

    pub(super) fn number_rows(&mut self, rows_up: bool) {
        self.board.number_rows(rows_up);
    }

    pub(super) fn file_name(&self, ending: &str) -> String {
        format!("noughts-{}.{ending}", self.id.map_or("game".into(), |id| id.to_string()))
    }

    pub(super) fn position_to_review(&self) -> Result<&Position, Refused> {
        if self.contested {
            return Err("A game in play between people cannot be reviewed until it is over.".into());
        }
        if let Some(rules) = self.record.as_ref().ok().and_then(|record| record.unjudged) {
            return Err(format!(
                "This game is not judged: Noughts does not know the rules of {rules}."
            ));
        }
        self.board.position_to("review it")
    }
}

/// A record can leave out why someone won, but with no winner it would say that the game was drawn.
fn ending(game: &Game) -> Result<Option<Ending>, Refused> {
    match &game.board.result {
        Some(GameResult { winner, reason }) if winner.is_some() || reason.known().is_some() => {
            Ok(Some(Ending { winner: *winner, reason: reason.known() }))
        }
        None if !game.is_over() => Ok(None),
        Some(_) | None => {
            Err("This version of Noughts does not know how this game ended, so it cannot save it."
                .into())
        }
    }
}

fn result_without_rules(GameResult { winner, reason }: &GameResult) -> String {
    match (winner, reason.known()) {
        (Some(winner), _) => format!("{winner} wins ({reason})"),
        (None, Some(Reason::Full | Reason::Agreed)) => "Draw".into(),
        (None, _) => format!("Over ({reason})"),
    }
}

#[cfg(test)]
#[test]
fn a_record_is_written_only_where_it_would_be_true() {
    use serde_json::json;

    use super::samples::{classic, read};

    for (variant, result, shown, saved) in [
        (
            "classic",
            json!({"winner": "x", "reason": "timeout"}),
            "X wins on time",
            Some("X wins on time"),
        ),
        (
            "classic",
            json!({"winner": "x", "reason": "forfeit"}),
            "X wins (forfeit)",
            Some("X wins"),
        ),
        ("classic", json!({"reason": "annulled"}), "Over (annulled)", None),
        ("classic", json!({"winner": "both", "reason": "line"}), "Over", None),
        ("hex", json!({"reason": "agreed"}), "Draw", None),
    ] {
        let game =
            read(classic(1, "a1", json!({"variant": variant, "status": "over", "result": result})));
        let exhibit = Exhibit::of_game(&game, false).unwrap();
        let written = exhibit.record().ok().map(|record| record.result_text());
        assert_eq!((exhibit.result(), written.as_deref()), (shown, saved));
    }
}
