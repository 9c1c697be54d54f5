//! When a player is told, and when not.

use super::*;

#[tokio::test]
async fn an_absent_player_is_told_of_each_step_of_a_slow_game() {
    let mut scene = Scene::new().await;
    scene.bob = back(&scene.server, &scene.bob).await;
    let created = invite(&mut scene.bob, json!({ "days": 1, "mark": "o" })).await;
    leaves(&mut scene.bob, &mut scene.ada).await;
    scene.ada.ok(take(&created)).await;
    scene.tells("started", &created).await;

    let step = |ply: usize| json!({ "type": "move", "game": created["game"], "ply": ply, "cell": X_WINS[ply] });
    for ply in [0, 2] {
        scene.ada.ok(step(ply)).await;
        scene.tells("turn", &created).await;
        scene.visit(&[step(ply + 1)]).await;
    }
    scene.ada.ok(step(4)).await;
    scene.tells("over", &created).await;
    scene.ada.ok(about("propose", &created)).await;
    scene.tells("proposal", &created).await;
    scene.counts("sent", 5).await;
}

#[tokio::test]
async fn nobody_is_told_while_any_of_their_sockets_is_looked_at() {
    let mut scene = Scene::new().await;
    let look = |on: bool| json!({ "type": "look", "on": on });
    let mut sockets = Vec::new();
    for _each_node in 0..3 {
        let mut socket = back(&scene.server, &scene.bob).await;
        socket.ok(look(false)).await;
        sockets.push(socket);
    }
    for socket in &mut sockets {
        socket.ok(look(true)).await;
        let seen = scene.challenge().await;
        sees(socket, &seen, "waiting").await;
        socket.ok(look(false)).await;
    }
    let unseen = scene.challenge().await;
    scene.tells("challenge", &unseen).await;
    scene.counts("sent", 1).await;
}

#[tokio::test]
async fn a_new_socket_counts_as_looked_at_and_the_bot_s_move_is_never_told() {
    let mut scene = Scene::new().await;
    let mut bob = back(&scene.server, &scene.bob).await;
    who(&mut scene.ada, None, |all| all.len() == 1).await;
    let seen = scene.challenge().await;
    sees(&mut bob, &seen, "waiting").await;

    bob.ok(json!({ "type": "look", "on": false })).await;
    bob.ok(json!({ "type": "create", "bot": "easy" })).await;
    let against_bot = bob.game("playing").await;
    bob.ok(move_in(&against_bot, 4)).await;
    bob.until("game", |game| game["moves"][1].is_number()).await;
    let unseen = scene.challenge().await;
    scene.tells("challenge", &unseen).await;
    scene.counts("sent", 1).await;
}

#[tokio::test]
async fn a_rematch_that_begins_is_told() {
    let service = PushService::start().await;
    let server = TestServer::with(&service.flags().each_ref().map(String::as_str));
    let (browser, mut service) = (service.browser("bob"), service);
    let mut table = pair(&server, json!({ "days": 1 })).await;
    table.play(&X_WINS).await;
    table.o.ok(browser.notify()).await;
    table.o.ok(json!({ "type": "look", "on": false })).await;
    table.o.ok(table.deal("offer", "rematch")).await;
    table.x.ok(table.deal("accept", "rematch")).await;
    let table = follow(table).await;
    let message = browser.read(&service.next().await);
    assert!(message["kind"] == "started" && message["game"] == table.id(), "{message}");
}

#[tokio::test]
async fn a_slow_game_that_runs_out_while_nobody_is_connected_is_told() {
    let mut scene = Scene::new().await;
    let game = scene.challenge().await;
    scene.tells("challenge", &game).await;
    scene.visit(&[about("join", &game)]).await;
    scene.server.skip_minutes(25 * 60);
    scene.tells("over", &game).await;
}
