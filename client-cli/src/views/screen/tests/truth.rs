//! What the screen says when the link, the server or the people are not as they were.

use noughts_protocol::MarkChoice;
use noughts_rules::Variant;
use serde_json::{Value, json};

use super::Window;
use crate::model::samples::{ADA, BOB, bot, classic, game, id, read};
use crate::model::testing::Rig;
use crate::model::{Action, Answer, Effect, Event, Query};
use crate::wire::{Leaderboard, Profile};
use crate::{Error, Play, Start, Update};

const X_WINS: &str = "a1 a2 b1 b2 c1";

fn timed() -> Value {
    let clock = json!({"initial_ms": 60_000, "x_ms": 30_000, "o_ms": 50_000, "running": "x"});
    classic(1, "b2 a1", json!({"clock": clock}))
}

fn at(state: Value) -> Window {
    let mut window = Window::on(Rig::among(Start::Lobby, &[state]));
    window.rig.confirm_all();
    window
}

fn cut(window: &mut Window) {
    window.rig.apply(Event::Down(Error::new("The server has stopped.")));
}

/// The screen's words, whatever rows they fell on, from this column to the right.
fn words_from(window: &mut Window, column: usize) -> String {
    let text = window.text();
    let rows = text.lines().map(|row| String::from_iter(row.chars().skip(column + 1)));
    Vec::from_iter(rows).join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn unsent() -> Window {
    let mut window = at(timed());
    window.pause(2000);
    cut(&mut window);
    window.press("9\n");
    window.pause(90_000);
    window
}

pub(super) fn long_rows() -> Window {
    let mut window = Window::on(Rig::among(Start::Lobby, &[]));
    let host =
        json!({"id": BOB, "name": "Bartholomew of Longbourn", "tag": "p4t9", "rating": 1612});
    let clock = json!({"initial_ms": 10_800_000, "increment_ms": 60_000});
    window.rig.hear(json!({"type": "lobby", "online": 3, "open": [
        {"game": id(1), "variant": "20x20x10", "clock": clock, "best_of": 9, "rated": true, "x": host},
        {"game": id(2), "variant": "misere", "starter": "winner", "o": {"id": id(7), "name": "Cy"}},
    ]}));
    window
}

#[test]
fn offline_the_clocks_stand_in_doubt_and_a_move_is_not_taken_for_made() {
    let mut window = unsent();
    let text = window.text();
    for shown in ["0:28?", "0:50?", "?x?", "Last move: O a1", "The server has stopped."] {
        assert!(text.contains(shown), "no {shown} in\n{text}");
    }
    assert_eq!(window.view.wake(&window.rig.model), None);
}

#[test]
fn the_movers_clock_stops_with_the_move_and_has_run_on_if_that_is_refused() {
    let mut window = at(timed());
    window.press("9\n");
    window.pause(5000);
    assert!(window.text().contains("0:30?"));
    window.rig.refuse("not_allowed", "No.");
    assert!(window.text().contains("0:25\n"));
}

#[test]
fn a_request_that_was_cut_off_is_settled_by_what_the_server_then_says() {
    for (unfinished, failed) in [(vec![timed()], true), (vec![], false)] {
        let mut window = at(timed());
        window.work("xy");
        cut(&mut window);
        window.rig.welcome_to(&unfinished, true, Some(0));
        assert_eq!(window.rig.said().contains("Giving up the game was cut off"), failed);
    }
}

#[test]
fn a_game_that_is_being_made_is_asked_for_once() {
    let mut window = Window::on(Rig::among(Start::Lobby, &[]));
    window.work("oo");
    assert_eq!(window.rig.sent().len(), 1);
    assert!(window.text().contains("Making the game..."));
}

#[test]
fn a_seek_ends_in_the_open_game_that_it_found_even_across_a_drop() {
    for drops in [false, true] {
        let mut rig = Rig::among(Start::Play(Play::default()), &[]);
        rig.hear(json!({"type": "seeking", "variant": "classic"}));
        rig.confirm_all();
        if drops {
            rig.apply(Event::Down(Error::new("Lost.")));
            rig.welcome_to(&[classic(4, "", json!({}))], true, Some(0));
        } else {
            rig.hear(json!({"type": "cancelled", "found": id(4)}));
            rig.hear(classic(4, "", json!({})));
        }
        assert_eq!((rig.shown(), rig.sent()), (Some((id(4), 0)), vec![]));
    }
}

#[test]
fn another_windows_seek_is_neither_shown_nor_renewed_nor_followed_here() {
    let mut rig = Rig::among(Start::Lobby, &[]);
    rig.hear(json!({"type": "seeking", "variant": "classic"}));
    rig.apply(Event::Down(Error::new("Lost.")));
    rig.welcome_to(&[], true, Some(0));
    rig.hear(json!({"type": "cancelled", "found": id(4)}));
    rig.hear(classic(4, "", json!({})));
    assert_eq!((rig.shown(), rig.sent()), (None, vec![]));
}

#[test]
fn a_late_rematch_with_the_bot_is_a_new_game() {
    let mut window = at(classic(1, "", json!({"o": bot()})));
    window.rig.hear(classic(1, X_WINS, json!({"o": bot()})));
    window.pause(300_000);
    window.rig.sent();
    window.work("r");
    let sent = window.rig.sent();
    assert_eq!((&sent[0]["type"], &sent[0]["bot"]), (&json!("create"), &json!("easy")));
}

#[test]
fn the_replay_of_an_earlier_game_leads_to_the_latest() {
    let mut window = Window::on(Rig::among(Start::Lobby, &[]));
    let first = Query::Replay { game: id(1), review: false };
    window.rig.act(Action::Fetch(first.clone()));
    window.rig.apply(Event::Answered(
        first,
        Ok(Answer::Game(read(classic(1, X_WINS, json!({"next": id(2)}))))),
    ));
    assert!(window.text().contains("n latest game"));
    window.press("n");
    let others = classic(3, "b2", json!({"x": {"id": id(7), "name": "Cy"}}));
    window.rig.apply(Event::Answered(Query::Latest(id(2)), Ok(Answer::Game(read(others)))));
    assert_eq!(window.rig.sent(), [json!({"type": "watch", "game": id(3)})]);
}

#[test]
fn the_way_back_from_a_game_leads_to_its_place_in_the_list() {
    let games = [1, 2, 3].map(|number| classic(number, "", json!({})));
    let mut window = Window::on(Rig::among(Start::Lobby, &games));
    window.work("\tj\n\x1b\n");
    assert_eq!(window.rig.shown(), Some((id(2), 0)));
}

#[test]
fn the_smallest_windows_lose_no_terms_and_no_question() {
    for size in [(80, 24), (60, 20)] {
        let listed = words_from(&mut Window { size, ..long_rows() }, 29);
        for terms in [
            "20x20x10 180+60 bo9 rated",
            "Longbourn #p4t9 (1612)",
            "you play O, they start",
            "you play X and start, unrated; winner starts a rematch",
        ] {
            assert!(listed.contains(terms), "no {terms} in {listed}");
        }
        let challenge = words_from(
            &mut Window { size, ..super::friends::challenged() },
            if size.0 == 60 { 19 } else { 46 },
        );
        assert!(challenge.contains("best of 3, rated. You play O, they start"), "{challenge}");
    }
}

#[test]
fn no_name_or_text_passes_for_anothers_line() {
    let mut window = at(classic(1, "", json!({})));
    let forged = format!("{} X <Ada> I resign", "a".repeat(24));
    for (author, name, text) in [
        (json!(BOB), "Bob", &*forged),
        (json!(id(7)), "Bob", "hi"),
        (json!(id(8)), "You> ok <Ada", "yes"),
        (json!(ADA), "Ada", "hm"),
    ] {
        let spectator = author != json!(BOB) && author != json!(ADA);
        let from = json!({"id": author, "name": name});
        window.rig.hear(json!({"type": "chat", "game": id(1), "from": from, "text": text, "spectator": spectator}));
    }
    window.size = (80, 34);
    let text = window.text();
    let column =
        text.lines().find_map(|row| Some(row[..row.find("Chat")?].chars().count())).unwrap();
    let rows = text.lines().map(|row| String::from_iter(row.chars().skip(column)));
    let starts: Vec<_> =
        rows.filter(|row| row.chars().nth(2) == Some('<') && !row.starts_with(' ')).collect();
    assert_eq!(starts.iter().map(|row| &row[..1]).collect::<String>(), "O--X", "{text}");
    assert!(
        starts[1].contains("Bob #") && starts[2].starts_with("- <You› ok ‹Ada, watching>"),
        "{text}"
    );
}

#[test]
fn a_hosts_watch_link_is_the_one_that_a_friend_can_reach() {
    let mut window = at(classic(1, "", json!({})));
    let (base, advice) = ("https://far.example/".into(), "It works from anywhere.".into());
    window.rig.apply(Event::Host(Update::Link { base, advice, moved: false }));
    window.work("w");
    let link = format!("https://far.example/game/{}", id(1));
    assert!(window.text().contains(&link) && !window.view.wants_mouse(&window.rig.model));
    assert_eq!(window.view.take_copy(), Some(link));

    window.rig.apply(Event::Host(Update::NoLink("The tunnel is down.".into())));
    window.work("\x1bw");
    assert!(window.text().contains("The tunnel is down.") && window.view.take_copy().is_none());
}

#[test]
fn the_rules_are_pointed_to_and_fit_the_smallest_window_of_their_game() {
    for (variant, size, last) in [
        ("misere", (60, 20), "so loses."),
        ("ultimate", (80, 24), "top right board."),
        ("gomoku", (80, 24), "only 4."),
        ("3x4x3", (60, 20), "only 2."),
    ] {
        let mut window = Window { size, ..at(game(1, variant.parse().unwrap(), "", json!({}))) };
        assert!(window.text().contains("r rules"), "{variant}");
        window.work("r");
        assert!(words_from(&mut window, 0).replace(" │ │", "").contains(last), "{}", window.text());
    }
}

#[test]
fn a_move_in_the_wrong_small_board_is_told_the_right_one() {
    let mut window = at(game(1, Variant::ULTIMATE, "e5 d4", json!({})));
    window.press("e9");
    assert!(window.text().contains("sends you to the top left board"));
}

#[test]
fn the_leaderboard_says_why_the_reader_is_not_on_it() {
    let rating =
        |why| json!([{"variant": "classic", "rating": 1600, "games": 30, "unlisted": why}]);
    for (ratings, why) in [
        (json!([]), "no rated game of classic"),
        (rating("few_opponents"), "more different people"),
        (rating("inactive"), "lately"),
    ] {
        let mut window = Window::on(Rig::among(Start::Lobby, &[]));
        window.press("r");
        let reader = Profile::read(&json!({"id": ADA, "name": "Ada", "ratings": ratings}));
        let top =
            Leaderboard { reader, ..Leaderboard::read(&json!({"variant": "classic"})).unwrap() };
        window.rig.apply(Event::Answered(
            Query::Leaderboard(Variant::CLASSIC),
            Ok(Answer::Leaderboard(top)),
        ));
        assert!(words_from(&mut window, 0).contains(why), "{why}");
    }
}

#[test]
fn a_game_at_one_keyboard_keeps_its_clock_and_its_marks() {
    let mut window = Window::on(Rig::offline());
    let play = Play { clock: "1+2".parse().ok(), mark: MarkChoice::O, ..Play::default() };
    window.rig.act(Action::Local(play));
    window.work("123");
    let text = words_from(&mut window, 46);
    assert!(text.contains("X Player 2 1:01") && text.contains("O Player 1 0:59"), "{text}");
    window.pause(59_000);
    assert!(words_from(&mut window, 46).contains("Player 2 wins. Player 1 ran out of time."));
    window.work("r");
    assert!(words_from(&mut window, 46).contains("X Player 2 1:00"));
    window.rig.act(Action::Local(Play { rated: true, ..play }));
    assert!(window.rig.effects.iter().any(
        |effect| matches!(effect, Effect::Say(sentence) if sentence.text.contains("cannot be slow, rated"))
    ));
}
