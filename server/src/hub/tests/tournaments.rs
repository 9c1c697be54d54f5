//! Tournaments as life happens to them, on one node and on three.

use noughts_protocol::{ErrorCode, Out, PlayerId, Reason, ServerMessage, Status, Tournament};
use noughts_rules::{Mark, Position};
use serde_json::{Value, json};

use super::script::{Person, clock, world};
use super::world::World;
use crate::store::simulated::Fault;
use crate::tournament::Ranking;

struct Cup {
    world: World,
    id: Value,
    organiser: Person,
    entrants: Vec<Person>,
}

fn arrive(world: &mut World, node: usize, token: Option<&str>) -> Person {
    let node = node % world.nodes.len();
    world.hello(node, json!({"features": ["games"], "token": token})).unwrap()
}

fn followed(world: &World, person: &Person) -> Tournament {
    let latest = world.sockets[&person.socket].inbox.iter().rev().find_map(|message| {
        if let ServerMessage::Tournament(shown) = message { Some((**shown).clone()) } else { None }
    });
    latest.expect("a tournament")
}

impl Cup {
    /// Rated, with a minute on each clock, and as an arena two minutes long. Entrants go round the nodes.
    fn waiting(nodes: usize, format: &str, entrants: usize) -> Cup {
        let mut world = world(nodes);
        let organiser = arrive(&mut world, 2, None);
        let organise = json!({"type": "organise", "name": "Cup", "format": format, "clock": clock(60, 0), "minutes": 2, "rated": true});
        world.ask(&organiser, organise).unwrap();
        let id = json!(followed(&world, &organiser).listed.tournament);
        let mut cup = Cup { world, id, organiser, entrants: Vec::new() };
        (0..entrants).for_each(|_| cup.add().unwrap());
        cup
    }

    fn begun(nodes: usize, format: &str, entrants: usize) -> Cup {
        let mut cup = Cup::waiting(nodes, format, entrants);
        cup.order(json!({"type": "begin"})).unwrap();
        cup.world.wait(1000);
        cup
    }

    fn add(&mut self) -> Result<(), ErrorCode> {
        self.entrants.push(arrive(&mut self.world, self.entrants.len(), None));
        self.ask(self.entrants.len() - 1, json!({"type": "enter"}))
    }

    fn ask(&mut self, entrant: usize, mut request: Value) -> Result<(), ErrorCode> {
        request["tournament"] = self.id.clone();
        self.world.ask(&self.entrants[entrant], request)
    }

    fn order(&mut self, mut request: Value) -> Result<(), ErrorCode> {
        request["tournament"] = self.id.clone();
        self.world.ask(&self.organiser, request)
    }

    fn come_back(&mut self, entrant: usize, node: usize) {
        self.entrants[entrant] = arrive(&mut self.world, node, Some(&self.entrants[entrant].token));
    }

    /// As the last node holds it.
    fn state(&mut self) -> Tournament {
        let (id, node) =
            (serde_json::from_value(self.id.clone()).unwrap(), self.world.nodes.len() - 1);
        self.world.call(node, |hub| hub.look_up(id));
        self.world.settle();
        let (held, now) =
            self.world.call(node, |hub| (hub.tournament(id), hub.agenda.time())).unwrap();
        Ranking::of(held.as_ref().unwrap()).view(&held.unwrap(), usize::MAX, |_| false, now)
    }

    fn games_of(&mut self, player: PlayerId) -> u32 {
        self.state().standings.iter().find(|line| line.id == player).map_or(0, |line| line.games)
    }

    /// Each second, these entrants take the first free cell if it is their turn.
    fn play(&mut self, entrants: &[usize], seconds: u64) {
        for _ in 0..seconds {
            for person in entrants.iter().map(|&entrant| &self.entrants[entrant]) {
                let own =
                    |game: &noughts_protocol::Game| game.board.turn == game.mark_of(person.id);
                if let Some(game) = self.world.seen(person).filter(own) {
                    let position =
                        Position::from_moves(game.board.variant, &game.board.moves).unwrap();
                    self.world.play(person, position.legal_moves().next().unwrap().0).unwrap();
                }
            }
            (0..self.world.nodes.len()).for_each(|node| while self.world.step_bot(node) {});
            self.world.wait(1000);
        }
    }
}

