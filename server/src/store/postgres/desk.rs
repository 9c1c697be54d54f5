//! What an operator's command asks, or orders for every node at once, and how a node reads those orders.

use noughts_protocol::PlayerId;

use super::DatabaseUrl;
use super::connection::{BANS_CHANNEL, Connection, first};
use super::schema::{self, Need};
use crate::store::name_resets::{LIST, ORDER};
use crate::store::{OpenError, StoreError};

pub(crate) struct Desk(Connection);

impl Desk {
    pub(crate) async fn open(url: &DatabaseUrl) -> Result<Desk, OpenError> {
        schema::open(url, Need::AnyFormat).await.map(Desk)
    }

    pub(crate) async fn bans(&self) -> Result<Vec<String>, StoreError> {
        bans(&self.0).await
    }

    pub(crate) async fn has_player(&self, player: PlayerId) -> Result<bool, StoreError> {
        Ok(!self
            .0
            .run("SELECT FROM players WHERE id = $1", &[&(player.bits() as i64)])
            .await?
            .is_empty())
    }

    /// Each one's id and name, and whether they are online.
    pub(crate) async fn players(
        &self,
        only_online: bool,
    ) -> Result<Vec<(i64, String, bool)>, StoreError> {
        // The first format knew nothing of who is where.
        let select = match first(&self.0.run("SELECT to_regtype('node_stage') IS NULL", &[]).await?)? {
            true => "SELECT id, name, false FROM players WHERE NOT $1",
            false => "SELECT id, name, online FROM players,
                          LATERAL (SELECT online_at && ARRAY(SELECT id FROM nodes WHERE stage = 'alive') AS online) AS presence
                      WHERE online OR NOT $1",
        };
        let rows = self.0.run(select, &[&only_online]).await?;
        rows.iter().map(|row| Ok((row.try_get(0)?, row.try_get(1)?, row.try_get(2)?))).collect()
    }

    /// Says whether there is such a player.
    pub(crate) async fn order_reset(&self, player: i64) -> Result<bool, StoreError> {
        let ordered = self.0.run(ORDER, &[&player]).await?;
        self.0.command(&format!("NOTIFY {BANS_CHANNEL}")).await?;
        Ok(!ordered.is_empty())
    }

    pub(crate) async fn resets(&self) -> Result<Vec<i64>, StoreError> {
        resets(&self.0).await
    }

    /// Says whether that changed anything.
    pub(crate) async fn set_ban(&self, subject: &str, banned: bool) -> Result<bool, StoreError> {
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

pub(super) async fn bans(connection: &Connection) -> Result<Vec<String>, StoreError> {
    let rows = connection.run("SELECT subject FROM bans ORDER BY created_ms, subject", &[]).await?;
    rows.iter().map(|row| Ok(row.try_get(0)?)).collect()
}

pub(super) async fn resets(connection: &Connection) -> Result<Vec<i64>, StoreError> {
    connection.run(LIST, &[]).await?.iter().map(|row| Ok(row.try_get(0)?)).collect()
}
