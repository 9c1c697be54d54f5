//! Who is banned, kept in step with the database, and the bell by which an operator's command calls.

mod list;

use std::error::Error;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use noughts_protocol::PlayerId;
use parking_lot::RwLock;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpListener;

use self::list::List;
use super::roster::Roster;
use super::{Site, accept};
use crate::base::task::blocking;
use crate::service::Service;
use crate::store::{StoreError, Subject, tell_who_is_online};

/// For a command that cannot reach the bell, such as one in another container.
const REREAD_EVERY: Duration = Duration::from_secs(10);

pub(crate) struct Bans(RwLock<Arc<List>>);

impl Bans {
    pub(crate) async fn load(service: &Service) -> Result<Bans, StoreError> {
        Ok(Bans(RwLock::new(Arc::new(List::parse(service.bans().await?)))))
    }

    pub(super) fn covers(&self, ip: IpAddr, player: Option<PlayerId>) -> bool {
        self.0.read().covers(ip, player)
    }

    pub(super) fn covers_player(&self, player: PlayerId) -> bool {
        self.0.read().has(Subject::Player(player))
    }

    /// Puts these bans in force, and alerts the sockets that the new ones concern.
    /// The lock is held only to swap two pointers.
    fn replace(&self, texts: Vec<String>, roster: &Roster) {
        let list = Arc::new(List::parse(texts));
        let earlier = std::mem::replace(&mut *self.0.write(), list.clone());
        if list != earlier {
            list.added_since(&earlier).for_each(|subject| roster.alert(subject));
            tracing::info!(bans = list.len(), "the bans have changed");
        }
    }
}

/// All the work that grows with the list is done away from the threads that carry the moves.
async fn reread(site: Arc<Site>) -> Result<(), Box<dyn Error + Send + Sync>> {
    let texts = site.service.bans().await?;
    Ok(blocking(move || site.bans.replace(texts, &site.roster))
        .await
        .ok_or("reading them panicked")?)
}

/// Reads the bans and the name resets whenever someone connects to the `bell`, and answers once the bans hold.
/// Without a bell, it is the shared store that says when.
///
/// Nothing is read from the caller, so the bell needs no secret: only the database has a say.
pub(crate) async fn follow_bans(bell: Option<TcpListener>, site: Arc<Site>) {
    loop {
        if let Err(error) = site.service.reset_names().await {
            tracing::warn!(%error, "a name is yet to be reset");
        }
        let ring = async {
            match &bell {
                Some(bell) => Some(accept::next(bell).await),
                None => {
                    site.service.bans_changed().await;
                    None
                }
            }
        };
        let caller = tokio::time::timeout(REREAD_EVERY, ring).await;
        if let Err(error) = reread(site.clone()).await {
            tracing::warn!(error = &*error as &dyn Error, "keeping the old bans");
            continue;
        }
        if let Ok(Some((mut caller, _))) = caller {
            let site = site.clone();
            let tell = move || tell_who_is_online(&site.config.data, &site.roster.players());
            if let Some(Err(error)) = blocking(tell).await {
                tracing::warn!(%error, "cannot write down who is online");
            }
            // A caller who has gone needs no answer.
            let _ = caller.write_all(b"\n").await;
        }
    }
}
