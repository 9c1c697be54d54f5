//! Owns which rows of a shared store this node follows, and the revision of each that it holds.
//!
//! It follows exactly the games, players and tournaments in memory: a review says whether one is held, and this
//! part has it loaded or released. A lone server knows everything, and follows nothing.

use std::collections::BTreeSet;
use std::time::Duration;

use foldhash::HashMap;

use super::agenda::{Agenda, Timer};
use crate::store::{Chore, FIRST_REVISION, Key, PlayerChange, Rank, Revision, Transaction};

/// A release waits this long for a commit to go along with, and whatever failed is tried again after it.
const ROUND: Duration = Duration::from_millis(500);

pub(super) struct Following {
    is_shared: bool,
    /// Without a revision if the store has no such row.
    known: HashMap<Key, Option<Revision>>,
    /// Held in memory, and not yet known.
    wanted: BTreeSet<Key>,
    /// Those of them that the next batch is to load.
    unasked: BTreeSet<Key>,
    chores: BTreeSet<Chore>,
    /// The chores are worth a commit of their own.
    is_pressed: bool,
}

impl Following {
    pub(super) fn new(is_shared: bool) -> Following {
        let (known, wanted, unasked, chores) = Default::default();
        Following { is_shared, known, wanted, unasked, chores, is_pressed: false }
    }

    /// Whether every change to it is heard here.
    pub(super) fn knows(&self, key: Key) -> bool {
        !self.is_shared || self.known.contains_key(&key)
    }

    /// Has the row followed if it is held in memory, and released if it is not.
    pub(super) fn align(&mut self, key: Key, is_held: bool, agenda: &mut Agenda) {
        if !self.is_shared {
            return;
        }
        if !is_held {
            self.wanted.remove(&key);
            self.unasked.remove(&key);
            if let Some(Some(_)) = self.known.remove(&key) {
                self.put_off(Chore::Release(key), agenda);
            }
        } else if !self.known.contains_key(&key) && self.wanted.insert(key) {
            self.unasked.insert(key);
            agenda.arm(Timer::Following, agenda.time() + ROUND);
        }
    }

    /// Notes on a transaction what it was decided on. Fails with a key whose revision is not known.
    pub(super) fn ground(&self, transaction: &mut Transaction) -> Result<(), Key> {
        if !self.is_shared {
            return Ok(());
        }
        let mut grounds: Vec<(Key, Revision)> = Vec::new();
        for key in transaction.keys() {
            let is_new = transaction.new_keys().any(|new| new == key);
            if !is_new && grounds.iter().all(|&(other, _)| other != key) {
                grounds.push((key, self.known.get(&key).copied().flatten().ok_or(key)?));
            }
        }
        transaction.grounds = grounds;
        Ok(())
    }

    /// Takes in a stored transaction, whose new rows this node may have been made a follower of. Every node follows a tournament.
    pub(super) fn advance(&mut self, transaction: &Transaction, follows_new_rows: bool) {
        if !self.is_shared || transaction.rank == Rank::Report {
            return;
        }
        for &(key, revision) in &transaction.grounds {
            self.known.entry(key).and_modify(|known| *known = Some(revision + 1));
        }
        for key in transaction
            .new_keys()
            .filter(|key| follows_new_rows || matches!(key, Key::Tournament(_)))
        {
            self.learn(key, Some(FIRST_REVISION));
        }
        for change in &transaction.players {
            if let PlayerChange::Forget(player) = *change {
                self.learn(Key::Player(player), None);
            }
        }
    }

    pub(super) fn learn(&mut self, key: Key, revision: Option<Revision>) {
        self.known.insert(key, revision);
        self.wanted.remove(&key);
        self.unasked.remove(&key);
    }

    /// Says whether it was wanted.
    pub(super) fn found_missing(&mut self, key: Key) -> bool {
        let was_wanted = self.wanted.contains(&key);
        if was_wanted {
            self.learn(key, None);
        }
        was_wanted
    }

    /// The store has promised the transaction's rows to this node, which must use that or give it up.
    pub(super) fn lost_race(&mut self, transaction: &Transaction) {
        let grounds = || transaction.grounds.iter();
        self.chores.extend(grounds().map(|&(key, _)| Chore::Concede(key)));
        self.is_pressed = true;
        // No news explains it, so what is held cannot be trusted.
        if grounds().all(|(key, revision)| self.known.get(key) == Some(&Some(*revision))) {
            grounds().for_each(|(key, _)| _ = self.known.remove(key));
        }
    }

