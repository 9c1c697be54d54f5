//! Several games at once, and playing on.

use noughts_protocol::Offer;
use noughts_rules::{Cell, Variant};
use serde_json::{Value, json};

use crate::model::samples::{ADA, BOB, bot, classic, id};
use crate::model::testing::Rig;
use crate::model::{Action, Answer, Deed, Effect, Event, Prompt, Query};
use crate::{Error, Opponent, Play, Start, Ticket};

const X_WINS: &str = "a1 a2 b1 b2 c1";
const O_WINS: &str = "a1 a2 b1 b2 c3 c2";

fn slow(number: u64, moves: &str) -> Value {
    classic(number, moves, json!({"days": 3, "due_in_ms": number * 3_600_000}))
}

fn invite(number: u64) -> Value {
    classic(number, "", json!({"seq": 0, "status": "waiting", "o": null, "private": true}))
}

fn shown(rig: &Rig) -> Option<u64> {
    rig.shown().map(|(game, _)| game.bits())
}

fn prompt(rig: &Rig) -> Option<Prompt> {
    rig.model.table()?.prompt(rig.model.now())
}

fn deed(rig: &mut Rig, deed: Deed) -> Vec<Value> {
    rig.act(Action::Deed(deed));
    rig.sent()
}

/// Ada, who has just won a game against Bob that was not slow.
fn after_a_win() -> Rig {
    let mut rig = Rig::among(Start::Lobby, &[classic(1, "", json!({}))]);
    rig.hear(classic(1, X_WINS, json!({})));
    rig.confirm_all();
    rig
}

#[test]
fn play_resumes_no_slow_game_and_the_lobby_gives_way_only_to_a_lone_one_that_is_not() {
    let resume = || Start::Play(Play { resume: true, ..Play::default() });
    let practice = || classic(2, "", json!({"o": bot()}));
    assert_eq!(Rig::among(resume(), &[slow(1, "")]).sent()[0]["type"], "seek");
    assert_eq!(shown(&Rig::among(resume(), &[practice(), slow(1, ""), invite(3)])), Some(2));
    assert_eq!(shown(&Rig::among(Start::Lobby, &[practice()])), Some(2));
    assert_eq!(shown(&Rig::among(Start::Lobby, &[practice(), invite(3)])), None);
}

#[test]
fn next_goes_round_those_that_need_a_move_and_only_then_to_the_bot() {
    let games =
        [classic(9, "", json!({"o": bot()})), slow(3, ""), slow(2, "b2"), slow(1, ""), slow(4, "")];
    let mut rig = Rig::among(Start::Lobby, &games);
    let mut next = |moves: bool| {
        rig.act(Action::Next);
        if moves {
            rig.act(Action::Deed(Deed::Move(Cell(4))));
        }
        shown(&rig).unwrap()
    };
    assert_eq!([false, false, false, true, true, true, true].map(&mut next), [1, 3, 4, 1, 3, 4, 9]);
    rig.act(Action::Next);
    assert_eq!(rig.said(), "No game needs you.");
}

#[test]
fn each_call_rings_once_and_leaves_the_table_alone() {
    let mut rig = Rig::among(Start::Lobby, &[slow(1, ""), slow(2, "b2"), invite(3)]);
    rig.act(Action::Open(id(1)));
    for (state, call) in [
        (slow(2, "b2 a1"), "It is your move against Bob."),
        (classic(3, "", json!({})), "Bob has joined your game. It is your move."),
        (classic(3, O_WINS, json!({})), "Your game with Bob is over. Bob wins."),
        (classic(3, O_WINS, json!({"offers": {"rematch": "o"}})), "Bob offers a rematch."),
    ] {
        rig.confirm_all();
        rig.hear(state.clone());
        rig.hear(state);
        let bells = rig.effects.iter().filter(|effect| **effect == Effect::Bell).count();
        assert_eq!((rig.said().as_str(), bells, shown(&rig)), (call, 1, Some(1)));
    }
}

