//! The levels on classic and misere: against every opponent, over all their own random choices.

use std::collections::BTreeSet;

use noughts_rules::{Cell, Level, Mark, Position, Variant};

use super::minimax::{reachable, unfinished};
use super::perfect::master_choices;
use super::{Player, after, ms, names, position, winner, winning_moves};
use crate::skill::Rung;
use crate::stones::Stones;
use crate::{Skill, beginner};

const LEVELS: [(Level, Rung); 4] = [
    (Level::Easy, Rung::Easy),
    (Level::Medium, Rung::Medium),
    (Level::Hard, Rung::Hard),
    (Level::Master, Rung::Master),
];

fn choices(position: &Position, rung: Rung) -> Vec<Cell> {
    if rung == Rung::Master {
        master_choices(position)
    } else {
        beginner::choices(&Stones::of(position), rung)
    }
}

/// The free cells in which `mark` would complete a line, by the rules' own judgement.
fn completing(position: &Position, mark: Mark) -> Vec<Cell> {
    let held: Vec<Cell> = Variant::CLASSIC
        .cells()
        .filter(|cell| position.cells()[cell.index()] == Some(mark))
        .collect();
    let in_line = |three: [Cell; 3]| {
        // As X, on a board with a spare row in which O answers.
        let moves = [three[0], Cell(15), three[1], Cell(17), three[2]];
        Position::from_moves("6x3x3".parse().unwrap(), &moves)
            .is_ok_and(|game| game.outcome().is_some())
    };
    position
        .legal_moves()
        .filter(|&cell| held.iter().any(|&a| held.iter().any(|&b| in_line([a, b, cell]))))
        .collect()
}

fn can_be_beaten(variant: Variant, rung: Rung, mark: Mark) -> bool {
    let moves = |position: &Position| {
        if position.turn() == mark {
            choices(position, rung)
        } else {
            position.legal_moves().collect()
        }
    };
    reachable(variant, moves).iter().any(|position| winner(position) == Some(mark.other()))
}

#[test]
fn only_master_never_loses() {
    for variant in [Variant::CLASSIC, Variant::MISERE] {
        for (level, rung) in LEVELS {
            let beaten = Mark::BOTH.map(|mark| can_be_beaten(variant, rung, mark));
            assert_eq!(beaten.contains(&true), rung != Rung::Master, "{level} on {variant}");
        }
    }
}

#[test]
fn every_level_always_makes_one_of_its_legal_choices() {
    let mut player = Player::new(ms(0));
    for position in [Variant::CLASSIC, Variant::MISERE].into_iter().flat_map(unfinished) {
        for (level, rung) in LEVELS {
            let choices = choices(&position, rung);
            assert!(choices.iter().all(|&cell| position.check(cell).is_ok()));
            assert!(choices.contains(&player.choose(&position, Skill::Level(level))));
        }
    }
}

#[test]
fn hard_wins_else_blocks_and_medium_blocks_without_looking_for_its_win() {
    for position in unfinished(Variant::CLASSIC) {
        let (wins, blocks) =
            (winning_moves(&position), completing(&position, position.turn().other()));
        let medium = if blocks.is_empty() { choices(&position, Rung::Easy) } else { blocks };
        assert_eq!(choices(&position, Rung::Medium), medium);
        assert_eq!(choices(&position, Rung::Hard), if wins.is_empty() { medium } else { wins });
    }
}

#[test]
fn easy_has_its_opening_habits_and_then_plays_anywhere() {
    let mut player = Player::new(ms(0));
    for (moves, expected) in [
        ("", "a1 c1 a3 c3"),
        ("a1", "b2"),
        ("b2", "a1 c1 a3 c3"),
        ("a1 b2", "c3"),
        ("a1 c3", "c1 a3"),
        ("b2 a1", "c1 a3 c3"),
        ("a1 b2 c3", "b1 a2 c2 b3"),
        ("a1 b2 b3", "a2 c2"),
        ("a1 b1 c3", "b3"),
        ("b2 a1 a3", "c1 c3"),
        ("a1 b2 b1 a2", "c1 c2 a3 b3 c3"),
    ] {
        let position = position("classic", moves);
        let played: BTreeSet<Cell> =
            (0..100).map(|_| player.choose(&position, Skill::Level(Level::Easy))).collect();
        assert_eq!(names(&position, &Vec::from_iter(played)), expected, "after {moves}");
    }
}

#[test]
fn in_misere_medium_avoids_lines_and_hard_also_leaves_the_opponent_theirs() {
    for position in unfinished(Variant::MISERE) {
        let without = |cells: &[Cell], unwanted: Vec<Cell>| {
            let kept: Vec<Cell> =
                cells.iter().copied().filter(|cell| !unwanted.contains(cell)).collect();
            if kept.is_empty() { cells.to_vec() } else { kept }
        };
        let free: Vec<Cell> = position.legal_moves().collect();
        let losing: Vec<Cell> = free
            .iter()
            .copied()
            .filter(|&cell| winner(&after(&position, cell)).is_some())
            .collect();
        let medium = without(&free, losing.clone());
        assert_eq!(choices(&position, Rung::Easy), free);
        assert_eq!(choices(&position, Rung::Medium), medium);
        if losing != free {
            assert_eq!(
                choices(&position, Rung::Hard),
                without(&medium, completing(&position, position.turn().other()))
            );
        }
    }
}

#[test]
fn master_mostly_opens_where_the_opponent_has_most_ways_to_go_wrong() {
    let (mut player, empty) = (Player::new(ms(0)), Position::new(Variant::CLASSIC));
    let openings: Vec<Cell> =
        (0..300).map(|_| player.choose(&empty, Skill::Level(Level::Master))).collect();
    // Seven replies of eight lose to a corner, and four to any other opening.
    let corners = openings.iter().filter(|cell| [0, 2, 6, 8].contains(&cell.0)).count();
    assert!((240..295).contains(&corners), "{corners}");
}
