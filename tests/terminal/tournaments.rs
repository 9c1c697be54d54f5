//! Tournaments, the wall and stepping back, on pipes and on the full screen.

use crate::lines::{Computer, Lines, pair};
#[cfg(unix)]
use crate::pty::Terminal;
use crate::support::TestServer;

const HOST: &str =
    "host --listen 127.0.0.1:0 --name Teacher --tournament Lunch --format round-robin";

fn wall_link(organiser: &mut Lines) -> String {
    organiser.expect("or `noughts watch`:\n")
}

#[test]
fn piped_entrants_play_a_round_robin_through_a_hosts_crash_and_exit_at_its_end() {
    let (school, home) = (Computer::alone(), [(); 3].map(|()| Computer::alone()));
    let mut teacher = school.start(HOST);
    let (link, wall) = (teacher.link(), wall_link(&mut teacher));
    let mut wall = home[2].start(&format!("watch --wall {wall} --spoken"));
    wall.expect("Tournament Lunch: round robin, classic, 1 minute each plus 2 seconds a move.");
    let mut ada = home[0].start(&format!("join {link} --name Ada"));
    ada.send("a1 b1 c1 a1 b1 c1").expect("You are in.");
    teacher.expect("A bot makes it even.");
    let mut bob = home[1].start(&format!("join {link} --name Bob"));
    teacher.expect("Each plays 2 games.");

    drop(teacher);
    let mut teacher = school.start(HOST);
    assert_eq!(teacher.link(), link);
    for client in [&mut ada, &mut bob, &mut wall] {
        client.expect("Connected again.");
    }
    teacher.send("begin");
    let bob_starts = bob.expect("\nX: ").starts_with("Bob");
    bob.expect("Tournament: Lunch");
    bob.expect("Make your first move within 30 s");
    wall.expect("In play: ");
    bob.send("a2 b2").send(if bob_starts { "a3" } else { "" });
    ada.expect("You win!");
    bob.expect("Standings: 1st Ada (2), 2nd Bob (0).");
    bob.send("resign");
    ada.expect("The tournament is over. You came 1st of 2, with 4 points.");
    assert_eq!(ada.until_exit().shows(&["1st place: Ada, 4 points."]).err, "");
    wall.finish().shows(&["Ada wins. Bob resigned.", "1st place: Ada"]);

    teacher.expect("2nd place: Bob, 0 points.");
    teacher.send("cross\nplayed bob\n1\nback\ncsv lunch.csv");
    teacher.finish().shows(&["Ada                       -  4", "games of Bob", "Move 0 of"]);
    let csv = std::fs::read_to_string(school.home.path().join("lunch.csv")).unwrap();
    assert!(csv.starts_with('\u{feff}') && csv.contains("Ada"), "{csv}");
}

#[cfg(unix)]
#[test]
fn an_arena_is_organised_entered_and_finished_on_the_full_screen() {
    let server = TestServer::start();
    let (office, desk) = (Computer::using(&server), Computer::alone());
    let mut ada = Terminal::start(&office, "--name Ada");
    ada.click("z  Organise a tournament").click("Enter make it");
    let id = ada.sees("/tournament/");
    let mut bob =
        Terminal::start(&desk, &format!("join {}/tournament/{}", server.url(), id.trim()));
    bob.sees("Arena of 20 min, classic 1+2.");
    bob.sees("Your name, for the others to see:");
    bob.press("Bob\r").sees("You are in.");
    ada.sees("A bot makes it even.");
    ada.press("b").sees("The bot's level");
    ada.press("easy\r").sees("Easy bot");
    ada.click("g begin").click("y yes");
    bob.sees("Tournament: Noughts Cup");
    ada.sees("0  playing");
    ada.press("w").sees("Easy bot    ");
    ada.click("Esc back").click("f finish").sees("The games in play are aborted");
    ada.click("y yes").sees("The tournament is over.");
    bob.sees("The game was aborted.");
}

#[test]
fn a_spectator_steps_back_while_the_game_goes_on() {
    let server = TestServer::start();
    let computers = [(); 3].map(|()| Computer::using(&server));
    let (mut ada, mut bob) = pair(&computers[0], &computers[1]);
    let link = ada.send("a1\nshare").expect("with `noughts watch`:\n");
    let mut cy = computers[2].start(&format!("watch {link}"));
    cy.send("prev").expect("Move 0 of 1: The empty board.");
    bob.send("b2");
    cy.expect("Live, move 2: O b2. Ada (X) to move.");
    cy.send("next").expect("Move 1 of 2: X a1.");
    cy.send("live").expect("Last move: O b2.");
}

#[test]
fn flags_that_do_not_fit_a_tournament_are_wrong_usage() {
    for command in [
        "host --minutes 5",
        "host --tournament --days 2",
        "organise --format round-robin --minutes 5",
    ] {
        assert_eq!(Computer::alone().run(command, "").code, Some(2), "{command}");
    }
}

#[test]
fn organising_needs_a_server_that_outlives_the_client() {
    Computer::alone().run("organise", "").fails("No server is running on this computer");

    let computer = Computer::alone();
    let mut window = computer.start("--name Ada");
    window.expect("Lobby:");
    computer.run("organise", "").fails("ends with the window that runs it");

    let server = TestServer::start();
    let shown = Computer::using(&server).run("organise Friday", "").shows(&["Friday"]);
    assert!(shown.out.contains(&format!("{}/tournament/", server.url())), "{shown:?}");
}

#[test]
fn a_host_who_organises_in_a_second_window_is_the_organiser() {
    let computer = Computer::alone();
    let mut host = computer.start("host --listen 127.0.0.1:0 --name Dan");
    host.link();
    computer.run("organise Lunch", "").shows(&["You are Dan", "Lunch"]);
}

#[test]
fn an_open_lobby_lists_what_its_player_organises_in_another_window() {
    let server = TestServer::start();
    let computer = Computer::using(&server);
    let mut lobby = Terminal::start(&computer, "--name Dan");
    lobby.sees("1 online");
    computer.run("organise Lunch", "").shows(&["Lunch"]);
    lobby.click("Lunch").sees("/tournament/");
}
