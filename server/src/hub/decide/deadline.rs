//! Time ends a game before any request is taken for it.

use noughts_protocol::{GameId, PlayerId};
use noughts_rules::Mark;

use super::access::{Asker, mark_at, require_unlocked, shown_table};
use super::results::with_results;
use crate::base::refusal::not_allowed;
use crate::base::time::Time;
use crate::hub::job::{Decided, Decision, Stop};
use crate::hub::rare::Rare;
use crate::hub::tables::Table;
use crate::hub::view::View;
use crate::store::{Key, Transaction};

/// What a game's timer asks.
pub(super) fn check(view: &View, id: GameId) -> Decided {
    let table = view.tables.get(id).filter(|_| !view.commit.is_locked(Key::Game(id)));
    let Some(table) = table.filter(|_| !view.commit.is_down()) else {
        return Ok(Decision::NOTHING);
    };
    if let Some(note) = table.untold(view.now.time, &view.surroundings(table)) {
        return Ok(Decision::store(Transaction::of_note(note)));
    }
    if !may_judge(view, table, None) {
        return Ok(Decision::NOTHING);
    }
    require_in_time(view, table, view.now.time, None)?;
    if table.game().overdue(view.moment(table, view.now.time)).is_some() {
        Rare::FlagWaitedForMove.reached();
        return Err(not_allowed("A move that came in time is still to be judged.").into());
    }
    Ok(Decision::NOTHING)
}

/// The table, unlocked, and ended first if its time had run out when the request arrived.
pub(super) fn current_table<'a>(
    view: &'a View,
    asker: Asker,
    id: GameId,
) -> Result<&'a Table, Stop> {
    let table = shown_table(view, asker, id)?;
    require_in_time(view, table, asker.at, Some(asker.player))?;
    Ok(table)
}

/// The current table and the asker's side at it.
pub(super) fn seat_of<'a>(
    view: &'a View,
    asker: Asker,
    id: GameId,
) -> Result<(&'a Table, Mark), Stop> {
    let table = current_table(view, asker, id)?;
    Ok((table, mark_at(table, asker)?))
}

pub(super) fn require_in_time(
    view: &View,
    table: &Table,
    at: Time,
    speaker: Option<PlayerId>,
) -> Result<(), Stop> {
    let game = table.game();
    require_unlocked(view, Key::Game(game.id))?;
    let is_late = game.overdue(view.moment(table, at)).is_some() && may_judge(view, table, speaker);
    match is_late.then(|| game.overdue(view.moment(table, view.judged_at(game, at)))).flatten() {
        Some(ended) => {
            if speaker.is_some() {
                Rare::FlagFellBeforeRequest.reached();
            }
            Err(Stop::first(with_results(view, ended, Some(game.turn()))?))
        }
        None => Ok(()),
    }
}

/// Only the game's steward may end it on time, or the node that the late player has just spoken to.
fn may_judge(view: &View, table: &Table, speaker: Option<PlayerId>) -> bool {
    !view.commit.is_down()
        && (view.is_steward(table.game()) || speaker.is_some() && speaker == table.game().mover())
}
