//! The game on screen, with all that is known about it beside its state.

use std::time::{Duration, Instant};

use noughts_protocol::{Attendance, ClientMessage, ErrorCode, Name, Offer};
use noughts_rules::{Cell, Mark};

use super::board::Board;
use super::company::Company;
use super::cue::{Cue, Cues};
use super::event::{Action, Deed, Refused, Tone};
use super::facts::Facts;
use super::hand::{Hand, Passage};
use super::local;
use crate::wire::{ChatLine, Game, Listing, Named, Presence, Request, Seat};

/// A lobby sent about the time the bot sat down may still list one's own seek.
const RIVAL_DELAY: Duration = Duration::from_millis(1200);
/// The moves that are made before any clock runs.
const FREE_MOVES: usize = 2;

pub(crate) struct Table {
    game: Box<Game>,
    board: Board,
    role: Role,
    hand: Hand,
    company: Company,
    /// When the state came, which is when its clocks were read.
    received: Instant,
    /// When the board or the status last changed.
    changed: Instant,
    /// From when the server lets the player claim.
    claimable: Option<Instant>,
    /// The bot's reply, and when to show it.
    held: Option<(Instant, Box<Game>)>,
    /// From when a person's seek for this same game counts as real.
    rival: Option<Instant>,
    /// The last offer that one made and did not take back.
    offered: Option<Offer>,
    /// The state is from an earlier socket. The next one stands even if it is older, as after a restore.
    is_in_doubt: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Player(Mark),
    Watcher,
    /// Both sides are at this keyboard.
    Local,
}

impl Role {
    pub(super) fn of(game: &Game, facts: Facts) -> Role {
        facts.mark_in(game).map_or(Role::Watcher, Role::Player)
    }
}

/// Something that stands and that the player can answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Prompt {
    Offered(Named<Offer>),
    Offering(Named<Offer>),
    Gone,
    /// The wait that the server named for a claim is over.
    Stalled,
    /// A person seeks the game that the bot stood in for.
    Rival,
    Over,
}

/// What the views read.
impl Table {
    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    /// The board with the pending move made, where the rules say what that is.
    pub(crate) fn expected(&self) -> Board {
        let after = self.pending().and_then(|cell| self.board.with(cell));
        after.unwrap_or_else(|| self.board.clone())
    }

    pub(crate) fn role(&self) -> Role {
        self.role
    }

    pub(crate) fn mark(&self) -> Option<Mark> {
        if let Role::Player(mark) = self.role { Some(mark) } else { None }
    }

    pub(crate) fn pending(&self) -> Option<Cell> {
        self.hand.pending()
    }

    pub(crate) fn passage(&self) -> Option<Passage> {
        self.hand.passage()
    }

    pub(crate) fn hint(&self) -> Option<Cell> {
        self.hand.hint()
    }

    pub(crate) fn company(&self) -> &Company {
        &self.company
    }

    pub(crate) fn opponent(&self) -> Option<&Seat> {
        self.game.seat(self.mark()?.other())
    }

    pub(crate) fn is_against_bot(&self) -> bool {
        self.opponent().is_some_and(|seat| seat.bot.is_some())
    }

    /// Whether one owes a person one's attention.
    pub(crate) fn is_binding(&self) -> bool {
        self.game.is_playing() && self.mark().is_some() && !self.is_against_bot()
    }

    /// The seat that is to act, once the pending move has landed. None while that is in doubt.
    pub(crate) fn actor(&self) -> Option<Mark> {
        match self.pending() {
            _ if !self.game.is_playing() => None,
            Some(_) if self.game.opening.is_some() => None,
            Some(_) if self.passage() != Some(Passage::Prompt) => None,
            Some(cell) => self.board.with(cell).and(self.board.turn()).map(Mark::other),
            None => self.game.actor(),
        }
    }

    pub(crate) fn is_my_turn(&self) -> bool {
        let is_me = |actor| self.role == Role::Local || self.mark() == Some(actor);
        self.pending().is_none() && self.actor().is_some_and(is_me)
    }

    /// Whether a rematch has been asked for and may yet begin.
    pub(crate) fn awaits_rematch(&self) -> bool {
        self.game.is_over() && (self.offered == Some(Offer::Rematch) || self.game.next.is_some())
    }

    pub(crate) fn time_left(&self, mark: Mark, now: Instant) -> Option<Duration> {
        let clock = self.game.clock?;
        let read = Duration::from_millis(clock.left_ms(mark).into());
        let spent = if clock.running == Some(mark) { now - self.received } else { Duration::ZERO };
        Some(read.saturating_sub(spent))
    }

