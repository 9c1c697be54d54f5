//! What a mark would make along all four lines together.

use std::ops::{Add, Sub};

use super::shape::Shape;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    #[default]
    None,
    Three,
    Four,
    /// An open four, or two fours: only a row made at once beats it.
    Unstoppable,
    Five,
}

impl Threat {
    pub(super) const COUNT: usize = 5;
}

/// Points in the low bits, and above them four bits for each count of shapes, so that one sum adds all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally(u32);

/// Open twos and closed threes.
const LESSER: u32 = 12;
const OPEN_THREES: u32 = 16;
const FOURS: u32 = 20;
const FIVES: u32 = 24;

impl Tally {
    pub(super) fn new(shape: Shape, points: u32) -> Tally {
        Tally(
            points
                + match shape {
                    Shape::Dead | Shape::Loose | Shape::Two => 0,
                    Shape::OpenTwo | Shape::Three => 1 << LESSER,
                    Shape::OpenThree => 1 << OPEN_THREES,
                    Shape::Four => 1 << FOURS,
                    Shape::OpenFour => 2 << FOURS,
                    Shape::Five => 1 << FIVES,
                },
        )
    }

    #[inline]
    pub(super) fn threat(self) -> Threat {
        const BY_RANK: [Threat; Threat::COUNT] =
            [Threat::None, Threat::Three, Threat::Four, Threat::Unstoppable, Threat::Five];
        let floors = [1 << OPEN_THREES, 1 << FOURS, 2 << FOURS, 1 << FIVES];
        BY_RANK[floors.into_iter().filter(|&floor| self.0 >= floor).count()]
    }

    /// A quick test that two tallies make the same threat.
    #[inline]
    pub(super) fn threatens_like(self, other: Tally) -> bool {
        (self.0 ^ other.0) >> OPEN_THREES == 0
    }

    /// Whether a four here also builds something along another line.
    pub(super) fn has_second_line(self) -> bool {
        self.count(LESSER) + self.count(OPEN_THREES) > 0
    }

    /// The points of the lines, each by itself.
    #[inline]
    pub(super) fn line_points(self) -> i32 {
        (self.0 % (1 << LESSER)) as i32
    }

    /// What the lines gain by crossing, which is nothing unless they make a threat.
    pub(super) fn bonus(self) -> i32 {
        match (self.threat(), self.count(OPEN_THREES)) {
            (Threat::None | Threat::Five, _) => 0,
            (Threat::Unstoppable, _) => 60,
            (Threat::Three, 1) | (Threat::Four, 0) => 10 * self.count(LESSER),
            (Threat::Three, _) => 80,
            (Threat::Four, _) => 120,
        }
    }

    fn count(self, shapes: u32) -> i32 {
        (self.0 >> shapes & 15) as i32
    }
}

impl Add for Tally {
    type Output = Tally;

    fn add(self, other: Tally) -> Tally {
        Tally(self.0 + other.0)
    }
}

impl Sub for Tally {
    type Output = Tally;

    fn sub(self, other: Tally) -> Tally {
        Tally(self.0 - other.0)
    }
}
