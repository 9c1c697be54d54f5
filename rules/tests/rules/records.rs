//! The text form of a game record: what we write, and what people type and save.

use noughts_rules::{ByMark, Ending, Mark, Reason, Record};
use proptest::prelude::*;

use crate::{any_position, position, seeded};

pub(crate) const CLEAN: &str = "Format: 1\nVariant: classic\nX: Zoë\nO: Bob\nResult: X wins by a line\n\n\
    1. a1 b2\n2. b1 c3\n3. c1\n";

fn read(text: &str) -> Record {
    Record::parse(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[track_caller]
pub(crate) fn assert_refused(text: &str, line: usize, cause: &str) {
    let error = Record::parse(text.as_bytes()).unwrap_err();
    assert_eq!(error.line(), Some(line), "{error}");
    let message = error.to_string();
    assert!(message.starts_with(&format!("Line {line}: ")) && message.contains(cause), "{message}");
}

/// The same text in each encoding and with each line ending that editors use.
pub(crate) fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let mut files = Vec::new();
    for ending in ["\n", "\r\n", "\r", " \t\n\n"] {
        let text = text.replace('\n', ending);
        files.push(text.chars().map(|c| u8::try_from(c).unwrap()).collect());
        for text in [format!("\u{feff}{text}"), format!("{text}\u{1a}"), text.trim_end().into()] {
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
            files.push(text.into_bytes());
        }
    }
    files
}

#[test]
fn format_1_is_read_and_written() {
    let mut record = Record::new(position("classic", "a1 b2 b1 c3 c1"));
    record.names = ByMark { x: Some("Zoë".into()), o: Some("Bob".into()) };
    assert_eq!(record.to_string(), CLEAN);
    for file in as_saved(CLEAN) {
        assert_eq!(Record::parse(&file).as_ref(), Ok(&record), "{file:?}");
    }
}

#[test]
fn an_unmarked_file_is_read_however_short_or_padded_it_is() {
    for text in ["5", "b2", "X: 🙂🙂\r\na1 b2", &format!("{:\0<128}", "X: Дмитрий\na1 b2")]
    {
        let clean = Ok(read(text.trim_end_matches('\0')));
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let file = Vec::from_iter(text.encode_utf16().flat_map(order));
            assert_eq!(Record::parse(&file), clean, "{file:?}");
        }
    }
    assert_eq!(Record::parse(b"X: H\xe9l\xe8ne\ra1\x1a"), Ok(read("X: Hélène\na1")));
}

#[test]
fn tags_are_read_as_people_type_them() {
    for text in [
        "VARIANT: CLASSIC\nX: Zoë\nO: Bob\nRESULT: X WINS\nA1 B2 B1 C3 C1",
        "x = Zoë\no = Bob\nmoves = a1 b2 b1 c3 c1",
        "[Variant \"3x3x3\"]\n[X \"Zoë\"]\n[O “Bob”]\n[Result \"1-0\"]\n1. a1 b2 2. b1 c3 3. c1 1-0",
        "Game 1, at lunch\nVariant: classic\nDate: 1 May\n# a note\nO:Bob\nX :\u{a0}Zoë\na1 b2 b1 c3 c1",
        "a1 b2 b1 c3 c1\nResult: Zoë won.\nX: Zoë\nO: Bob",
    ] {
        assert_eq!(read(text), read(CLEAN), "{text}");
    }
}

#[test]
fn moves_are_read_with_or_without_numbers() {
    for text in [
        "a1\nb2\nb1\nc3\nc1",
        "a1, b2, b1; c3\t1c.",
        "1.a1 b2 2.b1 c3 3.c1",
        "1) a1\n2) b2\n3) b1\n4) c3\n5) c1",
        "1 a1 b2\n2 b1 c3\n3 c1",
        "1. a1 1... b2 2. b1 c3?? # loses\n3. c1!",
        "1 5 2 9 3",
        "1. 1 5\n2. 2 9\n3. 3",
    ] {
        assert_eq!(read(text).position, read(CLEAN).position, "{text}");
    }
}

