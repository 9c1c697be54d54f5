//! Keeps the parts for tournaments and spectators in step with the stage.
//!
//! The stage knows none of them. Where its scene is the lobby, a tournament's standings may stand
//! in for that, and a wall may lie over either.

use super::Parts;
use crate::model::cue::{Cue, Cues};
use crate::model::event::Effect;
use crate::model::facts::Facts;
use crate::model::scene::Scene;
use crate::model::wall::{Candidate, Wall};

impl Parts {
    pub(super) fn follow_tournaments(&mut self, is_tick: bool, effects: &mut Vec<Effect>) {
        let out = &mut Cues::default();
        // A wall on its own may be a projector beside the window in which the player plays.
        if self.wall.is_none() || self.tournaments.shown().is_some() {
            let own = self.stage.agenda(self.now);
            self.usher.follow(self.stage.table(), &own, is_tick, self.facts(), out);
            self.drain(out, effects);
        }
        let at_table = self.stage.table().and_then(|table| table.game().tournament);
        let in_view = [at_table, self.wall.as_ref().and_then(Wall::tournament)];
        self.tournaments.follow(&in_view, self.facts(), out);
        let known = self.tournaments.is_settled();
        self.organising.follow(self.tournaments.own(), known, self.facts(), out);
        self.drain(out, effects);
    }

    pub(super) fn follow_spectator(&mut self, out: &mut Cues) {
        self.rewind.follow(self.stage.table());
        let (facts, listing) = (self.facts(), self.lobby.listing());
        let is_on = self.wishes.is_channel() && self.rewind.ply().is_none();
        self.channel.follow(self.stage.table().filter(|_| is_on), listing, facts, out);
        let is_covered = !matches!(self.stage.scene(), Scene::Lobby);
        self.wall.take_if(|_| is_covered).into_iter().for_each(|wall| wall.close(out));
        let Some(wall) = &mut self.wall else { return };
        let live = match wall.tournament() {
            Some(id) => self.tournaments.get(id).map(|hall| Candidate::of_tournament(hall.state())),
            None => listing.map(Candidate::of_lobby),
        };
        wall.follow(live, facts, out);
    }

    pub(super) fn needs_lobby(&self) -> bool {
        match (&self.wall, self.stage.scene()) {
            (Some(wall), _) => wall.tournament().is_none(),
            (None, Scene::Lobby) => self.tournaments.shown().is_none(),
            (None, scene) => scene.needs_lobby() || self.wishes.is_channel(),
        }
    }

    fn close_wall(&mut self, out: &mut Cues) {
        self.wall.take().into_iter().for_each(|wall| wall.close(out));
    }

    /// Closes all that lies over the lobby, or over the standings that stand in for it.
    pub(super) fn clear_screen(&mut self, out: &mut Cues) {
        self.close_wall(out);
        self.pages.close();
        out.push(Cue::LeaveScene);
    }

    pub(super) fn go_back(&mut self, facts: Facts, out: &mut Cues) {
        let is_bare = self.pages.pile().is_empty() && !self.pages.is_loading();
        match self.stage.scene() {
            Scene::Lobby if is_bare && self.wall.is_some() => self.close_wall(out),
            Scene::Lobby if is_bare && self.tournaments.shown().is_some() => {
                self.tournaments.show(None)
            }
            _ => self.pages.back(facts, out),
        }
    }
}
