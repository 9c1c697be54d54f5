//! The notes by which this node tells the others what it holds.

use noughts_protocol::GameId;

use super::cluster::Owed;
use super::event::Fact;
use super::view::View;
use crate::store::Note;

/// Each note gives its fact as it stands now, however often that has changed.
pub(super) fn on(view: &View, Owed { mut facts, everything }: Owed) -> Vec<(Note, Fact)> {
    if everything {
        let present = view.players.connected_here();
        facts.extend(present.flat_map(|player| [Fact::Presence(player), Fact::Seek(player)]));
        for table in view.tables.in_order() {
            let id = table.game().id;
            facts.insert(Fact::Table(id));
            facts.extend(table.audience().sockets().next().map(|_| Fact::Watchers(id)));
        }
    }
    facts.into_iter().filter_map(|fact| Some((note(view, fact)?, fact))).collect()
}

fn note(view: &View, fact: Fact) -> Option<Note> {
    match fact {
        Fact::Node => Some(Note::NodeUp),
        Fact::Presence(player) => Some(Note::Presence {
            player,
            online: !view.players.sockets(player).is_empty(),
            table: view.players.get(player).and_then(|player| player.games().next_back()),
        }),
        Fact::Seek(player) => {
            let seek =
                view.lobby.seek_of(player).filter(|seek| seek.node == view.cluster.node())?;
            Some(Note::Seek { player, seek: Some(*seek) })
        }
        Fact::Watchers(game) => {
            let count = view.tables.get(game).map_or(0, |table| table.audience().sockets().len());
            Some(Note::Watchers { game, count: count as u32 })
        }
        Fact::Table(game) => on_table(view, game),
    }
}

fn on_table(view: &View, id: GameId) -> Option<Note> {
    let table = view.tables.get(id).filter(|table| view.is_steward(table.game()))?;
    let (game, offer) = (table.game(), table.rematch_offer());
    if offer.is_some() {
        return Some(Note::RematchOffer { game: Box::new(game.clone()), offer });
    }
    Some(Note::Turn { game: id, seq: game.seq, started: table.turn_clock().running_since()? })
}
