//! Watching several games, and telling which are worth watching.

use noughts_protocol::GameId;
use serde_json::{Value, json};

use super::script::{Person, world};
use super::world::World;

fn states(world: &mut World, person: &Person) -> Vec<Value> {
    let states = world.drain(person).into_iter().filter(|message| message["type"] == "game");
    states.map(|mut state| state["game"].take()).collect()
}

#[test]
fn a_wall_gets_each_new_game_once_and_nothing_of_those_that_it_has_dropped() {
    for nodes in [1, 3] {
        let mut world = world(nodes);
        let games = [(); 3].map(|()| world.running_game(Value::Null));
        let ids @ [first, second, third] = games.each_ref().map(|&(_, _, id)| id);
        let (wall, nothing) = (world.person(1 % nodes), GameId::from_bits(0));
        world
            .ask(&wall, json!({"type": "wall", "games": [first, nothing, second, first]}))
            .unwrap();
        assert_eq!(states(&mut world, &wall).len(), 2);
        world.ask(&wall, json!({"type": "wall", "games": [second, third]})).unwrap();
        assert_eq!(states(&mut world, &wall), [json!(third)]);
        games.iter().for_each(|(x, _, _)| world.play(x, 1).unwrap());
        assert_eq!(json!(states(&mut world, &wall)), json!(ids[1..]));
        world.ask(&wall, json!({"type": "leave", "game": second})).unwrap();
        games.iter().for_each(|(_, o, _)| world.play(o, 4).unwrap());
        assert_eq!(states(&mut world, &wall), [json!(third)]);
        world.finish();
    }
}

#[test]
fn a_stalled_game_is_listed_last_however_many_watch_it_until_someone_moves() {
    for nodes in [1, 3] {
        let mut world = world(nodes);
        let (x, _, popular) = world.running_game(Value::Null);
        let (fan, reader) = (world.person(0), world.person(0));
        world.ask(&fan, json!({"type": "watch"})).unwrap();
        world.ask(&reader, json!({"type": "lobby"})).unwrap();
        world.wait(50_000);
        let (_, _, lively) = world.running_game(Value::Null);
        let listed_after = |world: &mut World, ms| {
            world.wait(ms);
            let lobby =
                world.drain(&reader).into_iter().rfind(|sent| sent["type"] == "lobby").unwrap();
            Value::from_iter(
                lobby["live"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|game| json!([game["game"], game["stalled"]])),
            )
        };
        assert_eq!(listed_after(&mut world, 9000), json!([[popular, null], [lively, null]]));
        assert_eq!(listed_after(&mut world, 3000), json!([[lively, null], [popular, true]]));
        let newcomer = world.person(0);
        world.ask(&newcomer, json!({"type": "watch"})).unwrap();
        assert_eq!(world.game(&newcomer).game, lively);
        world.disconnect(newcomer.socket);
        world.play(&x, 1).unwrap();
        assert_eq!(listed_after(&mut world, 2000), json!([[popular, null], [lively, null]]));
    }
}
