//! Names, ids, invites, tokens and clocks, and reading what servers send.

use noughts_protocol::{
    ChatText, ErrorCode, Game, GameId, HandoverCode, Invite, Name, PlayerId, Replay, ServerMessage,
    TimeControl, Token,
};
use noughts_rules::{Cell, IllegalMove, Level, Record};
use proptest::prelude::*;
use serde_json::{Value, from_value, json};

use crate::{GAME, finished_game, seeded};

#[test]
fn a_name_has_1_to_24_code_points_of_any_script_once_trimmed() {
    for name in ["A", "李小龍", "نور", "👩\u{200d}🚀", "<b>Ada</b>", &"é".repeat(24)] {
        assert_eq!(format!(" {name}\n").parse::<Name>().unwrap().as_str(), name);
    }
    for name in [
        "",
        "  ",
        "\u{200b}",
        "a\nb",
        "a\u{1b}[2J",
        "a\u{9b}",
        "a\u{202e}b",
        "a\u{2066}",
        &"a".repeat(25),
    ] {
        assert_eq!(name.parse::<Name>().unwrap_err().code, ErrorCode::BadName, "{name:?}");
    }
}

#[test]
fn a_chat_line_has_up_to_140_code_points() {
    assert!("é".repeat(140).parse::<ChatText>().is_ok());
    assert_eq!("é".repeat(141).parse::<ChatText>().unwrap_err().code, ErrorCode::BadMessage);
}

#[test]
fn an_invite_is_read_however_it_is_typed() {
    for typed in ["K0M1-QX1A", "k0m1qx1a", "kOmI–qxLa", " KoMl QXiA "] {
        assert_eq!(typed.parse::<Invite>().unwrap().to_string(), "K0M1-QX1A");
    }
    for typed in ["", "K0M1-QX1", "K0M1-QX1AA", "K0M1-QX1U", &"Z".repeat(100)] {
        assert_eq!(typed.parse::<Invite>().unwrap_err().code, ErrorCode::NoSuchGame);
    }
}

#[test]
fn a_clock_is_minutes_plus_seconds_within_limits() {
    for (typed, initial, increment) in [
        ("1+2", 60_000, 2_000),
        ("3", 180_000, 0),
        ("0,5 + 0", 30_000, 0),
        ("180+60", 10_800_000, 60_000),
    ] {
        let clock: TimeControl = typed.parse().unwrap();
        assert_eq!((clock.initial_ms(), clock.increment_ms()), (initial, increment));
        assert_eq!(clock.to_string().parse(), Ok(clock));
    }
    for typed in ["", "0+5", "181", "1+61", "-1", "1+-1", "NaN", "inf", "1+2+3"] {
        assert_eq!(typed.parse::<TimeControl>().unwrap_err().code, ErrorCode::BadClock, "{typed}");
    }
}

#[test]
fn a_bot_s_id_names_its_level() {
    for &level in Level::ALL {
        assert_eq!(json!(PlayerId::bot(level)), format!("bot-{level}"));
        assert_eq!(format!("bot-{level}").parse(), Ok(PlayerId::bot(level)));
    }
}

#[test]
fn a_game_reads_back_as_sent() {
    let message: ServerMessage = from_value(finished_game()).unwrap();
    assert_eq!(json!(message), finished_game());
}

#[test]
fn from_json_keeps_the_fields_that_serde_alone_would_drop() {
    let (game, ada) = (crate::GAME, json!({ "id": crate::GAME, "name": "Ada" }));
    let chat =
        json!({ "type": "chat", "game": game, "from": ada, "text": "gg", "spectator": false });
    let mut stored_chat = chat.clone();
    stored_chat["at_ms"] = json!(5);
    let cancelled = json!({ "type": "cancelled", "game": game });
    let declined = json!({ "type": "cancelled", "game": game, "declined": true });
    let found = json!({ "type": "cancelled", "found": game });
    let read = |message: &Value| ServerMessage::from_json(&message.to_string()).unwrap();

    assert!(matches!(read(&stored_chat), ServerMessage::KeptChat { at_ms: 5, .. }));
    assert!(matches!(read(&declined), ServerMessage::Declined { .. }));
    assert!(matches!(read(&found), ServerMessage::Found { .. }));
    for (new, old) in [
        (stored_chat, chat),
        (declined, cancelled),
        (found, json!({ "type": "cancelled" })),
        (finished_game(), finished_game()),
    ] {
        assert_eq!([json!(read(&new)), json!(read(&old))], [new.clone(), old.clone()]);
        assert_eq!(from_value::<ServerMessage>(new).unwrap(), read(&old));
    }
    assert_eq!(read(&json!({ "type": "weather", "sky": "blue" })), ServerMessage::Unknown);
    for broken in ["", "[]", r#"{"type":"chat","at_ms":5}"#] {
        assert!(ServerMessage::from_json(broken).is_err(), "{broken}");
    }
}

