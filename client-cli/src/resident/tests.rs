//! The desk on its own, where time is what a test says.

use std::time::{Duration, Instant};

use noughts_protocol::{GameId, PlayerId, Token};
use noughts_rules::{Cell, Variant};
use serde_json::{Value, json};

use super::desk::Desk;
use super::pursuit::Pursuit;
use super::repertoire::Repertoire;
use crate::model::Deed;
use crate::net::Report;
use crate::wire::Message;
use crate::{Error, Play};

const ME: PlayerId = PlayerId::from_bits(1);
const ADA: PlayerId = PlayerId::from_bits(2);

struct Scene {
    desk: Desk,
    now: Instant,
    last_reference: i64,
}

impl Scene {
    fn new(pursuit: Pursuit, quota: u32) -> Scene {
        let (now, mut repertoire) = (Instant::now(), Repertoire::new(None));
        repertoire.note((Variant::CLASSIC, None), true, now);
        let mut scene =
            Scene { desk: Desk::new(pursuit, quota, repertoire), now, last_reference: 0 };
        scene.welcome(&[]);
        scene
    }

    fn welcome(&mut self, games: &[GameId]) {
        let welcome = json!({ "type": "welcome", "player": { "id": ME, "name": "Deep" },
            "token": Token::new(ME, [1, 2]), "features": ["games"], "games": games });
        let Message::Welcome(welcome) = Message::parse(&welcome.to_string()) else { panic!() };
        let up =
            Report::Up("noughts.example".parse().unwrap(), Box::new(welcome), Default::default());
        self.desk.hear(up, self.now);
    }

    fn hear(&mut self, message: Value) {
        self.desk.hear(Report::Message(Message::parse(&message.to_string())), self.now);
    }

    /// A classic game in which Ada is X and has yet to move, but for these fields.
    fn state(&mut self, number: u64, fields: Value) {
        let mut state = json!({ "type": "game", "game": GameId::from_bits(number), "seq": 2, "variant": "classic",
            "status": "playing", "turn": "x", "x": { "id": ADA, "name": "Ada" }, "o": { "id": ME, "name": "Deep" } });
        state.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.hear(state);
    }

    fn challenge(&mut self, number: u64, clock: Value) {
        let challenged = json!({ "id": ME, "name": "Deep" });
        self.state(
            number,
            json!({ "seq": 1, "status": "waiting", "o": null, "for": challenged, "clock": clock }),
        );
    }

    fn end(&mut self, number: u64) {
        self.state(number, json!({ "seq": 9, "status": "over", "result": { "reason": "full" } }));
    }

    /// The types of the requests that are sent after so many more seconds.
    fn sent_after(&mut self, seconds: u64) -> Vec<Value> {
        self.now += Duration::from_secs(seconds);
        let sent = self.desk.requests(self.now);
        self.last_reference = sent.last().map_or(self.last_reference, |(reference, _)| *reference);
        sent.iter().map(|(_, request)| json!(request)["type"].clone()).collect()
    }

    fn confirm(&mut self) {
        self.hear(json!({ "type": "ok", "ref": self.last_reference }));
    }
}

const NOTHING: [&str; 0] = [];

fn clock() -> Value {
    json!({ "initial_ms": 60_000, "increment_ms": 0, "x_ms": 60_000, "o_ms": 60_000, "running": "x" })
}

#[test]
fn a_seek_makes_way_for_a_challenge_and_then_leaves_time_for_a_rematch() {
    let mut scene = Scene::new(Pursuit::Look(Play::default()), 0);
    assert_eq!(scene.sent_after(0), ["seek"]);
    scene.challenge(1, Value::Null);
    assert_eq!(scene.sent_after(0), NOTHING);
    scene.hear(json!({ "type": "seeking", "variant": "classic" }));
    scene.confirm();
    assert_eq!(scene.sent_after(0), ["cancel"]);
    scene.hear(json!({ "type": "cancelled" }));
    scene.confirm();
    assert_eq!(scene.sent_after(0), ["join"]);
    scene.confirm();
    scene.state(1, json!({}));
    scene.end(1);
    assert_eq!(scene.sent_after(14), NOTHING);
    assert_eq!(scene.sent_after(1), ["seek"]);
}

