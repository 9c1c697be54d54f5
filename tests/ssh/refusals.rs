//! A visitor gets the game and nothing else of the machine.

use std::io::Read;
use std::net::{TcpListener, TcpStream};

use crate::lines::Computer;
use crate::support::{PATIENCE, TestServer};
use crate::visitor::{FLAGS, Visitor, port, serve};

#[test]
fn there_is_no_shell_engine_or_other_server() {
    let server = serve();
    let (ada, other) = (Visitor::new(&server, "Ada"), TcpListener::bind("127.0.0.1:0").unwrap());
    let (mark, elsewhere) = (ada.file("mark"), other.local_addr().unwrap());
    let touch = format!("touch {}", mark.display());
    for command in [&touch, "sh", "serve", "host", "ban 192.0.2.1", "backup x", "scp -t ."] {
        let refused = ada.run(command, "");
        assert!(refused.code == Some(2) && refused.err.contains("Usage"), "{refused:?}");
    }
    ada.run(&format!("play --engine '{touch}'"), "").fails("--engine is not available");
    ada.run(&format!("--server {elsewhere}"), "").fails("--server is not available");
    ada.run("--ca-cert x", "").fails("--ca-cert is not available");
    ada.run(&format!("who {}", "a".repeat(3000)), "").fails("at most 2048 bytes");
    ada.run("identity export", "").fails("no key to export");

    let link = format!("http://{elsewhere}/join/K7M2-QX9A");
    assert_eq!(ada.run(&format!("join {link}"), "").code, Some(1));
    ada.run("", &format!("join {link}"));
    other.set_nonblocking(true).unwrap();
    assert!(other.accept().is_err() && !mark.exists());
}

#[test]
fn no_file_is_read_or_written() {
    let server = serve();
    let (ada, desk) = (Visitor::new(&server, "Ada"), Computer::using(&server));
    let game = desk.run("play --bot easy --mark x", "b2\nresign\n").word_after("Game ");
    let (record, copy) = (desk.home.path().join("game.txt"), ada.file("copy.txt"));
    desk.run(&format!("replay {game} --save {}", record.display()), "").shows(&[]);

    for command in ["replay", "review", "analyse", "replay --game 1"] {
        ada.run(&format!("{command} {}", record.display()), "").fails("not a game's id or link");
    }
    let save = format!("save {}", copy.display());
    ada.run(&format!("replay {game} --{save}"), "").fails("--save is not available");
    let typed = ada.run(&format!("replay {game}"), &save);
    let offered = format!("no file is saved. Get it from {}/api/games/{game}.txt", server.url());
    assert!(typed.err.contains(&offered), "{typed:?}");
    let mut screen = ada.terminal(&format!("replay {game}"));
    screen.sees("w save");
    screen.press("w").sees("Get it from");
    assert!(!copy.exists());
    ada.run(&format!("review {game}"), "").shows(&["X b2: best"]);
}

#[test]
fn the_servers_environment_is_neither_used_nor_shown() {
    let server = TestServer::exactly(&FLAGS, &[("NOUGHTS_SERVER", "inner.example")]);
    let ada = Visitor::new(&server, "Ada");
    let help = ada.run("play --help", "").shows(&["--bot"]).out;
    assert!(
        ["inner.example", "--engine", "--server"].iter().all(|it| !help.contains(it)),
        "{help}"
    );
    ada.spawn("ssh", &["-T", "-oSetEnv=NOUGHTS_NAME=Eve"], "").finish().shows(&["You are Ada"]);
}

#[test]
fn nothing_is_forwarded_and_there_is_no_subsystem() {
    let server = serve();
    let ada = Visitor::new(&server, "Ada");
    let (web, socket) = (server.addr.to_string(), ada.file("socket").display().to_string());
    let (by_port, by_socket) = (format!("0:{web}"), format!("{socket}:{web}"));
    for (flags, why) in [
        (["-W", &web], "forwarding failed"),
        (["-R", &by_port], "forwarding failed"),
        (["-R", &by_socket], "forwarding failed"),
        (["-s", "-T"], "subsystem request failed"),
    ] {
        let flags = [&flags[..], &["-oExitOnForwardFailure=yes"]].concat();
        let refused = ada.spawn("ssh", &flags, "sftp").until_exit();
        assert!(refused.code == Some(255) && refused.err.contains(why), "{flags:?}: {refused:?}");
    }
    assert_eq!(ada.spawn("sftp", &[], "").until_exit().code, Some(255));
}

#[test]
fn a_ban_ends_a_visit_and_keeps_its_player_or_address_out() {
    let server = serve();
    let (ada, bob) = (Visitor::new(&server, "Ada"), Visitor::new(&server, "Bob"));
    ada.run("", "").shows(&["You are Ada"]);
    server.operate(&["ban", "Ada"]).unwrap();
    ada.run("", "").fails("banned");

    let mut playing = bob.terminal("play --bot easy --mark x");
    playing.sees("Your move");
    server.operate(&["ban", "127.0.0.1"]).unwrap();
    playing.sees("banned");
    playing.ends_with(1);
    let refused = bob.run("", "");
    assert!(refused.code == Some(255) && refused.err.contains("banned"), "{refused:?}");
}

#[test]
fn an_address_has_only_so_many_connections_and_silent_ones_are_closed() {
    let server = TestServer::exactly(&[&FLAGS[..], &["--people-per-address", "1"]].concat(), &[]);
    let ada = Visitor::new(&server, "Ada");
    let silent = [(); 12].map(|()| {
        let mut stream = TcpStream::connect(port(&server)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.read_exact(&mut [0; 4]).unwrap();
        stream
    });
    let refused = ada.run("", "");
    assert!(refused.code == Some(255) && refused.err.contains("connections"), "{refused:?}");
    for mut stream in silent {
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    ada.run("", "").shows(&["You are Ada"]);
}
