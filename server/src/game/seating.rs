//! Opening a game and filling its seats.

use noughts_protocol::{ErrorCode, GameId, Invite, Name, PlayerId, Refusal, Score, Seat, Status};
use noughts_rules::{ByMark, Level, Mark, Position};

use super::{Clock, Displaced, Game, Match, Swap, Terms, game_over};
use crate::account::name;
use crate::base::time::Now;

/// What an unfinished game is to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// They have a seat in it, and it is not slow.
    Live,
    Slow,
    /// It waits for their answer.
    Challenged,
}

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
        let mut seat = Seat::new(PlayerId::bot(level), name::of_bot(level));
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
        let mut game = Game {
            id,
            seq: 1,
            challenge: None,
            declined: ByMark::default(),
            best_of_match: Match::FIRST,
            proposal: None,
            fixture: None,
            terms,
            invite,
            bot_strength: x.iter().chain(&o).find_map(|sitter| sitter.strength),
            seats: ByMark { x: x.map(|sitter| sitter.seat), o: o.map(|sitter| sitter.seat) },
            position: Position::new(terms.variant),
            swap: Swap::default(),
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
        };
        game.tag_namesakes();
        game
    }

    pub(crate) fn role_of(&self, player: PlayerId) -> Option<Role> {
        match self.mark_of(player) {
            _ if self.is_over() => None,
            Some(_) => Some(if self.is_slow() { Role::Slow } else { Role::Live }),
            None => (self.challenged() == Some(player)).then_some(Role::Challenged),
        }
    }

    /// The tags are not stored, since they follow from the names.
    pub(crate) fn tag_namesakes(&mut self) {
        let seats = [&mut self.seats.x, &mut self.seats.o].into_iter().flatten();
        let people = Vec::from_iter(seats.filter(|seat| seat.bot.is_none()));
        let tags = name::tags(people.iter().map(|seat| (seat.id, &seat.name)));
        people.into_iter().zip(tags).for_each(|(seat, tag)| seat.tag = tag);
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
        next.challenge = None;
        next.tag_namesakes();
        if next.displaced.is_none() {
            next.turn_began = now.time;
        } else {
            (next.earlier_score, next.best_of_match) = (Score::default(), Match::FIRST);
        }
        Ok(next)
    }

    /// The next state, if the game still waits and shows the player under another name.
    /// It is not `touched`, so it keeps its place in the lobby and lapses when it would have.
    pub(crate) fn renamed(&self, player: PlayerId, name: &Name) -> Option<Game> {
        if self.status() != Status::Waiting {
            return None;
        }
        let mut next = Game { seq: self.seq + 1, ..self.clone() };
        let shown = match self.mark_of(player) {
            Some(mark) => &mut next.seats[mark].as_mut()?.name,
            None => next.challenge.as_mut().filter(|to| to.player == player)?.name.as_mut()?,
        };
        let is_new = std::mem::replace(shown, name.clone()) != *name;
        next.tag_namesakes();
        is_new.then_some(next)
    }

    /// Takes a deleted player's name and rating off their seat.
    pub(crate) fn anonymise(&mut self, player: PlayerId) {
        if let Some(seat) = self.mark_of(player).and_then(|mark| self.seats[mark].as_mut()) {
            seat.name = name::of_deleted_player();
            (seat.rating, seat.provisional, seat.rating_change) = (None, false, None);
            self.tag_namesakes();
        }
    }
}
