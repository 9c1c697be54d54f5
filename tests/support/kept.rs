//! Holding what a server has kept against what it showed.

use std::collections::HashMap;

use serde_json::Value;

use super::TestServer;

/// Nothing that `earlier` showed is lost or contradicted in `later`.
pub fn assert_continues(earlier: &Value, later: &Value) {
    let [before, after] = [earlier, later].map(|game| game["moves"].as_array().unwrap());
    let keeps = |field: &str| earlier[field].is_null() || earlier[field] == later[field];
    let is_final = earlier["status"] == "over";
    assert!(
        after.starts_with(before)
            && earlier["seq"].as_u64() <= later["seq"].as_u64()
            && ["result", "next"].into_iter().all(keeps)
            && (!is_final || ["x", "o", "moves", "score"].into_iter().all(keeps)),
        "shown: {earlier}\nlater: {later}"
    );
}

/// Every finished game of a player, from their history.
pub async fn history(server: &TestServer, player: &str) -> Vec<Value> {
    let (route, mut games) = (format!("/api/players/{player}/games?limit=50"), Vec::new());
    let mut page = server.get(&route).await.json();
    loop {
        games.append(page["games"].as_array_mut().unwrap());
        let Some(cursor) = page["next"].as_str() else { return games };
        page = server.get(&format!("{route}&before={cursor}")).await.json();
    }
}

/// The server still has these states of the player's games, and has rated each game once.
pub async fn assert_nothing_is_lost(
    server: &TestServer,
    id: &str,
    shown: impl IntoIterator<Item = &Value>,
) {
    let finished = history(server, id).await;
    let by_id: HashMap<_, _> =
        finished.iter().map(|game| (game["game"].as_str().unwrap(), game)).collect();
    assert_eq!(by_id.len(), finished.len(), "a game is listed twice");
    for shown in shown {
        match by_id.get(shown["game"].as_str().unwrap()) {
            Some(stored) => assert_continues(shown, stored),
            None => {
                let stored = server.game(&shown["game"]).await;
                assert_continues(shown, &stored);
                assert!(
                    stored["status"] != "over" || stored["result"]["reason"] == "aborted",
                    "unlisted: {stored}"
                );
            }
        }
    }
    let rated = finished.iter().filter(|game| game["x"]["rating_change"].is_number()).count();
    let profile = server.get(&format!("/api/players/{id}")).await.json();
    assert_eq!(
        profile["ratings"][0]["games"].as_u64().unwrap_or(0),
        rated as u64,
        "each result changes the rating once"
    );
}
