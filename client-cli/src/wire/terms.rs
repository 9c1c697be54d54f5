//! The terms of a game, a seek or a proposed rematch.

use noughts_protocol::TimeControl;
use noughts_rules::{Mark, Opening, Starter, Variant};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::value::{Named, flag, read};

/// What two seeks must share to be paired.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Terms {
    pub variant: Named<Variant>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Named<Opening>>,
}

impl Terms {
    /// Nothing if the time control cannot be read, since to seek without it is to seek another game.
    pub(super) fn read(value: &Value) -> Option<Terms> {
        Some(Terms {
            variant: Named::read(&value["variant"])?,
            clock: read(&value["clock"])?,
            opening: Named::read(&value["opening"]),
        })
    }
}

/// The terms that bind two people, which a seek cannot have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Stakes {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<u8>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_of: Option<u8>,
}

impl Stakes {
    pub(super) fn read(value: &Value) -> Stakes {
        let (days, best_of) = (read(&value["days"]), read(&value["best_of"]));
        Stakes { days, rated: flag(&value["rated"]), best_of }
    }
}

/// A rematch on other terms, which waits for an answer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Proposal {
    pub by: Mark,
    pub terms: Terms,
    pub stakes: Stakes,
    pub private: bool,
    pub starter: Option<Named<Starter>>,
}

impl Proposal {
    pub(super) fn read(value: &Value) -> Option<Proposal> {
        Some(Proposal {
            by: read(&value["by"])?,
            terms: Terms::read(value)?,
            stakes: Stakes::read(value),
            private: flag(&value["private"]),
            starter: Named::read(&value["starter"]),
        })
    }
}
