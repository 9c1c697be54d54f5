//! A game, on screen or put aside, with all that is known about it beside its state.

use std::time::{Duration, Instant};

use noughts_protocol::{Attendance, ClientMessage, ErrorCode, GameId, MarkChoice, Offer};
use noughts_rules::{Cell, Mark};

use super::board::Board;
use super::company::Company;
use super::cue::{Cue, Cues};
use super::event::{Action, Deed, Refused, Tone};
use super::facts::{Facts, StepsIn};
use super::hand::{Hand, Passage};
use super::local;
use super::prompt::Prompt;
use crate::wire::{ChatLine, Game, Listing, Presence, Proposal, Request, Seat, Stakes};
use crate::{Opponent, Play};

/// A lobby sent about the time the bot sat down may still list one's own seek.
const RIVAL_DELAY: Duration = Duration::from_millis(1200);
/// The moves that are made before any clock runs.
const FREE_MOVES: usize = 2;
/// How long a match's finished game stays on screen before the next.
const RESULT_TIME: Duration = Duration::from_secs(3);
/// How long the server keeps a finished game open for a rematch, unless it was slow.
const OPEN_TIME: Duration = Duration::from_secs(300);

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
    /// The server has challenges, and makes a claim before both have moved an abort.
    several: bool,
    /// From when the rematch takes this game's place, if it was made under the player's eyes.
    gives_way: Option<Instant>,
    /// From when the game is too long over for a rematch.
    closes: Option<Instant>,
    /// It began or ended while it was not on screen.
    unread: bool,
    /// The state is from the player's history, so the socket has not entered the game.
    recalled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Player(Mark),
    /// The empty seat waits for the player's answer.
    Challenged,
    Watcher,
    /// Both sides are at this keyboard.
    Local,
}

impl Role {
    pub(super) fn of(game: &Game, facts: Facts) -> Role {
        let unseated = if facts.is_party_to(game) { Role::Challenged } else { Role::Watcher };
        facts.mark_in(game).map_or(unseated, Role::Player)
    }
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

    /// Whoever is in the other seat, challenges the player, or is challenged by them.
    pub(crate) fn opponent(&self) -> Option<&Seat> {
        match self.role {
            Role::Player(mark) => self.game.seat(mark.other()).or(self.game.challenged.as_ref()),
            Role::Challenged => self.game.x.as_ref().or(self.game.o.as_ref()),
            Role::Watcher | Role::Local => None,
        }
    }

    pub(crate) fn other_name(&self) -> String {
        self.opponent().map_or("Your opponent".into(), Seat::label)
    }

