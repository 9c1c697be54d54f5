//! Web Push, against push services of the tests' own. Nothing here reaches a real one.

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

#[test]
fn the_tests_browser_reads_the_example_of_rfc_8291() {
    let browser =
        Browser::with_keys("q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94", "BTBZMqHH6r4Tts7J_aSIgg");
    let body = "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLoc\
        InmYWAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN";
    let text = browser.decrypt(&BASE64_URL_SAFE_NO_PAD.decode(body).unwrap());
    assert_eq!(text, b"When I grow up, I want to be a watermelon");
}

#[tokio::test]
async fn a_message_is_encrypted_and_signed_with_a_key_that_outlives_a_restart() {
    let mut scene = Scene::new().await;
    let key = key_of(&scene.server).await;
    assert_ne!(key, key_of(&TestServer::start()).await);
    let mut topics = HashSet::new();
    for _before_and_after_a_restart in 0..2 {
        let game = scene.challenge().await;
        let post = scene.service.next().await;
        let message = scene.browser.read(&post);
        assert!(message["kind"] == "challenge" && message["game"] == game["game"], "{message}");
        assert!(message.to_string().contains("Ada"), "{message}");

        let claims = post.claims(&key);
        assert_eq!(claims["aud"], format!("https://{}", scene.service.addr));
        assert_eq!(claims["sub"], "mailto:noughts@example.com");
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
        assert!((now + 3600..now + 24 * 3600).contains(&claims["exp"].as_u64().unwrap()));
        assert_eq!([post.header("ttl"), post.header("urgency")], ["259200", "high"]);
        let topic = post.header("topic");
        assert!(topic.len() == 32 && BASE64_URL_SAFE_NO_PAD.decode(topic).is_ok());
        assert!(!topic.contains(game["game"].as_str().unwrap()) && topics.insert(topic.to_owned()));

        scene.server.restart();
        for _each_node in 0..3 {
            assert_eq!(key_of(&scene.server).await, key);
        }
        scene.ada = back(&scene.server, &scene.ada).await;
    }
}

#[tokio::test]
async fn the_contact_is_the_operator_s_choice() {
    let mut scene = Scene::with(&["--push-contact", "ada@example.org"]).await;
    scene.challenge().await;
    let key = key_of(&scene.server).await;
    assert_eq!(scene.service.next().await.claims(&key)["sub"], "mailto:ada@example.org");
}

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
async fn a_player_has_ten_subscriptions_and_can_end_one_or_all() {
    let mut scene = Scene::new().await;
    let browsers: Vec<_> =
        (0..10).map(|n| scene.service.browser(&format!("browser-{n}"))).collect();
    let mut requests: Vec<_> = browsers.iter().chain(&browsers[9..]).map(Browser::notify).collect();
    requests.push(json!({ "type": "notify", "endpoint": browsers[0].endpoint }));
    scene.visit(&requests).await;
    // Only its owner can end a subscription.
    scene.ada.ok(json!({ "type": "notify", "endpoint": browsers[1].endpoint })).await;

    let game = scene.challenge().await;
    let mut untold: Vec<_> = browsers[1..].iter().collect();
    while !untold.is_empty() {
        let post = scene.service.next().await;
        let at = untold.iter().position(|browser| browser.is_meant_by(&post)).unwrap();
        assert_eq!(untold.remove(at).read(&post)["game"], game["game"]);
    }
    scene.visit(&[json!({ "type": "notify" }), scene.browser.notify()]).await;
    let game = scene.challenge().await;
    scene.tells("challenge", &game).await;
    scene.counts("sent", 10).await;
    reaches(&scene.server, "pushes_waiting", 0).await;
    assert!(scene.service.is_idle());
}

/// No game is made here, so nothing is ever posted.
#[tokio::test]
async fn notify_refuses_other_services_and_bad_keys_and_says_why() {
    let service = PushService::start().await;
    let server = TestServer::with(&service.flags().each_ref().map(String::as_str));
    let good = service.browser("ada").notify();
    let changed = |field: &str, value: &str| {
        let mut notify = good.clone();
        *notify.pointer_mut(&format!("/subscription/{field}")).unwrap() = json!(value);
        notify
    };
    let (mut ada, addr) = (friend(&server, "Ada").await, service.addr);
    let of_length = |bytes: usize| format!("{:a<bytes$}", format!("https://{addr}/"));
    let off_the_curve = BASE64_URL_SAFE_NO_PAD.encode([4; 65]);
    for (code, cause, field, value) in [
        ("not_allowed", "https", "endpoint", &*format!("http://{addr}/a")),
        ("not_allowed", "user name", "endpoint", &format!("https://ada@{addr}/a")),
        ("not_allowed", "push.example", "endpoint", "https://push.example/a"),
        ("not_allowed", "push.example", "endpoint", "https://fcm.googleapis.com.push.example/a"),
        ("not_allowed", "127.0.0.1", "endpoint", &format!("https://{}/a", server.addr)),
        ("not_allowed", "localhost", "endpoint", &format!("https://localhost:{}/a", addr.port())),
        ("bad_message", "URL", "endpoint", "/a"),
        ("bad_message", "URL", "endpoint", &format!("https://{addr}/a\r\nb\0")),
        ("bad_message", "2,048", "endpoint", &of_length(2049)),
        ("bad_message", "p256dh", "keys/p256dh", ""),
        ("bad_message", "p256dh", "keys/p256dh", &off_the_curve),
        ("bad_message", "auth", "keys/auth", "AAAA"),
        ("bad_message", "auth", "keys/auth", "not base64 of 16 bytes"),
    ] {
        let answer = ada.request(changed(field, value)).await;
        assert!(
            answer["code"] == code && answer["message"].to_string().contains(cause),
            "{value}: {answer}"
        );
    }
    ada.ok(changed("endpoint", &of_length(2048))).await;
    ada.ok(changed("keys/auth", &BASE64_STANDARD.encode([0xfb; 16]))).await;
    server
        .connect()
        .await
        .refused("hello_first", changed("endpoint", "https://push.example/a"))
        .await;
}

