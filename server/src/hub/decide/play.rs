//! A seated player's commands during a game.

use noughts_protocol::{GameId, Offer, Refusal};
use noughts_rules::{Mark, Take};

use super::access::{Asker, state_again};
use super::deadline::seat_of;
use super::results::with_results;
use crate::base::refusal::not_allowed;
use crate::base::time::Time;
use crate::game::Move;
use crate::hub::job::{Decided, Decision};
use crate::hub::rare::Rare;
use crate::hub::tables::{Table, Whereabouts};
use crate::hub::view::View;

#[derive(Clone, Copy)]
pub(super) enum Action {
    Move(Move),
    Choose(Take),
    Resign,
    Claim,
    Offer(Offer),
    Accept(Offer),
    Decline(Offer),
}

pub(super) fn act(view: &View, asker: Asker, id: GameId, action: Action) -> Decided {
    let _span = tracing::debug_span!("game", %id).entered();
    let (table, mark) = seat_of(view, asker, id)?;
    let game = table.game();
    let is_move = matches!(action, Action::Move(_) | Action::Choose(_));
    let at = if is_move { asker.at } else { view.judged_at(game, asker.at) };
    let moment = view.moment(table, at);
    let changed = match action {
        Action::Move(asked) if game.has_move(mark, asked) => None,
        Action::Move(asked) => Some(game.play(mark, asked, moment)?),
        Action::Choose(take) => game.choose(mark, take, moment)?,
        Action::Resign => Some(game.resign(mark, moment)?),
        Action::Claim => {
            require_claimable(view, table, mark, at)?;
            Some(game.claimed_by(mark, moment))
        }
        Action::Offer(what) => game.offer(mark, what, moment)?,
        Action::Accept(what) => Some(game.accept(mark, what, moment)?),
        Action::Decline(what) => Some(game.decline(mark, what, moment)?),
    };
    let Some(changed) = changed else { return Ok(state_again(view, table)) };
    tracing::debug!(seq = changed.seq, ply = changed.ply(), "decided");
    // Nobody is blamed for not waiting for an opponent who has left.
    let quitter =
        changed.is_aborted().then(|| match view.surroundings(table).seats[mark.other()] {
            Whereabouts::Here | Whereabouts::Vacant | Whereabouts::Unknown => Some(mark),
            Whereabouts::Away { excused: false, .. } | Whereabouts::Gone => Some(mark.other()),
            Whereabouts::Away { excused: true, .. } => None,
        });
    Ok(Decision {
        move_arrived: is_move.then_some(at),
        ..Decision::store(with_results(view, changed, quitter.flatten())?)
    })
}

fn require_claimable(view: &View, table: &Table, mark: Mark, at: Time) -> Result<(), Refusal> {
    table.game().require_playing()?;
    let sentence = match table.claims(&view.surroundings(table))[mark] {
        Some(from) if from <= at => {
            Rare::GameClaimed.reached();
            return Ok(());
        }
        Some(_) => "A game can be claimed only once the countdown has ended.",
        None if table.game().is_slow() => {
            "A slow game cannot be claimed. It ends by itself when a move is overdue."
        }
        None if table.game().is_rated() && table.game().turn() == mark => {
            "A rated game can be claimed only on your opponent's turn. Make your move first."
        }
        None => {
            "You can claim the game only once your opponent is gone, or stalls an untimed quick match."
        }
    };
    Err(not_allowed(sentence))
}
