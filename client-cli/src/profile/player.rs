//! Which saved player this client is. One that another client is using is passed over.

use std::fs::{File, TryLockError};

use noughts_protocol::{Name, PlayerId, Token};

use crate::profile::{Folder, Profile, SavedPlayer};
use crate::{Error, Options};

/// The most players kept for one server; the least usual one makes way.
const MAX_PLAYERS: usize = 100;

pub(crate) struct Me {
    folder: Folder,
    server: String,
    pub name: Option<Name>,
    pub token: Option<Token>,
    pub program: bool,
    /// Held while the client runs, and freed by the system however it ends.
    lock: Option<File>,
    /// Whether this run has given the player their place in the profile's order.
    placed: bool,
}

impl Me {
    /// Nobody yet.
    pub(crate) fn new(options: &Options, server: &str) -> Me {
        let program = options.engine.is_some();
        // The server marks a program for good, so an engine never plays as a person.
        let server = if program { format!("{server} engine") } else { server.to_owned() };
        let (folder, name) = (Folder(options.folder.clone()), options.name.clone());
        Me { folder, server, name, token: None, program, lock: None, placed: false }
    }

    /// The usual player, whether or not another client is using it.
    pub(crate) fn usual(mut self) -> Result<Me, Error> {
        let saved = self.folder.read()?.players.into_iter().find(|saved| self.could_be(saved));
        self.token = saved.map(|saved| saved.token);
        Ok(self)
    }

    /// The first fitting player that is free, or nobody yet.
    pub(crate) fn claim(mut self) -> Result<Me, Error> {
        self.folder.clone().change(|profile| {
            let fitting = profile.players.iter().filter(|saved| self.could_be(saved));
            for token in fitting.map(|saved| &saved.token).collect::<Vec<_>>() {
                if let Ok(lock) = self.try_lock(token.player()) {
                    (self.token, self.lock) = (Some(token.clone()), lock);
                    break;
                }
            }
        })?;
        Ok(self)
    }

    /// Saves who the server says this is, in place of who the client was.
    pub(crate) fn remember(&mut self, name: Name, token: Token) -> Result<(), Error> {
        if self.token.as_ref() != Some(&token) {
            self.remove_lock(self.token.as_ref());
            self.lock = self.try_lock(token.player()).ok().flatten();
        }
        let before = self.token.replace(token.clone());
        self.name = Some(name.clone());
        let placed = std::mem::replace(&mut self.placed, true);
        self.folder.change(|profile| {
            let is_me = |saved: &SavedPlayer| {
                saved.server == self.server
                    && (saved.token == token || Some(&saved.token) == before.as_ref())
            };
            let place = profile.players.iter().position(is_me);
            profile.players.retain(|saved| !is_me(saved));
            let here = |saved: &SavedPlayer| saved.server == self.server;
            if profile.players.iter().filter(|saved| here(saved)).count() >= MAX_PLAYERS {
                profile.players.iter().rposition(here).map(|last| profile.players.remove(last));
            }
            // Trying the other side in a second window must not change who one usually is.
            let end = profile.players.len();
            let stays = placed || (self.lock.is_some() && self.has_company(profile));
            let place = if stays { place.unwrap_or(end).min(end) } else { 0 };
            let saved = SavedPlayer { server: self.server.clone(), name, token: token.clone() };
            profile.players.insert(place, saved);
        })
    }

    /// Removes the player from the profile.
    pub(crate) fn forget(&mut self) -> Result<(), Error> {
        let token = self.token.take();
        self.remove_lock(token.as_ref());
        self.folder.change(|profile| {
            profile.players.retain(|saved| Some(&saved.token) != token.as_ref());
        })
    }

    fn remove_lock(&self, token: Option<&Token>) {
        if let Some(token) = token {
            // An empty file left behind does no harm.
            let _ = std::fs::remove_file(self.folder.0.join(lock_name(token.player())));
        }
    }

    fn could_be(&self, saved: &SavedPlayer) -> bool {
        saved.server == self.server && self.name.as_ref().is_none_or(|name| *name == saved.name)
    }

    fn has_company(&self, profile: &Profile) -> bool {
        let mut others = profile.players.iter().filter(|saved| saved.server == self.server);
        others.any(|saved| self.try_lock(saved.token.player()).is_err())
    }

    /// Fails only if another client holds the lock: without locks, every player counts as free.
    fn try_lock(&self, player: PlayerId) -> Result<Option<File>, TryLockError> {
        let Ok(file) = self.folder.open(lock_name(player)) else { return Ok(None) };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(TryLockError::WouldBlock),
            locked => Ok(locked.ok().map(|()| file)),
        }
    }
}

fn lock_name(player: PlayerId) -> String {
    format!("{player}.lock")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_running_client_is_its_own_player_and_the_first_stays_the_usual_one() {
        let dir = tempfile::tempdir().unwrap();
        let claim = |server: &str, name: Option<&str>| {
            let name = name.map(|name| name.parse().unwrap());
            Me::new(&Options { name, ..Options::new(dir.path()) }, server).claim().unwrap()
        };
        let token = |id| Token::new(PlayerId::from_bits(id), [1, 2]);

        let mut first = claim("here", None);
        first.remember("Ada".parse().unwrap(), token(1)).unwrap();
        let mut second = claim("here", None);
        assert_eq!(second.token, None);
        second.remember("Bob".parse().unwrap(), token(2)).unwrap();
        drop((first, second));

        assert_eq!(claim("here", None).token, Some(token(1)));
        assert_eq!(claim("here", Some("Bob")).token, Some(token(2)));
        assert_eq!(claim("here", Some("Cy")).token, None);
        assert_eq!(claim("there", Some("Ada")).token, None);
    }
}
