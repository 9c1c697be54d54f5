//! Organising and entering a tournament, and being taken to its games.

use noughts_protocol::Offer;
use noughts_rules::Level;
use serde_json::{Value, json};

use crate::model::samples::{ADA, BOB, CUP, bot, classic, cup, fixture, id, line};
use crate::model::testing::Rig;
use crate::model::{Action, Deed, Event, Lot, Motion};
use crate::profile::Memory;
use crate::{Error, Opponent, Plan, Play, Start, Ticket};

const WON: &str = "a1 a2 b1 b2 c1";

fn both(ada: Value, bob: Value) -> Value {
    json!({"standings": [line(ADA, "Ada", ada), line(BOB, "Bob", bob)]})
}

/// Ada at the standings of a round robin that she plays in, on the full screen.
fn entrant() -> Rig {
    let mut rig = Rig::among(Start::Join(Ticket::Tournament(CUP)), &[]);
    rig.model.pace();
    rig.hear(cup("playing", both(json!({}), json!({}))));
    rig.confirm_all();
    rig
}

fn kinds(rig: &mut Rig) -> Vec<Value> {
    rig.sent().iter().map(|request| request["type"].clone()).collect()
}

fn drop_link(rig: &mut Rig) {
    rig.apply(Event::Down(Error::new("Lost.")));
    rig.effects.clear();
}

#[test]
fn a_link_shows_the_terms_and_asks_the_name_before_it_enters() {
    let mut rig = Rig::offline();
    rig.model.serve_person();
    rig.apply(Event::Connecting(Start::Join(Ticket::Tournament(CUP))));
    rig.welcome_as(&[], Memory::default(), |account| account.unnamed = true);
    rig.hear(cup("waiting", json!({})));
    assert!(rig.model.hall().is_some() && rig.model.name_in_question().is_some());
    assert_eq!(kinds(&mut rig), ["follow"]);
    rig.act(Action::Introduce(None));
    assert_eq!(rig.sent(), [json!({"type": "enter", "tournament": CUP})]);
}

#[test]
fn a_script_that_comes_too_late_fails_and_a_watcher_never_enters() {
    let mut late = Rig::among(Start::Join(Ticket::Tournament(CUP)), &[]);
    late.hear(cup("playing", json!({})));
    assert!(late.said().starts_with("exit: This round robin has begun"), "{}", late.said());

    let mut watcher = Rig::among(Start::Watch(Some(Ticket::Tournament(CUP))), &[]);
    watcher.hear(cup("waiting", json!({})));
    assert_eq!(kinds(&mut watcher), ["follow"]);
}

#[test]
fn an_entrant_sees_each_result_and_then_the_next_game_or_the_standings() {
    let mut rig = entrant();
    rig.hear(fixture(1, "", json!({})));
    assert_eq!((rig.shown(), rig.said()), (Some((id(1), 0)), String::new()));
    rig.hear(fixture(1, WON, json!({})));
    rig.hear(fixture(2, "", json!({})));
    rig.pass(2000);
    assert_eq!(rig.shown(), Some((id(1), 5)));
    rig.pass(1000);
    assert_eq!(rig.shown(), Some((id(2), 0)));
    rig.hear(fixture(2, WON, json!({})));
    rig.pass(4000);
    assert_eq!(rig.shown(), Some((id(2), 5)));
    rig.pass(1000);
    assert!(rig.model.hall().is_some());
}

#[test]
fn a_game_that_began_during_a_drop_is_gone_to_but_not_again_once_it_is_left() {
    let mut rig = entrant();
    drop_link(&mut rig);
    rig.welcome_as(&[fixture(1, "", json!({}))], Memory::default(), |it| {
        it.tournaments = vec![CUP]
    });
    assert_eq!(rig.shown(), Some((id(1), 0)));
    assert!(kinds(&mut rig).contains(&json!("follow")));
    rig.pass(100);
    rig.act(Action::Back);
    rig.pass(10_000);
    assert!(rig.model.hall().is_some());
}

#[test]
fn someone_in_another_live_game_is_called_and_not_taken_away() {
    let mut rig = entrant();
    rig.act(Action::Play(Play { opponent: Opponent::Friend, ..Play::default() }));
    rig.hear(classic(7, "a1", json!({})));
    rig.hear(fixture(1, "", json!({})));
    assert_eq!(rig.shown(), Some((id(7), 1)));
    assert_eq!(rig.said(), "Your tournament game with Bob has begun, and cannot wait.");
}

