//! The wall as lines: each game's start and result, and a tournament's standings.

use noughts_protocol::GameId;
use noughts_rules::Mark;

use super::hall;
use super::voice::Voice;
use crate::model::{Model, Wall};
use crate::words;

/// What the reader has been told of the wall.
#[derive(Default)]
pub(super) struct Told {
    /// Each game on it, and whether it was over.
    games: Vec<(GameId, bool)>,
    is_greeted: bool,
    tournament: hall::Told,
}

impl Told {
    pub(super) fn news(&mut self, model: &Model, wall: &Wall, voice: Voice) -> Vec<String> {
        let mut lines = Vec::new();
        if wall.tournament().is_none() && !std::mem::replace(&mut self.is_greeted, true) {
            lines.push("\nThe wall: public games are told here as they start and end.".into());
        }
        let before = std::mem::take(&mut self.games);
        for game in wall.tables().map(|table| table.game()) {
            self.games.push((game.game, game.is_over()));
            if before.contains(&(game.game, game.is_over())) {
                continue;
            }
            let [x, o] = Mark::BOTH.map(|mark| words::name(game, mark));
            lines.push(if game.is_over() {
                format!("Result: {x} v {o}. {}", words::result(game, None, true))
            } else {
                format!("In play: {x} v {o}, {}.", voice.terms(&words::game_terms(game)))
            });
        }
        // The podium comes after the last result.
        let is_due = |over: bool| !over || is_still(wall);
        let hall = wall.tournament().and_then(|id| model.tournament(id));
        if let Some(hall) = hall.filter(|hall| is_due(hall.is_over())) {
            lines.extend(self.tournament.news(model, hall, false, voice));
        }
        lines
    }
}

/// Whether no game on it is in play.
pub(super) fn is_still(wall: &Wall) -> bool {
    wall.tables().all(|table| table.game().is_over())
}
