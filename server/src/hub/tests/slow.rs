//! What takes days: slow games, invites that wait, and chat that is kept. Each holds for one node and for two.

use noughts_protocol::{ErrorCode, GameId, Reason, ServerMessage};
use noughts_rules::Mark;
use serde_json::{Value, json};

use super::script::{Person, clock, world, world_with};
use super::world::World;
use crate::hub::Settings;
use crate::hub::parts::Parts;
use crate::store::{Answer, Question};

const HOUR: u64 = 3_600_000;
const DAY: u64 = 24 * HOUR;

fn arrive(world: &mut World, node: usize, again: Option<&Person>) -> Person {
    let token = again.map(|person| &person.token);
    world.hello(node % world.nodes.len(), json!({"features": ["games"], "token": token})).unwrap()
}

/// X has challenged O to two days a move, and these cells have been played.
fn slow_game(world: &mut World, cells: &[u16]) -> (Person, Person, GameId) {
    let (x, o) = (arrive(world, 0, None), arrive(world, 1, None));
    world.ask(&x, json!({"type": "create", "days": 2, "opponent": o.id})).unwrap();
    let game = world.game(&o).game;
    world.ask(&o, json!({"type": "join", "game": game})).unwrap();
    for (person, &cell) in [&x, &o].into_iter().cycle().zip(cells) {
        world.play(person, cell).unwrap();
    }
    (x, o, game)
}

fn leave(world: &mut World, people: &[&Person]) {
    people.iter().for_each(|person| world.disconnect(person.socket));
    world.settle();
}

fn restart(world: &mut World) {
    for node in 0..world.nodes.len() {
        let dead = world.crash(node).unwrap();
        world.store.declare_dead(dead, world.time);
        world.start(node);
    }
    world.settle();
}

fn is_in_memory(world: &World) -> bool {
    let is_busy = |parts: &Parts| !parts.tables.is_empty() || !parts.players.is_empty();
    world.nodes.iter().flatten().any(|node| is_busy(&node.hub.parts))
}

/// Takes the calls made so far, as whether each is for this person, and its kind.
fn calls(world: &mut World, person: &Person) -> Vec<(bool, String)> {
    let kind = |payload| {
        serde_json::from_str::<Value>(payload).unwrap()["kind"].as_str().unwrap().to_owned()
    };
    std::mem::take(&mut world.calls)
        .iter()
        .map(|call| (call.player == person.id, kind(&call.payload)))
        .collect()
}

#[test]
fn a_slow_game_is_in_no_memory_until_it_is_due_and_then_ends_on_time_by_itself() {
    for (nodes, cells, winner, reason) in [
        (1, &[0, 3][..], Some(Mark::O), Reason::Timeout),
        (2, &[0, 3], Some(Mark::O), Reason::Timeout),
        (1, &[0], None, Reason::Aborted),
    ] {
        let mut world = world(nodes);
        let (x, o, game) = slow_game(&mut world, cells);
        leave(&mut world, &[&x, &o]);
        world.wait(DAY);
        assert!(!is_in_memory(&world));
        restart(&mut world);
        assert!(!is_in_memory(&world));
        world.wait(DAY - 1000);
        assert_eq!(world.store.game(game).unwrap().ending, None);
        world.wait(2000);
        let ending = world.store.game(game).unwrap().ending.expect("an ending");
        assert_eq!((ending.winner, ending.reason), (winner, reason));
        assert_eq!(calls(&mut world, &x), [(true, "over".into()), (false, "over".into())]);
        world.wait(HOUR);
        assert!(!is_in_memory(&world));
    }
}

#[test]
fn one_that_is_due_just_after_a_start_ends_on_time_too() {
    let mut world = world(1);
    let (x, o, game) = slow_game(&mut world, &[0, 3]);
    leave(&mut world, &[&x, &o]);
    world.wait(2 * DAY - 10 * 60_000);
    restart(&mut world);
    world.wait(10 * 60_000 + 1);
    assert!(world.store.game(game).unwrap().is_over());
}

#[test]
fn a_private_invite_waits_14_days_and_an_open_one_with_a_clock_one() {
    for (nodes, private, days) in [(1, true, 14), (2, true, 14), (1, false, 1)] {
        let mut world = world(nodes);
        let host = arrive(&mut world, 0, None);
        world
            .ask(&host, json!({"type": "create", "private": private, "clock": clock(60, 0)}))
            .unwrap();
        let game = world.game(&host).game;
        leave(&mut world, &[&host]);
        world.wait(days * DAY - 1000);
        assert!(!world.store.game(game).unwrap().is_over());
        world.wait(2000);
        assert!(world.store.game(game).unwrap().is_aborted());
    }
}

#[test]
fn only_someone_who_is_not_looking_is_called_and_only_once() {
    for nodes in [1, 2] {
        let mut world = world(nodes);
        let (x, o, _) = slow_game(&mut world, &[0, 3]);
        assert_eq!(calls(&mut world, &o), []);
        world.ask(&o, json!({"type": "look", "on": false})).unwrap();
        world.play(&x, 1).unwrap();
        assert_eq!(calls(&mut world, &o), [(true, "turn".into())]);
        leave(&mut world, &[&x]);
        // An older client cannot show the game, so it does not count as looking.
        world.resume(0, &x);
        world.play(&o, 4).unwrap();
        assert_eq!(calls(&mut world, &x), [(true, "turn".into())]);
    }
}

