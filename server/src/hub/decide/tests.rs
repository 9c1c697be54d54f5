//! Deciding alone: on parts that have heard a few events, with no hub to carry anything out.

use std::time::Duration;

use noughts_protocol::{Features, Reason, Request};
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::*;
use crate::account::{Account, Identity};
use crate::base::time::{Now, Time};
use crate::game::testing::*;
use crate::game::{Change, Game};
use crate::hub::Settings;
use crate::hub::agenda::Agenda;
use crate::hub::event::{GameEvent, PlayerEvent};
use crate::hub::job::Course;
use crate::hub::parts::Parts;
use crate::store::simulated::SimulatedStore;
use crate::store::{Key, StoredPlayer};

const SOCKET: SocketId = SocketId(1);
const MOVE: &str = r#"{"type":"move","game":"000000000001","ply":2,"cell":8}"#;

/// Ada is online, perhaps in a game, and sent this request after so many seconds.
fn asked(request: &str, seconds: u64, game: Option<Game>) -> Parts {
    let game_ids = SimulatedStore::new(false).start_node(Time::ZERO).game_ids;
    let mut parts = Parts::new(Settings::default(), &Default::default(), game_ids, None);
    let (name, seen) = ("Ada".parse().unwrap(), Time::ZERO);
    let identity = Identity::new(&noughts_protocol::Token::new(ADA, [0; 2]), name, seen);
    let stored = StoredPlayer {
        account: Account { identity, standings: Vec::new() },
        last_game: None,
        games: Vec::new(),
    };
    let (features, lag) = (Features::NONE, Duration::ZERO);
    let arrival = [
        Event::Player(ADA, PlayerEvent::Loaded(Box::new(stored))),
        Event::Socket(
            SOCKET,
            SocketEvent::Welcomed { player: ADA, features, lag, games: Vec::new() },
        ),
    ];
    let start = game.map(|game| Event::Game(GameEvent::of(Change::Started, game)));
    parts.sessions.open(SOCKET, "".into());
    arrival.into_iter().chain(start).for_each(|event| parts.hear(event, &mut Agenda::at_ms(0)));
    parts.sessions.enqueue(SOCKET, Request::parse(request), Time::from_secs(seconds), 0);
    parts
}

fn decide_after_a_minute(parts: &Parts, seed: u64) -> Decided {
    let view = View::of(parts, Now { time: Time::from_secs(60), unix_ms: 0 });
    job(&view, Job::Request(SOCKET), Luck::drawn_from(&mut StdRng::seed_from_u64(seed)))
}

fn stored_game(decided: Decided) -> Game {
    let Course::Store(mut transaction) = decided.unwrap().course else {
        panic!("nothing to store")
    };
    transaction.games.remove(0)
}

#[test]
fn the_same_view_and_luck_give_the_same_decision() {
    let parts = asked(r#"{"type":"create"}"#, 0, None);
    let [first, again, other] =
        [1, 1, 2].map(|seed| stored_game(decide_after_a_minute(&parts, seed)));
    assert_eq!(first, again);
    assert!(first.id == other.id && first.invite != other.invite);
}

#[test]
fn a_move_is_judged_by_its_arrival_and_a_late_one_brings_the_flag_down_first() {
    let game = || Some(playing(1, friendly(Some(10)), &[0, 1]));
    let moved = stored_game(decide_after_a_minute(&asked(MOVE, 4, game()), 0));
    assert_eq!(moved.clocks.x.left, Duration::from_secs(6));
    let Err(Stop::First(flag)) = decide_after_a_minute(&asked(MOVE, 11, game()), 0) else {
        panic!("in time")
    };
    assert_eq!(flag.games[0].ending.map(|ending| ending.reason), Some(Reason::Timeout));
}

#[test]
fn a_game_that_is_not_in_memory_is_asked_for() {
    let decided = decide_after_a_minute(&asked(MOVE, 0, None), 0);
    assert!(matches!(decided, Err(Stop::Load(Key::Game(id))) if id.bits() == 1));
}