    pub(super) fn put_off(&mut self, chore: Chore, agenda: &mut Agenda) {
        self.chores.insert(chore);
        agenda.arm(Timer::Following, agenda.time() + ROUND);
    }

    /// What its timer asks.
    pub(super) fn press(&mut self, agenda: &mut Agenda) {
        self.unasked.clone_from(&self.wanted);
        self.is_pressed = !self.chores.is_empty();
        if self.is_pressed || !self.wanted.is_empty() {
            agenda.arm(Timer::Following, agenda.time() + ROUND);
        }
    }

    pub(super) fn needs_trip(&self) -> bool {
        self.is_pressed || !self.unasked.is_empty()
    }

    pub(super) fn take_loads(&mut self) -> BTreeSet<Key> {
        std::mem::take(&mut self.unasked)
    }

    /// At most so many, for a batch that `writes` anyway or is needed for them. A promised row is kept
    /// while a transaction for it `is_pending`.
    pub(super) fn take_chores(
        &mut self,
        writes: bool,
        most: usize,
        is_pending: impl Fn(Key) -> bool,
        agenda: &mut Agenda,
    ) -> Vec<Chore> {
        if !std::mem::take(&mut self.is_pressed) && !writes || self.chores.is_empty() {
            return Vec::new();
        }
        let is_ripe = |chore: &Chore| !matches!(*chore, Chore::Concede(key) if is_pending(key));
        let mut taken = Vec::from_iter(self.chores.extract_if(.., is_ripe).take(most));
        self.is_pressed = taken.len() == most;
        if !self.chores.is_empty() {
            agenda.arm(Timer::Following, agenda.time() + ROUND);
        }
        taken.retain(|chore| !matches!(*chore, Chore::Release(key) if self.knows(key)));
        taken
    }

    #[cfg(test)]
    pub(super) fn is_empty(&self) -> bool {
        self.known.is_empty() && self.wanted.is_empty() && self.chores.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use noughts_protocol::GameId;

    use super::*;
    use crate::game::testing::*;

    const GAME: Key = Key::Game(GameId::from_bits(1));

    fn a_move() -> Transaction {
        Transaction::of_game(playing(1, friendly(None), &[4]))
    }

    fn chores(following: &mut Following, is_pending: bool) -> Vec<Chore> {
        following.take_chores(true, 9, |_| is_pending, &mut Agenda::at_ms(0))
    }

    #[test]
    fn what_is_held_is_asked_for_once_and_released_unless_it_is_back() {
        let (mut following, agenda) = (Following::new(true), &mut Agenda::at_ms(0));
        for asked in [BTreeSet::from([GAME]), BTreeSet::new()] {
            following.align(GAME, true, agenda);
            assert_eq!(following.take_loads(), asked);
        }
        for (comes_back, expected) in [(true, vec![]), (false, vec![Chore::Release(GAME)])] {
            following.learn(GAME, Some(7));
            following.align(GAME, false, agenda);
            assert!(!following.needs_trip());
            if comes_back {
                following.learn(GAME, Some(7));
            }
            assert_eq!(chores(&mut following, false), expected);
        }
        assert!(following.is_empty());
    }

    #[test]
    fn a_transaction_rests_on_the_revision_that_was_last_heard_of() {
        let (mut following, mut first, mut second) = (Following::new(true), a_move(), a_move());
        assert_eq!(following.ground(&mut first), Err(GAME));
        following.learn(GAME, Some(7));
        following.ground(&mut first).unwrap();
        following.advance(&first, false);
        following.ground(&mut second).unwrap();
        assert_eq!([first.grounds, second.grounds], [[(GAME, 7)], [(GAME, 8)]]);
    }

    #[test]
    fn a_lost_race_is_conceded_only_once_nothing_is_pending_and_without_news_it_means_a_reload() {
        for is_explained in [true, false] {
            let (mut following, mut lost) = (Following::new(true), a_move());
            following.learn(GAME, Some(7));
            following.ground(&mut lost).unwrap();
            if is_explained {
                following.advance(&lost, false);
            }
            following.lost_race(&lost);
            assert_eq!(following.knows(GAME), is_explained);
            assert_eq!(chores(&mut following, true), []);
            assert_eq!(chores(&mut following, false), [Chore::Concede(GAME)]);
        }
    }
}
