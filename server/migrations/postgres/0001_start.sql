-- Columns named `*_time` count milliseconds that the service has run; `*_ms` count from 1970.

-- One row: how many migrations have been applied.
CREATE TABLE noughts_format AS SELECT 0 AS version;

-- One row. Whoever appends to the journal holds its lock.
CREATE TABLE service (
    -- The key that turns a game's number into its id.
    game_key bytea NOT NULL
);

-- One row a commit, without gaps. Every node applies them all, in order.
CREATE TABLE journal (
    position bigint PRIMARY KEY,
    node bigint NOT NULL,
    at_time bigint NOT NULL,
    entry bytea NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
ALTER TABLE journal ALTER entry SET STORAGE EXTERNAL;

-- One row: the journal position up to which `games` holds the games in play too.
CREATE TABLE archive (position bigint NOT NULL);

CREATE SEQUENCE node_ids MAXVALUE 16777215;
CREATE TABLE nodes (
    id bigint PRIMARY KEY,
    beat timestamptz NOT NULL,
    beat_time bigint NOT NULL,
    position bigint NOT NULL
);

CREATE TABLE games (
    number bigint PRIMARY KEY,
    unfinished boolean NOT NULL,
    aborted_time bigint,
    invite bigint,
    record bytea NOT NULL,
    seq bigint NOT NULL
);
CREATE INDEX games_unfinished ON games (number) WHERE unfinished;
CREATE INDEX games_aborted ON games (aborted_time) WHERE aborted_time IS NOT NULL;
CREATE INDEX games_by_invite ON games (invite) WHERE invite IS NOT NULL;

-- `shelf` is 0 for public games, 1 for private ones, and 2 for those aborted or lost to the bot, which are never listed.
CREATE TABLE history (
    player bigint NOT NULL,
    shelf bigint NOT NULL,
    ended_ms bigint NOT NULL,
    game bigint NOT NULL,
    PRIMARY KEY (player, shelf, ended_ms, game)
);

CREATE TABLE players (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    token_hash bytea NOT NULL,
    program boolean NOT NULL,
    seen_time bigint NOT NULL,
    -- Set when pruning finds that they have finished a game.
    kept boolean NOT NULL DEFAULT false
);
CREATE INDEX players_to_prune ON players (seen_time) WHERE NOT kept;

CREATE TABLE standings (
    player bigint NOT NULL,
    variant text NOT NULL,
    rating double precision NOT NULL,
    deviation double precision NOT NULL,
    volatility double precision NOT NULL,
    rated_games bigint NOT NULL,
    rated_ms bigint NOT NULL,
    ranked boolean NOT NULL,
    bot_strength double precision NOT NULL,
    bot_games bigint NOT NULL,
    PRIMARY KEY (player, variant)
);
CREATE INDEX standings_ranked ON standings (variant, rating DESC) WHERE ranked;

-- Deleted players whose name is still to be taken off some of their games.
CREATE TABLE forgotten (player bigint PRIMARY KEY);

CREATE TABLE bans (subject text PRIMARY KEY, created_ms bigint NOT NULL);

INSERT INTO journal VALUES (0, 0, 0, '');
INSERT INTO archive VALUES (0);
