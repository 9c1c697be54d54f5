//! A tournament over raw sockets, and the steps that tests take with it again and again.

use serde_json::{Value, json};

use super::{Client, TestServer, move_in};

pub struct Cup {
    pub id: String,
    pub organiser: Client,
}

impl Cup {
    /// A round robin with ten minutes on each clock, unless the fields say otherwise.
    pub async fn organise(server: &TestServer, fields: Value) -> Cup {
        let mut organiser = Cup::greet(server, json!({ "name": "Teacher" })).await;
        organiser.ok(Cup::plan(fields)).await;
        let id = organiser.next("tournament").await["tournament"].as_str().unwrap().to_owned();
        Cup { id, organiser }
    }

    pub fn plan(fields: Value) -> Value {
        let mut plan = json!({ "type": "organise", "name": "Class 7b", "format": "round_robin",
            "clock": { "initial_ms": 600_000 } });
        plan.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        plan
    }

    /// A socket with the feature `games`.
    pub async fn greet(server: &TestServer, mut fields: Value) -> Client {
        fields["features"] = json!(["games"]);
        server.connect().await.hello(fields).await
    }

    pub fn message(&self, kind: &str) -> Value {
        json!({ "type": kind, "tournament": self.id })
    }

    pub async fn entrant(&self, server: &TestServer, name: &str) -> Client {
        let mut entrant = Cup::greet(server, json!({ "name": name })).await;
        entrant.ok(self.message("enter")).await;
        entrant
    }

    pub async fn order(&mut self, kind: &str) {
        self.organiser.ok(self.message(kind)).await;
    }

    /// The first state that the organiser is sent and that fits.
    pub async fn until(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        self.organiser.until("tournament", fits).await
    }

    pub async fn read(&self, server: &TestServer) -> Value {
        server.get(&format!("/api/tournaments/{}", self.id)).await.expect(200, "tournament")
    }

    /// Holds each line of the standings against the games that the tournament lists, and gives how many those are.
    pub async fn audit(&self, server: &TestServer) -> usize {
        let path = format!("/api/tournaments/{}/games", self.id);
        let (listed, mut games) =
            (server.get(&path).await.expect(200, "TournamentGames"), Vec::new());
        for game in listed["games"].as_array().unwrap() {
            games.push(server.game(&game["game"]).await);
        }
        for line in self.read(server).await["standings"].as_array().unwrap() {
            let seats = games.iter().flat_map(|game| ["x", "o"].map(|mark| (game, mark)));
            let own = seats.filter(|(game, mark)| game[mark]["id"] == line["id"]);
            let points = Vec::from_iter(own.map(|(game, mark)| {
                game["result"]["winner"].as_str().map_or(1, |winner| 2 * u64::from(winner == mark))
            }));
            let counted = json!([points.iter().sum::<u64>(), points.len()]);
            assert_eq!(json!([line["points"], line["games"]]), counted, "{line}");
        }
        games.len()
    }

    /// Takes the first free cell at each turn, until so many games have ended. On the classic board X then wins.
    pub async fn play(entrant: &mut Client, games: usize) {
        for _ in 0..games {
            let mut game = entrant.game("playing").await;
            while let Some(turn) = game["turn"].as_str() {
                if game[turn]["id"] == entrant.id() {
                    let cell = game["board"].as_str().unwrap().find('.').unwrap();
                    entrant.ok(move_in(&game, cell as i64)).await;
                }
                let is_newer = |new: &Value| {
                    new["game"] == game["game"] && new["seq"].as_u64() > game["seq"].as_u64()
                };
                game = entrant.until("game", is_newer).await;
            }
        }
    }
}
