//! The notes by which this node tells the others what it holds.

use super::event::Fact;
use super::view::View;
use crate::store::{Note, Rank, Transaction};

/// Each report gives its fact as it stands now, however often that has changed.
pub(super) fn on(view: &View, facts: Vec<Fact>) -> Vec<(Transaction, Fact)> {
    let report = |fact| {
        let mut report =
            Transaction { rank: Rank::Report, ..Transaction::of_note(note(view, fact)?) };
        view.following.ground(&mut report).ok()?;
        Some((report, fact))
    };
    facts.into_iter().filter_map(report).collect()
}

fn note(view: &View, fact: Fact) -> Option<Note> {
    match fact {
        Fact::Node => Some(Note::NodeUp),
        Fact::Presence(player) => Some(Note::Presence {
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
        Fact::Seek(player) => {
            let seek =
                view.lobby.seek_of(player).filter(|seek| seek.node == view.cluster.node())?;
            Some(Note::Seek { player, seek: Some(*seek) })
        }
        Fact::Watchers(game) => {
            let count = view.tables.get(game).map_or(0, |table| table.audience().sockets().len());
            Some(Note::Watchers { game, count: count as u32 })
        }
    }
}
