//! The subcommands, flags, variables, defaults and values in the release's `--help` are still there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use tempfile::TempDir;

use crate::checker::printed;
use crate::release::{self, Differences, assert_only_corrections};
use crate::support::{BINARY, noughts_at};

/// One entry of a help text, such as `--grace <TIME>  How long ... [default: 30s]`.
struct Entry {
    command: Vec<String>,
    form: String,
    about: String,
}

impl Entry {
    fn long_flag(&self) -> Option<&str> {
        self.form.split([' ', ',']).find(|word| word.starts_with("--"))
    }

    /// What a script may rely on. The wording and the names of values are free to change.
    fn promises(&self, position: usize) -> Vec<String> {
        // A value that becomes optional breaks no script, and one that becomes required does.
        let value: &[&str] = match self.form.find(['<', '[']).map(|at| &self.form[at..=at]) {
            Some("<") => &["takes a value"],
            Some(_) => &["takes a value", "may go without its value"],
            None => &["takes no value"],
        };
        let mut promises: Vec<String> = value.iter().map(ToString::to_string).collect();
        promises.extend(self.form.split_once(", ").map(|(short, _)| format!("is also {short}")));
        for note in self.about.split('[').filter_map(|rest| Some(rest.split_once(']')?.0)) {
            match note.split_once(": ") {
                Some(("env", name)) => {
                    promises.push(format!("is also ${}", name.trim_end_matches('=')))
                }
                Some(("default", value)) => promises.push(format!("defaults to {value}")),
                Some(("possible values", values)) => {
                    promises.extend(values.split(", ").map(|value| format!("takes {value}")));
                }
                _ => {}
            }
        }
        let name = self.long_flag().map_or(format!("argument {position}"), str::to_owned);
        promises.iter().map(|promise| format!("{} {name} {promise}", line(&self.command))).collect()
    }
}

fn line(command: &[String]) -> String {
    format!("noughts {}", command.join(" ")).trim_end().into()
}

#[derive(Default)]
struct Help {
    entries: Vec<Entry>,
    promises: BTreeSet<String>,
    examples: BTreeSet<String>,
}

impl Help {
    fn of(binary: &str, home: &Path) -> Help {
        let mut help = Help::default();
        help.read(binary, home, Vec::new());
        help
    }

    fn read(&mut self, binary: &str, home: &Path, command: Vec<String>) {
        // A release is built with today's features of clap, which would wrap its lines.
        let page =
            printed(noughts_at(binary, home).args(&command).arg("-h").env("COLUMNS", "9999"));
        let usage = page.lines().find(|line| line.starts_with("Usage:")).unwrap();
        let required = usage.split(' ').filter(|word| word.starts_with('<')).count();
        self.promises.insert(format!("{} requires {required} values", line(&command)));

        // The text about a long flag may stand on the next line.
        let page = page.replace("\n          ", "  ");
        for (heading, body) in page.split("\n\n").filter_map(|part| part.split_once(":\n")) {
            for (position, entry) in body.lines().map(str::trim).enumerate() {
                let (form, about) = entry.split_once("  ").unwrap_or((entry, ""));
                match heading {
                    "Commands" if form == "help" => {}
                    _ if heading.starts_with("Commands") => {
                        self.read(binary, home, [&command[..], &[form.into()]].concat())
                    }
                    "Examples" if form.starts_with('#') => {}
                    "Examples" => drop(self.examples.insert(form.into())),
                    _ => {
                        let entry = Entry {
                            command: command.clone(),
                            form: form.into(),
                            about: about.into(),
                        };
                        self.promises.extend(entry.promises(position + 1));
                        self.entries.push(entry);
                    }
                }
            }
        }
    }
}

/// Arguments are parsed before `--help` is obeyed, so nothing is run.
fn accepts(binary: &str, home: &Path, words: &[&str]) -> bool {
    noughts_at(binary, home).args(words).arg("--help").output().unwrap().status.success()
}

/// The help's examples, and each flag with each word of its own text for a value.
fn lines_to_try(help: &Help) -> Vec<Vec<&str>> {
    // Commands that describe a flag alike share its parser.
    let flags: BTreeMap<_, _> = (help.entries.iter().filter(|entry| entry.form.contains('<')))
        .filter_map(|entry| Some(((entry.long_flag()?, entry.about.trim()), &entry.command)))
        .collect();
    let mut lines: Vec<Vec<_>> =
        help.examples.iter().map(|example| example.split(' ').skip(1).collect()).collect();
    for ((flag, about), command) in flags {
        let words = about.split(' ').map(|word| word.trim_matches([',', ';', ':', '`', '[', ']']));
        // A word that is taken for a host would be looked up.
        let is_address = about.contains("_LISTEN");
        let words =
            words.filter(|word| !is_address || word.parse::<std::net::SocketAddr>().is_ok());
        for value in words.collect::<BTreeSet<_>>() {
            lines.push(command.iter().map(String::as_str).chain([flag, value]).collect());
        }
    }
    lines
}

#[test]
fn the_command_line_keeps_its_promises() {
    let (home, released) = (TempDir::new().unwrap(), release::binary());
    let home = home.path();
    let (old, today) = (Help::of(&released, home), Help::of(BINARY, home));
    assert!(old.promises.contains("noughts serve --listen is also $NOUGHTS_LISTEN"));
    assert!(!accepts(BINARY, home, &["play", "--mark", "z"]), "values are not parsed");

    let lost = old.promises.difference(&today.promises);
    let mut differences: Differences =
        lost.map(|promise| (promise.clone(), "is not in today's help".into())).collect();
    let lines = lines_to_try(&old);
    println!("{} promises, {} command lines", old.promises.len(), lines.len());
    for words in lines {
        if !accepts(BINARY, home, &words) && accepts(&released, home, &words) {
            differences.insert(format!("noughts {}", words.join(" ")), "is refused today".into());
        }
    }
    assert_only_corrections("flags", differences);
}
