-- What a node calls on every trip. A whole batch is one call, so no row stays locked while a node
-- is slow or far away. `__build` in a name stands for a hash of this text: nodes of two releases
-- can share a database, each with its own routines.

-- A node has read each sender's mail up to that sender's cursor.
CREATE FUNCTION unread__build(me int, senders int[], cursors bigint[])
RETURNS TABLE (sender int, id bigint, letters bytea[], follows boolean[]) LANGUAGE sql STABLE AS $$
    SELECT unread.* FROM nodes, LATERAL (
        SELECT sender, mail.id, letters, follows FROM mail
        WHERE recipient = me AND sender = nodes.id
          AND mail.id > coalesce(cursors[array_position(senders, nodes.id)], 0)
        OFFSET 0
    ) AS unread WHERE stage < 'retired'
$$;

-- A node holds its advisory lock for as long as it can write, so one that is buried writes nothing.
CREATE FUNCTION bury__build(node_id int, now_time bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    mail_id bigint;
BEGIN
    IF NOT pg_try_advisory_xact_lock_shared(1313294420, node_id) THEN
        RETURN;
    END IF;
    UPDATE nodes SET stage = 'buried', trouble_time = now_time, obituary = nextval('mail_ids')
    WHERE id = (SELECT id FROM nodes WHERE id = node_id AND stage = 'alive' FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING obituary INTO mail_id;
    IF FOUND THEN
        INSERT INTO mail SELECT id, node_id, mail_id FROM nodes WHERE stage < 'closed';
        PERFORM pg_notify('noughts_node_' || id, node_id || ' ' || mail_id) FROM nodes WHERE stage = 'alive';
    END IF;
END $$;

-- Carries out the orders in `batch`, and never waits for a row.
-- It gives the unread mail, and then a row without a sender: this trip's stamp and its verdicts.
-- An order that has `s` was stored, `c` conflicts, and `b` found a row busy.
CREATE FUNCTION exchange__build(
    me int, senders int[], cursors bigint[], last_serial bigint, sent bigint, date_offset bigint,
    online_here bigint, batch jsonb, blobs bytea[]
) RETURNS TABLE (sender int, id bigint, letters bytea[], follows boolean[], verdicts text) LANGUAGE plpgsql AS $$
#variable_conflict use_column
DECLARE
    -- The batch may have been on its way for a while. The bounds are for a calendar that jumps.
    now_time constant bigint :=
        least(greatest(extract(epoch FROM clock_timestamp()) * 1000 + date_offset, sent), sent + 10000);
    -- Longer than a far node needs to decide again; all that a frozen one can hold a game up for.
    dibs_until constant bigint := now_time + 2000;
    -- The lowest rank: it makes no revision, and neither earns dibs nor heeds them.
    report constant int := 0;
    the_order jsonb; item jsonb; held record; the_key bigint; order_rank int; verdict text;
    audience int[]; is_public boolean; freed int; freed_bot int;
    all_verdicts text[] := array_fill('s'::text, ARRAY[jsonb_array_length(batch)]);
    moved int[] := '{}'; begun int := 0; begun_bot int := 0;
    to_node int[] := '{}'; to_letter int[] := '{}'; to_follow boolean[] := '{}';
    node_id int; mail_id bigint; told int[] := '{}';
BEGIN
    -- Most orders are a move and nothing else. Those that nothing stands in the way of take one statement.
    IF batch @> '[{"plain": true}]' THEN
        WITH plain AS (
            SELECT ordinality::int AS place, (value -> 'letter')::int AS letter, value #> '{edits,0}' AS state,
                   (value #> '{rows,0,game}')::bigint AS game, (value #> '{rows,0,revision}')::bigint AS expected
            FROM jsonb_array_elements(batch) WITH ORDINALITY WHERE value ? 'plain'
        ), done AS (
            UPDATE games SET revision = revision + 1, dibs_node = NULL, due_time = NULL, seq = (state -> 'seq')::bigint,
                record = blobs[(state -> 'blob')::int], deadline_time = (state -> 'deadline')::bigint,
                turn_time = CASE WHEN state ? 'begins_turn' THEN now_time ELSE turn_time END
            FROM plain, LATERAL (
                SELECT ctid AS free FROM games WHERE number = game AND revision = expected AND dibs_node IS NULL
                  AND against_bot = state ? 'against_bot' FOR NO KEY UPDATE SKIP LOCKED
            ) AS locked WHERE games.ctid = free RETURNING plain.place, letter, followers
        )
        SELECT ARRAY(SELECT place FROM done), coalesce(array_agg(id), '{}'), coalesce(array_agg(letter), '{}'), coalesce(array_agg(true), '{}')
        INTO moved, to_node, to_letter, to_follow
        FROM nodes JOIN done ON id = ANY (followers) WHERE stage < 'closed' AND id <> me;
    END IF;

    FOR order_number IN 1 .. jsonb_array_length(batch) LOOP
        CONTINUE WHEN order_number = ANY (moved);
        the_order := batch -> order_number - 1;
        order_rank := the_order -> 'rank';
        is_public := the_order ? 'public';
        verdict := 's'; audience := '{}'; freed := 0; freed_bot := 0;

        FOR row_number IN 0 .. jsonb_array_length(the_order -> 'rows') - 1 LOOP
            item := the_order -> 'rows' -> row_number;
            IF item ? 'game' THEN
                the_key := item -> 'game';
                SELECT revision, followers, dibs_node, dibs_rank, dibs_time, false AS seeks,
                       (unfinished AND NOT slow)::int AS games, (unfinished AND against_bot)::int AS bot_games
                INTO held FROM games WHERE number = the_key FOR UPDATE SKIP LOCKED;
            ELSIF item ? 'tournament' THEN
                the_key := item -> 'tournament';
                -- Results wait neither for each other nor for a pairing. A node that reads it waits for both, and so misses neither.
                IF order_rank = report THEN
                    PERFORM FROM tournaments WHERE id = the_key FOR UPDATE SKIP LOCKED;
                ELSIF item ? 'revision' THEN
                    PERFORM FROM tournaments WHERE id = the_key FOR NO KEY UPDATE SKIP LOCKED;
                ELSE
                    PERFORM FROM tournaments WHERE id = the_key FOR KEY SHARE SKIP LOCKED;
                END IF;
                IF FOUND THEN
                    SELECT revision, '{}'::int[] AS followers, dibs_node, dibs_rank, dibs_time, false AS seeks,
                           0 AS games, 0 AS bot_games
                    INTO held FROM tournaments WHERE id = the_key;
                END IF;
            ELSE
                the_key := item -> 'player';
                SELECT revision, followers, dibs_node, dibs_rank, dibs_time, seek IS NOT NULL AS seeks,
                       0 AS games, 0 AS bot_games
                INTO held FROM players WHERE id = the_key FOR UPDATE SKIP LOCKED;
            END IF;
            IF NOT FOUND THEN
                IF item ? 'game' AND EXISTS (SELECT FROM games WHERE number = the_key)
                    OR item ? 'tournament' AND EXISTS (SELECT FROM tournaments WHERE id = the_key)
                    OR item ? 'player' AND EXISTS (SELECT FROM players WHERE id = the_key) THEN
                    verdict := 'b';
                    EXIT;
                ELSIF item ? 'revision' THEN
                    verdict := 'c';
                END IF;
                CONTINUE;
            END IF;
            audience := audience || held.followers;
            CONTINUE WHEN NOT item ? 'revision';
            IF order_rank > report AND held.dibs_node <> me AND held.dibs_time > now_time AND held.dibs_rank >= order_rank THEN
                verdict := 'b';
                EXIT;
            ELSIF held.revision <> (item -> 'revision')::bigint THEN
                verdict := 'c';
            END IF;
            is_public := is_public OR held.seeks;
            IF item ? 'replaced' THEN
                freed := freed + held.games; freed_bot := freed_bot + held.bot_games;
            END IF;
        END LOOP;

        IF verdict = 's' AND the_order ? 'new_invite' THEN
            -- As one condition it might be planned as a walk over all unfinished games.
            IF (SELECT bool_or(unfinished) FROM games WHERE invite = (the_order -> 'new_invite')::bigint) THEN
                verdict := 'c';
            END IF;
        END IF;
        all_verdicts[order_number] := verdict;
        CONTINUE WHEN verdict = 'b' OR (verdict = 'c' AND order_rank = report);

        -- The rows that it was decided on get a new revision, or else are promised to its next try.
        FOR row_number IN 0 .. jsonb_array_length(the_order -> 'rows') - 1 LOOP
            item := the_order -> 'rows' -> row_number;
            CONTINUE WHEN order_rank = report OR NOT item ? 'revision' OR (verdict = 's' AND item ? 'replaced');
            IF item ? 'game' THEN
                UPDATE games SET revision = revision + (verdict = 's')::int,
                    dibs_node = CASE verdict WHEN 'c' THEN me END, dibs_rank = order_rank, dibs_time = dibs_until
                WHERE number = (item -> 'game')::bigint;
            ELSIF item ? 'tournament' THEN
                UPDATE tournaments SET revision = revision + (verdict = 's')::int,
                    dibs_node = CASE verdict WHEN 'c' THEN me END, dibs_rank = order_rank, dibs_time = dibs_until
                WHERE id = (item -> 'tournament')::bigint;
            ELSE
                UPDATE players SET revision = revision + (verdict = 's')::int,
                    dibs_node = CASE verdict WHEN 'c' THEN me END, dibs_rank = order_rank, dibs_time = dibs_until
                WHERE id = (item -> 'player')::bigint;
            END IF;
        END LOOP;
        CONTINUE WHEN verdict = 'c';

        begun := begun - freed; begun_bot := begun_bot - freed_bot;
        FOR edit_number IN 0 .. jsonb_array_length(the_order -> 'edits') - 1 LOOP
            item := the_order -> 'edits' -> edit_number;
            IF item ->> 'do' <> 'state' THEN
                PERFORM edit__build(me, now_time, item, blobs[(item -> 'blob')::int]);
                CONTINUE;
            END IF;
            begun := begun + (item ? 'unfinished' AND NOT item ? 'slow')::int;
            begun_bot := begun_bot + (item ?& '{unfinished,against_bot}')::int;
            IF item -> 'seq' = '1' THEN
                INSERT INTO games (number, seq, record, unfinished, invite, against_bot, slow, list, place,
                                   deadline_time, turn_time, revision, followers)
                VALUES ((item -> 'game')::bigint, 1, blobs[(item -> 'blob')::int], true, (item -> 'invite')::bigint,
                        item ? 'against_bot', item ? 'slow', (item -> 'list')::int, (item -> 'place')::bigint,
                        (item -> 'deadline')::bigint, now_time, 1, ARRAY(SELECT DISTINCT unnest(audience || me)));
            ELSE
                UPDATE games SET revision = revision + 1, dibs_node = NULL, offer_by = NULL, offer_time = NULL,
                    seq = (item -> 'seq')::bigint, record = blobs[(item -> 'blob')::int],
                    unfinished = item ? 'unfinished', aborted_time = (item -> 'aborted')::bigint,
                    against_bot = item ? 'against_bot', deadline_time = (item -> 'deadline')::bigint, due_time = NULL,
                    turn_time = CASE WHEN item ? 'begins_turn' THEN now_time ELSE turn_time END,
                    list = (item -> 'list')::int, unlisted = false,
                    place = CASE WHEN list = (item -> 'list')::int AND against_bot = item ? 'against_bot'
                                 THEN place ELSE (item -> 'place')::bigint END
                WHERE number = (item -> 'game')::bigint;
            END IF;
        END LOOP;

        CONTINUE WHEN NOT the_order ? 'letter';
        FOR node_id IN SELECT id FROM nodes WHERE stage < 'closed' AND id <> me AND (is_public OR id = ANY (audience)) LOOP
            to_node := to_node || node_id;
            to_letter := to_letter || (the_order -> 'letter')::int;
            to_follow := to_follow || (node_id = ANY (audience));
        END LOOP;
    END LOOP;

    mail_id := nextval('mail_ids');
    IF to_node <> '{}' THEN
        WITH posted AS (
            INSERT INTO mail
            SELECT recipient, me, mail_id, array_agg(blobs[letter] ORDER BY letter), array_agg(follow ORDER BY letter)
            FROM unnest(to_node, to_letter, to_follow) AS post (recipient, letter, follow) GROUP BY recipient
            RETURNING recipient
        ) SELECT array_agg(recipient) INTO told FROM posted;
    END IF;
    INSERT INTO trips
    SELECT me, serial + 1, clock_timestamp(), sent, mail_id, told, array_to_string(all_verdicts, ''), online_here, games + begun, bot_games + begun_bot
    FROM trips WHERE node = me AND serial = last_serial;
    IF NOT FOUND THEN
        RAISE 'the database has lost commits of this node';
    END IF;
    -- The rows are still locked, so all mail about them is from before this batch.
    RETURN QUERY SELECT *, NULL::text FROM unread__build(me, senders, cursors);
    RETURN QUERY VALUES (NULL::int, mail_id, NULL::bytea[], NULL::boolean[], array_to_string(all_verdicts, ''));
END $$;

-- Every change but a game's new state. The rows that it changes are locked, or new.
CREATE FUNCTION edit__build(me int, now_time bigint, item jsonb, blob bytea) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    the_game constant bigint := item -> 'game';
    the_player constant bigint := item -> 'player';
    the_tournament constant bigint := item -> 'tournament';
    cells constant jsonb := item -> 'row';
    newest bigint;
BEGIN
    CASE item ->> 'do'
    WHEN 'list' THEN
        INSERT INTO history VALUES (the_player, (item -> 'shelf')::bigint, (item -> 'ended')::bigint, the_game)
        ON CONFLICT DO NOTHING;
    WHEN 'meet' THEN
        PERFORM add_rivals__build(item -> 'rows');
    WHEN 'move_on' THEN
        UPDATE players SET seek = NULL, lingering = '{}' WHERE id = the_player;
    WHEN 'sit' THEN
        UPDATE players SET playing = playing || the_game, challenges = array_remove(challenges, the_game)
        WHERE id = the_player AND the_game <> ALL (playing);
    WHEN 'sit_slow' THEN
        UPDATE players SET slow = slow || the_game, challenges = array_remove(challenges, the_game)
        WHERE id = the_player AND the_game <> ALL (slow);
    WHEN 'challenge' THEN
        UPDATE players SET challenges = challenges || the_game WHERE id = the_player;
    WHEN 'finish' THEN
        UPDATE players SET playing = array_remove(playing, the_game), slow = array_remove(slow, the_game),
            lingering = (lingering || the_game)[cardinality(lingering) + 2 - (item -> 'most')::int:]
        WHERE id = the_player;
    WHEN 'offer' THEN
        UPDATE games SET offer_by = (item -> 'by')::int, offer_time = (item -> 'time')::bigint WHERE number = the_game;
    WHEN 'get_up' THEN
        UPDATE players SET playing = array_remove(playing, the_game), challenges = array_remove(challenges, the_game),
            lingering = array_remove(lingering, the_game)
        WHERE id = the_player AND the_game = ANY (playing || challenges || lingering);
    WHEN 'seek' THEN
        UPDATE players SET seek = blob WHERE id = the_player;
    WHEN 'turn' THEN
        UPDATE games SET turn_time = greatest(turn_time, (item -> 'time')::bigint) WHERE number = the_game;
    WHEN 'listed' THEN
        UPDATE games SET unlisted = NOT (item -> 'listed')::boolean WHERE number = the_game;
    WHEN 'watchers' THEN
        DELETE FROM watchers WHERE game = the_game AND node = me;
        INSERT INTO watchers SELECT the_game, me, (item -> 'count')::int WHERE item -> 'count' <> '0';
        UPDATE games SET watching = (SELECT coalesce(sum(sockets), 0) FROM watchers WHERE game = the_game)
        WHERE number = the_game;
    WHEN 'presence' THEN
        -- Dead nodes leave the list, and the time of their death stays behind.
        UPDATE players SET
            online_at = ARRAY(SELECT id FROM nodes WHERE stage = 'alive' AND
                              CASE id WHEN me THEN (item -> 'online')::boolean ELSE id = ANY (online_at) END),
            left_time = CASE WHEN (item -> 'online')::boolean THEN left_time ELSE now_time END,
            cut_off_time = greatest(cut_off_time, CASE WHEN (item -> 'excused')::boolean THEN now_time END,
                                    (SELECT max(trouble_time) FROM nodes WHERE id = ANY (online_at)))
        WHERE id = the_player;
    WHEN 'follow' THEN
        IF the_game IS NULL THEN
            UPDATE players SET followers = ARRAY(SELECT id FROM nodes WHERE stage < 'closed' AND id = ANY (followers || me))
            WHERE id = the_player;
        ELSE
            UPDATE games SET followers = ARRAY(SELECT id FROM nodes WHERE stage < 'closed' AND id = ANY (followers || me)),
                due_time = NULL
            WHERE number = the_game;
        END IF;
    WHEN 'release' THEN
        IF the_game IS NULL THEN
            UPDATE players SET followers = array_remove(followers, me) WHERE id = the_player;
        ELSE
            UPDATE games SET followers = array_remove(followers, me),
                due_time = CASE WHEN unfinished AND NOT EXISTS (
                    SELECT FROM nodes WHERE stage = 'alive' AND id <> me AND id = ANY (followers)
                ) THEN due__build(deadline_time, list, unlisted) END
            WHERE number = the_game;
        END IF;
    WHEN 'concede' THEN
        UPDATE games SET dibs_node = NULL WHERE number = the_game AND dibs_node = me;
        UPDATE players SET dibs_node = NULL WHERE id = the_player AND dibs_node = me;
        UPDATE tournaments SET dibs_node = NULL WHERE id = the_tournament AND dibs_node = me;
    WHEN 'charter' THEN
        INSERT INTO tournaments (id, open, called_off_time, charter)
        VALUES (the_tournament, item ? 'open', (item -> 'called_off')::bigint, blob)
        ON CONFLICT (id) DO UPDATE SET open = excluded.open, called_off_time = excluded.called_off_time, charter = excluded.charter;
    WHEN 'entry' THEN
        INSERT INTO entries
        VALUES ((cells -> 0)::bigint, (cells -> 1)::bigint, (cells -> 2)::bigint, (cells -> 3)::bigint, (cells -> 4)::bigint)
        ON CONFLICT (tournament, place) DO UPDATE SET part = excluded.part, back_after = excluded.back_after;
    WHEN 'bout' THEN
        INSERT INTO bouts
        VALUES ((cells -> 0)::bigint, (cells -> 1)::bigint, (cells -> 2)::bigint, (cells -> 3)::bigint, (cells -> 4)::bigint,
                (cells -> 5)::bigint, (cells -> 6)::bigint)
        ON CONFLICT (tournament, number) DO UPDATE SET winner = excluded.winner, reason = excluded.reason;
    WHEN 'enrol' THEN
        INSERT INTO players (id, name, token_hash, program, hidden, seen_time, revision, followers)
        VALUES (the_player, item ->> 'name', blob, (item -> 'program')::boolean, (item -> 'hidden')::boolean,
                (item -> 'time')::bigint, 1, ARRAY[me]);
    WHEN 'update' THEN
        UPDATE players SET name = item ->> 'name', program = (item -> 'program')::boolean,
            hidden = (item -> 'hidden')::boolean, particulars = blob
        WHERE id = the_player;
    WHEN 'rate' THEN
        INSERT INTO standings SELECT * FROM jsonb_populate_record(NULL::standings, item)
        ON CONFLICT (player, variant) DO UPDATE SET
            rating = excluded.rating, deviation = excluded.deviation, volatility = excluded.volatility,
            rated_games = excluded.rated_games, rated_ms = excluded.rated_ms, ranked = excluded.ranked,
            bot_strength = excluded.bot_strength, bot_games = excluded.bot_games, opponents = excluded.opponents,
            first_opponent = excluded.first_opponent, second_opponent = excluded.second_opponent;
    WHEN 'say' THEN
        INSERT INTO chat
        SELECT the_game, (SELECT coalesce(max(line), 0) + 1 FROM chat WHERE game = the_game), id, item ->> 'name',
            item ->> 'text', (item -> 'at_ms')::bigint, (item -> 'kept_until_ms')::bigint
        FROM players WHERE id = the_player;
        DELETE FROM chat WHERE game = the_game
            AND line <= (SELECT max(line) FROM chat WHERE game = the_game) - (item -> 'most')::int;
    WHEN 'subscribe' THEN
        INSERT INTO subscriptions
        SELECT item ->> 'endpoint', the_player, item ->> 'p256dh', item ->> 'auth', coalesce(max(serial), 0) + 1
        FROM subscriptions WHERE player = the_player RETURNING serial INTO newest;
        DELETE FROM subscriptions WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM subscriptions WHERE endpoint = item ->> 'endpoint' AND (player, serial) <> (the_player, newest)
            FOR UPDATE SKIP LOCKED));
        DELETE FROM subscriptions WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM subscriptions WHERE player = the_player ORDER BY serial DESC OFFSET (item -> 'most')::int
            FOR UPDATE SKIP LOCKED));
    WHEN 'unsubscribe' THEN
        DELETE FROM subscriptions WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM subscriptions WHERE player = the_player AND endpoint = coalesce(item ->> 'endpoint', endpoint)
            FOR UPDATE SKIP LOCKED));
    WHEN 'report' THEN
        INSERT INTO reports SELECT * FROM jsonb_populate_record(NULL::reports, item)
        ON CONFLICT (game, reporter) DO UPDATE SET x = excluded.x, o = excluded.o, at_ms = excluded.at_ms, text = excluded.text;
    WHEN 'forget' THEN
        DELETE FROM players WHERE id = the_player;
        DELETE FROM standings WHERE player = the_player;
        DELETE FROM chat WHERE player = the_player;
        DELETE FROM subscriptions WHERE player = the_player;
        DELETE FROM ssh_keys WHERE player = the_player;
        DELETE FROM reports WHERE the_player IN (reporter, x, o);
        INSERT INTO forgotten VALUES (the_player) ON CONFLICT DO NOTHING;
    END CASE;
