//! Which changes of a game are worth calling a player for, and in what words.

use std::time::Duration;

use noughts_protocol::{GameId, Name, PlayerId, Status};
use noughts_rules::{Mark, Variant};
use serde_json::json;

use super::agenda::{Agenda, Mail, Party};
use super::event::{Event, GameEvent};
use super::view::View;
use crate::game::{Change, Game};

/// A socket is closed after 15 s of silence, and may have been deaf for a ping or two before that.
const DEAF_FOR: Duration = Duration::from_secs(25);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Occasion {
    kind: Kind,
    opponent: Name,
    variant: Variant,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Turn,
    InviteTaken,
    Begun,
    Challenge,
    Proposal,
    Won,
    Lost,
    Drawn,
    Aborted,
}

pub(super) fn hear(event: &Event, agenda: &mut Agenda) {
    let Event::Game(event) = event else { return };
    for mark in Mark::BOTH {
        if let Some(kind) = kind(event, mark)
            && let Some(call) = call(&event.game, mark, kind, event.is_ours)
        {
            agenda.post(call);
        }
    }
}

/// The calls that were left out while a socket of this player only seemed to be there.
pub(super) fn missed(view: &View, player: PlayerId) -> Vec<Mail> {
    let games = view.players.unfinished_games(player);
    let games = games.filter_map(|game| view.tables.get(game)).map(|table| table.game());
    let call = |game: &Game| {
        let mark = game.mark_of(player).or(game.empty_seat())?;
        let kind = match game.status() {
            Status::Waiting => Kind::Challenge,
            Status::Playing if game.turn() == mark => Kind::Turn,
            Status::Playing if game.ply() == 0 => Kind::Begun,
            Status::Playing | Status::Over => return None,
        };
        call(game, mark, kind, true)
    };
    games.filter(|game| view.now.time < game.turn_began + DEAF_FOR).filter_map(call).collect()
}

/// For whoever has this mark or is challenged to take it, if a person is their opponent.
fn call(game: &Game, mark: Mark, kind: Kind, is_ours: bool) -> Option<Mail> {
    let party = Party::of(game);
    let player = party.players[usize::from(mark == Mark::O)]?;
    let opponent =
        game.seats[mark.other()].as_ref().filter(|seat| seat.bot.is_none())?.name.clone();
    Some(Mail::Call {
        to: party.only(Some(player)),
        occasion: Occasion { kind, opponent, variant: game.terms.variant },
        is_ours,
    })
}

/// What the change is to whoever has this mark, or is challenged to take it.
fn kind(event: &GameEvent, mark: Mark) -> Option<Kind> {
    let GameEvent { change, game, seated, .. } = event;
    match change {
        Change::Opened => Some(Kind::Challenge),
        Change::Started if game.seq == 1 => Some(Kind::Begun),
        Change::Started => match seated.contains(&game.person(mark)?) {
            true => event.fills_vacancy().then_some(Kind::Begun),
            false => Some(Kind::InviteTaken),
        },
        Change::Moved | Change::TakenBack => (game.turn() == mark).then_some(Kind::Turn),
        Change::Continued => {
            game.proposal.filter(|proposal| proposal.by != mark).map(|_| Kind::Proposal)
        }
        Change::Ended if game.is_slow() && game.is_between_people() && game.next.is_none() => {
            result(game, mark)
        }
        Change::Ended
        | Change::Renamed
        | Change::Offered
        | Change::BotTookOver(_)
        | Change::Found => None,
    }
}

fn result(game: &Game, mark: Mark) -> Option<Kind> {
    Some(match game.ending?.winner {
        Some(winner) if winner == mark => Kind::Won,
        Some(_) => Kind::Lost,
        None if game.is_aborted() => Kind::Aborted,
        None => Kind::Drawn,
    })
}

impl Occasion {
    pub(super) fn payload(&self, game: GameId) -> String {
        let Occasion { kind, opponent, variant } = self;
        let (kind, title, body) = match kind {
            Kind::Turn => {
                ("turn", "Your turn", format!("{opponent} is waiting for your move in {variant}."))
            }
            Kind::InviteTaken => (
                "started",
                "Your invite was taken",
                format!("{opponent} has joined your game of {variant}."),
            ),
            Kind::Begun => (
                "started",
                "A game has begun",
                format!("You are playing {variant} with {opponent}."),
            ),
            Kind::Challenge => {
                ("challenge", "A challenge", format!("{opponent} challenges you to {variant}."))
            }
            Kind::Proposal => {
                ("proposal", "Another game?", format!("{opponent} proposes a rematch."))
            }
            Kind::Won => {
                ("over", "You won", format!("Your game of {variant} with {opponent} is over."))
            }
            Kind::Lost => {
                ("over", "You lost", format!("Your game of {variant} with {opponent} is over."))
            }
            Kind::Drawn => {
                ("over", "A draw", format!("Your game of {variant} with {opponent} is over."))
            }
            Kind::Aborted => {
                ("over", "No game", format!("Your game of {variant} with {opponent} was aborted."))
            }
        };
        json!({"kind": kind, "game": game, "title": title, "body": body}).to_string()
    }
}
