//! Reading games, players and lists.
//!
//! Each read of games also asks who has been deleted, and takes their names off. So a name is gone
//! with the commit that deletes its player, however long rewriting their games then takes.

use std::time::Duration;

use foldhash::HashMap;
use futures::try_join;
use noughts_protocol::{GameId, PlayerId};
use noughts_rules::Mark;
use tokio_postgres::Row;

use super::connection::Connection;
use super::{format, tournaments};
use crate::account::Account;
use crate::game::{Game, Role};
use crate::store::columns::{self, Columns};
use crate::store::game_ids::GameKey;
use crate::store::history::{PageQuery, Shelf};
use crate::store::numbered::Numbered;
use crate::store::{
    Aside, FollowedGame, FollowedPlayer, Key, Ladder, Listed, Loaded, MOST_LISTED, NodeId, Page,
    Ranked, Reads, StoreError, StoredPlayer, letter,
};

// Columns are named one by one, since a prepared `*` fails once a migration has added another.
const GAMES: &str = "
    SELECT number, record, ARRAY(TABLE forgotten) AS forgotten, revision, turn_time, offer_by, offer_time, unlisted,
           coalesce(watched_at, '{}') AS watched_at, coalesce(watchers, '{}') AS watchers
    FROM games, LATERAL (
        SELECT array_agg(node) AS watched_at, array_agg(sockets) AS watchers FROM watchers JOIN nodes ON id = node
        WHERE game = number AND stage = 'alive'
    ) AS audience WHERE number = ANY($1)";
const INVITED: &str = "SELECT invite, record, ARRAY(TABLE forgotten) AS forgotten FROM games
                       WHERE invite = ANY($1) ORDER BY unfinished DESC, number DESC";
const PLAYERS: &str = "
    SELECT id, name, token_hash, program, seen_time, hidden, particulars, last_game, revision, playing, slow, challenges,
        seek, left_time, lingering,
        ARRAY(SELECT coalesce((SELECT deadline_time FROM games WHERE number = game), 0) FROM unnest(lingering) AS game) AS closing,
           ARRAY(SELECT id FROM nodes WHERE id = ANY (online_at) AND stage = 'alive') AS nodes,
           ARRAY(SELECT id FROM nodes WHERE seek IS NOT NULL AND stage = 'alive') AS live_nodes,
           greatest(cut_off_time, (SELECT resumed_time FROM service),
                    (SELECT max(trouble_time) FROM nodes WHERE id = ANY (online_at))) AS cut_off
    FROM players LEFT JOIN LATERAL (
        SELECT game AS last_game FROM generate_series(0, 2) AS wanted, LATERAL (
            SELECT ended_ms, game FROM history WHERE player = id AND shelf = wanted ORDER BY ended_ms DESC, game DESC LIMIT 1
        ) AS newest ORDER BY ended_ms DESC, game DESC LIMIT 1
    ) AS latest ON true WHERE id = ANY($1)";
const STANDINGS: &str = "
    SELECT player, variant, rating, deviation, volatility, rated_games, rated_ms, bot_strength, bot_games,
        opponents, first_opponent, second_opponent
    FROM standings WHERE player = ANY($1)";
const LISTING: &str = "
    SELECT record, ARRAY(TABLE forgotten) AS forgotten, CASE watching WHEN 0 THEN 0 ELSE (
        SELECT coalesce(sum(sockets), 0) FROM watchers JOIN nodes ON id = node WHERE game = number AND stage = 'alive'
    ) END AS watchers
    FROM generate_series(0, 7) AS wanted, LATERAL (
        SELECT number, record, watching FROM games WHERE list = wanted AND NOT unlisted
        ORDER BY -watching * (list % 2), place LIMIT $1
    ) AS top";
pub(super) const STATEMENTS: &[&str] = &[GAMES, INVITED, PLAYERS, STANDINGS, LISTING];

/// The rows that some keys name, by the number that each is stored under.
struct Found {
    key: GameKey,
    games: HashMap<i64, Vec<Row>>,
    invited: HashMap<i64, Vec<Row>>,
    players: HashMap<i64, Vec<Row>>,
    standings: HashMap<i64, Vec<Row>>,
    tournaments: tournaments::Found,
}

fn number(game_key: GameKey, key: Key) -> i64 {
    match key {
        Key::Game(id) => game_key.number(id),
        Key::Invite(invite) => invite.bits() as i64,
        Key::Player(id) => id.bits() as i64,
        Key::Tournament(id) => id.bits() as i64,
    }
}

