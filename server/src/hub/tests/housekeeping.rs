//! What is pruned, and what a fault costs.

use noughts_protocol::ErrorCode;
use serde_json::{Value, json};

use super::sabotage::make_panic;
use super::script::world;
use super::world::World;
use crate::store::PageQuery;

const DAY_MS: u64 = 86_400_000;

fn wait_and_prune(world: &mut World, days: u64) {
    world.wait(days * DAY_MS);
    (0..3).for_each(|_| world.store.database().tidy());
}

#[test]
fn aborted_games_and_unseen_players_who_never_finished_one_are_pruned() {
    let mut world = world(1);
    let (x, o, finished) = world.running_game(Value::Null);
    world.ask(&x, json!({"type": "resign", "game": finished})).unwrap();
    let (visitor, lurker) = (world.person(0), world.person(0));
    world
        .ask(&visitor, json!({"type": "create"}))
        .and_then(|()| world.ask(&visitor, json!({"type": "cancel"})))
        .unwrap();
    let aborted = world.game(&visitor).game;
    [&x, &o, &visitor].into_iter().for_each(|person| world.disconnect(person.socket));

    wait_and_prune(&mut world, 6);
    assert!(world.store.game(aborted).is_some());
    wait_and_prune(&mut world, 2);
    assert!(world.store.game(aborted).is_none());
    wait_and_prune(&mut world, 21);
    assert!(world.store.database().player(visitor.id).unwrap().is_some());
    wait_and_prune(&mut world, 3);
    assert_eq!(world.greet(0, Some(&visitor.token)).err(), Some(ErrorCode::BadToken));
    assert!(world.store.game(finished).is_some());
    assert!(
        [x.id, lurker.id].into_iter().all(|id| world
            .store
            .database()
            .player(id)
            .unwrap()
            .is_some())
    );
}

#[test]
fn a_panic_in_one_game_costs_only_that_game() {
    let mut world = world(1);
    let (broken_x, _, broken) = world.running_game(Value::Null);
    let (x, o, _) = world.running_game(Value::Null);
    world.call(0, |hub| make_panic(hub, broken, false));
    assert_eq!(world.metrics.panics.get(), 1);
    assert_eq!(world.play(&broken_x, 1), Err(ErrorCode::Unavailable));
    assert_eq!(world.metrics.panics.get(), 2);
    assert_eq!(world.ask(&broken_x, json!({"type": "ping"})), Ok(()));
    assert_eq!((world.play(&x, 1), world.play(&o, 4)), (Ok(()), Ok(())));
}

#[test]
fn the_bots_move_for_a_position_that_has_changed_does_not_land() {
    let mut world = world(1);
    let x = world.person(0);
    world.ask(&x, json!({"type": "create", "bot": "easy"})).unwrap();
    let game = world.game(&x).game;
    world.play(&x, 0).unwrap();
    world.ask(&x, json!({"type": "offer", "game": game, "what": "takeback"})).unwrap();
    world.play(&x, 8).unwrap();
    let mut moves_after_each_answer = Vec::new();
    while world.step_bot(0) {
        world.settle();
        moves_after_each_answer.push(world.game(&x).board.moves.len());
    }
    assert_eq!(moves_after_each_answer, [1, 2]);
}

#[test]
fn a_history_pages_evenly_across_the_archive_and_the_journal() {
    let mut world = world(1);
    let (x, o, _) = world.running_game(Value::Null);
    let mut played = Vec::new();
    for round in 0..7 {
        let game = world.game(&x).game;
        played.insert(0, game);
        world.ask(&o, json!({"type": "resign", "game": game})).unwrap();
        if round == 3 {
            world.store.database().archive_or_log();
        }
        [&x, &o].into_iter().for_each(|side| {
            world.ask(side, json!({"type": "offer", "game": game, "what": "rematch"})).unwrap()
        });
        world.play(&x, 0).and_then(|()| world.play(&o, 1)).unwrap();
    }
    let (mut listed, mut query) =
        (Vec::new(), PageQuery { with_private: false, before: None, limit: 2 });
    for _ in 0..4 {
        let page = world.store.database().history(x.id, query).unwrap();
        listed.extend(page.games.iter().map(|game| game.id));
        query.before = page.next;
    }
    assert_eq!((listed, query.before), (played, None));
}
