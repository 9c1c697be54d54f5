//! The notes by which this node tells the others what it holds.

use super::event::Debt;
use super::view::View;
use crate::store::{Note, Rank, Transaction};

/// Each report gives what is owed as it stands now, however often that has changed.
pub(super) fn on(view: &View, debts: Vec<Debt>) -> Vec<(Transaction, Debt)> {
    let report = |debt| {
        let mut report =
            Transaction { rank: Rank::Report, ..Transaction::of_note(note(view, debt)?) };
        view.following.ground(&mut report).ok()?;
        Some((report, debt))
    };
    debts.into_iter().filter_map(report).collect()
}

fn note(view: &View, debt: Debt) -> Option<Note> {
    match debt {
        Debt::Node => Some(Note::NodeUp),
        Debt::Presence(player) => Some(Note::Presence {
            player,
            online: !view.players.sockets(player).is_empty(),
            is_looking: view
                .players
                .sockets(player)
                .iter()
                .filter_map(|&socket| view.sessions.get(socket))
                .any(|session| session.is_looked_at()),
            excused: view.players.get(player).is_some_and(|player| player.is_excused()),
        }),
        Debt::Seek(player) if view.lobby.is_dropped(player) => None,
        Debt::Seek(player) => {
            let seek =
                view.lobby.seek_of(player).filter(|seek| seek.node == view.cluster.node())?;
            Some(Note::Seek { player, seek: Some(*seek) })
        }
        Debt::Watchers(game) => {
            let count = view.tables.get(game).map_or(0, |table| table.audience().sockets().len());
            Some(Note::Watchers { game, count: count as u32 })
        }
    }
}
