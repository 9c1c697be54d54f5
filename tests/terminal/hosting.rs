//! `noughts host` without a tunnel. `.ci/suites/tunnel` covers the real address and the usual port.

use std::net::TcpListener;

use crate::lines::Computer;

const HOST: &str = "host --listen 127.0.0.1:0 --name Ada";

fn address_in(link: &str) -> &str {
    link.split('/').nth(2).unwrap()
}

fn code_in(link: &str) -> &str {
    link.split_once("/join/").unwrap().1
}

#[test]
fn a_friend_joins_by_the_link_and_the_game_outlives_the_host() {
    let (home, away) = (Computer::alone(), Computer::alone());
    let mut ada = home.start(HOST);
    let link = ada.link();
    ada.expect("This link works on this computer only.");
    let mut bob = away.start(&format!("join <{}/?from=chat>. --name Bob", link.to_lowercase()));
    ada.send("a1");
    bob.send("a2");
    ada.expect("Last move: O a2.");
    let ended = ada.finish().shows(&[]);
    assert_eq!((ended.out.contains("INFO"), ended.err.as_str()), (false, ""));
    let log = std::fs::read_to_string(home.home.path().join("server/host.log")).unwrap();
    assert!(log.contains(address_in(&link)), "{log}");

    bob.expect("The server has stopped.");
    let mut ada = home.start(HOST);
    bob.expect("Connected again.");
    ada.send("b1\nc1");
    bob.send("b2").expect("Ada wins.");
    ada.expect("You win!");
}

#[test]
fn the_same_command_keeps_the_link_even_after_a_crash_and_other_terms_make_another() {
    let home = Computer::alone();
    let command = format!("{HOST} --variant ultimate --clock 3+2");
    let link = home.start(&command).link();
    assert_eq!(home.start(&command).link(), link);
    assert_eq!(home.start(HOST).link(), link);

    let mut other = home.start(&format!("{HOST} --variant gomoku"));
    other.expect("gomoku");
    assert_ne!(code_in(&other.link()), code_in(&link));
}

#[test]
fn a_taken_port_is_passed_over_unless_it_was_asked_for() {
    let home = Computer::alone();
    let before = home.start(HOST).link();
    let _taken = TcpListener::bind(address_in(&before)).unwrap();

    let asked = format!("host --listen {}", address_in(&before));
    home.run(&asked, "").fails("choose another address");

    let mut ada = home.start(HOST);
    let base = ada.expect("New address: ");
    let after = ada.link();
    assert_eq!(after, format!("{base}/join/{}", code_in(&before)));
    assert_ne!(address_in(&after), address_in(&before));
    Computer::alone().run(&format!("join {after}"), "").shows(&["Ada (X) to move."]);
}

#[test]
fn a_guest_is_signed_in_again_at_a_new_address_and_led_to_their_game() {
    let (home, away) = (Computer::alone(), Computer::alone());
    let mut ada = home.start(HOST);
    let before = ada.link();
    let mut bob = away.start(&format!("join {before} --name Bob"));
    ada.send("a1");
    bob.send("a2");
    ada.expect("Last move: O a2.");
    drop((bob, ada));
    let _taken = TcpListener::bind(address_in(&before)).unwrap();

    let mut ada = home.start(HOST);
    let base = ada.expect("New address: ");
    let link = ada.send("link").expect("Sign Bob in again:\n");
    assert!(link.starts_with(&format!("{base}/game/")), "{link}");
    let mut bob = away.start(&format!("join {link}"));
    bob.expect("O: Bob (you)");
    ada.send("back\nb1\nc1");
    bob.send("b2").expect("Ada wins.");
    bob.finish();

    ada.send("who").expect("you have met");
    let link = ada.send("link 1").expect("Sign Bob in again:\n");
    assert!(link.starts_with(&format!("{base}/#handover=")), "{link}");
    Computer::alone().run(&format!("join {link}"), "").shows(&["You are Bob"]);
    let log = std::fs::read_to_string(home.home.path().join("server/host.log")).unwrap();
    assert!(!log.contains(link.split_once('=').unwrap().1));
}

#[test]
fn a_second_host_takes_a_spare_folder_unless_one_was_named() {
    let home = Computer::alone();
    let mut first = home.start(HOST);
    let link = first.link();
    home.run(&format!("{HOST} --data server"), "").fails("choose another --data");

    let mut second = home.start(HOST);
    second.expect("this game is kept in `server-2`");
    assert_ne!(address_in(&second.link()), address_in(&link));
}

#[test]
fn a_public_url_starts_the_link() {
    let command = format!("{HOST} --public-url https://noughts.example/ttt/");
    let link = Computer::alone().start(&command).link();
    assert_eq!(link, format!("https://noughts.example/ttt/join/{}", code_in(&link)));
}

#[cfg(unix)]
#[test]
fn the_full_screen_shows_the_link_with_its_code_and_asks_before_it_stops() {
    let (home, away) = (Computer::alone(), Computer::alone());
    let mut ada = crate::pty::Terminal::start(&home, HOST);
    ada.sees("cancel the game");
    ada.sees("█ █▀▀▀█ █");
    let link = format!("http://{}", ada.sees("http://").trim());
    let mut bob = away.start(&format!("join {link} --name Bob"));
    ada.sees("Your move (X).");
    ada.press("q").sees("Stop hosting?");
    ada.press("y").sees("Hosting has stopped.");
    ada.ends_with(0);
    bob.expect("The server has stopped.");
}

#[cfg(unix)]
#[test]
fn a_link_wider_than_the_window_is_copied_in_one_piece() {
    let (home, base) =
        (Computer::alone(), format!("https://{}.example", "long-".repeat(12) + "name"));
    let mut ada = crate::pty::Terminal::start(&home, &format!("{HOST} --public-url {base}"));
    let code = ada.sees("Invite code: ");
    let link = format!("{base}/join/{}", code.trim());
    ada.until(&link, |screen| screen.contents().contains(&link).then_some(()));
}
