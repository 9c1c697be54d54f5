//! Reading games, players, lists and bans.

use foldhash::HashMap;
use futures::try_join;
use noughts_protocol::{GameId, PlayerId};
use noughts_rules::Variant;
use tokio_postgres::Row;

use super::Postgres;
use super::connection::Connection;
use crate::account::Account;
use crate::store::columns::{self, Columns};
use crate::store::game_ids::GameKey;
use crate::store::history::{PageQuery, Shelf};
use crate::store::{Key, Loaded, Page, Ranked, Reads, StoreError, StoredPlayer, record};

const GAMES: &str = "SELECT number, record FROM games WHERE number = ANY($1)";
const INVITED: &str =
    "SELECT invite, record FROM games WHERE invite = ANY($1) ORDER BY number DESC";
const PLAYERS: &str = "
    SELECT id, players.*, (
        SELECT game FROM generate_series(0, 2) AS wanted, LATERAL (
            SELECT ended_ms, game FROM history WHERE player = id AND shelf = wanted ORDER BY ended_ms DESC, game DESC LIMIT 1
        ) AS newest ORDER BY ended_ms DESC, game DESC LIMIT 1
    ) AS last_game FROM players WHERE id = ANY($1)";
const STANDINGS: &str = "SELECT * FROM standings WHERE player = ANY($1)";
pub(super) const STATEMENTS: &[&str] = &[GAMES, INVITED, PLAYERS, STANDINGS];

/// One statement a kind, all sent when first polled.
pub(super) async fn load(
    connection: &Connection,
    game_key: GameKey,
    keys: &[Key],
) -> Result<Reads, StoreError> {
    let number = |key: &Key| match key {
        Key::Game(id) => game_key.number(*id),
        Key::Invite(invite) => invite.bits() as i64,
        Key::Player(id) => id.bits() as i64,
    };
    let select = |sql, is_kind: fn(&&Key) -> bool| {
        let wanted: Vec<i64> = keys.iter().filter(is_kind).map(number).collect();
        async move {
            let mut found: HashMap<i64, Vec<Row>> = HashMap::default();
            for row in
                if wanted.is_empty() { Vec::new() } else { connection.run(sql, &[&wanted]).await? }
            {
                found.entry(row.try_get(0)?).or_default().push(row);
            }
            Ok::<_, StoreError>(found)
        }
    };
    let (games, invited, players, standings) = try_join!(
        select(GAMES, |key| matches!(key, Key::Game(_))),
        select(INVITED, |key| matches!(key, Key::Invite(_))),
        select(PLAYERS, |key| matches!(key, Key::Player(_))),
        select(STANDINGS, |key| matches!(key, Key::Player(_))),
    )?;
    let game =
        |rows: &Vec<Row>| Ok(Loaded::Game(Box::new(record::decode(rows[0].try_get("record")?)?)));
    let player = |row: &Row, standings: &[Row]| {
        let standings = standings.iter().map(columns::standing).collect::<Result<_, _>>()?;
        let last_game: Option<GameId> =
            row.try_get::<_, Option<i64>>("last_game")?.map(|number| game_key.id(number));
        Ok(Loaded::Player(StoredPlayer {
            account: Account { identity: columns::identity(row)?, standings },
            last_game,
        }))
    };
    let read = |key: &Key| match (key, number(key)) {
        (Key::Game(_), number) => games.get(&number).map(game),
        (Key::Invite(_), invite) => invited.get(&invite).map(game),
        (Key::Player(_), id) => players
            .get(&id)
            .map(|rows| player(&rows[0], standings.get(&id).map_or(&[], Vec::as_slice))),
    };
    Ok(keys.iter().map(|key| (*key, read(key).transpose())).collect())
}

impl Postgres {
    /// Of the games in play, it may find an old state or none: those are in every node's memory.
    pub(crate) async fn load(&self, key: Key) -> Result<Option<Loaded>, StoreError> {
        let mut reads = self
            .read(|connection| async move { load(&connection, self.key, &[key]).await })
            .await?;
        reads.pop().map_or(Ok(None), |(_, found)| found)
    }

    pub(crate) async fn history(
        &self,
        player: PlayerId,
        query: PageQuery,
    ) -> Result<Page, StoreError> {
        let newest = "
            SELECT record, ended_ms, game FROM unnest($2::bigint[]) AS wanted, LATERAL (
                SELECT ended_ms, game FROM history WHERE player = $1 AND shelf = wanted AND (ended_ms, game) < ($3, $4)
                ORDER BY ended_ms DESC, game DESC LIMIT $5
            ) AS newest, LATERAL (SELECT record FROM games WHERE number = game LIMIT 1) AS stored
            ORDER BY ended_ms DESC, game DESC LIMIT $5";
        let shelves: Vec<i64> = query.shelves().iter().map(|&shelf: &Shelf| shelf as i64).collect();
        let (player, before, limit) =
            (player.bits() as i64, query.start(self.key), query.limit as i64 + 1);
        let select = |connection: Connection| async move {
            connection.run(newest, &[&player, &shelves, &before.0, &before.1, &limit]).await
        };
        let rows = self.read(select).await?;
        Ok(query.page(
            rows.iter().map(|row| record::decode(row.try_get(0)?)).collect::<Result<_, _>>()?,
        ))
    }

    pub(crate) async fn leaderboard(
        &self,
        variant: Variant,
        limit: usize,
    ) -> Result<Vec<Ranked>, StoreError> {
        let best = "SELECT * FROM (SELECT * FROM standings WHERE variant = $1 AND ranked ORDER BY rating DESC LIMIT $2) AS best
                    JOIN players ON id = player ORDER BY rating DESC, id";
        let select = |connection: Connection| async move {
            connection.run(best, &[&variant.to_string(), &(limit as i64)]).await
        };
        self.read(select).await?.iter().map(columns::ranked).collect()
    }

    pub(crate) async fn bans(&self) -> Result<Vec<String>, StoreError> {
        self.read(|connection| async move { super::bans::list(&connection).await }).await
    }
}

impl Columns for Row {
    fn integer(&self, name: &str) -> Result<i64, StoreError> {
        Ok(self.try_get(name)?)
    }

    fn real(&self, name: &str) -> Result<f64, StoreError> {
        Ok(self.try_get(name)?)
    }

    fn flag(&self, name: &str) -> Result<bool, StoreError> {
        Ok(self.try_get(name)?)
    }

    fn text(&self, name: &str) -> Result<String, StoreError> {
        Ok(self.try_get(name)?)
    }

    fn bytes(&self, name: &str) -> Result<Vec<u8>, StoreError> {
        Ok(self.try_get(name)?)
    }
}
