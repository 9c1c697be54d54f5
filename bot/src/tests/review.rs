//! Reviews: exact ones against plain minimax, and the engines' on games with a known error.

use noughts_rules::{Cell, Level, Mark, Position, Record, Variant};
use rand::seq::IteratorRandom;

use super::minimax::{Minimax, unfinished};
use super::{Player, after, ms, names, position, winning_moves};
use crate::{Bot, Review, Skill, Verdict};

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

fn coach(record: &str) -> Review {
    Bot::new().coach(&Record::parse(record.as_bytes()).unwrap(), |_, _| {})
}

#[test]
fn after_a_resignation_or_a_timeout_the_turning_point_is_the_losers() {
    let review = coach("Result: O resigned\nb2 b1 b3");
    assert_eq!(review.turning_point, Some(1));
    assert!(
        review.summary.ends_with("The game could still be drawn when O resigned."),
        "{}",
        review.summary
    );
    let review =
        coach("Variant: gomoku\nResult: X resigned\nh8 i7 i9 k11 k7 l6 f6 g7 h6 h7 i6 g6 g9 f7");
    assert_eq!(review.turning_point, Some(10));
    let review = coach("Result: X lost on time\nb2 b1");
    assert_eq!(
        review.summary,
        "No move lost this game. X could force a win when X ran out of time."
    );
}

#[test]
fn the_move_that_the_coach_advises_holds_when_it_is_tried() {
    let moves = "h8 a1 i8 a3 j8 a5 k8 a7 l8";
    let review = coach(&format!("Variant: gomoku\n{moves}"));
    let (mut game, ply) = (position("gomoku", moves), review.turning_point.unwrap());
    (ply..9).for_each(|_| _ = game.undo());
    let tried = Bot::new().judge_last(&after(&game, review.moves[ply].best[0])).unwrap();
    assert!(!tried.errs() && !tried.lost, "{review:?} {tried:?}");
}

#[test]
fn a_planted_losing_move_is_named_in_every_solved_game_however_it_ends() {
    let (mut player, mut planted) = (Player::new(ms(1)), 0);
    let master = Skill::Level(Level::Master);
    for (variant, games) in
        [("classic", 150), ("misere", 150), ("3x4x4", 50), ("4x4x4", 10), ("3x4x3", 50)]
    {
        let mut minimax = Minimax::default();
        for number in 0..games {
            let mut game = position(variant, "");
            // Plain minimax needs a board that is partly full.
            let filled = game.variant().cell_count().saturating_sub(9) + number % 5;
            while let Some(cell) =
                game.legal_moves().choose(&mut player.rng).filter(|_| game.moves().len() < filled)
            {
                game.play(cell).unwrap();
            }
            if game.outcome().is_some() || minimax.value(&game) < 0 {
                continue;
            }
            let losing = game.legal_moves().filter(|&cell| minimax.score(&game, cell) < 0);
            let Some(cell) = losing.choose(&mut player.rng) else { continue };
            let (ply, loser) = (game.moves().len(), game.turn());
            let mut game = player.finish(after(&game, cell), loser, master, master);
            planted += 1;
            while game.moves().len() > ply {
                for how in ["resigned", "lost on time"] {
                    let text = Record::new(game.clone())
                        .to_string()
                        .replace("Unfinished", &format!("{loser} {how}"));
                    assert_eq!(coach(&text).turning_point, Some(ply), "{text}");
                }
                game.undo();
            }
        }
    }
    assert!(planted > 100, "{planted}");
}

#[test]
fn a_note_says_what_was_missed_and_a_line_shows_it() {
    let game = position("classic", "a1 b2 c3 c1 a3 a2 b3");
    let review = review(&game);
    let [.., slip, _, too_late, _] = &review.moves[..] else { panic!() };
    assert_eq!(
        slip.note,
        "It misses X's threat to fork with a3, which threatens both a2 and b3. b1 holds the draw."
    );
    assert!(names(&game, &slip.line).starts_with("a3 ") && slip.line.len() == 3);
    assert_eq!(
        (too_late.lost, too_late.note.as_str()),
        (true, "Already lost: X could force a win whatever O played.")
    );
    assert_eq!(
        Vec::from_iter(review.moves.iter().map(|judged| judged.value)),
        [0, 0, 0, 100, 100, 100, 100]
    );

    let tried = |moves| Bot::new().judge_last(&position("gomoku", moves)).unwrap();
    assert!(tried("h8 h9 i8 i9 j8 a1").errs() && !tried("h8 h9 i8 i9 j8 k8").errs());
    let throwaway = tried("h8 h9 i8 i9 j8 a1 k8 o15");
    assert!(throwaway.lost && throwaway.line.is_empty());
}

#[test]
fn a_review_is_the_same_on_a_slow_machine_and_after_other_work() {
    fn racing_clock() -> std::time::Duration {
        super::counting_clock() * 1000
    }
    for variant in [Variant::EXACT5, Variant::ULTIMATE] {
        let (mut player, medium) = (Player::new(ms(1)), Skill::Level(Level::Medium));
        let game = player.finish(Position::new(variant), Mark::X, medium, medium);
        let on_slow_machine = Bot::with_clock(racing_clock).review(&game, ms(2), |_, _| {});
        assert_eq!(player.bot.review(&game, ms(2), |_, _| {}), on_slow_machine);
    }
}

#[test]
fn the_stones_of_an_opening_are_nobodys_error() {
    let review = coach(
        "Variant: exact5\nOpening: swap2, 5 stones\nResult: O resigned\nh8 a1 i8 o15 j8 a15 k8",
    );
    assert!(review.moves[..5].iter().all(|judged| judged.opening && !judged.errs()));
    assert!(review.turning_point.is_none_or(|ply| ply == 5), "{review:?}");
}

#[test]
fn analysis_is_minimax_where_it_says_exact_and_an_estimate_elsewhere() {
    let (mut bot, mut minimax) = (Bot::new(), Minimax::default());
    for position in unfinished(Variant::CLASSIC).into_iter().step_by(7) {
        let analysis = bot.analyse(&position);
        assert!(analysis.exact && analysis.cells.is_sorted_by_key(|worth| -worth.value));
        assert_eq!(analysis.cells.len(), position.legal_moves().count());
        for worth in analysis.cells {
            assert_eq!(
                i64::from(worth.value),
                100 * minimax.score(&position, worth.cell).signum() as i64
            );
        }
    }
    let game = position("gomoku", "h8 h9 i8 a1 j8");
    let analysis = bot.analyse(&game);
    assert!(
        !analysis.exact && ["g8", "k8"].contains(&names(&game, &[analysis.cells[0].cell]).as_str())
    );
    assert!(analysis.cells[4..].iter().all(|worth| worth.proven && worth.value == -100));
    let opening = bot.analyse(&Position::new(Variant::ULTIMATE));
    assert!(
        !opening.exact
            && opening.cells.len() == 81
            && opening.cells.iter().all(|worth| worth.value.abs() <= 90)
    );
}
