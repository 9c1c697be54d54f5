//! Whether the store works, fails or hangs.

use std::time::Duration;

use crate::base::time::Time;
use crate::hub::agenda::{Agenda, Timer};
use crate::hub::event::{Event, ServiceEvent};
use crate::hub::rare::Rare;
use crate::store::Written;

const PROBE_INTERVAL: Duration = Duration::from_millis(500);
/// A store that keeps a batch for this long hangs.
pub(super) const LONGEST_TRIP: Duration = Duration::from_secs(4);
/// A health check trusts the last write for this long.
const PROOF_LASTS: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Health {
    fails: bool,
    hangs: bool,
    down_since: Option<Time>,
    /// When the batch that is with the store left.
    sent_at: Option<Time>,
    written_at: Time,
}

impl Health {
    pub(super) fn sound_at(now: Time) -> Health {
        Health { written_at: now, ..Health::default() }
    }

    pub(super) fn is_down(&self) -> bool {
        self.down_since.is_some()
    }

    pub(super) fn hangs(&self) -> bool {
        self.hangs
    }

    pub(super) fn is_untested(&self, now: Time) -> bool {
        self.sent_at.is_none() && self.written_at + PROOF_LASTS <= now
    }

    pub(super) fn batch_left(&mut self, agenda: &mut Agenda) {
        self.sent_at = Some(agenda.time());
        agenda.arm(Timer::Store, agenda.time() + LONGEST_TRIP);
    }

    pub(super) fn batch_returned(&mut self, written: Written, agenda: &mut Agenda) {
        (self.sent_at, self.hangs) = (None, false);
        match written {
            Written::Nothing => {}
            Written::All | Written::Void => (self.fails, self.written_at) = (false, agenda.time()),
            Written::Failed | Written::InDoubt => self.fails = true,
        }
        if self.fails {
            agenda.arm(Timer::Store, agenda.time() + PROBE_INTERVAL);
        }
        self.announce_change(agenda);
    }

    /// The store is not to blame for a time in which this process stood still.
    pub(super) fn overlook(&mut self, span: Duration) {
        self.sent_at = self.sent_at.map(|sent_at| sent_at + span);
    }

    /// Says whether to probe.
    pub(super) fn look_after(&mut self, agenda: &mut Agenda) -> bool {
        let Some(deadline) = self.sent_at.map(|at| at + LONGEST_TRIP) else { return self.fails };
        if agenda.time() < deadline {
            agenda.arm(Timer::Store, deadline);
        } else {
            Rare::StoreHung.reached();
            self.hangs = true;
            self.announce_change(agenda);
        }
        false
    }

    fn announce_change(&mut self, agenda: &mut Agenda) {
        match (self.down_since, self.fails || self.hangs) {
            (None, true) => {
                let trouble = if self.hangs { "does not answer" } else { "is failing" };
                tracing::error!(
                    "the store {trouble}: changes are refused and clocks wait until it recovers"
                );
                self.down_since = self.sent_at.or(Some(agenda.time()));
                agenda.emit(Event::Service(ServiceEvent::StoreFailed));
            }
            (Some(since), false) => {
                tracing::info!("the store works again");
                self.down_since = None;
                agenda.emit(Event::Service(ServiceEvent::StoreRecovered { since }));
            }
            (None, false) | (Some(_), true) => {}
        }
    }
}
