//! Pairing and counting, without a hub.

use std::collections::BTreeMap;

use noughts_protocol::{Out, Reason, TimeControl};
use noughts_rules::{Level, Variant};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;

const LATER: Time = Duration::from_secs(100);
const ARENA: Schedule = Schedule::Arena(Duration::from_secs(60));

fn person(place: usize) -> PlayerId {
    PlayerId::from_bits(place as u64 + 1)
}

fn admit(tournament: &mut Tournament, player: PlayerId) -> Result<(), Refusal> {
    let entry = tournament.admit(player, player.to_string().parse().unwrap(), false)?;
    entry.into_iter().for_each(|entry| tournament.enter(entry));
    Ok(())
}

fn waiting(schedule: Schedule, entrants: usize) -> Tournament {
    let mut tournament = Tournament::new(Charter {
        id: TournamentId::from_bits(1),
        name: "Cup".parse().unwrap(),
        schedule,
        variant: Variant::default(),
        opening: None,
        clock: TimeControl::new(60_000, 0).unwrap(),
        private: false,
        rated: false,
        organiser: person(0),
        phase: Phase::Waiting,
        until: Time::MAX,
        touched: Time::ZERO,
    });
    (0..entrants).for_each(|place| admit(&mut tournament, person(place)).unwrap());
    tournament
}

fn start(tournament: &mut Tournament, (x, o): (usize, usize)) -> Bout {
    let [x, o] = [x, o].map(|place| tournament.entrants[place].entry.player);
    let number = tournament.bouts.len();
    let (game, players) = (GameId::from_bits(number as u64), ByMark { x, o });
    let bout = Bout { tournament: tournament.charter.id, number, game, players, outcome: None };
    tournament.count(bout, Time::ZERO);
    bout
}

fn ended(bout: Bout, winner: Option<Mark>, reason: Reason) -> Bout {
    Bout { outcome: Some(Outcome { winner, reason }), ..bout }
}

fn play(tournament: &mut Tournament, pair: (usize, usize), winner: Option<Mark>) {
    let bout = start(tournament, pair);
    tournament.count(ended(bout, winner, Reason::Line), Time::ZERO);
}

fn pairs(tournament: &Tournament, now: Time) -> Vec<(usize, usize)> {
    let free = Vec::from_iter(tournament.field().filter(|one| one.tally.playing.is_none()));
    let pairs = match tournament.charter.schedule {
        Schedule::RoundRobin => round_robin::pair(tournament, &free, |_, _| true),
        Schedule::Arena(_) => arena::pair(&free, true, now, |_, _| true).collect(),
    };
    pairs.into_iter().map(|pair| (pair.x.entry.place, pair.o.entry.place)).collect()
}

fn view(tournament: &Tournament) -> noughts_protocol::Tournament {
    Ranking::of(tournament).view(tournament, usize::MAX, |_| false, Time::ZERO)
}

#[test]
fn in_step_a_round_robin_takes_its_rounds_and_shares_out_the_byes() {
    for entrants in (2..=12).chain([32, 49]) {
        let mut tournament = waiting(Schedule::RoundRobin, entrants);
        let (rounds, mut played) = (view(&tournament).rounds.unwrap(), BTreeSet::new());
        for round in 1..=rounds {
            let pairs = pairs(&tournament, LATER);
            assert_eq!(pairs.len(), entrants / 2, "round {round} of {entrants}");
            assert_eq!(round_robin::progress(&tournament), Some((round, rounds)));
            played.extend(pairs.iter().copied());
            pairs.into_iter().for_each(|pair| play(&mut tournament, pair, None));
        }
        assert_eq!(played.len(), entrants * (entrants - 1));
        assert!(round_robin::is_played_out(&tournament));
    }
}

#[test]
fn the_games_that_a_leaver_will_never_play_are_no_progress() {
    let mut tournament = waiting(Schedule::RoundRobin, 4);
    play(&mut tournament, (0, 1), None);
    for leaver in [0, 1] {
        tournament.entry_mut(person(leaver)).unwrap().part = Part::Withdrawn;
        assert_eq!(round_robin::progress(&tournament), Some((1, 6)));
    }
}

#[test]
fn out_of_step_it_plays_each_game_once_and_within_its_longest_time() {
    for seed in 0..200 {
        let (rng, entrants) = (&mut StdRng::seed_from_u64(seed), 2 + seed as usize % 7);
        let mut tournament = waiting(Schedule::RoundRobin, entrants);
        let (longest, mut now, mut ends) = (round_robin::longest(&tournament), 0, BTreeMap::new());
        loop {
            for pair in pairs(&tournament, LATER) {
                // Both clocks, both first moves and the rest, or next to nothing.
                let seconds = if rng.random_bool(0.8) { 183 } else { rng.random_range(3..183) };
                let bout = start(&mut tournament, pair);
                ends.insert((now + seconds, bout.number), bout);
            }
            let Some(((at, _), bout)) = ends.pop_first() else { break };
            tournament.count(ended(bout, None, Reason::Full), Time::ZERO);
            now = at;
        }
        assert_eq!([tournament.bouts.len(), tournament.met.len()], [entrants * (entrants - 1); 2]);
        assert!(Duration::from_secs(now) <= longest, "{now} s with seed {seed}");
    }
}

