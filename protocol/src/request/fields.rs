//! A message split into its fields, each still unread, so that one which does not belong is ignored.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::bad_message;
use crate::Refusal;

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Fields<'a> {
    #[serde(rename = "type")]
    pub kind: Field<'a>,
    #[serde(rename = "ref")]
    pub reference: Field<'a>,
    pub game: Field<'a>,
    pub ply: Field<'a>,
    pub cell: Field<'a>,
    pub seq: Field<'a>,
    pub what: Field<'a>,
    pub protocol: Field<'a>,
    pub name: Field<'a>,
    pub token: Field<'a>,
    pub program: Field<'a>,
    pub features: Field<'a>,
    pub on: Field<'a>,
    pub variant: Field<'a>,
    pub clock: Field<'a>,
    pub bot: Field<'a>,
    pub bot_after_ms: Field<'a>,
    pub mark: Field<'a>,
    pub private: Field<'a>,
    pub starter: Field<'a>,
    pub invite: Field<'a>,
    pub level: Field<'a>,
    pub text: Field<'a>,
    pub hidden: Field<'a>,
    pub handover: Field<'a>,
    pub days: Field<'a>,
    pub opponent: Field<'a>,
    pub rated: Field<'a>,
    pub best_of: Field<'a>,
    pub player: Field<'a>,
    pub subscription: Field<'a>,
    pub endpoint: Field<'a>,
    pub format: Field<'a>,
    pub minutes: Field<'a>,
    pub tournament: Field<'a>,
    pub games: Field<'a>,
    pub opening: Field<'a>,
    pub take: Field<'a>,
}

impl<'a> Fields<'a> {
    pub(super) fn split(text: &'a str) -> Result<Self, Refusal> {
        // serde would also read a struct from an array.
        if !text.trim_start().starts_with('{') {
            return Err(bad_message("A message is one JSON object."));
        }
        serde_json::from_str(text)
            .map_err(|error| bad_message(format!("The message is not valid JSON: {error}.")))
    }
}

/// One field's JSON; absent and `null` are the same.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(transparent)]
pub(super) struct Field<'a>(#[serde(borrow)] Option<&'a RawValue>);

#[derive(Deserialize)]
#[serde(transparent)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Field<'a> {
    pub(super) fn optional<T: Deserialize<'a>>(
        self,
        name: &str,
        form: &str,
    ) -> Result<Option<T>, Refusal> {
        let value = self.0.map(|raw| serde_json::from_str(raw.get())).transpose();
        value.map_err(|_| bad_message(format!("`{name}` must be {form}.")))
    }

    pub(super) fn required<T: Deserialize<'a>>(self, name: &str, form: &str) -> Result<T, Refusal> {
        self.optional(name, form)?
            .ok_or_else(|| bad_message(format!("The message needs `{name}`: {form}.")))
    }

    pub(super) fn flag(self, name: &str) -> Result<Option<bool>, Refusal> {
        self.optional(name, "true or false")
    }

    pub(super) fn text(self, name: &str) -> Result<Option<Cow<'a, str>>, Refusal> {
        Ok(self.optional(name, "a string")?.map(|Text(text)| text))
    }

    pub(super) fn required_text(self, name: &str) -> Result<Cow<'a, str>, Refusal> {
        self.required(name, "a string").map(|Text(text)| text)
    }
}
