//! Work follows interest: what a node holds and hears, and rows that are locked or fought over.

use std::time::Duration;

use noughts_protocol::{ErrorCode, Reason};
use serde_json::{Value, json};

use super::script::{clock, world};
use super::world::World;
use crate::store::Key;

fn follows_nothing(world: &World, node: usize) -> bool {
    let parts = &world.nodes[node].as_ref().unwrap().hub.parts;
    world.store.followed_by(world.node_id(node).unwrap()).is_empty()
        && parts.tables.is_empty()
        && parts.players.is_empty()
}

#[test]
fn a_node_is_told_of_a_game_only_while_one_of_its_sockets_follows_it() {
    let mut world = world(3);
    let bystander = world.node_id(1).unwrap();
    world.freeze(1);
    let (x, o, game) = world.running_game(clock(600, 0));
    assert!(world.store.unread(bystander) == 0 && follows_nothing(&world, 1));

    world.thaw(1);
    let fan = world.person(1);
    world.ask(&fan, json!({"type": "watch", "game": game})).unwrap();
    world.play(&x, 1).unwrap();
    assert_eq!(world.game(&fan).board.moves.len(), 3);
    world.disconnect(fan.socket);
    world.wait(31_000);
    world.freeze(1);
    world.play(&o, 4).unwrap();
    assert!(world.store.unread(bystander) == 0 && follows_nothing(&world, 1));
}

#[test]
fn a_game_that_nobody_attends_is_in_no_memory_until_it_is_due() {
    let mut world = world(2);
    let (x, o, game) = world.running_game(clock(600, 0));
    [x, o].into_iter().for_each(|person| world.disconnect(person.socket));
    world.wait(590_000);
    assert!(follows_nothing(&world, 0) && follows_nothing(&world, 1));
    world.wait(9_999);
    assert!(!world.store.game(game).unwrap().is_over());
    world.wait(1);
    assert_eq!(world.store.game(game).unwrap().ending.unwrap().reason, Reason::Timeout);
}

#[test]
fn a_move_whose_bell_was_lost_is_found_within_a_second() {
    let mut world = world(2);
    let (x, o, _) = world.running_game(Value::Null);
    world.store.loses_bells = true;
    world.play(&x, 1).unwrap();
    assert_eq!(world.game(&o).board.moves.len(), 2);
    world.wait(1000);
    assert_eq!(world.game(&o).board.moves.len(), 3);
}

#[test]
fn a_locked_row_holds_up_its_own_game_alone_and_costs_it_no_time() {
    for (locked_ms, answer) in [(5000, Ok(())), (11_000, Err(ErrorCode::Unavailable))] {
        let mut world = world(2);
        let (x, o, game) = world.running_game(clock(2, 0));
        let (other, _, _) = world.running_game(Value::Null);
        world.store.lock_row(Key::Game(game));
        let sent = world.post(&x, json!({"type": "move", "game": game, "ply": 2, "cell": 1}));
        world.play(&other, 1).unwrap();
        world.wait(locked_ms);
        world.store.unlock_rows();
        world.wait(100);
        assert_eq!(world.answer(&x, &sent), Some(answer));
        if answer.is_err() {
            world.play(&x, 1).unwrap();
        }
        assert_eq!(world.game(&o).clock.unwrap().x_ms, 2000);
    }
}

/// The far node's batch is always overtaken by one of the near node's.
#[test]
fn a_far_node_s_move_lands_however_often_a_near_one_writes() {
    let mut world = world(2);
    let (x, o, game) = world.running_game(clock(1, 0));
    let sent = world.post(&x, json!({"type": "move", "game": game, "ply": 2, "cell": 1}));
    for request in ["offer", "decline"].repeat(5) {
        world.post(&o, json!({"type": request, "game": game, "what": "draw"}));
        while world.step_store(1) {}
        world.step_store(0);
        world.pass(Duration::from_millis(50), false);
    }
    assert_eq!((world.answer(&x, &sent), world.game(&x).clock.unwrap().x_ms), (Some(Ok(())), 1000));
}
