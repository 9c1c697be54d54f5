//! Short words for scripted tests, in which the stores finish after every step.

use std::time::Duration;

use noughts_protocol::{ErrorCode, Game, GameId, PlayerId, Reason, ServerMessage};
use serde_json::{Value, json};

use super::world::World;
use crate::hub::{Settings, SocketId};

#[derive(Clone)]
pub(super) struct Person {
    pub socket: SocketId,
    pub id: PlayerId,
    pub token: String,
}

pub(super) fn world(nodes: usize) -> World {
    let mut world = World::new(0, nodes, Settings::default());
    world.settle();
    world
}

pub(super) fn clock(seconds: u32, increment: u32) -> Value {
    json!({"initial_ms": seconds * 1000, "increment_ms": increment * 1000})
}

impl World {
    pub(super) fn greet(&mut self, node: usize, token: Option<&str>) -> Result<Person, ErrorCode> {
        let socket = self.connect(node).unwrap();
        self.send(socket, &json!({"type": "hello", "protocol": 1, "token": token}).to_string());
        self.settle();
        match &self.sockets[&socket].1[0] {
            ServerMessage::Welcome { player, token, .. } => {
                Ok(Person { socket, id: player.id, token: token.expose() })
            }
            ServerMessage::Error { refusal, .. } => Err(refusal.code),
            other => panic!("{other:?}"),
        }
    }

    pub(super) fn person(&mut self, node: usize) -> Person {
        self.greet(node, None).unwrap()
    }

    pub(super) fn resume(&mut self, node: usize, person: &Person) -> Person {
        self.greet(node, Some(&person.token)).unwrap()
    }

    pub(super) fn ask(&mut self, person: &Person, mut message: Value) -> Result<(), ErrorCode> {
        message["ref"] = 1.into();
        let before = self.sockets[&person.socket].1.len();
        self.send(person.socket, &message.to_string());
        self.settle();
        let answer =
            self.sockets[&person.socket].1.iter().skip(before).find_map(|message| match message {
                ServerMessage::Ok { .. } => Some(Ok(())),
                ServerMessage::Error { refusal, .. } => Some(Err(refusal.code)),
                _ => None,
            });
        answer.expect("an answer")
    }

    /// The latest game that this person was shown.
    pub(super) fn seen(&self, person: &Person) -> Option<Game> {
        self.sockets[&person.socket].1.iter().rev().find_map(|message| match message {
            ServerMessage::Game(game) => Some((**game).clone()),
            _ => None,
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
