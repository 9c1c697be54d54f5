//! A player's particulars as they are stored. Like a game's record, they are positional and versioned.

use std::time::Duration;

use noughts_protocol::PlayerId;
use noughts_rules::Mark;
use serde::{Deserialize, Serialize};

use super::StoreError;
use super::numbered::Numbered;
use crate::account::{Conduct, Keys, Particulars};

#[derive(Serialize, Deserialize)]
enum Stored {
    V1 {
        tokens: Vec<[u8; 32]>,
        codes: Vec<([u8; 32], u64)>,
        blocked: Vec<u64>,
        owed_mark: Option<u8>,
        aborts: Vec<Duration>,
        brief_games: Vec<(u64, Duration)>,
    },
}

/// Most players have none, which takes no bytes.
pub(super) fn encode(particulars: &Particulars) -> Vec<u8> {
    if *particulars == Particulars::default() {
        return Vec::new();
    }
    let Particulars { keys: Keys { tokens, codes }, blocked, conduct } = particulars.clone();
    let Conduct { owed_mark, aborts, brief_games } = conduct;
    let stored = Stored::V1 {
        tokens,
        codes,
        blocked: blocked.into_iter().map(PlayerId::bits).collect(),
        owed_mark: owed_mark.map(Mark::number),
        aborts,
        brief_games: brief_games.into_iter().map(|(other, at)| (other.bits(), at)).collect(),
    };
    postcard::to_stdvec(&stored).expect("writing to memory cannot fail")
}

pub(super) fn decode(bytes: &[u8]) -> Result<Particulars, StoreError> {
    if bytes.is_empty() {
        return Ok(Particulars::default());
    }
    let Stored::V1 { tokens, codes, blocked, owed_mark, aborts, brief_games } =
        postcard::from_bytes(bytes).map_err(|why| StoreError::damaged("a player", why))?;
    let brief_games =
        brief_games.into_iter().map(|(other, at)| (PlayerId::from_bits(other), at)).collect();
    Ok(Particulars {
        keys: Keys { tokens, codes },
        blocked: blocked.into_iter().map(PlayerId::from_bits).collect(),
        conduct: Conduct {
            owed_mark: owed_mark.map(Mark::from_number).transpose()?,
            aborts,
            brief_games,
        },
    })
}
