//! The sequential probability ratio test, which ends a duel as soon as its games say enough.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

/// The chance of each wrong verdict.
const RISK: f64 = 0.05;
/// Every result starts with this count, so that a few like results do not pass for certainty.
const PRIOR: f64 = 0.5;

/// Weighs two guesses at a player's lead in Elo. The games of one start count as one result,
/// since a start that favours a side makes them far from independent.
#[derive(Clone)]
pub(crate) struct Sprt {
    elos: [f64; 2],
    /// By the half points that the player got from a start's two games.
    pairs: [u32; 5],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Drop,
    Keep,
}

impl Sprt {
    pub(crate) fn count(&mut self, half_points: usize) {
        self.pairs[half_points] += 1;
    }

    pub(crate) fn verdict(&self) -> Option<Verdict> {
        let evidence = self.evidence();
        (evidence.abs() >= bound()).then_some(if evidence > 0.0 {
            Verdict::Keep
        } else {
            Verdict::Drop
        })
    }

    /// The logarithm of the likelihood ratio, with the mean score taken to be normal.
    fn evidence(&self) -> f64 {
        let counts = self.pairs.map(|count| f64::from(count) + PRIOR);
        let total: f64 = counts.iter().sum();
        let moment = |power| {
            let terms =
                (0..).zip(counts).map(|(half, count)| count * (f64::from(half) / 4.0).powi(power));
            terms.sum::<f64>() / total
        };
        let (mean, variance) = (moment(1), moment(2) - moment(1).powi(2));
        let [low, high] = self.elos.map(expected_score);
        total * (high - low) * (2.0 * mean - low - high) / (2.0 * variance)
    }
}

fn bound() -> f64 {
    ((1.0 - RISK) / RISK).ln()
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

impl FromStr for Sprt {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Sprt> {
        let usage = "give two leads in Elo, the lower first, such as 0,30";
        let (low, high) = text.split_once(',').context(usage)?;
        let elos: [f64; 2] =
            [low.trim().parse().context(usage)?, high.trim().parse().context(usage)?];
        ensure!(elos[0] < elos[1], usage);
        Ok(Sprt { elos, pairs: [0; 5] })
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = self.elos;
        match self.verdict() {
            Some(Verdict::Keep) => write!(f, "keep: {high} Elo rather than {low}")?,
            Some(Verdict::Drop) => write!(f, "drop: {low} Elo rather than {high}")?,
            None => write!(f, "undecided")?,
        }
        write!(f, " (evidence {:.2} of ±{:.2})", self.evidence(), bound())
    }
}

#[test]
fn each_wrong_verdict_comes_about_one_time_in_twenty() {
    use rand::prelude::*;
    let mut rng = SmallRng::seed_from_u64(1);
    for (elo, wrong) in [(0.0, Verdict::Keep), (40.0, Verdict::Drop)] {
        let mut verdict = || {
            let mut test: Sprt = "0,40".parse().unwrap();
            while test.verdict().is_none() {
                test.count(
                    (0..2).map(|_| 2 * usize::from(rng.random_bool(expected_score(elo)))).sum(),
                );
            }
            test.verdict()
        };
        let errors = (0..1000).filter(|_| verdict() == Some(wrong)).count();
        assert!((20..=65).contains(&errors), "{errors} at {elo}");
    }
}
