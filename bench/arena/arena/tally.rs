//! One player's results, and how sure one can be of their score.

use std::fmt;

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.96;

#[derive(Default)]
pub(crate) struct Tally {
    wins: u32,
    draws: u32,
    losses: u32,
}

impl Tally {
    /// Counts a game that was won, lost or neither, and gives its worth in half points.
    pub(crate) fn count(&mut self, won: Option<bool>) -> usize {
        let (count, half_points) = match won {
            Some(true) => (&mut self.wins, 2),
            None => (&mut self.draws, 1),
            Some(false) => (&mut self.losses, 0),
        };
        *count += 1;
        half_points
    }
}

impl fmt::Display for Tally {
    /// The score with Wilson's interval, which draws make a little wider than it need be.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { wins, draws, losses } = *self;
        let games = f64::from(wins + draws + losses);
        let score = (f64::from(wins) + f64::from(draws) / 2.0) / games;
        let spread = Z * Z / games;
        let margin = (spread * (score * (1.0 - score) + spread / 4.0)).sqrt();
        let [low, high] = [-margin, margin]
            .map(|margin| 100.0 * (score + spread / 2.0 + margin) / (1.0 + spread));
        write!(f, "{:.1}% ({low:.1} to {high:.1}), +{wins} ={draws} -{losses}", 100.0 * score)
    }
}

#[test]
fn a_draw_counts_half_and_a_clean_sweep_leaves_doubt() {
    assert_eq!(
        Tally { wins: 40, draws: 20, losses: 40 }.to_string(),
        "50.0% (40.4 to 59.6), +40 =20 -40"
    );
    assert_eq!(
        Tally { wins: 50, draws: 0, losses: 0 }.to_string(),
        "100.0% (92.9 to 100.0), +50 =0 -0"
    );
}
