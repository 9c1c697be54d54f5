//! Finding a person by what was typed.

use serde_json::{Value, json};

use crate::model::testing::Rig;
use crate::{Play, Start};

/// Whom the command line's challenge goes to, or else what is said.
fn challenged(typed: &str, players: Value) -> String {
    let mut rig = Rig::among(Start::Challenge(typed.into(), Play::default()), &[]);
    assert_eq!(rig.sent()[0]["type"], "who");
    assert!(rig.model.is_starting());
    rig.hear(json!({"type": "players", "players": players}));
    rig.sent().first().map_or(rig.said(), |create| create["opponent"].as_str().unwrap().into())
}

#[test]
fn a_name_must_be_whole_and_among_namesakes_a_tag_or_a_past_game_decides() {
    let person = |id: &str, name: &str, met: bool| json!({"id": id, "name": name, "met": met});
    let bobby = person("b0bb10000000", "Bobby", true);
    let bobs = |met| {
        json!([bobby, person("b0b000000001", "Bob", false), person("b2b000000002", "Bob", met)])
    };
    assert_eq!(challenged(" \"bOB\" ", bobs(true)), "b2b000000002");
    assert_eq!(challenged("Bob #B0B0", bobs(true)), "b0b000000001");
    assert_eq!(
        challenged("Bob", bobs(false)),
        "exit: Several are called Bob. Give an id: Bob (b0b000000001), Bob (b2b000000002)."
    );
    assert_eq!(
        challenged("Bob", json!([bobby])),
        "exit: Nobody is called Bob. Did you mean Bobby (b0bb10000000)?"
    );
}

#[test]
fn an_id_needs_no_list_but_a_name_that_looks_like_one_comes_first() {
    assert_eq!(challenged("B0B000000001", json!([])), "b0b000000001");
    let named = json!([{"id": "b2b000000002", "name": "Bernadette99"}]);
    assert_eq!(challenged("Bernadette99", named), "b2b000000002");
}
