//! What a resident engine does of its own accord.

use noughts_protocol::{BotChoice, ClientMessage};

use crate::wire::Request;
use crate::{Opponent, Play, Ticket, words};

#[derive(Clone, Copy)]
pub(super) enum Pursuit {
    /// Looks for this game whenever the engine is free.
    Look(Play),
    /// Joins this game or tournament, once.
    Join(Ticket),
    Nothing,
}

impl Pursuit {
    pub(super) fn description(self) -> Option<String> {
        let Pursuit::Look(play) = self else { return None };
        let terms = words::terms(&play.terms());
        Some(match play.opponent {
            Opponent::Anyone => format!("Between games it seeks a quick match of {terms}."),
            Opponent::Bot(level) => {
                format!("Between games it plays {terms} against the {level} bot.")
            }
            Opponent::Listed | Opponent::Friend | Opponent::Player(_) => {
                format!("Between games it lists an open game of {terms}.")
            }
        })
    }

    pub(super) fn request(self) -> Option<Request> {
        match self {
            Pursuit::Look(play) => Some(looking(play)),
            Pursuit::Join(ticket) => joining(ticket),
            Pursuit::Nothing => None,
        }
    }
}

/// A seek takes no bot, which would keep the engine busy for ever with games that do not count.
fn looking(play: Play) -> Request {
    let opponent = match play.opponent {
        Opponent::Anyone => {
            return Request::Seek { terms: play.terms(), bot: BotChoice::None, bot_after_ms: None };
        }
        bot @ Opponent::Bot(_) => bot,
        Opponent::Listed | Opponent::Friend | Opponent::Player(_) => Opponent::Listed,
    };
    Play { opponent, days: None, best_of: None, ..play }.create().into()
}

fn joining(ticket: Ticket) -> Option<Request> {
    Some(Request::from(match ticket {
        Ticket::Invite(invite) => ClientMessage::Join { invite: Some(invite), game: None },
        Ticket::Game(game) => ClientMessage::Join { invite: None, game: Some(game) },
        Ticket::Tournament(tournament) => ClientMessage::enter(tournament, None),
        Ticket::Wall(_) => return None,
    }))
}
