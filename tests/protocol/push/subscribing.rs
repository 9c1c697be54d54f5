//! Which subscriptions and services are taken, and the operator's settings.

use super::*;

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
