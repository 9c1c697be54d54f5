//! Reading chat, push subscriptions and reports. They are written with the batches.

use noughts_protocol::{GameId, PlayerId, Subscription};

use super::DatabaseUrl;
use super::connection::{Connection, first};
use super::schema::{self, Need};
use crate::store::game_ids::GameKey;
use crate::store::{ChatLine, OpenError, StoreError, columns};

pub(super) async fn chat(
    connection: &Connection,
    key: GameKey,
    games: &[GameId],
) -> Result<Vec<ChatLine>, StoreError> {
    let lines = "SELECT game, player, name, text, at_ms FROM chat WHERE game = ANY ($1) ORDER BY game, line";
    let numbers = Vec::from_iter(games.iter().map(|&game| key.number(game)));
    let rows = connection.run(lines, &[&numbers]).await?;
    rows.iter().map(|row| columns::chat_line(key.id(row.try_get("game")?), row)).collect()
}

pub(super) async fn subscriptions(
    connection: &Connection,
    player: PlayerId,
) -> Result<Vec<Subscription>, StoreError> {
    let own = "SELECT endpoint, p256dh, auth FROM subscriptions WHERE player = $1";
    connection
        .run(own, &[&(player.bits() as i64)])
        .await?
        .iter()
        .map(columns::subscription)
        .collect()
}

pub(super) async fn drop_subscription(
    connection: &Connection,
    endpoint: &str,
) -> Result<(), StoreError> {
    connection.run("DELETE FROM subscriptions WHERE endpoint = $1", &[&endpoint]).await.map(drop)
}

/// Oldest first, each with its date. A database that no node has upgraded yet has none.
pub(crate) async fn list_reports(url: &DatabaseUrl) -> Result<Vec<(i64, String)>, OpenError> {
    let connection = schema::open(url, Need::AnyFormat).await?;
    let list = async {
        if first(&connection.run("SELECT to_regclass('reports') IS NULL", &[]).await?)? {
            return Ok(Vec::new());
        }
        let rows = connection.run("SELECT at_ms, text FROM reports ORDER BY at_ms", &[]).await?;
        rows.iter().map(|row| Ok((row.try_get(0)?, row.try_get(1)?))).collect()
    };
    list.await.map_err(|cause| url.failure(cause))
}
