//! Whoever is free plays a neighbour in the standings.

use std::cmp::Reverse;
use std::time::Duration;

use noughts_rules::{ByMark, Mark};

use super::Entrant;
use crate::base::time::Time;

pub(super) const MOST_ENTRANTS: usize = 1000;
pub(crate) const MOST_GAMES: usize = 100_000;
/// After their rest, two who have just met wait this long for someone else.
const PATIENCE: Duration = Duration::from_secs(5);

/// Games for these entrants, until there are no more or the caller has enough. Whoever has waited
/// longest chooses first. `has_others` says whether anyone else could become free.
pub(crate) fn pair<'a>(
    free: &[&'a Entrant],
    has_others: bool,
    now: Time,
    may_meet: impl Fn(&Entrant, &Entrant) -> bool,
) -> impl Iterator<Item = ByMark<&'a Entrant>> {
    let is_bot = |entrant: &Entrant| entrant.entry.bot().is_some();
    let mut unpaired = free.to_vec();
    unpaired.sort_by_key(|entrant| Reverse(entrant.tally.points()));
    // A bot chooses nobody, so two never meet, and it plays whoever is left over.
    let mut choosers = Vec::from_iter(unpaired.iter().copied().filter(|&one| !is_bot(one)));
    choosers.sort_by_key(|entrant| entrant.tally.free_from);
    choosers.into_iter().filter_map(move |one| {
        let own = unpaired.iter().position(|other| other.entry.place == one.entry.place)?;
        let fits = |&(at, other): &(usize, &&Entrant)| {
            let waits =
                has_others && now < one.tally.free_from.max(other.tally.free_from) + PATIENCE;
            at != own && !(waits && have_just_met(one, other)) && may_meet(one, other)
        };
        let (at, &other) =
            unpaired.iter().enumerate().filter(fits).min_by_key(|&(at, other)| {
                let gap = one.tally.points().abs_diff(other.tally.points());
                (have_just_met(one, other), is_bot(other), at.abs_diff(own), gap)
            })?;
        unpaired.remove(own.max(at));
        unpaired.remove(own.min(at));
        Some(with_marks(one, other))
    })
}

fn have_just_met(one: &Entrant, other: &Entrant) -> bool {
    one.tally.last_opponent == Some(other.entry.place)
        || other.tally.last_opponent == Some(one.entry.place)
}

/// X is for whoever has had it less, and then for whoever did not have it last.
fn with_marks<'a>(one: &'a Entrant, other: &'a Entrant) -> ByMark<&'a Entrant> {
    let had_x =
        |entrant: &Entrant| (entrant.tally.starts, entrant.tally.last_mark == Some(Mark::X));
    if had_x(one) <= had_x(other) {
        ByMark { x: one, o: other }
    } else {
        ByMark { x: other, o: one }
    }
}
