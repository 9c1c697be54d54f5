//! A tournament's screens, and the keys that must not carry from one to the next.

use noughts_protocol::PlayerId;
use noughts_rules::Variant;
use serde_json::{Value, json};

use super::Window;
use crate::model::samples::{ADA, CUP, cup, fixture, game, id, line};
use crate::model::testing::Rig;
use crate::model::{Action, Answer, Event, Query, Sheet};
use crate::wire::{Played, Tournament};
use crate::{Start, Ticket, Update};

/// Ada is second among this many.
fn class(status: &str, size: u64, changes: Value) -> Value {
    let pupil = |rank: u64| {
        let (id, name) = match rank {
            2 => (ADA, "Ada".into()),
            3 => (PlayerId::from_bits(rank), "小林さくら".repeat(4)),
            _ => (PlayerId::from_bits(rank), format!("Pupil {rank}")),
        };
        let wins = if status == "waiting" { 0 } else { size - rank };
        line(id, &name, json!({"rank": rank, "points": 2 * wins, "wins": wins, "games": size}))
    };
    let mut state = cup(status, changes);
    (state["standings"], state["entrants"]) =
        (Value::from_iter((1..=size).map(pupil)), size.into());
    state
}

fn watching(ticket: Ticket, state: Value) -> Window {
    let mut rig = Rig::among(Start::Watch(Some(ticket)), &[]);
    rig.model.pace();
    rig.hear(state);
    rig.confirm_all();
    Window::on(rig)
}

pub(super) fn gathering() -> Window {
    let changes = json!({"organiser": ADA, "longest_ms": 1_500_000});
    let mut window = watching(Ticket::Tournament(CUP), class("waiting", 5, changes));
    let (base, advice) = ("http://192.168.1.20:7333".into(), "It works on your network.".into());
    window.rig.apply(Event::Host(Update::Link { base, advice, moved: false }));
    window
}

pub(super) fn standings() -> Window {
    let changes = json!({"format": "arena", "minutes": 20, "ends_in_ms": 754_000, "played": 31});
    watching(Ticket::Tournament(CUP), class("playing", 25, changes))
}

pub(super) fn podium() -> Window {
    watching(Ticket::Tournament(CUP), class("over", 5, json!({"played": 20})))
}

pub(super) fn cross_table() -> Window {
    let (mut window, state) = (podium(), class("over", 25, json!({})));
    let [first, last] = [1, 25].map(PlayerId::from_bits);
    let games = json!({"games": [
        {"game": id(1), "x": ADA, "o": first, "winner": "o", "reason": "line"},
        {"game": id(2), "x": first, "o": ADA, "reason": "full"},
        {"game": id(3), "x": last, "o": ADA, "winner": "o", "reason": "abandoned"},
    ]});
    let (state, games) = (Tournament::read(&state).unwrap(), Played::read_page(&games).unwrap().0);
    let query = Query::Results(CUP, Sheet::Cross);
    window.rig.act(Action::Fetch(query.clone()));
    window.rig.apply(Event::Answered(query, Ok(Answer::Results(Box::new(state), games))));
    window
}

fn wall_of(variant: Variant, moves: [&str; 3]) -> Window {
    let changes = json!({"variant": variant, "games": [id(1), id(2), id(3)], "played": 4});
    let mut window = watching(Ticket::Wall(Some(CUP)), class("playing", 25, changes));
    let clock = json!({"initial_ms": 60_000, "increment_ms": 0, "x_ms": 41_000, "o_ms": 8000});
    for (number, moves) in (1..).zip(moves) {
        let changes = json!({"x": {"id": id(7), "name": "Maximiliane Musterfrau"}, "clock": clock});
        window.rig.hear(game(number, variant, moves, changes));
    }
    window.buffer();
    let room = window.view.resized(&window.rig.model).unwrap();
    window.rig.act(room);
    window
}

pub(super) fn wall() -> Window {
    wall_of(Variant::CLASSIC, ["b2", "a1 a2 b1 b2 c1", "b2 a1"])
}