#[test]
fn next_leads_to_a_game_that_has_begun_though_the_first_move_is_the_friends() {
    let mut rig = Rig::among(Start::Lobby, &[invite(1), slow(2, "b2")]);
    let swapped = json!({"x": {"id": BOB, "name": "Bob"}, "o": {"id": ADA, "name": "Ada"}});
    rig.hear(classic(1, "", swapped));
    assert_eq!(rig.said(), "Bob has joined your game.");
    rig.act(Action::Next);
    assert_eq!(shown(&rig), Some(1));
    rig.act(Action::Back);
    assert_eq!(rig.model.due_elsewhere(), 0);
}

#[test]
fn a_move_in_another_game_is_not_taken_for_the_game_that_was_asked_for() {
    let others = json!({"x": {"id": id(7), "name": "Cy"}});
    for (start, answer) in [
        (Start::Join(Ticket::Invite("K7M2QX9A".parse().unwrap())), classic(2, "", json!({}))),
        (Start::Play(Play { opponent: Opponent::Friend, ..Play::default() }), invite(2)),
        (Start::Watch(None), classic(2, "", others)),
    ] {
        let mut rig = Rig::among(start, &[slow(1, "b2")]);
        rig.hear(slow(1, "b2 a1"));
        assert_eq!(shown(&rig), None);
        rig.hear(answer);
        assert_eq!(shown(&rig), Some(2));
    }
}

#[test]
fn an_invite_that_was_made_as_the_link_fell_is_not_made_twice() {
    let mut rig = Rig::among(
        Start::Play(Play { opponent: Opponent::Friend, ..Play::default() }),
        &[slow(1, "")],
    );
    rig.apply(Event::Down(Error::new("Lost.")));
    rig.effects.clear();
    rig.welcome_to(&[invite(2), slow(1, "")], true, Some(0));
    assert_eq!((shown(&rig), rig.sent()), (Some(2), vec![]));
}

#[test]
fn the_bot_gets_a_game_of_its_own_while_an_invite_waits() {
    let mut rig = Rig::among(Start::Lobby, &[invite(1)]);
    let sent = deed(&mut rig, Deed::BotNow);
    assert_eq!(
        (sent.len(), &sent[0]["type"], &sent[0]["bot"]),
        (1, &json!("create"), &json!("medium"))
    );
}

#[test]
fn the_bots_game_outlasts_a_seek_from_elsewhere_and_a_switch_that_came_too_late() {
    let seeking = || json!({"type": "seeking", "variant": "classic"});
    let mut rig =
        Rig::among(Start::Lobby, &[classic(1, "b2 a1", json!({"o": bot(), "quick": true}))]);
    rig.hear(seeking());
    assert_eq!(shown(&rig), Some(1));
    deed(&mut rig, Deed::Switch);
    rig.hear(seeking());
    assert_eq!(shown(&rig), None);
    assert_eq!(deed(&mut rig, Deed::BotNow), [json!({"type": "cancel"})]);
    assert_eq!(rig.shown(), Some((id(1), 2)));
}

#[test]
fn the_server_hears_when_the_keyboard_is_left_alone_and_a_turn_then_rings() {
    let look = |on| [json!({"type": "look", "on": on})];
    let mut rig = Rig::among(Start::Lobby, &[classic(1, "b2", json!({}))]);
    rig.pass(100_000);
    rig.apply(Event::Input);
    rig.pass(119_999);
    assert!(rig.sent().is_empty());
    rig.pass(1);
    assert_eq!(rig.sent(), look(false));
    rig.apply(Event::Down(Error::new("Lost.")));
    rig.welcome_to(&[classic(1, "b2 a1", json!({}))], true, Some(0));
    assert_eq!(rig.sent(), look(false));
    assert!(rig.effects.contains(&Effect::Bell));
    rig.apply(Event::Input);
    rig.apply(Event::Input);
    assert_eq!(rig.sent(), look(true));

    assert_eq!(Rig::at(classic(1, "", json!({}))).model.deadline(), None);
}

