-- When an unfinished slow game ends by itself. A start reads only the others.
ALTER TABLE games ADD due_time INTEGER;
DROP INDEX games_unfinished;
CREATE INDEX games_live ON games (number) WHERE unfinished = 1 AND due_time IS NULL;
CREATE INDEX games_due ON games (due_time) WHERE due_time IS NOT NULL;

-- Each player's unfinished slow games, and the challenges that wait for them.
CREATE TABLE seats (
    player INTEGER NOT NULL,
    game INTEGER NOT NULL,
    challenged INTEGER NOT NULL,
    PRIMARY KEY (player, game)
) STRICT, WITHOUT ROWID;

ALTER TABLE players ADD hidden INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD particulars BLOB NOT NULL DEFAULT x'';

-- How many different opponents a player has had, up to three, and the first two. Whoever is ranked stays so.
ALTER TABLE standings ADD opponents INTEGER NOT NULL DEFAULT 0;
ALTER TABLE standings ADD first_opponent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE standings ADD second_opponent INTEGER NOT NULL DEFAULT 0;
UPDATE standings SET opponents = 3 WHERE ranked;
DROP INDEX standings_ranked;
CREATE INDEX standings_listed ON standings (variant, ranked, rating DESC, rated_ms) WHERE rated_games > 0;

-- The record of `player` against `other`. The server fills it from the games that are already stored.
CREATE TABLE rivals (
    player INTEGER NOT NULL,
    other INTEGER NOT NULL,
    variant TEXT NOT NULL,
    private INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    last_ms INTEGER NOT NULL,
    PRIMARY KEY (player, other, variant, private)
) STRICT, WITHOUT ROWID;

CREATE TABLE chat (
    game INTEGER NOT NULL,
    line INTEGER NOT NULL,
    player INTEGER NOT NULL,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    at_ms INTEGER NOT NULL,
    -- Pruning then looks at the game, and deletes the line or moves this on.
    kept_until_ms INTEGER NOT NULL,
    PRIMARY KEY (game, line)
) STRICT, WITHOUT ROWID;
CREATE INDEX chat_by_player ON chat (player);
CREATE INDEX chat_to_prune ON chat (kept_until_ms);

CREATE TABLE subscriptions (
    endpoint TEXT PRIMARY KEY,
    player INTEGER NOT NULL,
    p256dh TEXT NOT NULL,
    auth TEXT NOT NULL,
    -- Rises with each that its player saves.
    serial INTEGER NOT NULL
) STRICT;
CREATE INDEX subscriptions_by_player ON subscriptions (player);

CREATE TABLE reports (
    game INTEGER NOT NULL,
    reporter INTEGER NOT NULL,
    x INTEGER,
    o INTEGER,
    at_ms INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (game, reporter)
) STRICT;
CREATE INDEX reports_by_date ON reports (at_ms);
CREATE INDEX reports_by_people ON reports (reporter, x, o);
