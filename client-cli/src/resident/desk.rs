//! What a resident engine does next, worked out afresh from all that it has heard. No I/O happens here.

use std::time::{Duration, Instant};

use noughts_protocol::{ClientMessage, GameId, PlayerId, Refusal};

use super::entries::Entries;
use super::ledger::{Ledger, opponent};
use super::outbox::Outbox;
use super::pursuit::Pursuit;
use super::repertoire::{Ability, Board, Repertoire};
use super::table::{Invitation, Table};
use super::tables::{News, Tables};
use crate::engine::Turn;
use crate::model::Deed;
use crate::net::Report;
use crate::wire::{Account, Game, Message, Request};
use crate::{Address, Error, words};

/// The most live games in play at once. Only one of them has a clock.
const MOST_LIVE: usize = 5;
/// The server allows 50 unfinished games, and room must be left for the live ones.
const MOST_SLOW: usize = 40;
/// An engine that gives up so many games without one move between them is broken, and would only lose its rating.
const MOST_GIVEN_UP: u32 = 3;
/// Every wait is checked this often.
const LOOK: Duration = Duration::from_secs(1);

pub(super) struct Desk {
    pursuit: Pursuit,
    /// How many games to play before leaving; 0 for ever.
    quota: u32,
    /// Absent until the first welcome.
    me: Option<(PlayerId, Address)>,
    is_up: bool,
    tables: Tables,
    is_seeking: bool,
    given_up: u32,
    failure: Option<Error>,
    entries: Entries,
    repertoire: Repertoire,
    outbox: Outbox,
    ledger: Ledger,
}

impl Desk {
    pub(super) fn new(pursuit: Pursuit, quota: u32, repertoire: Repertoire) -> Desk {
        Desk {
            pursuit,
            quota,
            me: None,
            is_up: false,
            tables: Tables::default(),
            is_seeking: false,
            given_up: 0,
            failure: None,
            entries: Entries::default(),
            repertoire,
            outbox: Outbox::default(),
            ledger: Ledger::default(),
        }
    }

    pub(super) fn take_lines(&mut self) -> Vec<String> {
        self.ledger.take_lines()
    }

    pub(super) fn next_look(&self, now: Instant) -> Instant {
        self.outbox.next_retry().map_or(now + LOOK, |retry| retry.min(now + LOOK))
    }

    /// Present once the stay is over. A slow game is left for the next.
    pub(super) fn outcome(&self) -> Option<Result<(), Error>> {
        let is_free =
            self.tables.live() == 0 && self.tables.are_all_known() && self.entries.is_empty();
        let is_done = is_free && self.has_had_enough();
        self.failure.clone().map(Err).or(is_done.then_some(Ok(())))
    }

    /// The most urgent move.
    pub(super) fn turn(&self, now: Instant) -> Option<(GameId, Turn)> {
        let turns = self.tables.iter().filter_map(|table| Some((table, table.turn(now)?)));
        turns.min_by_key(|(table, _)| table.urgency()).map(|(table, turn)| (table.game.game, turn))
    }

    pub(super) fn played(
        &mut self,
        game: GameId,
        turn: &Turn,
        deed: Result<Deed, Error>,
        now: Instant,
    ) {
        let Some(table) = self.tables.get_mut(game) else {
            return;
        };
        table.take_in(turn, &deed, now);
        match deed {
            Ok(_) => self.given_up = 0,
            Err(why) if table.is_given_up() => {
                self.ledger.say(format!(
                    "{why} It has failed three times at this move, so the game is given up."
                ));
                self.given_up += 1;
            }
            Err(why) => self.ledger.say(format!("{why} Starting it again.")),
        }
    }

    /// A board that someone asks for, and that the engine has yet to be asked about.
    pub(super) fn untried(&self, now: Instant) -> Option<Board> {
        self.invitations(now).find_map(|(.., ability)| match ability {
            Ability::Untried(board) => Some(board),
            Ability::Able | Ability::Unable => None,
        })
    }

    pub(super) fn tried(&mut self, board: Board, outcome: Result<(), Error>, now: Instant) {
        self.repertoire.note(board, outcome.is_ok(), now);
        outcome.unwrap_or_else(|why| self.ledger.say(why));
    }

    pub(super) fn hear(&mut self, report: Report, now: Instant) {
        match report {
            Report::Up(address, welcome, _) => self.welcomed(address, &welcome.account),
            Report::Message(message) => self.read(message, now),
            Report::Down(why) => {
                self.is_up = false;
                self.ledger.say(format!("{why} Reconnecting..."));
            }
            Report::Notice(text) => self.ledger.say(text),
            Report::Failed(why) => self.failure = Some(why),
        }
    }

