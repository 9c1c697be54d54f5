//! The messages that wait for one push service, so that its troubles are no other's.

use std::time::Duration;

use foldhash::HashMap;
use noughts_protocol::GameId;
use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep_until};

const MOST_WAITING: usize = 10_000;
const MOST_POSTS: usize = 16;
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);

/// An endpoint and a game. Each has one message at a time, so an old one never follows a new one.
type Key = (String, GameId);

pub(super) struct Lane {
    waiting: Mutex<HashMap<Key, Message>>,
    posts: Semaphore,
    paused_until: Mutex<Instant>,
    /// Shared by all lanes.
    count: Gauge,
}

struct Message {
    payload: String,
    was_posted: bool,
}

pub(super) enum Placing<'a> {
    Placed(Place<'a>),
    /// Whoever holds the older message's place will send this one.
    Replaced,
    Full,
}

/// A message's place in its lane, which is free again on drop.
pub(super) struct Place<'a> {
    lane: &'a Lane,
    key: Key,
}

impl Lane {
    pub(super) fn new(count: Gauge) -> Lane {
        Lane {
            waiting: Mutex::default(),
            posts: Semaphore::new(MOST_POSTS),
            paused_until: Mutex::new(Instant::now()),
            count,
        }
    }

    pub(super) fn enter(&self, endpoint: &str, game: GameId, payload: &str) -> Placing<'_> {
        let (key, mut waiting) = ((endpoint.to_owned(), game), self.waiting.lock());
        if waiting.len() >= MOST_WAITING && !waiting.contains_key(&key) {
            return Placing::Full;
        }
        let message = Message { payload: payload.to_owned(), was_posted: false };
        if waiting.insert(key.clone(), message).is_some() {
            return Placing::Replaced;
        }
        self.count.inc();
        Placing::Placed(Place { lane: self, key })
    }

    /// Waits until the service may be posted to.
    pub(super) async fn permit(&self) -> Option<SemaphorePermit<'_>> {
        let permit = self.posts.acquire().await.ok();
        loop {
            let until = *self.paused_until.lock();
            if until <= Instant::now() {
                return permit;
            }
            sleep_until(until).await;
        }
    }

    pub(super) fn pause(&self, time: Duration) {
        let until = &mut *self.paused_until.lock();
        *until = (*until).max(Instant::now() + time.clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    }
}

impl Place<'_> {
    pub(super) fn game(&self) -> GameId {
        self.key.1
    }

    /// The payload to post now.
    pub(super) fn newest(&self) -> String {
        self.with_message(|message| {
            message.was_posted = true;
            message.payload.clone()
        })
    }

    /// Whether another payload has come since [`Place::newest`].
    pub(super) fn is_overtaken(&self) -> bool {
        self.with_message(|message| !message.was_posted)
    }

    fn with_message<T>(&self, read: impl FnOnce(&mut Message) -> T) -> T {
        read(self.lane.waiting.lock().get_mut(&self.key).expect("only a drop frees a place"))
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.lane.waiting.lock().remove(&self.key);
        self.lane.count.dec();
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn game(number: usize) -> GameId {
        GameId::from_bits(number as u64)
    }

    #[test]
    fn a_full_lane_takes_only_replacements_until_a_place_is_free() {
        let lane = Lane::new(Gauge::default());
        let mut placings: Vec<_> =
            (0..MOST_WAITING).map(|n| lane.enter("a", game(n), "old")).collect();
        assert!(matches!(lane.enter("b", game(0), "new"), Placing::Full));
        assert_eq!(lane.count.get(), MOST_WAITING as i64);

        let Placing::Placed(first) = placings.swap_remove(0) else { panic!("it has no place") };
        assert!(first.newest() == "old" && !first.is_overtaken());
        assert!(matches!(lane.enter("a", game(0), "new"), Placing::Replaced));
        assert!(first.is_overtaken() && first.newest() == "new");
        drop(first);
        assert!(matches!(lane.enter("b", game(0), "new"), Placing::Placed(_)));
        drop(placings);
        assert_eq!(lane.count.get(), 0);
    }

    #[tokio::test]
    async fn turns_are_few_and_a_pause_is_neither_cut_short_nor_endless() {
        let lane = Lane::new(Gauge::default());
        let permits: Vec<_> =
            (0..=MOST_POSTS).filter_map(|_| lane.permit().now_or_never()).collect();
        assert_eq!(permits.len(), MOST_POSTS);
        drop(permits);

        let before = Instant::now();
        lane.pause(Duration::MAX);
        lane.pause(Duration::ZERO);
        assert!(lane.permit().now_or_never().is_none());
        let hour_ahead = before + LONGEST_PAUSE..=Instant::now() + LONGEST_PAUSE;
        assert!(hour_ahead.contains(&lane.paused_until.lock()));
    }
}