#[test]
fn a_round_robin_with_two_bots_is_played_out_after_its_organiser_has_left() {
    for nodes in [1, 3] {
        let mut cup = Cup::waiting(nodes, "round_robin", 3);
        for bot in ["easy", "hard"] {
            cup.order(json!({"type": "enter", "bot": bot})).unwrap();
        }
        cup.order(json!({"type": "begin"})).unwrap();
        cup.world.disconnect(cup.organiser.socket);
        assert_eq!(cup.add(), Err(ErrorCode::NotAllowed));
        cup.play(&[0, 1, 2], 200);
        let shown = followed(&cup.world, &cup.entrants[1]);
        assert_eq!((shown.listed.status, shown.played), (Status::Over, 20));
        assert!(shown.standings.iter().all(|line| line.games == 8));
        cup.world.finish();
    }
}

#[test]
fn someone_who_walks_away_costs_one_forfeit_and_is_paired_again_once_back() {
    for (nodes, closes_laptop) in [(1, false), (1, true), (3, false), (3, true)] {
        let mut cup = Cup::begun(nodes, "arena", 4);
        let (absent, game) = (cup.entrants[0].clone(), cup.world.game(&cup.entrants[0]));
        assert_eq!((game.mark_of(absent.id), game.forfeit_in_ms), (Some(Mark::X), Some(30_000)));
        if closes_laptop {
            cup.world.disconnect(absent.socket);
        }
        cup.play(&[1, 2, 3], 28);
        assert_eq!(cup.games_of(absent.id), 0);
        cup.play(&[1, 2, 3], 50);
        let lost = cup.world.store.game(game.game).unwrap();
        assert_eq!(
            lost.ending.map(|end| (end.winner, end.reason)),
            Some((Some(Mark::O), Reason::Abandoned))
        );
        assert_eq!(lost.seats.o.unwrap().rating_change, None);
        let line = followed(&cup.world, &cup.organiser)
            .standings
            .into_iter()
            .find(|line| line.id == absent.id);
        assert_eq!(
            line.map(|line| (line.games, line.game, line.out)),
            Some((1, None, Some(Out::Paused)))
        );

        match closes_laptop {
            true => cup.come_back(0, 1),
            false => cup.ask(0, json!({"type": "enter"})).unwrap(),
        }
        cup.play(&[0, 1, 2, 3], 30);
        assert!(cup.games_of(absent.id) > 1);
        cup.world.finish();
    }
}

#[test]
fn a_round_robin_waits_one_forfeit_for_the_absent_but_not_while_everyone_is() {
    for nodes in [1, 3] {
        let mut cup = Cup::waiting(nodes, "round_robin", 3);
        cup.entrants.clone().iter().for_each(|person| cup.world.disconnect(person.socket));
        cup.order(json!({"type": "begin"})).unwrap();
        cup.world.wait(100_000);
        let shown = followed(&cup.world, &cup.organiser);
        assert!(
            shown.games.is_empty()
                && shown.standings.iter().all(|line| line.out == Some(Out::Away))
        );
        (0..2).for_each(|entrant| cup.come_back(entrant, entrant));
        while cup.state().played < 2 {
            cup.play(&[0, 1], 1);
        }
        cup.world.wait(28_000);
        assert_eq!(cup.state().listed.status, Status::Playing);
        cup.world.wait(2000);
        assert_eq!((cup.state().listed.status, cup.state().played), (Status::Over, 2));
        cup.world.finish();
    }
}

#[test]
fn no_outage_uses_up_an_arena_s_time() {
    let crash = |world: &mut World| {
        world.crash(0);
        world.wait(600_000);
        world.start(0);
    };
    let stand_still = |world: &mut World| {
        world.freeze(0);
        world.wait(600_000);
        world.thaw(0);
    };
    let fail = |world: &mut World| {
        world.fault = Fault::Fails;
        (0..world.nodes.len()).for_each(|node| _ = world.call(node, |hub| hub.check_health()));
        world.settle();
        world.wait(600_000);
        world.mend_store();
    };
    for (nodes, outage) in [(1, crash as fn(&mut World)), (1, stand_still), (1, fail), (3, fail)] {
        let mut cup = Cup::begun(nodes, "arena", 2);
        cup.world.wait(9000);
        outage(&mut cup.world);
        cup.world.wait(2000);
        let left = cup.state().ends_in_ms.unwrap();
        // A crash also gives back the time since the last commit.
        assert!((107_000..=118_000).contains(&left), "{left} ms on {nodes}");
        cup.world.finish();
    }
}

#[test]
fn a_node_that_stands_still_while_the_arena_goes_on_does_not_prolong_it() {
    let mut cup = Cup::begun(3, "arena", 2);
    cup.world.freeze(2);
    cup.play(&[0, 1], 60);
    cup.world.thaw(2);
    cup.world.wait(2000);
    assert!(cup.state().ends_in_ms.unwrap() < 66_000);
}

