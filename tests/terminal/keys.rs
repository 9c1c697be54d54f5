//! A player is never lost, and their key goes nowhere but home.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpListener;

use serde_json::json;

use crate::lines::{Computer, Lines};
use crate::stand_in::StandIn;
use crate::support::{Proxy, TestServer};

fn profile(computer: &Computer) -> String {
    fs::read_to_string(computer.home.path().join("client/profile.json")).unwrap()
}

#[test]
fn a_player_is_back_by_themselves_after_a_start_on_the_wrong_data() {
    let (operator, mut computer) = (Computer::alone(), Computer::alone());
    let serve = |listen: &str, data| {
        let mut serve = operator.start(&format!("serve --listen {listen} --data {data}"));
        (serve.expect("listening on http://"), serve)
    };
    let (address, right) = serve("127.0.0.1:0", "right");
    computer.server = Some(address.clone());
    let mut ada = computer.start("play --bot easy --name Ada");
    let game = ada.expect("Game ");
    drop(right);
    let (_, wrong) = serve(&address, "wrong");
    ada.expect("Your key is kept");
    ada.expect("Lobby:");
    drop(wrong);
    let (_, _right) = serve(&address, "right");
    ada.expect("you are back as yourself");
    ada.send("resume").expect(&game);
    ada.finish();
    computer.run("", "").shows(&["You are Ada", &game]);
}

#[test]
fn games_tries_the_kept_key_and_then_its_stand_in() {
    let server = TestServer::start();
    let (desk, laptop, friend) =
        (Computer::using(&server), Computer::using(&server), Computer::using(&server));
    desk.run("--name Ada", "").shows(&[]);
    laptop.run("identity import", desk.run("identity export", "").out).shows(&["now Ada"]);
    laptop.run("identity delete --yes", "").shows(&["Ada is deleted"]);
    desk.run("games", "").fails("Your key is not known to");

    let code =
        desk.run("play --days 1", "").shows(&["Your key is kept"]).word_after("Invite code: ");
    friend.run(&format!("join {code} --name Bob"), "").shows(&[]);
    let saved = profile(&desk);
    desk.run("games", "").shows(&["\tmove\tBob\t"]);
    assert_eq!(profile(&desk), saved);
}

#[test]
fn a_deleted_players_name_does_not_come_back_from_a_client_that_was_cut_off() {
    let server = TestServer::start();
    let proxy = Proxy::to(server.addr);
    let desk = Computer { server: Some(proxy.addr.to_string()), ..Computer::alone() };
    let laptop = Computer::using(&server);
    desk.run("--name Ada", "").shows(&[]);
    laptop.run("identity import", desk.run("identity export", "").out).shows(&["now Ada"]);
    let mut ada = desk.start("--name Ada");
    ada.expect("Lobby:");
    proxy.stall();
    proxy.cut();
    ada.expect("Reconnecting");
    laptop.run("identity delete --yes", "").shows(&["Ada is deleted"]);
    proxy.resume();
    ada.expect("no longer knows you");
    let seen = laptop.run("who", "").shows(&["(online)"]);
    assert!(!seen.out.contains("Ada"), "{seen:?}");
}

#[test]
fn a_link_works_once_and_the_player_whom_it_displaces_is_kept() {
    let server = TestServer::start();
    let (desk, laptop) = (Computer::using(&server), Computer::using(&server));
    desk.run("--name Ada", "").shows(&[]);
    let game = laptop.run("play --days 1 --name Ada", "").word_after("Game ");
    let link = desk.run("identity link", "").shows(&[]).out;
    let imported =
        laptop.run("identity import", format!("Use <{}>.\r\n", link.trim())).shows(&["now Ada"]);
    assert!(imported.err.contains("with 1 unfinished game. That key is kept"), "{imported:?}");
    assert!(!laptop.run("", "").out.contains("Your games"));
    let back = imported.err.split('`').nth(1).unwrap().trim_start_matches("noughts ");
    laptop.run(back, "resume\n").shows(&[&game]);

    laptop.start("who").send(link.trim()).expect("You are signed in as Ada.");
    laptop.run(&format!("join {link}"), "").shows(&["You are signed in as Ada."]);
    let stranger = Computer::alone();
    stranger.run(&format!("join {link}"), "").fails("has been used");
    stranger.run(&format!("join {}", &link[..link.len() - 4]), "").fails("not whole");
}

