//! Whom a ban or a limit is about.

use std::fmt;
use std::str::FromStr;

use noughts_protocol::PlayerId;

use crate::Network;

/// What can be banned: a player, or an address or range. An IPv6 address stands for its /64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    Player(PlayerId),
    Address(Network),
}

/// Text that is no [`Subject`].
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "expected a player's id (twelve letters and digits), an IP address, or a range such as 192.0.2.0/24"
)]
#[non_exhaustive]
pub struct BadSubject;

impl FromStr for Subject {
    type Err = BadSubject;

    fn from_str(text: &str) -> Result<Subject, BadSubject> {
        if let Ok(network) = text.parse::<Network>() {
            return Ok(Subject::Address(network.whole_subscribers()));
        }
        // The link to a player's page is what an operator is likely to be sent.
        let id = text.rsplit_once("/player/").map_or(text, |(_, id)| id);
        id.parse().map(Subject::Player).map_err(|_| BadSubject)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Subject::Player(player) => player.fmt(f),
            Subject::Address(network) => network.fmt(f),
        }
    }
}
