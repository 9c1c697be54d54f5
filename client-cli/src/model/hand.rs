//! The player's next move at a table: the one on its way to the server, and a hint for it.

use std::time::{Duration, Instant};

use noughts_protocol::{ClientMessage, Refusal};
use noughts_rules::{Cell, Mark};

use super::board::Board;
use super::cue::Cues;
use super::event::Tone;
use crate::wire::Game;

/// How long a move may go unconfirmed before the screen stops taking it for made.
const LATE: Duration = Duration::from_secs(1);
/// How long after one's own move the bot's reply appears.
const BOT_PAUSE: Duration = Duration::from_millis(350);

/// How the pending move is faring.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Passage {
    #[default]
    Prompt,
    Late,
    /// The server could not take it just now.
    Deferred,
}

#[derive(Default)]
pub(super) struct Hand {
    /// One's own move, until a state shows it.
    pending: Option<Cell>,
    passage: Passage,
    /// When one last moved.
    played: Option<Instant>,
    /// When to send the pending move again.
    retry: Option<Instant>,
    hint: Option<Cell>,
    /// The bot is working one out, which outlasts the server's `ok`.
    hint_due: bool,
}

impl Hand {
    pub(super) fn pending(&self) -> Option<Cell> {
        self.pending
    }

    pub(super) fn hint(&self) -> Option<Cell> {
        self.hint
    }

    pub(super) fn is_settled(&self) -> bool {
        self.pending.is_none() && !self.hint_due
    }

    pub(super) fn passage(&self) -> Option<Passage> {
        self.pending.map(|_| self.passage)
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        let late = self.played.filter(|_| self.passage() == Some(Passage::Prompt));
        self.retry.or(late.map(|played| played + LATE))
    }

    pub(super) fn tick(&mut self, game: &Game, now: Instant, out: &mut Cues) {
        match (self.deadline().is_some_and(|at| at <= now), self.passage) {
            (false, _) => {}
            (true, Passage::Prompt) => self.passage = Passage::Late,
            (true, Passage::Late | Passage::Deferred) => self.send(game, out),
        }
    }

    pub(super) fn actor(&self, game: &Game, board: &Board) -> Option<Mark> {
        match self.pending {
            _ if !game.is_playing() => None,
            Some(_) if game.opening.is_some() || self.passage != Passage::Prompt => None,
            Some(cell) => board.with(cell).and(board.turn()).map(Mark::other),
            None => game.actor(),
        }
    }

    /// Until when to hold back a state of an untimed game, if it has a reply that came too fast.
    pub(super) fn pause_before(&self, game: &Game, shown: &Board, now: Instant) -> Option<Instant> {
        let own = shown.moves().len() + usize::from(self.pending.is_some());
        let is_reply = game.board.moves.len() > own && game.clock.is_none();
        self.played.map(|played| played + BOT_PAUSE).filter(|&until| is_reply && now < until)
    }

    pub(super) fn play(&mut self, cell: Cell, game: &Game, now: Instant, out: &mut Cues) {
        (self.pending, self.played, self.hint) = (Some(cell), Some(now), None);
        self.passage = Passage::Prompt;
        self.send(game, out);
    }

    /// Without a link, a move cannot be taken for made even for a moment.
    pub(super) fn doubt(&mut self) {
        if self.passage == Passage::Prompt {
            self.passage = Passage::Late;
        }
    }

    /// Sends the pending move, if there is one.
    pub(super) fn send(&mut self, game: &Game, out: &mut Cues) {
        self.retry = None;
        if let Some(cell) = self.pending {
            let (ply, seq) = (game.board.moves.len() as u64, Some(game.seq));
            out.ask(ClientMessage::Move { game: game.game, ply, cell: cell.0.into(), seq });
        }
    }

    /// A move that the server could not take just now stays. Any other is taken back.
    pub(super) fn refused(&mut self, refusal: &Refusal, now: Instant) {
        self.retry =
            self.pending.and(refusal.retry_after_ms).map(|ms| now + Duration::from_millis(ms));
        self.pending.take_if(|_| self.retry.is_none());
        self.passage = Passage::Deferred;
    }

    /// The board has changed, so nothing that was meant for the last one stands.
    pub(super) fn clear(&mut self, board: &Board, out: &mut Cues) {
        let landed = self.pending.is_some_and(|cell| board.moves().contains(&cell));
        if landed && self.passage == Passage::Deferred {
            // It takes the place of the refusal, which would otherwise stay on show.
            out.say(Tone::News, "Your move has gone through.");
        }
        *self = Hand { played: self.played, ..Hand::default() };
    }

    pub(super) fn drop_hint(&mut self) {
        (self.hint, self.hint_due) = (None, false);
    }

    pub(super) fn hear_hint(&mut self, board: &Board, ply: usize, cell: Cell, out: &mut Cues) {
        let grid = board.grid();
        if ply == board.moves().len()
            && cell.index() < grid.cells().len()
            && board.check(cell).is_ok()
        {
            (self.hint, self.hint_due) = (Some(cell), false);
            out.say(Tone::News, format!("Hint: try {}.", grid.cell_name(cell)));
        }
    }

    pub(super) fn await_hint(&mut self, awaited: bool) {
        self.hint_due = awaited && self.hint.is_none();
    }
}

#[cfg(test)]
#[test]
fn a_move_outlasts_a_passing_refusal_and_no_other() {
    use noughts_protocol::ErrorCode;

    use super::samples::{classic, read};

    let (game, now) = (read(classic(1, "", serde_json::json!({}))), Instant::now());
    for (code, stays) in [
        (ErrorCode::Unavailable, true),
        (ErrorCode::RateLimited, true),
        (ErrorCode::Unknown, false),
    ] {
        let mut hand = Hand::default();
        hand.play(Cell(4), &game, now, &mut Cues::default());
        hand.refused(&Refusal::new(code, "No."), now);
        assert_eq!(
            hand.pending().zip(hand.deadline()),
            stays.then_some((Cell(4), now + Duration::from_secs(2)))
        );
        assert_eq!(hand.is_settled(), !stays);
    }
}
