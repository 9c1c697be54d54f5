//! The operator's orders: the bans, and what the hub carries out for no socket.

use noughts_protocol::{ErrorCode, Refusal};
use tokio::sync::oneshot;

use super::{Service, Shared};
use crate::account::Hash;
use crate::base::refusal::store_unavailable;
use crate::hub::Hub;
use crate::store::StoreError;

impl Shared {
    pub(super) async fn obey(
        &self,
        order: Hash,
        give: impl FnOnce(&mut Hub, Hash),
    ) -> Result<(), Refusal> {
        let (report, done) = oneshot::channel();
        self.awaited_orders.insert(order, report);
        self.with_hub(|hub| give(hub, order));
        done.await.unwrap_or_else(|_| Err(store_unavailable()))
    }
}

impl Service {
    pub(crate) async fn bans(&self) -> Result<Vec<String>, StoreError> {
        self.0.store.bans().await
    }

    pub(crate) async fn bans_changed(&self) {
        self.0.store.bans_changed().await;
    }

    /// Carries out the resets that wait in the store.
    pub(crate) async fn reset_names(&self) -> Result<(), Refusal> {
        for player in self.read(self.0.store.name_resets()).await? {
            match self.0.obey(rand::random(), |hub, order| hub.reset_name(player, order)).await {
                Err(refusal) if refusal.code != ErrorCode::NoSuchPlayer => return Err(refusal),
                _ => self.read(self.0.store.finish_reset(player)).await?,
            }
            tracing::info!(%player, "a name is reset");
        }
        Ok(())
    }
}
