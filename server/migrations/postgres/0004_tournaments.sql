-- It has no followers, since every node is told of every tournament.
CREATE TABLE tournaments (
    id bigint PRIMARY KEY,
    -- It waits or pairs. A node that starts reads those.
    open boolean NOT NULL,
    -- When it ended, if it never began.
    called_off_time bigint,
    charter bytea NOT NULL,
    revision bigint NOT NULL DEFAULT 1,
    dibs_node int,
    dibs_rank int,
    dibs_time bigint
);
CREATE INDEX tournaments_open ON tournaments (id) WHERE open;
CREATE INDEX tournaments_called_off ON tournaments (called_off_time) WHERE called_off_time IS NOT NULL;

-- Here and in `bouts`, a `player` below 0 is a level of the bot.
CREATE TABLE entries (
    tournament bigint NOT NULL,
    place bigint NOT NULL,
    player bigint NOT NULL,
    part bigint NOT NULL,
    back_after bigint NOT NULL,
    PRIMARY KEY (tournament, place)
);

-- Written with the first state of each of a tournament's games, and with the one that ends it.
CREATE TABLE bouts (
    tournament bigint NOT NULL,
    number bigint NOT NULL,
    game bigint NOT NULL,
    x bigint NOT NULL,
    o bigint NOT NULL,
    -- Each is -1 where there is none.
    winner bigint NOT NULL,
    reason bigint NOT NULL,
    PRIMARY KEY (tournament, number)
);