#[test]
fn a_second_game_with_a_clock_waits_for_the_first_and_one_without_does_not() {
    let mut scene = Scene::new(Pursuit::Nothing, 0);
    scene.state(1, json!({ "clock": clock() }));
    scene.challenge(2, clock());
    assert_eq!(scene.sent_after(100), NOTHING);
    scene.challenge(3, Value::Null);
    assert_eq!(scene.sent_after(0), ["join"]);
    scene.state(3, json!({}));
    scene.confirm();
    scene.end(1);
    assert_eq!(scene.sent_after(0), ["join"]);
}

#[test]
fn a_move_that_is_put_off_is_sent_again_when_the_server_says() {
    let mut scene = Scene::new(Pursuit::Nothing, 0);
    scene.state(1, json!({ "moves": [4], "turn": "o" }));
    let (game, turn) = scene.desk.turn(scene.now).unwrap();
    scene.desk.played(game, &turn, Ok(Deed::Move(Cell(0))), scene.now);
    assert_eq!(scene.sent_after(0), ["move"]);
    scene.hear(json!({ "type": "error", "code": "rate_limited", "retry_after_ms": 7000, "ref": scene.last_reference }));
    assert_eq!(scene.sent_after(6), NOTHING);
    assert_eq!(scene.sent_after(1), ["move"]);
    assert!(scene.desk.turn(scene.now).is_none());
}

#[test]
fn a_game_that_ended_during_a_drop_is_asked_for_and_counted_once() {
    let mut scene = Scene::new(Pursuit::Look(Play::default()), 1);
    scene.state(1, json!({}));
    scene.desk.hear(Report::Down(Error::new("Lost.")), scene.now);
    scene.welcome(&[]);
    assert_eq!((scene.sent_after(0), scene.desk.outcome()), (vec![json!("watch")], None));
    scene.end(1);
    scene.end(1);
    assert_eq!(scene.desk.outcome(), Some(Ok(())));
    assert!(scene.desk.take_lines().last().unwrap().ends_with("0 won, 1 drawn, 0 lost."));
}

#[test]
fn someone_who_leaves_an_untimed_game_is_waited_for_unless_the_place_is_needed() {
    for (quota, quick, claims) in [(0, false, false), (0, true, true), (1, false, true)] {
        let mut scene = Scene::new(Pursuit::Nothing, quota);
        scene.state(1, json!({ "quick": quick, "claimable_in_ms": { "o": 30_000 } }));
        assert_eq!(scene.sent_after(29), NOTHING);
        assert_eq!(scene.sent_after(1) == ["claim"], claims);
    }
}

#[test]
fn an_engine_that_fails_in_three_games_running_ends_its_stay() {
    let mut scene = Scene::new(Pursuit::Nothing, 0);
    for number in 1..=3 {
        assert_eq!(scene.desk.outcome(), None);
        scene.state(number, json!({ "moves": [4], "turn": "o" }));
        while scene.sent_after(5) != ["resign"] {
            let (game, turn) = scene.desk.turn(scene.now).unwrap();
            scene.desk.played(game, &turn, Err(Error::new("Dead.")), scene.now);
        }
        scene.confirm();
        scene.end(number);
    }
    assert!(scene.desk.outcome().unwrap().is_err());
}

#[test]
fn a_new_board_is_tried_and_declined_while_a_clock_runs() {
    let mut scene = Scene::new(Pursuit::Nothing, 0);
    scene.state(1, json!({ "clock": clock() }));
    let challenged = json!({ "id": ME, "name": "Deep" });
    scene.state(
        2,
        json!({ "status": "waiting", "variant": "exact5", "o": null, "for": challenged }),
    );
    let board = scene.desk.untried(scene.now).unwrap();
    scene.desk.tried(board, Err(Error::new("No.")), scene.now);
    assert_eq!(scene.sent_after(0), ["turn_down"]);
}
