//! One game of the engine's, and what it calls for.

use std::time::{Duration, Instant};

use noughts_protocol::{ClientMessage, Offer, PlayerId};
use noughts_rules::{Mark, Position};

use crate::Error;
use crate::engine::Turn;
use crate::model::Deed;
use crate::wire::{Game, Request, Terms};

/// An engine that fails so often over one move gives the game up.
const MOST_FAILURES: u32 = 3;
/// The first new start follows at once; a later one leaves time for a program that is being replaced.
const BEFORE_RESTART: Duration = Duration::from_secs(2);
/// A game without a running clock no longer holds the engine once it has stood still for this long.
const STALLED: Duration = Duration::from_secs(60);
/// A seek would refuse a person their rematch, so it waits this long after their game.
const TIME_TO_ASK: Duration = Duration::from_secs(15);
/// The server takes a rematch for this long.
const OPEN_AFTER_END: Duration = Duration::from_secs(300);

pub(super) struct Table {
    pub game: Game,
    me: PlayerId,
    /// When the state came, from which its waits count.
    heard: Instant,
    /// When the game last moved on.
    changed: Instant,
    /// The engine's answer to the position, until a state shows it.
    deed: Option<Deed>,
    failures: u32,
    next_try: Instant,
    has_opponent_left: bool,
}

/// A game that the other side asks for, with the requests that take it and refuse it.
pub(super) struct Invitation {
    pub terms: Terms,
    pub is_slow: bool,
    pub accept: Request,
    pub decline: Request,
}

impl Table {
    pub(super) fn new(game: Game, me: PlayerId, now: Instant) -> Table {
        Table {
            game,
            me,
            heard: now,
            changed: now,
            deed: None,
            failures: 0,
            next_try: now,
            has_opponent_left: false,
        }
    }

    pub(super) fn update(&mut self, game: Game, now: Instant) {
        let progress = |game: &Game| (game.board.moves.clone(), game.stage(), game.status.clone());
        if progress(&game) == progress(&self.game) {
            (self.game, self.heard) = (game, now);
        } else {
            *self = Table::new(game, self.me, now);
        }
    }

    pub(super) fn mine(&self) -> Option<Mark> {
        self.game.mark_of(&self.me.into())
    }

    pub(super) fn note_leaving(&mut self, has_opponent_left: bool) {
        self.has_opponent_left = has_opponent_left;
    }

    pub(super) fn is_own_invite(&self) -> bool {
        self.game.is_waiting() && self.mine().is_some()
    }

    /// Whether someone may be waiting at this board right now.
    pub(super) fn is_lively(&self, now: Instant) -> bool {
        let runs = self.game.clock.is_some_and(|clock| clock.running.is_some());
        self.game.is_playing() && !self.game.is_slow() && (runs || now < self.changed + STALLED)
    }

    pub(super) fn awaits_rematch(&self, now: Instant) -> bool {
        let game = &self.game;
        let has_person = game.person_facing(self.me).is_some_and(|seat| !seat.program);
        let takes_one =
            game.is_over() && game.next.is_none() && game.tournament.is_none() && !game.is_slow();
        takes_one && has_person && !self.has_opponent_left && now < self.changed + TIME_TO_ASK
    }

    pub(super) fn is_closed(&self, now: Instant) -> bool {
        self.game.is_over() && now >= self.heard + OPEN_AFTER_END
    }

    /// The less time is left, the sooner; a slow game comes last.
    pub(super) fn urgency(&self) -> impl Ord {
        let left =
            self.game.clock.zip(self.mine()).map_or(u32::MAX, |(clock, mark)| clock.left_ms(mark));
        (self.game.is_slow(), left, self.changed)
    }

    /// What to ask the engine, if it has yet to answer.
    pub(super) fn turn(&self, now: Instant) -> Option<Turn> {
        let is_due = self.deed.is_none() && !self.is_given_up() && now >= self.next_try;
        let (game, board) = (&self.game, &self.game.board);
        let mine = self
            .mine()
            .filter(|&mine| is_due && game.is_playing() && game.actor() == Some(mine))?;
        let position = Position::from_moves(board.variant.known()?, &board.moves).ok()?;
        Some(Turn { position, stage: game.stage(), clock: game.clock.zip(Some(mine)) })
    }

    pub(super) fn take_in(&mut self, turn: &Turn, deed: &Result<Deed, Error>, now: Instant) {
        if turn.position.moves() == self.game.board.moves && turn.stage == self.game.stage() {
            self.deed = deed.as_ref().ok().cloned();
            self.next_try = now + BEFORE_RESTART * self.failures;
            self.failures += u32::from(deed.is_err());
        }
    }

    pub(super) fn is_given_up(&self) -> bool {
        self.failures >= MOST_FAILURES
    }

    /// Moves, and declines draws and takebacks. Someone who has left an untimed game may mean to come back,
    /// so it is claimed only `when_crowded`.
    pub(super) fn requests(&self, when_crowded: bool, now: Instant) -> Vec<Request> {
        let Some(mine) = self.mine().filter(|_| self.game.is_playing()) else { return Vec::new() };
        let Game { game, seq, ref board, quick, clock, tournament, claimable_in_ms, .. } =
            self.game;
        let is_pressing = when_crowded || quick || clock.is_some() || tournament.is_some();
        let may_claim = claimable_in_ms
            .by(mine)
            .is_some_and(|ms| now >= self.heard + Duration::from_millis(ms));
        let step = match self.deed {
            _ if self.is_given_up() => Some(ClientMessage::Resign { game }),
            Some(Deed::Move(cell)) => Some(ClientMessage::Move {
                game,
                ply: board.moves.len() as u64,
                cell: cell.0.into(),
                seq: Some(seq),
            }),
            Some(Deed::Choose(take)) => Some(ClientMessage::choose(game, take)),
            _ => (may_claim && is_pressing && self.game.actor() != Some(mine))
                .then_some(ClientMessage::Claim { game }),
        };
        let offered = self.game.offer_by(mine.other()).filter(|_| self.game.actor() != Some(mine));
        let decline = offered.map(|what| Request::Decline { game, what: what.clone() });
        step.map(Request::from).into_iter().chain(decline).collect()
    }

    pub(super) fn invitation(&self) -> Option<Invitation> {
        let (state, game) = (&self.game, self.game.game);
        let (terms, is_slow, decline) =
            (state.terms(), state.is_slow(), ClientMessage::turn_down(game).into());
        if state.is_waiting() && state.challenges(self.me) {
            let accept = ClientMessage::Join { invite: None, game: Some(game) }.into();
            return Some(Invitation { terms, is_slow, accept, decline });
        }
        let other = self.mine().filter(|_| state.is_over() && state.next.is_none())?.other();
        if let Some(proposal) = state.proposal.clone().filter(|proposal| proposal.by == other) {
            let (terms, stakes, private) = (proposal.terms, proposal.stakes, proposal.private);
            let accept = Request::Propose {
                game,
                terms: terms.clone(),
                stakes,
                private,
                starter: proposal.starter,
            };
            return Some(Invitation { terms, is_slow: stakes.days.is_some(), accept, decline });
        }
        let what = state.offer_by(other).filter(|what| what.is(Offer::Rematch))?.clone();
        let (accept, decline) =
            (Request::Accept { game, what: what.clone() }, Request::Decline { game, what });
        Some(Invitation { terms, is_slow, accept, decline })
    }
}
