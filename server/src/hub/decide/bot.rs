//! The bot's moves, which pass the same checks as anyone's, and its hints.

use std::time::Duration;

use noughts_protocol::GameId;

use super::access::Asker;
use super::deadline::{require_in_time, seat_of};
use super::results::with_results;
use crate::base::refusal::not_allowed;
use crate::game::Moment;
use crate::hub::event::{Event, TableEvent};
use crate::hub::job::{BotStep, Decided, Decision};
use crate::hub::view::View;

pub(super) fn play(view: &View, id: GameId, chosen: BotStep, thinking: Duration) -> Decided {
    let Some(table) = view.tables.get(id) else { return Ok(Decision::NOTHING) };
    let Some((mark, _)) = table.game().bot_to_move() else { return Ok(Decision::NOTHING) };
    require_in_time(view, table, view.now.time, None)?;
    let moment = Moment { now: view.now, thinking, lag: Duration::ZERO };
    let next = match chosen {
        BotStep::Move(asked) => Some(table.game().play(mark, asked, moment)?),
        BotStep::Choose { stage, take } if table.game().stage() == Some(stage) => {
            table.game().choose(mark, take, moment)?
        }
        BotStep::Choose { .. } => None,
    };
    let Some(next) = next else { return Ok(Decision::NOTHING) };
    let moved = with_results(view, next, None)?;
    Ok(Decision { move_arrived: Some(view.now.time), ..Decision::store(moved) })
}

pub(super) fn hint(view: &View, asker: Asker, id: GameId) -> Decided {
    let (table, mark) = seat_of(view, asker, id)?;
    table.game().require_turn(mark)?;
    if table.game().bot().is_none() {
        return Err(not_allowed("Hints are for games against the bot.").into());
    }
    if table.game().terms.is_binding() {
        return Err(not_allowed("A tournament's game takes no hints.").into());
    }
    if table.game().stage().is_some() {
        return Err(not_allowed("Hints begin once the sides are chosen.").into());
    }
    if table.owes_hint() {
        return Err(not_allowed("A hint is already on its way.").into());
    }
    Ok(Decision::tell(Event::Table(id, TableEvent::HintAsked(asker.socket))))
}