#[test]
fn a_key_goes_to_no_other_scheme_host_port_or_path_and_follows_no_redirect() {
    let server = StandIn::start(Vec::new());
    let (computer, here) = (&server.computer, server.computer.server.as_deref().unwrap());
    let (host, port) = here.split_once(':').unwrap();
    let redirector = TcpListener::bind("127.0.0.1:0").unwrap();
    let redirecting = format!("localhost:{}", redirector.local_addr().unwrap().port());
    let key = "b0b000000000111111111111222222222222";
    let issuers = [
        format!("https://localhost:{port}"),
        format!("http://noughts.example:{port}"),
        format!("http://localhost:{port}/ttt"),
        format!("http://{redirecting}"),
        "local".into(),
    ];
    let players = issuers.map(|server| json!({"server": server, "name": "Bob", "token": key}));
    fs::create_dir(computer.home.path().join("client")).unwrap();
    let saved = json!({"version": 1, "players": players}).to_string();
    fs::write(computer.home.path().join("client/profile.json"), saved).unwrap();

    let answer = format!(
        "HTTP/1.1 307 Moved\r\nLocation: ws://{host}:{port}/ws\r\nContent-Length: 0\r\n\r\n"
    );
    std::thread::spawn(move || {
        let (mut stream, _) = redirector.accept().unwrap();
        assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
        stream.write_all(answer.as_bytes()).unwrap();
    });
    Lines::start(computer.home.path(), &["--server", &redirecting]).finish().fails("307");

    let _client = computer.start("--name Bob");
    assert_eq!(server.accept().hears("hello").get("token"), None);
}

#[test]
fn the_fallback_to_this_computers_server_is_another_player_and_costs_no_key() {
    let mut server = TestServer::start();
    let mut computer = Computer::using(&server);
    computer.run("--name Ada", "").shows(&[]);
    computer.server = None;
    let key = computer.run("identity export", "").shows(&[]).out;
    server.kill();
    let local = computer.run("", "").shows(&["The last server is down"]);
    // A key that had been tried there would have been refused, and that is always said.
    assert!(!local.out.contains("no longer knows you") && !profile(&computer).contains("refused"));
    computer.run("identity import", &key).fails("Cannot reach");
    assert_eq!(profile(&computer).matches(key.trim()).count(), 1);
}

#[test]
fn a_second_window_is_the_same_player_unless_it_takes_the_first_ones_invite() {
    let server = TestServer::start();
    let desk = Computer::using(&server);
    let mut first = desk.start("play --private --name Ada");
    let code = first.expect("Invite code: ");
    for command in ["", "--name Ada", "who"] {
        desk.run(command, "").shows(&["You are Ada on"]);
    }
    assert_eq!(profile(&desk).matches("token").count(), 1);

    let second = desk.run(&format!("join {code}"), "").shows(&["Ada is open in another window"]);
    first.expect("Your move (X).");
    let same = second.out.split('`').find(|part| part.starts_with("--name")).unwrap();
    desk.run(same, "").shows(&["X: Ada (you)"]);
}

#[test]
fn a_deletion_names_the_games_in_its_way_before_it_asks() {
    let server = TestServer::start();
    let (desk, friend) = (Computer::using(&server), Computer::using(&server));
    let invited = desk.run("play --days 1 --name Ada", "");
    let (game, code) = (invited.word_after("Game "), invited.word_after("Invite code: "));
    friend.run(&format!("join {code} --name Bob"), "").shows(&[]);
    desk.run("identity delete", "no\n").fails(&format!("You are playing Bob (game {game})."));
}

#[test]
fn a_deletion_that_is_cut_off_is_settled_by_whether_the_key_still_works() {
    for worked in [true, false] {
        let server = StandIn::start(Vec::new());
        let mut first = server.computer.start("");
        let _peer = server.welcome();
        first.expect("You are Ada");
        drop(first);

        let deleting = server.computer.start("identity delete --yes");
        let _checking = server.welcome();
        server.welcome().hears("forget");
        if worked {
            let mut peer = server.accept();
            peer.hears("hello");
            peer.says(json!({"type": "error", "code": "bad_token", "message": "Unknown."}));
            deleting.finish().shows(&["Ada is deleted"]);
        } else {
            let _peer = server.welcome();
            assert_eq!(deleting.finish().code, Some(1));
        }
        assert_eq!(profile(&server.computer).contains("Ada"), !worked);
    }
}
