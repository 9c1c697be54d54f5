//! When a script's lines are due in a tournament, and when its run is over.

use super::command::Command;
use super::wall;
use crate::model::{Action, Deed, Hall, Lot, Model};

/// A script's part in a tournament.
#[derive(Default)]
pub(super) struct Entrant {
    /// It has taken part in the one in view, and is not its organiser.
    has_entered: bool,
}

impl Entrant {
    pub(super) fn follow(&mut self, model: &Model) {
        self.has_entered = model
            .tournament_in_view()
            .is_some_and(|hall| !hall.is_organiser() && (self.has_entered || hall.takes_part()));
    }

    /// Whether the run ends, though more input may come.
    pub(super) fn is_done(&self, model: &Model) -> bool {
        self.has_entered && model.is_settled() && model.hall().is_some_and(Hall::is_over)
    }
}

/// Whether the line is for a game of the tournament that has yet to come.
pub(super) fn is_early(command: &Command, model: &Model) -> bool {
    let is_for_game = matches!(
        command,
        Command::Move(_) | Command::Act(Action::Deed(Deed::Resign | Deed::Offer(_)))
    );
    // The standings may have yet to show an entry that the server has taken.
    let may_play = |hall: &Hall| hall.takes_part() || hall.lot() == Lot::Outside;
    model.is_between_rounds() || (is_for_game && model.hall().is_some_and(may_play))
}

/// Whether there is more to see without input. Nothing where no tournament or wall says.
pub(super) fn stays(model: &Model) -> Option<bool> {
    if let Some(shown) = model.wall() {
        let is_over = shown.tournament().and(model.tournament_in_view()).is_some_and(Hall::is_over);
        return Some(!(is_over && wall::is_still(shown)));
    }
    if let Some(hall) = model.hall() {
        // A script that only organises has its link, unless the server would end with it.
        let is_needed = !hall.is_organiser() || hall.takes_part() || model.is_hosting();
        return Some(is_needed && !hall.is_over() && model.pages().is_empty());
    }
    let table = model.table().filter(|it| it.game().tournament.is_some() && it.mark().is_some())?;
    (model.is_between_rounds() || (table.game().is_playing() && !table.is_my_turn()))
        .then_some(true)
}
