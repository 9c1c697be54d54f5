//! Reading single values and lists, so that a fault in one costs nothing else.

use std::fmt;

use noughts_protocol::Name;
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::printable::printable;

/// The most characters shown of a value that this version does not know.
const MAX_UNKNOWN: usize = 32;
/// A tag is the start of an id, and so no longer than one.
const MAX_TAG: usize = 12;

/// One of a set of values that a later server may have added to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Named<T> {
    Known(T),
    /// As it came, so that it can be sent back. Its `Display` is safe to print.
    Unknown(String),
}

impl<T: DeserializeOwned> Named<T> {
    pub(super) fn read(value: &Value) -> Option<Named<T>> {
        let unknown = || value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        (!value.is_null())
            .then(|| read(value).map_or_else(|| Named::Unknown(unknown()), Named::Known))
    }
}

impl<T: Copy + PartialEq> Named<T> {
    pub(crate) fn known(&self) -> Option<T> {
        match self {
            Named::Known(value) => Some(*value),
            Named::Unknown(_) => None,
        }
    }

    pub(crate) fn is(&self, value: T) -> bool {
        self.known() == Some(value)
    }
}

impl<T> From<T> for Named<T> {
    fn from(value: T) -> Named<T> {
        Named::Known(value)
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Named::Known(value) => value.serialize(serializer),
            Named::Unknown(name) => name.serialize(serializer),
        }
    }
}

/// The value's name in the protocol.
impl<T: Serialize> fmt::Display for Named<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = serde_json::to_value(self).unwrap_or_default();
        f.pad(&shortened(name.as_str().unwrap_or_default(), MAX_UNKNOWN))
    }
}

/// The elements that could be read, and a count of the others.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct List<T> {
    pub items: Vec<T>,
    pub unread: usize,
}

impl<T> List<T> {
    /// `read` is also given each element's place, from 1.
    pub(super) fn read(value: &Value, read: impl Fn(&Value, usize) -> Option<T>) -> List<T> {
        let all = value.as_array().map_or(&[][..], Vec::as_slice);
        let items: Vec<_> = all.iter().zip(1..).filter_map(|(item, at)| read(item, at)).collect();
        List { unread: all.len() - items.len(), items }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.items.is_empty() && self.unread == 0
    }
}

/// Nothing if the value is absent or has another form.
pub(super) fn read<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(value).ok()
}

pub(super) fn flag(value: &Value) -> bool {
    *value == true
}

pub(super) fn text(value: &Value) -> Option<String> {
    value.as_str().map(printable)
}

/// A name that breaks this version's rules is cut to fit them.
pub(super) fn name(value: &Value) -> Option<Name> {
    let fitted = shortened(value.as_str().unwrap_or_default(), Name::MAX_CHARS);
    fitted.parse().or_else(|_| "(unnamed)".parse()).ok()
}

/// What tells a player from another of the same name.
pub(super) fn tag(player: &Value) -> Option<String> {
    player["tag"].as_str().map(|tag| shortened(tag, MAX_TAG))
}

pub(super) fn tagged(name: &Name, tag: Option<&str>) -> String {
    tag.map_or_else(|| name.to_string(), |tag| format!("{name} #{tag}"))
}

/// A player's name with their tag, if they have one.
pub(super) fn label(player: &Value) -> Option<String> {
    Some(tagged(&name(&player["name"])?, tag(player).as_deref()))
}

pub(super) fn shortened(text: &str, longest: usize) -> String {
    let text = printable(text);
    if text.chars().count() <= longest {
        return text;
    }
    text.chars().take(longest - 1).chain(['…']).collect()
}