#[test]
fn a_person_is_taken_from_a_game_with_the_bot_and_a_script_only_once_it_is_over() {
    for (is_person, shown) in [(true, 1), (false, 7)] {
        let mut rig = entrant();
        if is_person {
            rig.model.serve_person();
        }
        rig.act(Action::Play(Play { opponent: Opponent::Bot(Level::Easy), ..Play::default() }));
        rig.hear(classic(7, "", json!({"o": bot()})));
        rig.hear(fixture(1, "", json!({})));
        assert_eq!(rig.shown(), Some((id(shown), 0)));
        rig.hear(classic(7, WON, json!({"o": bot()})));
        assert_eq!(rig.shown(), Some((id(1), 0)));
    }
}

#[test]
fn a_tournaments_game_allows_no_help_even_against_the_bot_and_a_forfeit_says_what_it_was() {
    let mut rig = entrant();
    rig.hear(fixture(1, "", json!({"o": bot()})));
    rig.sent();
    for deed in [Deed::Hint, Deed::Offer(Offer::Takeback), Deed::BotNow] {
        rig.act(Action::Deed(deed));
    }
    let result = json!({"winner": "o", "reason": "abandoned"});
    rig.hear(fixture(1, "", json!({"o": bot(), "seq": 2, "status": "over", "result": result})));
    rig.act(Action::Deed(Deed::Offer(Offer::Rematch)));
    assert_eq!(rig.sent(), [] as [Value; 0]);
    let table = rig.model.table().unwrap();
    assert_eq!(table.result(), "Easy bot wins. You made no first move.");
    assert_eq!(table.prompt(rig.model.now()), None);
}

#[test]
fn each_lot_follows_from_the_standings() {
    let (free, busy) = (|| json!({}), json!({"game": id(3)}));
    for (ada, bob, lot) in [
        (free(), free(), Lot::AwaitsOpponent),
        (free(), busy, Lot::Bye),
        (json!({"to_play": 0}), free(), Lot::Done),
        (json!({"out": "paused"}), free(), Lot::Paused),
        (json!({"out": "withdrawn"}), free(), Lot::Withdrawn),
        (json!({"out": "removed"}), free(), Lot::Removed),
    ] {
        let mut rig = entrant();
        rig.hear(cup("playing", both(ada, bob)));
        assert_eq!(rig.model.hall().unwrap().lot(), lot);
    }
}

#[test]
fn someone_who_loses_their_line_knows_whether_they_withdrew_or_were_removed() {
    for (left, lot) in [("withdrawn", Lot::Withdrawn), ("removed", Lot::Removed)] {
        let mut rig = entrant();
        rig.hear(cup("playing", json!({"left": left})));
        assert_eq!(rig.model.hall().unwrap().lot(), lot);
    }
}

#[test]
fn a_request_that_was_cut_off_is_settled_by_the_next_state() {
    for (motion, status, resent, told) in [
        (Motion::Begin, "playing", false, false),
        (Motion::Begin, "waiting", false, true),
        (Motion::Enter, "waiting", true, false),
    ] {
        let mut rig = Rig::among(Start::Watch(Some(Ticket::Tournament(CUP))), &[]);
        rig.hear(cup("waiting", json!({})));
        rig.act(Action::Tournament(CUP, motion));
        drop_link(&mut rig);
        rig.welcome_as(&[], Memory::default(), |_| {});
        rig.hear(cup(status, json!({})));
        assert_eq!(rig.said().contains("was cut off"), told, "{motion:?} {status}");
        assert_eq!(kinds(&mut rig).contains(&json!("enter")), resent, "{motion:?} {status}");
    }
}

#[test]
fn one_wish_makes_one_tournament_wherever_the_link_is_cut() {
    for was_made in [true, false] {
        let mut rig = Rig::among(Start::Lobby, &[]);
        let plan = Plan { name: "Lunch cup".parse().ok(), ..Plan::default() };
        rig.act(Action::Organise(plan.clone()));
        rig.act(Action::Organise(plan));
        assert_eq!(kinds(&mut rig), ["organise"]);
        drop_link(&mut rig);
        rig.welcome_as(&[], Memory::default(), |it| it.tournaments.extend(was_made.then_some(CUP)));
        assert_eq!(kinds(&mut rig), [if was_made { "follow" } else { "organise" }]);
        rig.hear(cup("waiting", json!({"organiser": ADA})));
        assert!(rig.model.hall().is_some() && !kinds(&mut rig).contains(&json!("organise")));
    }
}