    /// This game's terms, for another like it.
    pub(crate) fn terms(&self) -> Result<Play, Refused> {
        let (variant, clock) = (&self.game.board.variant, self.game.terms().clock);
        let unknown = || format!("This version of Noughts cannot start a game of {variant}.");
        let play = Play { variant: variant.known().ok_or_else(unknown)?, clock, ..Play::default() };
        Ok(play.with_stakes(self.game.stakes))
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

    /// When the side to move in a slow game runs out of time.
    pub(crate) fn due_at(&self) -> Option<Instant> {
        let left = self.game.due_in_ms.filter(|_| self.game.is_playing())?;
        self.received.checked_add(Duration::from_millis(left))
    }

    /// Whether the game's result is being shown before the next game of its match.
    pub(crate) fn is_between_games(&self) -> bool {
        self.gives_way.is_some() && self.game.series.is_some_and(|series| !series.over)
    }

    /// Whether the opponent is away from a game that, with a side yet to move, cannot be won so.
    pub(crate) fn awaits_opponent(&self) -> bool {
        self.absent_opponent().is_some() && !self.can_be_claimed() && !self.game.is_slow()
    }

    /// The server holds the clocks while it, or the player to move, gets over a fault of its own.
    pub(crate) fn clocks_are_held(&self) -> bool {
        let is_timed = self.game.is_playing() && self.board.moves().len() >= FREE_MOVES;
        is_timed && self.game.clock.is_some_and(|clock| clock.running.is_none())
    }

    /// When the player will be able to claim, if that is still to come.
    pub(crate) fn claim_at(&self, now: Instant) -> Option<Instant> {
        let counts = self.can_be_claimed() && !self.opponent_is(Attendance::Gone);
        self.claimable.filter(|&at| at > now && counts)
    }

    pub(crate) fn prompt(&self, now: Instant) -> Option<Prompt> {
        let (game, due) = (&self.game, |time: Option<Instant>| time.is_some_and(|at| at <= now));
        let mine = match self.role {
            Role::Player(mark) => mark,
            Role::Challenged => return game.is_waiting().then_some(Prompt::Challenged),
            Role::Local => return game.is_over().then_some(Prompt::Over),
            Role::Watcher => return None,
        };
        let (gone, claims) = (self.opponent_is(Attendance::Gone), self.can_be_claimed());
        let proposal = |by| game.proposal.clone().filter(|proposal| proposal.by == by);
        let parted = self.is_parted(now) && game.next.is_none();
        let offered = game.offer_by(mine.other()).cloned().map(Prompt::Offered);
        offered
            .or(proposal(mine.other()).map(Prompt::Proposed))
            .or((gone && claims && !self.must_move_first()).then_some(Prompt::Gone))
            .or((due(self.claimable) && claims).then_some(Prompt::Stalled))
            .or(game.offer_by(mine).cloned().map(Prompt::Offering))
            .or(proposal(mine).map(Prompt::Proposing))
            .or(due(self.rival).then_some(Prompt::Rival))
            .or(parted.then_some(Prompt::Parted))
            .or((game.is_over() && (!gone || game.is_slow()) && !self.awaits_rematch())
                .then_some(Prompt::Over))
    }

    fn can_be_claimed(&self) -> bool {
        let unplayed = self.several && self.board.moves().len() < FREE_MOVES;
        self.game.is_playing() && !self.game.is_slow() && !unplayed
    }

    /// In a rated game an absence counts only on the absent player's turn.
    fn must_move_first(&self) -> bool {
        self.several && self.game.stakes.rated && self.is_my_turn()
    }

    /// Whether only a challenge can bring about another game with this person.
    fn is_parted(&self, now: Instant) -> bool {
        let gone = self.opponent_is(Attendance::Gone) && !self.game.is_slow();
        let finished = self.several && self.game.is_over() && !self.is_against_bot();
        finished && (gone || self.closes.is_some_and(|at| at <= now))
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
            closes: closes(&game, facts),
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
            several: facts.several,
            gives_way: None,
            unread: false,
            recalled: false,
        })
    }

    /// A finished game from the player's history, whose result may be `unread`.
    pub(super) fn recalled(game: Box<Game>, unread: bool, facts: Facts) -> Result<Table, Refused> {
        let (role, closes) = (Role::of(&game, facts), (!game.is_slow()).then_some(facts.now));
        Ok(Table { closes, unread, recalled: true, ..Table::new(game, role, facts)? })
    }

    /// Entering a recalled game brings its chat.
    pub(super) fn come_on_screen(&mut self, out: &mut Cues) {
        (self.unread, self.gives_way) = (false, None);
        if self.recalled {
            out.ask(ClientMessage::Watch { game: Some(self.game.game) });
        }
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

    pub(super) fn has_standing_offer(&self) -> bool {
        self.game.has_offer(Offer::Rematch)
    }

    /// Whether the player waits for the answer to a rematch of their own.
    pub(super) fn is_asking(&self, now: Instant) -> bool {
        matches!(self.prompt(now), Some(Prompt::Offering(_) | Prompt::Proposing(_)))
    }

    /// The rematch that is to take this game's place, and from when.
    pub(super) fn successor(&self) -> Option<(GameId, Instant)> {
        self.game.next.zip(self.gives_way)
    }

    /// The same two people carry on where they were.
    pub(super) fn inherit(&mut self, old: &Table) {
        let seats =
            |game: &Game| Mark::BOTH.map(|mark| game.seat(mark).map(|seat| seat.id.clone()));
        let same = seats(&old.game).iter().all(|id| seats(&self.game).contains(id));
        // Among several games, the same two may have others that are no rematch.
        if old.game.next == Some(self.game.game) || (same && !self.several) {
            self.company.inherit(&old.company);
            self.rival = old.rival;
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

    pub(super) fn absent_opponent(&self) -> Option<&Seat> {
        self.opponent().filter(|_| self.is_alone() && self.is_binding())
    }

    fn is_alone(&self) -> bool {
        self.opponent_is(Attendance::Away) || self.opponent_is(Attendance::Gone)
    }

    pub(super) fn deadline(&self, now: Instant) -> Option<Instant> {
        let prompts = [self.rival, self.claimable, self.closes, self.gives_way]
            .map(|at| at.filter(|&at| at > now));
        let held = self.held.as_ref().map(|(until, _)| *until);
        [held, self.hand.deadline()].into_iter().chain(prompts).flatten().min()
    }

    pub(super) fn tick(&mut self, facts: Facts, out: &mut Cues) {
        if let Some((_, game)) = self.held.take_if(|(until, _)| *until <= facts.now) {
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

    pub(super) fn mark_unread(&mut self) {
        self.unread = !self.game.has_empty_seat() && !self.is_against_bot();
    }

    /// Shows a newer state of this game.
    pub(super) fn advance(&mut self, mut game: Box<Game>, facts: Facts, out: &mut Cues) {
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

        // The last state of a challenge that ended unplayed no longer says whom it was for.
        if game.is_over() && game.has_empty_seat() {
            game.challenged = self.game.challenged.clone();
        }
        let was_my_turn = self.is_my_turn();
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
        (self.claimable, self.several) = (claimable(&self.game, facts), facts.several);
        if new_status {
            self.closes = closes(&self.game, facts);
        }
        if before.next != self.game.next {
            let goes_on = self.game.series.is_some_and(|series| !series.over);
            let wait = if goes_on { RESULT_TIME } else { Duration::ZERO };
            self.gives_way = self.game.next.map(|_| facts.now + wait);
        }
        let dropped = self.offered.take_if(|&mut what| {
            (before.has_offer(what) && !self.game.has_offer(what))
                || (what != Offer::Rematch && changed)
        });

        let unplayed = before.is_waiting() && self.game.is_over();
        if new_status && role != Role::Watcher && !unplayed {
            out.push(Cue::Uncover);
            out.push(Cue::Ring);
        } else if self.is_binding() && self.is_my_turn() && !was_my_turn && !facts.attentive {
            out.say(Tone::News, format!("It is your move against {}.", self.other_name()));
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
        let proposal = self.game.proposal.clone();
        let proposed = proposal.clone().filter(|proposal| Some(proposal.by) != mine);
        let parted = self.is_parted(facts.now);
        let request = match (deed, theirs) {
            (deed, _) if self.role == Role::Local => return self.act_locally(deed),
            (Deed::Report(text), _) => {
                facts.check_several("reports")?;
                ClientMessage::Report { game, text }.into()
            }
            (deed, _) if self.role == Role::Challenged => match deed {
                Deed::Accept => ClientMessage::Join { invite: None, game: Some(game) }.into(),
                Deed::Decline => ClientMessage::TurnDown { game }.into(),
                _ => return Err("Accept or decline the challenge first.".into()),
            },
            (Deed::Chat(text), _) => {
                out.push(Cue::Spoke);
                ClientMessage::Chat { game, text }.into()
            }
            _ if mine.is_none() => return Err("You are watching this game.".into()),
            _ if self.is_between_games() => {
                return Err("The next game of the match follows in a moment.".into());
            }
            (Deed::Move(cell), _) => return self.play(cell, facts, out),
            (Deed::Switch, _) if self.is_stand_in() => {
                // A bot that stepped in for this seek would end the game that it leaves standing.
                let bot = if facts.several { StepsIn::Never } else { StepsIn::AsUsual };
                out.push(Cue::Wish(facts.seek(self.game.terms(), bot)));
                return Ok(());
            }
            (Deed::Switch | Deed::KeepWaiting, _) => {
                return Err("You are not waiting for a quick match.".into());
            }
            (Deed::Resign, _) => ClientMessage::Resign { game }.into(),
            (Deed::Claim, _) => ClientMessage::Claim { game }.into(),
            (Deed::BotNow, _) if facts.several && self.game.is_waiting() => {
                return self.play_bot_meanwhile(facts, out);
            }
            (Deed::BotNow, _) => ClientMessage::AddBot { game, level: facts.level }.into(),
            (Deed::Hint, _) => ClientMessage::Hint { game }.into(),
            (Deed::Offer(ours), Some(what)) if what.is(ours) => Request::Accept { game, what },
            (Deed::Offer(what), _) => ClientMessage::Offer { game, what }.into(),
            (Deed::Accept, Some(what)) => Request::Accept { game, what },
            (Deed::Accept, None)
                if let Some(Proposal { terms, stakes, private, starter, .. }) = proposed =>
            {
                Request::Propose { game, terms, stakes, private, starter }
            }
            (Deed::Accept, None) if parted => return self.challenge(self.terms()?, out),
            (Deed::Propose(_), _) if !self.game.is_over() => {
                return Err("Finish this game first.".into());
            }
            (Deed::Propose(play), _) if parted => return self.challenge(play, out),
            (Deed::Propose(play), _) => {
                facts.check_several("a rematch on other terms")?;
                let (terms, stakes) = (play.terms(), play.stakes());
                Request::Propose { game, terms, stakes, private: false, starter: None }
            }
            (Deed::Accept, None) if self.game.is_over() => {
                ClientMessage::Offer { game, what: Offer::Rematch }.into()
            }
            (Deed::Accept, None) => return Err("Nothing is on offer.".into()),
            (Deed::Decline, None) if proposal.is_some() => ClientMessage::TurnDown { game }.into(),
            (Deed::Decline, theirs) => {
                let what = theirs.or(mine.and_then(|mine| self.game.offer_by(mine)).cloned());
                Request::Decline { game, what: what.ok_or("Nothing is on offer.")? }
            }
        };
        facts.check_up()?;
        match &request {
            Request::Plain(ClientMessage::Hint { .. }) => self.hand.set_hint(None),
            Request::Plain(ClientMessage::Offer { what, .. }) => self.offered = Some(*what),
            Request::Propose { .. } => self.offered = Some(Offer::Rematch),
            Request::Plain(ClientMessage::TurnDown { .. }) => self.offered = None,
            Request::Decline { what, .. } => {
                self.offered = self.offered.filter(|&ours| !what.is(ours))
            }
            Request::Plain(_) | Request::Accept { .. } | Request::Seek { .. } => {}
        }
        out.ask(request);
        Ok(())
    }

    /// The seat stays free for a person, and the bot gets a game of its own on the same board.
    fn play_bot_meanwhile(&self, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        let mark = if self.mark() == Some(Mark::O) { MarkChoice::O } else { MarkChoice::X };
        let (opponent, starter) =
            (Opponent::Bot(facts.level), self.game.starter.unwrap_or_default());
        let play = Play { opponent, mark, starter, ..self.terms()?.with_stakes(Stakes::default()) };
        out.push(Cue::Act(Action::Play(play)));
        Ok(())
    }

    fn challenge(&self, play: Play, out: &mut Cues) -> Result<(), Refused> {
        let opponent = self.opponent().and_then(|seat| seat.id.known());
        let opponent = Opponent::Player(opponent.ok_or("There is nobody here to challenge.")?);
        out.push(Cue::Act(Action::Play(Play { opponent, ..play })));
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

    pub(super) fn confirmed(&mut self, request: &Request, out: &mut Cues) {
        match *request {
            Request::Plain(ClientMessage::Hint { game }) if game == self.game.game => {
                self.hand.await_hint(self.is_my_turn());
            }
            Request::Plain(ClientMessage::Chat { game, .. })
                if game == self.game.game && self.is_alone() =>
            {
                let fate = match (self.several, self.game.is_over()) {
                    (true, false) => "gets that line on return",
                    (true, true) => "gets that line on opening this game again",
                    (false, _) => "will not see that line",
                };
                out.say(Tone::News, format!("{} is not here, and {fate}.", self.other_name()));
            }
            Request::Plain(ClientMessage::Report { .. }) => {
                out.say(Tone::News, "Reported. The server's operator gets the names and the chat.");
            }
            _ => {}
        }
    }

    pub(super) fn refused(&mut self, request: &Request, code: ErrorCode, now: Instant) {
        let next_move = (self.game.game, self.board.moves().len() as u64);
        match *request {
            Request::Plain(ClientMessage::Move { game, ply, .. }) if (game, ply) == next_move => {
                self.hand.refused(code, now);
            }
            Request::Plain(ClientMessage::Offer { game, .. }) | Request::Propose { game, .. }
                if game == self.game.game =>
            {
                self.offered = None;
                if code == ErrorCode::NotAllowed && self.game.is_over() {
                    self.closes = Some(now);
                }
            }
            _ => {}
        }
    }

    pub(super) fn dropped(&mut self) {
        self.hand.await_hint(false);
        (self.is_in_doubt, self.held) = (true, None);
        self.recalled = self.several && self.game.is_over();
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

    pub(super) fn hear_chat(&mut self, line: &ChatLine, facts: Facts, out: &mut Cues) {
        self.company.hear_chat(line, facts, out);
    }

    pub(super) fn hear_lobby(&mut self, listing: &Listing, now: Instant) {
        if self.is_stand_in() {
            let sought = listing.seeks.iter().any(|(terms, _)| *terms == self.game.terms());
            self.rival = sought.then(|| self.rival.unwrap_or(now + RIVAL_DELAY));
        }
    }

    pub(super) fn hear_presence(&mut self, presence: &Presence, out: &mut Cues) {
        self.company.hear_presence(presence, &self.game, self.mark(), out);
    }
}

fn closes(game: &Game, facts: Facts) -> Option<Instant> {
    (facts.several && game.is_over() && !game.is_slow()).then(|| facts.now + OPEN_TIME)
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
