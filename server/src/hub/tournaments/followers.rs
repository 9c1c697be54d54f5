//! Who follows a tournament, and what each has been sent.

use std::collections::BTreeMap;
use std::mem::take;
use std::time::Duration;

use noughts_protocol::{self as wire, PlayerId};

use crate::base::time::Time;
use crate::hub::agenda::{Agenda, Mail};
use crate::hub::effect::SocketId;
use crate::hub::subscribers::{Pace, Subscribers};
use crate::tournament::{Ranking, Tournament};

/// A whole round robin, and far less than the longest message.
const MOST_LINES: usize = 50;
/// A class hears of a change all at once.
const SMALL_GROUP: Pace =
    Pace { each: Duration::from_millis(100), burst: 64, burst_interval: Duration::ZERO };
/// A crowd's standings slow down, and its moves do not.
const CROWD: Pace = Pace { burst: 2, burst_interval: Duration::from_millis(5), ..SMALL_GROUP };

#[derive(Default)]
pub(in crate::hub) struct Followers {
    players: BTreeMap<SocketId, PlayerId>,
    subscribers: Subscribers,
    newcomers: Vec<SocketId>,
    edition: Option<Edition>,
    editions: u64,
    is_stale: bool,
}

struct Edition {
    ranking: Ranking,
    view: wire::Tournament,
    made: Time,
}

impl Followers {
    pub(super) fn is_empty(&self) -> bool {
        self.players.is_empty()
    }

    pub(super) fn add(&mut self, socket: SocketId, player: PlayerId) {
        self.players.insert(socket, player);
        self.newcomers.push(socket);
    }

    pub(super) fn remove(&mut self, socket: SocketId) {
        self.players.remove(&socket);
        self.subscribers.remove(socket);
    }

    pub(super) fn outdate(&mut self) {
        self.is_stale = true;
    }

    /// Sends what is due, and says when more is.
    pub(super) fn serve(
        &mut self,
        tournament: &Tournament,
        is_away: impl Fn(PlayerId) -> bool,
        agenda: &mut Agenda,
    ) -> Option<Time> {
        if self.is_empty() {
            *self = Followers::default();
            return None;
        }
        let (now, newcomers) = (agenda.time(), take(&mut self.newcomers));
        let pace = if self.players.len() <= SMALL_GROUP.burst { SMALL_GROUP } else { CROWD };
        // Whoever has just entered must find their own line.
        let may_stand = |edition: &Edition| {
            !self.is_stale || newcomers.is_empty() && now < edition.made + pace.each
        };
        let Edition { ranking, view, made } = match self.edition.take().filter(may_stand) {
            Some(standing) => self.edition.insert(standing),
            None => {
                (self.editions, self.is_stale) = (self.editions + 1, false);
                let ranking = Ranking::of(tournament);
                let view = ranking.view(tournament, MOST_LINES, is_away, now);
                self.edition.insert(Edition { ranking, view, made: now })
            }
        };
        view.ends_in_ms = view.ends_in_ms.and(tournament.ends_in_ms(now).or(Some(0)));
        newcomers.iter().for_each(|&new| self.subscribers.mark_served(new, self.editions, now));
        for socket in
            newcomers.into_iter().chain(self.subscribers.take_due(self.editions, pace, now))
        {
            let mut own = Box::new(view.clone());
            let player = self.players.get(&socket);
            own.standings
                .extend(player.and_then(|&id| ranking.line_below(tournament, MOST_LINES, id)));
            agenda.post(Mail::Standings(socket, own));
        }
        let next_edition = self.is_stale.then(|| *made + pace.each);
        self.subscribers.deadline(self.editions, pace).into_iter().chain(next_edition).min()
    }
}
