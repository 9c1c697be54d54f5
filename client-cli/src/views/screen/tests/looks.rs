//! Snapshots hold text only, so they also show that nothing is told by colour alone.

use std::time::Duration;

use insta::assert_snapshot;
use noughts_bot::Bot;
use noughts_rules::{Record, Variant};
use ratatui::style::Color;
use serde_json::json;
use unicode_width::UnicodeWidthChar;

use super::{View, Window, friends, tournaments, truth};
use crate::model::samples::{ADA, BOB, bot, classic, game, id};
use crate::model::testing::Rig;
use crate::model::{Action, Answer, Event, Query, Verdicts};
use crate::wire::{History, Leaderboard, Profile};
use crate::{Play, Start, Update};

const ULTIMATE_MOVES: &str = "d4 b2 e4 e2 f4 h2 a4 a2";

pub(super) fn lobby() -> Window {
    let mut rig = Rig::start(Start::Lobby, None);
    let seat = |name| json!({"id": BOB, "name": name, "rating": 1612});
    rig.hear(json!({
        "type": "lobby", "online": 5, "seeks": [{"variant": "ultimate", "count": 1}],
        "open": [{"game": id(1), "variant": "gomoku", "clock": {"initial_ms": 180_000}, "x": seat("小林さくら"), "watchers": 0}],
        "live": [{"game": id(2), "variant": "classic", "x": seat("Bob"), "o": bot(), "watchers": 3}],
    }));
    Window::on(rig)
}

fn seeking() -> Window {
    let mut rig = Rig::start(Start::Play(Play::default()), None);
    rig.hear(json!({"type": "seeking", "variant": "classic", "bot_in_ms": 10_000}));
    rig.wait(2500);
    Window::on(rig)
}

fn inviting() -> Window {
    let mut rig = Rig::at(classic(1, "", json!({"status": "waiting", "o": null, "private": true})));
    rig.hear(json!({"type": "created", "game": id(1), "invite": "K7M2QX9A", "url": "http://a"}));
    let base = "https://several-rather-lengthy-words-together.trycloudflare.com".into();
    rig.apply(Event::Host(Update::Link {
        base,
        advice: "It works from anywhere.".into(),
        moved: false,
    }));
    Window::on(rig)
}

fn playing() -> Window {
    let mut rig = Rig::at(classic(
        1,
        "b2 a1 c3 c1",
        json!({
            "o": {"id": BOB, "name": "小林さくら".repeat(4), "rating": 1480, "provisional": true, "program": true},
            "clock": {"initial_ms": 60_000, "increment_ms": 2000, "x_ms": 9000, "o_ms": 61_000, "running": "x"},
            "offers": {"draw": "o"}, "rated": true, "score": {"x": 2, "o": 1, "draws": 1},
        }),
    ));
    rig.hear(json!({"type": "presence", "game": id(1), "x": "here", "o": "away", "watchers": 2}));
    let from = json!({"id": ADA, "name": "Ada"});
    rig.hear(json!({"type": "chat", "game": id(1), "from": from, "text": "Good luck!", "spectator": false}));
    rig.wait(1250);
    Window::on(rig)
}

fn won() -> Window {
    let mut rig = Rig::at(classic(1, "", json!({})));
    rig.hear(classic(1, "a1 b1 b2 c1 c3", json!({"score": {"x": 1, "o": 0, "draws": 0}})));
    Window::on(rig)
}

fn ultimate() -> Window {
    let mut window = Window::on(Rig::at(game(1, Variant::ULTIMATE, ULTIMATE_MOVES, json!({}))));
    window.work("l");
    window
}

fn largest() -> Window {
    Window::on(Rig::at(game(1, "20x20x5".parse().unwrap(), "a1 t20 j10 k10", json!({"o": bot()}))))
}

fn leaderboard() -> Window {
    let (mut window, query) = (lobby(), Query::Leaderboard(Variant::CLASSIC));
    window.press("r");
    let top = Leaderboard::read(&json!({"variant": "classic", "players": [
        {"id": ADA, "name": "Ada", "tag": "p4t9", "rating": 1710, "games": 31},
        {"id": BOB, "name": "Ada", "tag": "h3n8", "program": true, "rating": 1655, "games": 204},
    ], "provisional": [{"id": id(7), "name": "Cy", "rating": 1662, "games": 1}]}));
    window.rig.apply(Event::Answered(query, Ok(Answer::Leaderboard(top.unwrap()))));
    window
}

fn profile() -> Window {
    let (mut window, query) = (lobby(), Query::Player { id: ADA.into(), trail: Vec::new() });
    window.press("g");
    let rating = json!({"variant": "classic", "rating": 1662, "deviation": 290, "provisional": true, "games": 1});
    let seat = json!({"id": ADA, "name": "Ada", "rating_change": 162});
    let games = [
        classic(1, "a1 a2 b1 b2 c1", json!({"x": seat, "ended_at_ms": 1_800_000_000_000_u64})),
        classic(
            2,
            "a1 a2 b1 b2 c3 c2",
            json!({"private": true, "ended_at_ms": 1_700_000_000_000_u64}),
        ),
    ];
    let profile = Profile::read(&json!({"id": ADA, "name": "Ada", "ratings": [rating]}));
    let answer = Answer::Player(
        profile.unwrap(),
        History::read(&json!({"games": games, "next": "2"})).unwrap(),
        None,
    );
    window.rig.apply(Event::Answered(query, Ok(answer)));
    window
}

fn review() -> Window {
    let record = Record::parse(b"X: Ada\nO: Bob\n1. b2 b1 2. a1 c3 3. a3 a2 4. c1").unwrap();
    let (mut rig, game) = (Rig::offline(), record.position.clone());
    rig.act(Action::Show { record: Box::new(record), review: true });
    let review = Bot::new().review(&game, Duration::from_secs(10), |_, _| {});
    rig.apply(Event::Verdicts(game, Verdicts::Ready(review)));
    Window::on(rig)
}

