//! How long to wait for a row that someone else has locked. It is asked for again rather than queued
//! for, so that it holds up nothing else in its batch.

use std::time::Duration;

use crate::base::time::Time;
use crate::hub::agenda::{Agenda, Timer};

const SHORTEST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);
/// A report is made afresh each time, so it has no age to go by, and is never given up.
const REPORT_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// Most locks are another node's commit, and gone within a millisecond or two.
pub(super) fn try_again(since: Time, agenda: &mut Agenda) {
    let pause = ((agenda.time() - since) / 2).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
    agenda.arm(Timer::Busy, agenda.time() + pause);
}

pub(super) fn report_again(agenda: &mut Agenda) {
    agenda.arm(Timer::Busy, agenda.time() + REPORT_PAUSE);
}

pub(super) fn gives_up(since: Time, now: Time) -> bool {
    since + LONGEST_WAIT <= now
}
