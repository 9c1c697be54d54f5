//! The server in the conversations says only what a real one could, but where it is meant not to.

use boon::{Compiler, Schemas};
use serde_json::json;

use super::script::{changed, conversations};

#[test]
fn the_schema_accepts_every_frame_but_those_marked_unknown() {
    // The published schema ignores fields that it does not know, and so would pass a misspelt one.
    let mut schema = noughts_protocol::schema();
    schema["anyOf"] = json!([{"$ref": "#/$defs/ServerMessage", "unevaluatedProperties": false}]);
    for part in ["Seat", "Offers", "Claimable", "GameResult", "ListedGame", "ListedSeek"] {
        schema["$defs"][part]["unevaluatedProperties"] = false.into();
    }
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:frames", schema).unwrap();
    let index = compiler.compile("urn:frames", &mut schemas).unwrap();

    for step in conversations().into_iter().flatten() {
        let answer = step.answer.map(|answer| changed(&answer, &json!({"ref": 1})));
        let frames = [step.http, step.connect, step.server, step.state, answer];
        let fault = |frame| schemas.validate(frame, index).err().map(|why| format!("{why:#}"));
        let fault = frames.iter().flatten().find_map(fault);
        assert_eq!(fault.is_some(), step.unknown, "{}\n{}", step.place, fault.unwrap_or_default());
    }
}