pub(super) fn ultimate_wall() -> Window {
    wall_of(Variant::ULTIMATE, ["d4", "d4 b2", ""])
}

pub(super) fn form() -> Window {
    let mut window = Window::on(Rig::among(Start::Lobby, &[]));
    window.press("zClass 4b\t");
    window
}

#[test]
fn a_tunnels_long_link_keeps_its_code_and_the_entrants_beside_it() {
    let mut window = gathering();
    let base = "https://several-rather-lengthy-words-together.trycloudflare.com".into();
    window.rig.apply(Event::Host(Update::Link { base, advice: String::new(), moved: false }));
    let text = window.text();
    assert!(["████", "Lunch cup", "Ada (you)"].iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn the_form_organises_what_it_shows() {
    let mut window = form();
    window.rig.sent();
    window.press(" \t\t \n");
    let sent = &window.rig.sent()[0];
    let fields = ["name", "format", "private", "minutes"].map(|field| sent[field].clone());
    assert_eq!(json!(fields), json!(["Class 4b", "round_robin", true, null]));
    assert_eq!(sent["clock"]["initial_ms"], 180_000);
}

#[test]
fn finishing_removing_and_a_hosts_quitting_are_asked_about_first() {
    for (keys, question) in [("f", "Call the"), ("jd", "Remove this"), ("q", "for everyone, until")]
    {
        let mut window = gathering();
        window.work(keys);
        assert!(window.text().contains(question), "{keys}");
        assert_eq!(window.rig.sent(), [] as [Value; 0]);
    }
}

#[test]
fn a_host_is_asked_before_quitting_while_others_may_be_reading_the_results() {
    let mut window = gathering();
    window.rig.hear(class("over", 5, json!({"organiser": ADA, "played": 20})));
    window.pause(1000);
    assert!(window.text().contains("Results: http://192.168.1.20:7333/tournament/"));
    window.work("q");
    assert!(window.text().contains("for everyone, until"));
}

#[test]
fn a_bots_level_is_typed_on_an_empty_line() {
    let mut window = gathering();
    window.work("b");
    window.press("hard\n");
    assert_eq!(window.rig.sent()[0]["bot"], "hard");
}

#[test]
fn whoever_withdraws_in_a_game_is_told_that_it_goes_on() {
    let own = |changes| json!({"standings": [line(ADA, "Ada", changes)]});
    let mut window = watching(Ticket::Tournament(CUP), cup("playing", own(json!({"game": id(1)}))));
    window.press("x");
    assert!(window.text().contains("Your game in play goes on"));
    window.rig.hear(cup("playing", own(json!({"game": id(1), "out": "withdrawn"}))));
    assert!(window.text().contains("goes on and counts. Press a."));
}

#[test]
fn a_key_meant_for_the_standings_does_not_move_in_the_game_that_takes_their_place() {
    let mut window = standings();
    window.press("x");
    assert!(window.text().contains("Withdraw?"));
    window.rig.hear(fixture(1, "", json!({})));
    window.press("y\n");
    window.pause(2000);
    assert_eq!(window.rig.sent(), [] as [Value; 0]);
    assert!(window.text().contains("Tournament: Lunch cup"));
    window.press("\n");
    assert_eq!(window.rig.sent()[0]["type"], "move");
}

#[test]
fn the_rest_of_a_line_of_chat_does_nothing_at_the_standings() {
    let mut window = standings();
    window.rig.hear(fixture(1, "", json!({})));
    window.rig.hear(fixture(1, "a1 a2 b1 b2 c1", json!({})));
    window.pause(4000);
    window.press("t");
    for letter in "good, well done".chars() {
        window.press(&letter.to_string());
        window.pause(200);
    }
    assert!(window.rig.model.hall().is_some() && window.rig.model.wall().is_none());
    window.pause(1000);
    window.press("w");
    assert!(window.rig.model.wall().is_some());
}

#[test]
fn without_a_level_a_bot_is_entered_all_the_same() {
    let mut window = gathering();
    window.work("b");
    window.press("\n");
    assert!(window.rig.sent()[0]["bot"].is_string());
}