#[tokio::test]
async fn a_service_that_was_taken_off_the_list_is_no_longer_posted_to() {
    let service = PushService::start().await;
    let server = TestServer::one_process(&service.flags().each_ref().map(String::as_str), &[]);
    let mut scene = Scene::on(service, server).await;
    scene.server.flags.retain(|flag| !flag.starts_with("--push-host"));
    scene.server.restart();
    scene.ada = back(&scene.server, &scene.ada).await;
    scene.challenge().await;
    scene.counts("not_allowed", 1).await;
    assert!(scene.service.is_idle());
}

#[tokio::test]
async fn a_certificate_is_checked_and_ssl_cert_file_can_vouch_for_it() {
    for is_vouched_for in [true, false] {
        let (service, stranger) = (PushService::start().await, PushService::start().await);
        let roots = if is_vouched_for { &service } else { &stranger }.certificate();
        let server = TestServer::exactly(&[&service.flags()[0]], &[("SSL_CERT_FILE", roots)]);
        let mut scene = Scene::on(service, server).await;
        let game = scene.challenge().await;
        if is_vouched_for {
            scene.tells("challenge", &game).await;
        } else {
            reaches(&scene.server, "push_retries_total", 1).await;
            assert!(scene.service.is_idle());
        }
    }
}

#[test]
fn a_bad_setting_stops_the_start_and_is_named() {
    let empty = tempfile::NamedTempFile::new().unwrap();
    for (flag, value, cause) in [
        ("--push-host", "push.example/path", "HOST"),
        ("--push-contact", "ada@localhost", "Apple"),
        ("--push-ca-cert", empty.path().to_str().unwrap(), "no certificate"),
        ("--push-ca-cert", "no-such-file.pem", "no-such-file.pem"),
    ] {
        let mut server = TestServer::stopped(BINARY, &[flag, value], &[]);
        assert!(server.try_start().is_err() && server.log().contains(cause), "{}", server.log());
    }
}

#[tokio::test]
async fn a_subscription_ends_on_404_or_410_and_on_no_other_refusal() {
    let mut scene = Scene::new().await;
    let ending = [(404, scene.service.browser("lost")), (410, scene.service.browser("expired"))];
    scene.visit(&ending.each_ref().map(|(_, browser)| browser.notify())).await;
    scene.challenge().await;
    for _ in 0..3 {
        let post = scene.service.next().await;
        let status = ending.iter().find(|(_, browser)| browser.is_meant_by(&post));
        post.answer(status.map_or(403, |(status, _)| *status), &[]);
    }
    scene.counts("gone", 2).await;
    scene.counts("refused", 1).await;

    scene.server.restart();
    scene.ada = back(&scene.server, &scene.ada).await;
    let game = scene.challenge().await;
    scene.tells("challenge", &game).await;
    reaches(&scene.server, "pushes_waiting", 0).await;
    assert!(scene.service.is_idle());
}

#[tokio::test]
async fn no_redirect_is_followed() {
    let mut scene = Scene::new().await;
    let elsewhere = scene.service.browser("elsewhere").endpoint;
    for (done, status) in (1..).zip([301, 302, 303, 307, 308]) {
        scene.challenge().await;
        let post = scene.service.next().await;
        assert!(scene.browser.is_meant_by(&post));
        post.answer(status, &[("location", &elsewhere)]);
        scene.counts("refused", done).await;
        assert!(scene.service.is_idle());
    }
}

