//! One game in memory, with all that surrounds it and is not stored.

use std::time::Duration;

use noughts_protocol::{self as wire, ListedGame, PlayerId, Refusal, ServerMessage, Status};
use noughts_rules::{ByMark, Mark, Starter};

use super::audience::{Audience, Gist};
use super::bot_seat::BotSeat;
use super::claims::claims;
use super::leaving::is_dispensable;
use super::surroundings::{Surroundings, Tenure, Whereabouts};
use super::told::{self, Held, SAME_INSTANT};
use super::turn_clock::TurnClock;
use crate::base::refusal::not_allowed;
use crate::base::time::{Time, millis};
use crate::game::{Change, Game};
use crate::hub::agenda::{Agenda, Dirty, Only, Party, Timer, To};
use crate::hub::billing::{Billing, Vacancy};
use crate::hub::effect::Effect;
use crate::hub::event::{Event, TableEvent};
use crate::hub::job::KEEP_LOADED;
use crate::hub::rare::Rare;
use crate::hub::settings::Settings;
use crate::store::{Aside, Note};

pub(in crate::hub) struct Table {
    game: Game,
    turn_clock: TurnClock,
    audience: Audience,
    bot: BotSeat,
    /// Who made the offer, and when it lapses.
    rematch_offer: Option<(Mark, Time)>,
    told: Aside,
    /// What the lobby was last told.
    billing: Option<Billing>,
    vacancy: Option<Vacancy>,
    keep_until: Time,
    /// What its timer was last set to, which spares most moves a look at the timers.
    alarm: Time,
}

impl Table {
    pub(super) fn new(game: Game, change: Change, now: Time) -> Table {
        let is_found = change == Change::Found;
        let turn_started = if is_found { game.turn_began.min(now) } else { now };
        Table {
            turn_clock: TurnClock::begin(&game, turn_started),
            told: Aside { turn_started, rematch_offer: None, is_listed: true },
            game,
            audience: if is_found { Audience::informed() } else { Audience::default() },
            bot: BotSeat::default(),
            rematch_offer: None,
            billing: None,
            vacancy: None,
            alarm: Time::ZERO,
            keep_until: if is_found { now + KEEP_LOADED } else { Time::ZERO },
        }
    }

    pub(in crate::hub) fn game(&self) -> &Game {
        &self.game
    }

    pub(in crate::hub) fn turn_clock(&self) -> TurnClock {
        self.turn_clock
    }

    pub(in crate::hub) fn audience(&self) -> &Audience {
        &self.audience
    }

    pub(in crate::hub) fn rematch_offer(&self) -> Option<(Mark, Time)> {
        self.rematch_offer
    }

    pub(in crate::hub) fn owes_hint(&self) -> bool {
        self.bot.owes_hint()
    }

    pub(in crate::hub) fn claims(&self, around: &Surroundings) -> ByMark<Option<Time>> {
        claims(&self.game, self.turn_clock, around)
    }

    /// Only those who are `needed` must still be at the table.
    pub(in crate::hub) fn require_rematch_possible(
        &self,
        asker: Mark,
        needed: &[Mark],
        now: Time,
        around: &Surroundings,
    ) -> Result<(), Refusal> {
        let has_moved_on = |mark| {
            needed.contains(&mark)
                && (around.seats[mark] == Whereabouts::Gone || around.seeking[mark])
        };
        Err(not_allowed(if self.game.next.is_some() {
            "This game already has its rematch."
        } else if self.game.empty_seat().is_some() {
            "This game never had an opponent."
        } else if now >= self.game.closes() {
            "It is too late for a rematch. Start a new game."
        } else if has_moved_on(asker) {
            "You have left this game."
        } else if has_moved_on(asker.other()) {
            "Your opponent has left."
        } else {
            return Ok(());
        }))
    }

    pub(in crate::hub) fn state(&self, now: Time, around: &Surroundings) -> wire::Game {
        state(&self.game, self.turn_clock, self.gist(around), now)
    }

    /// What a shared store must be told, so that any node would see the table as this one does.
    pub(in crate::hub) fn untold(&self, now: Time, around: &Surroundings) -> Option<Note> {
        if around.tenure == Tenure::Sole {
            return None;
        }
        let is_open = self.game.status() == Status::Waiting && !self.game.terms.private;
        // An absent host has several stewards, who may differ on when the grace ends. So those only unlist.
        let is_host_here = [around.seats.x, around.seats.o].contains(&Whereabouts::Here);
        let is_listed = Some(self.billing.is_some()).filter(|&listed| !listed || is_host_here);
        let held = Held {
            turn_start: self.turn_clock.start().filter(|_| around.is_steward),
            is_listed: is_listed.filter(|_| is_open && around.is_steward),
            rematch_offer: self.rematch_offer,
        };
        told::untold(&self.game, self.told, held, now)
    }

    pub(super) fn audience_mut(&mut self) -> &mut Audience {
        &mut self.audience
    }

    pub(super) fn into_audience(self) -> Audience {
        self.audience
    }