#[test]
fn an_offer_of_a_rematch_outlasts_a_profile_and_the_lobby() {
    let mut rig = after_a_win();
    deed(&mut rig, Deed::Offer(Offer::Rematch));
    rig.hear(classic(1, X_WINS, json!({"offers": {"rematch": "x"}})));
    let query = Query::Player { id: BOB.into(), trail: Vec::new() };
    for action in [Action::Fetch(query), Action::Back, Action::Back] {
        rig.act(action);
    }
    assert_eq!((shown(&rig), rig.sent()), (None, vec![]));
    rig.hear(classic(2, "", json!({})));
    assert_eq!(rig.said(), "A game with Bob has begun. It is your move.");
}

#[test]
fn only_a_withdrawal_ends_a_proposal_whether_or_not_the_server_has_shown_it_yet() {
    let proposal = json!({"by": "x", "variant": "gomoku"});
    let (alone, crossed) =
        (json!({"proposal": proposal}), json!({"proposal": proposal, "offers": {"rematch": "o"}}));
    for (made_here, state) in
        [(true, None), (true, Some(&alone)), (false, Some(&alone)), (false, Some(&crossed))]
    {
        for action in [Action::Back, Action::Home, Action::Quit] {
            let mut rig = after_a_win();
            if made_here {
                deed(&mut rig, Deed::Propose(Play { variant: Variant::GOMOKU, ..Play::default() }));
            }
            state.into_iter().for_each(|state| rig.hear(classic(1, X_WINS, state.clone())));
            rig.act(action);
            assert!(rig.sent().is_empty(), "{made_here} {state:?}");
        }
    }
    let mut rig = after_a_win();
    rig.hear(classic(1, X_WINS, alone));
    assert_eq!(deed(&mut rig, Deed::Decline), [json!({"type": "turn_down", "game": id(1)})]);
    rig.hear(classic(1, X_WINS, json!({})));
    rig.act(Action::Back);
    assert_eq!(rig.sent(), [json!({"type": "leave", "game": id(1)})]);
}

#[test]
fn quitting_ends_a_plain_offer_of_a_rematch() {
    let mut rig = after_a_win();
    deed(&mut rig, Deed::Offer(Offer::Rematch));
    rig.act(Action::Quit);
    assert_eq!(rig.sent(), [json!({"type": "leave", "game": id(1)})]);
}

#[test]
fn an_opponents_new_line_in_a_game_off_screen_is_told_once_without_the_bell() {
    let line = |from: Value, at_ms: u64| json!({"type": "chat", "game": id(2), "from": {"id": from, "name": "Bob"}, "text": "hi", "at_ms": at_ms});
    let mut rig = Rig::offline();
    rig.apply(Event::Connecting(Start::Lobby));
    rig.welcome_to(&[slow(1, ""), slow(2, "")], true, Some(0));
    rig.hear(line(json!(BOB), 1));
    rig.recall(&[]);
    rig.hear(line(json!(BOB), 2));
    assert_eq!(rig.said(), "Bob says in your game: hi");

    rig.act(Action::Open(id(1)));
    rig.confirm_all();
    for (from, at_ms) in [(json!(BOB), 3), (json!(BOB), 3), (json!(ADA), 4), (json!(id(7)), 5)] {
        rig.hear(line(from, at_ms));
    }
    assert_eq!((rig.said().as_str(), shown(&rig)), ("Bob says in another game: hi", Some(1)));
    assert!(!rig.effects.contains(&Effect::Bell));

    rig.act(Action::Mute);
    rig.confirm_all();
    rig.hear(line(json!(BOB), 6));
    assert_eq!(rig.said(), "");
}

