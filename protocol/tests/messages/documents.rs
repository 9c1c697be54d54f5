//! The JSON Schema and the AsyncAPI document.

use std::collections::BTreeSet;

use boon::{Compiler, Draft, Schemas};
use noughts_protocol::{asyncapi, schema};
use serde_json::{Value, json};

use crate::{GAME, finished_game, full_requests};

/// Compiling also checks the schema at `pointer` against its draft, and follows every `$ref`.
fn validator(document: &Value, pointer: &str, draft: Draft) -> impl Fn(&Value) -> bool + use<> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.set_default_draft(draft);
    compiler.add_resource("urn:noughts", document.clone()).unwrap();
    let index = compiler.compile(&format!("urn:noughts#{pointer}"), &mut schemas).unwrap();
    move |value| schemas.validate(value, index).is_ok()
}

#[test]
fn the_schema_describes_every_field_of_every_request() {
    let schema = schema();
    let accepts = validator(&schema, "", Draft::V2020_12);
    let described = schema["$defs"]["ClientMessage"]["oneOf"].as_array().unwrap();
    assert_eq!(described.len(), full_requests().len());
    for mut request in full_requests() {
        request["ref"] = json!("r1");
        assert!(accepts(&request), "{request}");
        let mut fields = described.iter().map(|message| &message["properties"]);
        let fields = fields.find(|fields| fields["type"]["const"] == request["type"]).unwrap();
        assert!(
            request.as_object().unwrap().keys().all(|key| fields[key].is_object()),
            "{request}"
        );
    }
}

#[test]
fn the_schema_tells_right_messages_from_wrong_ones() {
    let accepts = validator(&schema(), "", Draft::V2020_12);
    let mut paused = finished_game();
    paused["status"] = json!("paused");
    for right in
        [finished_game(), json!({ "type": "seek" }), json!({ "type": "seek", "bot": "hard" })]
    {
        assert!(accepts(&right), "{right}");
    }
    for wrong in [
        paused,
        json!({ "type": "dance" }),
        json!({ "type": "move", "game": GAME, "ply": 0 }),
        json!({ "type": "ping", "ref": [] }),
        json!({ "type": "seek", "variant": "chess" }),
        json!({ "type": "seek", "bot": "clever" }),
        json!({ "type": "seek", "clock": { "initial_ms": 1 } }),
        json!({ "type": "error", "code": "unknown", "message": "" }),
    ] {
        assert!(!accepts(&wrong), "{wrong}");
    }
}

#[test]
fn asyncapi_lists_the_schema_s_messages_in_their_directions() {
    let (document, schema) = (asyncapi(), schema());
    let samples = [full_requests(), vec![finished_game()]];
    let directions = [("receive", "ClientMessage"), ("send", "ServerMessage")];
    for ((action, definition), samples) in directions.into_iter().zip(samples) {
        let mut names = BTreeSet::new();
        for listed in document["operations"][action]["messages"].as_array().unwrap() {
            let pointer = &listed["$ref"].as_str().unwrap()[1..];
            let name = &document.pointer(pointer).unwrap()["name"];
            let accepts = validator(&document, &format!("{pointer}/payload"), Draft::V7);
            for sample in &samples {
                assert_eq!(accepts(sample), sample["type"] == *name, "{name}: {sample}");
            }
            names.insert(name.as_str());
        }
        let described = schema["$defs"][definition]["oneOf"].as_array().unwrap().iter();
        assert_eq!(
            names,
            described.map(|message| message["properties"]["type"]["const"].as_str()).collect()
        );
    }
}
