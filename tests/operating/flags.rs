//! Starting and stopping `noughts serve`.

use serde_json::json;

use crate::command;
use crate::support::{Table, TestServer, noughts};

#[test]
fn every_flag_is_also_a_variable() {
    let home = tempfile::tempdir().unwrap();
    let help = noughts(home.path()).args(["serve", "--help"]).output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    let flags = help.lines().filter_map(|line| line.trim().strip_prefix("--")?.split(' ').next());
    let flags: Vec<&str> = flags.collect();
    assert!(flags.contains(&"listen"), "{help}");
    for flag in flags {
        let variable = format!("[env: NOUGHTS_{}", flag.to_uppercase().replace('-', "_"));
        // A secret's value is not shown.
        assert!(
            ["=", "]"].iter().any(|end| help.contains(&format!("{variable}{end}"))),
            "{variable}"
        );
        assert!(
            include_str!("../../docs/operating.md").contains(&format!("`--{flag}")),
            "--{flag} is not in the manual"
        );
    }
}

#[tokio::test]
async fn variables_take_effect_and_flags_win() {
    let variables =
        [("NOUGHTS_NO_CHAT", "1"), ("NOUGHTS_BOT_AFTER", "2m"), ("NOUGHTS_NO_RATE_LIMITS", "no")];
    for (flags, wait) in [(&[][..], 120_000), (&["--bot-after", "1h"], 3_600_000)] {
        let server = TestServer::exactly(flags, &variables);
        let mut ada = server.player("Ada").await;
        assert_eq!(ada.welcome["no_chat"], true);
        ada.ok(json!({ "type": "seek" })).await;
        let left = ada.next("seeking").await["bot_in_ms"].as_u64().unwrap();
        assert!((wait - 60_000..=wait).contains(&left), "{left}");
    }
}

#[test]
fn a_start_that_fails_says_why() {
    let (server, other) = (TestServer::start(), tempfile::tempdir().unwrap());
    let serve = |flag, value| command(&["serve", flag, value], other.path());
    command(&["serve", "--listen", "0"], &server.data())
        .fails(1, "another server is using the data");
    assert_eq!(noughts_server::running_at(server.data()), Some(server.addr));
    let taken = server.addr.to_string();
    serve("--listen", &taken).fails(1, "another program is listening on");
    serve("--listen", "0.0.0.0").fails(2, "an address and a port");
    serve("--grace", "30").fails(2, "such as 500ms");
    serve("--public-url", "example.org").fails(2, "does not start with http");
    serve("--trusted-proxy", "nginx").fails(2, "expected an IP address");
}

#[cfg(unix)]
#[tokio::test]
async fn sigterm_closes_every_socket_with_1012_and_keeps_the_game() {
    let mut server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    let mut stranger = server.connect().await;
    let _idle = tokio::net::TcpStream::connect(server.addr).await.unwrap();
    table.play(&[4]).await;
    server.terminate();
    for client in [&mut table.x, &mut table.o, &mut stranger] {
        assert_eq!(client.closed().await, Some(1012));
    }
    assert!(server.wait_for_exit().success());
    assert_eq!(noughts_server::running_at(server.data()), None);
    server.restart();
    table.resume(&server).await;
    table.play(&[0]).await;
}
