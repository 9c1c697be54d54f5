//! Quick match: the nearest rating, with a tolerance that widens while one waits.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::time::Duration;

use noughts_protocol::PlayerId;

use crate::base::time::Time;
use crate::store::{Seek, SeekKind};

/// Ratings this close are paired at once.
const CLOSE_GAP: u32 = 100;
/// The tolerance grows evenly to this gap, and then takes anyone.
const WIDE_GAP: u32 = 800;
const LONGEST_WIDENING: Duration = Duration::from_secs(8);

/// Sorts a pool by rating, and first come first among equals.
type PoolKey = (i32, Time, PlayerId);

fn key(seek: &Seek) -> PoolKey {
    (seek.rating, seek.since, seek.player)
}

fn accepts_from(seek: &Seek, other: &Seek) -> Time {
    // Fully wide a little before the bot comes, so that any person is preferred to it.
    let before_bot =
        seek.bot.map_or(LONGEST_WIDENING, |(_, at)| at.saturating_sub(seek.since) / 5 * 4);
    let excess = seek.rating.abs_diff(other.rating).clamp(CLOSE_GAP, WIDE_GAP) - CLOSE_GAP;
    seek.since + before_bot.min(LONGEST_WIDENING) * excess / (WIDE_GAP - CLOSE_GAP)
}

/// Every operation costs the logarithm of the number of seeks.
#[derive(Default)]
pub(super) struct Pools {
    by_kind: BTreeMap<SeekKind, BTreeMap<PoolKey, Seek>>,
    fullest_first: BTreeSet<(Reverse<usize>, SeekKind)>,
    /// A seeker and someone else, of whom one has turned out to block the other, from both sides.
    feuds: BTreeSet<(PlayerId, PlayerId)>,
}

impl Pools {
    /// Says whether the seek is new here.
    pub(super) fn insert(&mut self, seek: Seek) -> bool {
        self.change(seek.kind, |pool| pool.insert(key(&seek), seek).is_none())
    }

    /// Says whether the seek was here.
    pub(super) fn remove(&mut self, seek: &Seek) -> bool {
        self.change(seek.kind, |pool| pool.remove(&key(seek)).is_some())
    }

    fn change(
        &mut self,
        kind: SeekKind,
        change: impl FnOnce(&mut BTreeMap<PoolKey, Seek>) -> bool,
    ) -> bool {
        let pool = self.by_kind.entry(kind).or_default();
        self.fullest_first.remove(&(Reverse(pool.len()), kind));
        let changed = change(pool);
        if pool.is_empty() {
            self.by_kind.remove(&kind);
        } else {
            self.fullest_first.insert((Reverse(pool.len()), kind));
        }
        changed
    }

    pub(super) fn keep_apart(&mut self, one: PlayerId, other: PlayerId) {
        self.feuds.extend([(one, other), (other, one)]);
    }

    pub(super) fn may_meet(&self, one: PlayerId, other: PlayerId) -> bool {
        one != other && !self.feuds.contains(&(one, other))
    }

    pub(super) fn seekers(&self, kind: SeekKind) -> impl Iterator<Item = PlayerId> {
        self.by_kind.get(&kind).into_iter().flatten().map(|(_, seek)| seek.player)
    }

    pub(super) fn forget_feuds(&mut self, player: PlayerId) {
        let own = (player, PlayerId::from_bits(0))..=(player, PlayerId::from_bits(u64::MAX));
        for (_, other) in Vec::from_iter(self.feuds.extract_if(own, |_| true)) {
            self.feuds.remove(&(other, player));
        }
    }

    /// Of those whom it may meet, the longest waiting seek of the next rating down or the same, and the seek next up.
    pub(super) fn neighbours(&self, seek: &Seek) -> impl Iterator<Item = Seek> + use<> {
        let may_meet =
            |(_, other): &(&PoolKey, &Seek)| !self.feuds.contains(&(seek.player, other.player));
        let sides = self.by_kind.get(&seek.kind).map(|pool| {
            let first_rated =
                |rating| pool.range((rating, Time::ZERO, PlayerId::from_bits(0))..).find(may_meet);
            let below = pool
                .range(..key(seek))
                .rfind(may_meet)
                .and_then(|(_, other)| first_rated(other.rating));
            let above = pool.range((Excluded(key(seek)), Unbounded)).find(may_meet);
            [below, above].map(|entry| entry.map(|(_, other)| *other))
        });
        sides.into_iter().flatten().flatten()
    }

    /// The nearest seeker, and when the two may be paired: once either has waited long enough for the gap.
    pub(super) fn nearest(&self, seek: &Seek) -> Option<(PlayerId, Time)> {
        let gap = |other: &Seek| (other.rating.abs_diff(seek.rating), other.since);
        let other = self.neighbours(seek).min_by_key(gap)?;
        Some((other.player, accepts_from(seek, &other).min(accepts_from(&other, seek))))
    }

    /// How many seek each kind, most first.
    pub(super) fn counts(&self) -> impl Iterator<Item = (SeekKind, usize)> {
        self.fullest_first.iter().map(|&(Reverse(count), kind)| (kind, count))
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.fullest_first.is_empty() && self.feuds.is_empty()
    }
}
