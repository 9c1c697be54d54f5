//! Quick match: the nearest rating, with a tolerance that widens while one waits.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::time::Duration;

use noughts_protocol::{PlayerId, TimeControl};
use noughts_rules::{Level, Variant};

use crate::base::node::NodeId;
use crate::base::time::Time;

/// Ratings this close are paired at once.
const CLOSE_GAP: u32 = 100;
/// The tolerance grows evenly to this gap, and then takes anyone.
const WIDE_GAP: u32 = 800;
const LONGEST_WIDENING: Duration = Duration::from_secs(8);

/// Seeks of one kind can be paired.
pub(crate) type Kind = (Variant, Option<TimeControl>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seek {
    pub player: PlayerId,
    pub kind: Kind,
    pub rating: i32,
    pub since: Time,
    /// The bot that takes the other seat, and when.
    pub bot: Option<(Level, Time)>,
    /// The node that looks after it, and the socket there that it ends with.
    pub node: NodeId,
    pub socket: u64,
}

/// Sorts a pool by rating, and first come first among equals.
type Place = (i32, Time, PlayerId);

impl Seek {
    fn place(&self) -> Place {
        (self.rating, self.since, self.player)
    }

    fn accepts_from(&self, other: &Seek) -> Time {
        // Fully wide a little before the bot comes, so that any person is preferred to it.
        let before_bot =
            self.bot.map_or(LONGEST_WIDENING, |(_, at)| at.saturating_sub(self.since) / 5 * 4);
        let excess = self.rating.abs_diff(other.rating).clamp(CLOSE_GAP, WIDE_GAP) - CLOSE_GAP;
        self.since + before_bot.min(LONGEST_WIDENING) * excess / (WIDE_GAP - CLOSE_GAP)
    }

    /// When the two may be paired: once either has waited long enough for the gap between them.
    pub(crate) fn meets_from(&self, other: &Seek) -> Time {
        self.accepts_from(other).min(other.accepts_from(self))
    }
}

/// Every operation costs the logarithm of the pool's size.
#[derive(Default)]
pub(crate) struct Pools(BTreeMap<Kind, BTreeMap<Place, Seek>>);

impl Pools {
    /// Says whether the seek is new here.
    pub(crate) fn insert(&mut self, seek: Seek) -> bool {
        self.0.entry(seek.kind).or_default().insert(seek.place(), seek).is_none()
    }

    pub(crate) fn remove(&mut self, seek: &Seek) {
        if let Some(pool) = self.0.get_mut(&seek.kind) {
            pool.remove(&seek.place());
            if pool.is_empty() {
                self.0.remove(&seek.kind);
            }
        }
    }

    /// The longest waiting seek of the next rating down or the same, and the seek next up.
    pub(crate) fn neighbours(&self, seek: &Seek) -> impl Iterator<Item = Seek> + use<> {
        let sides = self.0.get(&seek.kind).map(|pool| {
            let first_rated =
                |rating| pool.range((rating, Time::ZERO, PlayerId::from_bits(0))..).next();
            let below = pool
                .range(..seek.place())
                .next_back()
                .and_then(|(_, other)| first_rated(other.rating));
            let above = pool.range((Excluded(seek.place()), Unbounded)).next();
            [below, above].map(|entry| entry.map(|(_, other)| *other))
        });
        sides.into_iter().flatten().flatten()
    }

    pub(crate) fn nearest(&self, seek: &Seek) -> Option<Seek> {
        self.neighbours(seek).min_by_key(|other| (other.rating.abs_diff(seek.rating), other.since))
    }

    pub(crate) fn counts(&self) -> impl Iterator<Item = (Kind, usize)> {
        self.0.iter().map(|(kind, pool)| (*kind, pool.len()))
    }
}
