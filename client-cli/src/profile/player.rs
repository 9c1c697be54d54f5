//! Which saved player this client is, and whether another client is using them.
//!
//! A key that the server refuses is kept, since the server may only have been started on the wrong
//! data. A new player stands in, and the refused key is tried first on every connection.

use std::fs::{File, TryLockError};

use noughts_protocol::{ClientMessage, Name, PlayerId, Token};

use super::borrowed::ONLY_SERVER;
use crate::Error;
use crate::means::Means;
use crate::profile::{Folder, Memory, Profile, SavedPlayer};
use crate::wire::FEATURES;

/// The most players kept for one server; the least usual one makes way.
const MAX_PLAYERS: usize = 100;
/// The most stand-ins that are tried. An earlier one becomes a saved player like any other.
const MAX_STAND_INS: usize = 3;

const REFUSED: &str = "This server no longer knows you, so you are a new player for now. \
                       Your key is kept, and is tried first each time.";
const RETURNED: &str = "This server knows your key again, so you are back as yourself.";

pub(crate) struct Me {
    folder: Folder,
    server: String,
    /// The name asked for. It is given only to a player who is made as the run begins.
    name: Option<Name>,
    program: bool,
    /// The player's own key, then those of their stand-ins.
    keys: Vec<Token>,
    /// The key that last worked.
    pub token: Option<Token>,
    /// Held while the client runs, and freed by the system however it ends.
    lock: Option<File>,
    /// Whether this run has given the player their place in the profile's order.
    placed: bool,
}

/// What the profile has to say of a player who has just been welcomed.
pub(crate) struct Greeting {
    pub notice: Option<&'static str>,
    pub memory: Memory,
}

impl Me {
    /// No player is chosen until `usual`, `share`, `claim` or `adopt`.
    pub(crate) fn new(means: &Means, server: &str) -> Me {
        let (program, server) =
            (means.has_engine(), if means.is_visit() { ONLY_SERVER } else { server });
        // The server marks a program for good, so an engine never plays as a person.
        let server = if program { format!("{server} engine") } else { server.to_owned() };
        let (folder, name) = (means.folder.clone(), means.name.clone());
        Me {
            folder,
            server,
            name,
            program,
            keys: Vec::new(),
            token: None,
            lock: None,
            placed: false,
        }
    }

    /// The usual player, whether or not another client is using it.
    pub(crate) fn usual(mut self) -> Result<Me, Error> {
        let profile = self.folder.read()?;
        if let Some(saved) = profile.players.iter().find(|saved| self.could_be(saved)) {
            self.take_keys(saved, &profile);
        }
        Ok(self)
    }

    /// The player whom `usual` would give, if another client is using them.
    pub(crate) fn occupied(&self) -> Result<Option<SavedPlayer>, Error> {
        let usual = self.folder.read()?.players.into_iter().find(|saved| self.could_be(saved));
        Ok(usual.filter(|saved| self.try_lock(saved.token.player()).is_err()))
    }

    /// The same player as in the other client, which has settled who is the usual one.
    pub(crate) fn share(self) -> Result<Me, Error> {
        Ok(Me { placed: true, ..self.usual()? })
    }

    /// The first fitting player that is free, or nobody yet.
    pub(crate) fn claim(mut self) -> Result<Me, Error> {
        self.folder.clone().change(|profile| {
            let mut fitting = profile.players.iter().filter(|saved| self.could_be(saved));
            let free =
                fitting.find_map(|saved| Some((saved, self.try_lock(saved.token.player()).ok()?)));
            if let Some((saved, lock)) = free {
                self.take_keys(saved, profile);
                self.lock = lock;
            }
        })?;
        Ok(self)
    }

    /// The player's keys, in the order to try them.
    pub(crate) fn keys(&self) -> &[Token] {
        &self.keys
    }

    /// A `hello` for each key, in the order to try them.
    pub(crate) fn known_hellos(&self) -> Vec<ClientMessage> {
        self.keys.iter().map(|key| self.hello(Some(key.clone()))).collect()
    }

    /// The same, and last the one that makes a new player.
    pub(crate) fn hellos(&self) -> Vec<ClientMessage> {
        self.known_hellos().into_iter().chain([self.hello(None)]).collect()
    }