fn help() -> Window {
    let mut window = largest();
    window.press("?");
    window
}

fn rules() -> Window {
    let mut window = ultimate();
    window.work("r");
    window
}

type Screen = (&'static str, fn() -> Window);

const SCREENS: [Screen; 26] = [
    ("lobby", lobby),
    ("seeking", seeking),
    ("inviting", inviting),
    ("playing", playing),
    ("won", won),
    ("ultimate", ultimate),
    ("largest", largest),
    ("leaderboard", leaderboard),
    ("profile", profile),
    ("review", review),
    ("help", help),
    ("rules", rules),
    ("unsent", truth::unsent),
    ("long_rows", truth::long_rows),
    ("own_games", friends::own_games),
    ("challenged", friends::challenged),
    ("people", friends::people),
    ("guest_link", friends::guest_link),
    ("between_games", friends::between_games),
    ("tournament_form", tournaments::form),
    ("tournament_gathering", tournaments::gathering),
    ("tournament_standings", tournaments::standings),
    ("tournament_podium", tournaments::podium),
    ("tournament_cross_table", tournaments::cross_table),
    ("tournament_wall", tournaments::wall),
    ("tournament_ultimate_wall", tournaments::ultimate_wall),
];

#[test]
fn each_screen_at_80_by_24() {
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        for (name, open) in SCREENS {
            assert_snapshot!(name, open().text());
        }
        assert_snapshot!("roomy", Window { size: (120, 40), ..won() }.text());
    });
}

#[test]
fn every_window_shows_the_screen_or_a_size_that_does() {
    let has_hints =
        |text: &str| ["? keys", "Esc close", "Esc cancel"].iter().any(|hint| text.contains(hint));
    for (name, open) in SCREENS {
        let mut window = open();
        for width in [0, 1, 20, 59, 60, 67, 75, 81, 150] {
            for height in [0, 1, 19, 20, 22, 23, 50] {
                window.size = (width, height);
                let text = window.text().replace("\n|", " ");
                if let Some((_, advice)) = text.split_once("Make it ").filter(|_| width >= 60) {
                    let (width, height) =
                        advice.split(' ').next().unwrap().split_once('x').unwrap();
                    window.size = (width.parse().unwrap(), height.parse().unwrap());

                    assert!(has_hints(&window.text()), "{name} at {:?}", window.size);
                } else if width >= 60 && height > 0 {
                    assert!(has_hints(&text), "{name} at {width}x{height}");
                } else if width >= 20 && height >= 19 {
                    assert!(text.contains("small"), "{name} at {width}x{height}");
                }
            }
        }
    }
}

#[test]
fn in_plain_characters_no_screen_has_a_sign_of_doubtful_width() {
    for (name, open) in SCREENS {
        let mut window = open();
        window.view.ascii = true;
        let text = window.text();
        assert_eq!(text.chars().find(|sign| sign.width() != sign.width_cjk()), None, "{name}");
    }
}

#[test]
fn every_board_fits_80_by_24() {
    for (rows, cols) in (3..=20).flat_map(|rows| (3..=20).map(move |cols| (rows, cols))) {
        let variant = Variant::k_in_a_row(rows, cols, 3).unwrap();
        let text = Window::on(Rig::at(game(1, variant, "a1 b1", json!({})))).text();
        assert!(text.contains("Your move") && text.contains(&format!("{rows:>2}")), "{variant}");
    }
}

#[test]
fn no_color_changes_nothing_but_the_colours() {
    let coloured = |window: &mut Window| {
        window
            .buffer()
            .content
            .iter()
            .any(|cell| (cell.fg, cell.bg) != (Color::Reset, Color::Reset))
    };
    let (mut with, mut without) = (playing(), Window { view: View::new(false), ..playing() });
    assert!(coloured(&mut with) && !coloured(&mut without));
    assert_eq!(with.text(), without.text());
}

#[test]
fn only_a_running_clock_or_a_message_wakes_the_screen() {
    let wake =
        |window: Window| window.view.wake(&window.rig.model).map(|at| at - window.rig.model.now());
    assert_eq!([wake(lobby()), wake(largest()), wake(inviting())], [None; 3]);
    assert_eq!(wake(playing()), Some(Duration::from_millis(51)));
}

#[test]
fn an_ultimate_game_that_was_given_up_invites_no_move() {
    let text = |changes| Window::on(Rig::at(game(1, Variant::ULTIMATE, "e5 f5", changes))).text();
    let resigned = json!({"status": "over", "result": {"winner": "x", "reason": "resigned"}});
    assert!(text(json!({})).contains('•') && text(json!({})).contains('┏'));
    assert!(!text(resigned).contains(['•', '┏']));
}

#[test]
fn a_host_s_new_address_stays_on_screen_until_the_opponent_is_back() {
    let mut window = Window::on(Rig::at(classic(1, "b2", json!({}))));
    let presence =
        |o| json!({"type": "presence", "game": id(1), "x": "here", "o": o, "watchers": 0});
    window.rig.hear(presence("away"));
    let (base, advice) = ("https://new.example".into(), String::new());
    window.rig.apply(Event::Host(Update::Link { base, advice, moved: true }));
    let mut lingers = |o| {
        window.rig.hear(presence(o));
        window.text();
        window.rig.wait(60_000);
        let shown = window.text().contains("New address: https://new.example");
        assert_eq!(window.view.wants_mouse(&window.rig.model), !shown);
        shown
    };
    assert_eq!(["gone", "here", "away"].map(&mut lingers), [true, false, false]);
}