#[test]
fn a_result_may_be_given_off_the_board() {
    let (x, o) = (Some(Mark::X), Some(Mark::O));
    for (result, winner, reason) in [
        ("x", x, None),
        ("0–1", o, None),
        ("½-½", None, None),
        ("X resigned", o, Some(Reason::Resigned)),
        ("Ox lost on time", o, Some(Reason::Timeout)),
        ("Draw (agreed)", None, Some(Reason::Agreed)),
        ("aborted", None, Some(Reason::Aborted)),
    ] {
        let record = read(&format!("X: Ox\nResult: {result}\nb2 a1"));
        assert_eq!(record.ending, Some(Ending { winner, reason }), "{result}");
    }
    assert_eq!(read("Result: *\nb2").ending, None);
}

#[test]
fn an_error_names_its_line_and_cause() {
    assert_refused(
        "X: Ada\r\n\r\nb2\r\nb2",
        4,
        "O cannot play \"b2\". That cell is already taken.",
    );
    assert_refused("1 4 2 5 3\n6", 2, "The game is over.");
    assert_refused("Variant: ultimate\ne5\na1", 3, "another small board");
    assert_refused("b2\nh8", 2, "\"h8\" is not a move in classic");
    assert_refused("\nVariant: chess", 2, "The variants are");
    assert_refused("Varaint: misere\nb2", 1, "no known tag");
    assert_refused("Variant: misere\nMvoes: b2 a1", 2, "has no move");
    assert_refused("Variant misere\nX: Ada\nb2", 1, "no known tag");
    assert_refused(&CLEAN.repeat(2), 10, "A record holds one game.");
    assert_refused("1. b2 a1\n2. c3\n3. a3 b1", 3, "Is one missing");
    assert_refused("Result: perhaps\nb2", 1, "is not a result");
    assert_refused("Result: O wins\n1 4 2 5 3", 1, "which is: X wins by a line");
    assert_refused(CLEAN.trim_end_matches("3. c1\n"), 5, "which is: Unfinished");
    assert_refused("Format: 3\nX: a\nX: b", 1, "from a newer Noughts");
}

#[test]
fn what_is_no_record_is_refused_as_a_whole() {
    let padded = |length: usize| format!("b2{}", " ".repeat(length - 2)).into_bytes();
    assert_eq!(Record::parse(&padded(1 << 20)).unwrap().position.moves().len(), 1);
    for (file, cause) in [
        (&padded((1 << 20) + 1)[..], "at most 1 MiB"),
        (b"", "holds no game"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "text file"),
    ] {
        let error = Record::parse(file).unwrap_err();
        assert!(error.line().is_none() && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn names_cannot_reach_beyond_their_line() {
    let record = read(&format!("X: \u{1b}[2J\u{202e}Ada\nO: {}\nb2", "o".repeat(500)));
    assert_eq!(record.names, ByMark { x: Some("[2JAda".into()), o: Some("o".repeat(40)) });
    let mut record = read("b2");
    record.names.x = Some("Ada\nResult: X wins".into());
    assert_eq!(read(&record.to_string()).ending, None);
}

fn any_record() -> impl Strategy<Value = Record> {
    let name = || {
        prop::option::of(r##"[\pL\pN#:=\["<&]([ \pL\pN\pP]{0,20}[\pL\]"])?|X|O|Draw|Piskvorky"##)
    };
    let (x, o) = (Some(Mark::X), Some(Mark::O));
    let endings = vec![
        (x, None),
        (None, None),
        (o, Some(Reason::Resigned)),
        (x, Some(Reason::Timeout)),
        (o, Some(Reason::Abandoned)),
        (None, Some(Reason::Agreed)),
        (None, Some(Reason::Aborted)),
    ];
    let ending = prop::option::of(prop::sample::select(endings));
    (any_position(), name(), name(), ending).prop_map(|(position, x, o, ending)| {
        let mut record = Record::new(position);
        record.names = ByMark { x, o };
        record.ending = record.ending.or(ending.map(|(winner, reason)| Ending { winner, reason }));
        record
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..seeded() })]

    #[test]
    fn a_record_reads_back_as_written(record in any_record()) {
        prop_assert_eq!(read(&record.to_string()), record);
    }
}
