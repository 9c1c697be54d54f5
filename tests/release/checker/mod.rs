//! Holds today's binary to what a release left on disk, be it a fixture or made a moment ago.
//!
//! | In the folder | What the release left |
//! |---|---|
//! | `folder/`, `backup.db` | A data folder after `kill -9`, and a backup from just before |
//! | `postgres.sql` | A dump of a database after `kill -9` |
//! | `sqlite.json`, `postgres.json` | What the server had shown of each, and the tokens |
//! | `home/`, `home.json` | A client's `NOUGHTS_HOME`, and the games that wait for it |
//! | `records/` | Saved games, each beside what the release read in it |
//!
//! `browser.json` and `browser.db` are for `server/web/tests/released-storage.test.js`, and `ssh/` for `tests/ssh/stored.rs`.

// `tests/release` and `tests/compat` each use their own part of this.
#![allow(dead_code, unused_imports)]

mod client;
mod friends;
mod holds;
mod server;
mod stores;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub(crate) use holds::{assert_holds, difference};
pub(crate) use server::get_as;

/// A folder of what one release left. Checks work on copies.
pub(crate) struct Left(pub PathBuf);

/// What each version left. `v1` is laid out otherwise, and has `stored.rs` to itself.
pub(crate) fn fixtures() -> Vec<Left> {
    let folders = fs::read_dir(fixture("").0).unwrap().map(|folder| folder.unwrap().path());
    let fixtures = Vec::from_iter(folders.filter(|folder| !folder.ends_with("v1")).map(Left));
    assert!(fixtures.len() >= 2);
    fixtures
}

pub(crate) fn fixture(name: &str) -> Left {
    Left(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/fixtures").join(name))
}

pub(crate) fn read_json(path: &Path) -> Value {
    let bytes = fs::read(path).unwrap_or_else(|why| panic!("{}: {why}", path.display()));
    serde_json::from_slice(&bytes).unwrap()
}

pub(crate) fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}

/// The standard output of a command that must succeed.
pub(crate) fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

/// The items of a list, which may not be empty, since a check of nothing would pass.
fn items(list: &Value) -> &[Value] {
    list.as_array().filter(|items| !items.is_empty()).expect("a list with items")
}