#[test]
fn a_result_counts_once_however_often_it_is_told_and_an_abort_not_at_all() {
    let mut tournament = waiting(ARENA, 2);
    let bout = start(&mut tournament, (0, 1));
    let won = ended(bout, Some(Mark::X), Reason::Line);
    [bout, won, bout, won].into_iter().for_each(|told| tournament.count(told, Time::ZERO));
    let second = start(&mut tournament, (1, 0));
    tournament.count(ended(second, None, Reason::Aborted), Time::ZERO);
    let lines = view(&tournament).standings.into_iter().map(|line| (line.points, line.games));
    assert_eq!(Vec::from_iter(lines), [(2, 1), (0, 1)]);
    assert_eq!(tournament.games_in_play().len(), 0);
}

#[test]
fn ties_go_by_the_opponents_points_then_by_wins_then_by_entry() {
    let order = |games: &[((usize, usize), Option<Mark>)]| {
        let mut tournament = waiting(ARENA, 5);
        games.iter().for_each(|&(pair, winner)| play(&mut tournament, pair, winner));
        Vec::from_iter(view(&tournament).standings.iter().map(|line| line.id.bits() - 1))
    };
    let won = Some(Mark::X);
    assert_eq!(order(&[((0, 3), won), ((1, 2), won), ((2, 4), None)]), [1, 0, 2, 4, 3]);
    // 0 has drawn twice with 2, and 1 has beaten 3. Each took two points from someone with two.
    assert_eq!(
        order(&[((0, 2), None), ((0, 2), None), ((1, 3), won), ((3, 4), won)]),
        [1, 0, 2, 3, 4]
    );
}

#[test]
fn an_arena_pairs_neighbours_and_waits_a_while_for_a_new_opponent() {
    let mut tournament = waiting(ARENA, 4);
    assert_eq!(pairs(&tournament, LATER), [(0, 1), (2, 3)]);
    play(&mut tournament, (0, 1), Some(Mark::X));
    let other = start(&mut tournament, (2, 3));
    assert_eq!(pairs(&tournament, REST), []);
    assert_eq!(pairs(&tournament, LATER), [(1, 0)]);
    tournament.count(ended(other, Some(Mark::O), Reason::Line), Time::ZERO);
    assert_eq!(pairs(&tournament, REST), [(3, 0), (1, 2)]);
}

#[test]
fn an_arena_evens_out_the_marks_and_leaves_nobody_out_twice() {
    let (mut tournament, rng) = (waiting(ARENA, 9), &mut StdRng::seed_from_u64(1));
    for round in 1..=90 {
        let now = LATER * round;
        for pair in pairs(&tournament, now) {
            let bout = start(&mut tournament, pair);
            let winner = Mark::BOTH[rng.random_range(0..2)];
            tournament.count(ended(bout, Some(winner), Reason::Line), now);
        }
        let fed = |one: &Entrant| one.tally.free_from + LATER > now && one.tally.starts.abs() <= 3;
        assert!(round == 1 || tournament.field().all(fed), "round {round}");
    }
}

#[test]
fn in_an_arena_a_bot_plays_whoever_is_left_over_and_never_a_bot() {
    for (people, expected) in [(2, vec![(0, 1)]), (3, vec![(0, 1), (2, 3)])] {
        let mut tournament = waiting(ARENA, people);
        for level in [Level::Easy, Level::Hard] {
            admit(&mut tournament, PlayerId::bot(level)).unwrap();
        }
        assert_eq!(pairs(&tournament, LATER), expected);
    }
}

#[test]
fn each_format_says_when_it_is_full_and_only_an_arena_takes_latecomers() {
    for (schedule, most, words) in
        [(Schedule::RoundRobin, 50, "takes 50"), (ARENA, 1000, "takes 1,000")]
    {
        let refusal = admit(&mut waiting(schedule, most), person(most)).unwrap_err();
        assert!(refusal.message.contains(words), "{refusal}");
        let mut tournament = waiting(schedule, 2);
        tournament.charter.phase = Phase::Playing;
        assert_eq!(admit(&mut tournament, person(2)).is_ok(), schedule == ARENA);
    }
}

#[test]
fn a_forfeit_pauses_its_loser_until_they_enter_again() {
    let mut tournament = waiting(ARENA, 2);
    let outs = |tournament: &Tournament| Vec::from_iter(tournament.field().map(Entrant::out));
    for _ in 0..2 {
        let bout = start(&mut tournament, (0, 1));
        tournament.count(ended(bout, Some(Mark::O), Reason::Abandoned), Time::ZERO);
        assert_eq!(outs(&tournament), [Some(Out::Paused), None]);
        admit(&mut tournament, person(0)).unwrap();
        assert_eq!(outs(&tournament), [None, None]);
    }
}
