//! A key is a player, and the host key stays with the data.

use crate::lines::Computer;
use crate::support::{Database, TestServer};
use crate::visitor::{FLAGS, Visitor, fingerprint, port, restart, serve};

#[test]
fn each_kind_of_key_is_its_player_across_a_crash_whatever_the_user_name() {
    let mut server = serve();
    let visitors = [("ed25519", "Ada"), ("rsa", "Bob"), ("ecdsa", "Cy")].map(|(kind, user)| {
        let visitor = Visitor::keyless(&server, user).with_key(kind);
        let played = visitor.run("play --bot easy --mark x", "b2");
        assert_eq!(visitor.trusted(), fingerprint(&server));
        (played.shows(&[&format!("You are {user}")]).word_after("Game "), visitor)
    });
    let port = restart(&mut server);
    for (game, visitor) in visitors {
        let name = format!("You are {}", visitor.user);
        Visitor { user: "root", port, ..visitor }.run("", "").shows(&[&name, &game]);
    }
    assert_ne!(fingerprint(&serve()), fingerprint(&server));
}

#[test]
fn without_a_key_each_visit_is_a_new_guest_and_nothing_is_asked() {
    let server = serve();
    let ada = Visitor::keyless(&server, "Ada");
    let game = ada
        .run("play --bot easy --mark x", "b2")
        .shows(&["You are Ada", "You are a guest"])
        .word_after("Game ");
    assert!(!ada.run("", "").shows(&["Lobby"]).out.contains(&game));

    let guest = Visitor { user: "guest", ..Visitor::new(&server, "") };
    let played = guest.spawn("ssh", &["-oBatchMode=yes"], "play --bot easy --mark x").finish();
    let game = played.shows(&["Your move"]).word_after("Game ");
    assert!(!guest.run("", "").shows(&["Lobby"]).out.contains(&game));

    let flags = ["-oPreferredAuthentications=password"];
    let refused = ada.spawn("ssh", &flags, "").finish();
    assert!(refused.err.contains("denied (publickey,keyboard-interactive)"), "{refused:?}");
}

#[test]
fn a_public_key_without_its_secret_is_not_that_player() {
    let server = serve();
    let (ada, other) = (Visitor::new(&server, "Ada"), Visitor::keyless(&server, "Eve"));
    ada.run("", "").shows(&["You are Ada"]);
    std::fs::copy(ada.file("key.pub"), other.file("key")).unwrap();
    other.run("", "").shows(&["You are Eve"]);
}

#[test]
fn a_handover_code_joins_the_key_to_a_player_and_says_the_way_back() {
    let server = serve();
    let (desk, visitor) = (Computer::using(&server), Visitor::new(&server, "pi"));
    let game = visitor.run("play --days 1", "").shows(&["You are pi"]).word_after("Game ");
    desk.run("--name Ada", "").shows(&[]);
    let link = desk.run("identity link", "").shows(&[]).out;
    let code = link.trim().split_once("#handover=").unwrap().1;

    let joined = visitor.run(&format!("join {code}"), "").shows(&["signed in as Ada"]);
    visitor.run("", "").shows(&["You are Ada"]);
    Visitor::new(&server, "Eve").run(&format!("join {code}"), "").fails("has been used");
    let way_back = joined.err.split('`').nth(1).unwrap().split_once("127.0.0.1 ").unwrap().1;
    visitor.run(way_back, "").shows(&["signed in as pi"]);
    visitor.run("", "resume").shows(&["You are pi", &game]);
    assert!(!server.log().contains(code));

    let link = visitor.run("identity link", "").shows(&[]).out;
    Computer::alone().run(&format!("join {link}"), "").shows(&["signed in as pi"]);
}

#[test]
fn a_deleted_players_key_starts_afresh() {
    let server = serve();
    let visitor = Visitor::new(&server, "Ada");
    visitor.run("", "").shows(&["You are Ada"]);
    visitor.run("identity delete", "yes").shows(&["Ada is deleted"]);
    let visitor = Visitor { user: "Bob", ..visitor };
    visitor.run("", "").shows(&["You are Bob"]);
    Visitor { user: "Cy", ..visitor }.run("", "").shows(&["You are Bob"]);
}

#[test]
fn every_node_has_the_same_host_key_and_knows_the_same_keys() {
    let database = Database::empty();
    let url = database.url();
    let flags = [&FLAGS[..], &["--database", &url]].concat();
    let nodes = [(); 2].map(|()| TestServer::one_process(&flags, &[]));
    assert_eq!(fingerprint(&nodes[0]), fingerprint(&nodes[1]));
    let ada = Visitor::new(&nodes[0], "Ada");
    let game = ada.run("play --bot easy --mark x", "b2").shows(&[]).word_after("Game ");
    let ada = Visitor { user: "Bob", port: port(&nodes[1]), ..ada };
    ada.run("", "resign").shows(&["You are Ada", &game]);
    ada.run("identity delete --yes", "").shows(&["Ada is deleted"]);
    assert_eq!(database.query("SELECT count(*) FROM ssh_keys"), "0");
}
