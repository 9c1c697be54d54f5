//! What the program that runs a server can do for its players.

use std::sync::{Arc, Weak};

use noughts_protocol::{HandoverCode, PlayerId, Refusal};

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
        let code = HandoverCode::new(player, rand::random());
        shared
            .obey(hash_code(&code), |hub, code| hub.add_guest_code(player, code))
            .await
            .map(|()| code)
    }
}
