//! Cells, words and stray keys, none of which may do what only a meant key does.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use noughts_rules::Variant;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::Window;
use super::looks::lobby;
use crate::model::samples::{bot, classic, game, id};
use crate::model::testing::Rig;
use crate::model::{Action, Effect};
use crate::{Play, Start};

const X_WINS: &str = "a1 a2 b1 b2 c1";

/// At this game, with another that waits for a move.
fn at(state: Value) -> Window {
    let mut window = Window::on(Rig::among(Start::Lobby, &[classic(9, "", json!({})), state]));
    window.rig.act(Action::Open(id(1)));
    window.rig.confirm_all();
    window
}

fn deserted(variant: Variant, changes: Value) -> Window {
    let mut window = at(game(1, variant, "a1 b1", changes));
    window.rig.hear(json!({"type": "presence", "game": id(1), "x": "here", "o": "gone"}));
    window
}

fn finished() -> Window {
    let mut window = at(classic(1, "", json!({})));
    window.rig.hear(classic(1, X_WINS, json!({})));
    window
}

fn type_at(window: &mut Window, text: &str, mut gap_ms: impl FnMut() -> u64) {
    for letter in text.chars() {
        window.press(&letter.to_string());
        window.pause(gap_ms());
    }
    window.pause(3000);
}

/// The kinds of request that were sent, and `exit` and `save`.
fn done(window: &mut Window) -> Vec<String> {
    let local = window.rig.effects.iter().filter_map(|effect| match effect {
        Effect::Exit(_) => Some("exit".to_owned()),
        Effect::Save(..) => Some("save".to_owned()),
        _ => None,
    });
    let mut done: Vec<_> = local.collect();
    done.extend(
        window.rig.sent().iter().map(|request| request["type"].as_str().unwrap().to_owned()),
    );
    done
}

#[test]
fn a_typed_cell_is_played_whatever_its_letter_does_as_a_key() {
    let largest: Variant = "20x20x5".parse().unwrap();
    for column in 'a'..='t' {
        for (row, gap_ms) in [(8, 0), (12, 400), (2, 900)] {
            let mut window = deserted(largest, json!({"offers": {"draw": "o"}}));
            type_at(&mut window, &format!("{column}{row}\n"), || gap_ms);
            let (sent, cell) = (window.rig.sent(), largest.parse_cell(&format!("{column}{row}")));
            assert_eq!(sent.len(), 1, "{column}{row}: {sent:?}");
            assert_eq!(
                (&sent[0]["game"], &sent[0]["cell"]),
                (&json!(id(1)), &json!(cell.unwrap())),
                "{column}{row}"
            );
        }
    }
}

#[test]
fn on_a_small_board_a_cell_needs_no_enter_and_one_that_is_not_there_does_nothing() {
    for (typed, cell) in [
        ("b2", Some(4)),
        ("C3", Some(8)),
        ("и2", Some(4)),
        ("a3", Some(6)),
        ("x1", None),
        ("d8", None),
        ("n5", None),
        ("y5", None),
        ("q9", None),
    ] {
        let mut window = deserted(Variant::CLASSIC, json!({"offers": {"draw": "o"}}));
        type_at(&mut window, typed, || 100);
        assert_eq!(window.rig.model.table().unwrap().pending().map(|cell| cell.0), cell, "{typed}");
        assert_eq!(done(&mut window), Vec::from_iter(cell.map(|_| "move")), "{typed}");
    }
}

#[test]
fn words_typed_without_opening_the_chat_become_chat_and_nothing_else() {
    let words = [
        "yes",
        "bye",
        "by",
        "cya",
        "ready",
        "sexy",
        "xylophone",
        "dying",
        "quick",
        "very",
        "well",
        "pretty",
        "easy",
        "hey",
        "lol",
        "no",
        "i think",
        "a draw",
        "oops",
        "few",
        "WHY",
        "дай",
        "ничья",
        "you",
        "lucky",
        "good",
        "did",
        "thanks",
    ];
    let mut random = StdRng::seed_from_u64(17);
    for (first, table) in words.iter().flat_map(|word| (0..4).map(move |table| (word, table))) {
        let mut window = match table {
            0 => deserted(Variant::CLASSIC, json!({})),
            1 => deserted(Variant::GOMOKU, json!({"offers": {"draw": "o"}})),
            2 => at(game(1, Variant::ULTIMATE, "e5 d4", json!({"offers": {"takeback": "o"}}))),
            _ => finished(),
        };
        let text = format!("{first} {}\n", words.choose(&mut random).unwrap());
        type_at(&mut window, &text, || random.random_range(30..450));
        assert_eq!(done(&mut window), ["chat"], "{text:?} at table {table}");
    }
}

