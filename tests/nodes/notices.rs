//! Who is told of a change, and PostgreSQL's notifications going astray.

use serde_json::json;

use crate::X_WINS;
use crate::cluster::Cluster;

#[tokio::test]
async fn everything_is_heard_once_whether_notices_are_lost_or_repeated() {
    for copies in [0, 3] {
        let cluster = Cluster::start();
        cluster.links.iter().for_each(|link| link.pass_notices(copies));
        let mut table = cluster.game_between(0, 1, json!({})).await;
        let mut fan = cluster.spectator(2, &table).await;
        table.x.ok(json!({ "type": "chat", "game": table.id(), "text": "Hello" })).await;
        table.play(&X_WINS[2..]).await;

        for moves in 2..=X_WINS.len() {
            assert_eq!(fan.next("game").await["moves"], json!(X_WINS[..moves]));
        }
        for listener in [&mut table.o, &mut fan] {
            assert_eq!(listener.drain_of("chat").await.len(), 1);
        }
    }
}

#[tokio::test]
async fn a_node_gets_no_mail_about_a_game_that_none_of_its_sockets_follows() {
    let cluster = Cluster::start();
    cluster.database.query(
        "CREATE TABLE told (node int); ALTER TABLE told OWNER TO noughts;
         CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN INSERT INTO told VALUES (NEW.recipient); RETURN NULL; END';
         CREATE TRIGGER note AFTER INSERT ON mail FOR EACH ROW WHEN (NEW.sender < 3)
             EXECUTE FUNCTION note()",
    );
    let mut table = cluster.game_between(0, 1, json!({})).await;
    table.play(&X_WINS[2..]).await;
    table.rematch().await.play(&X_WINS).await;
    assert_eq!(cluster.database.query("SELECT DISTINCT node FROM told ORDER BY 1"), "1\n2");
    cluster.database.until("NOT EXISTS (TABLE mail)").await;
}