    /// With a token the name is left out, so that a change made on another device stands.
    pub(crate) fn hello(&self, token: Option<Token>) -> ClientMessage {
        let name = self.name.clone().filter(|_| token.is_none());
        ClientMessage::hello(name, token, self.program).with_features(FEATURES)
    }

    /// Saves who the server says this is, and that it refused the keys tried before this one.
    pub(crate) fn remember(&mut self, name: Name, token: Token) -> Result<Greeting, Error> {
        let is_new = !self.keys.contains(&token);
        if is_new {
            self.keys.push(token.clone());
        }
        if self.keys.len() == 1 && is_new {
            self.lock = self.try_lock(token.player()).ok().flatten();
        }
        let retired = (self.keys.len() > 1 + MAX_STAND_INS).then(|| self.keys.remove(1));
        let refused: Vec<_> = self.keys.iter().take_while(|key| **key != token).cloned().collect();
        let own = refused.first().unwrap_or(&token).player();
        // The player may have been deleted elsewhere, and their name must not come back with a stand-in.
        (self.token, self.name) = (Some(token.clone()), None);
        let placed = std::mem::replace(&mut self.placed, true);
        self.folder.change(|profile| {
            for saved in profile.players.iter_mut().filter(|saved| saved.server == self.server) {
                saved.refused |= refused.contains(&saved.token);
                saved.stands_in_for.take_if(|_| retired.as_ref() == Some(&saved.token));
            }
            let stands_in = is_new && !refused.is_empty();
            let saved = self.save(profile, name, token);
            saved.stands_in_for = saved.stands_in_for.or(stands_in.then_some(own));
            let notice = if std::mem::take(&mut saved.refused) {
                Some(RETURNED)
            } else {
                stands_in.then_some(REFUSED)
            };
            let greeting = Greeting { notice, memory: saved.memory.clone() };
            // Trying the other side in a second window must not change who one usually is.
            if !placed && (self.lock.is_none() || !self.has_company(profile, own)) {
                self.make_usual(profile, own);
            }
            greeting
        })
    }

    /// Becomes a player from another device, and makes them the usual one. No other key is dropped.
    pub(crate) fn adopt(&mut self, name: Name, token: Token) -> Result<(), Error> {
        self.lock = self.try_lock(token.player()).ok().flatten();
        (self.keys, self.token, self.placed) = (vec![token.clone()], Some(token.clone()), true);
        self.name = None;
        self.folder.change(|profile| {
            let saved = self.save(profile, name, token.clone());
            (saved.refused, saved.stands_in_for) = (false, None);
            self.make_usual(profile, token.player());
        })
    }

    /// The key that the profile holds for this player on this server.
    pub(crate) fn key_of(&self, player: PlayerId) -> Result<Option<Token>, Error> {
        let saved = self.folder.read()?.players.into_iter().find(|saved| self.is(saved, player));
        Ok(saved.map(|saved| saved.token))
    }

    /// Removes the player from the profile. Their stand-ins were made on other data, so they are
    /// kept but do not become the usual player.
    pub(crate) fn forget(&mut self) -> Result<(), Error> {
        let Some(token) = self.token.take() else { return Ok(()) };
        self.keys.retain(|key| *key != token);
        self.remove_lock(token.player());
        self.folder.change(|profile| {
            profile.players.retain(|saved| saved.token != token && !self.is(saved, token.player()));
        })
    }

    fn take_keys(&mut self, own: &SavedPlayer, profile: &Profile) {
        let stand_ins = profile.players.iter().filter(|saved| {
            saved.server == self.server && saved.stands_in_for == Some(own.token.player())
        });
        let all: Vec<_> = [own].into_iter().chain(stand_ins).collect();
        self.token = Some(all.iter().find(|saved| !saved.refused).unwrap_or(&own).token.clone());
        self.keys = all.into_iter().map(|saved| saved.token.clone()).collect();
    }

