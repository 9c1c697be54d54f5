//! Everything that time decides.

use std::time::Duration;

use noughts_protocol::{ErrorCode, Reason};
use serde_json::{Value, json};

use super::script::{clock, world};
use crate::store::simulated::Fault;

#[test]
fn a_flag_falls_when_its_time_is_up_and_not_before() {
    let mut world = world(1);
    let (x, o, _) = world.running_game(clock(10, 2));
    world.wait(4000);
    world.play(&x, 1).unwrap();
    assert_eq!(world.game(&o).clock.map(|clock| (clock.x_ms, clock.o_ms)), Some((8000, 10_000)));
    world.wait(9999);
    assert_eq!(world.ending(&x), None);
    world.wait(1);
    assert_eq!(world.ending(&x), Some(Reason::Timeout));
}

#[test]
fn lag_is_credited_up_to_a_second_a_move_until_the_bank_is_empty() {
    let mut world = world(1);
    let (x, o, _) = world.running_game(clock(60, 0));
    world.call(0, |hub| hub.report_lag(x.socket, Duration::from_secs(5)));
    let mut charged = Vec::new();
    for (own, reply) in [(1, Some(2)), (6, Some(4)), (5, Some(7)), (8, None)] {
        let before = world.game(&x).clock.unwrap().x_ms;
        world.wait(2000);
        world.play(&x, own).unwrap();
        charged.push(before - world.game(&x).clock.unwrap().x_ms);
        reply.into_iter().for_each(|cell| world.play(&o, cell).unwrap());
    }
    assert_eq!(charged, [1000, 1000, 1000, 1700]);
}

#[test]
fn a_change_of_the_system_clock_decides_nothing() {
    let mut world = world(1);
    let (x, _, _) = world.running_game(clock(10, 0));
    world.unix_ms += 400 * 86_400_000;
    world.wait(1000);
    world.unix_ms = 0;
    world.play(&x, 1).unwrap();
    assert_eq!(world.game(&x).clock.unwrap().x_ms, 9000);
}

#[test]
fn after_a_restart_each_clock_waits_for_its_player_up_to_the_grace() {
    let mut world = world(1);
    let (x, o, _) = world.running_game(clock(5, 0));
    world.wait(4000);
    world.crash(0);
    world.wait(3_600_000);
    world.start(0);
    world.wait(20_000);
    let x = world.resume(0, &x);
    assert_eq!(world.game(&x).clock.unwrap().x_ms, 5000);
    world.play(&x, 1).unwrap();
    assert_eq!(world.game(&x).clock.unwrap().running, None);
    world.wait(14_999);
    assert_eq!(world.ending(&x), None);
    world.wait(1);
    let o = world.resume(0, &o);
    assert_eq!((world.ending(&x), world.seen(&o)), (Some(Reason::Timeout), None));
}

#[test]
fn nobody_loses_on_time_while_the_store_is_down() {
    let mut world = world(1);
    let (x, _, _) = world.running_game(clock(2, 0));
    world.wait(1900);
    world.fault = Fault::Fails;
    assert_eq!(world.play(&x, 1), Err(ErrorCode::Unavailable));
    world.wait(60_000);
    assert_eq!(world.call(0, |hub| hub.check_health()), Some(false));
    world.fault = Fault::None;
    world.wait(2000);
    assert_eq!(world.call(0, |hub| hub.check_health()), Some(true));
    assert_eq!((world.play(&x, 1), world.ending(&x)), (Ok(()), None));
}

#[test]
fn a_first_move_not_made_in_thirty_seconds_aborts_a_quick_match() {
    let mut world = world(1);
    let pair = [world.person(0), world.person(0)];
    let (x, o, _) = world.quick_match(pair);
    world.play(&x, 4).unwrap();
    world.wait(29_999);
    assert_eq!(world.ending(&o), None);
    world.wait(1);
    assert_eq!(world.ending(&o), Some(Reason::Aborted));
}

#[test]
fn stalling_an_untimed_quick_match_for_two_minutes_loses_it_to_a_claim() {
    let mut world = world(1);
    let pair = [world.person(0), world.person(0)];
    let (x, o, game) = world.quick_match(pair);
    world.play(&x, 4).and_then(|()| world.play(&o, 0)).unwrap();
    let claim = json!({"type": "claim", "game": game});
    world.wait(119_999);
    assert_eq!(world.ask(&o, claim.clone()), Err(ErrorCode::NotAllowed));
    world.wait(1);
    assert_eq!(world.ask(&x, claim.clone()), Err(ErrorCode::NotAllowed));
    assert_eq!((world.ask(&o, claim), world.ending(&x)), (Ok(()), Some(Reason::Abandoned)));
}

#[test]
fn a_game_without_a_clock_is_aborted_when_untouched_for_14_days_of_uptime() {
    let mut world = world(1);
    let (x, _, _) = world.running_game(Value::Null);
    world.wait((14 * 24 - 1) * 3_600_000);
    world.crash(0);
    world.wait(100 * 3_600_000);
    world.start(0);
    let x = world.resume(0, &x);
    world.wait(3_599_000);
    assert_eq!(world.ending(&x), None);
    world.wait(1000);
    assert_eq!(world.ending(&x), Some(Reason::Aborted));
}

#[test]
fn a_rematch_offer_lapses_after_a_minute_and_the_table_closes_after_five() {
    let mut world = world(1);
    let (x, o, game) = world.running_game(Value::Null);
    world.ask(&x, json!({"type": "resign", "game": game})).unwrap();
    let offer = json!({"type": "offer", "game": game, "what": "rematch"});
    let chat = json!({"type": "chat", "game": game, "text": "again?"});
    world.ask(&x, offer.clone()).unwrap();
    world.wait(59_999);
    assert!(world.game(&o).offers.rematch.is_some());
    world.wait(1);
    assert_eq!(world.game(&o).offers.rematch, None);
    world.wait(239_999);
    assert_eq!(world.ask(&o, chat.clone()), Ok(()));
    world.wait(1);
    assert_eq!(
        (world.ask(&o, chat), world.ask(&o, offer)),
        (Err(ErrorCode::GameOver), Err(ErrorCode::NotAllowed))
    );
}

#[test]
fn dates_follow_the_calendar_again_after_it_has_jumped_ahead_and_back() {
    const YEAR_MS: u64 = 365 * 86_400_000;
    let mut world = world(1);
    let today = world.unix_ms;
    for date in [today + YEAR_MS, today] {
        world.unix_ms = date;
        let (x, _, game) = world.running_game(Value::Null);
        world.ask(&x, json!({"type": "resign", "game": game})).unwrap();
        assert_eq!(world.game(&x).ended_at_ms, Some(date));
    }
}

#[test]
fn the_bot_is_not_charged_for_its_wait_for_a_thread() {
    let mut world = world(1);
    let x = world.person(0);
    world
        .ask(
            &x,
            json!({"type": "create", "variant": "gomoku", "bot": "master", "clock": clock(1, 0)}),
        )
        .unwrap();
    for _ in 0..4 {
        let free = world.game(&x).board.cells.find('.').unwrap();
        world.play(&x, free as u16).unwrap();
        world.wait(60_000);
        assert!(world.step_bot(0));
        world.settle();
    }
    let game = world.game(&x);
    assert_eq!((game.board.moves.len(), game.board.result), (8, None));
    assert!((880..1000).contains(&game.clock.unwrap().o_ms), "{:?}", game.clock);
}
