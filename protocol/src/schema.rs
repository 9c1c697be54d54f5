//! The protocol described for other programs: a JSON Schema and an AsyncAPI document.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::{
    Board, ClientMessage, History, Leaderboard, Profile, PushKey, Ref, Replay, Review,
    ReviewProgress, ServerMessage, TournamentGames, VERSION, Versus,
};

const DESCRIPTION: &str = "One JSON object a text frame, tagged by `type`. Both sides ignore \
    unknown fields, and clients ignore unknown message types.";

/// The JSON Schema (draft 2020-12) that `GET /api/schema` serves. It accepts any message;
/// `$defs` holds `ClientMessage`, `ServerMessage` and the bodies of the HTTP routes.
pub fn schema() -> Value {
    let mut generator = SchemaSettings::draft2020_12().into_generator();
    let messages =
        [generator.subschema_for::<ClientMessage>(), generator.subschema_for::<ServerMessage>()];
    generator.subschema_for::<crate::Analysis>();
    generator.subschema_for::<Board>();
    generator.subschema_for::<History>();
    generator.subschema_for::<Leaderboard>();
    generator.subschema_for::<Profile>();
    generator.subschema_for::<Replay>();
    generator.subschema_for::<Review>();
    generator.subschema_for::<ReviewProgress>();
    generator.subschema_for::<PushKey>();
    generator.subschema_for::<Versus>();
    generator.subschema_for::<TournamentGames>();
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": format!("Noughts protocol {VERSION}"),
        "description": DESCRIPTION,
        "anyOf": messages,
        "$defs": definitions(generator),
    })
}

/// The AsyncAPI 3.0 document that `GET /api/asyncapi` serves, from the server's point of view.
pub fn asyncapi() -> Value {
    let settings = SchemaSettings::draft07()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut schemas = definitions(settings.into_generator());
    let received = take_messages::<ClientMessage>(&mut schemas, "client");
    let sent = take_messages::<ServerMessage>(&mut schemas, "server");
    let operation = |action: &str, summary: &str, messages: &Map<String, Value>| {
        let listed = |key| json!({ "$ref": format!("#/channels/ws/messages/{key}") });
        json!({
            "action": action,
            "summary": summary,
            "channel": { "$ref": "#/channels/ws" },
            "messages": messages.keys().map(listed).collect::<Value>(),
        })
    };
    let operations = json!({
        "receive": operation("receive", "What a client may say.", &received),
        "send": operation("send", "What the server says.", &sent),
    });
    json!({
        "asyncapi": "3.0.0",
        "info": { "title": "Noughts", "version": VERSION.to_string(), "description": DESCRIPTION },
        "defaultContentType": "application/json",
        "channels": { "ws": {
            "address": "/ws",
            "bindings": { "ws": { "method": "GET" } },
            "messages": received.into_iter().chain(sent).collect::<Map<_, _>>(),
        } },
        "operations": operations,
        "components": { "schemas": schemas },
    })
}

/// Both directions' messages and all that they name, with the `ref` that any request may carry.
fn definitions(mut generator: SchemaGenerator) -> Map<String, Value> {
    generator.subschema_for::<ClientMessage>();
    generator.subschema_for::<ServerMessage>();
    let reference = generator.subschema_for::<Option<Ref>>().to_value();
    let mut definitions = generator.take_definitions(true);
    let requests = &mut definitions[&*ClientMessage::schema_name()];
    requests["description"] = "A message from client to server.".into();
    for request in requests["oneOf"].as_array_mut().into_iter().flatten() {
        request["properties"]["ref"] = reference.clone();
    }
    definitions
}

/// Takes an enum out of `schemas`, as an AsyncAPI message for each of its variants.
fn take_messages<T: JsonSchema>(
    schemas: &mut Map<String, Value>,
    sender: &str,
) -> Map<String, Value> {
    let all = schemas.remove(&*T::schema_name()).unwrap_or_default();
    let message = |payload: &Value| {
        let name = payload["properties"]["type"]["const"].as_str().unwrap_or_default();
        let message =
            json!({ "name": name, "summary": payload["description"], "payload": payload });
        (format!("{sender}.{name}"), message)
    };
    all["oneOf"].as_array().into_iter().flatten().map(message).collect()
}
