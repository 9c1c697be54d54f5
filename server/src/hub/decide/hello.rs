//! Becoming a player, and being that player again.

use noughts_protocol::{
    self as wire, ClientMessage, ErrorCode, Features, Name, PlayerId, Refusal, ServerMessage,
    Status, Token,
};
use rand::RngExt;
use rand::rngs::StdRng;

use super::access::{Luck, account, whole_table};
use crate::account::{Identity, hash_token};
use crate::base::refusal::bad_token;
use crate::hub::effect::SocketId;
use crate::hub::event::{Event, SocketEvent};
use crate::hub::job::{Course, Decided, Decision, Stop};
use crate::hub::lobby::seeking;
use crate::hub::sessions::Session;
use crate::hub::settings::FEATURES;
use crate::hub::view::View;
use crate::store::{PlayerChange, Transaction};

const MOODS: [&str; 16] = [
    "Bold", "Brisk", "Calm", "Clever", "Eager", "Gentle", "Jolly", "Keen", "Lucky", "Merry",
    "Nimble", "Patient", "Quiet", "Sunny", "Swift", "Witty",
];
const ANIMALS: [&str; 16] = [
    "Badger", "Crane", "Dolphin", "Falcon", "Fox", "Gecko", "Hare", "Heron", "Koala", "Lynx",
    "Marten", "Otter", "Owl", "Panda", "Puffin", "Wren",
];

pub(super) fn hello(
    view: &View,
    socket: SocketId,
    session: &Session,
    message: ClientMessage,
    luck: Luck,
) -> Decided {
    let ClientMessage::Hello { name, token, program, features, .. } = message else {
        return Ok(Decision::NOTHING);
    };
    let Some(token) = token else { return enrol(view, name, program, features, luck.rng()) };
    let known = &account(view, token.player())?.identity;
    if known.token_hash != hash_token(&token) {
        return Err(bad_token().into());
    }
    if view.players.sockets(known.id).len() >= view.settings.max_sockets_a_player {
        let sentence = "This player has too many connections open. Close one of them first.";
        return Err(Refusal::new(ErrorCode::RateLimited, sentence).into());
    }
    if !view.cluster.is_alone() {
        let games =
            view.players.get(known.id).into_iter().flat_map(|own| own.open_games(view.now.time));
        games.map(|game| whole_table(view, game)).try_for_each(|table| table.map(drop))?;
    }
    let name = name.unwrap_or_else(|| known.name.clone());
    let wanted = Identity { name, program: program || known.program, ..known.clone() };
    if wanted != *known {
        return Err(Stop::first(Transaction::of_player(PlayerChange::Update(wanted))));
    }
    Ok(welcome(view, socket, session, wire::Player::new(known.id, wanted.name), token, features))
}

fn welcome(
    view: &View,
    socket: SocketId,
    session: &Session,
    player: wire::Player,
    token: Token,
    features: Features,
) -> Decision {
    let (id, addressee) = (player.id, view.settings.vocabulary.of(features));
    let table = view.players.current_game(id).and_then(|game| view.tables.get(game));
    let current = table.map(|table| table.game()).filter(|game| addressee.knows_game(game));
    let (game, last_game) =
        (current.map(|game| game.id), view.players.get(id).and_then(|own| own.last_game()));
    let welcome = ServerMessage::welcome(player, token, game, last_game, !view.settings.chat);

    let seek = view.lobby.seek_of(id).filter(|seek| addressee.knows_variant(seek.kind.0));
    let waiting = current.filter(|game| game.status() == Status::Waiting);
    let mut replies = vec![welcome.with_features(FEATURES)];
    replies.extend(seek.map(|seek| seeking(seek, view.now.time)));
    replies.extend(waiting.and_then(|game| Some(session.invitation(game.id, game.invite?))));
    let welcomed = SocketEvent::Welcomed { player: id, features, lag: session.lag(), game };
    Decision::of(Course::Tell { replies, events: vec![Event::Socket(socket, welcomed)] })
}

/// Stores a new player, and has the `hello` run again as one that brings their token.
fn enrol(
    view: &View,
    name: Option<Name>,
    program: bool,
    features: Features,
    mut rng: StdRng,
) -> Decided {
    let id = PlayerId::from_bits(rng.random());
    let token = Token::new(id, rng.random());
    let name = name.map_or_else(|| invent_name(&mut rng), Ok)?;
    let identity =
        Identity { id, name, token_hash: hash_token(&token), program, seen: view.now.time };
    let again = ClientMessage::hello(None, Some(token), program).with_features(features);
    Ok(Decision::store(Transaction::of_player(PlayerChange::Enrol(identity))).and_then(again))
}

fn invent_name(rng: &mut StdRng) -> Result<Name, Refusal> {
    let mood = MOODS[rng.random_range(0..MOODS.len())];
    let animal = ANIMALS[rng.random_range(0..ANIMALS.len())];
    format!("{mood} {animal}").parse()
}