#[test]
fn a_short_word_is_chat_though_its_first_letter_moves_the_cursor() {
    for variant in [Variant::CLASSIC, Variant::ULTIMATE, Variant::GOMOKU] {
        for word in ["hi", "ha", "hm", "lo"] {
            let mut window = at(game(1, variant, "", json!({})));
            type_at(&mut window, &format!("{word}\n"), || 120);
            assert_eq!(window.rig.sent(), said(word), "{variant}");
        }
    }
    let mut window = at(game(1, Variant::GOMOKU, "", json!({})));
    type_at(&mut window, "hi8", || 700);
    assert_eq!(done(&mut window), ["move"]);
}

#[test]
fn a_local_game_has_no_chat_so_a_key_may_follow_the_cursor_at_once() {
    let mut window = Window::on(Rig::offline());
    window.rig.act(Action::Local(Play::default()));
    window.work("12");
    type_at(&mut window, "ju", || 120);
    assert_eq!(window.rig.model.table().unwrap().board().moves().len(), 1);
}

#[test]
fn a_word_that_is_typed_a_letter_at_a_time_gives_nothing_up() {
    for word in [
        "ready", "sexy", "lady", "muddy", "fancy", "ruby", "yes", "icy", "proxy", "study", "bye",
        "cya",
    ] {
        for (variant, gap_ms) in
            [(Variant::CLASSIC, 700), (Variant::CLASSIC, 2000), (Variant::GOMOKU, 1200)]
        {
            let mut window = deserted(variant, json!({"offers": {"draw": "o"}}));
            type_at(&mut window, word, || gap_ms);
            let grave = ["accept", "resign", "claim", "add_bot", "exit", "save"];
            let done = done(&mut window);
            assert!(
                !done.iter().any(|what| grave.contains(&what.as_str())),
                "{word} at {gap_ms}: {done:?}"
            );
        }
    }
}

#[test]
fn each_grave_key_asks_and_then_does_it_once_on_any_layout() {
    let offered = || at(classic(1, "a1 b1", json!({"offers": {"draw": "o"}})));
    let offering = || at(classic(1, "a1 b1", json!({"offers": {"draw": "x"}})));
    let gone = || deserted(Variant::CLASSIC, json!({}));
    let cases: [(&dyn Fn() -> Window, _, _); 11] = [
        (&gone, "dy", "offer"),
        (&gone, "XY", "resign"),
        (&gone, "чн", "resign"),
        (&gone, "χυ", "resign"),
        (&gone, "cy", "claim"),
        (&gone, "by", "add_bot"),
        (&gone, "qy", "exit"),
        (&offered, "yy", "accept"),
        (&offered, "dy", "accept"),
        (&offering, "ny", "decline"),
        (&finished, "wy", "save"),
    ];
    for (open, keys, what) in cases {
        let (mut window, (key, yes)) = (open(), keys.split_at(keys.len() / 2));
        window.work(key);
        window.work("\n");
        assert_eq!(done(&mut window), [""; 0], "{keys}");
        window.work(&format!("{key}{yes}"));
        window.pause(1500);
        assert_eq!(done(&mut window), [what], "{keys}");
        if !matches!(what, "exit" | "save") {
            assert!(window.text().contains("..."), "{keys}");
            window.work(keys);
            window.pause(1500);
            assert_eq!(done(&mut window), [""; 0], "{keys} again");
        }
    }
}

#[test]
fn an_answer_does_not_go_to_a_question_that_has_just_taken_anothers_place() {
    let mut window = at(classic(1, "a1 b1", json!({"offers": {"takeback": "o"}})));
    window.press("y");
    window.rig.hear(classic(1, "a1 b1", json!({"offers": {"draw": "o"}, "seq": 9})));
    window.work("y");
    assert_eq!((done(&mut window), window.text().contains("Agree to")), (vec![], false));

    window.press("x");
    window.rig.hear(classic(1, X_WINS, json!({"seq": 10})));
    window.work("y");
    assert_eq!(done(&mut window), [""; 0]);
}

#[test]
fn a_chat_line_outlasts_a_rematch_and_a_second_enter_plays_nothing() {
    let mut window = finished();
    window.press("tbest of ");
    window.rig.hear(classic(1, X_WINS, json!({"seq": 9, "next": id(2)})));
    window.rig.hear(classic(2, "", json!({})));
    type_at(&mut window, "5\n\n", || 100);
    assert_eq!(window.rig.sent(), [json!({"type": "chat", "game": id(2), "text": "best of 5"})]);
}

