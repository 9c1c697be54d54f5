//! The release that today's build is held to, and the differences from it that are meant.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::checker::{read_json, text};

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is unset; run .ci/suites/compat"))
}

pub(crate) fn commit() -> String {
    variable("RELEASE")
}

/// The first release stores less than the later ones, and otherwise.
pub(crate) fn is_first() -> bool {
    commit() == "baf2c69"
}

/// A path in the folder that `build-release` made.
pub(crate) fn built(path: &str) -> PathBuf {
    Path::new(&variable("RELEASE_BUILD")).join(path)
}

pub(crate) fn binary() -> String {
    built("noughts").to_str().unwrap().into()
}

/// What `rustdoc-json` wrote about today's libraries.
pub(crate) fn todays_rustdoc() -> PathBuf {
    variable("TODAYS_RUSTDOC").into()
}

/// A file in the release's folder under `releases/`.
pub(crate) fn notes(file: &str) -> Value {
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compat/releases");
    read_json(&releases.join(commit()).join(file))
}

/// What differs from the release, by name, each with what was seen.
pub(crate) type Differences = BTreeMap<String, String>;

/// The differences must be exactly those that `corrected.json` lists under `kind`, with reasons.
pub(crate) fn assert_only_corrections(kind: &str, mut differences: Differences) {
    let mut faults = Vec::new();
    for (name, reason) in notes("corrected.json")[kind].as_object().unwrap() {
        assert!(!text(reason).trim().is_empty(), "corrected.json gives no reason for {name}");
        if differences.remove(name).is_none() {
            faults.push(format!("{name}\n    is in corrected.json, but passes or does not exist"));
        }
    }
    faults.extend(differences.iter().map(|(name, seen)| format!("{name}\n    {seen}")));
    assert!(faults.is_empty(), "{kind}, against {}:\n{}", commit(), faults.join("\n"));
}
