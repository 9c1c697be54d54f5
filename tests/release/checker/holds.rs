//! Comparing JSON with what a release gave, to which later ones may add fields.

use serde_json::Value;

/// The first place where `actual` lacks or contradicts something in `expected`.
pub(crate) fn difference(actual: &Value, expected: &Value) -> Option<String> {
    match (actual, expected) {
        (Value::Object(_), Value::Object(fields)) => fields.iter().find_map(|(name, value)| {
            difference(&actual[name], value).map(|rest| format!(".{name}{rest}"))
        }),
        (Value::Array(all), Value::Array(items)) if all.len() == items.len() => (0..all.len())
            .find_map(|at| difference(&all[at], &items[at]).map(|rest| format!("[{at}]{rest}"))),
        _ => (actual != expected).then(|| format!(" is {actual}, not {expected}")),
    }
}

#[track_caller]
pub(crate) fn assert_holds(what: &str, actual: &Value, expected: &Value) {
    if let Some(difference) = difference(actual, expected) {
        panic!("{what}: {difference}");
    }
}