#[test]
fn a_row_that_has_just_moved_or_gone_is_not_joined() {
    let mut window = lobby();
    let listing = |game| json!({"type": "lobby", "seeks": [], "open": [{"game": id(game), "variant": "classic"}]});
    let click = |window: &mut Window| {
        let (kind, modifiers) = (MouseEventKind::Down(MouseButton::Left), KeyModifiers::NONE);
        window.send(Event::Mouse(MouseEvent { kind, column: 40, row: 2, modifiers }));
    };
    window.rig.hear(listing(5));
    window.work("\t");
    window.rig.hear(listing(6));
    click(&mut window);
    window.press("\n");
    assert!(window.text().contains("no longer listed") && window.rig.sent().is_empty());
    window.pause(500);
    click(&mut window);
    assert_eq!(window.rig.sent(), [json!({"type": "join", "game": id(6)})]);
}

#[test]
fn a_code_or_a_link_that_is_pasted_as_keys_is_a_paste() {
    let join = json!({"type": "join", "invite": "K7M2-QX9A"});
    for pasted in ["Code K7M2-QX9A", "k7m2qx9a", "Play! http://noughts.example:7333/join/K7M2-QX9A"]
    {
        let mut window = lobby();
        burst(&mut window, pasted, KeyCode::Enter.into());
        window.press("\n");
        assert_eq!(window.rig.sent(), std::slice::from_ref(&join), "{pasted}");
    }
}

#[test]
fn a_quick_match_asks_before_its_bot_could_end_a_game() {
    let mut window =
        Window::on(Rig::among(Start::Lobby, &[classic(1, "b2 a1", json!({"o": bot()}))]));
    window.work("\x1bp");
    assert!(window.text().contains("If the bot steps in") && window.rig.sent().is_empty());
    window.work("y");
    assert_eq!(done(&mut window), ["seek"]);
}

fn said(text: &str) -> [Value; 1] {
    [json!({"type": "chat", "game": id(1), "text": text})]
}

#[test]
fn a_sentence_that_begins_with_a_number_is_chat() {
    for (variant, moves) in [
        (Variant::CLASSIC, ""),
        (Variant::CLASSIC, "b2"),
        (Variant::ULTIMATE, ""),
        (Variant::ULTIMATE, "e5 d4"),
    ] {
        for text in ["1 sec, phone", "2min", "1-0 to you"] {
            let mut window = at(game(1, variant, moves, json!({})));
            type_at(&mut window, &format!("{text}\n"), || 200);
            assert_eq!(window.rig.sent(), said(text), "{variant} {moves}");
        }
    }
    let mut window = at(game(1, Variant::ULTIMATE, "", json!({})));
    window.press("1 sec\x1b39");
    assert_eq!(window.rig.sent()[0]["cell"], json!(Variant::ULTIMATE.parse_cell("i3").unwrap()));
}

#[test]
fn a_digit_waits_only_against_a_person_and_only_for_a_moment() {
    for (changes, keys, wait_ms) in [
        (json!({}), "1", 300),
        (json!({}), "1\n", 0),
        (json!({}), "11", 0),
        (json!({}), "a1", 0),
        (json!({"o": bot()}), "1", 0),
    ] {
        let mut window = at(classic(1, "", changes));
        window.press(keys);
        if wait_ms > 0 {
            window.pause(wait_ms - 1);
            assert_eq!(done(&mut window), [""; 0]);
            window.pause(1);
        }
        let sent = window.rig.sent();
        assert_eq!((sent.len(), &sent[0]["cell"]), (1, &json!(0)), "{keys:?}");
    }
}

#[test]
fn a_digit_that_came_too_early_is_no_move_on_the_next_board() {
    let mut window = at(classic(1, "b2", json!({})));
    window.press("1");
    window.rig.hear(classic(1, "b2 c3", json!({})));
    window.pause(300);
    assert_eq!(done(&mut window), [""; 0]);
}

#[test]
fn a_key_that_has_had_its_effect_is_no_part_of_later_chat() {
    for key in ["r", "l", "s", "w"] {
        let mut window = finished();
        window.work(key);
        window.pause(500);
        window.rig.confirm_all();
        type_at(&mut window, "good game bob\n", || 100);
        assert_eq!(window.rig.sent(), said("good game bob"), "{key}");
    }
}

