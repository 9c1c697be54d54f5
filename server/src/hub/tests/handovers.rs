//! A node that takes up a game sees it as the node before did, though it has heard nothing of it.

use noughts_protocol::ErrorCode;
use serde_json::{Value, json};

use super::nodes::kill;
use super::script::{Person, clock, world};
use super::world::World;

fn move_to(world: &mut World, node: usize, person: &Person) -> Person {
    world.disconnect(person.socket);
    world.settle();
    world.resume(node, person)
}

fn open_games(world: &mut World, node: usize) -> usize {
    let reader = world.person(node);
    world.ask(&reader, json!({"type": "lobby"})).unwrap();
    let lobby = world.drain(&reader).into_iter().find(|message| message["type"] == "lobby");
    lobby.unwrap()["open"].as_array().unwrap().len()
}

#[test]
fn a_change_of_node_neither_costs_time_nor_gains_any() {
    for (stood_still_ms, left) in [(0, 43_000), (2000, 42_900), (4000, 53_000)] {
        let mut world = world(3);
        let (x, o, _) = world.running_game(clock(60, 0));
        world.wait(7000);
        world.freeze(0);
        world.wait(stood_still_ms);
        world.thaw(0);
        world.settle();
        world.wait(10_000);
        let x = move_to(&mut world, 1, &x);
        world.play(&x, 1).unwrap();
        assert_eq!(world.game(&o).clock.unwrap().x_ms, left, "after {stood_still_ms} ms");
    }
}

#[test]
fn a_turn_that_its_player_s_node_shows_late_counts_from_then_on_every_node() {
    for frozen_ms in [2000, 3500] {
        let mut world = world(3);
        let (x, o, _) = world.running_game(clock(60, 0));
        let (x, o) = (move_to(&mut world, 1, &x), move_to(&mut world, 2, &o));
        world.freeze(2);
        world.play(&x, 1).unwrap();
        world.wait(frozen_ms);
        world.thaw(2);
        world.settle();
        world.wait(10_000);
        let watcher = world.person(1);
        world.ask(&watcher, json!({"type": "watch", "game": world.game(&x).game})).unwrap();
        let shown = world.game(&watcher).clock.unwrap().o_ms;
        world.play(&o, 2).unwrap();
        let charged = world.game(&o).clock.unwrap().o_ms;
        assert!(shown == charged && charged >= 50_000, "{frozen_ms}: {shown} and {charged}");
    }
}

#[test]
fn a_dead_node_s_turn_starts_again_when_its_player_is_back_or_their_grace_ends() {
    for (away_ms, left) in [(20_000, 600_000), (100_000, 530_000)] {
        let mut world = world(3);
        let (x, o, _) = world.running_game(clock(600, 0));
        world.disconnect(o.socket);
        world.wait(60_000);
        kill(&mut world, 0);
        world.wait(away_ms);
        let x = world.resume(1, &x);
        world.play(&x, 1).unwrap();
        assert_eq!(world.game(&x).clock.unwrap().x_ms, left, "after {away_ms} ms");
    }
}

#[test]
fn an_opponent_s_grace_runs_on_from_when_they_left() {
    let mut world = world(3);
    let (x, o, game) = world.running_game(Value::Null);
    world.wait(1000);
    world.disconnect(o.socket);
    world.settle();
    world.wait(20_000);
    let (x, claim) = (move_to(&mut world, 1, &x), json!({"type": "claim", "game": game}));
    world.wait(9_999);
    assert_eq!(world.ask(&x, claim.clone()), Err(ErrorCode::NotAllowed));
    world.wait(1);
    assert_eq!(world.ask(&x, claim), Ok(()));
}

#[test]
fn a_rematch_offer_stands_on_any_node_until_its_maker_moves_on() {
    for moves_on in [false, true] {
        let mut world = world(3);
        let (x, o, game) = world.running_game(Value::Null);
        world.wait(1000);
        world.ask(&x, json!({"type": "resign", "game": game})).unwrap();
        world.ask(&o, json!({"type": "offer", "game": game, "what": "rematch"})).unwrap();
        for request in ["seek", "cancel"].into_iter().filter(|_| moves_on) {
            world.ask(&o, json!({"type": request})).unwrap();
        }
        let x = move_to(&mut world, 1, &x);
        let answer = world.ask(&x, json!({"type": "accept", "game": game, "what": "rematch"}));
        assert_eq!(answer.is_ok(), !moves_on);
    }
}

#[test]
fn the_lobby_s_count_is_never_ahead_of_its_lists() {
    let mut world = world(3);
    let reader = world.person(0);
    world.ask(&reader, json!({"type": "lobby"})).unwrap();
    for _ in 0..40 {
        let host = world.person(0);
        world.ask(&host, json!({"type": "create"})).unwrap();
        world.wait(70);
    }
    world.wait(2000);
    let frames = world.drain(&reader).into_iter().filter(|message| message["type"] == "lobby");
    let counts = |lobby: Value| (lobby["online"].clone(), lobby["open"].as_array().unwrap().len());
    let seen = Vec::from_iter(frames.map(counts));
    assert!(seen.iter().all(|(online, open)| *online == open + 1), "{seen:?}");
    assert_eq!(seen.last(), Some(&(json!(41), 40)));
}

#[test]
fn a_waiting_game_is_in_every_lobby_for_as_long_as_its_creator_is_not_gone() {
    for node_dies in [false, true] {
        let mut world = world(3);
        let host = world.person(0);
        world.ask(&host, json!({"type": "create"})).unwrap();
        if node_dies {
            kill(&mut world, 0)
        } else {
            world.disconnect(host.socket)
        }
        world.wait(29_000);
        assert_eq!(open_games(&mut world, 1), 1);
        world.wait(1000);
        assert_eq!(open_games(&mut world, 1), 0);
        world.wait(60_000);
        world.resume(2, &host);
        assert_eq!(open_games(&mut world, 1), 1);
    }
}
