//! `--version`, `--help`, the man pages and the completions.

use tempfile::TempDir;

use crate::support::noughts;

fn printed(arguments: &[&str]) -> String {
    let output = noughts(TempDir::new().unwrap().path()).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_version_is_the_package_s() {
    assert_eq!(printed(&["--version"]), format!("noughts {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn help_ends_with_examples_of_that_command() {
    assert!(printed(&["--help"]).split_once("Examples:").unwrap().1.contains("noughts host"));
    let help = printed(&["play", "--help"]);
    let mut examples = help.split_once("Examples:\n").unwrap().1.lines().skip(1).step_by(2);
    assert!(examples.clone().count() > 1);
    assert!(examples.all(|line| line.starts_with("  noughts play ")), "{help}");
}

#[test]
fn help_has_the_players_commands_first_and_the_operators_apart() {
    let help = printed(&["--help"]);
    let (before, rest) = help.split_once("Commands for operators:").unwrap();
    let operators = rest.split("\n\n").next().unwrap();
    let lists = |part: &str, command| part.contains(&format!("\n  {command} "));
    assert!(["play", "host", "join", "who"].iter().all(|command| lists(before, command)), "{help}");
    assert!(["serve", "backup", "ban"].iter().all(|command| lists(operators, command)), "{help}");
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(printed(&["completions", shell]).contains("bot-after"), "{shell}");
    }
}

#[test]
fn there_is_a_man_page_for_the_command_and_each_subcommand() {
    assert!(printed(&["man"]).contains(".TH noughts 1"));
    let folder = TempDir::new().unwrap();
    printed(&["man", "--out", folder.path().to_str().unwrap()]);
    assert!(
        std::fs::read_to_string(folder.path().join("noughts-serve.1"))
            .unwrap()
            .contains(r"\-\-listen")
    );
}
