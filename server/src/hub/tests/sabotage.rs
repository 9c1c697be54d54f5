//! For each promise, a fault that breaks it: planted between the hub and its world, as if it were the hub's.

use std::time::Duration;

use noughts_protocol::{
    ClientMessage, GameId, PlayerId, Reason, Ref, Request, ServerMessage, Token,
};
use noughts_rules::Mark;
use rand::RngExt;
use rand::rngs::StdRng;

use super::checker::answered;
use super::promise::{Judge, Promise, Promise::*};
use crate::game::{Ending, Game, Vocabulary};
use crate::hub::event::{Event, GameEvent, ServiceEvent};
use crate::hub::{Hub, Settings};
use crate::store::simulated::{Fault, SimulatedStore};
use crate::store::{Batch, PlayerChange};

pub(super) fn settings(judge: Judge, settings: Settings) -> Settings {
    match judge.planted == Some(NoUnknownWords) {
        true => Settings { vocabulary: Vocabulary::COMMON, ..settings },
        false => settings,
    }
}

pub(super) fn message(
    judge: Judge,
    mut message: ServerMessage,
    rng: &mut StdRng,
) -> Option<ServerMessage> {
    match (judge.planted, &mut message) {
        (Some(EveryRequestIsAnswered), message) if answered(message).is_some() => return None,
        (Some(AnswersComeInOrder), ServerMessage::Ok { reference: Ref::Number(number) }) => {
            *number += 1
        }
        (Some(ShownAsStored | NoStateIsContradicted), ServerMessage::Game(game)) => {
            game.private = rng.random()
        }
        (Some(NoSocketGoesBack | NoOlderWorldAfterHello), ServerMessage::Game(game))
            if rng.random() =>
        {
            game.seq = game.seq.saturating_sub(2)
        }
        (Some(OlderClientsKeepOneGame), ServerMessage::Welcome { games, .. }) => {
            *games = Some(Vec::new())
        }
        (Some(TokensAreKept), ServerMessage::Welcome { player, token, .. }) => {
            *token = Token::new(player.id, [0; 2])
        }
        _ => {}
    }
    Some(message)
}

pub(super) fn loses(judge: Judge, request: &Request) -> bool {
    judge.planted == Some(ATimelyMoveLands)
        && matches!(request.message, Ok(ClientMessage::Move { ply: 2, .. }))
}

/// Spoils what the hub has decided. It may also name a fault of the store.
pub(super) fn batch(judge: Judge, batch: &mut Batch) -> Option<Fault> {
    let planted = judge.planted?;
    for transaction in &mut batch.transactions {
        if planted == RatedOnceAGame {
            let again = transaction.players.iter_mut().filter_map(|change| {
                if let PlayerChange::Rate(_, standing) = change { Some(standing) } else { None }
            });
            again.for_each(|standing| standing.rating.games += 1);
        } else if planted == OneGameAPlayer && transaction.replaces
            || planted == OneOfEachKind && transaction.games.len() > 1
        {
            transaction.games.iter_mut().for_each(|game| game.ending = None);
        } else if planted == SeatsAreKept {
            transaction.seated.clear();
        }
        transaction.games.iter_mut().for_each(|game| spoil(judge, game));
    }
    let lost_mail = loses_mail(planted).then_some(Fault::LosesMail);
    (planted == StoredBeforeShown).then_some(Fault::Lies).or(lost_mail)
}

/// A lone node cannot suffer this.
pub(super) fn loses_mail(planted: Promise) -> bool {
    matches!(planted, PresenceSettles | NoNodeStaysBehind)
}

fn spoil(judge: Judge, game: &mut Game) {
    let (mover, waiter) = (game.turn(), game.turn().other());
    match (judge.planted, game.ply()) {
        (Some(OneSeatAPlayer), 1) => {
            game.seats = noughts_rules::ByMark::from_fn(|_| game.seats.x.clone())
        }
        (Some(SeatsStand), 1) => {
            game.seats.x.iter_mut().for_each(|seat| seat.id = PlayerId::from_bits(7))
        }
        (Some(EachPairingIsMadeOnce), 0) => {
            game.fixture.iter_mut().for_each(|fixture| fixture.number = 0)
        }
        (Some(RecordsAddUp | EachResultCountsOnce), _) => {
            game.ending.iter_mut().for_each(|ending| ending.seq = 0)
        }
        (Some(MovesStand), 3) => (0..2).for_each(|_| _ = game.position.undo()),
        (Some(ResultsStand), _) if game.next.is_some() => _ = game.position.undo(),
        (Some(NoFlagFallsEarly), 3) if game.running_clock().is_some() => {
            game.position.undo();
            game.ending = Some(Ending {
                winner: Some(mover),
                reason: Reason::Timeout,
                unix_ms: 0,
                seq: game.seq,
            });
        }
        (Some(AMoveIsChargedToItsArrival | TheBotIsChargedItsThought), 3) if waiter == Mark::X => {
            game.clocks.x.left = game.clocks.x.left.saturating_sub(Duration::from_millis(300))
        }
        _ => {}
    }
}

pub(super) fn hub(judge: Judge, hub: &mut Hub) {
    if judge.planted == Some(AHangIsNoticed) {
        let excuse = ServiceEvent::StoodStill { since: Duration::ZERO };
        hub.parts.commit.hear(&Event::Service(excuse), &mut hub.agenda);
    } else if judge.planted == Some(NothingPanics) && hub.metrics.panics.get() == 0 {
        let first =
            hub.parts.tables.in_order().map(|table| table.game()).find(|game| !game.is_over());
        first.map(|game| game.id).into_iter().for_each(|id| make_panic(hub, id, true));
    }
}

/// Has working out when the game expires overflow, once or from now on.
pub(super) fn make_panic(hub: &mut Hub, id: GameId, once: bool) {
    let sound = hub.parts.tables.get(id).unwrap().game().clone();
    let broken = Game { touched: Duration::MAX, ..sound.clone() };
    let states = [broken].into_iter().chain(once.then_some(sound));
    let change = crate::game::Change::Offered;
    hub.tell(states.map(|game| Event::Game(GameEvent::of(change, game))));
}

pub(super) fn cuts_the_end_short(judge: Judge) -> bool {
    matches!(judge.planted, Some(GamesEnd | MemoryIsFreed))
}

pub(super) fn store(judge: Judge, store: &mut SimulatedStore) {
    if judge.planted == Some(GamesAreKept) {
        *store = SimulatedStore::new(false);
    }
}