#[test]
fn a_challenge_stands_in_for_a_rematch_that_can_no_longer_be_had() {
    let ways: [fn(&mut Rig); 3] = [
        |rig| rig.hear(json!({"type": "presence", "game": id(1), "x": "here", "o": "gone"})),
        |rig| rig.pass(300_000),
        |rig| {
            rig.act(Action::Deed(Deed::Offer(Offer::Rematch)));
            rig.refuse("not_allowed", "Closed.");
        },
    ];
    for part in ways {
        let mut rig = after_a_win();
        assert_eq!(prompt(&rig), Some(Prompt::Over));
        part(&mut rig);
        rig.sent();
        assert_eq!(prompt(&rig), Some(Prompt::Parted));
        assert_eq!(deed(&mut rig, Deed::Accept)[0]["opponent"], json!(BOB));
        let sent =
            deed(&mut rig, Deed::Propose(Play { variant: Variant::GOMOKU, ..Play::default() }));
        assert_eq!((&sent[0]["opponent"], &sent[0]["variant"]), (&json!(BOB), &json!("gomoku")));
    }
}

#[test]
fn the_record_is_asked_for_again_when_the_game_ends_and_a_late_answer_is_not_shown() {
    let mut rig = after_a_win();
    let mut answer = |wins| {
        let versus = crate::wire::Versus::read(&json!({"wins": wins, "draws": 0, "losses": 0}));
        rig.apply(Event::Answered(Query::Versus(BOB), Ok(Answer::Versus(versus.unwrap()))));
        rig.model.record().map(|tally| tally.wins)
    };
    assert_eq!([answer(4), answer(5)], [None, Some(5)]);
}

#[test]
fn an_older_server_is_asked_for_nothing_that_it_would_pass_over() {
    let mut rig = Rig::start(Start::Lobby, None);
    let friend = Play { opponent: Opponent::Friend, ..Play::default() };
    for action in [
        Action::Play(Play { days: Some(3), ..friend }),
        Action::Play(Play { rated: true, ..friend }),
        Action::Play(Play { opponent: Opponent::Player(BOB), ..friend }),
        Action::Who(None),
        Action::Handover,
    ] {
        rig.act(action);
    }
    assert_eq!((rig.said().matches("too old for").count(), rig.sent()), (5, vec![]));
}

#[test]
fn namesakes_among_the_players_games_are_told_apart() {
    let challenge = json!({
        "status": "waiting", "x": {"id": "p4t9w2m6b8d1", "name": "bob"}, "o": null,
        "for": {"id": ADA, "name": "Ada"},
    });
    let mut rig = Rig::among(Start::Lobby, &[slow(1, "")]);
    rig.hear(classic(2, "", challenge));
    assert_eq!(rig.said(), "bob #p4t9 challenges you: classic.");
    let who: Vec<_> = rig.model.items().into_iter().map(|item| item.who).collect();
    assert_eq!(who, ["Bob #0000, 60 min left", "challenge by bob #p4t9"]);
}

#[test]
fn the_bot_meanwhile_is_the_game_under_way_and_its_end_is_told() {
    let practice = |changes| classic(2, "b2 a1", changes);
    let mut rig = Rig::among(Start::Lobby, &[invite(1), practice(json!({"o": bot()}))]);
    rig.act(Action::Open(id(1)));
    assert_eq!((deed(&mut rig, Deed::BotNow), shown(&rig)), (vec![], Some(2)));
    rig.act(Action::Play(Play { opponent: Opponent::Bot(Default::default()), ..Play::default() }));
    rig.hear(practice(json!({"o": bot(), "status": "over", "result": {"reason": "aborted"}})));
    assert_eq!(rig.said(), "Your earlier game against the bot has ended unfinished.");
}

#[test]
fn a_name_that_only_looks_like_an_opponents_is_tagged_too() {
    for (name, is_tagged) in [("\u{412}\u{43e}b", true), ("B0b.", true), ("Rob", false)] {
        let other = classic(2, "", json!({"o": {"id": "p4t9w2m6b8d1", "name": name}}));
        let items = Rig::among(Start::Lobby, &[slow(1, ""), other]).model.items();
        assert_eq!(items.iter().any(|item| item.who.contains("#p4t9")), is_tagged, "{name}");
    }
}
