//! `noughts migrate`.

use serde_json::{Value, json};

use crate::cluster::{Cluster, node, timed};
use crate::support::{Database, Table, TestServer, request};
use crate::{X_WINS, command};

async fn migrate(from: &TestServer, to: &Database) -> Result<String, String> {
    command(&["migrate", "--from", from.data().to_str().unwrap(), "--to", &to.url()]).await
}

/// All that the HTTP routes say about these tables and their players.
async fn answers(server: &TestServer, tables: &[&Table]) -> Vec<Value> {
    let mut answers = vec![server.get("/api/leaderboard").await.expect(200, "Leaderboard")];
    for table in tables {
        answers.push(server.game(&table.state["game"]).await);
        for player in [&table.x, &table.o] {
            let bearer = format!("Bearer {}", player.token());
            for route in ["", "/games?limit=50"] {
                let path = format!("/api/players/{}{route}", player.id());
                let headers = [("authorization", &*bearer)];
                let response = request(server.addr, "GET", &path, &headers, Vec::new()).await;
                assert_eq!(response.status, 200);
                answers.push(response.json());
            }
        }
    }
    answers
}

#[tokio::test]
async fn everything_moves_over_and_goes_on() {
    let mut old = TestServer::start();
    let (ada, bob) = (old.player("李 Ada 🎲").await, old.player("Bob").await);
    let mut rated = Table::quick(ada, bob, json!({})).await;
    for _ in 0..30 {
        rated.play(&X_WINS).await;
        rated = rated.rematch().await;
    }
    rated.play(&X_WINS).await;
    let mut private = Table::open(&old, json!({ "private": true })).await;
    private.play(&X_WINS).await;
    let mut unfinished = Table::open(&old, timed(600)).await;
    unfinished.play(&X_WINS[..1]).await;
    let mut host = old.player("Host").await;
    host.ok(json!({ "type": "create", "private": true })).await;
    let created = host.next("created").await;
    command(&["ban", "192.0.2.7", "--data", old.data().to_str().unwrap()]).await.unwrap();
    let before = answers(&old, &[&rated, &private, &unfinished]).await;
    assert_eq!(before[0]["provisional"].as_array().unwrap().len(), 2);
    old.kill();

    let database = Database::empty();
    let said = migrate(&old, &database).await.unwrap();
    assert!(said.contains("games 34") && said.contains("players 7"), "{said}");
    let bans = command(&["ban", "--list", "--database", &database.url()]).await;
    assert_eq!(bans.unwrap(), "192.0.2.7\n");
    let cluster = Cluster::on(database, &[]);
    let [first, second, _] = &cluster.nodes;
    assert_eq!(answers(first, &[&rated, &private, &unfinished]).await, before);
    unfinished.resume(second).await;
    unfinished.play(&X_WINS[1..]).await;
    let mut friend = first.player("Friend").await;
    friend.ok(json!({ "type": "join", "invite": created["invite"] })).await;
    assert_eq!(Table::seat(second.resume(&host).await, friend).await.id(), created["game"]);

    old.restart();
    assert_eq!(old.game(&private.state["game"]).await, private.state);
}

#[tokio::test]
async fn slow_games_challenges_chat_records_and_reports_move_over_too() {
    let mut old = TestServer::start();
    let greet = async |server: &TestServer, fields: Value| {
        let mut hello = json!({ "features": ["games"] });
        hello.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        server.connect().await.hello(hello).await
    };
    let (ada, bob) = (
        greet(&old, json!({ "name": "Ada", "hidden": true })).await,
        greet(&old, json!({ "name": "Bob" })).await,
    );
    let mut table = Table::invite(ada, bob, json!({ "days": 3 })).await;
    table.play(&X_WINS).await;
    table = table.rematch().await;
    table.o.ok(json!({ "type": "chat", "game": table.id(), "text": "Good night" })).await;
    table.x.ok(table.message("report")).await;
    table.o.ok(json!({ "type": "create", "opponent": table.x.id() })).await;
    let challenge = table.o.game("waiting").await;
    table.x.ok(json!({ "type": "handover" })).await;
    let (code, key) =
        (table.x.next("handover").await["code"].take(), old.get("/api/push").await.json());
    old.kill();
    let database = Database::empty();
    migrate(&old, &database).await.unwrap();

    let new = node(&database.url(), &[]);
    let mut ada = greet(&new, json!({ "handover": code })).await;
    assert_eq!(ada.welcome["games"], json!([table.id(), challenge["game"]]));
    assert!(ada.welcome["hidden"] == true && ada.next("chat").await["text"] == "Good night");
    ada.ok(json!({ "type": "join", "game": challenge["game"] })).await;
    assert_eq!(
        new.get(&format!("/api/players/{}/versus/{}", ada.id(), table.o.id())).await.json()["wins"],
        1
    );
    assert_eq!(new.get("/api/push").await.json(), key);
    assert!(
        command(&["reports", "--database", &database.url()]).await.unwrap().contains("Good night")
    );
}

#[tokio::test]
async fn a_running_source_or_a_used_target_is_refused() {
    let (mut old, database) = (TestServer::start(), Database::empty());
    old.player("Ada").await;
    assert!(migrate(&old, &database).await.unwrap_err().contains("already using"));
    old.kill();
    let mut running = node(&database.url(), &[]);
    assert!(migrate(&old, &database).await.unwrap_err().contains("name an empty database"));
    running.kill();
    database
        .until(
            "NOT EXISTS (SELECT FROM pg_locks JOIN pg_database ON oid = database
                    WHERE locktype = 'advisory' AND datname = current_database())",
        )
        .await;
    migrate(&old, &database).await.unwrap();
    assert!(migrate(&old, &database).await.unwrap_err().contains("name an empty database"));
}

#[tokio::test]
async fn a_migration_that_fails_leaves_nothing_and_can_be_repeated() {
    let (mut old, database) = (TestServer::start(), Database::empty());
    let mut table = Table::open(&old, json!({})).await;
    table.play(&X_WINS).await;
    old.kill();
    command(&["ban", "--list", "--database", &database.url()]).await.unwrap();
    database.query("ALTER TABLE players ADD CONSTRAINT no_bob CHECK (name <> 'Bob')");
    assert!(migrate(&old, &database).await.unwrap_err().contains("no_bob"));
    assert_eq!(database.query("SELECT count(*) FROM games"), "0");
    database.query("ALTER TABLE players DROP CONSTRAINT no_bob");
    migrate(&old, &database).await.unwrap();
    assert_eq!(node(&database.url(), &[]).game(&table.state["game"]).await, table.state);
}
