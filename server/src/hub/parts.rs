//! The parts that own the hub's state. None knows of another: they meet on events.

use std::sync::Arc;

use super::agenda::Agenda;
use super::calls;
use super::cluster::Cluster;
use super::commit::Commit;
use super::event::Event;
use super::following::Following;
use super::lobby::Lobby;
use super::players::Players;
use super::sessions::Sessions;
use super::settings::Settings;
use super::tables::Tables;
use super::tournaments::Tournaments;
use crate::base::metrics::Metrics;
use crate::store::{GameIds, NodeId};

pub(super) struct Parts {
    pub settings: Settings,
    pub sessions: Sessions,
    pub players: Players,
    pub tables: Tables,
    pub lobby: Lobby,
    pub tournaments: Tournaments,
    pub commit: Commit,
    pub cluster: Cluster,
    pub following: Following,
}

impl Parts {
    pub(super) fn new(
        settings: Settings,
        metrics: &Arc<Metrics>,
        game_ids: GameIds,
        shared_as: Option<NodeId>,
    ) -> Parts {
        let is_shared = shared_as.is_some();
        Parts {
            settings: settings.clone(),
            sessions: Sessions::new(metrics.clone()),
            players: Players::new(settings.grace, shared_as),
            tables: Tables::new(settings.clone(), is_shared),
            lobby: Lobby::new(settings.vocabulary, is_shared),
            tournaments: Tournaments::default(),
            commit: Commit::new(metrics.clone(), game_ids, is_shared),
            cluster: Cluster::new(shared_as),
            following: Following::new(is_shared),
        }
    }

    pub(super) fn hear(&mut self, event: Event, agenda: &mut Agenda) {
        let Parts {
            settings: _,
            sessions,
            players,
            tables,
            lobby,
            tournaments,
            commit,
            cluster,
            following: _,
        } = self;
        sessions.hear(&event, agenda);
        players.hear(&event, agenda);
        lobby.hear(&event, agenda);
        tournaments.hear(&event, agenda);
        commit.hear(&event, agenda);
        cluster.hear(&event);
        calls::hear(&event, agenda);
        // Last, since it keeps a game's state.
        tables.hear(event, agenda);
    }
}
