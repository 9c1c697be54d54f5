//! Finding out that the process has stood still: it was not called when it asked to be.

use std::time::Duration;

use crate::base::time::Time;

const INTERVAL: Duration = Duration::from_millis(100);
/// A call that is no later than this is put down to an ordinary, busy machine.
const SLACK: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Pulse {
    due: Option<Time>,
}

impl Pulse {
    /// A server with no game to be fair to may sleep.
    pub(super) fn beat(&mut self, now: Time, matters: bool) {
        self.due = matters.then(|| now + INTERVAL);
    }

    pub(super) fn due(&self) -> Option<Time> {
        self.due
    }

    /// Since when the process has stood still, if it has.
    pub(super) fn missed(&self, now: Time) -> Option<Time> {
        self.due.filter(|&due| due + SLACK < now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_late_call_that_was_asked_for_is_a_stand_still() {
        let mut pulse = Pulse::default();
        pulse.beat(Time::ZERO, true);
        assert_eq!(pulse.missed(INTERVAL + SLACK), None);
        assert_eq!(pulse.missed(INTERVAL + 2 * SLACK), Some(INTERVAL));
        pulse.beat(Time::ZERO, false);
        assert_eq!((pulse.due(), pulse.missed(Time::MAX)), (None, None));
    }
}
