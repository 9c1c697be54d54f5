//! The strength that follows one player's results.

/// What the `adaptive` level knows of one player on one variant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Adaptive {
    /// What to give [`Skill::Strength`](crate::Skill::Strength) in the next game.
    pub strength: f32,
    /// How many games have been counted.
    pub games: u32,
}

impl Default for Adaptive {
    fn default() -> Adaptive {
        Adaptive { strength: 0.4, games: 0 }
    }
}

impl Adaptive {
    /// Counts one more game, in which the player scored 1.0 (a win), 0.5 (a draw) or 0.0.
    #[must_use]
    pub fn after(self, player_score: f32) -> Adaptive {
        // Long steps find a newcomer's level; short ones then follow it without lurching.
        let step = (1.5 / (self.games as f32 + 3.0)).max(0.1);
        Adaptive {
            strength: (self.strength + step * (player_score - 0.5)).clamp(0.0, 1.0),
            games: self.games.saturating_add(1),
        }
    }
}
