//! An operator finds players, resets a name and bans by name, on whichever store the server has.

use serde_json::json;

use crate::support::{TestServer, eventually};

#[tokio::test]
async fn players_are_found_by_part_of_a_name_and_those_online_are_listed() {
    let server = TestServer::start();
    let (mut zoe, gone) = (server.player("Zoë B").await, server.player("Zorro").await);
    zoe.ok(json!({"type": "hide", "on": true})).await;
    let (here, away) =
        (format!("{}\tonline\tZoë B\n", zoe.id()), format!("{}\taway\tZorro\n", gone.id()));
    drop(gone);
    let only_zoe = async || (server.operate(&["players"]) == Ok(here.clone())).then_some(());
    eventually("one is online", only_zoe).await;
    assert_eq!(server.operate(&["players", "ZO"]), Ok(format!("{here}{away}")));
    assert_eq!(server.operate(&["players", zoe.id()]).unwrap(), here);
    assert_eq!(server.operate(&["players", "zoË", "b"]), Ok(here));
    assert!(server.operate(&["players", "%"]).unwrap_err().contains("no player's name"));
}

#[tokio::test]
async fn a_name_bans_only_if_it_is_one_players_alone() {
    let server = TestServer::start();
    let (eve, cyrillic) = (server.player("Eve").await, server.player("\u{415}ve").await);
    let (long, _posing) = (server.player("Christabelle").await, server.player(eve.id()).await);
    let both = server.operate(&["ban", "eve"]).unwrap_err();
    assert!(both.contains(eve.id()) && both.contains(cyrillic.id()), "{both}");
    assert!(server.operate(&["ban", "Christa"]).unwrap_err().contains(long.id()));
    assert_eq!(server.operate(&["ban", "--list"]).unwrap(), "");

    assert_eq!(server.operate(&["ban", "christabelle"]), Ok(format!("banned {}\n", long.id())));
    assert_eq!(server.operate(&["ban", eve.id()]), Ok(format!("banned {}\n", eve.id())));
    assert_eq!(server.operate(&["unban", "Eve"]), Ok(format!("unbanned {}\n", eve.id())));

    let tag = format!("#{}", &cyrillic.id()[..4]);
    assert!(server.operate(&["unban", "Eve", &tag]).unwrap_err().contains("there is no ban"));
    assert_eq!(server.operate(&["ban", "Eve", &tag]), Ok(format!("banned {}\n", cyrillic.id())));
    let listed = server.operate(&["players", "Christa"]).unwrap();
    assert_eq!(listed, format!("{}\tbanned\tChristabelle\n", long.id()));
}

#[tokio::test]
async fn a_reset_name_reaches_its_player_their_waiting_game_and_the_store() {
    let mut server = TestServer::start();
    let mut rude = server.player("Rude Word").await;
    rude.ok(json!({"type": "create"})).await;
    let game = rude.next("created").await["game"].take();
    let said = server.operate(&["reset-name", "rude", "word"]).unwrap();
    let name = rude.next("renamed").await["player"]["name"].take();
    assert!(name != "Rude Word" && said.contains(name.as_str().unwrap()), "{said}");
    assert_eq!(server.game(&game).await["x"]["name"], name);
    assert!(server.operate(&["reset-name", "000000000000"]).unwrap_err().contains("no player"));
    let unknown = server.operate(&["reset-name", "Nobody"]).unwrap_err();
    assert!(unknown.contains("expected a name or a player's id"), "{unknown}");

    // An order is carried out once, and one that finds no server waits for the next.
    let is_done = async || server.log().contains("a name is reset").then_some(());
    eventually("the order is struck off", is_done).await;
    rude.ok(json!({"type": "rename", "name": "Ruder"})).await;
    server.restart();
    assert_eq!(server.resume(&rude).await.welcome["player"]["name"], "Ruder");
    server.kill();
    assert!(server.operate(&["reset-name", "Ruder"]).unwrap().contains("once a server"));
    server.restart();
    let reset =
        async || (server.resume(&rude).await.welcome["player"]["name"] == name).then_some(());
    eventually("the name is reset", reset).await;
}
