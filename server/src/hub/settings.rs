//! What the hub is told once, at its start.

use std::time::Duration;

use noughts_protocol::{Feature, Features};

use crate::account::Passes;
use crate::address::SshPlace;
use crate::game::Vocabulary;

/// The features that this server has.
pub(crate) const FEATURES: Features = Features::NONE.with(Feature::Variants).with(Feature::Games);

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub bot_after: Duration,
    pub grace: Duration,
    pub bot_think: Duration,
    pub chat: bool,
    /// Unfinished games that are not slow, beyond which only rematches begin.
    pub max_games: usize,
    /// Unfinished games against the bot, which bounds the work queued for it.
    pub max_bot_games: usize,
    pub max_sockets_a_player: usize,
    pub vocabulary: Vocabulary,
    pub passes: Passes,
    pub ssh: Option<SshPlace>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            bot_after: Duration::from_secs(10),
            grace: Duration::from_secs(30),
            bot_think: Duration::from_millis(100),
            chat: true,
            max_games: 100_000,
            max_bot_games: 20_000,
            max_sockets_a_player: 16,
            vocabulary: Vocabulary::COMMON,
            passes: Passes::default(),
            ssh: None,
        }
    }
}
