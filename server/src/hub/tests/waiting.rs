//! Games that wait for an opponent, on one node and on three.

use noughts_protocol::{GameId, Reason, Status};
use serde_json::{Value, json};

use super::script::{Person, world};
use super::world::World;

const DAY_MS: u64 = 24 * 3600 * 1000;

fn friend(world: &mut World, node: usize) -> Person {
    world.hello(node % world.nodes.len(), json!({"features": ["games"]})).unwrap()
}

fn open(world: &mut World, host: &Person, mut fields: Value) -> GameId {
    fields["type"] = "create".into();
    world.ask(host, fields).unwrap();
    world.game(host).game
}

fn seeker(world: &mut World, node: usize) -> Person {
    let seeker = friend(world, node);
    world.post(&seeker, json!({"type": "seek", "bot": "none"}));
    seeker
}

/// How many open games a new subscriber on this node is shown.
fn listed(world: &mut World, node: usize) -> usize {
    let reader = friend(world, node);
    world.ask(&reader, json!({"type": "lobby"})).unwrap();
    let lobby = world.drain(&reader).into_iter().rfind(|message| message["type"] == "lobby");
    lobby.unwrap()["open"].as_array().unwrap().len()
}

#[test]
fn the_oldest_open_game_is_taken_first() {
    let mut world = world(1);
    let host = friend(&mut world, 0);
    let games = [(); 3].map(|()| {
        world.wait(1);
        open(&mut world, &host, json!({}))
    });
    for game in games {
        let seeker = seeker(&mut world, 0);
        world.settle();
        assert_eq!(world.game(&seeker).game, game);
    }
}

#[test]
fn hosts_on_different_nodes_do_not_both_get_one_seeker() {
    let mut world = world(3);
    let hosts = [0, 1].map(|node| friend(&mut world, node));
    hosts.iter().for_each(|host| _ = open(&mut world, host, json!({})));
    for started in [1, 2] {
        let seeker = seeker(&mut world, 2);
        world.wait(1000);
        assert_eq!(world.game(&seeker).status, Status::Playing);
        let playing = hosts.iter().filter(|host| world.game(host).status == Status::Playing);
        assert_eq!(playing.count(), started);
    }
}

#[test]
fn a_watcher_hears_an_invitation_lapse_when_it_would_have_without_a_rename() {
    for (nodes, days) in [(1, None), (1, Some(1)), (3, None), (3, Some(1))] {
        let mut world = world(nodes);
        let (host, guest) = (friend(&mut world, 0), friend(&mut world, 1));
        let game = open(&mut world, &host, json!({"private": true, "days": days}));
        world.ask(&guest, json!({"type": "watch", "game": game})).unwrap();
        world.wait(13 * DAY_MS);
        world.ask(&host, json!({"type": "rename", "name": "Ada"})).unwrap();
        world.disconnect(host.socket);
        world.wait(DAY_MS - 10_000);
        assert_eq!(world.game(&guest).x.unwrap().name.as_str(), "Ada");
        assert_eq!(world.ending(&guest), None);
        world.wait(20_000);
        assert_eq!(world.ending(&guest), Some(Reason::Aborted));
    }
}

#[test]
fn the_games_of_a_host_whose_node_died_leave_the_lobby_with_the_grace() {
    let mut world = world(3);
    let host = friend(&mut world, 0);
    for days in [None, Some(1)] {
        open(&mut world, &host, json!({"days": days}));
    }
    assert_eq!(listed(&mut world, 1), 2);
    let dead = world.crash(0).unwrap();
    world.store.declare_dead(dead, world.time);
    world.wait(5 * 60_000);
    assert_eq!([1, 2].map(|node| listed(&mut world, node)), [0, 0]);
}