#[test]
fn a_socket_that_was_already_dead_does_not_cost_its_player_the_call() {
    let mut world = world(1);
    let (x, o, _) = slow_game(&mut world, &[0]);
    world.wait(15_000);
    [&x, &o].into_iter().for_each(|person| _ = world.call(0, |hub| hub.went_silent(person.socket)));
    assert_eq!(calls(&mut world, &o), [(true, "turn".into())]);
}

#[test]
fn stalling_a_rated_game_without_a_clock_loses_it_whatever_is_offered_meanwhile() {
    let mut world = world(1);
    let (x, o) = (arrive(&mut world, 0, None), arrive(&mut world, 0, None));
    world.ask(&x, json!({"type": "create", "rated": true})).unwrap();
    let game = world.game(&x).game;
    world.ask(&o, json!({"type": "join", "game": game})).unwrap();
    [(&x, 0), (&o, 3)].into_iter().for_each(|(person, cell)| world.play(person, cell).unwrap());
    world.wait(13 * DAY);
    world.ask(&x, json!({"type": "offer", "game": game, "what": "draw"})).unwrap();
    world.wait(DAY);
    assert_eq!(world.ending(&o), Some(Reason::Timeout));
}

#[test]
fn a_newcomer_who_is_away_for_a_month_of_a_slow_game_is_not_pruned() {
    let mut world = world(1);
    let host = arrive(&mut world, 0, None);
    world.ask(&host, json!({"type": "create", "days": 14, "mark": "o"})).unwrap();
    let game = world.game(&host).game;
    leave(&mut world, &[&host]);
    world.wait(13 * DAY);
    let guest = arrive(&mut world, 0, None);
    world.ask(&guest, json!({"type": "join", "game": game})).unwrap();
    world.wait(13 * DAY);
    world.play(&guest, 4).unwrap();
    world.wait(7 * DAY);
    (0..10).for_each(|_| world.store.database().tidy());
    let host = arrive(&mut world, 0, Some(&host));
    world.play(&host, 0).unwrap();
}

#[test]
fn further_invites_leave_half_of_the_server_s_room_to_first_games() {
    let mut world = world_with(1, Settings { max_games: 4, ..Settings::default() });
    let (greedy, other) = (arrive(&mut world, 0, None), arrive(&mut world, 0, None));
    let mut create =
        |person, days: Option<u8>| world.ask(person, json!({"type": "create", "days": days}));
    let answers =
        [(&greedy, None), (&greedy, None), (&greedy, None), (&greedy, Some(1)), (&other, None)];
    assert_eq!(
        answers.map(|(person, days)| create(person, days)),
        [Ok(()), Ok(()), Err(ErrorCode::Unavailable), Ok(()), Ok(())]
    );
}

#[test]
fn a_proposal_and_a_line_reach_a_player_who_came_back_days_after_the_end() {
    for nodes in [1, 2] {
        let mut world = world(nodes);
        let (x, o, game) = slow_game(&mut world, &[0, 3, 1, 4, 2]);
        leave(&mut world, &[&x, &o]);
        world.wait(6 * DAY);
        let (x, o) = (arrive(&mut world, 0, Some(&x)), arrive(&mut world, 1, Some(&o)));
        world.ask(&x, json!({"type": "chat", "game": game, "text": "Again?"})).unwrap();
        world.ask(&x, json!({"type": "propose", "game": game, "days": 1})).unwrap();
        let inbox = &world.sockets[&o.socket].inbox;
        assert!(inbox.iter().any(|message| matches!(message, ServerMessage::KeptChat { .. })));
        assert_eq!(world.game(&o).proposal.and_then(|proposal| proposal.days), Some(1));
        world.wait(7 * DAY);
        let agree = json!({"type": "propose", "game": game, "days": 1});
        assert_eq!(world.ask(&o, agree), Err(ErrorCode::NotAllowed));
    }
}

#[test]
fn chat_is_kept_while_its_game_lasts_and_seven_days_more() {
    let mut world = world(1);
    let (x, o, game) = slow_game(&mut world, &[]);
    world.ask(&x, json!({"type": "chat", "game": game, "text": "Hello"})).unwrap();
    let lines_after = |world: &mut World, ms| {
        world.wait(ms);
        (0..10).for_each(|_| world.store.database().tidy());
        let answer = world.store.database().answer(&Question::Chat(vec![game]));
        let Ok(Answer::Chat(lines)) = answer else { panic!("{answer:?}") };
        lines.len()
    };
    for (person, cell) in [&x, &o].into_iter().cycle().zip([0, 3, 1, 4, 2]) {
        assert_eq!(lines_after(&mut world, 2 * DAY - HOUR), 1);
        world.play(person, cell).unwrap();
    }
    assert_eq!([7 * DAY - HOUR, 2 * HOUR].map(|ms| lines_after(&mut world, ms)), [1, 0]);
}
