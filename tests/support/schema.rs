//! Holding what the server sends against the published schema, made strict: no field may be missing from it.

use std::collections::HashMap;
use std::sync::LazyLock;

use boon::{Compiler, SchemaIndex, Schemas};
use serde_json::Value;

/// These are closed where a message tags them, since the tag is not their own field.
const TAGGED: [&str; 4] = ["Game", "Lobby", "Presence", "Tournament"];

struct Compiled {
    schemas: Schemas,
    /// By the name of a definition, or by the `type` of a server's message.
    by_name: HashMap<String, SchemaIndex>,
}

static COMPILED: LazyLock<Compiled> = LazyLock::new(|| {
    let mut schema = noughts_protocol::schema();
    let mut pointers = Vec::new();
    for (name, definition) in schema["$defs"].as_object_mut().unwrap() {
        if definition.get("properties").is_some() && !TAGGED.contains(&name.as_str()) {
            definition["unevaluatedProperties"] = false.into();
        }
        pointers.push((name.clone(), name.clone()));
    }
    let messages = schema["$defs"]["ServerMessage"]["oneOf"].as_array_mut().unwrap();
    for (index, message) in messages.iter_mut().enumerate() {
        message["unevaluatedProperties"] = false.into();
        let kind = message["properties"]["type"]["const"].as_str().unwrap();
        pointers.push((kind.into(), format!("ServerMessage/oneOf/{index}")));
    }
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:noughts", schema).unwrap();
    let compile = |(name, pointer)| {
        (name, compiler.compile(&format!("urn:noughts#/$defs/{pointer}"), &mut schemas).unwrap())
    };
    let by_name = pointers.into_iter().map(compile).collect();
    Compiled { schemas, by_name }
});

/// `name` is a definition such as `Profile`, or the `type` of a server's message.
pub fn check(name: &str, value: &Value) -> Result<(), String> {
    let index = COMPILED.by_name.get(name).ok_or(format!("the schema has no {name}"))?;
    COMPILED.schemas.validate(value, *index).map_err(|error| format!("{value}\n{error:#}"))
}

/// Reads a text frame, and panics unless the protocol allows it.
pub fn server_message(text: &str) -> Value {
    assert!(text.len() <= 64 * 1024, "a message of {} bytes", text.len());
    let message: Value = serde_json::from_str(text).unwrap();
    check(message["type"].as_str().unwrap(), &message).unwrap_or_else(|why| panic!("{why}"));
    assert!(!has_null(&message), "an absent value is not left out of {message}");
    message
}

fn has_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_null),
        Value::Object(fields) => fields.values().any(has_null),
        other => other.is_null(),
    }
}
