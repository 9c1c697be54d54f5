//! Web Push, against push services of the tests' own. Nothing here reaches a real one.

mod delivery;
mod occasions;
mod sealing;
mod subscribing;

use std::collections::HashSet;
use std::time::{Duration, Instant, SystemTime};

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use serde_json::{Value, json};

use crate::X_WINS;
use crate::friends::{about, back, challenge, follow, friend, invite, pair, sees, take, who};
use crate::support::{
    BINARY, Browser, Client, PushService, TestServer, eventually, move_in, request,
};

/// Bob has subscribed a browser and left. Ada is there to challenge him.
struct Scene {
    service: PushService,
    server: TestServer,
    browser: Browser,
    ada: Client,
    bob: Client,
}

impl Scene {
    async fn new() -> Scene {
        Scene::with(&[]).await
    }

    async fn with(flags: &[&str]) -> Scene {
        let service = PushService::start().await;
        let server =
            TestServer::with(&[&service.flags().each_ref().map(String::as_str), flags].concat());
        Scene::on(service, server).await
    }

    async fn on(service: PushService, server: TestServer) -> Scene {
        let (browser, mut ada) = (service.browser("secret-of-bob"), friend(&server, "Ada").await);
        let bob = absentee(&server, &mut ada, &[&browser]).await;
        Scene { service, server, browser, ada, bob }
    }

    /// Gives Bob something to be told of.
    async fn challenge(&mut self) -> Value {
        challenge(&mut self.ada, self.bob.id(), json!({ "days": 1 })).await
    }

    /// Bob sends these requests on a socket that he then closes.
    async fn visit(&mut self, requests: &[Value]) {
        self.bob = back(&self.server, &self.bob).await;
        for request in requests {
            self.bob.ok(request.clone()).await;
        }
        leaves(&mut self.bob, &mut self.ada).await;
    }

    /// The next post must tell Bob this about this game.
    async fn tells(&mut self, kind: &str, game: &Value) -> Value {
        let message = self.browser.read(&self.service.next().await);
        assert!(message["kind"] == kind && message["game"] == game["game"], "{message}");
        assert!(["title", "body"].iter().all(|part| message[part].as_str().unwrap() != ""));
        message
    }

    /// Waits until this many messages have ended in this way.
    async fn counts(&self, outcome: &str, count: u64) {
        reaches(&self.server, &format!("pushes_total{{outcome=\"{outcome}\"}}"), count).await;
    }
}

async fn absentee(server: &TestServer, witness: &mut Client, browsers: &[&Browser]) -> Client {
    let mut player = friend(server, "Bob").await;
    for browser in browsers {
        player.ok(browser.notify()).await;
    }
    leaves(&mut player, witness).await;
    player
}

/// Returns once the witness's node knows.
async fn leaves(player: &mut Client, witness: &mut Client) {
    let id = player.id().to_owned();
    let is_online = |all: &[Value]| all.iter().any(|it| it["id"] == id && it["online"] == true);
    who(witness, None, is_online).await;
    player.hang_up().await;
    who(witness, None, |all| !is_online(all)).await;
}

/// Waits until a metric, summed over the nodes, has this value.
async fn reaches(server: &TestServer, metric: &str, value: u64) {
    let mut nodes = HashSet::new();
    while nodes.insert(server.next_addr()) {}
    let name = format!("noughts_{metric} ");
    eventually(&format!("{metric} is {value}"), async || {
        let mut sum = 0;
        for &node in &nodes {
            let metrics = request(node, "GET", "/metrics", &[], Vec::new()).await;
            let count = metrics.text().lines().find_map(|line| line.strip_prefix(&name));
            sum += count.map_or(0, |count| count.parse::<u64>().unwrap());
        }
        (sum == value).then_some(())
    })
    .await;
}

async fn key_of(server: &TestServer) -> String {
    server.get("/api/push").await.expect(200, "PushKey")["key"].as_str().unwrap().to_owned()
}
