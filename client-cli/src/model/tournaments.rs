//! The tournaments that the socket follows, and the one that stands in for the lobby.

use noughts_protocol::{ClientMessage, TournamentId};

use super::cue::{Cue, Cues};
use super::event::{Action, Motion, Refused, Tone};
use super::facts::{Facts, LinkState};
use super::hall::{Hall, Lot};
use super::motions::Motions;
use crate::wire::{Request, Tournament};

/// The most open tournaments that a server lets a player have.
const MAX_OWN: usize = 10;

#[derive(Default)]
pub(super) struct Tournaments {
    halls: Vec<Hall>,
    /// The open ones that the player organises or takes part in.
    own: Vec<TournamentId>,
    /// The player has had one in this run, though it may be over.
    had_own: bool,
    shown: Option<TournamentId>,
    /// Those that this socket has asked for, and those of them whose state has yet to come.
    followed: Vec<TournamentId>,
    awaited: Vec<TournamentId>,
    /// The one to enter once its terms are known, and whether the command line asked for that.
    to_enter: Option<(TournamentId, bool)>,
    motions: Motions,
}

impl Tournaments {
    pub(super) fn get(&self, id: TournamentId) -> Option<&Hall> {
        self.halls.iter().find(|hall| hall.id() == id)
    }

    pub(super) fn shown(&self) -> Option<TournamentId> {
        self.shown
    }

    pub(super) fn own_ids(&self) -> &[TournamentId] {
        &self.own
    }

    pub(super) fn own(&self) -> impl Iterator<Item = &Hall> {
        self.own.iter().filter_map(|&id| self.get(id))
    }

    pub(super) fn had_own(&self) -> bool {
        self.had_own
    }

    pub(super) fn is_settled(&self) -> bool {
        self.awaited.is_empty() && self.motions.is_settled()
    }

    pub(super) fn is_entering(&self) -> bool {
        self.motions.is_entering()
    }

    pub(super) fn welcomed(&mut self, own: &[TournamentId]) {
        self.own = own.iter().copied().take(MAX_OWN).collect();
    }

    pub(super) fn dropped(&mut self) {
        (self.followed, self.awaited) = Default::default();
        self.motions.dropped();
    }

    pub(super) fn show(&mut self, id: Option<TournamentId>) {
        (self.shown, self.to_enter) = (id, None);
    }

    pub(super) fn open(&mut self, id: TournamentId, to_enter: bool, out: &mut Cues) {
        (self.shown, self.to_enter) = (Some(id), to_enter.then_some((id, false)));
        self.ask_for(id, out);
    }

    pub(super) fn make_vital(&mut self) {
        self.to_enter.iter_mut().for_each(|(_, vital)| *vital = true);
    }

    pub(super) fn ask_for(&mut self, tournament: TournamentId, out: &mut Cues) {
        for list in [&mut self.followed, &mut self.awaited] {
            if !list.contains(&tournament) {
                list.push(tournament);
            }
        }
        out.ask(ClientMessage::follow(tournament, true));
    }

    /// Follows the player's own, the one on show and those `in_view`, and no others.
    pub(super) fn follow(
        &mut self,
        in_view: &[Option<TournamentId>],
        facts: Facts,
        out: &mut Cues,
    ) {
        if facts.link != LinkState::Up {
            return;
        }
        let others = in_view.iter().flatten().chain(&self.shown).copied();
        let wanted = Vec::from_iter(others.chain(self.motions.concerned()).chain(self.own.clone()));
        for tournament in self.followed.extract_if(.., |id| !wanted.contains(id)) {
            out.ask(ClientMessage::follow(tournament, false));
        }
        self.halls.retain(|hall| wanted.contains(&hall.id()));
        self.awaited.retain(|id| wanted.contains(id));
        for id in wanted {
            if !self.followed.contains(&id) {
                self.ask_for(id, out);
            }
        }
    }

    pub(super) fn receive(&mut self, state: Box<Tournament>, facts: Facts, out: &mut Cues) {
        let id = state.listed.id;
        let before = self.halls.extract_if(.., |hall| hall.id() == id).next();
        let hall = Hall::new(state, facts);
        self.awaited.retain(|&awaited| awaited != id);
        self.had_own |= hall.is_own();
        if !hall.is_own() {
            self.own.retain(|&own| own != id);
        } else if !self.own.contains(&id) && self.own.len() < MAX_OWN {
            self.own.push(id);
        }
        self.motions.settle(&hall, out);
        if let Some((_, vital)) = self.to_enter.take_if(|(wanted, _)| *wanted == id) {
            enter_by_link(&hall, vital && !facts.personal, out);
        }
        if before.is_some_and(|before| before.takes_part()) && self.shown != Some(id) {
            let name = &hall.state().listed.name;
            match hall.lot() {
                Lot::Over => out.say(Tone::News, format!("The tournament {name} is over.")),
                Lot::Removed => out.say(Tone::News, format!("You are no longer in {name}.")),
                _ => {}
            }
        }
        self.halls.push(hall);
    }

    pub(super) fn act(
        &mut self,
        id: TournamentId,
        motion: Motion,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        self.motions.make(id, motion, facts, out)
    }

    pub(super) fn confirmed(&mut self, request: &Request) {
        self.motions.answered(request);
    }

    pub(super) fn refused(&mut self, request: &Request) {
        self.motions.answered(request);
        if let Request::Plain(ClientMessage::Follow { tournament, on: true, .. }) = *request {
            self.awaited.retain(|&id| id != tournament);
            self.motions.forget(tournament);
            if self.shown == Some(tournament) {
                self.show(None);
            }
        }
    }
}

/// A person who is turned away stays to watch. A script's run is `vital`, and ends.
fn enter_by_link(hall: &Hall, vital: bool, out: &mut Cues) {
    const LATE: &str = "This round robin has begun, so it is too late to enter.";
    let enter = Action::Tournament(hall.id(), Motion::Enter);
    match (hall.can_enter(), hall.lot(), vital) {
        (true, _, false) => out.push(Cue::Act(enter)),
        (true, _, true) => {
            out.push(Cue::Begin(enter));
            out.push(Cue::Vital);
        }
        (false, Lot::Outside, false) => out.say(Tone::Refusal, LATE),
        (false, Lot::Outside, true) => out.fail(LATE),
        (false, ..) => {}
    }
}
