//! The numbers by which enums are stored.

use noughts_rules::{Level, Mark, Reason, Starter};

use super::StoreError;
use crate::tournament::{Part, Phase};

pub(super) trait Numbered: Copy + 'static {
    /// A value is stored as its place in this list, which may only grow at the end.
    const STORED: &[Self];

    fn number(self) -> u8;

    fn from_number(number: u8) -> Result<Self, StoreError> {
        let value = Self::STORED.get(usize::from(number)).copied();
        value.ok_or_else(|| StoreError::damaged("a stored value", "it is out of range"))
    }
}

/// A match on another crate's non-exhaustive enum needs a wildcard, so constants do the checking:
/// the build fails if the enum gains a variant or changes its order.
macro_rules! numbered {
    ($name:ident, $all:expr, [$($value:ident),+]) => {
        impl Numbered for $name {
            const STORED: &[$name] = &[$($name::$value),+];

            fn number(self) -> u8 {
                self as u8
            }
        }

        const _: () = {
            assert!($name::STORED.len() == $all.len(), "a new value needs a number and a migration");
            let mut place = 0;
            while place < $name::STORED.len() {
                assert!($name::STORED[place] as usize == place, "a stored value must keep its place");
                place += 1;
            }
        };
    };
}

numbered!(Mark, Mark::BOTH, [X, O]);
numbered!(Starter, Starter::ALL, [Winner, Alternate]);
numbered!(Level, Level::ALL, [Easy, Medium, Hard, Master, Adaptive]);
numbered!(Reason, Reason::ALL, [Line, Full, Resigned, Timeout, Abandoned, Agreed, Aborted]);
numbered!(Part, Part::ALL, [In, Withdrawn, Removed]);
numbered!(Phase, Phase::ALL, [Waiting, Playing, Closed, CutShort, CalledOff]);