    /// Writes the player's entry, which is the last if it is new.
    fn save<'a>(&self, profile: &'a mut Profile, name: Name, token: Token) -> &'a mut SavedPlayer {
        let players = &mut profile.players;
        if let Some(at) = players.iter().position(|saved| self.is(saved, token.player())) {
            (players[at].name, players[at].token) = (name, token);
            return &mut players[at];
        }
        let here = |saved: &SavedPlayer| saved.server == self.server;
        if players.iter().filter(|saved| here(saved)).count() >= MAX_PLAYERS {
            players.iter().rposition(here).map(|last| players.remove(last));
        }
        let server = self.server.clone();
        players.push_mut(SavedPlayer {
            server,
            name,
            token,
            refused: false,
            stands_in_for: None,
            memory: Memory::default(),
        })
    }

    fn make_usual(&self, profile: &mut Profile, player: PlayerId) {
        if let Some(at) = profile.players.iter().position(|saved| self.is(saved, player)) {
            profile.players[..=at].rotate_right(1);
        }
    }

    fn is(&self, saved: &SavedPlayer, player: PlayerId) -> bool {
        saved.server == self.server && saved.token.player() == player
    }

    fn remove_lock(&self, player: PlayerId) {
        // An empty file left behind does no harm.
        let _ = self.folder.disk().map(|disk| std::fs::remove_file(disk.0.join(lock_name(player))));
    }

    /// An id serves as a name, since two saved players may share one.
    fn could_be(&self, saved: &SavedPlayer) -> bool {
        let fits = match &self.name {
            Some(name) => *name == saved.name || name.as_str() == saved.token.player().to_string(),
            None => saved.stands_in_for.is_none(),
        };
        saved.server == self.server && fits
    }

    fn has_company(&self, profile: &Profile, own: PlayerId) -> bool {
        let here = profile.players.iter().filter(|saved| saved.server == self.server);
        here.map(|saved| saved.token.player()).any(|id| id != own && self.try_lock(id).is_err())
    }

    /// Fails only if another client holds the lock: without locks, every player counts as free.
    fn try_lock(&self, player: PlayerId) -> Result<Option<File>, TryLockError> {
        let Some(Ok(file)) = self.folder.disk().map(|disk| disk.open(lock_name(player))) else {
            return Ok(None);
        };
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
    use crate::Options;

    #[test]
    fn a_claim_passes_over_a_player_in_use_and_the_first_stays_the_usual_one() {
        let dir = tempfile::tempdir().unwrap();
        let claim = |server: &str, name: Option<&str>| {
            let name = name.map(|name| name.parse().unwrap());
            Me::new(&Options { name, ..Options::new(dir.path()) }.into(), server).claim().unwrap()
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

    #[test]
    fn a_deleted_players_stand_in_is_not_tried_in_their_place() {
        let dir = tempfile::tempdir().unwrap();
        let claim = || Me::new(&Options::new(dir.path()).into(), "here").claim().unwrap();
        for id in [1, 2, 1] {
            let token = Token::new(PlayerId::from_bits(id), [1, 2]);
            claim().remember("Ada".parse().unwrap(), token).unwrap();
        }
        claim().forget().unwrap();
        assert_eq!(claim().keys, []);
    }

    #[test]
    fn no_number_of_refusals_drops_a_key_or_passes_a_name_on() {
        let dir = tempfile::tempdir().unwrap();
        let claim = || Me::new(&Options::new(dir.path()).into(), "here").claim().unwrap();
        let token = |id| Token::new(PlayerId::from_bits(id), [1, 2]);
        let named = Options { name: Some("Ada".parse().unwrap()), ..Options::new(dir.path()) };
        let mut first = Me::new(&named.into(), "here");
        first.remember("Ada".parse().unwrap(), token(1)).unwrap();
        assert!(!serde_json::to_string(&first.hellos()).unwrap().contains("Ada"));
        drop(first);

        for id in 2..=6 {
            let greeting = claim().remember("Guest".parse().unwrap(), token(id)).unwrap();
            assert_eq!((greeting.notice, claim().token), (Some(REFUSED), Some(token(id))));
        }
        assert_eq!(claim().keys, [1, 4, 5, 6].map(token));
        assert_eq!(Folder::on_disk(dir.path().into()).read().unwrap().players.len(), 6);
        let greeting = claim().remember("Ada".parse().unwrap(), token(1)).unwrap();
        assert_eq!((greeting.notice, claim().token), (Some(RETURNED), Some(token(1))));
    }
}
