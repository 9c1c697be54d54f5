//! From mail for people to frames for sockets.

use noughts_protocol::{Feature, Features, PlayerId, ServerMessage};

use super::agenda::{Agenda, Mail, Only, Party, To};
use super::effect::{Call, Effect, Frame, Line, SocketId};
use super::parts::Parts;
use crate::game::Addressee;
use crate::tournament::link as tournament_link;

pub(super) fn deliver(parts: &Parts, agenda: &mut Agenda) {
    let first = |socket| (socket, Line::Players);
    while let Some(mail) = agenda.next_mail() {
        match mail {
            Mail::Message(To::Sockets(sockets), message) => {
                send(parts, sockets.into_iter().map(first), message, agenda)
            }
            // An older client would leave for its lobby. The game's state ends its seek, as any quick match does.
            Mail::Message(To::Player(player), found @ ServerMessage::Found { .. }) => {
                let sockets = parts.players.sockets(player).iter().copied();
                let hears =
                    |&socket: &SocketId| parts.sessions.features(socket).has(Feature::Games);
                send(parts, sockets.filter(hears).map(first), found, agenda)
            }
            Mail::Message(To::Player(player), message) => send(
                parts,
                parts.players.sockets(player).iter().copied().map(first),
                message,
                agenda,
            ),
            Mail::Message(To::Party(party), message) => {
                send(parts, sockets_of(parts, party).map(first), message, agenda)
            }
            Mail::Message(To::Table(party, only), message) => {
                let watchers = parts
                    .tables
                    .get(party.game)
                    .into_iter()
                    .flat_map(|table| table.audience().sockets());
                let sockets = sockets_of(parts, party)
                    .map(first)
                    .chain(watchers.map(|socket| (socket, Line::Spectators)));
                let sockets = sockets.filter(|(socket, _)| match &only {
                    Only::Everyone => true,
                    Only::FeaturedAnd(others) => {
                        !parts.sessions.features(*socket).is_empty() || others.contains(socket)
                    }
                });
                send(parts, sockets, message, agenda);
            }
            Mail::Invite { creator, invite } => {
                for socket in sockets_of(parts, creator) {
                    let created =
                        parts.sessions.get(socket).map(|to| to.invitation(creator.game, invite));
                    agenda.reply(socket, created.as_slice());
                }
            }
            Mail::Standings(socket, mut tournament) => {
                let Some(session) = parts.sessions.get(socket) else { continue };
                tournament.url = tournament_link(session.base_url(), tournament.listed.tournament);
                let message = ServerMessage::Tournament(tournament);
                send(parts, [(socket, Line::Spectators)].into_iter(), message, agenda)
            }
            Mail::Call { to, occasion, is_ours } => {
                let player = to.players[0].filter(|&player| must_call(parts, to, player, is_ours));
                let call =
                    |player| Call { player, game: to.game, payload: occasion.payload(to.game) };
                if let Some(player) = player {
                    agenda.ask(Effect::Call(call(player)));
                }
            }
        }
    }
}

fn sockets_of(
    parts: &Parts,
    Party { game, is_slow, players }: Party,
) -> impl Iterator<Item = SocketId> {
    players.into_iter().flatten().filter_map(|id| parts.players.get(id)).flat_map(move |player| {
        // Asked first, since it spares most moves a look at the session.
        let is_known_to_all = !is_slow && player.seats().is_in_focus(game);
        let sits_there = is_known_to_all || is_slow || player.seats().has(game);
        let hears = move |&socket: &SocketId| {
            is_known_to_all || sits_there && parts.sessions.features(socket).has(Feature::Games)
        };
        player.sockets().iter().copied().filter(hears)
    })
}

/// One node makes the call: the oldest that the player is connected to, or else the one that stored the cause.
fn must_call(parts: &Parts, to: Party, player: PlayerId, is_ours: bool) -> bool {
    let (own, player) = (parts.cluster.node(), parts.players.get(player));
    let oldest = player.and_then(|player| player.nodes(own).min());
    let is_looked_at =
        |socket| parts.sessions.get(socket).is_some_and(|session| session.is_looked_at());
    oldest.map_or(is_ours, |node| node == own)
        && !player.is_some_and(|player| player.is_looking_elsewhere())
        && !sockets_of(parts, to).any(is_looked_at)
}

fn send(
    parts: &Parts,
    sockets: impl Iterator<Item = (SocketId, Line)>,
    message: ServerMessage,
    agenda: &mut Agenda,
) {
    if let ServerMessage::Chat { from, .. } | ServerMessage::KeptChat { from, .. } = &message {
        return send_chat(parts, sockets, from.id, message, agenda);
    }
    let vocabulary = &parts.settings.vocabulary;
    let reads = |features| can_read(vocabulary.of(features), &message);
    if reads(Features::NONE) {
        send_to_all(sockets, message, agenda);
    } else {
        let readers = sockets.filter(|&(socket, _)| reads(parts.sessions.features(socket)));
        send_to_all(Vec::from_iter(readers).into_iter(), message, agenda);
    }
}

fn send_to_all(
    sockets: impl Iterator<Item = (SocketId, Line)>,
    message: ServerMessage,
    agenda: &mut Agenda,
) {
    let frame = Frame::of(message);
    sockets.for_each(|(socket, line)| {
        agenda.ask(Effect::Send(socket, Frame { line, ..frame.clone() }))
    });
}

fn send_chat(
    parts: &Parts,
    sockets: impl Iterator<Item = (SocketId, Line)>,
    author: PlayerId,
    message: ServerMessage,
    agenda: &mut Agenda,
) {
    let dated = Frame::of(message.clone());
    let undated = if let ServerMessage::KeptChat { game, from, text, spectator, .. } = message {
        Frame::of(ServerMessage::Chat { game, from, text, spectator })
    } else {
        dated.clone()
    };
    for (socket, line) in sockets {
        let reader =
            parts.sessions.get(socket).and_then(|session| parts.players.account(session.player()?));
        if !reader.is_some_and(|reader| reader.identity.blocks(author)) {
            let frame =
                if parts.sessions.features(socket).has(Feature::Games) { &dated } else { &undated };
            agenda.ask(Effect::Send(socket, Frame { line, ..frame.clone() }));
        }
    }
}

fn can_read(addressee: Addressee, message: &ServerMessage) -> bool {
    if let ServerMessage::Game(state) = message {
        addressee.knows_state(state)
    } else if let ServerMessage::Seeking { variant, opening, .. } = message {
        addressee.knows_rules(*variant, *opening)
    } else {
        true
    }
}
