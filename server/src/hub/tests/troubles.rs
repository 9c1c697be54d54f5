//! The server's own trouble costs its players nothing: slow commits, a store that hangs, a stand-still.

use std::time::Duration;

use noughts_protocol::{ErrorCode, Reason};
use serde_json::{Value, json};

use super::script::{Person, clock, world};
use super::world::World;
use crate::store::simulated::Fault;

fn stand_still(world: &mut World, ms: u64) {
    world.freeze(0);
    world.wait(ms);
    world.thaw(0);
}

fn hang_store(world: &mut World) {
    world.nodes[0].as_mut().unwrap().store_hangs = true;
}

fn x_ms(world: &World, x: &Person) -> u32 {
    world.game(x).clock.unwrap().x_ms
}

#[test]
fn a_move_counts_from_its_arrival_whatever_it_waits_behind() {
    let rename = json!({"type": "rename", "name": "Ada"});
    let pings = [&[rename.clone()][..], &vec![json!({"type": "ping"}); 10]].concat();
    let offer = json!({"type": "offer", "what": "draw"});
    let cases =
        [(true, vec![offer.clone()]), (false, vec![offer]), (true, vec![rename]), (true, pings)];
    for (are_own, ahead) in cases {
        let mut world = world(1);
        let (x, o, game) = world.running_game(clock(1, 0));
        world.wait(400);
        for mut request in ahead.clone() {
            request["game"] = json!(game);
            world.post(if are_own { &x } else { &o }, request);
        }
        let sent = world.post(&x, json!({"type": "move", "game": game, "ply": 2, "cell": 1}));
        world.pass(Duration::from_secs(2), false);
        // The opponent's request comes after the flag would have fallen, and does not bring it down.
        world.post(&o, json!({"type": "claim", "game": game}));
        world.settle();
        assert_eq!((world.answer(&x, &sent), x_ms(&world, &x)), (Some(Ok(())), 600), "{ahead:?}");
    }
}

#[test]
fn a_waiting_move_that_is_refused_does_not_save_the_flag() {
    let mut world = world(1);
    let (x, _, game) = world.running_game(clock(1, 0));
    world.post(&x, json!({"type": "rename", "name": "Ada"}));
    let sent = world.post(&x, json!({"type": "move", "game": game, "ply": 2, "cell": 0}));
    world.pass(Duration::from_secs(2), false);
    world.settle();
    world.wait(500);
    assert_eq!(world.answer(&x, &sent), Some(Err(ErrorCode::Occupied)));
    assert_eq!(world.ending(&x), Some(Reason::Timeout));
}

#[test]
fn a_stand_still_is_free_though_no_deadline_is_missed() {
    for (ms, left) in [(1000, 52_900), (2900, 52_900), (9000, 60_000), (3_600_000, 60_000)] {
        let mut world = world(1);
        let (x, _, _) = world.running_game(clock(60, 0));
        world.wait(7000);
        stand_still(&mut world, ms);
        assert_eq!(x_ms(&world, &x), left, "as shown right after {ms} ms");
        world.play(&x, 1).unwrap();
        assert_eq!(x_ms(&world, &x), left, "after {ms} ms");
    }
}

#[test]
fn neither_a_stand_still_nor_a_hang_uses_up_a_grace_period() {
    for hangs in [false, true] {
        let mut world = world(1);
        let (x, o, game) = world.running_game(Value::Null);
        world.disconnect(o.socket);
        world.wait(10_000);
        if hangs {
            hang_store(&mut world);
            world.post(&x, json!({"type": "rename", "name": "Ada"}));
            world.settle();
            world.wait(60_000);
            world.mend_store();
            world.settle();
        } else {
            stand_still(&mut world, 60_000);
        }
        let claim = json!({"type": "claim", "game": game});
        world.wait(19_800);
        assert_eq!(world.ask(&x, claim.clone()), Err(ErrorCode::NotAllowed));
        world.wait(200);
        assert_eq!(world.ask(&x, claim), Ok(()));
    }
}

#[test]
fn a_store_that_hangs_is_reported_in_seconds_and_the_clocks_wait() {
    let mut world = world(1);
    let (x, o, game) = world.running_game(clock(5, 0));
    let (idle, _, _) = world.running_game(clock(5, 0));
    hang_store(&mut world);
    let in_flight = world.post(&x, json!({"type": "move", "game": game, "ply": 2, "cell": 1}));
    world.settle();
    let staged = world.post(&o, json!({"type": "rename", "name": "Bob"}));
    world.wait(4000);
    assert_eq!(world.call(0, |hub| hub.check_health()), Some(false));
    assert_eq!(world.answer(&o, &staged), Some(Err(ErrorCode::Unavailable)));
    assert_eq!(world.greet(0, None).err(), Some(ErrorCode::Unavailable));
    assert_eq!(world.play(&idle, 1), Err(ErrorCode::Unavailable));

    world.wait(60_000);
    assert_eq!(world.answer(&x, &in_flight), None, "it may yet be stored");
    world.mend_store();
    world.settle();
    assert_eq!(world.answer(&x, &in_flight), Some(Ok(())));
    assert_eq!((world.play(&idle, 1), x_ms(&world, &idle)), (Ok(()), 5000));
    world.finish();
}

#[test]
fn the_newcomer_whose_hello_meets_the_hang_is_told_and_may_try_again() {
    let mut world = world(1);
    hang_store(&mut world);
    let socket = world.connect(0).unwrap();
    let newcomer = Person { socket, id: crate::game::testing::ADA, token: String::new() };
    let hello = json!({"type": "hello", "protocol": 1});
    let sent = world.post(&newcomer, hello.clone());
    world.settle();
    world.wait(4000);
    assert_eq!(world.answer(&newcomer, &sent), Some(Err(ErrorCode::Unavailable)));
    assert_eq!(world.call(0, |hub| hub.owes_welcome(socket)), Some(true));
    world.mend_store();
    world.settle();
    assert_eq!(world.ask(&newcomer, hello), Ok(()));
    world.finish();
}

#[test]
fn a_health_check_finds_a_hang_that_no_player_has_met() {
    let mut world = world(1);
    hang_store(&mut world);
    let answers = [(); 8].map(|()| {
        let answer = world.call(0, |hub| hub.check_health());
        world.settle();
        world.wait(1000);
        answer == Some(true)
    });
    assert_eq!(answers, [true, true, true, true, true, true, false, false]);
}

#[test]
fn a_seek_ends_the_game_against_the_bot_in_the_same_commit_or_not_at_all() {
    let mut world = world(2);
    let x = world.person(0);
    world.ask(&x, json!({"type": "create", "bot": "easy"})).unwrap();
    let (game, sent) = (world.game(&x).game, world.post(&x, json!({"type": "seek"})));
    while !world.store.game(game).unwrap().is_over() {
        assert!(world.step_store(0));
    }
    world.fault = Fault::Fails;
    world.wait(1);
    assert_eq!(world.answer(&x, &sent), Some(Ok(())));
}
