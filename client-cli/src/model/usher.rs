//! Takes an entrant to each game of a tournament, and from its result back to the standings.

use std::time::{Duration, Instant};

use noughts_protocol::GameId;

use super::cue::{Cue, Cues};
use super::event::Action;
use super::facts::Facts;
use super::recent::Recent;
use super::role::Role;
use super::table::Table;
use crate::wire::Game;

/// A result is seen for at least this long. The server starts the next game no sooner.
const GLANCE: Duration = Duration::from_millis(2500);
/// With no game to go to it stays longer, so that the standings do not flash up between two.
const RESULT_TIME: Duration = Duration::from_millis(4500);
/// A line that comes this soon after a new board was typed for the last one.
const REACTION: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Usher {
    /// The games that the player has been at. One that they leave does not fetch them back.
    been_at: Recent<GameId>,
    /// Those that the player was too busy to be taken to, and has been told of.
    announced: Recent<GameId>,
    /// The tournament's game on the table, if the player has seen it in play.
    attended: Option<GameId>,
    /// When that game's result gives way.
    leaves: Option<Instant>,
    seated: Option<Instant>,
}

impl Usher {
    pub(super) fn deadline(&self) -> Option<Instant> {
        self.leaves
    }

    pub(super) fn has_just_seated(&self, now: Instant) -> bool {
        self.seated.is_some_and(|at| now < at + REACTION)
    }

    /// `own` are the player's games. A result is left only on a tick, so a view has seen it first.
    pub(super) fn follow(
        &mut self,
        shown: Option<&Table>,
        own: &[&Table],
        is_tick: bool,
        facts: Facts,
        out: &mut Cues,
    ) {
        self.attended.take_if(|game| facts.shown != Some(*game));
        if let Some(table) = shown.filter(|table| is_due(table) && self.attended.is_none()) {
            self.attend(table.game(), out);
        }
        let next =
            own.iter().find(|table| is_due(table) && !self.been_at.contains(&table.game().game));
        let ended = self.attended.and(shown).and_then(Table::ended);
        let stay = if next.is_some() { GLANCE } else { RESULT_TIME };
        self.leaves = ended.map(|at| if facts.paced { at + stay } else { at });
        if facts.starting || self.leaves.is_some_and(|at| at > facts.now || !is_tick) {
            return;
        }
        let is_leaving = self.leaves.take().is_some();
        match next {
            Some(table) if shown.is_some_and(|shown| is_engrossing(shown, facts)) => {
                self.announce(table, out)
            }
            Some(table) => {
                let game = table.game();
                self.seated = Some(facts.now);
                out.push(Cue::Act(Action::Open(game.game)));
                self.attend(game, out);
                out.push(Cue::Ring);
            }
            None if is_leaving => out.push(Cue::LeaveScene),
            None => {}
        }
    }

    fn announce(&mut self, table: &Table, out: &mut Cues) {
        let (game, name) = (table.game().game, table.other_name());
        if !self.announced.contains(&game) {
            self.announced.push(game);
            out.call(format!("Your tournament game with {name} has begun, and cannot wait."));
        }
    }

    fn attend(&mut self, game: &Game, out: &mut Cues) {
        self.attended = Some(game.game);
        self.been_at.push(game.game);
        game.tournament.into_iter().for_each(|id| out.push(Cue::Attend(id)));
    }
}

fn is_due(table: &Table) -> bool {
    table.game().tournament.is_some() && table.game().is_playing() && table.mark().is_some()
}

/// Whether leaving this table would cost the player a game.
fn is_engrossing(table: &Table, facts: Facts) -> bool {
    // A script cannot see that the board has changed, and would play its moves on the new one.
    let is_scripted = !facts.personal && table.mark().is_some() && !table.game().is_over();
    let is_local = table.role() == Role::Local && table.game().is_playing();
    is_scripted || is_local || (table.is_binding() && !table.game().is_slow())
}
