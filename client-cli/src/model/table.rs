//! A game, on screen or put aside, with all that is known about it beside its state.

use std::time::{Duration, Instant};

use noughts_protocol::{ClientMessage, ErrorCode, GameId, Refusal};
use noughts_rules::{Cell, Mark};

use super::board::Board;
use super::company::Company;
use super::cue::{Cue, Cues};
use super::deeds::{self, Step};
use super::event::{Deed, Refused, Tone};
use super::facts::Facts;
use super::feed::Feed;
use super::hand::{Hand, Passage};
use super::prompt::Prompt;
use super::prospects::{Prospects, Seated};
use super::role::Role;
use super::{confirmations, local, opening};

use crate::wire::{ChatLine, Game, Listing, Presence, Request, Seat};
use crate::{Play, words};

pub(crate) struct Table {
    game: Box<Game>,
    board: Board,
    role: Role,
    hand: Hand,
    company: Company,
    feed: Feed,
    prospects: Prospects,
    /// The server has challenges, and stores chat.
    several: bool,
    /// It began or ended while it was not on screen.
    unread: bool,
    /// A person reads what is said of it. A script's output must stay as it is.
    personal: bool,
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
        self.role.mark()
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
        self.role.opponent(&self.game)
    }

    pub(crate) fn other_name(&self) -> String {
        self.opponent().map_or("Your opponent".into(), Seat::label)
    }

    /// The same, told apart from a namesake at any of these tables.
    pub(super) fn other_name_among<'a>(&self, tables: impl Iterator<Item = &'a Table>) -> String {
        let others = tables.filter_map(Table::opponent);
        self.opponent().map_or(self.other_name(), |seat| seat.label_among(others))
    }

    /// This game's terms, for another like it.
    pub(crate) fn terms(&self) -> Result<Play, Refused> {
        let (variant, clock) = (&self.game.board.variant, self.game.terms().clock);
        let unknown = || format!("This version of Noughts cannot start a game of {variant}.");
        let opening = self.game.opened.map(|opened| opened.rule);
        let play = Play {
            variant: variant.known().ok_or_else(unknown)?,
            clock,
            opening,
            ..Play::default()
        };
        Ok(play.with_stakes(self.game.stakes))
    }

    pub(crate) fn result(&self) -> String {
        words::result(&self.game, self.mark(), self.personal)
    }

    /// Whether a game that the player began somewhere else has put an end to this one.
    pub(crate) fn was_displaced(&self) -> bool {
        self.feed.is_overtaken() && self.game.is_aborted()
    }

    /// In a tournament the bot is an opponent like any other.
    pub(crate) fn is_against_bot(&self) -> bool {
        self.opponent().is_some_and(|seat| seat.bot.is_some()) && self.game.tournament.is_none()
    }

    /// Whether the player has a game in play here that an opponent is waiting on.
    pub(crate) fn is_binding(&self) -> bool {
        self.game.is_playing() && self.mark().is_some() && !self.is_against_bot()
    }

    /// The seat that is to act, once the pending move has landed. None while that is in doubt.
    pub(crate) fn actor(&self) -> Option<Mark> {
        self.hand.actor(&self.game, &self.board)
    }

    pub(crate) fn is_my_turn(&self) -> bool {
        let is_me = |actor| self.role == Role::Local || self.mark() == Some(actor);
        self.pending().is_none() && self.actor().is_some_and(is_me)
    }

    /// Whether the player must pick a side in an opening.
    pub(crate) fn is_choosing(&self) -> bool {
        self.is_my_turn() && self.game.stage().is_some_and(|stage| !stage.choices().is_empty())
    }

    /// Whether a rematch has been asked for and may yet begin.
    pub(crate) fn awaits_rematch(&self) -> bool {
        self.prospects.awaits_rematch(&self.game)
    }

    pub(crate) fn time_left(&self, mark: Mark, now: Instant) -> Option<Duration> {
        self.feed.time_left(&self.game, mark, now)
    }

    /// The side whose clock is known to be running.
    pub(crate) fn ticking(&self) -> Option<Mark> {
        self.game.clock?.running.filter(|_| !self.feed.is_stopped())
    }

    /// When the side to move in a slow game runs out of time.
    pub(crate) fn due_at(&self) -> Option<Instant> {
        self.feed.due_at(&self.game)
    }

    /// When the side to move loses a tournament's game for want of a first move.
    pub(crate) fn forfeit_at(&self) -> Option<Instant> {
        self.feed.forfeit_at(&self.game)
    }

    /// Whether the game's result is being shown before the next game of its match.
    pub(crate) fn is_between_games(&self) -> bool {
        self.prospects.sequel.gives_way().is_some()
            && self.game.series.is_some_and(|series| !series.over)
    }

    /// Whether a rematch has followed that will not take this game's place by itself.
    pub(crate) fn is_left_behind(&self) -> bool {
        self.game.next.is_some() && self.prospects.sequel.gives_way().is_none()
    }

    /// Whether the opponent is away from a game that, with a side yet to move, cannot be won so.
    pub(crate) fn awaits_opponent(&self) -> bool {
        self.absent_opponent().is_some() && !self.prospects.claim.can_win() && !self.game.is_slow()
    }

    /// The server holds the clocks while it, or the player to move, gets over a fault of its own.
    pub(crate) fn clocks_are_held(&self) -> bool {
        let is_timed = self.game.is_playing() && self.game.has_moved(Mark::O);
        is_timed && self.game.clock.is_some_and(|clock| clock.running.is_none())
    }

    /// When the player will be able to claim, if that is still to come.
    pub(crate) fn claim_at(&self, now: Instant) -> Option<Instant> {
        self.prospects
            .claim
            .deadline(now)
            .filter(|_| self.prospects.claim.can_win() && !self.company.is_deserted(self.mark()))
    }

    pub(crate) fn prompt(&self, now: Instant) -> Option<Prompt> {
        match self.role {
            Role::Player(mine) => self.prospects.prompt(&self.game, self.seated(mine), now),
            Role::Challenged => self.game.is_waiting().then_some(Prompt::Challenged),
            Role::Local => self.game.is_over().then_some(Prompt::Over),
            Role::Watcher => None,
        }
    }

    fn seated(&self, mine: Mark) -> Seated {
        Seated {
            mine,
            is_my_turn: self.is_my_turn(),
            is_deserted: self.company.is_deserted(Some(mine)),
            can_challenge: self.several && !self.is_against_bot(),
        }
    }

    /// Whether the server has let go of this finished game against the bot.
    pub(super) fn has_lapsed_with_bot(&self, now: Instant) -> bool {
        self.is_against_bot() && self.game.is_over() && self.prospects.sequel.is_closed(now)
    }

    /// Whether only a challenge can bring about another game with this person.
    pub(super) fn is_parted(&self, now: Instant) -> bool {
        self.mark().is_some_and(|mine| self.prospects.is_parted(&self.game, self.seated(mine), now))
    }
}

