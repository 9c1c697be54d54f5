//! The release's own tests, run on today's binary and today's libraries.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::thread;

use tempfile::TempDir;

use crate::checker::{printed, text};
use crate::release::{self, Differences, assert_only_corrections};
use crate::support::BINARY;

/// Most of these tests wait more than they compute.
const AT_ONCE: usize = 4;

#[test]
fn its_protocol_tests_pass_on_today_s_binary() {
    run_on_today_s_binary("protocol");
}

/// They say what the server's flags and variables mean.
#[test]
fn its_operating_tests_pass_on_today_s_binary() {
    run_on_today_s_binary("operating");
}

#[test]
fn its_tests_of_the_rules_pass_on_today_s_library() {
    run_on_today_s_library("rules", "noughts_rules", "rules/tests/rules/main.rs");
}

#[test]
fn its_tests_of_the_messages_pass_on_today_s_library() {
    run_on_today_s_library("messages", "noughts_protocol", "protocol/tests/messages/main.rs");
}

/// The tests start a script in place of their own binary, which notes each start of today's.
fn run_on_today_s_binary(suite: &str) {
    let logs = TempDir::new().unwrap();
    run_each(suite, &release::built("tests").join(suite), |name, test| {
        let log = logs.path().join(name);
        let failure = failure_of(test.env("TESTED_BINARY", BINARY).env("STARTS_LOG", &log));
        let starts = fs::read_to_string(log).unwrap_or_default();
        assert_eq!(starts.lines().next(), Some(BINARY), "{name} never started today's binary");
        failure
    });
}

fn run_on_today_s_library(suite: &str, library: &str, source: &str) {
    let scratch = TempDir::new().unwrap();
    let (program, link) = (scratch.path().join(suite), release::todays_rustdoc().join(library));
    let mut rustc = Command::new("rustc");
    rustc.args(["--test", "--edition=2024", "--cap-lints=allow", "-o"]).arg(&program);
    printed(
        rustc.arg(release::built("source").join(source)).arg(format!("@{}.link", link.display())),
    );
    run_each(suite, &program, |_, test| failure_of(test));
}

/// Runs each test in a process of its own. `tests.json` says which, and how many they must be.
fn run_each(
    suite: &str,
    program: &Path,
    run: impl Fn(&str, &mut Command) -> Option<String> + Sync,
) {
    let expected = &release::notes("tests.json")[suite];
    let choice = expected["arguments"].as_array().unwrap().iter().map(text);
    let list = printed(Command::new(program).arg("--list").args(choice));
    let names: Vec<_> = list.lines().filter_map(|line| line.strip_suffix(": test")).collect();
    assert_eq!(names.len(), expected["count"], "the number of tests in {suite}");

    let queue = Mutex::new(names.into_iter());
    let next = || queue.lock().unwrap().next();
    let failures = Mutex::new(Differences::new());
    thread::scope(|scope| {
        for _ in 0..AT_ONCE {
            scope.spawn(|| {
                while let Some(name) = next() {
                    let mut test = Command::new(program);
                    test.args(["--exact", name]).current_dir(release::built("source"));
                    let failure = run(name, test.env_remove("TEST_NODES"));
                    failures.lock().unwrap().extend(failure.map(|output| (name.into(), output)));
                }
            });
        }
    });
    assert_only_corrections(suite, failures.into_inner().unwrap());
}

/// What a test printed, if it failed. One that did not run at all is a fault of this suite.
fn failure_of(test: &mut Command) -> Option<String> {
    let output = test.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    if output.status.success() {
        assert!(report.contains("test result: ok. 1 passed;"), "{test:?}: {report}");
        return None;
    }
    let lines: Vec<_> = report.lines().map(|line| format!("{line:.400}")).collect();
    Some(lines.join("\n    "))
}
