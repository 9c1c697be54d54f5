//! Becoming a player, being that player again, and ceasing to be one.

use noughts_protocol::{
    self as wire, ClientMessage, ErrorCode, Name, PlayerId, Refusal, ServerMessage, Token,
};
use rand::RngExt;

use super::announce::Subject;
use super::jobs::{Step, Stop};
use super::session::Caller;
use super::{Hub, SocketId};
use crate::account::{Identity, hash_token};
use crate::base::refusal::bad_token;
use crate::store::{PlayerChange, Transaction};

const MOODS: [&str; 16] = [
    "Bold", "Brisk", "Calm", "Clever", "Eager", "Gentle", "Jolly", "Keen", "Lucky", "Merry",
    "Nimble", "Patient", "Quiet", "Sunny", "Swift", "Witty",
];
const ANIMALS: [&str; 16] = [
    "Badger", "Crane", "Dolphin", "Falcon", "Fox", "Gecko", "Hare", "Heron", "Koala", "Lynx",
    "Marten", "Otter", "Owl", "Panda", "Puffin", "Wren",
];

impl Hub {
    pub(super) fn hello(
        &mut self,
        socket: SocketId,
        name: Option<Name>,
        token: Option<Token>,
        program: bool,
    ) -> Step {
        let Some(token) = token else { return self.enrol(socket, name, program) };
        let id = token.player();
        let known = &self.account(id)?.identity;
        let player = self.players.get(&id).ok_or_else(bad_token)?;
        if known.token_hash != hash_token(&token) {
            return Err(bad_token().into());
        }
        if player.sockets.len() >= self.settings.max_sockets_a_player {
            let sentence = "This player has too many connections open. Close one of them first.";
            return Err(Refusal::new(ErrorCode::RateLimited, sentence).into());
        }
        let name = name.unwrap_or_else(|| known.name.clone());
        let wanted =
            Identity { name: name.clone(), program: program || known.program, ..known.clone() };
        if wanted != *known {
            return Err(Stop::first(Transaction::of_player(PlayerChange::Update(wanted))));
        }

        let (table, last_game, seek) = (player.table, player.last_game, player.seek);
        let game = self.unfinished_game(id).map(|game| game.id);
        let player = wire::Player::new(id, name);
        let no_chat = !self.settings.chat;
        self.send(socket, &ServerMessage::welcome(player, token, game, last_game, no_chat));
        game.into_iter().for_each(|game| self.release_clock_for(id, game));
        self.attach(socket, id);
        self.note_seen(id);
        if let Some(seek) = seek {
            self.send(socket, &self.seeking(&seek));
        }
        if let Some(game) = game {
            self.send_invite(socket, game);
            self.introduce(socket, game);
        } else if let Some(finished) = table {
            self.settle_table(finished);
        }
        Ok(None)
    }

    /// Stores a new player, and has the `hello` run again as one that brings their token.
    fn enrol(&mut self, socket: SocketId, name: Option<Name>, program: bool) -> Step {
        let id = PlayerId::from_bits(self.rng.random());
        let token = Token::new(id, self.rng.random());
        let name = name.map_or_else(|| self.invent_name(), Ok)?;
        let identity =
            Identity { id, name, token_hash: hash_token(&token), program, seen: self.now.time };
        if let Some(session) = self.sessions.get_mut(&socket) {
            session.rewrite_request(ClientMessage::hello(None, Some(token), program));
        }
        Err(Stop::first(Transaction::of_player(PlayerChange::Enrol(identity))))
    }

    fn invent_name(&mut self) -> Result<Name, Refusal> {
        let mood = MOODS[self.rng.random_range(0..MOODS.len())];
        let animal = ANIMALS[self.rng.random_range(0..ANIMALS.len())];
        format!("{mood} {animal}").parse()
    }

    pub(super) fn rename(&mut self, caller: Caller, name: Name) -> Step {
        let identity = self.account(caller.player)?.identity.clone();
        if identity.name == name {
            self.send(
                caller.socket,
                &ServerMessage::Renamed { player: wire::Player::new(identity.id, name) },
            );
            return Ok(None);
        }
        Ok(Some(Transaction::of_player(PlayerChange::Update(Identity { name, ..identity }))))
    }

    pub(super) fn forget(&mut self, caller: Caller) -> Step {
        let games = self.give_up_casual_game(caller)?.into_iter().collect();
        Ok(Some(Transaction {
            games,
            ..Transaction::of_player(PlayerChange::Forget(caller.player))
        }))
    }

    /// Removes every trace of a deleted player from memory.
    pub(super) fn expel(&mut self, id: PlayerId) {
        self.end_seek(id);
        self.send_to_player(id, &ServerMessage::Forgotten);
        let sockets =
            self.players.get(&id).map(|player| player.sockets.clone()).unwrap_or_default();
        self.change_connections(id, |player| {
            (player.sockets, player.other_nodes) = Default::default()
        });
        sockets.into_iter().for_each(|socket| self.dismiss(socket));
        self.announce(Subject::Presence(id));
        self.tables.values_mut().for_each(|table| table.game.anonymise(id));
        self.drop_player(id);
    }
}
