//! Names that hide or pose, and the real ones that must still pass.

use serde_json::json;

use super::{back, friend, greet, say, start};
use crate::support::TestServer;

async fn all_are_refused(names: &[&str]) {
    let server = TestServer::start();
    let (mut ada, mut passed) = (friend(&server, "Ada").await, Vec::new());
    for name in names {
        let hello = json!({ "type": "hello", "protocol": 1, "name": name });
        let answers = [
            server.connect().await.request(hello).await,
            ada.request(json!({ "type": "rename", "name": name })).await,
        ];
        if answers.iter().any(|answer| answer["code"] != "bad_name") {
            passed.push(name.escape_default().to_string());
        }
    }
    assert!(passed.is_empty(), "these passed: {}", passed.join(", "));
}

#[tokio::test]
async fn a_name_that_shows_nothing_is_refused() {
    all_are_refused(&[
        // Spaces, and what has no width.
        "\u{a0}\u{2003}\u{3000}",
        "\u{200b}",
        "\u{200c}\u{200d}",
        "\u{2060}",
        "\u{2061}\u{2062}\u{2063}\u{2064}",
        "\u{206a}",
        "\u{feff}",
        "\u{ad}",
        "\u{34f}",
        // Blanks of particular scripts.
        "\u{2800}",
        "\u{3164}",
        "\u{ffa0}",
        "\u{115f}\u{1160}",
        "\u{17b4}\u{17b5}",
        "\u{180e}",
        "\u{1d159}",
        "\u{1d173}\u{1d17a}",
        "\u{1bca0}",
        // Tags, selectors, and marks with nothing to sit on.
        "\u{e0020}",
        "\u{e0001}\u{e0041}\u{e007f}",
        "\u{fe00}\u{fe0f}",
        "\u{e0100}",
        "\u{180b}",
        "\u{fff9}\u{fffb}",
        "\u{301}",
        "\u{2800} \u{200b}\u{3164}",
    ])
    .await;
}

#[tokio::test]
async fn a_name_that_could_be_a_bot_s_is_refused() {
    all_are_refused(&[
        "Easy bot",
        "Medium bot",
        "Hard bot",
        "Adaptive bot",
        "Master bot",
        "MASTER BOT",
        "master  bot",
        "Master\u{a0}bot",
        "Mas\u{200b}ter bot",
        "Master bot\u{2800}",
        "Master bot\u{e0020}",
        "M\u{430}ster b\u{43e}t",
        "\u{39c}aster b\u{3bf}t",
        "Master b0t",
        "Ｍａｓｔｅｒ ｂｏｔ",
        "𝐌𝐚𝐬𝐭𝐞𝐫 𝐛𝐨𝐭",
        "Mediurn bot",
    ])
    .await;
}

#[tokio::test]
async fn real_names_in_any_script_and_emoji_pass_unchanged() {
    let server = TestServer::start();
    let mut player = friend(&server, "Ada").await;
    for name in [
        "Zoë O'Brien-Smith",
        "Nguyễn Thị Ánh",
        "Jose\u{301}",
        "Ольга",
        "Σωκράτης",
        "李",
        "さくら",
        "김민준",
        "\u{1100}\u{1175}\u{11b7}",
        "محمد",
        "علی\u{200c}رضا",
        "שָׂרָה",
        "प्रिया",
        "ශ්\u{200d}රී",
        "สมชาย",
        "សុខា",
        "ნინო",
        "Անի",
        "ሰላም",
        "ᠮᠣᠩᠭᠣᠯ",
        "⠁⠙⠁",
        "🙂",
        "❤\u{fe0f}",
        "👩\u{200d}👩\u{200d}👧",
        "👍🏽",
        "🇺🇦",
        "1\u{fe0f}\u{20e3}",
        "🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
        "7",
        ":-)",
        "Talbot",
        "Master",
        "Ada's bot",
    ] {
        assert_eq!(friend(&server, name).await.welcome["player"]["name"], name);
        player.ok(json!({ "type": "rename", "name": name })).await;
    }
}

#[tokio::test]
async fn two_who_look_alike_at_one_game_get_tags() {
    let server = TestServer::start();
    for twin in ["Ada", "\u{410}d\u{430}", "A\u{200b}da", "Bob"] {
        let mut table =
            start(friend(&server, "Ada").await, friend(&server, twin).await, json!({})).await;
        let [x, o] = ["x", "o"].map(|mark| table.state[mark]["tag"].as_str());
        assert_eq!([x.is_some(), o.is_some(), x != o], [twin != "Bob"; 3], "{twin}");
        table.o.ok(say(&table.state, "it is me")).await;
        assert_eq!(table.x.next("chat").await["from"]["tag"], table.state["o"]["tag"]);
    }
}

#[tokio::test]
async fn a_spectator_cannot_pass_for_a_player_in_the_chat() {
    let server = TestServer::start();
    let (table, mut fake) = (super::pair(&server, json!({})).await, friend(&server, "Ada").await);
    fake.ok(table.message("watch")).await;
    fake.ok(say(&table.state, "I resign")).await;
    let line = fake.next("chat").await;
    assert!(line["spectator"] == true && line["from"]["tag"].is_string(), "{line}");
}

#[tokio::test]
async fn a_player_who_was_stored_under_such_a_name_still_gets_in() {
    let mut server = TestServer::start();
    let old = server.player("Ada").await;
    for name in ["\u{2800}", "Master bot"] {
        server.restart_after(&format!("UPDATE players SET name = '{name}'"));
        // A client may send its saved name along.
        for fields in
            [json!({ "token": old.token() }), json!({ "token": old.token(), "name": name })]
        {
            let again = server.connect().await.hello(fields).await;
            assert!(again.id() == old.id() && again.welcome["player"]["name"] == name);
        }
    }
}

#[tokio::test]
async fn two_who_look_alike_among_the_open_games_get_tags() {
    let server = TestServer::start();
    let mut hosts = Vec::new();
    for name in ["Alice", "AIice", "Bob"] {
        let mut host = super::friend(&server, name).await;
        super::invite(&mut host, json!({})).await;
        hosts.push(host);
    }
    hosts[0].ok(json!({ "type": "lobby" })).await;
    let lobby = hosts[0].until("lobby", |lobby| lobby["open"][2].is_object()).await;
    for seat in lobby["open"].as_array().unwrap().iter().map(|game| &game["x"]) {
        assert_eq!(seat["tag"].is_string(), seat["name"] != "Bob", "{lobby}");
    }
}

#[tokio::test]
async fn the_welcome_says_whether_the_name_is_made_up() {
    let server = TestServer::start();
    let mut player = greet(&server, json!({})).await;
    assert_eq!(player.welcome["unnamed"], true);
    assert_eq!(server.resume(&player).await.welcome["unnamed"], true);
    player.ok(json!({ "type": "rename", "name": "Calm Ada" })).await;
    assert!(back(&server, &player).await.welcome["unnamed"].is_null());
    assert!(friend(&server, "Otter").await.welcome["unnamed"].is_null());
}