    pub(super) fn advance(&mut self, game: Game, change: Change, now: Time) {
        let begins_turn = match change {
            Change::Opened
            | Change::Started
            | Change::Moved
            | Change::TakenBack
            | Change::Ended => true,
            Change::BotTookOver(_) => game.mover().is_none(),
            Change::Found => game.seq != self.game.seq,
            Change::Renamed | Change::Offered | Change::Continued => false,
        };
        // A shared store lists a game again with each new state.
        self.told.is_listed |= change == Change::Renamed;
        if begins_turn {
            let since = if change == Change::Found { game.turn_began.min(now) } else { now };
            self.told.turn_started = told::believed_start(&game, since);
            self.turn_clock = TurnClock::begin(&game, since);
        }
        (self.rematch_offer, self.told.rematch_offer) = (None, None);
        self.game = game;
    }

    pub(super) fn anonymise(&mut self, player: PlayerId, agenda: &mut Agenda) {
        self.game.anonymise(player);
        self.audience.outdate();
        agenda.touch(Dirty::Game(self.game.id));
    }

    pub(super) fn overlook(&mut self, from: Time, now: Time) {
        self.turn_clock.overlook(from, now);
    }

    pub(super) fn hear(&mut self, event: &TableEvent, settings: &Settings, agenda: &mut Agenda) {
        let (game, now) = (self.game.id, agenda.time());
        match *event {
            TableEvent::Chat { ref from, ref text } => {
                let line = ServerMessage::Chat {
                    game,
                    from: from.clone(),
                    text: text.clone(),
                    spectator: true,
                };
                agenda.send(To::Table(Party::of(&self.game).only(None), Only::Everyone), line);
            }
            TableEvent::RematchOffered(offer) => {
                (self.rematch_offer, self.told.rematch_offer) = (offer, offer)
            }
            TableEvent::HintAsked(socket) => {
                let thought = self.bot.ask_hint(&self.game, socket, settings.bot_think);
                agenda.ask(Effect::Think(Box::new(thought)));
            }
            TableEvent::HintFound { socket, ref position, cell } => {
                self.bot.hint_came();
                if self.game.position == *position {
                    agenda.reply(
                        socket,
                        &[ServerMessage::Hint { game, ply: self.game.ply() as u64, cell }],
                    );
                }
            }
            // It is asked again after a pause, when the table's timer fires.
            TableEvent::BotMoveLost => return self.bot.ask_again(),
            TableEvent::WatchedElsewhere { node, count } => {
                self.audience.set_elsewhere(node, count)
            }
            TableEvent::TurnRestarted => {
                self.turn_clock.restart(now);
                self.bot.ask_again();
            }
            TableEvent::TurnPostponed(started) => {
                Rare::TurnPostponed.reached();
                self.told.turn_started = self.told.turn_started.max(started);
                if self.turn_clock.start().is_some_and(|own| own + SAME_INSTANT < started) {
                    self.turn_clock.postpone(started, now);
                }
            }
            TableEvent::Listed(is_listed) => self.told.is_listed = is_listed,
            TableEvent::Followed { aside, ref watchers } => {
                let turn_started = aside.turn_started.max(self.told.turn_started);
                (self.told, self.rematch_offer) =
                    (Aside { turn_started, ..aside }, aside.rematch_offer);
                self.turn_clock.postpone(aside.turn_started, now);
                self.audience.set_all_elsewhere(watchers);
            }
            TableEvent::WatchersChanged => {}
            TableEvent::BillingChanged { .. }
            | TableEvent::VacancyChanged { .. }
            | TableEvent::Said(_)
            | TableEvent::ShownTo { .. }
            | TableEvent::LeftBy(_)
            | TableEvent::Withdrawn { .. } => return,
        }
        agenda.touch(Dirty::Game(game));
    }

    pub(super) fn review(
        &mut self,
        around: &Surroundings,
        settings: &Settings,
        agenda: &mut Agenda,
    ) {
        let (id, now) = (self.game.id, agenda.time());
        let mover = around.seats[self.game.turn()];
        let is_excused = matches!(mover, Whereabouts::Away { excused: true, .. });
        if is_excused && self.turn_clock.running_since().is_some() {
            Rare::ClockHeldForExcusedPlayer.reached();
        }
        self.turn_clock.postpone(around.mover_hindered_until.min(now), now);
        self.turn_clock.keep_up(now, around.store_is_down || is_excused);
        self.rematch_offer = self.rematch_offer.filter(|&(maker, lapses)| {
            now < lapses && self.require_rematch_possible(maker, &Mark::BOTH, now, around).is_ok()
        });

        let (gist, game, turn_clock) = (self.gist(around), &self.game, self.turn_clock);
        self.audience.show(game, gist, around.seats, || state(game, turn_clock, gist, now), agenda);

        let billing = self.billing(now, around, settings);
        if billing != self.billing {
            let old = std::mem::replace(&mut self.billing, billing);
            agenda.emit(Event::Table(id, TableEvent::BillingChanged { old, new: billing }));
        }
        let vacancy = self.vacancy(around);
        if vacancy != self.vacancy {
            let old = std::mem::replace(&mut self.vacancy, vacancy);
            agenda.emit(Event::Table(id, TableEvent::VacancyChanged { old, new: vacancy }));
        }
        if around.is_steward
            && !around.store_is_down
            && let Some(thought) = self.bot.ask_move(&self.game, settings.bot_think)
        {
            agenda.ask(Effect::Think(Box::new(thought)));
        }
        if let Some(at) =
            self.deadline(now, around).filter(|&at| at < self.alarm || self.alarm <= now)
        {
            // A timer that is due and has yet to fire would otherwise stand in for the new one.
            agenda.disarm(Timer::Game(id));
            self.alarm = at;
            agenda.arm(Timer::Game(id), at);
        }
    }

