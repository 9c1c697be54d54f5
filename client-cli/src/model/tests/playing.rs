//! Starting, playing, watching and looking back.

use std::time::Duration;

use noughts_protocol::Offer;
use noughts_rules::{Cell, Level, Mark, Starter};
use serde_json::{Value, json};

use crate::model::samples::{bot, classic, id};
use crate::model::testing::Rig;
use crate::model::{Action, Deed, Effect, Event, Prompt, Scene};
use crate::{Opponent, Play, Start, Update};

const X_WINS: &str = "a1 a2 b1 b2 c1";

fn prompt(rig: &Rig) -> Option<Prompt> {
    rig.model.table()?.prompt(rig.model.now())
}

fn seeks(variants: &[&str]) -> Value {
    let seeks: Vec<_> =
        variants.iter().map(|variant| json!({"variant": variant, "count": 1})).collect();
    json!({"type": "lobby", "online": 2, "seeks": seeks, "open": [], "live": []})
}

#[test]
fn play_resumes_without_options_and_starts_anew_with_them() {
    let own = || Some(classic(1, "b2 a1", json!({"o": bot()})));
    let mut rig = Rig::start(Start::Play(Play { resume: true, ..Play::default() }), own());
    assert_eq!((rig.shown(), rig.sent().len()), (Some((id(1), 2)), 0));

    let anew = Start::Play(Play { opponent: Opponent::Bot(Level::Hard), ..Play::default() });
    let mut rig = Rig::start(anew.clone(), own());
    assert_eq!(rig.sent()[0]["bot"], "hard");
    rig.hear(classic(
        1,
        "b2 a1",
        json!({"seq": 9, "status": "over", "result": {"reason": "aborted"}}),
    ));
    assert_eq!(rig.shown(), None);
    rig.hear(classic(2, "", json!({"o": bot()})));
    assert_eq!(rig.shown(), Some((id(2), 0)));

    let mut rig = Rig::start(anew, Some(classic(1, "", json!({}))));
    rig.refuse("already_playing", "No.");
    assert!(rig.said().starts_with("exit: A person is waiting"), "{}", rig.said());
}

#[test]
fn a_person_who_seeks_the_bots_game_is_announced_but_ones_own_old_seek_is_not() {
    let mut rig = Rig::at(classic(1, "", json!({"o": bot(), "quick": true})));
    rig.hear(seeks(&["classic"]));
    rig.wait(500);
    assert_eq!(prompt(&rig), None);
    rig.hear(seeks(&["gomoku"]));
    rig.wait(5000);
    assert_eq!(prompt(&rig), None);
    rig.hear(seeks(&["classic"]));
    rig.wait(1200);
    assert_eq!(prompt(&rig), Some(Prompt::Rival));
    rig.act(Action::Deed(Deed::Switch));
    assert_eq!(rig.sent(), [json!({"type": "seek", "variant": "classic", "bot": "medium"})]);
}

#[test]
fn the_bots_reply_waits_a_moment_and_then_nothing_is_due() {
    let mut rig = Rig::at(classic(1, "", json!({"o": bot()})));
    rig.model.pace();
    rig.act(Action::Deed(Deed::Move(Cell(4))));
    rig.hear(classic(1, "b2 a1", json!({"o": bot()})));
    assert_eq!(rig.model.table().unwrap().expected().moves(), [Cell(4)]);
    assert_eq!(rig.model.deadline(), Some(rig.model.now() + Duration::from_millis(350)));
    rig.wait(350);
    assert_eq!((rig.shown(), rig.model.deadline()), (Some((id(1), 2)), None));
}

#[test]
fn offers_are_answered_and_a_rematch_keeps_the_chat() {
    let mut rig = Rig::at(classic(1, "a1 a2 b1 b2", json!({})));
    rig.act(Action::Deed(Deed::Offer(Offer::Draw)));
    rig.hear(classic(1, "a1 a2 b1 b2", json!({"offers": {"draw": "x"}})));
    rig.hear(classic(1, "a1 a2 b1 b2", json!({})));
    assert_eq!(rig.said(), "Your offer was not taken up.");
    let from = json!({"id": id(7), "name": "Bob"});
    rig.hear(
        json!({"type": "chat", "game": id(1), "from": from, "text": "gg", "spectator": false}),
    );
    rig.confirm_all();
    rig.hear(classic(1, X_WINS, json!({"offers": {"rematch": "o"}})));
    assert!(rig.effects.contains(&Effect::Bell));
    rig.act(Action::Deed(Deed::Offer(Offer::Rematch)));
    rig.hear(classic(2, "", json!({})));
    rig.hear(classic(1, X_WINS, json!({"next": id(2)})));
    assert_eq!(rig.sent(), [json!({"type": "accept", "game": id(1), "what": "rematch"})]);
    assert_eq!(
        (rig.shown(), rig.model.table().unwrap().company().chat().len()),
        (Some((id(2), 0)), 1)
    );
}

