//! Token buckets that are handed the time, and that can give back what turned out not to count.

use std::hash::Hash;
use std::time::{Duration, Instant};

use dashmap::DashMap;

/// The most keys that one [`Buckets`] remembers. Any further ones share a single bucket.
const MAX_KEYS: usize = 100_000;

/// So many at once, and one more after each interval.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rate {
    burst: u32,
    interval: Duration,
}

impl Rate {
    /// `burst` at once, then `count` in each `period`.
    pub(super) const fn new(burst: u32, count: u32, period: Duration) -> Rate {
        Rate { burst, interval: period.checked_div(count).expect("a rate above zero") }
    }

    /// The rate for so many people together.
    pub(super) fn times(self, people: u32) -> Rate {
        Rate { burst: self.burst.saturating_mul(people), interval: self.interval / people }
    }
}

/// One user's allowance, kept as the moment at which it is whole again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bucket {
    full_at: Instant,
}

impl Bucket {
    pub(super) fn full(now: Instant) -> Bucket {
        Bucket { full_at: now }
    }

    /// Takes `amount`, or takes nothing and says how long to wait.
    pub(super) fn take(&mut self, rate: Rate, amount: u32, now: Instant) -> Result<(), Duration> {
        let full_at = self.full_at.max(now) + rate.interval * amount;
        let wait = (full_at - now).saturating_sub(rate.interval * rate.burst);
        if !wait.is_zero() {
            return Err(wait);
        }
        self.full_at = full_at;
        Ok(())
    }
}

/// A bucket for each address or player that has lately used some of its allowance.
pub(super) struct Buckets<K> {
    rate: Rate,
    /// `None` is the bucket of all who found no room.
    by_key: DashMap<Option<K>, Bucket>,
}

impl<K: Copy + Eq + Hash> Buckets<K> {
    pub(super) fn new(rate: Rate) -> Buckets<K> {
        Buckets { rate, by_key: DashMap::new() }
    }

    pub(super) fn take(&self, key: K, now: Instant) -> Result<(), Duration> {
        if let Some(mut bucket) = self.by_key.get_mut(&Some(key)) {
            return bucket.take(self.rate, 1, now);
        }
        let key = (self.by_key.len() < MAX_KEYS).then_some(key);
        self.by_key.entry(key).or_insert(Bucket::full(now)).take(self.rate, 1, now)
    }

    pub(super) fn give_back(&self, key: K) {
        if let Some(mut bucket) = self.by_key.get_mut(&Some(key)) {
            bucket.full_at =
                bucket.full_at.checked_sub(self.rate.interval).unwrap_or(bucket.full_at);
        }
    }

    /// Forgets the buckets that are full again.
    pub(super) fn sweep(&self, now: Instant) {
        self.by_key.retain(|_, bucket| bucket.full_at > now);
        self.by_key.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_burst_is_followed_by_the_steady_rate() {
        let (buckets, start) = (Buckets::new(Rate::new(3, 1, SECOND)), Instant::now());
        let taken = |at| (0..10).filter(|_| buckets.take('a', at).is_ok()).count();
        assert_eq!(taken(start), 3);
        assert_eq!(buckets.take('a', start + SECOND / 4), Err(SECOND * 3 / 4));
        assert_eq!(buckets.take('b', start), Ok(()));
        assert_eq!(taken(start + SECOND * 2), 2);
        assert_eq!(taken(start + SECOND * 100), 3);
        buckets.give_back('a');
        assert_eq!(taken(start + SECOND * 100), 1);
    }

    #[test]
    fn memory_is_bounded_and_comes_back() {
        let (buckets, start) = (Buckets::new(Rate::new(2, 1, SECOND)), Instant::now());
        let admitted = (0..MAX_KEYS + 50).filter(|&key| buckets.take(key, start).is_ok()).count();
        assert_eq!((admitted, buckets.by_key.len()), (MAX_KEYS + 2, MAX_KEYS + 1));
        assert_eq!(buckets.take(0, start), Ok(()), "a known key keeps its own bucket");
        buckets.sweep(start + SECOND);
        assert_eq!(buckets.by_key.len(), 2);
    }
}
