//! A model whose time jumps, and a server that says what the test tells it to.

use std::time::{Duration, Instant};

use noughts_protocol::GameId;
use serde_json::{Value, json};

use super::event::{Action, Answer, Effect, Event, Query};
use super::facade::Model;
use super::samples::{ADA, account, sentences};
use crate::profile::{Memory, Settings};
use crate::wire::{Account, History, Message};
use crate::{Error, Start};

pub(crate) struct Rig {
    pub model: Model,
    pub effects: Vec<Effect>,
    /// The references of the requests that `confirm_all` or `refuse` has yet to answer.
    unanswered: Vec<i64>,
}

impl Rig {
    pub(crate) fn offline() -> Rig {
        Rig {
            model: Model::new(Instant::now(), Settings::default()),
            effects: Vec::new(),
            unanswered: Vec::new(),
        }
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

    /// Ada, just connected to a server that has several games, with these and no finished ones.
    pub(crate) fn among(start: Start, own: &[Value]) -> Rig {
        let mut rig = Rig::offline();
        rig.apply(Event::Connecting(start));
        rig.welcome_to(own, true, Some(0));
        rig.recall(&[]);
        rig
    }

    /// Answers the question for Ada's finished games.
    pub(crate) fn recall(&mut self, finished: &[Value]) {
        let history = History::read(&json!({"games": finished})).unwrap();
        self.apply(Event::Answered(Query::Missed(ADA), Ok(Answer::History(history))));
    }

    pub(crate) fn apply(&mut self, event: Event) {
        self.apply_at(self.model.now(), event);
    }

    fn apply_at(&mut self, now: Instant, event: Event) {
        for effect in self.model.update(now, event) {
            if let Effect::Send(reference, _) = effect {
                self.unanswered.push(reference);
            }
            self.effects.push(effect);
        }
    }

    pub(crate) fn act(&mut self, action: Action) {
        self.apply(Event::Action(action));
    }

    pub(crate) fn hear(&mut self, message: Value) {
        self.apply(Event::Message(Message::parse(&message.to_string())));
    }

    pub(crate) fn welcome(&mut self, own: Option<Value>) {
        self.welcome_to(&Vec::from_iter(own), false, None);
    }

    pub(crate) fn welcome_to(&mut self, own: &[Value], several: bool, told_ms: Option<u64>) {
        self.welcome_with(own, several, Memory { told_ms, ..Memory::default() });
    }

    pub(crate) fn welcome_with(&mut self, own: &[Value], several: bool, memory: Memory) {
        self.welcome_as(own, memory, |account| account.several = several);
    }

    /// A welcome from a server that has several games, but for what `change` does to it.
    pub(crate) fn welcome_as(
        &mut self,
        own: &[Value],
        memory: Memory,
        change: impl Fn(&mut Account),
    ) {
        let (address, mut account) = ("noughts.example".parse().unwrap(), account(ADA, own, true));
        change(&mut account);
        self.apply(Event::Up { address, account, memory });
        own.iter().for_each(|game| self.hear(game.clone()));
    }

    /// Loses the link and all that was sent on it, and connects again.
    pub(crate) fn reconnect(&mut self, own: Option<Value>) {
        self.apply(Event::Down(Error::new("Lost.")));
        self.effects.clear();
        self.welcome(own);
    }

    pub(crate) fn wait(&mut self, ms: u64) {
        self.apply_at(self.model.now() + Duration::from_millis(ms), Event::Tick);
    }

    /// Lets time pass, with a tick only where the model has named a deadline, as the driver does.
    pub(crate) fn pass(&mut self, ms: u64) {
        let end = self.model.now() + Duration::from_millis(ms);
        while let Some(deadline) = self.model.deadline().filter(|&deadline| deadline <= end) {
            self.apply_at(deadline, Event::Tick);
        }
        self.apply_at(end, Event::Message(Message::Other));
    }

    pub(crate) fn confirm_all(&mut self) {
        while let Some(reference) = self.unanswered.pop() {
            self.hear(json!({"type": "ok", "ref": reference}));
        }
        self.effects.clear();
    }

    pub(crate) fn latest_reference(&self) -> Option<i64> {
        self.unanswered.last().copied()
    }

    /// Refuses the latest request.
    pub(crate) fn refuse(&mut self, code: &str, message: &str) {
        let reference = self.unanswered.pop().unwrap();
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

    /// What the profile was last asked to keep.
    pub(crate) fn memory(&self) -> Option<Memory> {
        self.effects.iter().rev().find_map(|effect| match effect {
            Effect::Memorise(memory) => Some(memory.clone()),
            _ => None,
        })
    }

    pub(crate) fn said(&self) -> String {
        sentences(&self.effects)
    }

    pub(crate) fn shown(&self) -> Option<(GameId, usize)> {
        self.model.table().map(|table| (table.game().game, table.board().moves().len()))
    }
}
