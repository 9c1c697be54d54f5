//! Keeping with a visitor's key who they are, and what their client remembers.

use std::sync::Arc;
use std::time::Duration;

use noughts_protocol::{PlayerId, Token};
use noughts_server::Caller;
use tokio::sync::{oneshot, watch};
use tokio::time::timeout;

/// Notes change with every choice in the lobby, and each is a write to the store.
const BETWEEN_WRITES: Duration = Duration::from_secs(2);

/// What became of the key.
#[derive(Default)]
pub(super) struct Fate {
    /// The player whom it has left for another.
    pub left: Option<PlayerId>,
    /// Why its latest player could not be stored.
    pub trouble: Option<String>,
}

/// Stores each change, and the last once `ended` resolves. `owner` is the key's player at the start.
pub(super) async fn keep(
    caller: Arc<Caller>,
    key: Vec<u8>,
    mut owner: Option<PlayerId>,
    mut memory: watch::Receiver<Option<(Token, String)>>,
    mut ended: oneshot::Receiver<()>,
) -> Fate {
    let (mut fate, mut is_last) = (Fate::default(), false);
    loop {
        tokio::select! {
            biased;
            Ok(()) = memory.changed() => {}
            _ = &mut ended, if !is_last => return fate,
            () = std::future::ready(()), if is_last => return fate,
        }
        let Some((token, notes)) = memory.borrow_and_update().clone() else { continue };
        let (player, stored) = (token.player(), caller.remember(&key, &token, notes, owner).await);
        if owner != Some(player) {
            fate.trouble = stored.err().map(|refusal| refusal.to_string());
            if fate.trouble.is_none() {
                fate.left = fate.left.or(owner.replace(player));
            }
        }
        is_last = is_last || timeout(BETWEEN_WRITES, &mut ended).await.is_ok();
    }
}
