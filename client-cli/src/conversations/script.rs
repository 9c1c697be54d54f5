//! Reading the conversations, with each step's frames written out in full.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Step {
    conversation: Option<String>,
    #[serde(rename = "address")]
    _address: Option<String>,
    #[serde(rename = "note")]
    _note: Option<String>,
    pub only: Option<Client>,
    #[serde(default)]
    pub unknown: bool,
    pub http: Option<Value>,
    pub user: Option<String>,
    #[serde(default)]
    pub drop: bool,
    pub hellos: Option<Vec<Option<String>>>,
    pub connect: Option<Value>,
    pub server: Option<Value>,
    pub state: Option<Value>,
    /// The frame, but for its `ref`.
    pub answer: Option<Value>,
    pub wait: Option<u64>,
    #[serde(default)]
    pub sent: Vec<Value>,
    #[serde(default)]
    pub shown: Map<String, Value>,
    /// The file, the line and the conversation's title.
    #[serde(skip)]
    pub place: String,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Client {
    Terminal,
    Page,
}

pub(super) fn conversations() -> Vec<Vec<Step>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("conversations");
    let start: Value =
        serde_json::from_slice(&fs::read(folder.join("start.json")).unwrap()).unwrap();
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let (mut all, mut states, mut title) = (Vec::new(), HashMap::new(), String::new());
    for path in paths.filter(|path| path.extension().is_some_and(|ending| ending == "jsonl")) {
        let text = fs::read_to_string(&path).unwrap();
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.is_empty()) {
            let place = format!("{}:{number}", path.display());
            let mut step: Step = serde_json::from_str(line).expect(&place);
            if let Some(new) = step.conversation.take() {
                (title, states) = (new, HashMap::new());
                all.push(Vec::new());
            }
            step.place = format!("{place} ({title})");
            for changes in [&mut step.http, &mut step.state].into_iter().flatten() {
                let id = changes.get("game").unwrap_or(&start["state"]["game"]).to_string();
                let state = states.entry(id).or_insert_with(|| start["state"].clone());
                *state = changed(state, changes);
                *changes = state.clone();
            }
            step.connect = step.connect.map(|fields| changed(&start["welcome"], &fields));
            step.answer = step.answer.map(|answer| match answer.as_str() {
                Some(kind) => json!({"type": kind}),
                None => changed(&json!({"type": "error"}), &answer),
            });
            all.last_mut().unwrap().push(step);
        }
    }
    assert!(!all.is_empty(), "no conversations were found");
    all
}

pub(super) fn changed(before: &Value, changes: &Value) -> Value {
    let mut fields = before.as_object().unwrap().clone();
    fields.extend(changes.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    fields.into()
}
