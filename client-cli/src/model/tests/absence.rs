//! What the player is told on coming back.

use serde_json::{Value, json};

use crate::model::samples::{ADA, BOB, account, bot, classic, id};
use crate::model::testing::Rig;
use crate::model::{Action, Event, Query};
use crate::profile::Memory;
use crate::{Error, Start};

const X_WINS: &str = "a1 a2 b1 b2 c1";
const O_WINS: &str = "a1 a2 b1 b2 c3 c2";

fn back_with(memory: Memory, own: &[Value], finished: &[Value]) -> Rig {
    let mut rig = Rig::offline();
    rig.apply(Event::Connecting(Start::Lobby));
    rig.welcome_with(own, true, memory);
    rig.recall(finished);
    rig
}

#[test]
fn games_that_ended_or_got_a_proposal_meanwhile_are_told_and_listed() {
    let lost = json!({"status": "over", "result": {"winner": "o", "reason": "timeout"}, "ended_at_ms": 30});
    let proposal = json!({"by": "o", "variant": "gomoku", "starter": "winner"});
    let history = [
        classic(4, X_WINS, json!({"o": bot(), "ended_at_ms": 40})),
        classic(3, "b2 a1", lost),
        classic(2, X_WINS, json!({"ended_at_ms": 20})),
        classic(1, X_WINS, json!({"days": 1, "ended_at_ms": 10, "proposal": proposal})),
    ];
    for told_ms in [Some(20), None] {
        let mut rig = Rig::offline();
        rig.apply(Event::Connecting(Start::Lobby));
        rig.welcome_to(&[], true, told_ms);
        assert!(!rig.model.knows_agenda());
        rig.recall(&history);
        assert_eq!(
            rig.said(),
            "Your game with Bob ended while you were away. Bob wins. You ran out of time."
        );
        assert_eq!(rig.memory().unwrap().told_ms, Some(30));
        let verbs: Vec<_> = rig.model.items().iter().map(|item| item.verb).collect();
        assert_eq!(verbs, ["reply", "over"]);
        rig.act(Action::Open(id(3)));
        assert_eq!(rig.sent(), [json!({"type": "watch", "game": id(3)})]);
        rig.act(Action::Back);
        assert_eq!(rig.model.items().len(), 1);
    }
}

#[test]
fn nothing_counts_as_told_while_the_history_cannot_be_read() {
    let mut rig = Rig::offline();
    rig.apply(Event::Connecting(Start::Lobby));
    rig.welcome_to(&[classic(1, "", json!({}))], true, Some(0));
    rig.apply(Event::Answered(Query::Missed(ADA), Err(Error::new("Busy."))));
    rig.hear(classic(1, X_WINS, json!({"ended_at_ms": 50})));
    assert_eq!(rig.memory(), None);
}

#[test]
fn several_endings_are_one_sentence_and_the_players_own_doing_is_no_news() {
    let ended = |number, moves, result: Option<Value>| {
        let mut game = classic(number, moves, json!({"status": "over", "ended_at_ms": number}));
        result.into_iter().for_each(|result| game["result"] = result);
        game
    };
    let history = [
        ended(5, X_WINS, None),
        ended(4, O_WINS, None),
        ended(3, "b2 a1", Some(json!({"winner": "o", "reason": "resigned"}))),
        ended(2, "b2 a1", Some(json!({"winner": "x", "reason": "resigned"}))),
        ended(1, "b2 a1", Some(json!({"winner": "x", "reason": "abandoned"}))),
    ];
    let rig = back_with(Memory { told_ms: Some(0), ..Memory::default() }, &[], &history);
    assert_eq!(rig.said(), "2 of your games ended while you were away.");
    let listed = rig.model.agenda().into_iter().map(|table| table.game().game);
    assert_eq!(Vec::from_iter(listed), [id(2), id(4)]);
}

#[test]
fn a_challenge_that_has_vanished_is_told_once_unless_it_was_played() {
    let challenge = |number| {
        let bob = json!({"id": BOB, "name": "Bob"});
        classic(number, "", json!({"status": "waiting", "o": null, "for": bob}))
    };
    let memory = Rig::among(Start::Lobby, &[1, 2, 3].map(challenge)).memory().unwrap();
    let played = [classic(2, X_WINS, json!({"ended_at_ms": 5}))];
    let rig = back_with(memory, &[challenge(3)], &played);
    assert_eq!(rig.said(), "Your challenge to Bob was declined, or has lapsed.");
    assert_eq!(back_with(rig.memory().unwrap(), &[challenge(3)], &played).said(), "");
}

#[test]
fn old_games_have_not_begun_when_the_player_is_back_from_a_stand_in() {
    let mut rig = Rig::offline();
    rig.apply(Event::Connecting(Start::Lobby));
    let address = "noughts.example".parse().unwrap();
    rig.apply(Event::Up { address, account: account(BOB, &[], true), memory: Memory::default() });
    rig.apply(Event::Down(Error::new("Lost.")));
    rig.effects.clear();
    let slow = |number, moves| classic(number, moves, json!({"days": 3}));
    rig.welcome_to(&[slow(1, "b2"), slow(2, "b2 a1")], true, Some(0));
    assert_eq!(rig.said(), "Connected again.\nIt is your move against Bob.");
    assert_eq!(rig.model.due_elsewhere(), 1);
}