#[test]
fn from_json_ignores_those_fields_in_other_messages_whatever_they_hold() {
    let newer = r#"{"type":"weather","at_ms":-1.5,"declined":["p4t9w2m6b8d1"]}"#;
    assert_eq!(ServerMessage::from_json(newer).unwrap(), ServerMessage::Unknown);
}

#[test]
fn a_sign_in_code_is_read_however_it_is_typed_and_hides_from_logs() {
    let code = HandoverCode::new(crate::GAME.parse().unwrap(), u64::MAX);
    assert_eq!(format!("{code:?}"), "HandoverCode(..)");
    let text = code.expose();
    let typed = format!(" {}-{}\n", text[..12].to_uppercase(), &text[12..]);
    assert_eq!(typed.parse(), Ok(code));
    for wrong in [&text[1..], &format!("{text}0")] {
        let refusal = wrong.parse::<HandoverCode>().unwrap_err();
        assert_eq!(refusal.code, ErrorCode::BadToken);
    }
}

#[test]
fn what_a_newer_server_adds_is_no_error() {
    let read = |message| from_value::<ServerMessage>(message).unwrap();
    assert_eq!(read(json!({ "type": "weather", "sky": "blue" })), ServerMessage::Unknown);
    assert_eq!(read(json!({ "type": "pong", "at": 5 })), ServerMessage::Pong);
    let error = read(json!({ "type": "error", "code": "too_cold", "message": "Brr." }));
    assert!(
        matches!(error, ServerMessage::Error { refusal, .. } if refusal.code == ErrorCode::Unknown)
    );
}

#[test]
fn a_game_becomes_a_record_and_a_record_a_replay() {
    let mut game: Game = from_value(finished_game()).unwrap();
    let record = Record::parse(b"X: Ada\nO: Easy bot\na1 b2 b1 a2 c1").unwrap();
    assert_eq!(game.record().as_ref(), Ok(&record));
    assert_eq!(Replay::from(&record).board, game.board);
    game.board.moves.push(Cell(8));
    assert_eq!(game.record(), Err(IllegalMove::GameOver));

    let resigned = json!(Replay::from(&Record::parse(b"Result: X resigned\nb2 a1").unwrap()));
    assert_eq!(resigned["result"], json!({ "winner": "o", "reason": "resigned" }));
    assert!(resigned["turn"].is_null());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn ids_invites_and_tokens_read_back(bits: u64, secret: [u64; 2]) {
        let (game, player) = (GameId::from_bits(bits), PlayerId::from_bits(bits));
        prop_assert_eq!(game.to_string().parse(), Ok(game));
        prop_assert_eq!(player.to_string().parse(), Ok(player));
        prop_assert_eq!(Invite::from_bits(bits).to_string().parse(), Ok(Invite::from_bits(bits)));
        let token = Token::new(player, secret);
        prop_assert_eq!(format!("{token:?}"), "Token(..)");
        prop_assert_eq!(token.expose().parse(), Ok(token));
    }
}

#[test]
fn to_json_writes_what_serde_does_with_each_field_present_or_absent() {
    let mut full = crate::finished_game();
    let more = json!({
        "turn": "o", "boards": "x........", "target": 4, "private": true, "quick": true, "rated": true,
        "x": { "id": "bot-easy", "name": "\"Q\\ é", "bot": "easy", "program": true, "rating": -3,
            "provisional": true, "rating_change": 7 },
        "clock": { "initial_ms": 1000, "increment_ms": 1, "x_ms": 2, "o_ms": 3, "running": "x" },
        "offers": { "draw": "x" }, "claimable_in_ms": { "o": 0 }, "next": crate::GAME, "ended_at_ms": 1,
        "days": 3, "due_in_ms": 5, "for": { "id": crate::GAME, "name": "Bob", "tag": "h3n8" },
        "series": { "best_of": 3, "number": 2, "score": { "x": 2, "o": 0, "draws": 0 }, "over": true,
            "winner": crate::GAME },
        "proposal": { "by": "o", "variant": "gomoku", "days": 1, "starter": "winner", "expires_in_ms": 9 },
        "tournament": GAME, "forfeit_in_ms": 9,
        "opened": { "rule": "swap2", "stones": 3 }, "opening": { "by": GAME, "stage": "choose_again" },
    });
    full.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let described = noughts_protocol::schema()["$defs"]["Game"]["properties"].take();
    for field in described.as_object().unwrap().keys() {
        assert!(!full[field].is_null(), "the sample lacks {field}");
        let mut without = full.clone();
        without.as_object_mut().unwrap().remove(field);
        let whole: ServerMessage = serde_json::from_value(full.clone()).unwrap();
        for message in
            serde_json::from_value(without).into_iter().chain([whole, ServerMessage::Pong])
        {
            assert_eq!(
                String::from_utf8(message.to_json()).unwrap(),
                serde_json::to_string(&message).unwrap()
            );
        }
    }
}
