//! A player's standing as bytes, in a letter or in the move log. It is positional, so never change it.

use noughts_bot::Adaptive;
use serde::{Deserialize, Serialize};
use skillratings::glicko2::Glicko2Rating;

use super::StoreError;
use super::record::VariantV1;
use crate::account::{Opponents, Rating, Standing};

#[derive(Serialize, Deserialize)]
pub(super) struct StandingV1 {
    variant: VariantV1,
    glicko: [f64; 3],
    games: u32,
    last_game_unix_ms: u64,
    adaptive: (f32, u32),
    opponents: (u8, [u64; 2]),
}

impl StandingV1 {
    pub(super) fn of(Standing { variant, rating, adaptive, opponents }: &Standing) -> StandingV1 {
        StandingV1 {
            variant: VariantV1::of(*variant, None),
            glicko: [rating.glicko.rating, rating.glicko.deviation, rating.glicko.volatility],
            games: rating.games,
            last_game_unix_ms: rating.last_game_unix_ms,
            adaptive: (adaptive.strength, adaptive.games),
            opponents: (opponents.count, opponents.first),
        }
    }

    pub(super) fn read(self) -> Result<Standing, StoreError> {
        let StandingV1 { variant, glicko, games, last_game_unix_ms, adaptive, opponents } = self;
        let [rating, deviation, volatility] = glicko;
        let glicko = Glicko2Rating { rating, deviation, volatility };
        Ok(Standing {
            variant: variant.read()?.0,
            rating: Rating { glicko, games, last_game_unix_ms },
            adaptive: Adaptive { strength: adaptive.0, games: adaptive.1 },
            opponents: Opponents { count: opponents.0, first: opponents.1 },
        })
    }
}
