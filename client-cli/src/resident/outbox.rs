//! Sends each request that is wanted once, and again only if it is still wanted a while after its answer.

use std::time::{Duration, Instant};

use noughts_protocol::Refusal;

use crate::wire::Request;

/// After an `ok`, a state that makes the request needless is on its way.
const AFTER_SUCCESS: Duration = Duration::from_secs(5);
/// After a refusal that advises no wait.
const AFTER_REFUSAL: Duration = Duration::from_secs(30);

struct Sent {
    reference: i64,
    request: Request,
    /// Absent until it is answered.
    again: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Outbox {
    sent: Vec<Sent>,
    last_reference: i64,
}

impl Outbox {
    /// Those of the wanted requests to send now.
    pub(super) fn due(&mut self, wanted: Vec<Request>, now: Instant) -> Vec<(i64, Request)> {
        self.sent.retain(|sent| {
            sent.again.is_none_or(|again| now < again && wanted.contains(&sent.request))
        });
        let mut due = Vec::new();
        for request in wanted {
            if self.sent.iter().all(|sent| sent.request != request) {
                self.last_reference += 1;
                due.push((self.last_reference, request.clone()));
                self.sent.push(Sent { reference: self.last_reference, request, again: None });
            }
        }
        due
    }

    pub(super) fn unanswered(&self) -> impl Iterator<Item = &Request> {
        self.sent.iter().filter(|sent| sent.again.is_none()).map(|sent| &sent.request)
    }

    /// Gives the request that was answered.
    pub(super) fn answered(
        &mut self,
        reference: i64,
        refusal: Option<&Refusal>,
        now: Instant,
    ) -> Option<Request> {
        let sent = self.sent.iter_mut().find(|sent| sent.reference == reference)?;
        let advised =
            |refusal: &Refusal| refusal.retry_after_ms.map_or(AFTER_REFUSAL, Duration::from_millis);
        sent.again = Some(now + refusal.map_or(AFTER_SUCCESS, advised));
        Some(sent.request.clone())
    }

    pub(super) fn next_retry(&self) -> Option<Instant> {
        self.sent.iter().filter_map(|sent| sent.again).min()
    }

    /// What a lost link left unanswered is asked again.
    pub(super) fn clear(&mut self) {
        self.sent.clear();
    }
}
