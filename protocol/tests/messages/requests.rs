//! Reading what clients send.

use noughts_protocol::{ErrorCode, Ref, Request};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{GAME, full_requests, seeded};

fn read(message: &Value) -> Result<Value, ErrorCode> {
    let message = Request::parse(&message.to_string()).message;
    message.map(|message| json!(message)).map_err(|refusal| refusal.code)
}

#[test]
fn every_request_reads_back_as_written() {
    for request in full_requests() {
        assert_eq!(read(&request), Ok(request));
    }
}

#[test]
fn absent_and_null_fields_get_their_defaults() {
    for (request, expected) in [
        (
            json!({ "type": "seek", "clock": null }),
            json!({ "type": "seek", "variant": "classic", "bot": "medium" }),
        ),
        (
            json!({ "type": "create", "mark": null, "ref": null }),
            json!({ "type": "create", "variant": "classic", "mark": "x", "starter": "winner" }),
        ),
        (json!({ "type": "lobby" }), json!({ "type": "lobby", "on": true })),
        (json!({ "type": "look" }), json!({ "type": "look", "on": true })),
        (json!({ "type": "hide" }), json!({ "type": "hide", "on": true })),
        (
            json!({ "type": "block", "player": GAME }),
            json!({ "type": "block", "player": GAME, "on": true }),
        ),
        (
            json!({ "type": "propose", "game": GAME, "days": null }),
            json!({ "type": "propose", "game": GAME, "variant": "classic" }),
        ),
    ] {
        assert_eq!(read(&request), Ok(expected));
    }
}

#[test]
fn fields_that_are_unknown_or_belong_to_other_messages_are_ignored() {
    let request = json!({ "type": "ping", "colour": [1], "game": 5, "name": "", "clock": "soon" });
    assert_eq!(read(&request), Ok(json!({ "type": "ping" })));
}

#[test]
fn of_several_faults_the_first_in_the_order_of_codes_is_named() {
    use ErrorCode::*;
    let short = json!({ "initial_ms": 999 });
    for (code, request) in [
        (UnsupportedProtocol, json!({ "type": "hello", "protocol": 2, "name": 5, "ref": [] })),
        (BadMessage, json!({ "type": "hello", "protocol": 1, "name": "", "token": 5 })),
        (BadMessage, json!({ "type": "seek", "variant": "chess", "clock": 5 })),
        (BadMessage, json!({ "type": "move", "game": "?", "ply": 0, "cell": "b2" })),
        (BadMessage, json!({ "type": "chat", "game": "?", "text": "" })),
        (BadMessage, json!({ "type": "offer", "game": "?", "what": "tea" })),
        (BadMessage, json!({ "type": "watch", "game": "?", "ref": "r".repeat(65) })),
        (BadMessage, json!(["ping"])),
        (BadMessage, json!({ "type": "create", "best_of": 4, "days": 15 })),
        (BadMessage, json!({ "type": "create", "days": "soon", "variant": "chess" })),
        (BadMessage, json!({ "type": "report", "game": "?", "text": "é".repeat(1001) })),
        (BadMessage, json!({ "type": "block", "player": "?", "on": 1 })),
        (
            BadMessage,
            json!({ "type": "notify", "subscription": { "endpoint": "https://a.example" } }),
        ),
        (BadToken, json!({ "type": "hello", "protocol": 1, "handover": GAME })),
        (BadVariant, json!({ "type": "propose", "game": "?", "variant": "chess", "days": 0 })),
        (BadClock, json!({ "type": "propose", "game": "?", "days": 1.5 })),
        (BadClock, json!({ "type": "create", "days": 15, "opponent": "?" })),
        (BadClock, json!({ "type": "create", "days": 1, "clock": { "initial_ms": 5000 } })),
        (NoSuchPlayer, json!({ "type": "create", "opponent": "?" })),
        (BadName, json!({ "type": "hello", "protocol": 1, "name": "", "token": "?" })),
        (BadToken, json!({ "type": "hello", "protocol": 1, "token": "?" })),
        (BadVariant, json!({ "type": "seek", "variant": "chess", "clock": short, "bot": "?" })),
        (BadClock, json!({ "type": "create", "clock": short, "bot": "?" })),
        (BadClock, json!({ "type": "seek", "clock": { "initial_ms": 5000, "increment_ms": -1 } })),
        (BadLevel, json!({ "type": "add_bot", "game": "?", "level": "none" })),
        (NoSuchGame, json!({ "type": "join", "invite": GAME })),
    ] {
        assert_eq!(read(&request), Err(code), "{request}");
    }
}

#[test]
fn a_ref_is_kept_where_the_rest_is_refused() {
    for (sent, kept) in [
        (json!(-7), Some(Ref::Number(-7))),
        (json!(u64::MAX), Some(Ref::Large(u64::MAX))),
        (json!("é".repeat(32)), Some(Ref::Text("é".repeat(32)))),
        (json!("é".repeat(33)), None),
        (json!(1.5), None),
    ] {
        let request = Request::parse(&json!({ "type": "dance", "ref": sent }).to_string());
        assert_eq!(
            (request.reference, request.message.unwrap_err().code),
            (kept, ErrorCode::BadMessage)
        );
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    prop_oneof![
        Just(Value::Null),
        Just(json!({ "initial_ms": 1e300 })),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        "(?s).{0,40}".prop_map(Value::from),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

    #[test]
    fn a_request_with_any_value_in_a_field_is_refused_in_a_sentence_or_understood(
        mut request in prop::sample::select(full_requests()),
        field: prop::sample::Index,
        value in any_value(),
    ) {
        let fields = request.as_object_mut().unwrap();
        let field = field.index(fields.len());
        *fields.values_mut().nth(field).unwrap() = value;
        match Request::parse(&request.to_string()).message {
            Ok(message) => prop_assert_eq!(read(&json!(message)), Ok(json!(message))),
            Err(refusal) => prop_assert!(refusal.message.ends_with('.') && !refusal.message.contains(char::is_control)),
        }
    }
}