    /// What to send now.
    pub(super) fn requests(&mut self, now: Instant) -> Vec<(i64, Request)> {
        self.tables.forget_closed(now);
        let Some(&(me, _)) = self.me.as_ref().filter(|_| self.is_up) else { return Vec::new() };
        let mut wanted = Vec::from_iter(self.tables.inquiries());
        let is_crowded = self.tables.live() >= MOST_LIVE || self.games_left() == 0;
        wanted.extend(self.tables.iter().flat_map(|table| table.requests(is_crowded, now)));
        wanted.extend(self.entries.requests(me, !self.has_had_enough()));
        let is_unwanted = |ability| ability == Ability::Unable || self.has_had_enough();
        let unwanted = self.invitations(now).filter(|&(.., ability)| is_unwanted(ability));
        wanted.extend(unwanted.map(|(_, invitation, _)| invitation.decline));
        // One new game at a time, so that what it takes up is known before the next.
        if self.tables.are_all_known() && !self.outbox.unanswered().any(is_admission) {
            wanted.extend(self.admission(now));
        }
        let due = self.outbox.due(wanted, now);
        let is_due = |request: &Request| due.iter().any(|(_, sent)| sent == request);
        let declined = self
            .invitations(now)
            .filter(|(_, it, ability)| *ability == Ability::Unable && is_due(&it.decline));
        let lines = Vec::from_iter(declined.map(|(table, invitation, _)| {
            let (terms, asker) = (words::terms(&invitation.terms), opponent(&table.game, me));
            format!("Declined {asker}: the engine does not play {terms}.")
        }));
        lines.into_iter().for_each(|line| self.ledger.say(line));
        due
    }

    fn welcomed(&mut self, address: Address, account: &Account) {
        let id = account.player.id;
        if !account.several {
            self.failure =
                Some(Error::new("This server is too old for --games: it has no challenges."));
        } else if self.me.as_ref().is_some_and(|(known, _)| *known == id) {
            self.ledger.say("Connected again.");
        } else {
            (self.tables, self.entries) = Default::default();
            let name = &account.player.name;
            self.ledger.say(format!("{name} is here, and takes challenges: {address}/player/{id}"));
            self.pursuit.description().into_iter().for_each(|line| self.ledger.say(line));
        }
        self.tables.welcomed(&account.games);
        (self.me, self.is_up, self.is_seeking) = (Some((id, address)), true, false);
        self.entries.welcomed(&account.tournaments);
        self.outbox.clear();
    }

    fn read(&mut self, message: Message, now: Instant) {
        let Some((me, _)) = self.me else { return };
        match message {
            Message::Game(game) => self.see(*game, now),
            Message::Seeking { .. } => self.is_seeking = true,
            Message::Cancelled { game: Some(game), .. } => self.tables.forget(game),
            Message::Cancelled { game: None, .. } => self.is_seeking = false,
            Message::Presence(presence) => self.tables.hear(&presence),
            Message::Tournament(tournament) => {
                self.repertoire.vouch_for(tournament.listed.terms.variant.known());
                self.entries
                    .hear(*tournament, me)
                    .into_iter()
                    .for_each(|news| self.ledger.say(news));
            }
            Message::Ok(reference) => {
                if let Some(request) = self.outbox.answered(reference, None, now) {
                    self.granted(&request);
                }
            }
            Message::Error(refusal, reference) => {
                match reference
                    .and_then(|reference| self.outbox.answered(reference, Some(&refusal), now))
                {
                    Some(request) if refusal.retry_after_ms.is_none() => {
                        self.refused(&request, refusal)
                    }
                    _ => self.ledger.say(refusal),
                }
            }
            Message::Forgotten => {
                self.failure = Some(Error::new("The engine's player has been deleted."))
            }
            _ => {}
        }
    }

    fn see(&mut self, game: Game, now: Instant) {
        let Some((me, server)) = &self.me else { return };
        match self.tables.see(game, *me, now) {
            Some(News::Began(game)) => {
                self.ledger.began(game, *me, server);
                self.is_seeking &= !game.quick;
                if matches!(self.pursuit, Pursuit::Join(_)) {
                    self.repertoire.vouch_for(game.board.variant.known());
                }
            }
            Some(News::Ended(game)) => {
                self.ledger.ended(game, *me);
                if self.given_up >= MOST_GIVEN_UP {
                    self.failure =
                        Some(Error::new("The engine has failed in three games running."));
                }
            }
            None => {}
        }
    }