/// What the stage asks and tells it.
impl Table {
    pub(super) fn new(game: Box<Game>, role: Role, facts: Facts) -> Result<Table, Refused> {
        Ok(Table {
            board: Board::read(&game.board)?,
            prospects: Prospects::of(&game, facts),
            game,
            role,
            hand: Hand::default(),
            company: Company::default(),
            feed: Feed::new(facts.now),

            several: facts.several,
            unread: false,
            personal: facts.personal,
        })
    }

    /// A finished game from the player's history, whose result may be `unread`.
    pub(super) fn recalled(game: Box<Game>, unread: bool, facts: Facts) -> Result<Table, Refused> {
        let (role, feed) = (Role::of(&game, facts), Feed::recalled(facts.now));
        let mut table = Table { feed, unread, ..Table::new(game, role, facts)? };
        if !table.game.is_slow() {
            table.prospects.sequel.close(facts.now);
        }
        Ok(table)
    }

    /// A game that the socket has not entered is asked for, which brings its chat.
    pub(super) fn come_on_screen(&mut self, out: &mut Cues) {
        self.unread = false;
        self.prospects.sequel.stay();
        if self.feed.is_cut_off() {
            out.ask(ClientMessage::Watch { game: Some(self.game.game) });
        }
    }

    pub(super) fn number_rows(&mut self, rows_up: bool) {
        self.board.number_rows(rows_up);
    }

    pub(super) fn leave_screen(&mut self) {
        self.company.read();
    }

    pub(super) fn is_unread(&self) -> bool {
        self.unread
    }

    pub(super) fn has_unread_chat(&self) -> bool {
        let line = self.company.unread_line().zip(self.opponent());
        line.is_some_and(|(line, opponent)| line.is_by(&opponent.id))
    }

    pub(super) fn is_asking(&self) -> bool {
        self.prospects.offers.is_asking(&self.game, self.mark())
    }

    pub(super) fn is_proposing(&self) -> bool {
        self.prospects.offers.is_proposing(&self.game, self.mark())
    }

