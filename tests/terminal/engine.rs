//! `play --engine`: a Gomocup engine in a seat.

use crate::lines::{Computer, Lines};
use crate::support::TestServer;

pub(crate) fn seat(computer: &Computer, command: &str, engine: &str) -> Lines {
    let args = [computer.args(command), vec!["--engine", engine]].concat();
    Lines::start(computer.home.path(), &args)
}

pub(crate) fn own_engine(flags: &str) -> String {
    format!("'{}' engine {flags}", env!("CARGO_BIN_EXE_noughts"))
}

#[test]
fn our_own_engine_plays_whole_games_against_the_bot() {
    let server = TestServer::with(&["--bot-think", "10ms"]);
    let computer = Computer::using(&server);
    let classic = seat(&computer, "play --bot master --mark o", &own_engine("--level master"));
    classic.finish().shows(&["O: noughts (program) (you)", "A draw."]);
    for variant in ["ultimate", "4x6x4"] {
        let engine = own_engine(&format!("--level easy --variant {variant}"));
        let played = seat(&computer, &format!("play --bot easy --variant {variant}"), &engine);
        assert_eq!(played.finish().shows(&["Score: "]).err, "");
    }
    for mark in ["x", "o"] {
        let command = format!("play --bot easy --variant exact5 --opening swap2 --mark {mark}");
        seat(&computer, &command, &own_engine("--level hard"))
            .finish()
            .shows(&["The sides are chosen", "Score: "]);
    }
    assert!(!computer.run("play --bot easy", "").shows(&[]).out.contains("program"));
}

#[test]
fn an_engine_is_marked_as_a_program_and_follows_a_takeback() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let mut ada = one.start("play --private");
    let code = ada.expect("Invite code: ");
    let mut engine =
        seat(&other, &format!("join {code} --name Deep"), &own_engine("--level master"));
    ada.expect("O: Deep (program)");
    ada.send("a1\nb1").expect("Last move: O c1.");
    ada.send("takeback");
    engine.expect("asks to take a move back");
    engine.send("yes");
    ada.expect("Last move: O b2.");
    ada.send("a2").expect("Last move: O a3.");
}

#[test]
fn a_person_and_an_engine_go_back_with_a_server_that_is_restored() {
    let mut server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let (data, backup) = (server.data(), one.home.path().join("backup.db"));
    let operate = |verb| {
        let args = [verb, backup.to_str().unwrap(), "--data", data.to_str().unwrap()];
        Lines::start(one.home.path(), &args).finish().shows(&[]);
    };
    let mut ada = one.start("play --private");
    let code = ada.expect("Invite code: ");
    let _engine = seat(&other, &format!("join {code}"), &own_engine("--level master"));
    ada.expect("Your move");
    operate("backup");
    ada.send("a1").expect("Last move: O b2.");

    server.kill();
    std::fs::remove_dir_all(&data).unwrap();
    operate("restore");
    server.restart();
    ada.expect("so it goes back");
    ada.send("c3").expect("Last move: X c3.");
    ada.expect("Last move: O b2.");
}

#[cfg(unix)]
#[test]
fn a_broken_engine_ends_the_client_with_the_reason() {
    let server = TestServer::start();
    let computer = Computer::using(&server);
    let answering = |reply: &str| {
        let script = format!(
            "while read -r word rest; do case $word in START) echo OK;; \
             BEGIN|TURN|DONE) echo MESSAGE thinking; echo {reply};; esac; done"
        );
        format!("sh -c '{script}'")
    };
    for (engine, reason) in [
        ("./no-such-engine".to_owned(), "Cannot start the engine"),
        ("true".to_owned(), "ended before the game did"),
        (
            "sh -c 'echo at line 7 >&2; echo no network file >&2; exit 3'".to_owned(),
            "(exit status: 3). It last said `no network file`.",
        ),
        (answering("ERROR out of memory"), "refused: ERROR out of memory"),
        (answering("7,7"), "`7,7`, which is no cell"),
        (answering("1,1"), "already taken"),
    ] {
        seat(&computer, "play --bot easy", &engine).finish().fails(reason);
    }
}

#[cfg(unix)]
#[test]
fn an_engine_may_suggest_its_moves_and_end_lines_with_cr_alone() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let mut ada = one.start("play --private");
    let script = r#"while read -r word rest; do case $word in START) printf "ok\r";;
        TURN) printf "message hm\rsuggest ${rest%,*},2\r";; PLAY) printf "$rest\r";; esac; done"#;
    let _engine = seat(
        &other,
        &format!("join {}", ada.expect("Invite code: ")),
        &format!("sh -c '{script}'"),
    );
    ada.send("a1").expect("Last move: O a3.");
    ada.send("b1").expect("Last move: O b3.");
}

#[test]
fn an_engine_that_may_not_know_the_rules_is_seated_with_a_warning() {
    let server = TestServer::with(&["--bot-think", "10ms"]);
    for variant in ["ultimate", "misere", "6x7x4"] {
        let command = format!("play --bot easy --variant {variant}");
        let ended = seat(&Computer::using(&server), &command, &own_engine("--level easy")).finish();
        assert!(ended.err.contains(&format!("Unless this one is made for {variant}")), "{ended:?}");
    }
}
