//! From mail for people to frames for sockets.

use noughts_protocol::{Features, GameId, PlayerId, ServerMessage};

use super::agenda::{Agenda, Mail, Only, To};
use super::effect::{Effect, Frame, Line, SocketId};
use super::parts::Parts;
use crate::game::Addressee;

pub(super) fn deliver(parts: &Parts, agenda: &mut Agenda) {
    while let Some(mail) = agenda.next_mail() {
        match mail {
            Mail::Message(To::Sockets(sockets), message) => {
                send(
                    parts,
                    sockets.into_iter().map(|socket| (socket, Line::Players)),
                    &message,
                    agenda,
                );
            }
            Mail::Message(To::Player(player), message) => {
                let sockets = parts.players.sockets(player).iter();
                send(parts, sockets.map(|&socket| (socket, Line::Players)), &message, agenda);
            }
            Mail::Message(To::Table { game, players, only }, message) => {
                let sockets = at_table(parts, game, players).filter(|(socket, _)| match &only {
                    Only::Everyone => true,
                    Only::FeaturedAnd(others) => {
                        !parts.sessions.features(*socket).is_empty() || others.contains(socket)
                    }
                });
                send(parts, sockets, &message, agenda);
            }
            Mail::Invite { creator, game, invite } => {
                for &socket in parts.players.sockets(creator) {
                    let created = parts.sessions.get(socket).map(|to| to.invitation(game, invite));
                    agenda.reply(socket, created.as_slice());
                }
            }
        }
    }
}

/// Players come before spectators.
fn at_table(
    parts: &Parts,
    game: GameId,
    players: [Option<PlayerId>; 2],
) -> impl Iterator<Item = (SocketId, Line)> {
    let players = players.into_iter().flatten().filter_map(|id| parts.players.get(id));
    let seated = players.filter(move |player| player.sits_at(game));
    let seated = seated.flat_map(|player| player.sockets()).map(|&socket| (socket, Line::Players));
    let watchers = parts.tables.get(game).into_iter().flat_map(|table| table.audience().sockets());
    seated.chain(watchers.map(|socket| (socket, Line::Spectators)))
}

/// Serialises once, and not at all for nobody.
fn send(
    parts: &Parts,
    sockets: impl Iterator<Item = (SocketId, Line)>,
    message: &ServerMessage,
    agenda: &mut Agenda,
) {
    let vocabulary = &parts.settings.vocabulary;
    let is_common = can_read(vocabulary.of(Features::NONE), message);
    let mut frame = None;
    for (socket, line) in sockets {
        if is_common || can_read(vocabulary.of(parts.sessions.features(socket)), message) {
            let frame = frame.get_or_insert_with(|| Frame::of(message));
            agenda.ask(Effect::Send(socket, Frame { line, ..frame.clone() }));
        }
    }
}

fn can_read(addressee: Addressee, message: &ServerMessage) -> bool {
    if let ServerMessage::Game(state) = message {
        addressee.knows_state(state)
    } else if let ServerMessage::Seeking { variant, .. } = message {
        addressee.knows_variant(*variant)
    } else {
        true
    }
}
