//! Two players at one game, and the steps that tests take with them again and again.

use serde_json::{Value, json};

use super::{Client, TestServer};

/// The move that plays `cell` in this state.
pub fn move_in(game: &Value, cell: i64) -> Value {
    let ply = game["moves"].as_array().unwrap().len();
    json!({ "type": "move", "game": game["game"], "ply": ply, "cell": cell, "seq": game["seq"] })
}

pub struct Table {
    pub x: Client,
    pub o: Client,
    /// The newest state that both have seen.
    pub state: Value,
}

impl Table {
    /// Ada creates a game with these fields, and Bob joins by its invite.
    pub async fn open(server: &TestServer, fields: Value) -> Table {
        Table::invite(server.player("Ada").await, server.player("Bob").await, fields).await
    }

    /// As `open`, with these two players.
    pub async fn invite(mut ada: Client, mut bob: Client, mut fields: Value) -> Table {
        fields["type"] = json!("create");
        ada.ok(fields).await;
        let invite = ada.next("created").await["invite"].take();
        bob.ok(json!({ "type": "join", "invite": invite })).await;
        Table::seat(ada, bob).await
    }

    /// Two players seek with these fields, and are paired.
    pub async fn quick(mut one: Client, mut other: Client, mut fields: Value) -> Table {
        (fields["type"], fields["bot"]) = (json!("seek"), json!("none"));
        for player in [&mut one, &mut other] {
            player.drain().await;
            player.ok(fields.clone()).await;
        }
        Table::seat(one, other).await
    }

    /// Waits for the two players' game to start.
    pub async fn seat(mut one: Client, mut other: Client) -> Table {
        let state = one.game("playing").await;
        assert_eq!(other.game("playing").await["game"], state["game"]);
        let (x, o) = if state["x"]["id"] == one.id() { (one, other) } else { (other, one) };
        Table { x, o, state }
    }

    pub fn id(&self) -> &str {
        self.state["game"].as_str().unwrap()
    }

    pub fn ply(&self) -> usize {
        self.state["moves"].as_array().unwrap().len()
    }

    /// A message about this game that has no other field, such as `resign` or `watch`.
    pub fn message(&self, kind: &str) -> Value {
        json!({ "type": kind, "game": self.id() })
    }

    /// `offer`, `accept` or `decline`.
    pub fn deal(&self, kind: &str, what: &str) -> Value {
        json!({ "type": kind, "game": self.id(), "what": what })
    }

    /// The next move.
    pub fn step(&self, cell: i64) -> Value {
        move_in(&self.state, cell)
    }

    /// Makes each move for the side whose turn it is.
    pub async fn play(&mut self, cells: &[i64]) {
        for &cell in cells {
            let (message, ply) = (self.step(cell), self.ply());
            let mover = if ply % 2 == 0 { &mut self.x } else { &mut self.o };
            mover.ok(message).await;
            self.both_see(|game| game["moves"][ply] == cell).await;
        }
    }

    /// Waits until both have a state of this game that fits and is no older than `state`.
    pub async fn both_see(&mut self, fits: impl Fn(&Value) -> bool) -> &Value {
        let (id, seq) = (self.state["game"].clone(), self.state["seq"].as_u64());
        let fits = |game: &Value| game["game"] == id && game["seq"].as_u64() >= seq && fits(game);
        self.o.until("game", fits).await;
        self.state = self.x.until("game", fits).await;
        &self.state
    }

    /// Waits for the end, and gives the result.
    pub async fn result(&mut self) -> Value {
        self.both_see(|game| game["status"] == "over").await["result"].clone()
    }

    /// X offers, and O accepts.
    pub async fn rematch(mut self) -> Table {
        self.x.ok(self.deal("offer", "rematch")).await;
        self.o.ok(self.deal("accept", "rematch")).await;
        let next = self.both_see(|game| game["next"].is_string()).await["next"].clone();
        let table = Table::seat(self.x, self.o).await;
        assert_eq!(table.state["game"], next);
        table
    }

    /// Both come back on new sockets, as after a restart.
    pub async fn resume(&mut self, server: &TestServer) {
        (self.x, self.o) = (server.resume(&self.x).await, server.resume(&self.o).await);
    }
}