#[tokio::test]
async fn a_429_pauses_the_whole_service_for_the_seconds_or_until_the_date_that_it_names() {
    // Longer than the wait when none is named.
    const PAUSE: Duration = Duration::from_secs(4);
    let mut scene = Scene::new().await;
    let other_browser = scene.service.browser("other");
    let other = absentee(&scene.server, &mut scene.ada, &[&other_browser]).await;
    for (round, as_date) in (1..).zip([false, true]) {
        let game = scene.challenge().await;
        let post = scene.service.next().await;
        let (asked, now) = (Instant::now(), SystemTime::now());
        let until = if as_date {
            httpdate::fmt_http_date(now + PAUSE)
        } else {
            PAUSE.as_secs().to_string()
        };
        post.answer(429, &[("retry-after", &until), ("date", &httpdate::fmt_http_date(now))]);
        reaches(&scene.server, "push_retries_total", round).await;
        challenge(&mut scene.ada, other.id(), json!({})).await;

        let mut posts = [scene.service.next().await, scene.service.next().await];
        assert!(posts.iter().all(|post| post.arrived >= asked + PAUSE));
        posts.sort_by_key(|post| other_browser.is_meant_by(post));
        assert_eq!(scene.browser.read(&posts[0])["game"], game["game"]);
        assert_eq!(other_browser.read(&posts[1])["kind"], "challenge");
    }
}

#[tokio::test]
async fn after_a_failure_only_the_newest_of_a_game_is_sent_under_the_same_topic() {
    let mut scene = Scene::new().await;
    let game = scene.challenge().await;
    let first = scene.service.next().await;
    let topic = first.header("topic").to_owned();
    scene.visit(&[about("join", &game)]).await;
    let playing = sees(&mut scene.ada, &game, "playing").await;
    scene.ada.ok(move_in(&playing, 4)).await;
    scene.counts("replaced", 1).await;
    first.answer(500, &[]);

    let second = scene.service.next().await;
    assert!(scene.browser.read(&second)["kind"] == "turn" && second.header("topic") == topic);
    drop(second);
    reaches(&scene.server, "pushes_waiting", 0).await;
    assert!(scene.service.is_idle());
}

#[tokio::test]
async fn a_message_that_waits_is_not_sent_to_a_player_who_was_forgotten_meanwhile() {
    let mut scene = Scene::new().await;
    scene.challenge().await;
    let post = scene.service.next().await;
    back(&scene.server, &scene.bob).await.ok(json!({ "type": "forget" })).await;
    post.answer(503, &[]);
    scene.counts("unsubscribed", 1).await;
    assert!(scene.service.is_idle());
}

#[tokio::test]
async fn a_service_that_hangs_gets_16_posts_at_once_and_holds_up_no_other_and_no_move() {
    let (mut hanging, service) = (PushService::start().await, PushService::start().await);
    let flags = [&hanging.flags()[..], &service.flags()[..1]].concat();
    let flags: Vec<_> = flags.iter().map(String::as_str).collect();
    let server = TestServer::exactly(&flags, &[("SSL_CERT_FILE", service.certificate())]);
    let mut scene = Scene::on(service, server).await;
    let browsers: Vec<_> = (0..10).map(|n| hanging.browser(&n.to_string())).collect();
    let stuck = absentee(&scene.server, &mut scene.ada, &Vec::from_iter(&browsers)).await;
    let mut table = pair(&scene.server, json!({})).await;

    let began = Instant::now();
    for _ in 0..2 {
        challenge(&mut scene.ada, stuck.id(), json!({})).await;
    }
    let mut unanswered = Vec::new();
    while unanswered.len() < 16 {
        unanswered.push(hanging.next().await);
    }
    table.play(&X_WINS).await;
    let game = scene.challenge().await;
    scene.tells("challenge", &game).await;
    // No post has been given up on, so none of that waited for one.
    reaches(&scene.server, "push_retries_total", 0).await;
    assert!(hanging.next().await.arrived >= began + Duration::from_secs(10));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn posts_are_made_on_a_thread_that_starts_with_the_first() {
    let service = PushService::start().await;
    let server = TestServer::one_process(&service.flags().each_ref().map(String::as_str), &[]);
    let mut scene = Scene::on(service, server).await;
    let threads = format!("/proc/{}/task", scene.server.pid());
    let has_thread = || {
        let name = |thread: std::fs::DirEntry| std::fs::read_to_string(thread.path().join("comm"));
        std::fs::read_dir(&threads).unwrap().flatten().flat_map(name).any(|name| name == "push\n")
    };
    assert!(!has_thread());
    let game = scene.challenge().await;
    scene.tells("challenge", &game).await;
    assert!(has_thread());
}

#[tokio::test]
async fn no_endpoint_is_logged_whatever_the_answer() {
    let mut scene = Scene::with(&["--log", "trace"]).await;
    scene.challenge().await;
    for status in [429, 400] {
        scene.service.next().await.answer(status, &[("retry-after", "1")]);
    }
    scene.challenge().await;
    for status in [500, 410] {
        scene.service.next().await.answer(status, &[]);
    }
    scene.counts("gone", 1).await;
    let mut elsewhere = scene.browser.notify();
    elsewhere["subscription"]["endpoint"] = json!("https://push.example/secret-of-bob");
    scene.ada.refused("not_allowed", elsewhere).await;
    scene.server.kill();
    let log = scene.server.log();
    assert!(log.contains("a push service refused") && !log.contains("secret-of-bob"), "{log}");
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
