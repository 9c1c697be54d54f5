//! Telling other nodes what this one holds: who is connected, who watches, and for a newcomer the rest.

use noughts_protocol::{GameId, PlayerId};

use super::Hub;
use crate::store::{Note, Transaction};

/// Something whose present value is owed to the other nodes. They are told in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Node,
    Presence(PlayerId),
    Seek(PlayerId),
    Watchers(GameId),
    /// The running turn, or the rematch offer.
    Table(GameId),
}

impl Hub {
    pub(super) fn announce(&mut self, subject: Subject) {
        if let Some(cluster) = &mut self.cluster {
            cluster.owed.insert(subject);
        }
    }

    pub(super) fn announce_everything(&mut self) {
        let Some(cluster) = &mut self.cluster else { return };
        for (&id, player) in self.players.iter().filter(|(_, player)| !player.sockets.is_empty()) {
            cluster.owed.insert(Subject::Presence(id));
            cluster.owed.extend(player.seek.map(|_| Subject::Seek(id)));
        }
        for (&id, table) in &self.tables {
            cluster.owed.insert(Subject::Table(id));
            cluster.owed.extend(table.watchers.first().map(|_| Subject::Watchers(id)));
        }
    }

    /// While the store is down they wait, and go with the next probe.
    pub(super) fn has_announcements(&self) -> bool {
        !self.storage.is_down()
            && self.cluster.as_ref().is_some_and(|cluster| !cluster.owed.is_empty())
    }

    pub(super) fn take_announcements(&mut self) -> Vec<(Transaction, Subject)> {
        let owed = self.cluster.as_mut().map(|cluster| std::mem::take(&mut cluster.owed));
        let (waiting, ready): (Vec<_>, Vec<_>) =
            owed.into_iter().flatten().partition(|_| self.storage.is_in_doubt());
        waiting.into_iter().for_each(|subject| self.announce(subject));
        ready
            .into_iter()
            .filter_map(|subject| Some((Transaction::of_note(self.note_on(subject)?), subject)))
            .collect()
    }

    fn note_on(&self, subject: Subject) -> Option<Note> {
        match subject {
            Subject::Node => Some(Note::NodeUp),
            Subject::Presence(id) => {
                let player = self.players.get(&id);
                let online = player.is_some_and(|player| !player.sockets.is_empty());
                Some(Note::Presence {
                    player: id,
                    online,
                    table: player.and_then(|player| player.table),
                })
            }
            Subject::Seek(id) => {
                let seek = self.players.get(&id)?.seek.filter(|seek| seek.node == self.node)?;
                Some(Note::Seek { player: id, seek: Some(seek) })
            }
            Subject::Watchers(game) => Some(Note::Watchers {
                game,
                count: self.tables.get(&game).map_or(0, |table| table.watchers.len() as u32),
            }),
            Subject::Table(id) => {
                let table = self.tables.get(&id).filter(|table| self.is_steward(table))?;
                if table.rematch_offer.is_some() {
                    return Some(Note::RematchOffer {
                        game: Box::new(table.game.clone()),
                        offer: table.rematch_offer,
                    });
                }
                let runs = !table.game.is_over() && !table.clock_held;
                runs.then_some(Note::Turn {
                    game: id,
                    seq: table.game.seq,
                    started: table.turn_started,
                })
            }
        }
    }
}
