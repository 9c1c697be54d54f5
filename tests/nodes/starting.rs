//! Opening the database: migrations, TLS, the password, and what is refused.

use serde_json::json;

use crate::cluster::node;
use crate::support::{Database, Postgres, Table, TestServer};
use crate::{X_WINS, command};

async fn refusal(url: &str) -> String {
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

#[tokio::test]
async fn tls_is_used_and_the_certificate_is_checked() {
    let (database, folder) = (Database::empty(), tempfile::tempdir().unwrap());
    let stranger = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap().cert.pem();
    let trusting = |host: &str, certificate: &str| {
        let file = folder.path().join("root.pem");
        std::fs::write(&file, certificate).unwrap();
        format!("{}?sslrootcert={}", database.url().replace("127.0.0.1", host), file.display())
    };
    let by_the_platform_s_roots = format!("{}?sslmode=require", database.url());
    assert!(refusal(&by_the_platform_s_roots).await.contains("certificate"));
    assert!(refusal(&trusting("localhost", &stranger)).await.contains("certificate"));
    let right = &database.postgres.certificate;
    assert!(refusal(&trusting("127.0.0.1", right)).await.contains("not valid for name"));

    let server = node(&trusting("localhost", right), &[]);
    Table::open(&server, json!({})).await.play(&X_WINS).await;
    let encrypted = "SELECT bool_and(ssl) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
                     WHERE datname = current_database() AND usename = 'noughts'";
    assert_eq!(database.query(encrypted), "t");
}

/// `command` and `Cluster` look for it too, in all that they run.
#[tokio::test]
async fn the_password_is_never_shown() {
    let database = Database::empty();
    let (url, password) = (database.url(), Postgres::PASSWORD);
    let bare = url.replace(&format!(":{password}"), "");
    for (wrong, reason) in [
        (url.replace(password, &format!("{password}x")), "password authentication failed"),
        (format!("{url}x"), "does not exist"),
        (format!("{url}?sslmode=maybe"), "unknown sslmode"),
        (url.replace(password, &format!("x@{password}")), "%40"),
        (url.replace("postgres:", "mysql:"), "another scheme"),
    ] {
        let said = refusal(&wrong).await;
        assert!(said.contains(reason), "{said}");
    }
    for (url, env) in [(&url, None), (&bare, Some(("PGPASSWORD", password)))] {
        let flags = ["--database", url, "--log", "trace"];
        let mut server = TestServer::one_process(&flags, env.as_slice());
        server.player("Ada").await;
        assert!(!server.get("/metrics").await.text().contains(password));
        server.kill();
        assert!(server.logged("postgres://") > 0 && server.logged(password) == 0);
    }
}
