//! Several nodes: races between them, and the death of one.

use noughts_protocol::{ErrorCode, Reason};
use serde_json::{Value, json};

use super::script::{Person, clock, world};
use super::world::World;
use crate::hub::{Hub, Settings};
use crate::store::simulated::Fault;

/// Both messages are decided before either node hears of the other's. Says which were carried out.
fn race(world: &mut World, entries: [(&Person, Value); 2]) -> [bool; 2] {
    let sent = entries.map(|(person, message)| (person, world.post(person, message)));
    world.settle();
    sent.map(|(person, reference)| world.answer(person, &reference) == Some(Ok(())))
}

pub(super) fn kill(world: &mut World, node: usize) {
    let dead = world.crash(node).unwrap();
    world.wait(5000);
    world.store.declare_dead(dead, world.time);
    world.settle();
}

#[test]
fn of_two_joins_one_wins() {
    let mut world = world(3);
    let (host, one, other) = (world.person(0), world.person(1), world.person(2));
    world.ask(&host, json!({"type": "create"})).unwrap();
    let join = json!({"type": "join", "game": world.game(&host).game});
    let [first, second] = race(&mut world, [(&one, join.clone()), (&other, join)]);
    assert_ne!(first, second);
}

#[test]
fn crossing_rematch_offers_make_one_game() {
    let mut world = world(2);
    let (x, o, game) = world.running_game(Value::Null);
    world.ask(&x, json!({"type": "resign", "game": game})).unwrap();
    let offer = json!({"type": "offer", "game": game, "what": "rematch"});
    assert_eq!(race(&mut world, [(&x, offer.clone()), (&o, offer)]), [true, true]);
    assert_eq!(world.game(&x).game, world.game(&o).game);
    assert_eq!(world.store.database().all_games().len(), 2);
}

#[test]
fn a_dead_nodes_player_is_charged_nothing_however_late_the_death_is_noticed() {
    let mut world = world(2);
    let (x, o, _) = world.running_game(clock(2, 0));
    kill(&mut world, 0);
    world.wait(10_000);
    let x = world.resume(1, &x);
    world.play(&x, 1).unwrap();
    assert_eq!(world.game(&o).clock.unwrap().x_ms, 2000);
}

#[test]
fn a_node_taken_for_dead_does_not_call_time_on_a_turn_that_was_started_again() {
    let mut world = world(2);
    let (x, o, _) = world.running_game(clock(2, 0));
    world.wait(1900);
    world.store.declare_dead(world.node_id(0).unwrap(), world.time);
    world.wait(1000);
    world.play(&x, 1).unwrap();
    assert_eq!(world.game(&o).clock.unwrap().x_ms, 2000);
}

#[test]
fn the_seek_of_a_node_taken_for_dead_comes_back_unless_an_older_client_has_a_game_by_then() {
    // The node that stores first, if a rematch is asked for while the seek is out of sight.
    for first in [None, Some(0), Some(1)] {
        let mut world = world(2);
        let (seeker, stranger) = (world.person(0), world.person(1));
        let second = world.resume(1, &seeker);
        world.ask(&seeker, json!({"type": "create", "bot": "easy"})).unwrap();
        let game = world.game(&seeker).game;
        world.ask(&seeker, json!({"type": "seek", "bot": "none"})).unwrap();
        world.store.declare_dead(world.node_id(0).unwrap(), world.time);
        world.call(1, Hub::catch_up);
        while world.step_store(1) {}
        if let Some(node) = first {
            world.post(&second, json!({"type": "offer", "game": game, "what": "rematch"}));
            world.call(node, Hub::catch_up);
            while world.step_store(node) {}
        }
        world.wait(1000);
        world.ask(&stranger, json!({"type": "seek", "bot": "none"})).unwrap();
        assert_eq!(world.seen(&stranger).is_some(), first != Some(1), "{first:?}");
        world.finish();
    }
}

#[test]
fn nodes_that_differ_on_whether_a_host_is_gone_do_not_list_and_unlist_in_turn() {
    let (mut world, grace) = (world(2), Settings::default().grace.as_millis() as u64);
    let (host, fans) = (world.person(0), [world.person(0), world.person(1)]);
    world.ask(&host, json!({"type": "create"})).unwrap();
    let game = world.game(&host).game;
    fans.iter().for_each(|fan| world.ask(fan, json!({"type": "watch", "game": game})).unwrap());
    let is_listed = |world: &mut World| {
        world.drain(&fans[1]);
        world.ask(&fans[1], json!({"type": "lobby"})).unwrap();
        world.wait(2000);
        let lobby = world.drain(&fans[1]).into_iter().rfind(|message| message["type"] == "lobby");
        lobby.unwrap()["open"][0]["game"] == json!(game)
    };
    world.disconnect(host.socket);
    world.wait(grace / 2);
    // That node alone gives the host a fresh grace period.
    world.store.declare_dead(world.node_id(0).unwrap(), world.time);
    world.wait(grace * 3 / 4);
    assert!(!is_listed(&mut world));
    world.resume(1, &host);
    assert!(is_listed(&mut world));
}

