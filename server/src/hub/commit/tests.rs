//! The commits alone.

use noughts_protocol::ErrorCode;

use super::health::LONGEST_TRIP;
use super::*;
use crate::base::refusal::no_such_game;
use crate::game::testing::*;
use crate::hub::effect::SocketId;
use crate::store::simulated::SimulatedStore;

const KEY: Key = Key::Game(GameId::from_bits(1));

fn commit(is_shared: bool) -> Commit {
    Commit::new(
        Arc::default(),
        SimulatedStore::new(false).start_node(Time::ZERO).game_ids,
        is_shared,
    )
}

fn job(number: u64) -> Job {
    Job::Request(SocketId(number))
}

fn of_game(number: u64) -> Transaction {
    Transaction::of_game(waiting(number, friendly(None)))
}

fn receipt(batch: Batch, written: Written, verdicts: Vec<Verdict>) -> Receipt {
    let loaded = batch.loads.iter().map(|&key| (key, Ok(None))).collect();
    Receipt { verdicts, written, transactions: batch.transactions, loaded, ..Receipt::default() }
}

fn sequels(round: Round) -> Vec<(Job, Sequel)> {
    let concluded = |step| {
        if let Step::Concluded(job, sequel) = step { Some((job, sequel)) } else { None }
    };
    round.steps.into_iter().filter_map(concluded).collect()
}

fn unavailable() -> Sequel {
    Sequel::Answer(Err(store_unavailable()))
}

#[test]
fn a_transaction_locks_its_game_and_uses_up_an_id_and_whoever_waited_goes_on_after_it() {
    let (mut commit, agenda) = (commit(false), &mut Agenda::at_ms(0));
    let id = commit.next_game_id();
    assert!(commit.admit(job(1), Ok(Decision::store(of_game(1))), agenda).is_none());
    assert!(commit.admit(job(2), Err(Stop::Locked), agenda).is_none());
    assert!(commit.is_locked(KEY) && commit.next_game_id() != id);
    let batch = commit.take_batch(Vec::new(), agenda);
    let round = commit.receive(receipt(batch, Written::All, Vec::new()), agenda);
    let Step::Stored(stored) = &round.steps[0] else { panic!("{round:?}") };
    commit.unlock(stored, agenda);
    assert!(commit.is_empty() && round.resumed == [job(2)]);
    assert_eq!(sequels(round), [(job(1), Sequel::Answer(Ok(())))]);
}

#[test]
fn a_conflict_is_decided_again_and_a_busy_row_is_tried_again_without_holding_up_the_rest() {
    let (mut commit, agenda) = (commit(true), &mut Agenda::at_ms(0));
    (1..4).for_each(|n| _ = commit.admit(job(n), Ok(Decision::store(of_game(n))), agenda));
    let batch = commit.take_batch(Vec::new(), agenda);
    let verdicts = vec![Verdict::Busy, Verdict::Conflict, Verdict::Stored];
    let round = commit.receive(receipt(batch, Written::All, verdicts), agenda);
    assert_eq!(sequels(round), [(job(2), Sequel::Again), (job(3), Sequel::Answer(Ok(())))]);
    assert!(commit.is_locked(KEY) && !commit.has_batch(false));

    let agenda = &mut Agenda::at_ms(10_000);
    commit.wake(agenda);
    let batch = commit.take_batch(Vec::new(), agenda);
    let round = commit.receive(receipt(batch, Written::All, vec![Verdict::Busy]), agenda);
    assert_eq!(sequels(round), [(job(1), unavailable())]);
}

#[test]
fn after_being_out_of_touch_everything_is_decided_again_whether_sent_or_not() {
    let (mut commit, agenda) = (commit(true), &mut Agenda::at_ms(0));
    commit.admit(job(1), Ok(Decision::store(of_game(1))), agenda);
    let batch = commit.take_batch(Vec::new(), agenda);
    commit.admit(job(2), Ok(Decision::store(of_game(2))), agenda);
    let round = commit.receive(Receipt::undone(batch, Written::Void), agenda);
    assert_eq!(sequels(round), [(job(1), Sequel::Again), (job(2), Sequel::Again)]);
    assert!(!commit.has_batch(false) && !commit.is_down());
}

#[test]
fn a_shared_store_s_batch_is_bounded() {
    let (mut commit, agenda) = (commit(true), &mut Agenda::at_ms(0));
    for number in 0..=MOST_A_BATCH as u64 {
        commit.admit(job(number), Ok(Decision::store(of_game(number))), agenda);
        commit.load(Key::Game(GameId::from_bits(number)), Time::ZERO);
    }
    let batches = [(); 2].map(|()| commit.take_batch(Vec::new(), agenda));
    let sizes = batches.map(|batch| (batch.transactions.len(), batch.loads.len()));
    assert_eq!(sizes, [(MOST_A_BATCH, MOST_A_BATCH), (1, 1)]);
}

#[test]
fn a_key_is_read_once_and_its_absence_lasts_one_round() {
    let (mut commit, agenda) = (commit(false), &mut Agenda::at_ms(0));
    [1, 2]
        .into_iter()
        .for_each(|number| _ = commit.admit(job(number), Err(Stop::Load(KEY)), agenda));
    let batch = commit.take_batch(Vec::new(), agenda);
    assert_eq!(batch.loads, [KEY]);
    commit.receive(receipt(batch, Written::Nothing, Vec::new()), agenda);
    assert!(
        matches!(commit.fetch(KEY, no_such_game), Stop::Refuse(why) if why.code == ErrorCode::NoSuchGame)
    );
    commit.end_round();
    assert!(matches!(commit.fetch(KEY, no_such_game), Stop::Load(KEY)));
}

#[test]
fn a_hang_refuses_all_but_the_requests_that_may_yet_be_stored() {
    let (mut commit, agenda) = (commit(false), &mut Agenda::at_ms(0));
    commit.admit(job(1), Ok(Decision::store(of_game(1))), agenda);
    commit.admit(job(2), Err(Stop::first(of_game(2))), agenda);
    let batch = commit.take_batch(Vec::new(), agenda);
    commit.admit(job(3), Ok(Decision::store(of_game(3))), agenda);
    assert_eq!(agenda.next_deadline(), Some(LONGEST_TRIP));

    let agenda = &mut Agenda::at_ms(LONGEST_TRIP.as_millis() as u64);
    assert_eq!(
        sequels(commit.look_after_store(agenda)),
        [(job(3), unavailable()), (job(2), unavailable())]
    );
    for decided in [Ok(Decision::store(of_game(4))), Err(Stop::Locked), Err(Stop::Load(KEY))] {
        assert_eq!(commit.admit(job(4), decided, agenda).unwrap().1, unavailable());
    }
    let round = commit.receive(receipt(batch, Written::All, Vec::new()), agenda);
    assert_eq!(sequels(round), [(job(1), Sequel::Answer(Ok(())))]);
    use ServiceEvent::{StoreFailed, StoreRecovered};
    assert!(matches!(
        agenda.events()[..],
        [Event::Service(StoreFailed), Event::Service(StoreRecovered { .. })]
    ));
}

#[test]
fn a_stand_still_is_not_taken_for_a_hang() {
    let mut commit = commit(false);
    commit.take_batch(Vec::new(), &mut Agenda::at_ms(0));
    let agenda = &mut Agenda::at_ms(60_000);
    commit.hear(&Event::Service(ServiceEvent::StoodStill { since: Time::from_secs(1) }), agenda);
    commit.look_after_store(agenda);
    assert_eq!((commit.is_down(), agenda.next_deadline()), (false, Some(Time::from_secs(63))));
}
