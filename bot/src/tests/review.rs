//! Reviews: exact ones against plain minimax, and the engines' on games with a known error.

use noughts_rules::{Cell, Level, Mark, Position, Variant};

use super::minimax::{Minimax, unfinished};
use super::{Player, after, ms, names, position, winning_moves};
use crate::{Review, Skill, Verdict};

fn review(game: &Position) -> Review {
    Player::new(ms(0)).bot.review(game, ms(5), |_, _| {})
}

#[test]
fn every_3x3_position_is_judged_as_minimax_would() {
    for (variant, moves_tried) in [(Variant::CLASSIC, 9), (Variant::MISERE, 1)] {
        let mut minimax = Minimax::default();
        for position in unfinished(variant) {
            let result = minimax.value(&position).signum();
            let keeps = |&cell: &Cell| minimax.score(&position, cell).signum() == result;
            let best: Vec<Cell> = position.legal_moves().filter(keeps).collect();
            for cell in position.legal_moves().take(moves_tried) {
                let review = review(&after(&position, cell));
                let judgement = review.moves.last().unwrap();
                let verdict = if best.contains(&cell) { Verdict::Best } else { Verdict::Blunder };
                assert_eq!(
                    (judgement.cell, judgement.verdict, &judgement.best),
                    (cell, verdict, &best)
                );
                assert_eq!(
                    review.turning_point == Some(position.moves().len()),
                    verdict == Verdict::Blunder
                );
                assert!(review.exact);
            }
        }
    }
}

#[test]
fn the_turning_point_is_told_in_a_sentence() {
    for (variant, moves, ply, sentence) in [
        ("classic", "a1 b2 c3 c1 a3 a2 b3", Some(3), "c1 lost: X could then fork with a3."),
        ("classic", "a1 b2 b1 a3 c1", Some(3), "a3 lost: X could then win with c1."),
        ("classic", "a1 b1", Some(1), "b1 lost: X could then force a win with a2."),
        ("classic", "a1 b1 c1", Some(2), "c1 let the win go: X could force a win with a2."),
        ("classic", "b2 a1 c1 a3 a2 c2 b1 b3 c3", None, "Neither side made an error."),
        ("classic", "", None, "No move was made."),
        ("misere", "b2 a1 c3 b1 b3 c1", Some(5), "c1 lost by making a line; c2 would not have."),
        (
            "4x4x3",
            "b2 a1 c2 a2 d2",
            None,
            "X could force a win from the start, and never let it go.",
        ),
    ] {
        let review = review(&position(variant, moves));
        assert_eq!((review.turning_point, review.summary.as_str()), (ply, sentence));
    }
}

#[test]
fn in_gomoku_an_ignored_three_is_the_turning_point() {
    let game = position("gomoku", "h8 h9 i8 i9 j8 a1 k8 l8 g8");
    let mut calls = Vec::new();
    let review =
        Player::new(ms(0)).bot.review(&game, ms(5), |done, total| calls.push((done, total)));
    assert_eq!(calls, Vec::from_iter((1..=9).map(|done| (done, 9))));
    assert!(!review.exact);
    assert_eq!((review.turning_point, review.moves[5].verdict), (Some(5), Verdict::Blunder));
    assert!(["g8", "k8"].contains(&names(&game, &review.moves[5].best).as_str()));
    assert!(review.summary.starts_with("a1 lost: X could then fork with "), "{}", review.summary);
    assert_eq!(review.moves[8].verdict, Verdict::Best);
}

#[test]
fn in_ultimate_the_weaker_side_errs_more_and_a_missed_win_is_never_best() {
    let (mut player, mut errors, mut missed) = (Player::new(ms(1)), [0, 0], 0);
    for _ in 0..4 {
        let mut game = player.finish(
            Position::new(Variant::ULTIMATE),
            Mark::X,
            Skill::Level(Level::Hard),
            Skill::Strength(0.0),
        );
        let judged = player.bot.review(&game, ms(1), |_, _| {});
        for (ply, judgement) in judged.moves.iter().enumerate() {
            errors[ply % 2] +=
                usize::from(matches!(judgement.verdict, Verdict::Mistake | Verdict::Blunder));
        }
        game.undo();
        let wins = winning_moves(&game);
        if let Some(other) = game.legal_moves().find(|cell| !wins.contains(cell)) {
            let judged = player.bot.review(&after(&game, other), ms(1), |_, _| {});
            assert!(wins.contains(&judged.moves.last().unwrap().best[0]));
            missed += 1;
        }
    }
    assert!(errors[1] > errors[0] && missed > 0, "{errors:?} {missed}");
}
