//! The server says when a player may claim, and holds to it.

use noughts_protocol::ErrorCode;
use serde_json::{Value, json};

use super::script::{Person, world};
use super::world::World;

fn waits(world: &World, person: &Person) -> Value {
    json!(world.game(person).claimable_in_ms)
}

#[test]
fn an_absence_is_counted_down_to_those_who_named_a_feature() {
    let mut world = world(1);
    let (plain, o, game) = world.running_game(Value::Null);
    let x = world.hello(0, json!({"token": plain.token, "features": ["variants"]})).unwrap();
    world.drain(&plain);
    world.disconnect(o.socket);
    assert_eq!(waits(&world, &x), json!({"x": 30_000}));
    world.wait(1000);
    let o = world.resume(0, &o);
    assert_eq!(waits(&world, &x), json!({}));
    world.disconnect(o.socket);

    world.wait(29_999);
    let claim = json!({"type": "claim", "game": game});
    assert_eq!(world.ask(&x, claim.clone()), Err(ErrorCode::NotAllowed));
    world.wait(1);
    assert_eq!(waits(&world, &x), json!({"x": 0}));
    assert!(world.drain(&plain).iter().all(|message| message["type"] == "presence"));
    assert_eq!((world.ask(&x, claim), waits(&world, &x)), (Ok(()), json!({})));
}

#[test]
fn the_sooner_of_a_stall_and_an_absence_is_told() {
    let mut world = world(1);
    let pair = [world.modern(0), world.modern(0)];
    let (x, o, game) = world.quick_match(pair);
    assert_eq!(waits(&world, &o), json!({}));
    world.play(&x, 4).and_then(|()| world.play(&o, 0)).unwrap();
    assert_eq!(waits(&world, &o), json!({"o": 120_000}));
    world.wait(100_000);
    world.disconnect(x.socket);
    world.ask(&o, json!({"type": "join", "game": game})).unwrap();
    assert_eq!(waits(&world, &o), json!({"o": 20_000}));
    world.wait(20_000);
    assert_eq!(world.ask(&o, json!({"type": "claim", "game": game})), Ok(()));
}

#[test]
fn after_a_restart_the_wait_is_told_once_it_is_over() {
    let mut world = world(1);
    let (x, _, _) = world.running_game(Value::Null);
    world.crash(0);
    world.start(0);
    let x = world.hello(0, json!({"token": x.token, "features": ["variants"]})).unwrap();
    assert_eq!(waits(&world, &x), json!({}));
    world.wait(30_000);
    assert_eq!(waits(&world, &x), json!({"x": 0}));
}
