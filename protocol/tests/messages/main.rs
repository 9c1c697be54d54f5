//! The protocol's messages, values and schemas, through the crate's public items.

mod documents;
mod requests;
mod values;

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

const GAME: &str = "h3n8c1vq0z7k";

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// One request of each type with all the fields that go together, as our clients write it.
fn full_requests() -> Vec<Value> {
    let clock = json!({ "initial_ms": 60000, "increment_ms": 1000 });
    let token = GAME.repeat(3);
    let mut requests = vec![
        json!({ "type": "hello", "protocol": 1, "name": "Ada", "token": token, "program": true,
            "features": ["variants", "games"], "hidden": false, "handover": GAME.repeat(2) }),
        json!({ "type": "seek", "variant": "4x5x4", "clock": clock, "bot": "none", "bot_after_ms": 5 }),
        json!({ "type": "choose", "game": GAME, "take": "two" }),
        json!({ "type": "create", "variant": "misere", "clock": clock, "mark": "o", "private": true,
            "bot": "hard", "starter": "alternate", "opponent": GAME, "rated": true, "best_of": 3 }),
        json!({ "type": "propose", "game": GAME, "variant": "gomoku", "days": 14, "rated": true,
            "best_of": 9, "private": true, "starter": "winner", "opening": "swap2" }),
        json!({ "type": "who", "name": "ad" }),
        json!({ "type": "block", "player": GAME, "on": false }),
        json!({ "type": "report", "game": GAME, "text": "Rude." }),
        json!({ "type": "notify", "endpoint": "https://push.example/1", "subscription":
            { "endpoint": "https://push.example/2", "keys": { "p256dh": "BA", "auth": "AA" } } }),
        json!({ "type": "join", "invite": "K7M2-QX9A" }),
        json!({ "type": "add_bot", "game": GAME, "level": "adaptive" }),
        json!({ "type": "move", "game": GAME, "ply": 2, "cell": 4, "seq": 9 }),
        json!({ "type": "chat", "game": GAME, "text": "\"gg\"" }),
        json!({ "type": "rename", "name": "Bob" }),
        json!({ "type": "organise", "name": "Class 7b", "format": "arena", "variant": "gomoku",
            "clock": clock, "minutes": 0.5, "private": true, "rated": true }),
        json!({ "type": "enter", "tournament": GAME, "bot": "easy" }),
        json!({ "type": "withdraw", "tournament": GAME, "player": "bot-easy" }),
        json!({ "type": "begin", "tournament": GAME }),
        json!({ "type": "finish", "tournament": GAME }),
        json!({ "type": "follow", "tournament": GAME, "on": false }),
        json!({ "type": "wall", "games": [GAME] }),
    ];
    requests.extend(["lobby", "look", "hide"].map(|kind| json!({ "type": kind, "on": false })));
    requests.extend(["cancel", "forget", "ping", "handover"].map(|kind| json!({ "type": kind })));
    let about_a_game = ["resign", "claim", "watch", "leave", "hint", "turn_down"];
    requests.extend(about_a_game.map(|kind| json!({ "type": kind, "game": GAME })));
    let deals = [("offer", "draw"), ("accept", "takeback"), ("decline", "rematch")];
    requests.extend(deals.map(|(kind, what)| json!({ "type": kind, "game": GAME, "what": what })));
    requests
}

fn finished_game() -> Value {
    json!({
        "type": "game", "game": GAME, "seq": 7, "variant": "classic", "rows": 3, "cols": 3,
        "status": "over", "starter": "winner",
        "x": { "id": "p4t9w2m6b8d1", "name": "Ada" },
        "o": { "id": "bot-easy", "name": "Easy bot", "bot": "easy" },
        "board": "xxxoo....", "moves": [0, 4, 1, 3, 2],
        "result": { "winner": "x", "reason": "line", "line": [0, 1, 2] },
        "score": { "x": 1, "o": 0, "draws": 0 },
    })
}
