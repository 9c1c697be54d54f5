//! Opening the database: migrations, and what is refused.

use serde_json::json;

use crate::cluster::node;
use crate::support::{Database, Postgres, Table};
use crate::{X_WINS, command};

pub(crate) async fn refusal(url: &str) -> String {
    command(&["serve", "--listen", "127.0.0.1:0", "--database", url]).await.unwrap_err()
}

#[tokio::test]
async fn nodes_that_start_at_once_migrate_once() {
    let database = Database::empty();
    // The lock that nodes take to migrate.
    let migrations = database.hold("SELECT pg_advisory_xact_lock(1313294420, 0)");
    let starts = [database.url(), database.url(), database.url()]
        .map(|url| std::thread::spawn(move || node(&url, &[])));
    database.until_blocked(3).await;
    drop(migrations);
    let [first, second, third] = starts.map(|start| start.join().unwrap());
    assert_eq!(database.query("SELECT count(*) FROM service"), "1");
    let (ada, bob) = (first.player("Ada").await, second.player("Bob").await);
    let mut table = Table::invite(ada, bob, json!({})).await;
    table.play(&X_WINS).await;
    assert_eq!(third.game(&table.state["game"]).await, table.state);
}

#[tokio::test]
async fn a_newer_schema_is_refused_untouched() {
    let database = Database::empty();
    drop(node(&database.url(), &[]));
    database.query("UPDATE noughts_format SET version = version + 1");
    let state = "SELECT *, (SELECT last_value FROM node_ids) FROM noughts_format, nodes";
    let before = database.query(state);
    assert!(refusal(&database.url()).await.contains("newer version"));
    let ban = command(&["ban", "192.0.2.7", "--database", &database.url()]).await;
    assert!(ban.unwrap_err().contains("newer version"));
    assert_eq!(database.query(state), before);
}

#[tokio::test]
async fn a_database_that_cannot_hold_every_name_is_refused() {
    let database = Database::within(Postgres::shared(), "ENCODING LATIN1 TEMPLATE template0");
    assert!(refusal(&database.url()).await.contains("UTF8"));
}
