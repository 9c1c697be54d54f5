//! Holding all that a crowd saw against itself, and against what the nodes say in the end.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use crate::cluster::{Cluster, lasting};
use crate::crowd::Diary;
use crate::support::{assert_continues, assert_nothing_is_lost};

/// By id.
type Games<'a> = HashMap<&'a str, Value>;

/// What a player who keeps the rules may be told, when others act at the same time.
const FAIR_REFUSALS: [&str; 5] =
    ["unavailable", "game_over", "already_playing", "not_allowed", "no_such_game"];

/// Gives the number of games.
pub(crate) async fn check(cluster: &Cluster, diaries: &[Diary]) -> usize {
    let mut stored = Games::new();
    for (id, shown) in newest_states(diaries) {
        // Only a bot still moves, and then waits for its opponent.
        let node = &cluster.nodes[stored.len() % cluster.nodes.len()];
        let mut game = node.game(&shown["game"]).await;
        if game["status"] == "over" {
            game = cluster.agreed(&shown["game"]).await;
        }
        assert_continues(&shown, &game);
        stored.insert(id, game);
    }
    for (diary, node) in diaries.iter().zip(cluster.nodes.iter().cycle()) {
        let player = diary.welcome["player"]["id"].as_str().unwrap();
        let is_seated = |game: &&Value| game["x"]["id"] == player || game["o"]["id"] == player;
        let own: Vec<&Value> = stored.values().filter(is_seated).collect();
        let unfinished: Vec<_> = own.iter().filter(|game| game["status"] != "over").collect();
        assert!(unfinished.len() <= 1, "{player} sits at two games: {unfinished:?}");
        check_answers(diary, player, &own, &stored);
        assert_nothing_is_lost(node, player, own).await;
    }
    stored.len()
}

/// Everyone saw one state at each `seq` of a game, and each state continues the one before.
fn newest_states(diaries: &[Diary]) -> Games<'_> {
    let mut by_seq = BTreeMap::new();
    for shown in diaries.iter().flat_map(|diary| &diary.states) {
        let key = (shown["game"].as_str().unwrap(), shown["seq"].as_u64().unwrap());
        let state = lasting(shown.clone());
        assert_eq!(*by_seq.entry(key).or_insert_with(|| state.clone()), state, "two truths");
    }
    let mut newest = Games::new();
    for ((id, _), state) in by_seq {
        newest.get(id).into_iter().for_each(|earlier| assert_continues(earlier, &state));
        newest.insert(id, state);
    }
    newest
}

/// An accepted move stands, and no move stands that was refused or never sent.
fn check_answers(diary: &Diary, player: &str, own: &[&Value], stored: &Games) {
    let mut may_stand: HashSet<(&Value, usize, &Value)> = HashSet::new();
    for (request, answer) in &diary.requests {
        if let Some(code) = answer["code"].as_str() {
            // A move that went unanswered may land after all, ahead of the one sent in its place.
            let was_overtaken = ["not_your_turn", "stale_move"].contains(&code)
                && may_stand
                    .iter()
                    .any(|&(game, ply, _)| request["game"] == *game && request["ply"] == ply);
            // The crowd aborts many quick matches.
            let must_wait = code == "rate_limited" && request["type"] == "seek";
            assert!(
                was_overtaken || must_wait || FAIR_REFUSALS.contains(&code),
                "{request} got {answer}"
            );
        } else if request["type"] == "move" {
            let ply = request["ply"].as_u64().unwrap() as usize;
            let game = &stored[request["game"].as_str().unwrap()];
            assert!(answer.is_null() || game["moves"][ply] == request["cell"], "lost: {request}");
            may_stand.insert((&request["game"], ply, &request["cell"]));
        }
    }
    for game in own {
        let moves = game["moves"].as_array().unwrap().iter().enumerate();
        for (ply, cell) in moves.skip(usize::from(game["o"]["id"] == player)).step_by(2) {
            let was_made = may_stand.contains(&(&game["game"], ply, cell));
            assert!(was_made, "move {ply} was refused or never sent: {game}");
        }
    }
}
