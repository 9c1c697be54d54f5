//! Becoming a player, and being that player again.

use noughts_protocol::{
    self as wire, ClientMessage, ErrorCode, Feature, Features, HandoverCode, Name, PlayerId,
    Refusal, ServerMessage, Status, Token,
};
use rand::RngExt;
use rand::rngs::StdRng;

use super::access::{Luck, account, whole_tables};
use super::chat::with_recap;
use super::identity::change_of;
use crate::account::{Identity, hash_code, made_up, name};
use crate::base::refusal::bad_token;
use crate::base::time::Time;
use crate::game::Game;
use crate::hub::effect::SocketId;
use crate::hub::event::{Event, SocketEvent};
use crate::hub::job::{Course, Decided, Decision, Stop};
use crate::hub::lobby::seeking;
use crate::hub::sessions::Session;
use crate::hub::settings::FEATURES;
use crate::hub::view::View;
use crate::store::{PlayerChange, Transaction};

pub(super) fn hello(
    view: &View,
    socket: SocketId,
    session: &Session,
    message: ClientMessage,
    luck: Luck,
) -> Decided {
    let ClientMessage::Hello { name, token, program, features, hidden, handover, .. } =
        message.clone()
    else {
        return Ok(Decision::NOTHING);
    };
    let token = match (handover, token) {
        (Some(code), _) => return redeem(view, &code, message, luck.rng()),
        (None, Some(token)) => token,
        (None, None) => {
            return enrol(view, name, program, hidden == Some(true), message, luck.rng());
        }
    };
    let known = &account(view, token.player())?.identity;
    if !known.is_proved_by(&token, &view.settings.passes) {
        return Err(bad_token().into());
    }
    require_free_socket(view, known.id)?;
    let name = new_name(known, name)?;
    let own = view.players.get(known.id).into_iter().map(|own| own.seats());
    // A lone server hears of a finished game without holding it.
    let games = own.flat_map(|seats| {
        seats.open(if view.cluster.is_alone() { Time::MAX } else { view.now.time })
    });
    whole_tables(view, games)?;
    let wanted = Identity {
        name,
        program: program || known.program,
        hidden: hidden.unwrap_or(known.hidden),
        ..known.clone()
    };
    if wanted != *known {
        return Err(Stop::first(change_of(view, wanted)?));
    }
    Ok(welcome(view, socket, session, known, token, features))
}

fn require_free_socket(view: &View, player: PlayerId) -> Result<(), Refusal> {
    let sentence = "This player has too many connections open. Close one of them first.";
    let is_free = view.players.sockets(player).len() < view.settings.max_sockets_a_player;
    if is_free { Ok(()) } else { Err(Refusal::new(ErrorCode::RateLimited, sentence)) }
}

/// A name that is already theirs stands, whatever the rules for new ones say.
fn new_name(known: &Identity, asked: Option<Name>) -> Result<Name, Refusal> {
    match asked.filter(|asked| *asked != known.name) {
        Some(name) => name::require_fit(&name).map(|()| name),
        None => Ok(known.name.clone()),
    }
}

fn welcome(
    view: &View,
    socket: SocketId,
    session: &Session,
    identity: &Identity,
    token: Token,
    features: Features,
) -> Decision {
    let (id, addressee) = (identity.id, view.settings.vocabulary.of(features));
    let own = view.players.get(id);
    let games = view.players.unfinished_games(id).filter_map(|game| view.tables.get(game));
    let is_shown = |game: &&Game| addressee.knows_game(game) && view.hears(id, features, game);
    let games = Vec::from_iter(games.map(|table| table.game()).filter(is_shown));
    let ids = Vec::from_iter(games.iter().map(|game| game.id));
    let current = view.players.current_game(id).filter(|current| ids.contains(current));
    let (player, last_game) =
        (wire::Player::new(id, identity.name.clone()), own.and_then(|own| own.last_game()));
    let mut welcome =
        ServerMessage::welcome(player, token, current, last_game, !view.settings.chat)
            .with_features(FEATURES);
    if let ServerMessage::Welcome {
        games, hidden, blocked, unnamed, tournaments, url, ssh, ..
    } = &mut welcome
    {
        *unnamed = made_up::includes(&identity.name);
        *games = features.has(Feature::Games).then(|| ids.clone());
        tournaments.extend(view.tournaments.open_for(id).filter(|_| features.has(Feature::Games)));
        *url = features.has(Feature::Games).then(|| format!("{}/", session.base_url()));
        let advertised = view.settings.ssh.as_ref().filter(|_| features.has(Feature::Games));
        *ssh = advertised.and_then(|ssh| ssh.as_seen_from(session.base_url())).map(Box::new);
        (*hidden, *blocked) = (identity.hidden, identity.particulars.blocked.clone());
    }
    let seek =
        view.lobby.seek_of(id).filter(|seek| addressee.knows_rules(seek.kind.0, seek.kind.2));
    let waiting = games.iter().filter(|game| game.status() == Status::Waiting);
    let mut replies = vec![welcome];
    replies.extend(seek.map(|seek| seeking(seek, view.now.time)));
    replies.extend(waiting.filter_map(|game| Some(session.invitation(game.id, game.invite?))));
    let welcomed = SocketEvent::Welcomed { player: id, features, lag: session.lag(), games: ids };
    let welcomed =
        Decision::of(Course::Tell { replies, events: vec![Event::Socket(socket, welcomed)] });
    with_recap(view, id, features, games, welcomed)
}

fn enrol(
    view: &View,
    name: Option<Name>,
    program: bool,
    hidden: bool,
    hello: ClientMessage,
    mut rng: StdRng,
) -> Decided {
    let token = Token::new(PlayerId::from_bits(rng.random()), rng.random());
    let name = name.map_or_else(|| made_up::name(&mut rng), Ok)?;
    name::require_fit(&name)?;
    let identity = Identity { program, hidden, ..Identity::new(&token, name, view.now.time) };
    Ok(again_with(token, PlayerChange::Enrol(identity), hello))
}

/// Whatever else could refuse the `hello` is checked first, so that the code is not spent in vain.
fn redeem(view: &View, code: &HandoverCode, hello: ClientMessage, mut rng: StdRng) -> Decided {
    let (known, code) = (&account(view, code.player())?.identity, hash_code(code));
    if !known.particulars.keys.has_code(code, view.now.unix_ms) {
        let sentence =
            "That sign-in link has been used, or is too old. Make a new one on your other device.";
        return Err(Refusal::new(ErrorCode::BadToken, sentence).into());
    }
    require_free_socket(view, known.id)?;
    if let ClientMessage::Hello { name, .. } = &hello {
        new_name(known, name.clone())?;
    }
    let token = Token::new(known.id, rng.random());
    let change = PlayerChange::Update(known.with(|own| own.keys.trade(code, &token)));
    Ok(again_with(token, change, hello))
}

/// Stores the change, and has the `hello` run again as one that brings this token.
fn again_with(new: Token, change: PlayerChange, mut hello: ClientMessage) -> Decision {
    if let ClientMessage::Hello { token, handover, .. } = &mut hello {
        (*token, *handover) = (Some(new), None);
    }
    Decision::store(Transaction::of_player(change)).and_then(hello)
}
