//! Variants, levels, reasons and waits from a server that knows more than this client.

use serde_json::{Value, json};

use crate::stand_in::{ADA, StandIn};

const GAME: &str = "game00000001";
/// With an escape code, which must reach no terminal.
const VARIANT: &str = "hex\u{1b}[2J";

/// Ada (X) against an unknown bot, on two rows of five.
fn state(cells: &str, moves: &[usize], changes: Value) -> Value {
    let mut state = json!({
        "type": "game", "game": GAME, "seq": moves.len() + 1, "variant": VARIANT, "rows": 2, "cols": 5,
        "board": cells, "moves": moves, "turn": "x", "status": "playing", "starter": "loser",
        "x": {"id": ADA, "name": "Ada"}, "score": {"x": 0, "o": 0, "draws": 0},
        "o": {"id": "bot-grandmaster", "name": "Grandmaster bot", "bot": "grandmaster"},
    });
    for (field, value) in changes.as_object().unwrap() {
        state[field] = value.clone();
    }
    state
}

fn finished() -> Value {
    let result = json!({"winner": "o", "reason": "encircled\u{7}"});
    state(
        "o.......x.",
        &[8, 0],
        json!({"seq": 9, "status": "over", "turn": null, "result": result}),
    )
}

#[test]
fn an_unknown_variant_is_listed_sought_played_and_replayed_in_line_mode() {
    let server = StandIn::start(Vec::new());
    let mut ada = server.computer.start("lobby");
    let mut peer = server.welcome();
    peer.hears("lobby");
    let seeks = json!([7, {"variant": VARIANT, "count": 1}]);
    peer.says(json!({"type": "lobby", "online": 2, "seeks": seeks, "open": [], "live": []}));
    ada.expect("1  play   hex [2J");
    ada.expect("This version cannot read 1 more.");
    ada.send("1");
    assert_eq!(peer.hears("seek")["variant"], VARIANT);
    peer.says(state("..........", &[], json!({})));
    ada.expect("hex [2J. The server knows the rules.");
    ada.send("f1\nd2");
    assert_eq!(peer.hears("move")["cell"], 8);
    peer.says(finished());
    ada.expect(" 1 (O) .  .  .  .\n 2  .  .  .  X  .\n");
    ada.send("review\nsave\nreplay\nnext");
    let ended =
        ada.finish().shows(&["Grandmaster bot wins. Reason: encircled", "Move 1 of 2: X d2."]);
    for refusal in ["from a1 to e2", "so it cannot review it", "so it cannot save it"] {
        assert!(ended.err.contains(refusal), "{ended:?}");
    }
}

#[test]
fn pages_over_http_keep_what_can_be_read() {
    let ratings = json!([{"variant": VARIANT, "rating": 1600, "games": 3}, {"rating": "high"}]);
    let ada = json!({"id": ADA, "name": "Ada", "ratings": ratings, "rating": 1600, "games": 3});
    let server = StandIn::start(vec![
        (format!("players/{ADA}"), ada.clone()),
        (format!("players/{ADA}/games"), json!({"games": [null, finished()]})),
        ("leaderboard".into(), json!({"variant": "classic", "players": ["?", ada]})),
        (format!("games/{GAME}"), finished()),
    ]);
    let run = |command: &str, input| server.computer.run(command, input);
    let profile = run(&format!("profile {ADA}"), "1\nlast");
    let profile =
        profile.shows(&["hex [2J 1600", "lost", "O wins (encircled )", "Move 2 of 2: O a1."]);
    assert!(profile.out.matches("cannot read 1 more").count() >= 2, "{profile:?}");
    run("leaderboard", "").shows(&["  2  1600  Ada", "cannot read 1 more"]);
    run(&format!("review {GAME}"), "").fails("so it cannot review it");
    run(&format!("replay {GAME} --save game.txt"), "").fails("so it cannot save it");
    run("replay game00000002", "").fails("Not [2Jhere.");
}

#[test]
fn an_unknown_variant_is_watched_by_its_invite() {
    let others = || json!({"x": {"id": "cy0000000000", "name": "Cy"}});
    let game = state("x...#....o", &[0, 9], others());
    let server = StandIn::start(vec![("invites/K7M2-QX9A".into(), game.clone())]);
    let mut watcher = server.computer.start("watch K7M2-QX9A");
    let mut peer = server.welcome();
    assert_eq!(peer.hears("watch")["game"], GAME);
    peer.says(game);
    watcher.expect(" 1  X  .  .  .  #\n 2  .  .  .  . (O)\nLast move: O e2. Cy (X) to move.");
}

#[cfg(unix)]
#[test]
fn the_full_screen_plays_an_unknown_variant_and_counts_down_to_a_claim() {
    let server = StandIn::start(Vec::new());
    let mut ada = crate::pty::Terminal::start(&server.computer, &format!("join {GAME}"));
    let mut peer = server.welcome();
    peer.hears("join");
    let bob = json!({"id": "b0b000000000", "name": "Bob"});
    peer.says(state("..........", &[], json!({"o": bob})));
    ada.sees("hex [2J");
    ada.press("l\r");
    assert_eq!(peer.hears("move")["cell"], 8);
    let waiting = |ms| {
        state("........x.", &[8], json!({"o": bob, "turn": "o", "claimable_in_ms": {"x": ms}}))
    };
    peer.says(waiting(600_000));
    ada.sees("You can claim the win in 9:5");
    peer.says(waiting(300));
    ada.sees("Bob has kept you waiting");
    ada.press("c").sees("Claim the win?");
    ada.press("y");
    assert_eq!(peer.hears("claim")["game"], GAME);
}
