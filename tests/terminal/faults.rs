//! Restarts, dead links, and the ways of naming and securing a server.

use std::fs;

use crate::lines::{Computer, pair};
use crate::support::{Proxy, TestServer};

#[test]
fn players_and_a_spectator_carry_on_after_the_server_is_killed() {
    let mut server = TestServer::start();
    let computers = [(); 3].map(|()| Computer::using(&server));
    let (mut ada, mut bob) = pair(&computers[0], &computers[1]);
    let game = ada.send("show").expect("Game ").split(':').next().unwrap().to_owned();
    let mut cy = computers[2].start(&format!("watch {game}"));
    ada.send("a1");
    bob.send("a2");
    cy.expect("Last move: O a2.");

    server.kill();
    ada.expect("Reconnecting");
    ada.send("b1\nc1");
    bob.send("b2");
    server.restart();
    ada.expect("Connected again.");
    ada.expect("You win!");
    bob.expect("Ada wins.");
    cy.finish().shows(&["Ada wins."]);
}

#[test]
fn a_silent_link_is_noticed_and_the_lost_move_is_sent_again() {
    let server = TestServer::start();
    let proxy = Proxy::to(server.addr);
    let behind = Computer { server: Some(proxy.addr.to_string()), ..Computer::alone() };
    let other = Computer::using(&server);
    let (mut ada, mut bob) = pair(&behind, &other);
    proxy.stall();
    ada.send("b2").expect("The server has gone silent. Reconnecting");
    proxy.cut();
    proxy.resume();
    bob.expect("Last move: X b2.");
    ada.expect("Last move: X b2.");
}

#[test]
fn a_game_that_ended_while_the_link_was_down_shows_how() {
    let server = TestServer::start();
    let proxy = Proxy::to(server.addr);
    let behind = Computer { server: Some(proxy.addr.to_string()), ..Computer::alone() };
    let other = Computer::using(&server);
    let (mut ada, mut bob) = pair(&behind, &other);
    bob.send("a1");
    ada.send("b2").expect("Last move: O a1.");
    proxy.stall();
    proxy.cut();
    ada.expect("Reconnecting");
    bob.send("resign").expect("You resigned.");
    proxy.resume();
    ada.expect("You win! Bob resigned.");
}

#[test]
fn localhost_is_found_at_either_of_its_addresses() {
    let has_ipv6 = std::net::TcpListener::bind("[::1]:0").is_ok();
    for listen in ["127.0.0.1:0"].into_iter().chain(has_ipv6.then_some("[::1]:0")) {
        let (server, computer) = (TestServer::with(&["--listen", listen]), Computer::alone());
        let by_name = format!("--name Ada --server localhost:{}", server.addr.port());
        computer.run(&by_name, "").shows(&["Lobby:"]);
        computer.run(&format!("--server ws://{}/ws", server.addr), "").shows(&["You are Ada"]);
    }
}

#[test]
fn a_path_prefix_is_kept_for_the_socket_the_link_and_the_pages() {
    let server = TestServer::with(&["--public-url", "https://example.org/games/ttt"]);
    let computer =
        Computer { server: Some(format!("{}/games/ttt/", server.url())), ..Computer::alone() };
    computer.run("play --private", "").shows(&["https://example.org/games/ttt/join/"]);
    computer.run("profile", "").shows(&["No finished games"]);
}

#[test]
fn wss_works_and_a_bad_certificate_is_explained() {
    let computer = Computer::alone();
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let [cert, key] = ["cert.pem", "key.pem"].map(|name| computer.home.path().join(name));
    fs::write(&cert, made.cert.pem()).unwrap();
    fs::write(&key, made.signing_key.serialize_pem()).unwrap();
    let server = TestServer::with(&[
        "--tls-cert",
        cert.to_str().unwrap(),
        "--tls-key",
        key.to_str().unwrap(),
    ]);
    let port = server.addr.port();
    let run =
        |command: &str, input| computer.run(&command.replace("PORT", &port.to_string()), input);

    run("play --bot easy --server wss://localhost:PORT --ca-cert cert.pem", "b2\nresign\n")
        .shows(&["You resigned"]);
    run("profile --server https://localhost:PORT --ca-cert cert.pem", "").shows(&["lost"]);
    run("--server wss://localhost:PORT", "").fails("--ca-cert");
    run("--server wss://127.0.0.1:PORT --ca-cert cert.pem", "").fails("certificate is bad");
    run("--server wss://localhost:PORT --ca-cert key.pem", "").fails("holds none");
    run("--server localhost:PORT", "").fails("Cannot reach");
}

#[test]
fn a_certificate_as_openssl_req_makes_it_can_be_its_own_root() {
    let computer = Computer::alone();
    let file = |name| computer.home.path().join(name).to_str().unwrap().to_owned();
    for alternative_names in [vec!["localhost".to_owned()], vec![]] {
        let mut params = rcgen::CertificateParams::new(alternative_names).unwrap();
        params.distinguished_name.push(rcgen::DnType::CommonName, "localhost");
        params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
        for name in ["other.pem", "cert.pem"] {
            let key = rcgen::KeyPair::generate().unwrap();
            fs::write(file(name), params.self_signed(&key).unwrap().pem()).unwrap();
            fs::write(file("key.pem"), key.serialize_pem()).unwrap();
        }
        let server =
            TestServer::with(&["--tls-cert", &file("cert.pem"), "--tls-key", &file("key.pem")]);
        let run = |host: &str, root: &str| {
            computer.run(&format!("--server wss://{host}:{} {root}", server.addr.port()), "")
        };
        run("localhost", "--name Ada --ca-cert cert.pem").shows(&["Lobby:"]);
        run("localhost", "").fails("--ca-cert");
        run("localhost", "--ca-cert other.pem").fails("not signed by anyone");
        run("127.0.0.1", "--ca-cert cert.pem").fails("certificate is bad");
    }
}
