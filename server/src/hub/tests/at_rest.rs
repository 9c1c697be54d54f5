//! The promises about what several nodes hold once every trouble is over and all mail has been read.

use std::collections::BTreeSet;

use super::promise::{Judge, Promise::*};
use super::world::World;
use crate::hub::Hub;
use crate::store::Key;

pub(super) fn require_agreement(world: &mut World, judge: Judge) {
    let hubs = Vec::from_iter(world.nodes.iter().flatten().map(|node| &node.hub));
    let here = |hub: &&Hub| Vec::from_iter(hub.parts.players.connected_here());
    let online = BTreeSet::from_iter(hubs.iter().flat_map(here));
    let counted: usize = hubs.iter().map(|hub| hub.parts.players.online()).sum();
    judge.require(PresenceSettles, counted == online.len(), &(counted, &online));

    let unfinished = Vec::from_iter(
        world.store.database().all_games().into_iter().filter(|game| !game.is_over()),
    );
    for Hub { parts, .. } in hubs {
        for game in parts.tables.in_order().map(|table| table.game()) {
            let stored = world.store.game(game.id).map(|stored| stored.seq);
            judge.require(NoNodeStaysBehind, stored == Some(game.seq), &(game, stored));
            for person in game.people() {
                let is_online =
                    parts.players.get(person).is_some_and(|held| held.gone_from().is_none());
                judge.require(
                    PresenceSettles,
                    is_online == online.contains(&person),
                    &(person, game),
                );
            }
        }
        for player in parts.players.connected_here() {
            let held = BTreeSet::from_iter(parts.players.get(player).unwrap().seats().unfinished());
            let stored =
                unfinished.iter().filter(|game| game.role_of(player).is_some()).map(|game| game.id);
            judge.require(SeatsAreKept, held == stored.collect(), &(player, held.len()));
        }
        for game in &unfinished {
            let is_attended = game
                .people()
                .chain(game.challenged())
                .any(|person| !parts.players.sockets(person).is_empty());
            let is_held =
                parts.tables.get(game.id).is_some() && parts.following.knows(Key::Game(game.id));
            judge.require(NoNodeStaysBehind, is_held || !is_attended, game);
        }
    }
}
