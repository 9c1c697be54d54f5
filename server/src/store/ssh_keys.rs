//! Whose each ssh key is. The hub never needs to know, so these are read and written beside the batches.

use noughts_protocol::PlayerId;

use crate::account::Hash;

pub(super) const MOST_SSH_KEYS: i64 = 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Keyholder {
    pub player: PlayerId,
    /// The client's own, which the server does not read.
    pub notes: String,
}

/// It is stored if the key is free, or is already this player's or the `former` one's.
pub(crate) struct KeyClaim {
    pub key: Hash,
    pub holder: Keyholder,
    pub former: PlayerId,
}

/// Both stores run these as they stand.
pub(super) const FIND: &str = "SELECT player, notes FROM ssh_keys WHERE hash = $1";
pub(super) const CLAIM: &str = "
    INSERT INTO ssh_keys SELECT $1, id, $2 FROM players
    WHERE id = $3 AND (SELECT count(*) FROM ssh_keys WHERE player = id AND hash <> $1) < $4
    ON CONFLICT (hash) DO UPDATE SET player = excluded.player, notes = excluded.notes
    WHERE ssh_keys.player IN (excluded.player, $5) RETURNING 1";

impl Keyholder {
    pub(super) fn of_row(player: i64, notes: String) -> Keyholder {
        Keyholder { player: PlayerId::from_bits(player as u64), notes }
    }
}
