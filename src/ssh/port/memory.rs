//! Keeping with a visitor's key who they are, and what their client remembers.

use std::sync::Arc;
use std::time::Duration;

use noughts_client_cli::Update;
use noughts_protocol::{PlayerId, Token};
use noughts_server::{Caller, Guests};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::timeout;

/// Notes change with every choice in the lobby, and each is a write to the store.
const BETWEEN_WRITES: Duration = Duration::from_secs(2);
pub(super) const MOST_TOLD: usize = 8;

pub(super) struct Keeper {
    pub caller: Arc<Caller>,
    pub guests: Guests,
    pub key: Vec<u8>,
    /// The key's player.
    pub owner: Option<PlayerId>,
    /// How a command that comes back here begins.
    pub ssh: String,
    pub updates: mpsc::Sender<Update>,
}

impl Keeper {
    /// Stores each change, and the last once `ended` resolves. Gives what the visitor must not miss.
    pub(super) async fn keep(
        mut self,
        mut memory: watch::Receiver<Option<(Token, String)>>,
        mut ended: oneshot::Receiver<()>,
    ) -> Vec<String> {
        let (mut told, mut is_last) = (Vec::new(), false);
        loop {
            tokio::select! {
                biased;
                Ok(()) = memory.changed() => {}
                _ = &mut ended, if !is_last => return told,
                () = std::future::ready(()), if is_last => return told,
            }
            let Some((token, notes)) = memory.borrow_and_update().clone() else { continue };
            if let Some(news) = self.store(&token, notes).await.filter(|news| !told.contains(news))
            {
                // At once too, since the link may drop before the end.
                let _ = self.updates.try_send(Update::Notice(news.clone()));
                told.extend((told.len() < MOST_TOLD).then_some(news));
            }
            is_last = is_last || timeout(BETWEEN_WRITES, &mut ended).await.is_ok();
        }
    }

    /// Has something to say only when the key changes its player, or should have.
    async fn store(&mut self, token: &Token, notes: String) -> Option<String> {
        let stored = self.caller.remember(&self.key, token, notes, self.owner).await;
        if self.owner == Some(token.player()) {
            return None;
        }
        if let Err(why) = stored {
            return Some(format!("Your ssh key could not be kept for this player. {why}"));
        }
        // The key may have been all that led to its former player.
        let code = self.guests.sign_in_code(self.owner.replace(token.player())?).await.ok()?;
        let way_back = format!("{} join {}", self.ssh, code.expose());
        Some(format!(
            "For 7 days, `{way_back}` goes back to this key's former player and their games."
        ))
    }
}
