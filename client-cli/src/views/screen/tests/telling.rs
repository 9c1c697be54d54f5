//! What a person is asked and told, where a script is not.

use noughts_rules::Level;
use serde_json::{Value, json};

use super::Window;
use crate::model::samples::{ADA, bot, classic, id};
use crate::model::testing::Rig;
use crate::model::{Action, Deed, Event};
use crate::profile::Memory;
use crate::wire::Account;
use crate::{Opponent, Play, Start, Ticket, Update};

fn started(start: Start, own: &[Value]) -> Window {
    let mut window = Window::on(Rig::offline());
    window.rig.apply(Event::Connecting(start));
    window.rig.welcome_to(own, true, Some(0));
    window.rig.recall(&[]);
    window
}

fn at(state: Value) -> Window {
    let mut window = started(Start::Lobby, &[state]);
    window.rig.confirm_all();
    window
}

#[test]
fn a_tunnel_that_comes_up_under_the_question_for_a_name_keeps_its_link_back() {
    let mut window = Window::on(Rig::offline());
    let play = Play { opponent: Opponent::Friend, hosting: true, ..Play::default() };
    window.rig.apply(Event::Connecting(Start::Play(play)));
    window.rig.apply(Event::Host(Update::NoLink("Starting the tunnel.".into())));
    let account = Account { unnamed: true, ..crate::model::samples::account(ADA, &[], true) };
    let (address, memory) = ("noughts.example".parse().unwrap(), Memory::default());
    window.rig.apply(Event::Up { address, account, memory });
    window.rig.hear(json!({"type": "created", "game": id(1), "invite": "K7M2-QX9A", "url": "x"}));
    window.rig.hear(classic(1, "", json!({"status": "waiting", "o": null, "private": true})));
    assert!(window.text().contains("Starting the tunnel.") && window.text().contains("Your name"));
    let (base, advice) = ("https://far.example".into(), String::new());
    window.rig.apply(Event::Host(Update::Link { base, advice, moved: false }));
    assert!(!window.text().contains("far.example"));
    window.press("\n");
    assert!(window.text().contains("https://far.example/join/K7M2-QX9A"));
}

#[test]
fn the_command_line_asks_a_person_before_it_ends_a_game_with_their_moves() {
    let start = || Start::Play(Play { opponent: Opponent::Bot(Level::Easy), ..Play::default() });
    let practice = |moves| [classic(1, moves, json!({"o": bot()}))];
    for (answer, games) in [("y", 1), ("n", 0)] {
        let mut window = started(start(), &practice("b2 a1"));
        assert!(window.text().contains("End your unfinished game") && window.rig.sent().is_empty());
        window.work(answer);
        assert_eq!(window.rig.sent().len(), games);
    }
    assert_eq!(started(start(), &practice("")).rig.sent()[0]["type"], "create");
    assert_eq!(Rig::among(start(), &practice("b2 a1")).sent()[0]["type"], "create");
}

#[test]
fn a_game_that_another_window_ends_says_so_whichever_state_comes_first() {
    let ending = json!({"o": bot(), "seq": 9, "status": "over", "result": {"reason": "aborted"}});
    let (aborted, newer) = (classic(1, "b2 a1", ending), classic(2, "", json!({"o": bot()})));
    for (first, gap_ms, second, is_told) in
        [(&aborted, 0, &newer, true), (&newer, 0, &aborted, true), (&aborted, 9000, &newer, false)]
    {
        let mut window = at(classic(1, "b2 a1", json!({"o": bot()})));
        window.rig.hear(first.clone());
        window.pause(gap_ms);
        window.rig.hear(second.clone());
        window.pause(60_000);
        assert_eq!(window.text().contains("A new game of yours"), is_told, "{}", window.text());
    }
}

#[test]
fn a_refusal_about_the_game_goes_when_the_game_moves_on_and_one_about_chat_stays() {
    let mut window = at(classic(1, "b2", json!({})));
    window.work("1");
    assert!(window.text().contains("It is not your turn."));
    window.rig.hear(classic(1, "b2 c3", json!({})));
    assert!(!window.text().contains("not your turn"));

    window.press("thi\n");
    window.rig.refuse("rate_limited", "Too fast.");
    window.pause(100);
    window.rig.hear(classic(1, "b2 c3 a1", json!({})));
    assert!(window.text().contains("Not sent: hi"));
}

#[test]
fn ones_own_offer_is_for_the_other_to_answer() {
    let mut window = at(classic(1, "b2 c3", json!({"offers": {"draw": "x"}})));
    window.work("y");
    assert!(window.text().contains("That offer is yours. Bob must answer it."));
    window.rig.act(Action::Deed(Deed::Decline));
    window.rig.hear(json!({"type": "ok", "ref": window.rig.latest_reference()}));
    assert!(window.text().contains("The draw is no longer on offer."));
}

#[test]
fn a_quick_match_says_when_it_has_taken_an_open_seat() {
    for (rated, news) in [(false, "Bob's open game, not rated."), (true, "Bob's open game, rated.")]
    {
        let mut window = started(Start::Play(Play::default()), &[]);
        window.rig.hear(json!({"type": "cancelled", "found": id(4)}));
        window.rig.hear(classic(4, "", json!({"rated": rated})));
        assert!(window.text().contains(news), "{news}");
    }
    let mut window = started(Start::Play(Play::default()), &[]);
    window.rig.hear(classic(4, "", json!({"quick": true, "rated": true})));
    assert_eq!((window.rig.shown(), window.rig.said()), (Some((id(4), 0)), String::new()));
}

#[test]
fn whoever_was_claimed_against_was_away_too_long() {
    for (winner, words) in [("o", "You were away too long."), ("x", "Bob left the game.")] {
        let mut window = at(classic(1, "b2 c3", json!({})));
        let result = json!({"winner": winner, "reason": "abandoned"});
        window.rig.hear(classic(1, "b2 c3", json!({"seq": 9, "status": "over", "result": result})));
        assert!(window.rig.model.table().unwrap().result().ends_with(words));
    }
}

#[test]
fn a_spectator_is_told_who_reads_their_chat() {
    let mut window = started(Start::Watch(Some(Ticket::Game(id(1)))), &[]);
    window.rig.hear(classic(1, "", json!({"x": {"id": id(7), "name": "Cy"}})));
    window.rig.confirm_all();
    window.press("t");
    assert!(window.text().contains("Only spectators read"));
}
