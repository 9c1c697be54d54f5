//! Who meets whom in quick match, and when.

use noughts_rules::Variant;
use serde_json::json;

use super::script::{Person, world};
use super::world::World;
use crate::hub::event::{Event, PlayerEvent};

fn seeker(world: &mut World, rating: f64, bot_after_ms: u64) -> Person {
    let person = world.person(0);
    world.call(0, |hub| {
        let account = hub.parts.players.get(person.id).and_then(|player| player.account()).unwrap();
        let mut standing = account.standing(Variant::CLASSIC);
        standing.rating.glicko.rating = rating;
        hub.tell([Event::Player(person.id, PlayerEvent::Rated(standing))]);
    });
    world.ask(&person, json!({"type": "seek", "bot_after_ms": bot_after_ms})).unwrap();
    person
}

fn are_paired(world: &World, one: &Person, other: &Person) -> bool {
    world.seen(one).is_some_and(|game| game.mark_of(other.id).is_some())
}

#[test]
fn the_nearest_rating_is_chosen_over_the_longest_wait() {
    let mut world = world(1);
    let far = seeker(&mut world, 1000.0, 60_000);
    world.wait(7500);
    let near = seeker(&mut world, 1780.0, 60_000);
    assert!(world.seen(&far).is_none());
    let newcomer = seeker(&mut world, 1700.0, 60_000);
    assert!(are_paired(&world, &near, &newcomer));
    let within_its_widened_tolerance = seeker(&mut world, 1700.0, 60_000);
    assert!(are_paired(&world, &far, &within_its_widened_tolerance));
}

#[test]
fn any_person_is_taken_before_the_bot_comes() {
    let mut world = world(1);
    let (weak, strong) = (seeker(&mut world, 100.0, 2000), seeker(&mut world, 3000.0, 2000));
    world.wait(1599);
    assert!(world.seen(&weak).is_none());
    world.wait(1);
    assert!(are_paired(&world, &weak, &strong));
}

#[test]
fn ten_thousand_seekers_each_find_their_equal_without_waiting() {
    let mut world = world(1);
    let seekers: Vec<Person> = (0..10_000)
        .map(|rank| seeker(&mut world, f64::from(rank * 7919 % 10_000 / 2) * 1000.0, 60_000))
        .collect();
    assert!(seekers.iter().all(|person| world.seen(person).is_some_and(|game| game.rated)));
}
