//! A client without the feature `variants` never meets a word that it does not know.

use noughts_protocol::ErrorCode;
use noughts_rules::{Level, VariantKind};
use serde_json::json;

use super::script::{clock, world_with};
use super::world::World;
use crate::game::Vocabulary;
use crate::hub::Settings;

/// Misere and the master bot stand for what a later release adds. The checker holds every frame to it.
fn world() -> World {
    let vocabulary = Vocabulary {
        variants: &[VariantKind::InARow],
        levels: &[Level::Medium],
        ..Vocabulary::COMMON
    };
    world_with(1, Settings { vocabulary, ..Settings::default() })
}

#[test]
fn such_games_are_left_out_of_its_lists_and_refused_by_name() {
    let mut world = world();
    let [host, duellist, seeker, modern] = [(); 4].map(|()| world.modern(0));
    world
        .ask(&host, json!({"type": "create", "variant": "misere", "clock": clock(60, 0)}))
        .unwrap();
    world.ask(&duellist, json!({"type": "create", "bot": "master"})).unwrap();
    world.ask(&seeker, json!({"type": "seek", "variant": "misere", "bot": "none"})).unwrap();
    let plain = world.hello(0, json!({"features": ["telepathy"]})).unwrap();
    for (person, listed) in [(&plain, 0), (&modern, 1)] {
        world.drain(person);
        world.ask(person, json!({"type": "lobby"})).unwrap();
        let lobby = &world.drain(person)[0];
        assert_eq!(
            ["seeks", "open", "live"].map(|list| lobby[list].as_array().unwrap().len()),
            [listed; 3]
        );
    }

    let (open, live) = (world.game(&host).game, world.game(&duellist).game);
    assert_eq!(world.ask(&plain, json!({"type": "watch"})), Err(ErrorCode::NoSuchGame));
    for request in [
        json!({"type": "watch", "game": live}),
        json!({"type": "create", "variant": "misere"}),
        json!({"type": "seek", "bot": "master"}),
        json!({"type": "join", "game": open}),
    ] {
        assert_eq!(world.ask(&plain, request.clone()), Err(ErrorCode::NotAllowed), "{request}");
        assert!(
            world.drain(&plain).iter().any(|sent| sent["message"].to_string().contains("Upgrade"))
        );
    }
    assert_eq!(world.ask(&modern, json!({"type": "watch"})), Ok(()));
    assert_eq!(world.ask(&modern, json!({"type": "join", "game": open})), Ok(()));
}

#[test]
fn it_hears_nothing_of_such_a_game_of_its_own_player() {
    let mut world = world();
    let modern = world.modern(0);
    let before = world.resume(0, &modern);
    world.ask(&modern, json!({"type": "create", "variant": "misere", "bot": "medium"})).unwrap();
    let after = world.resume(0, &modern);
    world.play(&modern, 4).unwrap();
    assert_eq!((world.seen(&before), world.seen(&after)), (None, None));
    let welcome = &world.drain(&after)[0];
    assert!(welcome["game"].is_null() && welcome["features"][0] == "variants", "{welcome}");
}
