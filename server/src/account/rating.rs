//! Glicko-2 ratings, with each game as its own rating period.

use noughts_protocol::PlayerId;
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2_rating_period};

/// A rating with a greater deviation is provisional.
const SETTLED_DEVIATION: f64 = 110.0;
/// Each such stretch without a game widens the deviation by one period.
const IDLE_PERIOD_MS: u64 = 7 * 24 * 60 * 60 * 1000;
/// By then any deviation is back at its ceiling.
const MOST_IDLE_PERIODS: u64 = 2000;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rating {
    pub glicko: Glicko2Rating,
    pub games: u32,
    pub last_game_unix_ms: u64,
}

/// The different people whom someone has played in rated games, as far as ranking needs them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Opponents {
    /// Up to three.
    pub count: u8,
    /// The bits of the first two ids.
    pub first: [u64; 2],
}

impl Opponents {
    pub(crate) fn are_enough(self) -> bool {
        usize::from(self.count) > self.first.len()
    }

    pub(crate) fn meet(&mut self, opponent: PlayerId) {
        let count = usize::from(self.count);
        if !self.are_enough() && !self.first[..count].contains(&opponent.bits()) {
            if let Some(place) = self.first.get_mut(count) {
                *place = opponent.bits();
            }
            self.count += 1;
        }
    }
}

impl Rating {
    pub(crate) fn rounded(self) -> i32 {
        self.glicko.rating.round() as i32
    }

    pub(crate) fn is_provisional(self) -> bool {
        self.glicko.deviation > SETTLED_DEVIATION
    }

    /// The rating after these results, each against an opponent's rating as it stood before.
    pub(crate) fn after(self, results: &[(Rating, Outcomes)], unix_ms: u64) -> Rating {
        let games: Vec<_> =
            results.iter().map(|(opponent, outcome)| (opponent.aged(unix_ms), *outcome)).collect();
        Rating {
            glicko: glicko2_rating_period(&self.aged(unix_ms), &games, &Glicko2Config::new()),
            games: self.games + results.len() as u32,
            last_game_unix_ms: unix_ms,
        }
    }

    fn aged(self, unix_ms: u64) -> Glicko2Rating {
        let idle = if self.games == 0 {
            0
        } else {
            unix_ms.saturating_sub(self.last_game_unix_ms) / IDLE_PERIOD_MS
        };
        (0..idle.min(MOST_IDLE_PERIODS)).fold(self.glicko, |glicko, _| decay_deviation(&glicko))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rated(rating: f64, deviation: f64) -> Rating {
        Rating {
            glicko: Glicko2Rating { rating, deviation, volatility: 0.06 },
            games: 1,
            last_game_unix_ms: 0,
        }
    }

    #[test]
    fn glickmans_worked_example() {
        let results = [
            (rated(1400.0, 30.0), Outcomes::WIN),
            (rated(1550.0, 100.0), Outcomes::LOSS),
            (rated(1700.0, 300.0), Outcomes::LOSS),
        ];
        let after = rated(1500.0, 200.0).after(&results, 0).glicko;
        assert!((after.rating - 1464.05).abs() < 0.02, "{after:?}");
        assert!((after.deviation - 151.52).abs() < 0.02, "{after:?}");
        assert!((after.volatility - 0.059996).abs() < 1e-6, "{after:?}");
    }

    #[test]
    fn a_rating_settles_with_play_and_loosens_without() {
        let draw = [(rated(1500.0, 60.0), Outcomes::DRAW)];
        assert!(Rating::default().after(&draw, 0).is_provisional());
        let settled = (0..20).fold(Rating::default(), |rating, _| rating.after(&draw, 0));
        assert!(!settled.is_provisional());
        assert!(settled.after(&draw, 300 * IDLE_PERIOD_MS).is_provisional());
    }
}
