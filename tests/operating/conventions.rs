//! What hosting platforms and other sites expect of a server.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{TestServer, noughts, request};

#[test]
fn port_is_listened_on_unless_a_flag_says_otherwise() {
    let home = tempfile::tempdir().unwrap();
    let first_line = |port: &str, flags: &[&str]| {
        let mut serve = noughts(home.path());
        serve.arg("serve").args(flags).env("PORT", port).stderr(Stdio::null());
        let mut server = serve.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(server.stdout.take().unwrap()).lines().next();
        server.kill().and_then(|()| server.wait()).unwrap();
        line.unwrap().unwrap()
    };
    assert!(first_line(" 0 ", &[]).starts_with("listening on http://0.0.0.0:"));
    assert!(first_line("web", &["--listen", "0"]).starts_with("listening on http://127.0.0.1:"));
    let refused = noughts(home.path()).arg("serve").env("PORT", "web").output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains(r#"PORT is "web""#), "{refused:?}");
}

#[tokio::test]
async fn other_sites_may_use_the_api_but_not_the_routes_of_the_servers_own_page() {
    let server = TestServer::start();
    let asking = [("origin", "https://a.example"), ("access-control-request-method", "POST")];
    for (method, path, status, allowed) in [
        ("GET", "/api/leaderboard", 200, "*"),
        ("GET", "/api/games/000000000000", 404, "*"),
        ("OPTIONS", "/api/records", 204, "*"),
        ("OPTIONS", "/api/handover/qr", 405, ""),
        ("OPTIONS", "/api/keys/a/cookie", 405, ""),
        ("GET", "/metrics", 200, ""),
    ] {
        let answer = request(server.addr, method, path, &asking, Vec::new()).await;
        let seen = (answer.status, answer.header("access-control-allow-origin"));
        assert_eq!(seen, (status, allowed), "{method} {path}");
        assert_eq!(answer.header("access-control-allow-credentials"), "");
    }
}

#[tokio::test]
async fn metrics_are_not_given_through_a_proxy_whether_it_is_trusted_or_not() {
    for flags in [&[][..], &["--trusted-proxy", "127.0.0.1"]] {
        let server = TestServer::with(flags);
        let proxied = [("x-forwarded-for", "10.0.0.1")];
        request(server.addr, "GET", "/metrics", &proxied, Vec::new()).await.expect(403, "error");
        assert_eq!(server.get("/metrics").await.status, 200);
    }
}
