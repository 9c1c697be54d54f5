//! The players behind ssh keys.

use noughts_protocol::{PlayerId, Refusal, Token};
use sha2::{Digest, Sha256};

use super::Service;
use crate::base::refusal::not_allowed;
use crate::store::{KeyClaim, Keyholder};

const LONGEST_NOTES: usize = 2048;

impl Service {
    pub(crate) fn host_key_seed(&self) -> [u8; 32] {
        self.0.store.seed("noughts ssh host key")
    }

    /// A pass for the key's player, and the notes kept for it.
    pub(crate) async fn keyholder(&self, key: &[u8]) -> Result<Option<(Token, String)>, Refusal> {
        let holder = self.read(self.0.store.keyholder(Sha256::digest(key).into())).await?;
        Ok(holder.map(|Keyholder { player, notes }| (self.0.settings.passes.of(player), notes)))
    }

    pub(crate) async fn claim_key(
        &self,
        key: &[u8],
        token: &Token,
        notes: String,
        former: Option<PlayerId>,
    ) -> Result<(), Refusal> {
        let player = token.player();
        self.is_proved(player, Some(token)).await?;
        if notes.len() > LONGEST_NOTES {
            return Err(not_allowed("The notes kept for a key have at most 2 KiB."));
        }
        let (key, holder) = (Sha256::digest(key).into(), Keyholder { player, notes });
        let claim = KeyClaim { key, holder, former: former.unwrap_or(player) };
        match self.read(self.0.store.claim_key(claim)).await? {
            true => Ok(()),
            false => Err(not_allowed(
                "Another connection has given it to another player, or this one has 20 keys.",
            )),
        }
    }
}
