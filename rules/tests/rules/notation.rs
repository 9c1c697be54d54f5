//! Variants, cells and levels as people write them.

use noughts_rules::{BadVariant, Cell, Level, Variant};
use proptest::prelude::*;

use crate::{any_variant, seeded};

#[test]
fn variants_are_reported_under_their_names() {
    for (typed, shown) in [
        ("3x3x3", "classic"),
        ("15x15x5", "gomoku"),
        (" Misère ", "misere"),
        ("ULTIMATE", "ultimate"),
        ("9x9x3", "9x9x3"),
        ("4 × 5 × 4", "4x5x4"),
        ("3X20X20", "3x20x20"),
    ] {
        assert_eq!(typed.parse::<Variant>().unwrap().to_string(), shown);
    }
}

#[test]
fn a_wrong_variant_says_what_is_wrong() {
    for (fault, texts) in [
        (BadVariant::Unknown, &["", "chess", "4x4", "4x4x4x4", "-4x4x3"][..]),
        (BadVariant::Side, &["2x5x3", "5x2x3", "21x5x3", "5x21x3", "259x3x3"]),
        (BadVariant::Line, &["4x4x2", "4x5x6", "4x4x259"]),
    ] {
        for text in texts {
            assert_eq!(text.parse::<Variant>(), Err(fault), "{text}");
        }
    }
}

#[test]
fn a_cell_is_read_however_it_is_typed() {
    for typed in ["c2", "C2", "2c", " c 2 ", "c,2", "6"] {
        assert_eq!(Variant::CLASSIC.parse_cell(typed), Ok(Cell(5)), "{typed}");
    }
    assert_eq!("4x5x4".parse::<Variant>().unwrap().parse_cell("e2"), Ok(Cell(9)));
    assert_eq!(Variant::GOMOKU.parse_cell("o15"), Ok(Cell(224)));
}

#[test]
fn a_wrong_cell_says_how_to_write_one() {
    for typed in ["", "0", "10", "d1", "a0", "a4", "aa", "a-1", "é1", "1é", "a1b"] {
        let message = Variant::CLASSIC.parse_cell(typed).unwrap_err().to_string();
        assert!(message.ends_with("from a1 to c3, or a digit from 1 to 9."), "{typed}: {message}");
    }
    assert!(Variant::GOMOKU.parse_cell("5").unwrap_err().to_string().ends_with("a1 to o15."));
}

#[test]
fn levels_are_read_in_any_case() {
    for &level in Level::ALL {
        assert_eq!(level.to_string().to_uppercase().parse(), Ok(level));
    }
    assert!("none".parse::<Level>().is_err());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_name_reads_back(variant in any_variant()) {
        prop_assert_eq!(variant.to_string().parse(), Ok(variant));
        for cell in variant.cells() {
            prop_assert_eq!(variant.parse_cell(&variant.cell_name(cell)), Ok(cell));
        }
    }
}
