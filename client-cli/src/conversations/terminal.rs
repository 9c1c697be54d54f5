//! The terminal's model in each conversation, worked and read as line mode does.

use serde_json::{Value, json};

use super::script::{Client, Step, changed, conversations};
use crate::model::samples::read;
use crate::model::testing::Rig;
use crate::model::{
    Action, Answer, Deed, Effect, Event, Need, Prompt, Query, Scene, Sentence, Square, Table, Tone,
};
use crate::profile::player::Me;
use crate::views::plain::command::{self, Command};
use crate::views::plain::printer::Printer;
use crate::wire::{History, Message, Versus};
use crate::{Error, Opponent, Options, Play, Start};

#[test]
fn the_terminal_holds_every_conversation() {
    for steps in conversations() {
        let mut talk = Talk::new();
        steps.iter().filter(|step| step.only != Some(Client::Page)).for_each(|step| talk.run(step));
    }
}

struct Talk {
    rig: Rig,
    me: Me,
    _home: tempfile::TempDir,
    http: Option<Value>,
    subscribed: bool,
    latest_reference: i64,
    /// This step's requests.
    sent: Vec<Value>,
}

impl Talk {
    fn new() -> Talk {
        let mut rig = Rig::offline();
        rig.apply(Event::Connecting(Start::Lobby));
        let home = tempfile::tempdir().unwrap();
        let me = Me::new(&Options::new(home.path()).into(), "noughts.example");
        Talk {
            rig,
            me,
            _home: home,
            http: None,
            subscribed: false,
            latest_reference: 0,
            sent: Vec::new(),
        }
    }

    fn run(&mut self, step: &Step) {
        self.http = step.http.clone().or(self.http.take());
        if let Some(deed) = &step.user {
            self.apply(Event::Action(self.action(deed)));
        }
        if step.drop {
            self.subscribed = false;
            self.apply(Event::Down(Error::new("Lost.")));
        }
        if let Some(tokens) = &step.hellos {
            let said = self.me.hellos().into_iter().map(|hello| json!(hello)["token"].take());
            assert_eq!(
                json!(said.take(tokens.len()).collect::<Vec<_>>()),
                json!(tokens),
                "{}",
                step.place
            );
        }
        for frame in [&step.connect, &step.server, &step.state].into_iter().flatten() {
            self.hear(frame);
        }
        if let Some(answer) = &step.answer {
            self.hear(&changed(answer, &json!({"ref": self.latest_reference})));
        }
        if let Some(ms) = step.wait {
            self.rig.pass(ms);
            self.serve();
        }

        assert_eq!(std::mem::take(&mut self.sent), step.sent, "{}", step.place);
        let text = Printer::default().news(&self.rig.model).join("\n") + "\n" + &self.rig.said();
        for (key, wanted) in &step.shown {
            if let "says" | "never" = key.as_str() {
                for words in wanted.as_array().unwrap().iter().map(|words| words.as_str().unwrap())
                {
                    let holds = text.to_lowercase().contains(&words.to_lowercase());
                    assert_eq!(holds, key == "says", "{}: {key} {words:?} in\n{text}", step.place);
                }
            } else {
                assert_eq!(self.shown(key), *wanted, "{}: {key}", step.place);
            }
        }
        self.rig.effects.clear();
    }

    fn action(&self, deed: &str) -> Action {
        let model = &self.rig.model;
        let line = match deed.split_once(' ').unwrap_or((deed, "")) {
            ("pick", variant) => {
                return model
                    .items()
                    .into_iter()
                    .find(|item| item.terms == variant)
                    .unwrap()
                    .action;
            }
            ("open", game) => return Action::Open(game.parse().unwrap()),
            ("challenge", player) => {
                let opponent = Opponent::Player(player.parse().unwrap());
                return Action::Play(Play { opponent, ..Play::default() });
            }
            ("seek", _) => "play",
            ("bot", _) => "bot",
            ("keep", _) => "wait",
            ("move" | "offer", rest) => rest,
            _ => deed,
        };
        match command::parse(line, model, &[]).unwrap() {
            Command::Act(action) => action,
            Command::Move(cell) => Action::Deed(Deed::Move(command::cell(&cell, model).unwrap())),
            other => panic!("{deed} is {other:?}"),
        }
    }

