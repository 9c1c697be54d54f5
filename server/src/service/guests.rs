//! What the program that runs a server can do for its players.

use std::sync::{Arc, Weak};

use noughts_protocol::{HandoverCode, PlayerId, Refusal};
use tokio::sync::oneshot;

use super::{Service, Shared};
use crate::account::hash_code;
use crate::base::refusal::store_unavailable;

/// A handle on a [`Server`](crate::Server)'s players, for use while it runs.
#[derive(Clone)]
pub struct Guests(Weak<Shared>);

impl Guests {
    pub(crate) fn of(service: &Service) -> Guests {
        Guests(Arc::downgrade(&service.0))
    }

    /// A code that signs this player in once, within 7 days. Whoever has it can become them.
    pub async fn sign_in_code(&self, player: PlayerId) -> Result<HandoverCode, Refusal> {
        let shared = self
            .0
            .upgrade()
            .filter(|shared| !shared.is_stopping())
            .ok_or_else(store_unavailable)?;
        let (code, (report, stored)) =
            (HandoverCode::new(player, rand::random()), oneshot::channel());
        shared.awaited_codes.insert(hash_code(&code), report);
        shared.with_hub(|hub| hub.add_guest_code(player, hash_code(&code)));
        stored.await.unwrap_or_else(|_| Err(store_unavailable())).map(|()| code)
    }
}