END $$;

-- Adds results to the records between players. A deleted player gets no row, and is in none.
CREATE FUNCTION add_rivals__build(given jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO rivals SELECT * FROM jsonb_populate_recordset(NULL::rivals, given)
    WHERE (SELECT count(*) FROM players WHERE id IN (player, other)) = 2
    ON CONFLICT (player, other, variant, private) DO UPDATE SET
        wins = rivals.wins + excluded.wins, draws = rivals.draws + excluded.draws,
        losses = rivals.losses + excluded.losses, last_ms = greatest(rivals.last_ms, excluded.last_ms);
END $$;

-- When a game that has lost its last node needs one again. One that waits in the lobby does at once,
-- since some node must notice when its creator is gone.
CREATE FUNCTION due__build(deadline_time bigint, list int, unlisted boolean) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN list % 2 = 0 AND NOT unlisted THEN 0 ELSE deadline_time END
$$;

-- Buries the dead, if this node `judges`, and counts. After an outage the others get 8 s to connect again.
CREATE FUNCTION census__build(me int, now_time bigint, judges boolean)
RETURNS TABLE (online_elsewhere bigint, all_games bigint, all_bot_games bigint) LANGUAGE plpgsql AS $$
DECLARE
    other record;
    resumed bigint;
BEGIN
    SELECT 0, games, bot_games, resumed_time INTO online_elsewhere, all_games, all_bot_games, resumed FROM service;
    -- Whatever has kept this node from committing may have kept the others too.
    judges := judges AND (SELECT at > clock_timestamp() - interval '2.5s' FROM last_trips WHERE id = me);
    FOR other IN SELECT * FROM last_trips ORDER BY id LOOP
        all_games := all_games + other.games;
        all_bot_games := all_bot_games + other.bot_games;
        CONTINUE WHEN other.stage <> 'alive' OR other.id = me;
        online_elsewhere := online_elsewhere + other.online;
        IF judges AND (other.sent_time >= resumed OR now_time > resumed + 8000) THEN
            PERFORM bury__build(other.id, now_time);
        END IF;
    END LOOP;
    RETURN NEXT;
END $$;
