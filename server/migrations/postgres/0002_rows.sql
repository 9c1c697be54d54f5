-- A game is a row, and a node is told only of the rows that it follows.
-- Columns named `*_time` count milliseconds that the service has run.

DROP TABLE journal, archive, nodes;

-- Under a publication a table without a key can be changed only with this.
ALTER TABLE noughts_format REPLICA IDENTITY FULL;
ALTER TABLE service REPLICA IDENTITY FULL,
    -- The time, and the tally of unfinished games, as left by nodes that no longer have trips.
    ADD last_time bigint NOT NULL DEFAULT 0,
    ADD games bigint NOT NULL DEFAULT 0,
    ADD bot_games bigint NOT NULL DEFAULT 0,
    -- When the service last came back after no node at all could reach the database.
    ADD resumed_time bigint NOT NULL DEFAULT 0;

-- A node that is `buried`, or `cleared` of its games, still gets mail and may come back. A `closed` one may not.
CREATE TYPE node_stage AS ENUM ('alive', 'buried', 'cleared', 'closed', 'retired');
CREATE TABLE nodes (
    id int PRIMARY KEY,
    stage node_stage NOT NULL DEFAULT 'alive',
    -- The newest format that it can read. Null once it has said goodbye.
    reads int,
    -- When it was last buried, or came back.
    trouble_time bigint NOT NULL DEFAULT 0,
    -- The id of its last obituary.
    obituary bigint NOT NULL DEFAULT 0
);
CREATE INDEX nodes_in_use ON nodes (id) WHERE stage < 'retired';

-- One row a commit, and so at least one a second. Rows are added rather than updated, since an
-- updated row gets slower to find for as long as any old snapshot is open.
CREATE TABLE trips (
    node int NOT NULL,
    serial bigint NOT NULL,
    at timestamptz NOT NULL,
    sent_time bigint NOT NULL,
    -- The id of its mail, and who got some.
    stamp bigint NOT NULL,
    recipients int[] NOT NULL,
    -- A letter for each transaction, for a node that missed the answer.
    verdicts text NOT NULL,
    online bigint NOT NULL,
    -- Begun less ended, by this node.
    games bigint NOT NULL,
    bot_games bigint NOT NULL,
    PRIMARY KEY (node, serial)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

-- An id is drawn while the rows that the mail is about are locked, so ids put each row's changes in order.
CREATE SEQUENCE mail_ids;
CREATE TABLE mail (
    recipient int NOT NULL,
    sender int NOT NULL,
    id bigint NOT NULL,
    -- Null in the sender's obituary.
    letters bytea[],
    -- For each letter, whether the recipient follows the games that it opens.
    follows boolean[],
    PRIMARY KEY (recipient, sender, id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
ALTER TABLE mail ALTER letters SET STORAGE EXTERNAL;

-- A write must name the row's `revision`. A node whose write came too late gets the next turn, by `dibs_*`.
-- No column that a move changes is indexed, and the spare room lets a move stay on its page.
ALTER TABLE games SET (fillfactor = 85),
    ADD revision bigint NOT NULL DEFAULT 0,
    ADD followers int[] NOT NULL DEFAULT '{}',
    ADD dibs_node int,
    ADD dibs_rank int,
    ADD dibs_time bigint,
    ADD against_bot boolean NOT NULL DEFAULT false,
    ADD turn_time bigint NOT NULL DEFAULT 0,
    -- When it next needs a node, or once it is over, when its chat closes.
    ADD deadline_time bigint NOT NULL DEFAULT 0,
    -- The same for an unfinished game that no node follows, and otherwise null.
    ADD due_time bigint,
    ADD offer_by int,
    ADD offer_time bigint,
    -- The lobby's list that it is on: odd for games in play, and from 2 for those that need a newer client.
    ADD list int,
    ADD place bigint,
    -- It waits, and its creator is gone.
    ADD unlisted boolean NOT NULL DEFAULT false,
    ADD watching int NOT NULL DEFAULT 0;
CREATE INDEX games_due ON games (due_time) WHERE due_time IS NOT NULL;
CREATE INDEX games_listed ON games (list, (-watching * (list % 2)), place) WHERE list IS NOT NULL AND NOT unlisted;

CREATE TABLE watchers (
    game bigint NOT NULL,
    node int NOT NULL,
    sockets int NOT NULL,
    PRIMARY KEY (game, node)
);

ALTER TABLE players SET (fillfactor = 85),
    ADD revision bigint NOT NULL DEFAULT 0,
    ADD followers int[] NOT NULL DEFAULT '{}',
    ADD dibs_node int,
    ADD dibs_rank int,
    ADD dibs_time bigint,
    -- Their unfinished games, and the last finished one that they got up from.
    ADD playing bigint[] NOT NULL DEFAULT '{}',
    ADD got_up_from bigint,
    ADD seek bytea,
    -- The nodes on which they have a socket, when they last left one, and when a server last lost them.
    ADD online_at int[] NOT NULL DEFAULT '{}',
    ADD left_time bigint NOT NULL DEFAULT 0,
    ADD cut_off_time bigint NOT NULL DEFAULT 0;

CREATE VIEW last_trips AS
    SELECT id, stage, obituary, serial, at, sent_time, stamp, online, games, bot_games
    FROM nodes LEFT JOIN LATERAL (SELECT * FROM trips WHERE node = id ORDER BY serial DESC LIMIT 1) AS last ON true
    WHERE stage < 'retired';
