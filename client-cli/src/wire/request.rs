//! What the client says on the socket.

use noughts_protocol::{BotChoice, ClientMessage, Feature, Features, GameId, Offer};
use noughts_rules::Starter;
use serde::Serialize;

use super::terms::{Stakes, Terms};
use super::value::Named;

/// What this client understands beyond the first release, for `hello` and for HTTP.
pub(crate) const FEATURES: Features = Features::NONE.with(Feature::Variants).with(Feature::Games);

/// All but `Plain` may carry a value that this version does not know, which `ClientMessage` cannot hold.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Request {
    Seek {
        #[serde(flatten)]
        terms: Terms,
        bot: BotChoice,
        #[serde(skip_serializing_if = "Option::is_none")]
        bot_after_ms: Option<u64>,
    },
    Accept {
        game: GameId,
        what: Named<Offer>,
    },
    Decline {
        game: GameId,
        what: Named<Offer>,
    },
    Propose {
        game: GameId,
        #[serde(flatten)]
        terms: Terms,
        #[serde(flatten)]
        stakes: Stakes,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        private: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        starter: Option<Named<Starter>>,
    },
    #[serde(untagged)]
    Plain(ClientMessage),
}

impl From<ClientMessage> for Request {
    fn from(message: ClientMessage) -> Request {
        Request::Plain(message)
    }
}
