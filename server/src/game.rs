//! One game as a pure state machine: a state, a command and the moment give the next state or a refusal.

#![warn(clippy::wildcard_enum_match_arm)]

mod change;
mod clock;
mod endings;
mod moves;
mod offers;
mod opening;
mod seating;
mod series;
mod terms;
#[cfg(test)]
pub(crate) mod testing;
mod view;
mod vocabulary;

use std::time::Duration;

use noughts_protocol::{
    ErrorCode, GameId, Invite, Name, PlayerId, Reason, Refusal, Score, Seat, Status, TournamentId,
};
use noughts_rules::{ByMark, Level, Mark, Position};

pub(crate) use self::change::Change;
pub(crate) use self::clock::Clock;
pub(crate) use self::moves::Move;
pub(crate) use self::offers::Declined;
pub(crate) use self::opening::Swap;
pub(crate) use self::seating::{Role, Sitter};
pub(crate) use self::series::{Match, Proposal};
pub(crate) use self::terms::{FIRST_MOVE_LIMIT, Terms};
pub(crate) use self::vocabulary::{Addressee, Needs, Vocabulary, require_known};
use crate::base::time::{MINUTE, Now, Time};

const STALLED_AFTER: Duration = MINUTE;

/// Everything that is stored about a game.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Game {
    pub id: GameId,
    pub seq: u64,
    pub terms: Terms,
    pub invite: Option<Invite>,
    pub challenge: Option<Challenge>,
    pub seats: ByMark<Option<Seat>>,
    /// The strength of an adaptive bot, fixed for the game.
    pub bot_strength: Option<f32>,
    pub position: Position,
    /// It means nothing unless the terms have an `opening`.
    pub swap: Swap,
    /// The `seq` that the latest takeback made.
    pub takeback_seq: u64,
    /// As they stood when the current turn began.
    pub clocks: ByMark<Clock>,
    pub draw_offer: Option<Mark>,
    pub takeback_offer: Option<Mark>,
    /// Each side's offers that were declined since the last move.
    pub declined: ByMark<Declined>,
    pub ending: Option<Ending>,
    pub earlier_score: Score,
    pub best_of_match: Match,
    pub proposal: Option<Proposal>,
    pub fixture: Option<Fixture>,
    pub previous: Option<GameId>,
    pub next: Option<GameId>,
    pub displaced: Option<Displaced>,
    pub turn_began: Time,
    pub touched: Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ending {
    pub winner: Option<Mark>,
    pub reason: Reason,
    pub unix_ms: u64,
    /// Of the state that ended the game.
    pub seq: u64,
}

/// The one player who may take the empty seat.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Challenge {
    pub player: PlayerId,
    /// Dropped if the game ends unplayed, since deleting the player would not find it there.
    pub name: Option<Name>,
    pub declined: bool,
}

/// Which of a tournament's games it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fixture {
    pub tournament: TournamentId,
    pub number: u32,
}

/// A player whose seat the bot took over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Displaced {
    pub player: PlayerId,
    pub unix_ms: u64,
}

/// When a command arrived, and what that means for the side to move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub now: Now,
    /// How long it has had the turn, outages left out.
    pub thinking: Duration,
    /// The round trip that the server measured to it.
    pub lag: Duration,
}

impl Game {
    pub(crate) fn status(&self) -> Status {
        if self.ending.is_some() {
            Status::Over
        } else if self.empty_seat().is_some() {
            Status::Waiting
        } else {
            Status::Playing
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    pub(crate) fn is_aborted(&self) -> bool {
        self.ending.is_some_and(|ending| ending.reason == Reason::Aborted)
    }

    pub(crate) fn is_slow(&self) -> bool {
        self.terms.days.is_some()
    }

    pub(crate) fn challenged(&self) -> Option<PlayerId> {
        self.challenge.as_ref().map(|challenge| challenge.player)
    }

    pub(crate) fn ply(&self) -> usize {
        self.position.moves().len()
    }

    pub(crate) fn empty_seat(&self) -> Option<Mark> {
        Mark::BOTH.into_iter().find(|&mark| self.seats[mark].is_none())
    }

    pub(crate) fn person(&self, mark: Mark) -> Option<PlayerId> {
        self.seats[mark].as_ref().filter(|seat| seat.bot.is_none()).map(|seat| seat.id)
    }

    /// The seated players other than the built-in bot.
    pub(crate) fn people(&self) -> impl Iterator<Item = PlayerId> + use<> {
        [self.person(Mark::X), self.person(Mark::O)].into_iter().flatten()
    }

    /// The seated people, and whoever is challenged.
    pub(crate) fn party(&self) -> impl Iterator<Item = PlayerId> + use<> {
        self.people().chain(self.challenged())
    }

    /// The person whose turn it is, or would be.
    pub(crate) fn mover(&self) -> Option<PlayerId> {
        self.person(self.turn())
    }

    pub(crate) fn mark_of(&self, player: PlayerId) -> Option<Mark> {
        Mark::BOTH.into_iter().find(|&mark| self.person(mark) == Some(player))
    }

    pub(crate) fn bot(&self) -> Option<(Mark, Level)> {
        Mark::BOTH.into_iter().find_map(|mark| Some((mark, self.seats[mark].as_ref()?.bot?)))
    }

    /// In a tournament both seats may be bots'.
    pub(crate) fn bot_to_move(&self) -> Option<(Mark, Level)> {
        let mark = self.turn();
        Some((mark, self.seats[mark].as_ref()?.bot?)).filter(|_| !self.is_over())
    }

    /// From when the turn has lasted longer than anyone would watch.
    pub(crate) fn stalls_at(&self) -> Time {
        self.turn_began + STALLED_AFTER
    }

    pub(crate) fn is_between_people(&self) -> bool {
        self.people().count() == 2
    }

    pub(crate) fn is_rated(&self) -> bool {
        self.terms.stakes.rated && self.is_between_people()
    }

    pub(crate) fn require_playing(&self) -> Result<(), Refusal> {
        match self.status() {
            Status::Over => Err(game_over()),
            Status::Waiting => Err(Refusal::new(
                ErrorCode::NotStarted,
                "The game is still waiting for an opponent.",
            )),
            Status::Playing => Ok(()),
        }
    }

    pub(crate) fn both_have_moved(&self) -> bool {
        match self.terms.opening {
            Some(_) => self.swap != Swap::default(),
            None => self.ply() >= 2,
        }
    }

    /// A copy to be changed and stored as the next state.
    fn successor(&self, now: Now) -> Game {
        Game { seq: self.seq + 1, touched: now.time, ..self.clone() }
    }

    fn clear_offers(&mut self) {
        (self.draw_offer, self.takeback_offer) = (None, None);
    }
}

fn game_over() -> Refusal {
    noughts_rules::IllegalMove::GameOver.into()
}
