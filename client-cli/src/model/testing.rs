//! A model whose time jumps, and a server that says what the test tells it to.

use std::time::{Duration, Instant};

use noughts_protocol::{Board, GameId, Player, PlayerId};
use noughts_rules::{Position, Variant};
use serde_json::{Value, json};

use super::{Action, Effect, Event, Model};
use crate::profile::Settings;
use crate::{Error, Start};

pub(crate) const ADA: PlayerId = PlayerId::from_bits(0xada);
pub(crate) const BOB: PlayerId = PlayerId::from_bits(0xb0b);

pub(crate) fn id(number: u64) -> GameId {
    GameId::from_bits(number)
}

pub(crate) fn bot() -> Value {
    json!({"id": "bot-easy", "name": "Easy bot", "bot": "easy"})
}

/// Ada (X) against Bob after these moves, with `changes` laid over it.
pub(crate) fn game(number: u64, variant: Variant, moves: &str, changes: Value) -> Value {
    let cells: Vec<_> =
        moves.split_whitespace().map(|cell| variant.parse_cell(cell).unwrap()).collect();
    let position = Position::from_moves(variant, &cells).unwrap();
    let mut game = json!({
        "type": "game", "game": id(number), "seq": cells.len() + 1, "starter": "winner",
        "status": if position.outcome().is_some() { "over" } else { "playing" },
        "x": {"id": ADA, "name": "Ada"}, "o": {"id": BOB, "name": "Bob"},
        "score": {"x": 0, "o": 0, "draws": 0},
    });
    for layer in [json!(Board::from(&position)), changes] {
        game.as_object_mut().unwrap().extend(layer.as_object().unwrap().clone());
    }
    game
}

pub(crate) fn classic(number: u64, moves: &str, changes: Value) -> Value {
    game(number, Variant::CLASSIC, moves, changes)
}

pub(crate) struct Rig {
    pub model: Model,
    pub effects: Vec<Effect>,
}

impl Rig {
    pub(crate) fn offline() -> Rig {
        Rig { model: Model::new(Instant::now(), Settings::default()), effects: Vec::new() }
    }

    /// Ada, just connected, with or without an unfinished game.
    pub(crate) fn start(start: Start, own: Option<Value>) -> Rig {
        let mut rig = Rig::offline();
        rig.apply(Event::Connecting(start));
        rig.welcome(own);
        rig
    }

    /// Ada at this game, with nothing left to answer.
    pub(crate) fn at(game: Value) -> Rig {
        let mut rig = Rig::start(Start::Lobby, Some(game));
        rig.confirm_all();
        rig
    }

    pub(crate) fn apply(&mut self, event: Event) {
        self.effects.extend(self.model.update(self.model.now, event));
    }

    pub(crate) fn act(&mut self, action: Action) {
        self.apply(Event::Action(action));
    }

    pub(crate) fn hear(&mut self, message: Value) {
        self.apply(Event::Message(serde_json::from_value(message).unwrap()));
    }

    pub(crate) fn welcome(&mut self, own: Option<Value>) {
        self.apply(Event::Up {
            address: "noughts.example".parse().unwrap(),
            player: Player::new(ADA, "Ada".parse().unwrap()),
            game: own.as_ref().map(|game| game["game"].as_str().unwrap().parse().unwrap()),
        });
        own.into_iter().for_each(|game| self.hear(game));
    }

    /// Loses the link and all that was sent on it, and connects again.
    pub(crate) fn reconnect(&mut self, own: Option<Value>) {
        self.apply(Event::Down(Error::new("Lost.")));
        self.effects.clear();
        self.welcome(own);
    }

    pub(crate) fn wait(&mut self, ms: u64) {
        self.model.now += Duration::from_millis(ms);
        self.apply(Event::Tick);
    }

    pub(crate) fn confirm_all(&mut self) {
        while let Some(asked) = self.model.asked.front() {
            self.hear(json!({"type": "ok", "ref": asked.reference}));
        }
        self.effects.clear();
    }

    /// Refuses the latest request.
    pub(crate) fn refuse(&mut self, code: &str, message: &str) {
        let reference = self.model.last_reference;
        self.hear(json!({"type": "error", "code": code, "message": message, "ref": reference}));
    }

    /// Takes the requests made so far, but for the lobby's.
    pub(crate) fn sent(&mut self) -> Vec<Value> {
        let sent = self.effects.extract_if(.., |effect| matches!(effect, Effect::Send(..)));
        let sent = sent.filter_map(|effect| match effect {
            Effect::Send(_, message) => Some(json!(message)),
            _ => None,
        });
        sent.filter(|message| message["type"] != "lobby").collect()
    }

    pub(crate) fn said(&self) -> String {
        let said = self.effects.iter().filter_map(|effect| match effect {
            Effect::Say(note) => Some(note.text.clone()),
            Effect::Exit(Err(why)) => Some(format!("exit: {why}")),
            _ => None,
        });
        said.collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn shown(&self) -> Option<(GameId, usize)> {
        self.model.table().map(|table| (table.game.game, table.position.moves().len()))
    }
}