    /// The server holds the clocks while it, or the player to move, gets over a fault of its own.
    pub(crate) fn clocks_are_held(&self) -> bool {
        let is_timed = self.game.is_playing() && self.board.moves().len() >= FREE_MOVES;
        is_timed && self.game.clock.is_some_and(|clock| clock.running.is_none())
    }

    /// When the player will be able to claim, if that is still to come.
    pub(crate) fn claim_at(&self, now: Instant) -> Option<Instant> {
        self.claimable.filter(|&at| at > now && !self.opponent_is(Attendance::Gone))
    }

    pub(crate) fn prompt(&self, now: Instant) -> Option<Prompt> {
        let (game, due) = (&self.game, |time: Option<Instant>| time.is_some_and(|at| at <= now));
        let Some(mine) = self.mark() else {
            return (self.role == Role::Local && game.is_over()).then_some(Prompt::Over);
        };
        let gone = self.opponent_is(Attendance::Gone);
        let offered = game.offer_by(mine.other()).cloned().map(Prompt::Offered);
        offered
            .or((gone && game.is_playing()).then_some(Prompt::Gone))
            .or(due(self.claimable).then_some(Prompt::Stalled))
            .or(game.offer_by(mine).cloned().map(Prompt::Offering))
            .or(due(self.rival).then_some(Prompt::Rival))
            .or((game.is_over() && !gone && !self.awaits_rematch()).then_some(Prompt::Over))
    }

    fn opponent_is(&self, attendance: Attendance) -> bool {
        let theirs = self.mark().and_then(|mine| self.company.attendance(mine.other()));
        theirs.is_some_and(|theirs| theirs.is(attendance))
    }
}

/// What the stage asks and tells it.
impl Table {
    pub(super) fn new(game: Box<Game>, role: Role, facts: Facts) -> Result<Table, Refused> {
        Ok(Table {
            board: Board::read(&game.board)?,
            claimable: claimable(&game, facts),
            game,
            role,
            hand: Hand::default(),
            company: Company::default(),
            received: facts.now,
            changed: facts.now,
            held: None,
            rival: None,
            offered: None,
            is_in_doubt: false,
        })
    }

    /// The same two people carry on where they were.
    pub(super) fn inherit(&mut self, old: &mut Table) {
        let seats =
            |game: &Game| Mark::BOTH.map(|mark| game.seat(mark).map(|seat| seat.id.clone()));
        if seats(&old.game).iter().all(|id| seats(&self.game).contains(id)) {
            (self.company, self.rival) = (std::mem::take(&mut old.company).at_rematch(), old.rival);
        }
    }

    /// Whether the bot is only here because no person came.
    pub(super) fn is_stand_in(&self) -> bool {
        self.game.quick && self.is_against_bot()
    }

    pub(super) fn is_settled(&self) -> bool {
        self.hand.is_settled()
    }

    pub(super) fn ended(&self) -> Option<Instant> {
        self.game.is_over().then_some(self.changed)
    }

    pub(super) fn absent_opponent(&self) -> Option<&Name> {
        let absent = self.opponent_is(Attendance::Away) || self.opponent_is(Attendance::Gone);
        self.opponent().filter(|_| absent && self.is_binding()).map(|seat| &seat.name)
    }

    pub(super) fn deadline(&self, now: Instant) -> Option<Instant> {
        let prompts = [self.rival, self.claimable].map(|at| at.filter(|&at| at > now));
        let held = self.held.as_ref().map(|(until, _)| *until);
        [held, self.hand.deadline()].into_iter().chain(prompts).flatten().min()
    }

    pub(super) fn tick(&mut self, facts: Facts, out: &mut Cues) {
        if let Some((_, game)) = self.held.take_if(|(until, _)| *until <= facts.now) {
            self.advance(game, facts, out);
        }
        self.hand.tick(&self.game, facts.now, out);
    }

