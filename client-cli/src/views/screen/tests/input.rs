//! Keys, clicks and pastes.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use noughts_rules::Variant;
use serde_json::json;

use super::Window;
use super::looks::lobby;
use crate::model::Effect;
use crate::model::samples::{classic, game, id};
use crate::model::testing::Rig;

fn at(variant: Variant, moves: &str) -> Window {
    Window::on(Rig::at(game(1, variant, moves, json!({}))))
}

fn played(window: &mut Window) -> String {
    let table = window.rig.model.table().unwrap();
    table.pending().map(|cell| table.board().grid().cell_name(cell)).unwrap_or_default()
}

#[test]
fn a_key_that_goes_down_and_up_is_one_step_and_does_not_confirm_itself() {
    let mut window = at(Variant::GOMOKU, "a1 a2");
    let stroke = |window: &mut Window, letter| {
        for kind in [KeyEventKind::Press, KeyEventKind::Release] {
            let key = KeyEvent::new_with_kind(KeyCode::Char(letter), KeyModifiers::NONE, kind);
            window.send(Event::Key(key));
        }
    };
    stroke(&mut window, 'x');
    assert!(window.text().contains("Resign this game?"));
    stroke(&mut window, 'x');
    assert!(window.rig.sent().is_empty());
    "l ".chars().for_each(|letter| stroke(&mut window, letter));
    assert_eq!(played(&mut window), "i8");
    "xy".chars().for_each(|letter| stroke(&mut window, letter));
    window.pause(500);
    assert_eq!(window.rig.sent()[1..], [json!({"type": "resign", "game": id(1)})]);
}

#[test]
fn digits_and_typed_cells_play_on_every_kind_of_board() {
    for (variant, moves, keys, cell) in [
        (Variant::CLASSIC, "", "7", "a3"),
        (Variant::CLASSIC, "", "kkkhhh\n", "a1"),
        (Variant::ULTIMATE, "", "39", "i3"),
        (Variant::ULTIMATE, "e5 d4", "6", "c2"),
        (Variant::ULTIMATE, "e5 d4", "\n", "b2"),
        (Variant::GOMOKU, "", "12c\n", "c12"),
        (Variant::GOMOKU, "", ":H9\n", "h9"),
    ] {
        let mut window = at(variant, moves);
        window.press(keys);
        window.pause(300);
        assert_eq!(played(&mut window), cell, "{variant} {keys:?}");
    }
}

#[test]
fn a_click_on_a_mark_finds_its_cell_however_tight_the_board() {
    for variant in ["8x8x5", "gomoku", "20x20x5", "ultimate"] {
        let variant: Variant = variant.parse().unwrap();
        let mut window = at(variant, "e5 f4");
        let buffer = window.buffer();
        let place = buffer
            .content
            .windows(2)
            .position(|pair| (pair[0].symbol(), pair[1].symbol()) == ("(", "O"))
            .unwrap();
        let (column, row) = buffer.pos_of(place + 1);
        let kind = MouseEventKind::Down(MouseButton::Left);
        window.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        assert_eq!(variant.cell_name(window.view.cursor.cell()), "f4", "{variant}");
        assert!(window.text().contains("That cell is already taken."));
    }
}

#[test]
fn the_pickers_are_remembered_and_shape_the_next_game() {
    let mut window = lobby();
    window.press("vvmmd");
    assert!(window.rig.effects.contains(&Effect::Remember(window.rig.model.settings())));
    window.press("b");
    let sent = &window.rig.sent()[0];
    assert_eq!((&sent["variant"], &sent["bot"]), (&json!("gomoku"), &json!("hard")));
    assert_eq!(sent["clock"], json!({"initial_ms": 60_000, "increment_ms": 2000}));
}

#[test]
fn the_highlight_stays_on_its_game_while_the_list_changes() {
    let mut window = lobby();
    window.press("\tj");
    let open = [5, 6, 1].map(|game| json!({"game": id(game), "variant": "classic", "watchers": 0}));
    window.rig.hear(json!({"type": "lobby", "online": 5, "seeks": [], "open": open, "live": []}));
    window.press("\n");
    assert_eq!(window.rig.sent(), [json!({"type": "join", "game": id(1)})]);
}

#[test]
fn a_paste_is_never_taken_for_keys() {
    let mut window = lobby();
    window.send(Event::Paste("<http://noughts.example:7333/join/k7m2-qx9a>\n".into()));
    window.press("\n");
    assert_eq!(window.rig.sent(), [json!({"type": "join", "invite": "K7M2-QX9A"})]);

    let mut window = at(Variant::CLASSIC, "");
    window.send(Event::Paste("5xy".into()));
    assert!(window.rig.sent().is_empty());
}

#[test]
fn muting_hides_the_chat_and_a_window_too_small_takes_no_moves() {
    let mut window = Window::on(Rig::at(classic(1, "", json!({}))));
    let from = json!({"id": id(7), "name": "Bob"});
    window.rig.hear(
        json!({"type": "chat", "game": id(1), "from": from, "text": "boo", "spectator": false}),
    );
    assert!(window.text().contains("<Bob> boo"));
    window.work("m");
    assert!(!window.text().contains("boo"));
    window.size = (40, 10);
    window.press("5");
    assert!(window.rig.sent().is_empty());
}
