//! What is remembered of a player so that the rules cannot be played against.

use std::time::Duration;

use noughts_protocol::PlayerId;
use noughts_rules::Mark;

use super::keys::push_within;
use crate::base::time::{DAY, MINUTE, Time};

const ABORTS_COUNT_FOR: Duration = MINUTE.saturating_mul(60);
/// The wait before the next seek, by the number of aborts that count.
const WAITS_IN_SECONDS: [u64; 8] = [0, 0, 0, 30, 60, 120, 240, 480];
const MOST_BRIEF_GAMES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Conduct {
    /// That of the quick match which they last aborted, until they have had it again.
    pub owed_mark: Option<Mark>,
    pub aborts: Vec<Time>,
    /// The opponents of their rated games of a few moves, and when each was.
    pub brief_games: Vec<(PlayerId, Time)>,
}

impl Conduct {
    pub(crate) fn note_abort(&mut self, mark: Mark, now: Time) {
        self.owed_mark = Some(mark);
        self.aborts.retain(|&at| now < at + ABORTS_COUNT_FOR);
        push_within(&mut self.aborts, now, WAITS_IN_SECONDS.len() - 1);
    }

    /// How long they must still wait before they seek.
    pub(crate) fn wait(&self, now: Time) -> Option<Duration> {
        let wait = Duration::from_secs(*WAITS_IN_SECONDS.get(self.aborts.len())?);
        (*self.aborts.last()? + wait)
            .checked_sub(now)
            .filter(|left| !left.is_zero() && !wait.is_zero())
    }

    /// Whether a game of a few moves against this opponent would count. None does once the list is full.
    pub(crate) fn allows_brief_game(&self, opponent: PlayerId, now: Time) -> bool {
        let recent = || self.brief_games.iter().filter(|&&(_, at)| now < at + DAY);
        recent().count() < MOST_BRIEF_GAMES && recent().all(|&(other, _)| other != opponent)
    }

    pub(crate) fn note_brief_game(&mut self, opponent: PlayerId, now: Time) {
        self.brief_games.retain(|&(_, at)| now < at + DAY);
        self.brief_games.push((opponent, now));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_begins_at_the_third_abort_in_an_hour_and_has_a_ceiling() {
        let mut conduct = Conduct::default();
        let mut abort = |at| {
            conduct.note_abort(Mark::O, at);
            conduct.wait(at).map_or(0, |wait| wait.as_secs())
        };
        assert_eq!([MINUTE; 9].map(&mut abort), [0, 0, 30, 60, 120, 240, 480, 480, 480]);
        assert_eq!(abort(MINUTE + ABORTS_COUNT_FOR), 0);
    }

    #[test]
    fn a_brief_game_counts_once_a_day_for_a_pair() {
        let (mut conduct, [first, second]) = (Conduct::default(), [1, 2].map(PlayerId::from_bits));
        conduct.note_brief_game(first, Time::ZERO);
        let cases = [(first, DAY - MINUTE), (second, MINUTE), (first, DAY)];
        assert_eq!(
            cases.map(|(other, at)| conduct.allows_brief_game(other, at)),
            [false, true, true]
        );
    }
}