    fn granted(&mut self, request: &Request) {
        if matches!(self.pursuit, Pursuit::Join(_))
            && self.pursuit.request().as_ref() == Some(request)
        {
            self.pursuit = Pursuit::Nothing;
        }
    }

    /// The refusal is one that waiting will not mend.
    fn refused(&mut self, request: &Request, refusal: Refusal) {
        let is_pursuit = self.pursuit.request().as_ref() == Some(request);
        match *request {
            _ if is_pursuit && self.ledger.played() == 0 && self.tables.live() == 0 => {
                self.failure = Some(Error::new(refusal));
            }
            // The games that it has come back to are worth staying for.
            _ if is_pursuit && matches!(self.pursuit, Pursuit::Join(_)) => {
                self.pursuit = Pursuit::Nothing;
                self.ledger.say(refusal);
            }
            Request::Plain(ClientMessage::Cancel) => self.is_seeking = false,
            Request::Plain(ClientMessage::Watch { game: Some(game) }) => self.tables.forget(game),
            Request::Plain(
                ClientMessage::Follow { tournament, .. }
                | ClientMessage::Withdraw { tournament, .. },
            ) => {
                self.entries.forget(tournament);
            }
            // An invitation that cannot be taken must not keep the next one waiting.
            Request::Accept { game, .. }
            | Request::Propose { game, .. }
            | Request::Plain(ClientMessage::Join { game: Some(game), .. }) => {
                self.tables.forget_invitation(game);
                self.ledger.say(refusal);
            }
            _ if is_admission(request) => self.ledger.say(refusal),
            // The game has moved on meanwhile, and its state says how.
            _ => {}
        }
    }

    /// The oldest invitation for which there is room, or else the engine's own pursuit.
    fn admission(&self, now: Instant) -> Option<Request> {
        if matches!(self.pursuit, Pursuit::Join(_)) {
            return self.pursuit.request();
        }
        let has_room = |is_slow: bool, is_timed: bool| match is_slow {
            _ if self.games_left() == 0 => false,
            true => self.tables.playing().count() - self.tables.live() < MOST_SLOW,
            false => self.tables.live() < MOST_LIVE && !(is_timed && self.is_on_the_clock(now)),
        };
        let fits = |it: &Invitation, ability| {
            ability == Ability::Able && has_room(it.is_slow, it.terms.clock.is_some())
        };
        let taken = self.invitations(now).find(|(_, it, ability)| fits(it, *ability));
        let holds = |table: &Table| {
            table.is_lively(now)
                || table.awaits_rematch(now)
                || (table.game.quick && table.game.is_playing())
        };
        let is_free = taken.is_none() && has_room(false, true) && !self.tables.iter().any(holds);
        let invite = self.tables.iter().find(|table| table.is_own_invite() && !table.game.private);
        // What it is looking for is withdrawn first, or that might come as well.
        match (is_free, self.is_seeking, invite) {
            (true, false, None) => self.pursuit.request(),
            (true, ..) => None,
            (false, true, _) => Some(ClientMessage::Cancel.into()),
            (false, _, Some(invite)) => {
                Some(ClientMessage::Resign { game: invite.game.game }.into())
            }
            (false, false, None) => taken.map(|(_, invitation, _)| invitation.accept),
        }
    }

    fn invitations(&self, now: Instant) -> impl Iterator<Item = (&Table, Invitation, Ability)> {
        self.tables.iter().filter_map(move |table| {
            let invitation = table.invitation()?;
            let ability = self.repertoire.ability(&invitation.terms, now);
            Some((table, invitation, ability))
        })
    }

    fn is_on_the_clock(&self, now: Instant) -> bool {
        let is_timed = |table: &Table| table.game.clock.is_some() && table.is_lively(now);
        self.entries.is_under_way() || self.tables.iter().any(is_timed)
    }

    /// How many more may begin. A slow game may outlast the stay, so it counts only once it is over.
    fn games_left(&self) -> usize {
        let begun = self.ledger.played() as usize + self.tables.live();
        if self.quota == 0 { usize::MAX } else { (self.quota as usize).saturating_sub(begun) }
    }

    fn has_had_enough(&self) -> bool {
        self.quota > 0 && self.ledger.played() >= self.quota
    }
}

fn is_admission(request: &Request) -> bool {
    use ClientMessage::{Cancel, Create, Join, Resign};
    matches!(
        request,
        Request::Seek { .. }
            | Request::Accept { .. }
            | Request::Propose { .. }
            | Request::Plain(Cancel | Create { .. } | Join { .. } | Resign { .. })
    )
}
