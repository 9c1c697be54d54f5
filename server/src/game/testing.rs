//! Games for the tests of whatever holds them.

use std::time::Duration;

use noughts_protocol::{GameId, Invite, PlayerId, Seat, TimeControl};
use noughts_rules::{ByMark, Starter, Variant};

use super::{Game, Moment, Move, Sitter, Terms};
use crate::base::time::Now;

pub(crate) const ADA: PlayerId = PlayerId::from_bits(1);
pub(crate) const BOB: PlayerId = PlayerId::from_bits(2);
pub(crate) const INSTANT: Moment = Moment {
    now: Now { time: Duration::ZERO, unix_ms: 0 },
    thinking: Duration::ZERO,
    lag: Duration::ZERO,
};

pub(crate) fn sitter(id: PlayerId) -> Sitter {
    Sitter::person(Seat::new(id, format!("Player {}", id.bits()).parse().unwrap()))
}

pub(crate) fn friendly(clock_seconds: Option<u32>) -> Terms {
    let clock = clock_seconds.map(|seconds| TimeControl::new(seconds * 1000, 0).unwrap());
    Terms::friendly(Variant::CLASSIC, clock, Starter::Winner, false)
}

/// Ada waits as X, with the game's number for an invite.
pub(crate) fn waiting(number: u64, terms: Terms) -> Game {
    let sitters = ByMark { x: Some(sitter(ADA)), o: None };
    let invite = Some(Invite::from_bits(number));
    Game::open(GameId::from_bits(number), terms, invite, sitters, INSTANT.now)
}

/// Ada against Bob, after these moves.
pub(crate) fn playing(number: u64, terms: Terms, cells: &[i64]) -> Game {
    let started = waiting(number, terms).seat(sitter(BOB), None, INSTANT.now).unwrap();
    cells.iter().fold(started, |game, &cell| after(&game, cell))
}

pub(crate) fn after(game: &Game, cell: i64) -> Game {
    let asked = Move { ply: game.ply() as u64, cell, seq: None };
    game.play(game.turn(), asked, INSTANT).unwrap()
}
