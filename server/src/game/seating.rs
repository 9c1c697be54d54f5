//! Opening a game, filling its seats, and its rematch.

use noughts_protocol::{ErrorCode, GameId, Invite, PlayerId, Refusal, Score, Seat};
use noughts_rules::{ByMark, Level, Mark, Position};

use super::{Clock, Displaced, Game, Terms, game_over};
use crate::base::time::Now;

/// Someone about to sit down.
#[derive(Clone, Debug)]
pub(crate) struct Sitter {
    seat: Seat,
    strength: Option<f32>,
}

impl Sitter {
    pub(crate) fn person(seat: Seat) -> Sitter {
        Sitter { seat, strength: None }
    }

    /// The built-in bot; `adaptive_strength` counts at that level only.
    pub(crate) fn bot(level: Level, adaptive_strength: f32) -> Sitter {
        let mut name = format!("{level} bot");
        name[..1].make_ascii_uppercase();
        let name = name.parse().expect("the bots' names are valid");
        let mut seat = Seat::new(PlayerId::bot(level), name);
        seat.bot = Some(level);
        Sitter { seat, strength: (level == Level::Adaptive).then_some(adaptive_strength) }
    }
}

impl Game {
    pub(crate) fn open(
        id: GameId,
        terms: Terms,
        invite: Option<Invite>,
        sitters: ByMark<Option<Sitter>>,
        now: Now,
    ) -> Game {
        let ByMark { x, o } = sitters;
        Game {
            id,
            seq: 1,
            terms,
            invite,
            bot_strength: x.iter().chain(&o).find_map(|sitter| sitter.strength),
            seats: ByMark { x: x.map(|sitter| sitter.seat), o: o.map(|sitter| sitter.seat) },
            position: Position::new(terms.variant),
            takeback_seq: 0,
            clocks: ByMark::from_fn(|_| Clock::new(terms.clock)),
            draw_offer: None,
            takeback_offer: None,
            ending: None,
            earlier_score: Score::default(),
            previous: None,
            next: None,
            displaced: None,
            turn_began: now.time,
            touched: now.time,
        }
    }

    /// Seats someone in the empty seat, or in `abandoned`, the seat of a player who is gone.
    pub(crate) fn seat(
        &self,
        sitter: Sitter,
        abandoned: Option<Mark>,
        now: Now,
    ) -> Result<Game, Refusal> {
        let taken = || Refusal::new(ErrorCode::SeatTaken, "Both seats in this game are taken.");
        let mark = self.empty_seat().or(abandoned).ok_or_else(taken)?;
        if self.is_over() {
            return Err(game_over());
        }
        let mut next = self.successor(now);
        next.displaced = self.person(mark).map(|player| Displaced { player, unix_ms: now.unix_ms });
        next.seats[mark] = Some(sitter.seat);
        next.bot_strength = sitter.strength;
        next.clear_offers();
        if next.displaced.is_none() {
            next.turn_began = now.time;
        }
        Ok(next)
    }

    /// This game pointing at its rematch, and the rematch. The sitters are given by this game's marks.
    pub(crate) fn rematch(
        &self,
        id: GameId,
        sitters: ByMark<Option<Sitter>>,
        now: Now,
    ) -> [Game; 2] {
        let swaps = self.terms.starter.swaps_marks(self.ending.and_then(|ending| ending.winner));
        let score = self.score();
        let (sitters, earlier_score) = if swaps {
            (sitters.swapped(), Score { x: score.o, o: score.x, ..score })
        } else {
            (sitters, score)
        };
        [
            Game { next: Some(id), ..self.successor(now) },
            Game {
                earlier_score,
                previous: Some(self.id),
                ..Game::open(id, self.terms, None, sitters, now)
            },
        ]
    }

    /// Takes a deleted player's name and rating off their seat.
    pub(crate) fn anonymise(&mut self, player: PlayerId) {
        if let Some(seat) = self.mark_of(player).and_then(|mark| self.seats[mark].as_mut()) {
            seat.name = "Deleted player".parse().expect("the name is valid");
            (seat.rating, seat.provisional, seat.rating_change) = (None, false, None);
        }
    }
}
