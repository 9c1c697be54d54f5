//! Game ids that cannot be guessed, made from numbers that grow.
//!
//! An id is its number under a keyed permutation. The archive is thus appended to in order and
//! needs no index of random ids, which would cost more than all the rest of a game's storage.

use std::hash::Hasher;

use noughts_protocol::GameId;
use siphasher::sip::SipHasher13;

const HALF_BITS: u64 = 30;
const HALF: u64 = (1 << HALF_BITS) - 1;
const ROUNDS: u64 = 6;

/// A Feistel network over the 60 bits of an id. Stored data depends on every detail of it.
#[derive(Clone, Copy)]
pub(crate) struct GameKey(pub [u8; 16]);

impl GameKey {
    pub(crate) fn id(self, number: i64) -> GameId {
        let halves = (number as u64 >> HALF_BITS & HALF, number as u64 & HALF);
        let (high, low) =
            (0..ROUNDS).fold(halves, |(high, low), round| (low, high ^ self.mix(round, low)));
        GameId::from_bits(high << HALF_BITS | low)
    }

    pub(crate) fn number(self, id: GameId) -> i64 {
        let halves = (id.bits() >> HALF_BITS, id.bits() & HALF);
        let (high, low) =
            (0..ROUNDS).rfold(halves, |(high, low), round| (low ^ self.mix(round, high), high));
        (high << HALF_BITS | low) as i64
    }

    fn mix(self, round: u64, half: u64) -> u64 {
        let mut hasher = SipHasher13::new_with_key(&self.0);
        hasher.write(&(round << HALF_BITS | half).to_le_bytes());
        hasher.finish() & HALF
    }
}

/// The ids that no game has had.
pub(crate) struct GameIds {
    key: GameKey,
    next: i64,
}

impl GameIds {
    pub(crate) fn new(key: GameKey, next: i64) -> GameIds {
        GameIds { key, next }
    }

    pub(super) fn key(&self) -> GameKey {
        self.key
    }

    /// The id that comes `by` places after the next one.
    pub(crate) fn ahead(&self, by: usize) -> GameId {
        self.key.id(self.next + by as i64)
    }

    pub(crate) fn take(&mut self) -> GameId {
        self.next += 1;
        self.key.id(self.next - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn an_id_leads_back_to_its_number(key: [u8; 16], number in 0..1_i64 << 60) {
            proptest::prop_assert_eq!(GameKey(key).number(GameKey(key).id(number)), number);
        }
    }

    #[test]
    fn neighbouring_numbers_give_unrelated_ids() {
        let mut ids = GameIds::new(GameKey([7; 16]), 1);
        let bits: Vec<u64> = (0..1001).map(|_| ids.take().bits()).collect();
        let flipped: u32 = bits.windows(2).map(|pair| (pair[0] ^ pair[1]).count_ones()).sum();
        assert!((29_000..31_000).contains(&flipped), "{flipped}");
    }
}
