-- Columns named `*_time` count milliseconds that the service has run; `*_ms` count from 1970.

CREATE TABLE service (
    -- The key that turns a game's number into its id.
    game_key BLOB NOT NULL,
    next_game INTEGER NOT NULL,
    last_time INTEGER NOT NULL
) STRICT;

-- One row a commit, holding the new state of each game in it. Cut once those are in `games`.
CREATE TABLE journal (
    position INTEGER PRIMARY KEY,
    at_time INTEGER NOT NULL,
    games BLOB NOT NULL
) STRICT;

CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    unfinished INTEGER NOT NULL,
    aborted_time INTEGER,
    invite INTEGER,
    record BLOB NOT NULL
) STRICT;
CREATE INDEX games_unfinished ON games (number) WHERE unfinished = 1;
CREATE INDEX games_aborted ON games (aborted_time) WHERE aborted_time IS NOT NULL;
CREATE INDEX games_by_invite ON games (invite) WHERE invite IS NOT NULL;

-- `shelf` is 0 for public games, 1 for private ones, and 2 for those aborted or lost to the bot, which are never listed.
CREATE TABLE history (
    player INTEGER NOT NULL,
    shelf INTEGER NOT NULL,
    ended_ms INTEGER NOT NULL,
    game INTEGER NOT NULL,
    PRIMARY KEY (player, shelf, ended_ms, game)
) STRICT, WITHOUT ROWID;

CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    token_hash BLOB NOT NULL,
    program INTEGER NOT NULL,
    seen_time INTEGER NOT NULL,
    -- Set when pruning finds that they have finished a game.
    kept INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX players_to_prune ON players (seen_time) WHERE kept = 0;

CREATE TABLE standings (
    player INTEGER NOT NULL,
    variant TEXT NOT NULL,
    rating REAL NOT NULL,
    deviation REAL NOT NULL,
    volatility REAL NOT NULL,
    rated_games INTEGER NOT NULL,
    rated_ms INTEGER NOT NULL,
    ranked INTEGER NOT NULL,
    bot_strength REAL NOT NULL,
    bot_games INTEGER NOT NULL,
    PRIMARY KEY (player, variant)
) STRICT, WITHOUT ROWID;
CREATE INDEX standings_ranked ON standings (variant, rating DESC) WHERE ranked = 1;

-- Deleted players whose name is still to be taken off some of their games.
CREATE TABLE forgotten (player INTEGER PRIMARY KEY) STRICT;

CREATE TABLE bans (subject TEXT PRIMARY KEY, created_ms INTEGER NOT NULL) STRICT;
