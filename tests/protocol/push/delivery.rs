//! What follows from a service's answer, or from none.

use super::*;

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
