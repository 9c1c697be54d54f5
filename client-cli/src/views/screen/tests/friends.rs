//! The screens and keys of several games, and of people.

use crossterm::event::Event as Input;
use noughts_protocol::HandoverCode;
use serde_json::{Value, json};

use super::Window;
use crate::model::samples::{ADA, BOB, bot, classic, id};
use crate::model::testing::Rig;
use crate::model::{Answer, Effect, Event, Query};
use crate::wire::Versus;
use crate::{Start, Update};

const X_WINS: &str = "a1 a2 b1 b2 c1";

fn challenge() -> Value {
    let from = json!({"id": BOB, "name": "Bartholomew of Longbourn", "tag": "p4t9"});
    let changes = json!({
        "seq": 0, "status": "waiting", "x": from, "o": null, "for": {"id": ADA, "name": "Ada"},
        "days": 3, "rated": true, "series": {"best_of": 3, "number": 1},
    });
    classic(4, "", changes)
}

pub(super) fn own_games() -> Window {
    let slow = |number, moves, hours: u64| {
        classic(number, moves, json!({"days": 3, "due_in_ms": hours * 3_600_000}))
    };
    let invite = classic(5, "", json!({"status": "waiting", "o": null}));
    let games = [
        slow(1, "", 72),
        slow(2, "b2", 30),
        slow(3, "", 1),
        challenge(),
        invite,
        classic(6, "", json!({"o": bot()})),
    ];
    let mut rig = Rig::among(Start::Lobby, &games);
    let from = json!({"id": BOB, "name": "Bob"});
    rig.hear(json!({"type": "chat", "game": id(1), "from": from, "text": "Your go", "at_ms": 1}));
    rig.recall(&[classic(7, "a1 a2 b1 b2 c3 c2", json!({"ended_at_ms": 5}))]);
    rig.hear(json!({"type": "lobby", "online": 1, "seeks": [], "open": [], "live": []}));
    let mut window = Window::on(rig);
    window.text();
    window.rig.wait(30_000);
    window
}

pub(super) fn challenged() -> Window {
    let mut window = Window::on(Rig::among(Start::Lobby, &[challenge()]));
    window.press("\n");
    let versus = Versus::read(&json!({"wins": 12, "draws": 3, "losses": 9})).unwrap();
    window.rig.apply(Event::Answered(Query::Versus(BOB), Ok(Answer::Versus(versus))));
    window
}

pub(super) fn people() -> Window {
    let mut window = Window::on(Rig::among(Start::Lobby, &[]));
    window.press("f");
    window.rig.hear(json!({"type": "players", "players": [
        {"id": BOB, "name": "Bob", "tag": "p4t9", "online": false, "met": true},
        {"id": id(7), "name": "Bob", "tag": "h3n8", "online": true, "program": true, "game": id(1)},
    ]}));
    window.rig.confirm_all();
    window
}

pub(super) fn guest_link() -> Window {
    let mut window = Window::on(Rig::among(Start::Lobby, &[classic(1, "b2 a1", json!({}))]));
    let base = "https://several-rather-lengthy-words-together.trycloudflare.com".into();
    window.rig.apply(Event::Host(Update::Link { base, advice: String::new(), moved: false }));
    window.work("g");
    window
        .rig
        .apply(Event::Answered(Query::Guest(BOB), Ok(Answer::Code(HandoverCode::new(BOB, 7)))));
    window
}

pub(super) fn between_games() -> Window {
    let series =
        |number, x| json!({"best_of": 3, "number": number, "score": {"x": x, "o": 0, "draws": 0}});
    let mut rig = Rig::among(Start::Lobby, &[classic(1, "", json!({"series": series(1, 0)}))]);
    rig.hear(classic(1, X_WINS, json!({"series": series(1, 1), "next": id(2)})));
    rig.hear(classic(2, "", json!({"series": series(2, 1)})));
    Window::on(rig)
}

#[test]
fn no_key_meant_for_a_finished_board_lands_on_the_next() {
    let mut window = between_games();
    window.press("5\n");
    window.work("ry");
    window.rig.pass(1000);
    window.press("5\nd");
    assert_eq!((window.rig.shown(), window.rig.sent()), (Some((id(2), 0)), vec![]));
    window.rig.pass(500);
    window.press("5\n");
    assert_eq!(window.rig.sent()[0]["game"], json!(id(2)));
}

