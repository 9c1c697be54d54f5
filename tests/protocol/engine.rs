//! `noughts engine`, run over pipes as a Gomocup manager runs it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::noughts;

#[test]
fn each_command_is_answered_before_the_next_is_sent() {
    let home = tempfile::tempdir().unwrap();
    let mut command = noughts(home.path());
    // An hour's thought would hang the test, unless the manager's limit is kept.
    command.args(["engine", "--variant", "6x7x4", "--bot-think", "1h"]);
    let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = engine.stdin.take().unwrap();
    let mut answers = BufReader::new(engine.stdout.take().unwrap()).lines();
    let mut ask = |line: &str| {
        write!(input, "{line}\r\n").unwrap();
        answers.next().map(Result::unwrap)
    };
    assert_eq!(ask("RECTSTART 20,4").unwrap(), "OK");
    assert!(ask("INFO timeout_turn 50\r\nTURN 0,0").unwrap().starts_with(char::is_numeric));
    assert_eq!(ask("BOARD\r\n19,0,2\r\n19,1,2\r\n19,2,2\r\nDONE").unwrap(), "19,3");
    assert_eq!(ask("END"), None);
    assert!(engine.wait().unwrap().success());
}

#[test]
fn under_a_brains_name_it_needs_no_arguments() {
    let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let brain = home.path().join(format!("pbrain-noughts{}", std::env::consts::EXE_SUFFIX));
    std::fs::hard_link(crate::support::BINARY, &brain).unwrap();
    let mut command = crate::support::noughts_at(brain.to_str().unwrap(), home.path());
    let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    engine.stdin.take().unwrap().write_all(b"START 15\nBEGIN\nEND\n").unwrap();
    assert_eq!(engine.wait_with_output().unwrap().stdout, b"OK\r\n7,7\r\n");
}
