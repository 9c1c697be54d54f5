//! The promises about tournaments, held against a count made from the stored games alone.

use std::collections::{BTreeMap, BTreeSet};

use noughts_protocol::{PlayerId, TournamentId};
use noughts_rules::Mark;

use super::promise::{Judge, Promise::*};
use super::world::World;
use crate::game::Game;
use crate::store::{Key, Loaded};
use crate::tournament::{Schedule, Tournament};

/// Points, games with a result, and whether one is in play.
type Count = BTreeMap<PlayerId, (u32, u32, bool)>;

pub(super) fn require_true(world: &mut World, judge: Judge) {
    let mut tournaments = BTreeMap::<TournamentId, Vec<Game>>::new();
    for game in world.store.database().all_games() {
        if let Some(fixture) = game.fixture {
            tournaments.entry(fixture.tournament).or_default().push(game);
        }
    }
    for (id, games) in tournaments {
        let stored = world.store.database().load(Key::Tournament(id)).unwrap();
        let Some(Loaded::Tournament(stored, _)) = stored else { panic!("{id} is not stored") };
        let numbers = BTreeSet::from_iter(games.iter().map(|game| game.fixture.unwrap().number));
        let pairs =
            BTreeSet::from_iter(games.iter().map(|game| Mark::BOTH.map(|mark| seat(game, mark))));
        let repeats = stored.charter.schedule == Schedule::RoundRobin && pairs.len() < games.len();
        let is_once = numbers.into_iter().eq(0..games.len() as u32) && !repeats;
        judge.require(EachPairingIsMadeOnce, is_once, &games);

        let hubs = world.nodes.iter().flatten().map(|node| &node.hub.parts.tournaments);
        let held = hubs.map(|part| part.get(id).map(|venue| venue.tournament()));
        for copy in held.chain([Some(&*stored)]) {
            judge.require(NoNodeStaysBehind, copy.is_some() || !stored.charter.is_open(), &id);
            let (told, played) = (copy.map(tallies), count(&games));
            judge.require(
                EachResultCountsOnce,
                told.iter().all(|told| *told == played),
                &(&told, &played),
            );
        }
    }
}

fn seat(game: &Game, mark: Mark) -> PlayerId {
    game.seats[mark].as_ref().unwrap().id
}

fn count(games: &[Game]) -> Count {
    let mut count = Count::new();
    for (game, mark) in games.iter().flat_map(|game| Mark::BOTH.map(|mark| (game, mark))) {
        if !game.is_aborted() {
            let (points, games, is_playing) = count.entry(seat(game, mark)).or_default();
            *is_playing |= !game.is_over();
            *games += u32::from(game.is_over());
            *points +=
                game.ending.map_or(0, |end| end.winner.map_or(1, |won| 2 * u32::from(won == mark)));
        }
    }
    count
}

fn tallies(tournament: &Tournament) -> Count {
    let lines = tournament.field().map(|one| {
        (one.entry.player, (one.tally.points(), one.tally.games, one.tally.playing.is_some()))
    });
    lines.filter(|(_, line)| *line != (0, 0, false)).collect()
}
