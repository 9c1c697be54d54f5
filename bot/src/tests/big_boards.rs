//! The levels on ultimate and on k in a row beyond 3x3.

use noughts_rules::{Level, Mark, Position, Variant};

use super::{Player, after, counting_clock, ms, position, winner, winning_moves};
use crate::Skill;

const EASY: Skill = Skill::Level(Level::Easy);
const MEDIUM: Skill = Skill::Level(Level::Medium);
const HARD: Skill = Skill::Level(Level::Hard);
const MASTER: Skill = Skill::Level(Level::Master);

#[test]
fn every_skill_finishes_a_game_on_every_kind_of_board_with_no_time() {
    let mut player = Player::new(ms(0));
    let strengths = [-1.0, 0.0, 0.9, 7.0, f32::NAN].map(Skill::Strength);
    for variant in [
        "misere", "ultimate", "gomoku", "3x4x4", "5x6x4", "3x20x20", "20x3x3", "20x20x3", "20x20x9",
    ] {
        for skill in Level::ALL.iter().copied().map(Skill::Level).chain(strengths) {
            let game = player.finish(position(variant, ""), Mark::X, skill, skill);
            assert_eq!(player.bot.choose(&game, skill, ms(1), &mut player.rng), None);
        }
    }
}

#[test]
fn medium_blocks_and_hard_and_master_win_or_else_block() {
    let mut player = Player::new(ms(0));
    for variant in ["ultimate", "6x7x4", "9x9x5"] {
        let mut threats = 0;
        for _ in 0..12 {
            let mut game = player.finish(position(variant, ""), Mark::X, EASY, EASY);
            for _ in 0..6 {
                game.undo();
                let wins = winning_moves(&game);
                let is_safe = |cell| winning_moves(&after(&game, cell)).is_empty();
                let safe: Vec<_> = game.legal_moves().filter(|&cell| is_safe(cell)).collect();
                threats += usize::from(
                    wins.is_empty() && !safe.is_empty() && safe.len() < game.legal_moves().count(),
                );
                for skill in [MEDIUM, HARD, MASTER] {
                    let cell = player.choose(&game, skill);
                    if wins.is_empty() {
                        assert!(safe.is_empty() || safe.contains(&cell), "{skill:?} in {game:?}");
                    } else if skill != MEDIUM {
                        assert!(wins.contains(&cell), "{skill:?} in {game:?}");
                    }
                }
            }
        }
        assert!(threats > 0, "{variant}");
    }
}

#[test]
fn easy_plays_near_the_action_and_often_overlooks_a_threat() {
    let mut player = Player::new(ms(0));
    let game = position("gomoku", "c3 b3 d3 c4 e3 e5 f3");
    let played: Vec<_> =
        (0..200).map(|_| Variant::GOMOKU.row_col(player.choose(&game, EASY))).collect();
    assert!(played.iter().all(|&(row, col)| row <= 6 && col <= 7));
    let blocks = played.iter().filter(|&&cell| cell == (2, 6)).count();
    assert!((30..120).contains(&blocks), "{blocks}");
}

#[test]
fn each_level_beats_the_one_below() {
    let mut player = Player::new(ms(3));
    for variant in [Variant::ULTIMATE, Variant::GOMOKU] {
        for (lower, higher, games) in [(EASY, MEDIUM, 60), (MEDIUM, HARD, 60), (HARD, MASTER, 12)] {
            let score: f32 =
                (0..games).map(|number| player.score(variant, number, higher, lower)).sum();
            assert!(score >= 0.75 * games as f32, "{higher:?} on {variant}: {score} of {games}");
        }
    }
}

#[test]
fn the_search_keeps_to_its_budget() {
    let mut player = Player::new(ms(10));
    for variant in ["ultimate", "gomoku", "5x6x4", "20x20x6"] {
        let start = counting_clock();
        player.choose(&position(variant, "c3"), MASTER);
        let taken = counting_clock() - start;
        assert!((ms(5)..ms(11)).contains(&taken), "{variant}: {taken:?}");
    }
}

/// A win that the engine claims must stand against a defender who thinks longer.
#[test]
fn a_forced_win_by_threats_is_real() {
    let (mut attacker, mut defender) = (Player::new(ms(2)), Player::new(ms(6)));
    let mut long_wins = 0;
    for _ in 0..12 {
        let mut game = Position::new(Variant::GOMOKU);
        let mut claim = None;
        while game.outcome().is_none() {
            let cell = if game.turn() == Mark::O {
                defender.choose(&game, if claim.is_some() { MASTER } else { MEDIUM })
            } else {
                let (stones, deadline) =
                    (crate::stones::Stones::of(&game), attacker.bot.deadline(attacker.budget));
                let best = attacker
                    .bot
                    .alternative(&stones, &[], crate::rows::Reach::Full, deadline)
                    .unwrap();
                claim = claim
                    .or((best.value > crate::estimate::SUREST_GUESS).then_some(game.moves().len()));
                best.cell
            };
            game.play(cell).unwrap();
        }
        if let Some(ply) = claim {
            assert_eq!(winner(&game), Some(Mark::X), "{game:?}");
            long_wins += usize::from(game.moves().len() - ply >= 7);
        }
    }
    assert!(long_wins >= 3, "{long_wins}");
}

/// The result for the side to move, by trying everything.
fn truth(game: &Position) -> i8 {
    match game.outcome() {
        Some(outcome) => -i8::from(outcome.winner.is_some()),
        None => {
            let mut best = -1;
            for cell in game.legal_moves() {
                best = if best < 1 { best.max(-truth(&after(game, cell))) } else { best };
            }
            best
        }
    }
}

#[test]
fn whatever_the_search_calls_proven_is_so() {
    use noughts_rules::{SmallBoard, board_of};

    let mut player = Player::new(ms(2));
    for variant in ["ultimate", "4x5x4", "5x5x5"] {
        let mut proven = [0; 3];
        for _ in 0..60 {
            let mut game = player.finish(position(variant, ""), Mark::X, EASY, EASY);
            let left = |game: &Position| {
                let is_open = |cell| {
                    game.boards().is_none_or(|boards| boards[board_of(cell)] == SmallBoard::Open)
                };
                game.variant()
                    .cells()
                    .filter(|&cell| !game.moves().contains(&cell) && is_open(cell))
                    .count()
            };
            while game.undo().is_some() && left(&game) <= 9 {
                let (stones, deadline) =
                    (crate::stones::Stones::of(&game), player.bot.deadline(ms(2)));
                let best = player
                    .bot
                    .alternative(&stones, &[], crate::rows::Reach::Full, deadline)
                    .unwrap();
                let claim = best.value.round() as i8;
                if best.proven {
                    assert_eq!(
                        [truth(&game), -truth(&after(&game, best.cell))],
                        [claim; 2],
                        "{game:?}"
                    );
                    proven[(claim + 1) as usize] += 1;
                }
            }
        }
        assert!(proven.iter().sum::<u32>() > 0, "{variant}");
        assert!(variant != "ultimate" || !proven.contains(&0), "{proven:?}");
    }
}