impl Found {
    /// One statement a kind, all sent when first polled.
    async fn read(
        connection: &Connection,
        key: GameKey,
        keys: &[Key],
    ) -> Result<Found, StoreError> {
        let numbers = |is_kind: fn(&&Key) -> bool| {
            Vec::from_iter(keys.iter().filter(is_kind).map(|&one| number(key, one)))
        };
        let select = async |sql, is_kind: fn(&&Key) -> bool| {
            let wanted = numbers(is_kind);
            let mut found: HashMap<i64, Vec<Row>> = HashMap::default();
            if !wanted.is_empty() {
                for row in connection.run(sql, &[&wanted]).await? {
                    found.entry(row.try_get(0)?).or_default().push(row);
                }
            }
            Ok::<_, StoreError>(found)
        };
        let ids = numbers(|key| matches!(key, Key::Tournament(_)));
        let (games, invited, players, standings, tournaments) = try_join!(
            select(GAMES, |key| matches!(key, Key::Game(_))),
            select(INVITED, |key| matches!(key, Key::Invite(_))),
            select(PLAYERS, |key| matches!(key, Key::Player(_))),
            select(STANDINGS, |key| matches!(key, Key::Player(_))),
            tournaments::Found::read(connection, &ids),
        )?;
        Ok(Found { key, games, invited, players, standings, tournaments })
    }

    /// With what surrounds each, if it is read for a node that begins to follow it.
    fn each(&self, keys: &[Key], follower: Option<NodeId>) -> Reads {
        keys.iter().map(|&key| (key, self.one(key, follower))).collect()
    }

    fn one(&self, key: Key, follower: Option<NodeId>) -> Result<Option<Loaded>, StoreError> {
        let rows = match key {
            Key::Game(_) => &self.games,
            Key::Invite(_) => &self.invited,
            Key::Player(_) => &self.players,
            Key::Tournament(id) => {
                let loaded =
                    |(found, at)| Loaded::Tournament(Box::new(found), follower.and(Some(at)));
                return Ok(self.tournaments.get(id)?.map(loaded));
            }
        };
        let Some(row) = rows.get(&number(self.key, key)).and_then(|rows| rows.first()) else {
            return Ok(None);
        };
        Ok(Some(match (matches!(key, Key::Player(_)), follower) {
            (true, None) => Loaded::Player(Box::new(self.player(row)?)),
            (true, Some(_)) => Loaded::FollowedPlayer(Box::new(self.followed_player(row)?)),
            (false, None) => Loaded::Game(Box::new(game(row)?)),
            (false, Some(node)) => Loaded::FollowedGame(Box::new(followed_game(row, node)?)),
        }))
    }

    fn player(&self, row: &Row) -> Result<StoredPlayer, StoreError> {
        let standings = self.standings.get(&row.try_get("id")?).into_iter().flatten();
        let standings = standings.map(columns::standing).collect::<Result<_, _>>()?;
        let last_game =
            row.try_get::<_, Option<i64>>("last_game")?.map(|number| self.key.id(number));
        let mut games = Vec::new();
        for (column, role) in
            [("playing", Role::Live), ("slow", Role::Slow), ("challenges", Role::Challenged)]
        {
            games.extend(self.games_in(row, column)?.map(|game| (game, role)));
        }
        Ok(StoredPlayer {
            games,
            account: Account { identity: columns::identity(row)?, standings },
            last_game,
        })
    }

    fn games_in(
        &self,
        row: &Row,
        column: &str,
    ) -> Result<impl Iterator<Item = GameId>, StoreError> {
        Ok(row.try_get::<_, Vec<i64>>(column)?.into_iter().map(|number| self.key.id(number)))
    }

    fn followed_player(&self, row: &Row) -> Result<FollowedPlayer, StoreError> {
        let (stored, live_nodes) = (self.player(row)?, nodes(row, "live_nodes")?);
        let seek = row.try_get::<_, Option<&[u8]>>("seek")?;
        let seek = seek.map(|bytes| letter::decode_seek(bytes, stored.account.identity.id));
        let closing = row.try_get::<_, Vec<i64>>("closing")?.into_iter().map(time);
        Ok(FollowedPlayer {
            revision: row.try_get("revision")?,
            lingering: self.games_in(row, "lingering")?.zip(closing).collect(),
            seek: seek.transpose()?.filter(|seek| live_nodes.contains(&seek.node)),
            nodes: nodes(row, "nodes")?,
            left: time(row.try_get("left_time")?),
            cut_off: time(row.try_get("cut_off")?),
            stored,
        })
    }
}

/// Games and players as they are stored, with nothing that surrounds them.
pub(super) async fn load(
    connection: &Connection,
    key: GameKey,
    keys: &[Key],
) -> Result<Reads, StoreError> {
    Ok(Found::read(connection, key, keys).await?.each(keys, None))
}