#[test]
fn a_stalled_or_deserted_game_can_be_claimed_and_only_the_running_clock_falls() {
    let mut rig =
        Rig::at(classic(1, "b2", json!({"quick": true, "claimable_in_ms": {"x": 120_000}})));
    assert_eq!(rig.model.deadline(), Some(rig.model.now() + Duration::from_secs(120)));
    rig.wait(120_000);
    assert_eq!((prompt(&rig), rig.model.deadline()), (Some(Prompt::Stalled), None));
    rig.hear(json!({"type": "presence", "game": id(1), "x": "here", "o": "gone", "watchers": 0}));
    assert_eq!(prompt(&rig), Some(Prompt::Gone));

    let clock = json!({"initial_ms": 60_000, "x_ms": 5000, "o_ms": 7000, "running": "x"});
    let mut rig = Rig::at(classic(1, "b2 a1", json!({"clock": clock})));
    rig.wait(6000);
    let left = Mark::BOTH.map(|mark| rig.model.table().unwrap().time_left(mark, rig.model.now()));
    assert_eq!(left, [Some(Duration::ZERO), Some(Duration::from_secs(7))]);
}

#[test]
fn the_channel_moves_on_and_waits_when_nothing_is_in_play() {
    let others = || json!({"x": {"id": id(7), "name": "Cy"}});
    let watch = [json!({"type": "watch"})];
    let mut rig = Rig::start(Start::Watch(None), None);
    rig.hear(classic(1, "a1", others()));
    rig.hear(classic(1, X_WINS, others()));
    rig.confirm_all();
    rig.wait(5000);
    assert_eq!(rig.sent(), watch);
    rig.refuse("no_such_game", "None.");
    assert!(matches!(rig.model.scene(), Scene::BetweenGames));
    rig.confirm_all();
    let live = json!([{"game": id(2), "variant": "classic", "watchers": 0}]);
    rig.hear(json!({"type": "lobby", "online": 3, "seeks": [], "open": [], "live": live}));
    assert_eq!(rig.sent(), watch);
    rig.hear(classic(2, "", others()));
    assert_eq!(rig.shown(), Some((id(2), 0)));
}

#[test]
fn a_game_against_a_person_is_neither_left_nor_reviewed_but_one_against_the_bot_is() {
    let mut rig = Rig::at(classic(1, "b2 a1", json!({})));
    for action in [Action::Back, Action::Review, Action::Replay, Action::Review] {
        rig.act(action);
    }
    assert_eq!(rig.said().matches("cannot be reviewed").count(), 2);
    assert!(
        rig.shown().is_some()
            && !rig.effects.iter().any(|effect| matches!(effect, Effect::Judge(_)))
    );

    let mut rig = Rig::at(classic(1, "b2", json!({"o": bot()})));
    rig.act(Action::Back);
    rig.hear(classic(1, "b2 a1", json!({"o": bot()})));
    assert_eq!(rig.shown(), None);
    rig.act(Action::Resume);
    rig.act(Action::Review);
    assert_eq!(rig.shown(), Some((id(1), 2)));
    assert!(rig.effects.iter().any(|effect| matches!(effect, Effect::Judge(_))));
}

#[test]
fn the_score_follows_the_players_at_one_keyboard() {
    for (starter, opener, score) in
        [(Starter::Winner, "Player 1", (1, 0)), (Starter::Alternate, "Player 2", (0, 1))]
    {
        let mut rig = Rig::offline();
        rig.act(Action::Local(Play { starter, ..Play::default() }));
        [0, 3, 1, 4, 2].into_iter().for_each(|cell| rig.act(Action::Deed(Deed::Move(Cell(cell)))));
        rig.act(Action::Deed(Deed::Offer(Offer::Rematch)));
        let game = rig.model.table().unwrap().game();
        assert_eq!(game.x.as_ref().unwrap().name.as_str(), opener);
        assert_eq!(((game.score.x, game.score.o), game.board.moves.len()), (score, 0));
    }
}

#[test]
fn the_host_decides_the_invite_link() {
    let mut rig = Rig::at(classic(1, "", json!({"status": "waiting", "o": null})));
    let url = "http://127.0.0.1:7333/join/K7M2-QX9A";
    rig.hear(json!({"type": "created", "game": id(1), "invite": "K7M2QX9A", "url": url}));
    assert!(rig.model.invitation().unwrap().advice.unwrap().contains("this computer only"));
    rig.apply(Event::Host(Update::NoLink("Starting.".into())));
    assert_eq!(rig.model.invitation().unwrap().link, None);
    rig.apply(Event::Host(Update::Link {
        base: "https://a.example/".into(),
        advice: String::new(),
        moved: false,
    }));
    assert_eq!(rig.model.invitation().unwrap().link.unwrap(), "https://a.example/join/K7M2-QX9A");
}
