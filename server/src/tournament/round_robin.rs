//! Each pair plays twice. The rounds only say which game goes first: nobody waits for one to end.

use std::time::Duration;

use foldhash::HashSet;
use noughts_rules::ByMark;

use super::{Entrant, Part, REST, Tournament};
use crate::game::FIRST_MOVE_LIMIT;

pub(super) const MOST_ENTRANTS: usize = 50;
/// For lag that is credited, and for pairing.
const SLACK_A_GAME: Duration = Duration::from_secs(7);
const SLACK_A_MOVE: Duration = Duration::from_millis(100);

/// The games that these entrants can start together.
pub(crate) fn pair<'a>(
    tournament: &Tournament,
    free: &[&'a Entrant],
    may_meet: impl Fn(&Entrant, &Entrant) -> bool,
) -> Vec<ByMark<&'a Entrant>> {
    let circle = Vec::from_iter(tournament.field().map(|entrant| entrant.entry.place));
    let seat = |entrant: &Entrant| circle.partition_point(|&place| place < entrant.entry.place);
    let all = free.iter().flat_map(|&x| free.iter().map(move |&o| ByMark { x, o }));
    let mut due = Vec::from_iter(
        all.filter(|&ByMark { x, o }| is_unplayed(tournament, x, o) && may_meet(x, o)),
    );
    due.sort_by_cached_key(|pair| round_of(seat(pair.x), seat(pair.o), circle.len()));
    let mut taken = HashSet::default();
    due.retain(|pair| {
        let places = [pair.x.entry.place, pair.o.entry.place];
        let are_free = !places.iter().any(|place| taken.contains(place));
        taken.extend(places.into_iter().filter(|_| are_free));
        are_free
    });
    due
}

fn is_unplayed(tournament: &Tournament, x: &Entrant, o: &Entrant) -> bool {
    let (x, o) = (&x.entry, &o.entry);
    x.place != o.place
        && [x.part, o.part] == [Part::In; 2]
        && !tournament.met.contains(&(x.place, o.place))
}

/// By the circle method, from 0. With an odd number the fixed seat is empty, and meeting it is the bye.
fn round_of(x: usize, o: usize, entrants: usize) -> usize {
    let (fixed, low, high) = (entrants.next_multiple_of(2) - 1, x.min(o), x.max(o));
    let round = if high == fixed { 2 * low } else { low + high } % fixed;
    let is_return = (x == low) == (low + high).is_multiple_of(2);
    round + if is_return { fixed } else { 0 }
}

/// Their games that have yet to start.
pub(super) fn to_play(tournament: &Tournament, entrant: &Entrant) -> u32 {
    let games = tournament.field().flat_map(|other| [(entrant, other), (other, entrant)]);
    games.filter(|(x, o)| is_unplayed(tournament, x, o)).count() as u32
}

pub(crate) fn is_played_out(tournament: &Tournament) -> bool {
    tournament.field().all(|entrant| to_play(tournament, entrant) == 0)
}

/// The share of its games that are over, as a round, and the number of rounds.
pub(super) fn progress(tournament: &Tournament) -> Option<(u32, u32)> {
    let entrants = Some(tournament.field().count() as u32).filter(|&count| count >= 2)?;
    let rounds = 2 * (entrants.next_multiple_of(2) - 1);
    // A leaver's games stay in the whole, so that coming back does not turn the count back.
    let done = (tournament.bouts.len() - tournament.in_play.len()) as u32;
    Some((rounds.min(1 + rounds * done / (entrants * (entrants - 1))), rounds))
}

/// Until the last game starts, one of its two players is always busy. So at worst all their games follow each other.
pub(crate) fn longest(tournament: &Tournament) -> Duration {
    let (clock, variant) = (tournament.charter.clock, tournament.charter.variant);
    let ms = |count: u32| Duration::from_millis(count.into());
    let moves =
        (ms(clock.increment_ms()) + SLACK_A_MOVE) * (variant.rows() * variant.cols()) as u32;
    let game = 2 * (FIRST_MOVE_LIMIT + ms(clock.initial_ms())) + moves + REST + SLACK_A_GAME;
    game * (4 * tournament.field().count() as u32).saturating_sub(6)
}