    fn hear(&mut self, frame: &Value) {
        let welcome = match Message::parse(&frame.to_string()) {
            Message::Welcome(welcome) => welcome,
            message => return self.apply(Event::Message(message)),
        };
        let greeting =
            self.me.remember(welcome.account.player.name.clone(), welcome.token).unwrap();
        let address = "noughts.example".parse().unwrap();
        self.apply(Event::Up { address, account: welcome.account, memory: greeting.memory });
        self.rig
            .effects
            .extend(greeting.notice.map(|notice| Effect::Say(Sentence::new(Tone::News, notice))));
    }

    fn apply(&mut self, event: Event) {
        self.rig.apply(event);
        self.serve();
    }

    /// Notes the requests, and answers those that the conversations leave unlisted.
    fn serve(&mut self) {
        let outward = |effect: &mut Effect| matches!(effect, Effect::Send(..) | Effect::Fetch(_));
        for effect in self.rig.effects.extract_if(.., outward).collect::<Vec<_>>() {
            if let Effect::Fetch(query) = effect {
                let answer = match query {
                    Query::Missed(_) => {
                        Answer::History(History::read(&json!({"games": []})).unwrap())
                    }
                    Query::Versus(_) => Answer::Versus(Versus::default()),
                    _ => Answer::Game(read(self.http.clone().unwrap())),
                };
                self.apply(Event::Answered(query, Ok(answer)));
            } else if let Effect::Send(reference, request) = effect {
                let request = json!(request);
                if request["type"] == "lobby" {
                    self.subscribed = request["on"] == true;
                }
                if request["type"] == "lobby" || request["type"] == "look" {
                    self.hear(&json!({"type": "ok", "ref": reference}));
                } else {
                    self.latest_reference = reference;
                    self.sent.push(request);
                }
            }
        }
    }

    fn shown(&self, key: &str) -> Value {
        let (model, table) = (&self.rig.model, self.rig.model.table());
        match key {
            "scene" => json!(match model.scene() {
                Scene::Lobby | Scene::BetweenGames => "lobby",
                Scene::Seeking(_) => "seeking",
                Scene::Table(_) => "game",
            }),
            "subscribed" => json!(self.subscribed),
            "game" => json!(table.map(|table| table.game().game)),
            "games" | "due" => {
                let mut tables = model.agenda();
                tables.retain(|table| {
                    !table.game().is_over()
                        && (key == "games" || Need::of(table, model.now()).is_due())
                });
                tables.sort_by_key(|table| table.game().game.to_string());
                tables.iter().map(|table| json!(table.game().game)).collect()
            }
            "mark" => json!(table.and_then(Table::mark)),
            "my_turn" => json!(table.is_some_and(Table::is_my_turn)),
            "board" => json!(table.map(cells)),
            "opponent" => {
                json!(table.and_then(|table| table.company().attendance(table.mark()?.other())))
            }
            "chat" => table.unwrap().company().chat().iter().map(ToString::to_string).collect(),
            "prompt" => json!(table.and_then(|table| table.prompt(model.now())).map(answer_to)),
            _ => panic!("`shown` has no {key}"),
        }
    }
}

fn cells(table: &Table) -> String {
    let board = table.expected();
    let letter = |cell| match board.square(cell) {
        Square::Empty => ".".into(),
        Square::Taken(mark) => mark.to_string().to_lowercase(),
        Square::Other(sign) => sign.to_string(),
    };
    board.grid().cells().map(letter).collect()
}

fn answer_to(prompt: Prompt) -> &'static str {
    match prompt {
        Prompt::Challenged | Prompt::Offered(_) | Prompt::Proposed(_) => "accept",
        Prompt::Offering(_) | Prompt::Proposing(_) => "withdraw",
        Prompt::Gone | Prompt::Stalled => "claim",
        Prompt::Rival => "switch",
        Prompt::Over | Prompt::Parted => "rematch",
    }
}
