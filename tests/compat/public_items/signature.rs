//! Writes rustdoc's types as text that is the same in any build and wherever an item is defined.

use serde_json::Value;

use crate::checker::text;

/// A type, a trait, or generics.
pub(super) fn signature(library: &Value, value: &Value) -> String {
    let write = |value| signature(library, value);
    let list = |parts: Vec<String>| {
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    };
    match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::String(word) => word.clone(),
        Value::Array(items) => list(items.iter().map(write).collect()),
        // `path` is as the source spelled it, so the name is looked up.
        Value::Object(fields) if fields.contains_key("id") => {
            let defined_as = library["paths"][value["id"].to_string()]["path"].as_array();
            let name = text(defined_as.and_then(|path| path.last()).unwrap_or(&value["path"]));
            match write(&value["args"]).as_str() {
                "" => name.into(),
                arguments => format!("{name}<{arguments}>"),
            }
        }
        Value::Object(fields) => list(
            (fields.iter())
                .map(|(name, field)| match (name.as_str(), write(field)) {
                    (
                        "resolved_path" | "angle_bracketed" | "args" | "type" | "primitive",
                        inner,
                    ) => inner,
                    (_, inner) if inner.is_empty() => inner,
                    (name, inner) => format!("{name}({inner})"),
                })
                .collect(),
        ),
        other => other.to_string(),
    }
}

/// Without the names of the parameters, which no caller sees.
pub(super) fn signature_of_function(library: &Value, function: &Value) -> String {
    let inputs = function["sig"]["inputs"].as_array().unwrap().iter().map(|input| {
        let receiver = if input[0] == "self" { "self: " } else { "" };
        format!("{receiver}{}", signature(library, &input[1]))
    });
    let inputs = inputs.collect::<Vec<_>>().join("; ");
    let [generics, output] =
        [&function["generics"], &function["sig"]["output"]].map(|part| signature(library, part));
    let [is_async, is_unsafe] = [("is_async", "async "), ("is_unsafe", "unsafe ")]
        .map(|(field, word)| if function["header"][field] == true { word } else { "" });
    format!("{is_async}{is_unsafe}fn<{generics}>({inputs}) -> {output}")
}
