//! The bans, as an operator's command changes them for every node at once.

use noughts_protocol::PlayerId;

use super::DatabaseUrl;
use super::connection::{BANS_CHANNEL, Connection};
use super::schema::{self, Need};
use crate::store::{OpenError, StoreError};

pub(crate) struct SharedBans(Connection);

impl SharedBans {
    pub(crate) async fn open(url: &DatabaseUrl) -> Result<SharedBans, OpenError> {
        schema::open(url, Need::Bans).await.map(SharedBans)
    }

    pub(crate) async fn list(&self) -> Result<Vec<String>, StoreError> {
        list(&self.0).await
    }

    pub(crate) async fn has_player(&self, player: PlayerId) -> Result<bool, StoreError> {
        Ok(!self
            .0
            .run("SELECT FROM players WHERE id = $1", &[&(player.bits() as i64)])
            .await?
            .is_empty())
    }

    /// Says whether that changed anything.
    pub(crate) async fn set(&self, subject: &str, banned: bool) -> Result<bool, StoreError> {
        let ban = "INSERT INTO bans VALUES ($1, extract(epoch FROM now()) * 1000) ON CONFLICT DO NOTHING RETURNING 1";
        let changed = self
            .0
            .run(
                if banned { ban } else { "DELETE FROM bans WHERE subject = $1 RETURNING 1" },
                &[&subject],
            )
            .await?;
        self.0.command(&format!("NOTIFY {BANS_CHANNEL}")).await?;
        Ok(!changed.is_empty())
    }
}

pub(super) async fn list(connection: &Connection) -> Result<Vec<String>, StoreError> {
    let rows = connection.run("SELECT subject FROM bans ORDER BY created_ms, subject", &[]).await?;
    rows.iter().map(|row| Ok(row.try_get(0)?)).collect()
}
