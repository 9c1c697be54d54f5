//! Applying a note, whether it was made here or on another node.

use noughts_protocol::ServerMessage;

use super::Hub;
use super::broadcast::Audience;
use crate::store::{Loaded, NodeId, Note};

impl Hub {
    pub(super) fn install_note(&mut self, note: Note, writer: NodeId) {
        match note {
            Note::Seek { player, seek: Some(seek) } => self.begin_seek(player, seek),
            Note::Seek { player, seek: None } => self.cancel_seek(player, false),
            Note::RematchOffer { game, offer } => {
                let id = game.id;
                self.cache(Loaded::Game(game));
                self.set_rematch_offer(id, offer);
            }
            Note::GotUp { player, game } => {
                if let Some(player) = self.players.get_mut(&player) {
                    player.table = player.table.filter(|&table| table != game);
                }
                self.settle_table(game);
            }
            Note::Chat { game, from, text, spectator } => {
                let audience = if spectator { Audience::Spectators } else { Audience::Everyone };
                self.broadcast(
                    game,
                    audience,
                    &ServerMessage::Chat { game, from, text, spectator },
                );
            }
            Note::Presence { player, online, table } => {
                self.set_remote_presence(player, writer, online, table)
            }
            Note::Watchers { game, count } => {
                self.set_remote_watchers(game, writer, count);
                self.settle_table(game);
            }
            Note::Turn { game, seq, started } => self.learn_turn(game, seq, started),
            Note::NodeUp => self.announce_everything(),
            Note::NodeDown(node) => self.node_went_down(node),
        }
    }
}
