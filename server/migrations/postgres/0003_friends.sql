-- A slow game is left out of the tally of unfinished games. On `list` it has 4 added.
ALTER TABLE games ADD slow boolean NOT NULL DEFAULT false;

ALTER TABLE players DROP got_up_from,
    ADD hidden boolean NOT NULL DEFAULT false,
    ADD particulars bytea NOT NULL DEFAULT '',
    -- Beside `playing`: their slow games, the challenges that wait for them, and the finished games that they still sit at.
    ADD slow bigint[] NOT NULL DEFAULT '{}',
    ADD challenges bigint[] NOT NULL DEFAULT '{}',
    ADD lingering bigint[] NOT NULL DEFAULT '{}';
CREATE INDEX players_online ON players ((lower(name) COLLATE "C")) WHERE online_at <> '{}';

-- How many different opponents a player has had, up to three, and the first two. Whoever is ranked stays so.
ALTER TABLE standings ADD opponents bigint NOT NULL DEFAULT 0;
ALTER TABLE standings ADD first_opponent bigint NOT NULL DEFAULT 0;
ALTER TABLE standings ADD second_opponent bigint NOT NULL DEFAULT 0;
UPDATE standings SET opponents = 3 WHERE ranked;
DROP INDEX standings_ranked;
CREATE INDEX standings_listed ON standings (variant, ranked, rating DESC, rated_ms) WHERE rated_games > 0;

-- The record of `player` against `other`. The server fills it from the games that are already stored.
CREATE TABLE rivals (
    player bigint NOT NULL,
    other bigint NOT NULL,
    variant text NOT NULL,
    private boolean NOT NULL,
    wins bigint NOT NULL,
    draws bigint NOT NULL,
    losses bigint NOT NULL,
    last_ms bigint NOT NULL,
    PRIMARY KEY (player, other, variant, private)
);

CREATE TABLE chat (
    game bigint NOT NULL,
    line bigint NOT NULL,
    player bigint NOT NULL,
    name text NOT NULL,
    text text NOT NULL,
    at_ms bigint NOT NULL,
    -- Pruning then looks at the game, and deletes the line or moves this on.
    kept_until_ms bigint NOT NULL,
    PRIMARY KEY (game, line)
);
CREATE INDEX chat_by_player ON chat (player);
CREATE INDEX chat_to_prune ON chat (kept_until_ms);

CREATE TABLE subscriptions (
    -- Not unique, or two nodes that save the same one would wait for each other.
    endpoint text NOT NULL,
    player bigint NOT NULL,
    p256dh text NOT NULL,
    auth text NOT NULL,
    -- Rises with each that its player saves.
    serial bigint NOT NULL,
    PRIMARY KEY (player, serial)
);
CREATE INDEX subscriptions_by_endpoint ON subscriptions USING hash (endpoint);

CREATE TABLE reports (
    game bigint NOT NULL,
    reporter bigint NOT NULL,
    x bigint,
    o bigint,
    at_ms bigint NOT NULL,
    text text NOT NULL,
    PRIMARY KEY (game, reporter)
);
CREATE INDEX reports_by_date ON reports (at_ms);
CREATE INDEX reports_by_people ON reports (reporter, x, o);