    /// Shows a newer state of this game.
    pub(super) fn advance(&mut self, game: Box<Game>, facts: Facts, out: &mut Cues) {
        let was_in_doubt = std::mem::take(&mut self.is_in_doubt);
        let goes_back = game.seq < self.game.seq;
        if goes_back && !was_in_doubt {
            return;
        }
        let board = match Board::read(&game.board) {
            Ok(board) => board,
            Err(why) => return out.say(Tone::Refusal, why),
        };
        let own = self.board.moves().len() + usize::from(self.pending().is_some());
        let is_reply = self.is_against_bot() && board.moves().len() > own && game.clock.is_none();
        let pause = self.hand.pause_ends().filter(|&until| facts.now < until);
        if let Some(until) = pause.filter(|_| facts.paced && is_reply) {
            self.held = Some((until, game));
            return;
        }

        let before = std::mem::replace(&mut self.game, game);
        let (new_status, role) = (before.status != self.game.status, Role::of(&self.game, facts));
        let changed = new_status || board != self.board;
        if changed {
            let landed = self.pending().is_some_and(|cell| board.moves().contains(&cell));
            if landed && self.passage() == Some(Passage::Deferred) {
                // It takes the place of the refusal, which would otherwise stay on show.
                out.say(Tone::News, "Your move has gone through.");
            }
            self.hand.clear();
            self.changed = facts.now;
        }
        let unseated = role == Role::Watcher && self.role != role;
        (self.board, self.role, self.received, self.held) = (board, role, facts.now, None);
        self.claimable = claimable(&self.game, facts);
        let dropped = self.offered.take_if(|&mut what| {
            (before.has_offer(what) && !self.game.has_offer(what))
                || (what != Offer::Rematch && changed)
        });

        let unplayed = before.is_waiting() && self.game.is_over();
        if new_status && role != Role::Watcher && !unplayed {
            out.push(Cue::Uncover);
            out.push(Cue::Ring);
        }
        if goes_back {
            out.say(Tone::News, "The server has an earlier state of this game, so it goes back.");
        } else if unseated {
            out.say(Tone::News, "The bot took your seat while you were away.");
        } else if dropped.is_some() && !changed && self.game.next.is_none() {
            out.say(Tone::News, "Your offer was not taken up.");
        }
    }

    pub(super) fn send_pending(&mut self, out: &mut Cues) {
        self.hand.send(&self.game, out);
    }

    pub(super) fn act(&mut self, deed: Deed, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        let (game, mine) = (self.game.game, self.mark());
        let theirs = mine.and_then(|mine| self.game.offer_by(mine.other())).cloned();
        let request = match (deed, theirs) {
            (deed, _) if self.role == Role::Local => return self.act_locally(deed),
            (Deed::Chat(text), _) => {
                out.push(Cue::Spoke);
                ClientMessage::Chat { game, text }.into()
            }
            _ if mine.is_none() => return Err("You are watching this game.".into()),
            (Deed::Move(cell), _) => return self.play(cell, facts, out),
            (Deed::Switch, _) if self.is_stand_in() => {
                out.push(Cue::Act(Action::Seek(self.game.terms())));
                return Ok(());
            }
            (Deed::Switch | Deed::KeepWaiting, _) => {
                return Err("You are not waiting for a quick match.".into());
            }
            (Deed::Resign, _) => ClientMessage::Resign { game }.into(),
            (Deed::Claim, _) => ClientMessage::Claim { game }.into(),
            (Deed::BotNow, _) => ClientMessage::AddBot { game, level: facts.level }.into(),
            (Deed::Hint, _) => ClientMessage::Hint { game }.into(),
            (Deed::Offer(ours), Some(what)) if what.is(ours) => Request::Accept { game, what },
            (Deed::Offer(what), _) => ClientMessage::Offer { game, what }.into(),
            (Deed::Accept, Some(what)) => Request::Accept { game, what },
            (Deed::Accept, None) if self.game.is_over() => {
                ClientMessage::Offer { game, what: Offer::Rematch }.into()
            }
            (Deed::Accept, None) => return Err("Nothing is on offer.".into()),
            (Deed::Decline, theirs) => {
                let what = theirs.or(mine.and_then(|mine| self.game.offer_by(mine)).cloned());
                Request::Decline { game, what: what.ok_or("Nothing is on offer.")? }
            }
        };
        facts.check_up()?;
        match &request {
            Request::Plain(ClientMessage::Hint { .. }) => self.hand.set_hint(None),
            Request::Plain(ClientMessage::Offer { what, .. }) => self.offered = Some(*what),
            Request::Decline { what, .. } => {
                self.offered = self.offered.filter(|&ours| !what.is(ours))
            }
            Request::Plain(_) | Request::Accept { .. } | Request::Seek { .. } => {}
        }
        out.ask(request);
        Ok(())
    }

