//! The game on screen, with all that is known about it beside its state.

use std::collections::VecDeque;
use std::fmt;
use std::time::{Duration, Instant};

use noughts_protocol::{Attendance, ChatText, Game, Name, Offer, PlayerId, Presence, Seat, Status};
use noughts_rules::{Cell, IllegalMove, Mark, Position};

/// After this long without a move, an untimed quick match can be claimed.
const STALL: Duration = Duration::from_secs(120);
const OFFERS: [Offer; 3] = [Offer::Rematch, Offer::Draw, Offer::Takeback];

pub(crate) struct Table {
    pub game: Box<Game>,
    pub position: Position,
    pub role: Role,
    pub presence: Option<Presence>,
    pub chat: VecDeque<ChatLine>,
    /// One's own move, until a state shows it.
    pub pending: Option<Cell>,
    pub hint: Option<Cell>,
    /// The bot is working one out, which outlasts the server's `ok`.
    pub(super) hint_due: bool,
    /// When the state came, which is when its clocks were read.
    pub(super) received: Instant,
    /// When the board last changed.
    pub(super) moved: Instant,
    /// When one last moved.
    pub(super) played: Option<Instant>,
    /// When to send the pending move again.
    pub(super) retry: Option<Instant>,
    /// The bot's reply, and when to show it.
    pub(super) held: Option<(Instant, Box<Game>)>,
    /// From when a person's seek for this same game counts as real.
    pub(super) rival: Option<Instant>,
    /// The last offer that one made and did not take back.
    pub(super) offered: Option<Offer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Player(Mark),
    Watcher,
    /// Both sides are at this keyboard.
    Local,
}

pub(crate) struct ChatLine {
    pub from: Name,
    pub text: ChatText,
    pub spectator: bool,
}

impl fmt::Display for ChatLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let watching = if self.spectator { ", watching" } else { "" };
        write!(f, "<{}{watching}> {}", self.from, self.text)
    }
}

/// Something that stands and that the player can answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prompt {
    Offered(Offer),
    Offering(Offer),
    Gone,
    Stalled,
    /// A person seeks the game that the bot stood in for.
    Rival,
    Over,
}

impl Table {
    pub(super) fn new(game: Box<Game>, role: Role, now: Instant) -> Result<Table, IllegalMove> {
        Ok(Table {
            position: Position::from_moves(game.board.variant, &game.board.moves)?,
            game,
            role,
            presence: None,
            chat: VecDeque::new(),
            pending: None,
            hint: None,
            hint_due: false,
            received: now,
            moved: now,
            played: None,
            retry: None,
            held: None,
            rival: None,
            offered: None,
        })
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.game.status == Status::Waiting
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.game.status == Status::Playing
    }

    pub(crate) fn is_over(&self) -> bool {
        self.game.status == Status::Over
    }

    pub(crate) fn mark(&self) -> Option<Mark> {
        if let Role::Player(mark) = self.role { Some(mark) } else { None }
    }

    pub(crate) fn opponent(&self) -> Option<&Seat> {
        self.game.seat(self.mark()?.other())
    }

    pub(crate) fn is_against_bot(&self) -> bool {
        self.opponent().is_some_and(|seat| seat.bot.is_some())
    }

    /// Whether one owes a person one's attention.
    pub(crate) fn is_binding(&self) -> bool {
        self.is_playing() && self.mark().is_some() && !self.is_against_bot()
    }

    /// Whether the bot is only here because no person came.
    pub(super) fn is_stand_in(&self) -> bool {
        self.game.quick && self.is_against_bot()
    }

    pub(crate) fn is_my_turn(&self) -> bool {
        let mine = self.role == Role::Local || self.mark() == Some(self.position.turn());
        mine && self.is_playing() && self.pending.is_none()
    }

    /// Whether a rematch has been asked for and may yet begin.
    pub(crate) fn awaits_rematch(&self) -> bool {
        self.is_over() && (self.offered == Some(Offer::Rematch) || self.game.next.is_some())
    }

    /// The position with the pending move made.
    pub(crate) fn expected(&self) -> Position {
        let mut position = self.position.clone();
        if let Some(cell) = self.pending {
            // It was checked against this very position.
            let _ = position.play(cell);
        }
        position
    }

    pub(crate) fn attendance(&self, mark: Mark) -> Option<Attendance> {
        self.presence?.of(mark)
    }

    pub(crate) fn time_left(&self, mark: Mark, now: Instant) -> Option<Duration> {
        let clock = self.game.clock?;
        let read = Duration::from_millis(clock.left_ms(mark).into());
        let spent = if clock.running == Some(mark) { now - self.received } else { Duration::ZERO };
        Some(read.saturating_sub(spent))
    }

    pub(super) fn offer_by(&self, maker: Mark) -> Option<Offer> {
        OFFERS.into_iter().find(|&what| self.game.offers.maker(what) == Some(maker))
    }

    pub(super) fn stalls_at(&self) -> Option<Instant> {
        let theirs = self.is_binding() && self.mark() != Some(self.position.turn());
        (theirs && self.game.quick && self.game.clock.is_none()).then(|| self.moved + STALL)
    }

    pub(crate) fn prompt(&self, now: Instant) -> Option<Prompt> {
        let due = |time: Option<Instant>| time.is_some_and(|time| time <= now);
        let Some(mine) = self.mark() else {
            return (self.role == Role::Local && self.is_over()).then_some(Prompt::Over);
        };
        let gone = self.attendance(mine.other()) == Some(Attendance::Gone);
        let offered = self.offer_by(mine.other()).map(Prompt::Offered);
        offered
            .or((gone && self.is_playing()).then_some(Prompt::Gone))
            .or(due(self.stalls_at()).then_some(Prompt::Stalled))
            .or(self.offer_by(mine).map(Prompt::Offering))
            .or(due(self.rival).then_some(Prompt::Rival))
            .or((self.is_over() && !gone && !self.awaits_rematch()).then_some(Prompt::Over))
    }
}

pub(super) fn role_in(game: &Game, me: Option<PlayerId>) -> Role {
    me.and_then(|me| game.mark_of(me)).map_or(Role::Watcher, Role::Player)
}
