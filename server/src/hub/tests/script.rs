//! Short words for scripted tests, in which the stores finish after every step.

use std::time::Duration;

use noughts_protocol::{ErrorCode, Game, GameId, PlayerId, Reason, Ref, ServerMessage};
use rand::RngExt;
use serde_json::{Value, json};

use super::checker::answered;
use super::promise::Judge;
use super::world::World;
use crate::hub::{Settings, SocketId};

#[derive(Clone)]
pub(super) struct Person {
    pub socket: SocketId,
    pub id: PlayerId,
    pub token: String,
}

pub(super) fn world(nodes: usize) -> World {
    world_with(nodes, Settings::default())
}

pub(super) fn world_with(nodes: usize, settings: Settings) -> World {
    let mut world = World::new(0, nodes, settings, Judge::default());
    world.settle();
    world
}

pub(super) fn clock(seconds: u32, increment: u32) -> Value {
    json!({"initial_ms": seconds * 1000, "increment_ms": increment * 1000})
}

fn refusal_in(message: &ServerMessage) -> Option<ErrorCode> {
    if let ServerMessage::Error { refusal, .. } = message { Some(refusal.code) } else { None }
}

impl World {
    pub(super) fn greet(&mut self, node: usize, token: Option<&str>) -> Result<Person, ErrorCode> {
        self.hello(node, json!({"token": token}))
    }

    /// A new player whose socket names the feature `variants`.
    pub(super) fn modern(&mut self, node: usize) -> Person {
        self.hello(node, json!({"features": ["variants"]})).unwrap()
    }

    pub(super) fn hello(&mut self, node: usize, mut fields: Value) -> Result<Person, ErrorCode> {
        let socket = self.connect(node).unwrap();
        (fields["type"], fields["protocol"]) = ("hello".into(), 1.into());
        self.send(socket, &fields.to_string());
        self.settle();
        let first = &self.sockets[&socket].inbox[0];
        let ServerMessage::Welcome { player, token, .. } = first else {
            return Err(refusal_in(first).expect("a refusal"));
        };
        Ok(Person { socket, id: player.id, token: token.expose() })
    }

    pub(super) fn person(&mut self, node: usize) -> Person {
        self.greet(node, None).unwrap()
    }

    pub(super) fn resume(&mut self, node: usize, person: &Person) -> Person {
        self.greet(node, Some(&person.token)).unwrap()
    }

    pub(super) fn ask(&mut self, person: &Person, message: Value) -> Result<(), ErrorCode> {
        let reference = self.post(person, message);
        self.settle();
        self.answer(person, &reference).expect("an answer")
    }

    /// Sends with a `ref` of its own, and lets nothing else happen.
    pub(super) fn post(&mut self, person: &Person, mut message: Value) -> Ref {
        let reference = Ref::Number(self.rng.random());
        message["ref"] = json!(reference);
        self.send(person.socket, &message.to_string());
        reference
    }

    pub(super) fn answer(&self, person: &Person, reference: &Ref) -> Option<Result<(), ErrorCode>> {
        let mut inbox = self.sockets[&person.socket].inbox.iter();
        let answer = inbox.rfind(|message| answered(message) == Some(reference))?;
        Some(refusal_in(answer).map_or(Ok(()), Err))
    }

    /// Takes what the person has been sent, as JSON.
    pub(super) fn drain(&mut self, person: &Person) -> Vec<Value> {
        self.sockets
            .get_mut(&person.socket)
            .unwrap()
            .inbox
            .drain(..)
            .map(|sent| json!(sent))
            .collect()
    }

    /// The latest game that this person was shown.
    pub(super) fn seen(&self, person: &Person) -> Option<Game> {
        self.sockets[&person.socket].inbox.iter().rev().find_map(|message| {
            if let ServerMessage::Game(game) = message { Some((**game).clone()) } else { None }
        })
    }

    pub(super) fn game(&self, person: &Person) -> Game {
        self.seen(person).expect("a game")
    }

    pub(super) fn ending(&self, person: &Person) -> Option<Reason> {
        self.game(person).board.result.map(|result| result.reason)
    }

    pub(super) fn play(&mut self, person: &Person, cell: u16) -> Result<(), ErrorCode> {
        let game = self.game(person);
        self.ask(
            person,
            json!({"type": "move", "game": game.game, "ply": game.board.moves.len(), "cell": cell}),
        )
    }

    /// X on the first node and O on the last, in an open game in which each has moved.
    pub(super) fn running_game(&mut self, clock: Value) -> (Person, Person, GameId) {
        let (x, o) = (self.person(0), self.person(self.nodes.len() - 1));
        self.ask(&x, json!({"type": "create", "clock": clock})).unwrap();
        let game = self.game(&x).game;
        self.ask(&o, json!({"type": "join", "game": game})).unwrap();
        self.play(&x, 0).unwrap();
        self.play(&o, 3).unwrap();
        (x, o, game)
    }

    /// The two as X and O of a new quick match.
    pub(super) fn quick_match(&mut self, pair: [Person; 2]) -> (Person, Person, GameId) {
        pair.iter()
            .for_each(|person| self.ask(person, json!({"type": "seek", "bot": "none"})).unwrap());
        self.wait(10_000);
        let (game, [first, second]) = (self.game(&pair[0]), pair);
        if game.x.unwrap().id == first.id {
            (first, second, game.game)
        } else {
            (second, first, game.game)
        }
    }

    pub(super) fn wait(&mut self, ms: u64) {
        self.pass(Duration::from_millis(ms), true);
    }
}