#[test]
fn prose_that_is_pasted_as_keys_starts_nothing_and_is_shown_whole() {
    for pasted in ["Code 5YQJ-3H13", "bob, play me", "pop"] {
        let mut window = lobby();
        burst(&mut window, pasted, KeyCode::Enter.into());
        assert!(window.text().contains(&format!("link: {pasted}")), "{pasted}");
        assert_eq!(done(&mut window), [""; 0]);
    }
}

/// Hands over the text as one burst of keys, with `line_break` for each of its line breaks.
fn burst(window: &mut Window, text: &str, line_break: KeyEvent) {
    let key = |letter| match letter {
        '\n' => line_break,
        '\t' => KeyCode::Tab.into(),
        _ => KeyCode::Char(letter).into(),
    };
    let keys = text.chars().map(key).map(Event::Key).collect();
    for event in window.view.gathered(&window.rig.model, keys) {
        window.send(event);
    }
}

#[test]
fn lines_that_are_pasted_as_keys_wait_in_the_chat_line() {
    let line_feed = KeyEvent::new(KeyCode::Char('j'), KeyModifiers::CONTROL);
    for line_break in [KeyCode::Enter.into(), line_feed] {
        for (opening, pasted, line) in [
            ("t", "hello there\nb2\nq\n", "hello there b2 q"),
            ("t", "hi\n5", "hi 5"),
            ("", "hello\tyou\nb2\nq", "hello you b2 q"),
            ("", "thanks\nsee you", "thanks see you"),
            ("", "\nhello there\n", "hello there"),
            ("", "Hi\n\nq\n", "Hi  q"),
            ("", "\nok\n", "ok"),
            ("", "Thanks\n:)", "Thanks :)"),
            ("", "1\n2\n3\n", "1 2 3"),
            ("", "10\n20\n", "10 20"),
            ("", "4\n5\n", "4 5"),
            ("", "Scores\n2\n3\n", "Scores 2 3"),
            ("", "Score\n20\n", "Score 20"),
            ("", "a1\nb2\n", "a1 b2"),
            ("", "555-1234", "555-1234"),
            ("", "2024", "2024"),
            ("", "+44 20 7946 0958", "+44 20 7946 0958"),
            ("", "(555) 123-4567", "(555) 123-4567"),
            ("", "#1234", "#1234"),
            ("", "a1 b2", "a1 b2"),
            ("x", "y\nok\n", "y ok"),
        ] {
            let mut window = at(classic(1, "", json!({})));
            window.work(opening);
            burst(&mut window, pasted, line_break);
            window.pause(3000);
            assert_eq!(done(&mut window), [""; 0], "{pasted:?}");
            window.press("\n");
            assert_eq!(window.rig.sent(), said(line), "{pasted:?}");
        }
    }
}

#[test]
fn lines_that_are_pasted_as_keys_start_nothing_in_the_lobby() {
    for pasted in ["\nhello there\n", "\n\nhello\n", "1\n2\n", "q\nq\n", "hi\tbob", "ok\n"] {
        let mut window = lobby();
        burst(&mut window, pasted, KeyCode::Enter.into());
        assert!(window.text().contains("Invite code or link:"), "{pasted:?}");
        assert_eq!(done(&mut window), [""; 0], "{pasted:?}");
    }
}

#[test]
fn a_link_on_a_later_line_of_a_paste_is_found() {
    let mut window = lobby();
    let pasted = "Play me!\nhttp://noughts.example:7333/join/K7M2-QX9A\n";
    burst(&mut window, pasted, KeyCode::Enter.into());
    window.press("\n");
    assert_eq!(window.rig.sent(), [json!({"type": "join", "invite": "K7M2-QX9A"})]);
}

#[test]
fn typing_that_a_slow_link_brings_at_once_is_still_typing() {
    for (opening, keys, expected) in [
        ("t", "hi\n", &["chat"][..]),
        ("", "5\n", &["move"]),
        ("", ":b2\n", &["move"]),
        ("", "thi\nb2", &["chat", "move"]),
        ("", "b2\nb2\n", &["move"]),
    ] {
        let mut window = at(classic(1, "", json!({})));
        window.work(opening);
        burst(&mut window, keys, KeyCode::Enter.into());
        assert_eq!(done(&mut window), expected, "{keys:?}");
    }
}

#[test]
fn a_letter_before_a_visit_to_another_page_is_no_part_of_a_word_after_it() {
    let mut window = deserted(Variant::CLASSIC, json!({}));
    for (key, pages) in [("p", 1), ("\x1b", 0), ("x", 0)] {
        window.press(key);
        window.pause(700);
        assert_eq!(window.rig.model.pages().len(), pages);
    }
    type_at(&mut window, "y", || 0);
    assert!(done(&mut window).contains(&"resign".into()));
}