    pub(super) fn is_deserted(&self, now: Time, around: &Surroundings) -> bool {
        if around.is_locked || now < self.keep_until || self.audience.sockets().len() > 0 {
            return false;
        }
        is_dispensable(&self.game, now, around, || self.untold(now, around).is_some())
    }

    fn gist(&self, around: &Surroundings) -> Gist {
        Gist {
            seq: self.game.seq,
            clock_since: self.game.running_clock().and(self.turn_clock.running_since()),
            forfeit: self.game.forfeit_limit().and_then(|limit| self.turn_clock.reaches(limit)),
            rematch_offer: self.rematch_offer,
            claims: self.claims(around),
        }
    }

    fn billing(&self, now: Time, around: &Surroundings, settings: &Settings) -> Option<Billing> {
        let one_is_gone = [around.seats.x, around.seats.o].contains(&Whereabouts::Gone);
        let is_stalled = one_is_gone || self.game.stalls_at() <= now;
        Billing::of(&self.game, self.audience.count(), is_stalled, &settings.vocabulary)
            .filter(|_| !(one_is_gone && self.game.status() == Status::Waiting))
    }

    /// The steward offers it, so it is on the host's node alone. Every node knows every seek.
    fn vacancy(&self, around: &Surroundings) -> Option<Vacancy> {
        let host = around.seats[self.game.empty_seat()?.other()];
        Vacancy::of(&self.game).filter(|_| host == Whereabouts::Here && around.is_steward)
    }

    fn deadline(&self, now: Time, around: &Surroundings) -> Option<Time> {
        let game = &self.game;
        let ahead = |at: &Time| *at > now;
        let can_store = !around.is_locked && !around.store_is_down;
        let ending = if can_store && self.untold(now, around).is_some() {
            Some(now)
        } else if game.is_over() {
            Some(game.closes()).filter(ahead)
        } else if around.is_steward && can_store {
            let flag =
                game.turn_limit(around.mover_lag).and_then(|limit| self.turn_clock.reaches(limit));
            Some(flag.unwrap_or(Time::MAX).min(game.expiry()))
        } else {
            None
        };
        let lapse = self.rematch_offer.map(|(_, lapses)| lapses);
        let others = [self.turn_clock.held_until().filter(ahead), lapse, self.audience.count_due()];
        let may_go = game.is_over() || game.is_slow() || around.tenure == Tenure::Unattended;
        let kept_until = Some(self.keep_until).filter(|at| may_go && ahead(at));
        // A shared store's lists are read afresh.
        let is_listed = self.billing.is_some() && around.tenure == Tenure::Sole;
        let stall = ending.and(Some(game.stalls_at())).filter(|at| is_listed && ahead(at));
        others.into_iter().chain([ending, kept_until, stall]).flatten().min()
    }
}

pub(in crate::hub) fn listed(game: &Game, watchers: u32) -> ListedGame {
    let mut listed = ListedGame::new(game.id, game.terms.variant, watchers);
    listed.opening = game.terms.opening;
    (listed.x, listed.o) = (game.seats.x.clone(), game.seats.o.clone());
    (listed.clock, listed.days, listed.best_of) =
        (game.terms.clock, game.terms.days, game.terms.best_of);
    if game.status() == Status::Waiting {
        listed.rated = game.terms.is_rated();
        listed.starter = Some(game.terms.starter).filter(|&chosen| chosen != Starter::Winner);
    }
    listed
}

fn state(game: &Game, turn_clock: TurnClock, gist: Gist, now: Time) -> wire::Game {
    let mut state = game.view(turn_clock.reading(now), now);
    state.offers.rematch = gist.rematch_offer.map(|(maker, _)| maker).or(state.offers.rematch);
    // Rounded up, so that a claim made when the wait is over is never early.
    let wait_ms = |from: Time| millis(from.saturating_sub(now) + Duration::from_nanos(999_999));
    state.claimable_in_ms.x = gist.claims.x.map(wait_ms);
    state.claimable_in_ms.o = gist.claims.o.map(wait_ms);
    state.forfeit_in_ms = gist.forfeit.map(|at| millis(at.saturating_sub(now)));
    state
}