#[test]
fn a_challenge_starts_from_the_lobbys_terms_and_takes_more() {
    let mut window = people();
    window.press("\x1bmmmmmmuf");
    window.rig.hear(json!({"type": "players", "players": [{"id": BOB, "name": "Bob"}]}));
    window.rig.sent();
    window.press("c");
    assert!(window.text().contains("classic 3d rated"));
    window.press("gomoku bo5\n");
    let create = json!({
        "type": "create", "variant": "gomoku", "mark": "x", "starter": "winner", "private": true,
        "opponent": BOB, "days": 3, "rated": true, "best_of": 5,
    });
    assert_eq!(window.rig.sent(), [create]);
}

#[test]
fn blocking_asks_first_and_unblocking_does_not() {
    let mut window = people();
    for (keys, on) in [("by", true), ("b", false)] {
        window.work(keys);
        assert_eq!(window.rig.sent(), [json!({"type": "block", "player": BOB, "on": on})]);
        window.rig.confirm_all();
        assert_eq!(window.text().contains("you have met, blocked"), on);
    }
}

#[test]
fn a_pasted_sign_in_link_goes_to_its_own_server_only() {
    let mut window = Window::on(Rig::among(Start::Lobby, &[]));
    let code = HandoverCode::new(BOB, 7).expose();
    window
        .send(Input::Paste(format!("<https://other.example/ttt/game/{}#handover={code}>", id(1))));
    window.press("\n");
    assert!(window.rig.sent().is_empty());
    assert!(window.rig.effects.iter().any(|effect| {
        matches!(effect, Effect::Travel(to, Start::SignIn(_)) if to.to_string() == "https://other.example/ttt")
    }));
}

#[test]
fn a_sign_in_link_can_be_pasted_at_a_table_whose_server_has_gone() {
    let mut window = Window::on(Rig::among(Start::Lobby, &[classic(1, "", json!({}))]));
    window.rig.apply(Event::Down(crate::Error::new("Lost.")));
    let code = HandoverCode::new(ADA, 7).expose();
    window.send(Input::Paste(format!("https://other.example/#handover={code}")));
    window.press("\n");
    assert!(window.rig.effects.iter().any(|effect| matches!(effect, Effect::Travel(..))));
}

#[test]
fn a_new_game_against_the_bot_asks_before_it_ends_one_with_a_move_in_it() {
    for (moves, keys, made) in [("", "b", 1), ("b2 a1", "bn", 0), ("b2 a1", "by", 1)] {
        let practice = classic(1, moves, json!({"o": bot()}));
        let mut window = Window::on(Rig::among(Start::Lobby, &[practice]));
        window.press("\x1b");
        window.work(keys);
        assert_eq!(window.rig.sent().len(), made, "{keys}");
    }
}

#[test]
fn to_abort_a_later_game_of_a_match_is_called_giving_the_match_up() {
    let mut window = between_games();
    window.rig.pass(3000);
    window.text();
    window.rig.pass(500);
    window.press("x");
    assert!(window.text().contains("Give up the whole match?"));
    let score = json!({"x": 1, "o": 0, "draws": 0});
    let series = json!({"best_of": 3, "number": 2, "score": score, "over": true, "winner": BOB});
    let left = json!({"status": "over", "result": {"reason": "aborted"}, "series": series});
    window.rig.hear(classic(2, "", left));
    assert_eq!(
        crate::views::commentary::status(window.rig.model.table().unwrap()),
        "The game was aborted. Leaving a game gives up its match. Bob wins the match."
    );
}

#[test]
fn a_call_stays_in_view_while_a_line_is_typed() {
    let invite = classic(2, "", json!({"seq": 0, "status": "waiting", "o": null}));
    let mut window = Window::on(Rig::among(Start::Lobby, &[classic(1, "", json!({})), invite]));
    window.work("a");
    window.press("thel");
    window.rig.hear(classic(2, "", json!({})));
    window.press("lo");
    assert!(window.text().contains("Bob has joined your game."));
}