#[test]
fn a_clock_runs_out_with_nobody_connected_and_its_first_node_dead() {
    let mut world = world(3);
    let (_, o, game) = world.running_game(clock(2, 0));
    world.disconnect(o.socket);
    kill(&mut world, 0);
    world.wait(32_000);
    assert_eq!(
        world.store.game(game).unwrap().ending.map(|ending| ending.reason),
        Some(Reason::Timeout)
    );
}

#[test]
fn a_dead_nodes_seeks_vanish_and_its_bots_move_again() {
    let mut world = world(2);
    let (seeker, player, stranger) = (world.person(0), world.person(0), world.person(1));
    world.ask(&seeker, json!({"type": "seek", "bot": "none"})).unwrap();
    world.ask(&player, json!({"type": "create", "bot": "easy", "mark": "o"})).unwrap();
    kill(&mut world, 0);
    world.ask(&stranger, json!({"type": "seek", "bot": "none"})).unwrap();
    assert!(world.seen(&stranger).is_none());
    world.wait(1000);
    assert!(world.step_bot(1));
    let player = world.resume(1, &player);
    assert_eq!(world.game(&player).board.moves.len(), 1);
}

#[test]
fn a_new_node_learns_the_seeks_the_presence_and_the_running_turns() {
    let mut world = world(3);
    kill(&mut world, 1);
    let (x, _, game) = world.running_game(clock(60, 0));
    let seeker = world.person(0);
    world.ask(&seeker, json!({"type": "seek", "bot": "none"})).unwrap();
    world.wait(7000);
    world.start(1);
    world.settle();
    let stranger = world.person(1);
    world.ask(&stranger, json!({"type": "watch", "game": game})).unwrap();
    assert_eq!(world.game(&stranger).clock.unwrap().x_ms, 53_000);
    world.ask(&stranger, json!({"type": "seek"})).unwrap();
    assert!(world.game(&stranger).mark_of(seeker.id).is_some());
    assert_eq!(world.ending(&x), None);
}

#[test]
fn a_commit_in_doubt_is_answered_only_once_it_has_been_looked_up() {
    for stored in [true, false] {
        let mut world = world(2);
        let (x, o, game) = world.running_game(Value::Null);
        world.drain(&x);
        world.fault = Fault::LosesAnswer { stored };
        let sent = world.post(&x, json!({"type": "move", "game": game, "ply": 2, "cell": 1}));
        (0..3).for_each(|_| assert!(world.step_store(0)));
        world.fault = Fault::Fails;
        world.wait(5000);
        assert!(world.drain(&x).is_empty());
        world.fault = Fault::None;
        world.wait(1000);
        assert_eq!(
            world.answer(&x, &sent),
            Some(if stored { Ok(()) } else { Err(ErrorCode::Unavailable) })
        );
        assert_eq!(world.game(&o).board.moves.len(), if stored { 3 } else { 2 });
        world.finish();
    }
}

#[test]
fn a_deleted_player_is_gone_from_the_table_whatever_another_node_still_says() {
    let mut world = world(2);
    let (x, o, game) = world.running_game(Value::Null);
    world.ask(&x, json!({"type": "resign", "game": game})).unwrap();
    let (second, watching) = (world.resume(1, &x), world.resume(1, &x));
    let (_, _, other_game) = world.running_game(Value::Null);
    world.ask(&watching, json!({"type": "watch", "game": other_game})).unwrap();
    world.post(&x, json!({"type": "forget"}));
    (0..3).for_each(|_| assert!(world.step_store(0)));
    // The second node's word that the player is still on it is stored after their deletion.
    world.disconnect(second.socket);
    (0..2).for_each(|_| assert!(world.step_store(1)));
    world.drain(&o);
    world.settle();
    let seen = world.drain(&o).into_iter().filter(|message| message["type"] == "presence");
    let seen = Vec::from_iter(seen.map(|presence| presence["x"].clone()));
    assert!(seen.iter().all(|x| x == "gone") && !seen.is_empty(), "{seen:?}");

    let fan = world.person(0);
    for (game, x) in [(game, "gone"), (other_game, "here")] {
        world.drain(&fan);
        world.ask(&fan, json!({"type": "watch", "game": game})).unwrap();
        let presence = &world.drain(&fan)[1];
        assert!(presence["x"] == x && presence["watchers"] == 1, "{presence}");
    }
    world.finish();
}
