//! Coming to a game as a spectator, and leaving one.

use std::collections::BTreeSet;

use noughts_protocol::{ClientMessage, ErrorCode, GameId, Refusal};

use super::access::{Asker, require_unlocked, shown_table, whole_tables};
use super::chat::with_recap;
use super::deadline::current_table;
use crate::base::refusal::not_allowed;
use crate::hub::event::{Event, SocketEvent, TableEvent};
use crate::hub::job::{Course, Decided, Decision, Stop};
use crate::hub::rare::Rare;
use crate::hub::view::View;
use crate::store::{Key, Note, Transaction};

/// How many rematches one `watch` of an old game catches up with; each may be a read from the store.
const MOST_HOPS: u8 = 32;

pub(super) fn watch(view: &View, asker: Asker, game: Option<GameId>) -> Decided {
    let nothing_on =
        || Refusal::new(ErrorCode::NoSuchGame, "No public game is being played right now.");
    let id = game.or_else(|| view.lobby.most_watched(asker.features)).ok_or_else(nothing_on)?;
    let game = match shown_table(view, asker, id) {
        // The rematch was aborted and has been pruned.
        Err(Stop::Refuse(_)) if asker.rewrites > 0 => return Ok(Decision::NOTHING),
        table => table?.game(),
    };
    let spectator = Some(asker.player).filter(|&player| !view.hears(player, asker.features, game));
    let came =
        Decision::tell(Event::Socket(asker.socket, SocketEvent::CameTo { game: id, spectator }));
    // With `games`, a player who looks at a game of their own wants that one, and its chat.
    let is_own = asker.has_games() && game.mark_of(asker.player).is_some();
    let Some(next) = game.next.filter(|_| asker.rewrites < MOST_HOPS && !is_own) else {
        return Ok(with_recap(view, asker.player, asker.features, [game], came));
    };
    Rare::WatchCaughtUp.reached();
    Ok(came.and_then(ClientMessage::Watch { game: Some(next) }))
}

pub(super) fn wall(view: &View, asker: Asker, games: Vec<GameId>) -> Decided {
    let (Asker { socket, player, features, .. }, games) = (asker, BTreeSet::from_iter(games));
    let dropped = view.tables.watched_by(socket).filter(|game| !games.contains(game));
    let mut events = Vec::from_iter(dropped.map(|id| Event::Table(id, TableEvent::LeftBy(socket))));
    let new = games.into_iter().filter(|&game| !view.tables.is_watched_by(game, socket));
    for game in whole_tables(view, new)?.into_iter().map(|table| table.game()) {
        if asker.addressee(view).knows_game(game) {
            let spectator = Some(player).filter(|_| !view.hears(player, features, game));
            events.push(Event::Table(game.id, TableEvent::ShownTo { socket, spectator }));
        }
    }
    Ok(Decision::of(Course::Tell { replies: Vec::new(), events }))
}

pub(super) fn leave(view: &View, asker: Asker, id: GameId) -> Decided {
    if view.tables.is_watched_by(id, asker.socket) {
        return Ok(Decision::tell(Event::Table(id, TableEvent::LeftBy(asker.socket))));
    }
    let game = current_table(view, asker, id)?.game();
    require_unlocked(view, Key::Player(asker.player))?;
    if !view.sits_at(asker.player, game) {
        return Ok(Decision::NOTHING);
    }
    if game.is_over() && game.is_slow() {
        return Ok(Decision::NOTHING);
    }
    if !game.is_over() {
        let sentence = "You cannot leave a game that is not over. Resign or cancel it first.";
        return Err(not_allowed(sentence).into());
    }
    if game.proposal.is_some_and(|proposal| game.person(proposal.by) == Some(asker.player)) {
        return Err(Stop::first(Transaction::of_game(game.with_proposal(None, view.now))));
    }
    Ok(Decision::store(Transaction::of_note(Note::GotUp { player: asker.player, game: id })))
}
