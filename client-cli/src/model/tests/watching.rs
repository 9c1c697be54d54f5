//! The wall, the channel's way out of a dull game, and stepping back.

use noughts_protocol::GameId;
use serde_json::{Value, json};

use crate::model::samples::{CUP, classic, cup, id};
use crate::model::testing::Rig;
use crate::model::{Action, Event, Lull};
use crate::profile::Memory;
use crate::{Error, Start, Ticket};

fn watched(number: u64, moves: &str) -> Value {
    classic(number, moves, json!({"x": {"id": id(7), "name": "Cy"}}))
}

/// The lobby with these games in play, each perhaps stalled.
fn lobby(live: &[(u64, bool)]) -> Value {
    let game =
        |&(number, stalled)| json!({"game": id(number), "variant": "classic", "stalled": stalled});
    json!({"type": "lobby", "live": Vec::from_iter(live.iter().map(game))})
}

fn wall_of(games: &[u64]) -> Value {
    json!({"type": "wall", "games": Vec::from_iter(games.iter().copied().map(id))})
}

fn places(rig: &Rig) -> Vec<Option<GameId>> {
    rig.model.wall().unwrap().places().map(|table| Some(table?.game().game)).collect()
}

#[test]
fn boards_keep_their_places_and_a_result_is_seen_before_its_place_is_filled() {
    let mut rig = Rig::among(Start::Watch(Some(Ticket::Wall(None))), &[]);
    rig.act(Action::WallRoom(2));
    rig.hear(lobby(&[(9, true), (1, false), (2, false), (3, false)]));
    assert_eq!(rig.sent(), [wall_of(&[1, 2])]);
    rig.hear(watched(2, ""));
    rig.hear(watched(1, "a1 a2 b1 b2 c1"));
    rig.hear(lobby(&[(3, false), (2, false)]));
    rig.pass(3000);
    assert_eq!(places(&rig), [Some(id(1)), Some(id(2))]);
    rig.pass(1500);
    assert_eq!(rig.sent(), [wall_of(&[3, 2])]);
    rig.hear(lobby(&[(3, false), (4, false), (2, true)]));
    assert_eq!(rig.sent(), [wall_of(&[3, 4])]);
    rig.act(Action::Back);
    assert_eq!(rig.sent(), [wall_of(&[])]);
}

#[test]
fn a_wall_asks_again_after_a_drop_and_lets_go_of_a_game_that_ended_unheard() {
    let mut rig = Rig::among(Start::Watch(Some(Ticket::Wall(Some(CUP)))), &[]);
    rig.hear(cup("playing", json!({"games": [id(1), id(2)]})));
    (1..=2).for_each(|number| rig.hear(watched(number, "a1")));
    rig.apply(Event::Down(Error::new("Lost.")));
    rig.effects.clear();
    rig.welcome_as(&[], Memory::default(), |_| {});
    assert_eq!(
        rig.sent(),
        [json!({"type": "follow", "tournament": CUP, "on": true}), wall_of(&[1, 2])]
    );
    rig.hear(cup("playing", json!({"games": [id(2)]})));
    rig.hear(watched(2, "a1 a2"));
    rig.pass(5000);
    assert_eq!(places(&rig)[..2], [None, Some(id(2))]);
}

#[test]
fn the_channel_leaves_a_stalled_or_deserted_game_only_for_another() {
    for (stalled, x, lull) in [(true, "here", Lull::Stalled), (false, "gone", Lull::Deserted)] {
        let mut rig = Rig::among(Start::Watch(None), &[]);
        rig.hear(watched(1, "a1"));
        rig.confirm_all();
        rig.hear(json!({"type": "presence", "game": id(1), "x": x, "o": "here"}));
        rig.hear(lobby(&[(1, stalled), (3, true)]));
        rig.pass(10_000);
        assert_eq!(rig.sent(), [] as [Value; 0]);
        rig.hear(lobby(&[(1, stalled), (2, false)]));
        let (next, why) = rig.model.up_next().unwrap();
        assert_eq!((next.game, why), (id(2), Some(lull)));
        rig.pass(3000);
        assert_eq!(rig.sent(), [json!({"type": "watch", "game": id(2)})]);
        rig.hear(watched(2, ""));
        assert!(rig.model.is_channel() && rig.shown() == Some((id(2), 0)));
    }
}

#[test]
fn a_spectator_steps_back_while_moves_arrive_and_the_channel_waits_for_them() {
    let mut rig = Rig::among(Start::Watch(None), &[]);
    rig.hear(watched(1, "a1 a2"));
    rig.confirm_all();
    rig.act(Action::Rewind(Some(1)));
    rig.hear(watched(1, "a1 a2 b1 b2 c1"));
    rig.pass(10_000);
    assert_eq!((rig.model.board().unwrap().moves().len(), rig.sent()), (1, vec![]));
    rig.act(Action::Rewind(Some(5)));
    assert_eq!((rig.model.rewound(), rig.shown()), (None, Some((id(1), 5))));
}