    /// The rematch that is to take this game's place, and from when.
    pub(super) fn successor(&self) -> Option<(GameId, Instant)> {
        self.game.next.zip(self.prospects.sequel.gives_way())
    }

    /// Carries the chat and any rival over from the game before, if this is its rematch.
    pub(super) fn inherit(&mut self, old: &Table) {
        let seats =
            |game: &Game| Mark::BOTH.map(|mark| game.seat(mark).map(|seat| seat.id.clone()));
        let same = seats(&old.game).iter().all(|id| seats(&self.game).contains(id));
        // Among several games, the same two may have others that are no rematch.
        if old.game.next == Some(self.game.game) || (same && !self.several) {
            self.company.inherit(&old.company);
            self.prospects.sequel.inherit(&old.prospects.sequel);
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
        self.game.is_over().then_some(self.feed.changed())
    }

    pub(super) fn absent_opponent(&self) -> Option<&Seat> {
        self.opponent().filter(|_| self.company.is_alone(self.mark()) && self.is_binding())
    }

    pub(super) fn deadline(&self, now: Instant) -> Option<Instant> {
        [
            self.feed.deadline(),
            self.hand.deadline(),
            self.local_flag(),
            self.prospects.deadline(now),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// At one keyboard there is no server to call the time.
    fn local_flag(&self) -> Option<Instant> {
        self.feed.flag_falls(&self.game).filter(|_| self.role == Role::Local)
    }

    pub(super) fn tick(&mut self, facts: Facts, out: &mut Cues) {
        if self.local_flag().is_some_and(|at| at <= facts.now)
            && self.act_locally(None, facts.now).is_ok()
        {
            out.push(Cue::Uncover);
        }
        if let Some(game) = self.feed.release(facts.now) {
            self.advance(game, facts, out);
        }
        self.hand.tick(&self.game, facts.now, out);
    }

    /// Takes in a newer state of a game that is not on screen.
    pub(super) fn advance_unseen(&mut self, game: Box<Game>, facts: Facts) {
        let (status, seq) = (self.game.status.clone(), self.game.seq);
        self.advance(game, Facts { paced: false, ..facts }, &mut Cues::default());
        if self.game.status != status {
            self.mark_unread();
        } else if self.game.is_playing() && self.game.seq > seq {
            self.unread = false;
        }
    }

    /// Whether the player may not know that the game has begun.
    pub(super) fn is_new_to_player(&self) -> bool {
        self.game.is_playing() && self.mark().is_some_and(|mine| !self.game.has_moved(mine))
    }

    pub(super) fn mark_unread(&mut self) {
        self.unread = !self.game.has_empty_seat() && !self.is_against_bot();
    }

    /// Shows a newer state of this game.
    pub(super) fn advance(&mut self, mut game: Box<Game>, facts: Facts, out: &mut Cues) {
        if !self.feed.admits(&game, &self.game) {
            return;
        }
        let board = match Board::read(&game.board) {
            Ok(board) => board.like(&self.board),
            Err(why) => return out.say(Tone::Refusal, why),
        };
        let pause = self.hand.pause_before(&game, &self.board, facts.now);
        if let Some(until) = pause.filter(|_| facts.paced && self.is_against_bot()) {
            return self.feed.hold(game, until);
        }

        // The last state of a challenge that ended unplayed no longer says whom it was for.
        if game.is_over() && game.has_empty_seat() {
            game.challenged = self.game.challenged.clone();
        }
        let was_my_turn = self.is_my_turn();
        let before = std::mem::replace(&mut self.game, game);
        let (new_status, role) = (before.status != self.game.status, Role::of(&self.game, facts));
        let changed = new_status || board != self.board || before.opening != self.game.opening;
        if changed {
            self.hand.clear(&board, out);
        }
        let unseated = role == Role::Watcher && self.role != role;
        (self.board, self.role, self.several) = (board, role, facts.several);
        self.personal = facts.personal;
        self.feed.shown(changed, facts.now);
        let spurned = self.prospects.advance(&before, &self.game, changed, facts);

        let unplayed = before.is_waiting() && self.game.is_over();
        if new_status && role != Role::Watcher && !unplayed {
            out.push(Cue::Uncover);
            out.push(Cue::Ring);
        } else if self.is_binding() && self.is_my_turn() && !was_my_turn && !facts.attentive {
            // A script or an engine is never away from the board.
            if facts.personal {
                out.say(Tone::News, format!("It is your move against {}.", self.other_name()));
            }
            out.push(Cue::Ring);
        }
        if let Some(choice) = opening::choice_made(&before, &self.game, self.mark()) {
            out.say(Tone::News, choice);
        }
        if self.game.seq < before.seq {
            out.say(Tone::News, "The server has an earlier state of this game, so it goes back.");
        } else if unseated {
            out.say(Tone::News, "The bot took your seat while you were away.");
        } else if spurned {
            out.say(Tone::News, "Your offer was not taken up.");
        }
    }

    pub(super) fn send_pending(&mut self, out: &mut Cues) {
        self.hand.send(&self.game, out);
    }

    pub(super) fn act(&mut self, deed: Deed, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        if self.role == Role::Local {
            self.tick(facts, out);
            if let Deed::Move(cell) = deed {
                deeds::check_small_board(self, cell, facts)?;
            }
            return self.act_locally(Some(deed), facts.now);
        }
        if matches!(deed, Deed::Chat(_)) && self.role != Role::Challenged {
            out.push(Cue::Spoke);
        }
        match deeds::step(self, deed, facts)? {
            Step::Move(cell) => {
                self.hand.play(cell, &self.game, facts.now, out);
                self.feed.stop_clocks(facts.now);
                if facts.check_up().is_err() {
                    self.hand.doubt();
                }
            }
            Step::Elsewhere(cue) => out.push(cue),
            Step::Ask(request) => {
                facts.check_up()?;
                if matches!(request, Request::Plain(ClientMessage::Hint { .. })) {
                    self.hand.drop_hint();
                }
                self.prospects.offers.sent(&request);
                out.ask(request);
            }
        }
        Ok(())
    }

    fn act_locally(&mut self, deed: Option<Deed>, now: Instant) -> Result<(), Refused> {
        let game = local::next(
            &self.game,
            self.board.position_to("play it here")?,
            deed,
            self.feed.spent(now),
        )?;
        self.feed.shown(true, now);
        (self.board, *self.game) = (Board::read(&game.board)?.like(&self.board), game);
        Ok(())
    }

    pub(super) fn confirmed(&mut self, request: &Request, facts: Facts, out: &mut Cues) {
        if *request == Request::Plain(ClientMessage::Hint { game: self.game.game }) {
            self.hand.await_hint(self.is_my_turn());
        }
        confirmations::of(request, self, facts)
            .into_iter()
            .for_each(|news| out.say(Tone::News, news));
    }

    pub(super) fn refused(&mut self, request: &Request, refusal: &Refusal, now: Instant) {
        let next_move = (self.game.game, self.board.moves().len() as u64);
        match *request {
            Request::Plain(ClientMessage::Move { game, ply, .. }) if (game, ply) == next_move => {
                self.hand.refused(refusal, now);
                if self.pending().is_none() {
                    self.feed.run_clocks();
                }
            }
            Request::Plain(ClientMessage::Offer { game, .. }) | Request::Propose { game, .. }
                if game == self.game.game =>
            {
                self.prospects
                    .refused(refusal.code == ErrorCode::NotAllowed && self.game.is_over(), now);
            }
            _ => {}
        }
    }

    pub(super) fn dropped(&mut self, now: Instant) {
        if self.role == Role::Local {
            return;
        }
        self.hand.doubt();
        self.hand.await_hint(false);
        // A welcome enters no finished game.
        self.feed.dropped(self.several && self.game.is_over(), now);
    }

    pub(super) fn hear_hint(&mut self, ply: usize, cell: Cell, out: &mut Cues) {
        self.hand.hear_hint(&self.board, ply, cell, out);
    }

    /// Says whether the line is new to the player.
    pub(super) fn hear_chat(&mut self, line: &ChatLine, facts: Facts, out: &mut Cues) -> bool {
        self.company.hear_chat(line, facts, out)
    }

    /// The server gives no reason for an abort, so it is inferred from a newer game that ends this one.
    pub(super) fn hear_of_newer(&mut self, newer: &Game, facts: Facts) {
        let ends_this = newer.bot().is_some() || (self.is_stand_in() && newer.quick);
        if facts.personal && self.is_against_bot() && ends_this {
            self.feed.overtake(&self.game, facts.now);
        }
    }

    pub(super) fn hear_lobby(&mut self, listing: &Listing, now: Instant) {
        if self.is_stand_in() {
            self.prospects.sequel.look_for_rival(listing, &self.game, now);
        }
    }

    pub(super) fn hear_presence(&mut self, presence: &Presence, out: &mut Cues) {
        self.company.hear_presence(presence, &self.game, self.mark(), out);
    }
}
