//! How a browser is told of a game while no tab is looking.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A browser's `PushSubscription`, as its `toJSON` gives it. `Debug` hides it, since it is a secret.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Subscription {
    pub endpoint: String,
    pub keys: SubscriptionKeys,
}

/// Both in base64url.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SubscriptionKeys {
    pub p256dh: String,
    pub auth: String,
}

impl Subscription {
    pub fn new(endpoint: String, p256dh: String, auth: String) -> Subscription {
        Subscription { endpoint, keys: SubscriptionKeys { p256dh, auth } }
    }
}

impl fmt::Debug for Subscription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Subscription(..)")
    }
}

/// `GET /api/push`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PushKey {
    /// The server's public key in base64url: the `applicationServerKey` to subscribe with.
    pub key: String,
}

impl PushKey {
    pub fn new(key: String) -> PushKey {
        PushKey { key }
    }
}
