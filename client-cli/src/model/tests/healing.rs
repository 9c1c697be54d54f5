//! Lost links, late states and a failing server.

use noughts_rules::{Cell, Variant};
use serde_json::json;

use crate::model::samples::{classic, id, read};
use crate::model::testing::Rig;
use crate::model::{Action, Answer, Deed, Effect, Event, Query, Scene};
use crate::{Opponent, Play, Start, Ticket};

#[test]
fn an_unconfirmed_move_is_sent_again_unless_it_landed() {
    let mut rig = Rig::at(classic(1, "", json!({})));
    rig.act(Action::Deed(Deed::Move(Cell(4))));
    let first = rig.sent();
    assert_eq!(first, [json!({"type": "move", "game": id(1), "ply": 0, "cell": 4, "seq": 1})]);
    rig.reconnect(Some(classic(1, "", json!({}))));
    assert_eq!(rig.sent(), first);
    rig.reconnect(Some(classic(1, "b2", json!({}))));
    assert!(rig.sent().is_empty() && rig.model.is_settled());
}

#[test]
fn a_move_that_could_not_be_stored_is_tried_again_and_a_wrong_one_is_not() {
    let mut rig = Rig::at(classic(1, "", json!({})));
    rig.act(Action::Deed(Deed::Move(Cell(4))));
    let first = rig.sent();
    rig.refuse("unavailable", "The disk is full.");
    rig.wait(2000);
    assert_eq!(rig.sent(), first);
    rig.refuse("stale_move", "Too late.");
    assert_eq!(rig.model.deadline(), None);
    assert!(rig.model.table().unwrap().is_my_turn());
    assert_eq!(rig.said(), "The disk is full.\nToo late.");
}

#[test]
fn a_seek_is_made_again_with_the_time_that_was_left() {
    let mut rig = Rig::start(Start::Play(Play::default()), None);
    rig.hear(json!({"type": "seeking", "variant": "gomoku", "bot_in_ms": 10_000}));
    rig.wait(4000);
    rig.reconnect(None);
    assert_eq!(
        rig.sent(),
        [json!({"type": "seek", "variant": "gomoku", "bot": "medium", "bot_after_ms": 6000})]
    );
}

#[test]
fn a_wish_granted_as_the_link_fell_makes_no_second_game() {
    for opponent in [Opponent::Anyone, Opponent::Friend] {
        let mut rig = Rig::start(Start::Play(Play { opponent, ..Play::default() }), None);
        rig.reconnect(Some(classic(1, "", json!({}))));
        assert!(rig.sent().is_empty());
        assert_eq!(rig.shown(), Some((id(1), 0)));
    }
}

#[test]
fn a_game_that_ended_meanwhile_shows_how() {
    let mut rig = Rig::at(classic(1, "b2 a1", json!({})));
    rig.reconnect(None);
    assert!(rig.effects.contains(&Effect::Fetch(Query::Ending(id(1)))));
    assert!(!rig.model.is_settled());
    let end = json!({"seq": 9, "status": "over", "result": {"winner": "o", "reason": "timeout"}});
    let ended = read(classic(1, "b2 a1", end));
    rig.apply(Event::Answered(Query::Ending(id(1)), Ok(Answer::Game(ended))));
    let table = rig.model.table().unwrap();
    assert_eq!(crate::views::commentary::status(table), "Bob wins. You ran out of time.");
    assert!(rig.model.is_settled());
}

#[test]
fn a_watcher_watches_again_and_goes_to_the_lobby_if_the_game_is_unknown() {
    let mut rig = Rig::start(Start::Watch(Some(Ticket::Game(id(1)))), None);
    rig.hear(classic(1, "b2", json!({"x": {"id": id(7), "name": "Cy"}})));
    rig.reconnect(None);
    assert_eq!(rig.sent(), [json!({"type": "watch", "game": id(1)})]);
    rig.refuse("no_such_game", "No such game.");
    assert!(matches!(rig.model.scene(), Scene::Lobby));
}

#[test]
fn older_and_impossible_states_change_nothing() {
    let mut rig = Rig::at(classic(1, "b2 a1", json!({})));
    rig.hear(classic(1, "b2", json!({})));
    rig.hear(classic(1, "", json!({"seq": 50, "moves": [4, 4, 900]})));
    assert_eq!(rig.shown(), Some((id(1), 2)));
    assert_eq!(rig.model.table().unwrap().board().variant().known(), Some(Variant::CLASSIC));
    assert_eq!(rig.said(), "The server sent a game that breaks the rules.");
}

#[test]
fn the_servers_text_carries_no_escape_codes() {
    let mut rig = Rig::at(classic(1, "", json!({"status": "waiting", "o": null})));
    rig.hear(json!({"type": "error", "code": "new", "message": "a\u{1b}[2Jb\u{9b}c\u{202e}d"}));
    rig.hear(json!({"type": "created", "game": id(1), "invite": "K7M2QX9A", "url": "a\u{1b}]0;b"}));
    assert_eq!(rig.said(), "a [2Jb c d");
    assert_eq!(rig.model.invitation().unwrap().link.unwrap(), "a ]0;b");
}
