//! What a move must not wait for: another game's row, locked or damaged, slow work, or a busy node nearer the database.

use std::time::Duration;

use serde_json::{Value, json};

use crate::X_WINS;
use crate::cluster::{Cluster, timed};
use crate::support::{Client, Table, history};

const FAR: Duration = Duration::from_millis(20);

#[tokio::test]
async fn a_locked_row_holds_up_its_own_game_alone_and_costs_it_no_time() {
    let cluster = Cluster::start();
    let mut locked = cluster.game_between(0, 1, timed(3)).await;
    let row = cluster.database.hold("SELECT FROM games FOR UPDATE");
    locked.x.send(locked.step(X_WINS[2])).await;
    cluster.until_held(1).await;

    cluster.game_between(0, 1, json!({})).await.play(&X_WINS[2..]).await;
    cluster.outlast_a_clock(0, 3).await;
    drop(row);
    locked.both_see(|game| game["moves"] == json!(X_WINS[..3])).await;
    locked.play(&X_WINS[3..]).await;
    assert_eq!(locked.state["result"]["reason"], "line");
}

#[tokio::test]
async fn play_goes_on_while_a_deleted_player_s_games_are_rewritten() {
    let cluster = Cluster::start();
    let (leaver, bob) = (cluster.nodes[0].player("Zebedee").await, cluster.nodes[1].player("Bob"));
    let mut past = Table::invite(leaver, bob.await, json!({})).await;
    for _ in 0..2 {
        past.play(&X_WINS).await;
        past = past.rematch().await;
    }
    past.play(&X_WINS).await;
    cluster.database.query(
        "CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
         CREATE TRIGGER gate BEFORE UPDATE OF record ON games FOR EACH ROW WHEN (NEW.seq = OLD.seq)
             EXECUTE FUNCTION gate()",
    );
    let gate = cluster.database.hold("SELECT pg_advisory_xact_lock(1)");
    cluster.links[0].lag(FAR);
    past.x.ok(json!({ "type": "forget" })).await;
    cluster.database.until_blocked(1).await;

    cluster.game_between(0, 0, json!({})).await.play(&X_WINS[2..]).await;
    let shown = json!(history(&cluster.nodes[2], past.o.id()).await);
    assert!(shown[2].is_object() && !shown.to_string().contains("Zebedee"), "{shown}");
    let with_the_name = "count(*) FROM games WHERE position('Zebedee'::bytea IN record) > 0";
    assert_eq!(cluster.database.query(&format!("SELECT {with_the_name}")), "3");
    drop(gate);
    cluster.database.until(&format!("0 = {with_the_name}")).await;
}

#[tokio::test]
async fn a_dead_node_s_locked_row_holds_up_nobody() {
    let mut cluster = Cluster::start();
    let mut table = cluster.game_between(0, 1, json!({})).await;
    let row = cluster.database.hold("SELECT FROM nodes WHERE id = 3 FOR UPDATE");
    cluster.nodes[2].kill();
    cluster.outlast_a_clock(0, 2).await;
    table.play(&X_WINS[2..]).await;
    drop(row);
    cluster.until_alive(2).await;
}

#[tokio::test]
async fn a_damaged_game_or_letter_stops_nothing_else() {
    let cluster = Cluster::start();
    let mut damaged = cluster.game_between(0, 0, json!({})).await;
    let mut fan = cluster.spectator(2, &damaged).await;
    cluster.database.query(
        "UPDATE games SET record = 'junk';
         CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql
             AS $$BEGIN NEW.letters = '{junk}'; RETURN NEW; END$$;
         CREATE TRIGGER spoil BEFORE INSERT ON mail FOR EACH ROW
             WHEN (NEW.sender = 1 AND NEW.recipient = 3) EXECUTE FUNCTION spoil()",
    );
    damaged.x.ok(json!({ "type": "chat", "game": damaged.id(), "text": "Hello" })).await;
    assert_eq!(fan.closed().await, Some(1012));
    cluster.until_health(2, 200).await;

    let mut sound = cluster.game_between(1, 2, json!({})).await;
    sound.x.ok(json!({ "type": "lobby" })).await;
    let live = sound.x.next("lobby").await["live"].take();
    assert!(live[0]["game"] == sound.id() && live[1].is_null(), "{live}");
    sound.play(&X_WINS[2..]).await;
}

/// Makes these requests in turn until the task is dropped, with the next always waiting at the node.
async fn pester(mut pest: Client, requests: [Value; 2]) {
    loop {
        for _ in 0..3 {
            pest.send(requests[0].clone()).await;
            pest.send(requests[1].clone()).await;
        }
        pest.drain().await;
    }
}

#[tokio::test]
async fn a_far_node_s_requests_land_however_often_a_near_one_writes() {
    let cluster = Cluster::start();
    for pesters_with in ["draws", "names"] {
        let mut table = cluster.game_between(0, 1, timed(600)).await;
        let requests = match pesters_with {
            "draws" => ["offer", "decline"].map(|kind| table.deal(kind, "draw")),
            _ => ["Bob", "Rob"].map(|name| json!({ "type": "rename", "name": name })),
        };
        let revisions = "(SELECT sum(revision) FROM games) + (SELECT sum(revision) FROM players)";
        let before = cluster.database.query(&format!("SELECT {revisions}"));
        let pest = tokio::spawn(pester(cluster.nodes[1].resume(&table.o).await, requests));
        cluster.database.until(&format!("{revisions} > {before} + 20")).await;

        // Longer than any pause that a busy machine makes the near node take.
        cluster.links[0].lag(10 * FAR);
        table.x.ok(table.step(8)).await;
        table.x.ok(table.message("resign")).await;
        assert!(!pest.is_finished());
        pest.abort();
        cluster.links[0].lag(Duration::ZERO);
        let game = cluster.agreed(&table.state["game"]).await;
        assert_eq!([&game["moves"], &game["result"]["winner"]], [&json!([0, 4, 8]), &json!("o")]);
    }
}
