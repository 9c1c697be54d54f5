//! What is kept of a message that holds something unknown.

use noughts_protocol::{BotChoice, ErrorCode};
use serde_json::{Value, json};

use super::{Game, Leaderboard, Message, Request, refusal};

fn state() -> Value {
    json!({
        "type": "game", "game": "000000000001", "seq": 4, "variant": "classic", "rows": 3, "cols": 3,
        "board": "x...o....", "moves": [0, 4], "turn": "x", "status": "playing", "starter": "winner",
        "x": {"id": "000000000ada", "name": "Ada", "rating": 1500},
        "o": {"id": "bot-easy", "name": "Easy bot", "bot": "easy"},
        "clock": {"initial_ms": 60_000, "x_ms": 1, "o_ms": 2, "running": "x"},
        "offers": {"draw": "o"}, "claimable_in_ms": {"x": 5}, "score": {"x": 0, "o": 0, "draws": 0},
        "result": {"winner": "x", "reason": "line", "line": [0]},
    })
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let below = value.as_object().into_iter().flatten();
    below
        .flat_map(|(key, value)| {
            let at = format!("{at}/{key}");
            pointers(value, &at).into_iter().chain([at])
        })
        .collect()
}

#[test]
fn no_value_but_its_type_id_and_seq_can_cost_a_state() {
    let mut lost = Vec::new();
    for pointer in pointers(&state(), "") {
        for strange in [json!("new\u{1b}[2J"), json!(-1.5), json!({"new": [1]})] {
            let mut state = state();
            *state.pointer_mut(&pointer).unwrap() = strange;
            if !matches!(Message::parse(&state.to_string()), Message::Game(_)) {
                lost.push(pointer.clone());
            }
        }
    }
    lost.dedup();
    lost.sort();
    assert_eq!(lost, ["/game", "/seq", "/type"]);
}

#[test]
fn an_unknown_name_is_shown_harmless_and_short_but_sent_back_whole() {
    let (mut state, name) = (state(), format!("a\u{1b}[2J{}", "b".repeat(40)));
    state["variant"] = name.as_str().into();
    let mut terms = Game::read(&state).unwrap().terms();
    assert_eq!(terms.variant.to_string(), format!("a [2J{}…", "b".repeat(26)));
    terms.clock = None;
    let seek = Request::Seek { terms, bot: BotChoice::None, bot_after_ms: None };
    assert_eq!(json!(seek), json!({"type": "seek", "variant": name, "bot": "none"}));
}

#[test]
fn a_winner_who_cannot_be_read_makes_no_draw() {
    let mut state = state();
    state["result"]["winner"] = "both".into();
    assert_eq!(Game::read(&state).unwrap().board.result, None);
}

#[test]
fn a_row_that_cannot_be_read_promotes_nobody() {
    let ada = json!({"id": "000000000ada", "name": "Ada", "rating": 1600, "games": 9});
    let top = Leaderboard::read(&json!({"variant": "classic", "players": [7, ada]})).unwrap();
    assert_eq!((top.players.unread, top.players.items[0].place), (1, 2));
}

#[test]
fn a_refusal_with_an_unknown_code_keeps_its_sentence() {
    for code in [json!("new"), json!(7)] {
        let refusal = refusal(&json!({"code": code, "message": "Not today."})).unwrap();
        assert_eq!((refusal.code, &*refusal.message), (ErrorCode::Unknown, "Not today."));
    }
}
