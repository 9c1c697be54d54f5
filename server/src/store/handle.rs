//! Either store, behind the calls that the service makes.

use std::future::pending;
use std::path::Path;
use std::sync::Arc;

use noughts_protocol::{PlayerId, Subscription, Tally};
use noughts_rules::Variant;
use sha2::{Digest, Sha256};

use super::postgres::Postgres;
use super::sqlite::Sqlite;
use super::{
    Answer, Batch, DatabaseUrl, Exchange, Key, KeyClaim, Keyholder, Ladder, Loaded, OpenError,
    Page, PageQuery, Question, Ranked, Restored, StoreError,
};
use crate::account::Hash;
use crate::base::reactor::Reactor;
use crate::base::time::{Time, Timekeeper};

pub(crate) enum Store {
    Embedded(Sqlite),
    Shared(Box<Postgres>),
}

impl Store {
    /// Opens the database if one is named, and otherwise the folder. It sets the clock going from where it stopped.
    pub(crate) async fn open(
        folder: &Path,
        database: Option<&DatabaseUrl>,
        clock: &Arc<Timekeeper>,
    ) -> Result<(Store, Restored), OpenError> {
        let (store, restored) = match database {
            Some(url) => Box::pin(Postgres::open(url, clock.clone()))
                .await
                .map(|(store, at)| (Store::Shared(Box::new(store)), at))?,
            None => Sqlite::open(folder).await.map(|(store, at)| (Store::Embedded(store), at))?,
        };
        clock.advance_to(restored.time);
        Ok((store, restored))
    }

    pub(crate) async fn exchange(&self, batch: Batch, reactor: &Reactor) -> Exchange {
        match self {
            Store::Embedded(store) => Exchange::Done(store.exchange(batch, reactor).await),
            // Boxed, since its future is large and a lone server would move it with every batch.
            Store::Shared(store) => Box::pin(store.exchange(batch)).await,
        }
    }

    pub(crate) async fn load(&self, key: Key) -> Result<Option<Loaded>, StoreError> {
        match self {
            Store::Embedded(store) => store.call(move |database| database.load(key)).await,
            Store::Shared(store) => store.load(key).await,
        }
    }

    pub(crate) fn is_shared(&self) -> bool {
        matches!(self, Store::Shared(_))
    }

    /// Whether the player has an unfinished game that this process may not hold.
    pub(crate) async fn plays_elsewhere(&self, player: PlayerId) -> Result<bool, StoreError> {
        match self {
            Store::Embedded(_) => Ok(false),
            Store::Shared(store) => store.is_playing(player).await,
        }
    }

    pub(crate) async fn history(
        &self,
        player: PlayerId,
        query: PageQuery,
    ) -> Result<Page, StoreError> {
        match self {
            Store::Embedded(store) => {
                store.call(move |database| database.history(player, query)).await
            }
            Store::Shared(store) => store.history(player, query).await,
        }
    }

    pub(crate) async fn leaderboard(&self, ladder: Ladder) -> Result<Vec<Ranked>, StoreError> {
        match self {
            Store::Embedded(store) => {
                store.call(move |database| database.leaderboard(ladder)).await
            }
            Store::Shared(store) => store.leaderboard(ladder).await,
        }
    }

    /// From the player's side. A variant may come more than once.
    pub(crate) async fn versus(
        &self,
        player: PlayerId,
        other: PlayerId,
        with_private: bool,
    ) -> Result<Vec<(Variant, Tally)>, StoreError> {
        match self {
            Store::Embedded(store) => {
                store.call(move |database| database.versus(player, other, with_private)).await
            }
            Store::Shared(store) => store.versus(player, other, with_private).await,
        }
    }

    pub(crate) async fn answer(&self, question: Question) -> Result<Answer, StoreError> {
        match self {
            Store::Embedded(store) => store.call(move |database| database.answer(&question)).await,
            Store::Shared(store) => store.answer(&question).await,
        }
    }

    pub(crate) async fn subscriptions(
        &self,
        player: PlayerId,
    ) -> Result<Vec<Subscription>, StoreError> {
        match self {
            Store::Embedded(store) => {
                store.call(move |database| database.subscriptions(player)).await
            }
            Store::Shared(store) => store.subscriptions(player).await,
        }
    }

    pub(crate) async fn drop_subscription(&self, endpoint: String) -> Result<(), StoreError> {
        match self {
            Store::Embedded(store) => {
                store.call(move |database| database.drop_subscription(&endpoint)).await
            }
            Store::Shared(store) => store.drop_subscription(&endpoint).await,
        }
    }

    pub(crate) async fn keyholder(&self, key: Hash) -> Result<Option<Keyholder>, StoreError> {
        match self {
            Store::Embedded(store) => store.call(move |database| database.keyholder(key)).await,
            Store::Shared(store) => store.keyholder(key).await,
        }
    }

    /// Says whether it was stored.
    pub(crate) async fn claim_key(&self, claim: KeyClaim) -> Result<bool, StoreError> {
        match self {
            Store::Embedded(store) => store.call(move |database| database.claim_key(&claim)).await,
            Store::Shared(store) => store.claim_key(&claim).await,
        }
    }

    /// The secret behind a key of the server's. It follows from the one secret that the store already has,
    /// so every node, backup and migration has it too. Push subscriptions and visitors' `known_hosts`
    /// depend on every detail of this, and on each `purpose`.
    pub(crate) fn seed(&self, purpose: &str) -> [u8; 32] {
        let key = match self {
            Store::Embedded(store) => store.key(),
            Store::Shared(store) => store.key(),
        };
        Sha256::new().chain_update(purpose).chain_update(key.0).finalize().into()
    }

    pub(crate) async fn name_resets(&self) -> Result<Vec<PlayerId>, StoreError> {
        let players = match self {
            Store::Embedded(store) => store.call(|database| database.name_resets()).await,
            Store::Shared(store) => store.name_resets().await,
        };
        Ok(players?.into_iter().map(|id| PlayerId::from_bits(id as u64)).collect())
    }

    pub(crate) async fn finish_reset(&self, player: PlayerId) -> Result<(), StoreError> {
        let player = player.bits() as i64;
        match self {
            Store::Embedded(store) => {
                store.call(move |database| database.finish_reset(player)).await
            }
            Store::Shared(store) => store.finish_reset(player).await,
        }
    }

    pub(crate) async fn bans(&self) -> Result<Vec<String>, StoreError> {
        match self {
            Store::Embedded(store) => store.bans().await,
            Store::Shared(store) => store.bans().await,
        }
    }

    /// Resolves when a command on any machine has changed the bans of a shared store.
    pub(crate) async fn bans_changed(&self) {
        match self {
            Store::Embedded(_) => pending().await,
            Store::Shared(store) => store.bans_changed().notified().await,
        }
    }

    /// Keeps a shared store tidy, and calls `stirred` whenever it needs a trip.
    pub(crate) async fn attend(&self, stirred: impl Fn()) {
        let Store::Shared(store) = self else { return };
        tokio::join!(Box::pin(store.keep_tidy()), store.listen(stirred));
    }

    pub(crate) async fn close(&self, time: Time) {
        match self {
            Store::Embedded(store) => store.close(time).await,
            Store::Shared(store) => Box::pin(store.close()).await,
        }
    }
}
