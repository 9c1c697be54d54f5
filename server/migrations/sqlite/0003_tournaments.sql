CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY,
    -- It waits or pairs. A start reads those.
    open INTEGER NOT NULL,
    -- When it ended, if it never began.
    called_off_time INTEGER,
    charter BLOB NOT NULL
) STRICT;
CREATE INDEX tournaments_open ON tournaments (id) WHERE open = 1;
CREATE INDEX tournaments_called_off ON tournaments (called_off_time) WHERE called_off_time IS NOT NULL;

-- Here and in `bouts`, a `player` below 0 is a level of the bot.
CREATE TABLE entries (
    tournament INTEGER NOT NULL,
    place INTEGER NOT NULL,
    player INTEGER NOT NULL,
    part INTEGER NOT NULL,
    back_after INTEGER NOT NULL,
    PRIMARY KEY (tournament, place)
) STRICT, WITHOUT ROWID;

-- Written with the first state of each of a tournament's games, and with the one that ends it.
CREATE TABLE bouts (
    tournament INTEGER NOT NULL,
    number INTEGER NOT NULL,
    game INTEGER NOT NULL,
    x INTEGER NOT NULL,
    o INTEGER NOT NULL,
    -- Each is -1 where there is none.
    winner INTEGER NOT NULL,
    reason INTEGER NOT NULL,
    PRIMARY KEY (tournament, number)
) STRICT, WITHOUT ROWID;