#[test]
fn when_the_pairing_node_dies_another_goes_on() {
    let mut cup = Cup::begun(3, "round_robin", 3);
    cup.play(&[0, 1, 2], 12);
    let dead = cup.world.crash(0).unwrap();
    cup.world.store.declare_dead(dead, cup.world.time);
    cup.play(&[1, 2], 10);
    cup.world.start(0);
    cup.come_back(0, 0);
    cup.play(&[0, 1, 2], 70);
    assert_eq!((cup.state().listed.status, cup.state().played), (Status::Over, 6));
    cup.world.finish();
}

#[test]
fn an_arena_plays_its_last_games_out_unless_the_organiser_finishes_it() {
    for (nodes, is_cut_short) in [(1, false), (1, true), (3, true)] {
        let mut cup = Cup::waiting(nodes, "arena", 20);
        cup.entrants.clone().iter().for_each(|person| cup.world.disconnect(person.socket));
        cup.order(json!({"type": "begin"})).unwrap();
        cup.world.wait(117_000);
        (0..20).for_each(|entrant| cup.come_back(entrant, entrant));
        cup.world.wait(5000);
        let state = cup.state();
        assert_eq!(
            (state.listed.status, state.ends_in_ms, state.games.len()),
            (Status::Playing, Some(0), 10)
        );
        assert_eq!(cup.add(), Err(ErrorCode::NotAllowed));
        if is_cut_short {
            cup.order(json!({"type": "finish"})).unwrap();
            cup.world.wait(500);
        }
        cup.play(&Vec::from_iter(0..20), 10);
        let shown = followed(&cup.world, &cup.organiser);
        assert_eq!(
            (shown.listed.status, shown.played),
            (Status::Over, if is_cut_short { 0 } else { 10 })
        );
        cup.world.finish();
    }
}

#[test]
fn a_crowd_gets_the_leaders_and_each_their_own_line_in_the_end() {
    let mut cup = Cup::waiting(1, "arena", 120);
    cup.world.wait(1000);
    for person in &cup.entrants {
        let shown = followed(&cup.world, person);
        assert!(shown.listed.entrants == 120 && shown.standings.len() <= 51);
        assert_eq!(shown.standings.iter().filter(|line| line.id == person.id).count(), 1);
    }
}

#[test]
fn nobody_is_paired_with_someone_they_have_blocked_or_in_two_tournaments_at_once() {
    let mut cup = Cup::begun(1, "arena", 2);
    let first = cup.world.game(&cup.entrants[0]).game;
    cup.order(
        json!({"type": "organise", "name": "Other", "format": "arena", "clock": clock(60, 0)}),
    )
    .unwrap();
    let ids = [cup.id.clone(), json!(followed(&cup.world, &cup.organiser).listed.tournament)];
    cup.id = ids[1].clone();
    (0..2).for_each(|entrant| cup.ask(entrant, json!({"type": "enter"})).unwrap());
    cup.order(json!({"type": "begin"})).unwrap();
    cup.world.wait(5000);
    cup.ask(0, json!({"type": "block", "player": cup.entrants[1].id})).unwrap();
    cup.play(&[0, 1], 30);
    assert_eq!(cup.world.game(&cup.entrants[0]).game, first);
}

#[test]
fn a_player_has_ten_open_tournaments_and_one_that_never_begins_lapses() {
    let mut cup = Cup::waiting(1, "round_robin", 1);
    let organise =
        json!({"type": "organise", "name": "More", "format": "arena", "clock": clock(60, 0)});
    let answers = Vec::from_iter((0..10).map(|_| cup.ask(0, organise.clone())));
    assert_eq!(answers, [&[Ok(()); 9][..], &[Err(ErrorCode::NotAllowed)]].concat());
    cup.world.wait(15 * 24 * 3_600_000);
    assert_eq!(followed(&cup.world, &cup.organiser).listed.status, Status::Over);
    assert_eq!(cup.ask(0, organise), Ok(()));
    (0..10).for_each(|_| cup.world.store.database().tidy());
    let key = crate::store::Key::Tournament(serde_json::from_value(cup.id.clone()).unwrap());
    assert!(cup.world.store.database().load(key).unwrap().is_some());
    cup.world.wait(7 * 24 * 3_600_000);
    (0..10).for_each(|_| cup.world.store.database().tidy());
    assert!(cup.world.store.database().load(key).unwrap().is_none());
}