/// For the transaction in which `node` begins to follow them.
pub(super) async fn followed(
    connection: &Connection,
    key: GameKey,
    node: NodeId,
    keys: &[Key],
) -> Result<Reads, StoreError> {
    Ok(Found::read(connection, key, keys).await?.each(keys, Some(node)))
}

fn followed_game(row: &Row, own: NodeId) -> Result<FollowedGame, StoreError> {
    let maker = row.try_get::<_, Option<i32>>("offer_by")?;
    let maker = maker.map(|number| Mark::from_number(number as u8)).transpose()?;
    let aside = Aside {
        turn_started: time(row.try_get("turn_time")?),
        rematch_offer: maker.zip(row.try_get::<_, Option<i64>>("offer_time")?.map(time)),
        is_listed: !row.try_get::<_, bool>("unlisted")?,
    };
    let counts = row.try_get::<_, Vec<i32>>("watchers")?.into_iter().map(|count| count as u32);
    let watchers =
        nodes(row, "watched_at")?.into_iter().zip(counts).filter(|&(node, _)| node != own);
    Ok(FollowedGame {
        game: game(row)?,
        revision: row.try_get("revision")?,
        aside,
        watchers: watchers.collect(),
    })
}

fn game(row: &Row) -> Result<Game, StoreError> {
    let mut game = format::read_record(row.try_get("record")?)?;
    for player in row.try_get::<_, Vec<i64>>("forgotten")? {
        game.anonymise(PlayerId::from_bits(player as u64));
    }
    Ok(game)
}

fn nodes(row: &Row, column: &str) -> Result<Vec<NodeId>, StoreError> {
    Ok(row.try_get::<_, Vec<i32>>(column)?.into_iter().map(|id| NodeId(id as u32)).collect())
}

fn time(milliseconds: i64) -> Duration {
    Duration::from_millis(milliseconds as u64)
}

pub(super) async fn listing(connection: &Connection) -> Result<Vec<Listed>, StoreError> {
    let rows = connection.run(LISTING, &[&(MOST_LISTED as i64)]).await?;
    let listed =
        |row| Ok(Listed { game: game(row)?, watchers: row.try_get::<_, i64>("watchers")? as u32 });
    Ok(rows.iter().map(listed).filter_map(format::unless_damaged).collect())
}

pub(super) async fn is_playing(
    connection: &Connection,
    player: PlayerId,
) -> Result<bool, StoreError> {
    let playing = "SELECT FROM players WHERE id = $1 AND playing <> '{}'";
    Ok(!connection.run(playing, &[&(player.bits() as i64)]).await?.is_empty())
}

pub(super) async fn history(
    connection: &Connection,
    key: GameKey,
    player: PlayerId,
    query: PageQuery,
) -> Result<Page, StoreError> {
    let newest = "
        SELECT record, ARRAY(TABLE forgotten) AS forgotten FROM unnest($2::bigint[]) AS wanted, LATERAL (
            SELECT ended_ms, game FROM history WHERE player = $1 AND shelf = wanted AND (ended_ms, game) < ($3, $4)
            ORDER BY ended_ms DESC, game DESC LIMIT $5
        ) AS newest, LATERAL (SELECT record FROM games WHERE number = game LIMIT 1) AS stored
        ORDER BY ended_ms DESC, game DESC LIMIT $5";
    let shelves: Vec<i64> = query.shelves().iter().map(|&shelf: &Shelf| shelf as i64).collect();
    let (player, before, limit) = (player.bits() as i64, query.start(key), query.limit as i64 + 1);
    let rows = connection.run(newest, &[&player, &shelves, &before.0, &before.1, &limit]).await?;
    Ok(query.page(rows.iter().map(game).collect::<Result<_, _>>()?))
}

pub(super) async fn leaderboard(
    connection: &Connection,
    Ladder { variant, ranked, active_since_ms, limit }: Ladder,
) -> Result<Vec<Ranked>, StoreError> {
    let best = "
        SELECT id, name, token_hash, program, seen_time, hidden, particulars,
            variant, rating, deviation, volatility, rated_games, rated_ms, bot_strength, bot_games,
            opponents, first_opponent, second_opponent
        FROM (SELECT * FROM standings WHERE variant = $1 AND ranked = $3 AND rated_games > 0 AND rated_ms >= $4
              ORDER BY rating DESC LIMIT $2) AS best
        JOIN players ON id = player ORDER BY rating DESC, id";
    connection
        .run(best, &[&variant.to_string(), &(limit as i64), &ranked, &(active_since_ms as i64)])
        .await?
        .iter()
        .map(columns::ranked)
        .collect()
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
