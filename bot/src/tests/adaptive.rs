//! `adaptive` in simulation against opponents whose strength does not change.

use noughts_rules::{Level, Variant};

use super::{Player, ms};
use crate::{Adaptive, Skill};

const SETTLING_GAMES: usize = 10;
const COUNTED_GAMES: usize = 10;

/// Run with `--nocapture` to see the scores.
fn opponents_score_about_half(variant: Variant, newcomers: usize) {
    let mut player = Player::new(ms(1));
    for level in [Level::Easy, Level::Medium, Level::Hard] {
        let mut total = 0.0;
        for newcomer in 0..newcomers {
            let mut adaptive = Adaptive::default();
            for game in 0..SETTLING_GAMES + COUNTED_GAMES {
                let bot = Skill::Strength(adaptive.strength);
                let score = player.score(variant, newcomer + game, Skill::Level(level), bot);
                adaptive = adaptive.after(score);
                total += if game < SETTLING_GAMES { 0.0 } else { score };
            }
        }
        let percent = 100.0 * total / (newcomers * COUNTED_GAMES) as f32;
        println!(
            "{variant}: {level} scores {percent:.0}% in games 11 to 20 of {newcomers} players"
        );
        assert!((40.0..=60.0).contains(&percent), "{level} on {variant}: {percent}");
    }
}

#[test]
fn on_classic() {
    opponents_score_about_half(Variant::CLASSIC, 200);
}

#[test]
fn on_misere() {
    opponents_score_about_half(Variant::MISERE, 200);
}

#[test]
fn on_ultimate() {
    opponents_score_about_half(Variant::ULTIMATE, 20);
}

#[test]
fn on_gomoku() {
    opponents_score_about_half(Variant::GOMOKU, 20);
}

#[test]
fn a_streak_takes_the_strength_to_its_end_and_no_further() {
    for score in [0.0, 1.0] {
        let end = (0..30).fold(Adaptive::default(), |adaptive, _| adaptive.after(score));
        assert_eq!(end, Adaptive { strength: score, games: 30 });
    }
}