    /// Saves a round trip for a move that the server would refuse.
    fn play(&mut self, cell: Cell, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        if self.game.is_over() {
            Err("The game is over.".into())
        } else if self.game.is_waiting() {
            Err("The game has not begun.".into())
        } else if !self.is_my_turn() {
            Err("It is not your turn.".into())
        } else {
            self.board.check(cell).map(|()| self.hand.play(cell, &self.game, facts.now, out))
        }
    }

    fn act_locally(&mut self, deed: Deed) -> Result<(), Refused> {
        let game = local::next(&self.game, self.board.position_to("play it here")?, deed)?;
        (self.board, *self.game) = (Board::read(&game.board)?, game);
        Ok(())
    }

    pub(super) fn confirmed(&mut self, request: &Request) {
        if matches!(request, Request::Plain(ClientMessage::Hint { .. })) {
            self.hand.await_hint(self.is_my_turn());
        }
    }

    pub(super) fn refused(&mut self, request: &Request, code: ErrorCode, now: Instant) {
        let next_move = (self.game.game, self.board.moves().len() as u64);
        match *request {
            Request::Plain(ClientMessage::Move { game, ply, .. }) if (game, ply) == next_move => {
                self.hand.refused(code, now);
            }
            Request::Plain(ClientMessage::Offer { .. }) => self.offered = None,
            _ => {}
        }
    }

    pub(super) fn dropped(&mut self) {
        self.hand.await_hint(false);
        (self.is_in_doubt, self.held) = (true, None);
    }

    pub(super) fn hear_hint(&mut self, ply: usize, cell: Cell, out: &mut Cues) {
        let (board, grid) = (&self.board, self.board.grid());
        if ply == board.moves().len()
            && cell.index() < grid.cells().len()
            && board.check(cell).is_ok()
        {
            self.hand.set_hint(Some(cell));
            out.say(Tone::News, format!("Hint: try {}.", grid.cell_name(cell)));
        }
    }

    pub(super) fn hear_chat(&mut self, line: ChatLine, facts: Facts, out: &mut Cues) {
        self.company.hear_chat(line, facts, out);
    }

    pub(super) fn hear_lobby(&mut self, listing: &Listing, now: Instant) {
        if self.is_stand_in() {
            let sought = listing.seeks.iter().any(|(terms, _)| *terms == self.game.terms());
            self.rival = sought.then(|| self.rival.unwrap_or(now + RIVAL_DELAY));
        }
    }

    pub(super) fn hear_presence(&mut self, presence: Presence, out: &mut Cues) {
        self.company.hear_presence(presence, &self.game, self.mark(), out);
    }
}

fn claimable(game: &Game, facts: Facts) -> Option<Instant> {
    let wait = game.claimable_in_ms.by(facts.mark_in(game)?).filter(|_| game.is_playing())?;
    Some(facts.after_ms(wait))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::samples::{ADA, BOB, classic, facts, read, said};

    fn at(state: Value, facts: Facts) -> Table {
        let game = read(state);
        let role = Role::of(&game, facts);
        Table::new(game, role, facts).unwrap()
    }

    #[test]
    fn only_the_players_own_wait_leads_to_a_claim_and_each_state_sets_it_anew() {
        let (facts, out) = (facts(), &mut Cues::default());
        let state = |waits| classic(1, "b2", json!({"quick": true, "claimable_in_ms": waits}));
        let mut table = at(state(json!({"o": 0})), facts);
        assert_eq!((table.prompt(facts.now), table.deadline(facts.now)), (None, None));
        table.advance(read(state(json!({"x": 7000}))), facts, out);
        let due = facts.now + Duration::from_secs(7);
        assert_eq!([table.claim_at(facts.now), table.deadline(facts.now)], [Some(due); 2]);
        assert_eq!((table.claim_at(due), table.prompt(due)), (None, Some(Prompt::Stalled)));
        table.advance(read(state(json!({"x": u64::MAX}))), facts, out);
        assert_eq!(table.prompt(due), None);
    }

    #[test]
    fn changing_sides_is_not_losing_ones_seat() {
        let (facts, out) = (facts(), &mut Cues::default());
        let mut table = at(classic(1, "b2", json!({})), facts);
        let swapped = json!({"x": {"id": BOB, "name": "Bob"}, "o": {"id": ADA, "name": "Ada"}});
        table.advance(read(classic(1, "b2", swapped)), facts, out);
        assert_eq!(
            (table.mark(), table.is_my_turn(), said(out)),
            (Some(Mark::O), true, String::new())
        );
    }
}
