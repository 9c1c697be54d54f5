//! Every public item of the release's libraries is still there, with the same signature.

mod promises;
mod signature;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::checker::read_json;
use crate::release::{self, Differences, assert_only_corrections};

/// Rustdoc's JSON, by the name of the library.
type Libraries = BTreeMap<String, Value>;

fn libraries(folder: &Path) -> Libraries {
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    (files.filter(|file| file.extension().unwrap() == "json"))
        .map(|file| (file.file_stem().unwrap().to_str().unwrap().into(), read_json(&file)))
        .collect()
}

#[test]
fn the_libraries_keep_their_promises() {
    let [old, today] = [release::built("rustdoc"), release::todays_rustdoc()]
        .map(|folder| promises::of(&libraries(&folder)));
    // One of each kind, since a change in rustdoc's format could leave both lists without it.
    for known in [
        "noughts_rules::Mark has no other variants",
        "noughts_rules::Ending has no other fields",
        "noughts_rules::Position::play",
        "noughts_rules::Position implements Send",
        "noughts_protocol::Reason::Line",
        "noughts_server::admin::backup",
    ] {
        assert!(old.contains_key(known), "{known} was not read from rustdoc's output");
    }
    println!("{} promises", old.len());

    let mut differences = Differences::new();
    for (name, was) in old {
        match today.get(&name) {
            Some(is) if *is == was => {}
            Some(is) => drop(differences.insert(name, format!("was {was}\n    is  {is}"))),
            None => drop(differences.insert(name, "is not so today".into())),
        }
    }
    assert_only_corrections("items", differences);
}
