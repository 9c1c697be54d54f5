//! What a mark would make along one line, for any length of winning row.
//!
//! The names are gomoku's: a "four" is one mark short of a row, and a "three" two.

use noughts_rules::Variant;

use super::kinds;
use super::tally::Tally;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    /// No row fits here.
    #[default]
    Dead,
    Loose,
    Two,
    OpenTwo,
    Three,
    /// One more mark makes an open four.
    OpenThree,
    Four,
    /// Two different cells would each complete the row.
    OpenFour,
    Five,
}

impl Shape {
    /// The shape from which one more mark makes this one.
    fn one_short(self) -> Shape {
        match self {
            Shape::OpenFour => Shape::OpenThree,
            Shape::Four => Shape::Three,
            Shape::OpenThree => Shape::OpenTwo,
            Shape::Three => Shape::Two,
            _ => Shape::Loose,
        }
    }

    fn points(self) -> u32 {
        match self {
            Shape::Dead | Shape::Loose => 0,
            Shape::Two => 2,
            Shape::OpenTwo => 10,
            Shape::Three => 12,
            Shape::OpenThree => 44,
            Shape::Four => 48,
            Shape::OpenFour => 120,
            Shape::Five => 160,
        }
    }
}

/// What a mark would make along one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pattern {
    pub(super) tally: Tally,
    shape: Shape,
    /// Its row in the network; 0 unless the game is five in a row.
    pub(super) kind: u8,
}

/// The stretch of a line that a row through one cell could use, with that cell marked.
#[derive(Clone, Copy)]
struct Stretch {
    len: u32,
    marks: u32,
}

const CACHE_BITS: u32 = 14;

/// Works patterns out as they are met, and remembers them.
pub(super) struct Patterns {
    k: u32,
    /// A longer row than `k` is nothing.
    exact: bool,
    cache: Box<[(u32, Pattern); 1 << CACHE_BITS]>,
}

impl Patterns {
    pub(super) fn new(variant: Variant) -> Patterns {
        let (k, exact) = (variant.k() as u32, !variant.is_line(variant.k() + 1));
        Patterns { k, exact, cache: Box::new([Default::default(); 1 << CACHE_BITS]) }
    }

    /// How far along a line a mark can change a pattern.
    pub(super) fn reach(&self) -> u32 {
        self.k - u32::from(!self.exact)
    }

    /// The pattern of a mark at bit `place`. `blocked` must have a bit on either side of it.
    #[inline]
    pub(super) fn at(&mut self, own: u32, blocked: u32, place: u32) -> Pattern {
        let mut above = (blocked >> place >> 1).trailing_zeros().min(self.k - 1);
        let mut below = (blocked << (32 - place)).leading_zeros().min(self.k - 1);
        if self.exact {
            // No row may end beside a mark of its own, so the stretch must not either.
            let is_own = |at: u32| own >> at & 1 == 1;
            let Some(up) = (0..=above).rfind(|far| !is_own(place + far + 1)) else {
                return Pattern::default();
            };
            let Some(down) = (0..=below).rfind(|far| !is_own(place - far - 1)) else {
                return Pattern::default();
            };
            (above, below) = (up, down);
        }
        let len = below + 1 + above;
        self.of(Stretch { len, marks: (own | 1 << place) >> (place - below) & ((1 << len) - 1) })
    }

    #[inline]
    fn of(&mut self, stretch: Stretch) -> Pattern {
        let key = 1 << stretch.len | stretch.marks;
        // Short stretches keep their order, so those of the usual games lie close together.
        let slot = (key + (key >> CACHE_BITS) * 0x9E37) as usize % (1 << CACHE_BITS);
        if self.cache[slot].0 != key {
            self.cache[slot] = (key, self.work_out(stretch));
        }
        self.cache[slot].1
    }

    #[cold]
    fn work_out(&mut self, Stretch { len, marks }: Stretch) -> Pattern {
        let (k, exact) = (self.k, self.exact);
        let fits = move |row: &u32| !exact || (row << 1 | row >> 1) & !row & marks == 0;
        let gaps = || {
            (k..=len).map(|end| ((1 << k) - 1) << (end - k)).filter(fits).map(|row| row & !marks)
        };
        let Some(fewest) = gaps().map(u32::count_ones).min() else { return Pattern::default() };
        let nearest = gaps().filter(|gap| gap.count_ones() == fewest);
        let wanted = nearest.clone().fold(0, |all, gap| all | gap);
        let shape = match fewest {
            0 => Shape::Five,
            1 if wanted.is_power_of_two() => Shape::Four,
            1 => Shape::OpenFour,
            2 | 3 => (0..len)
                .filter(|place| wanted >> place & 1 == 1)
                .map(|place| self.of(Stretch { len, marks: marks | 1 << place }).shape.one_short())
                .fold(Shape::Loose, Shape::max),
            _ => Shape::Loose,
        };
        // Long rows are far from any shape for most of a game, and still need a sense of progress.
        let progress = (k - fewest - 1) * 2 + nearest.count() as u32 / 2;
        let kind = if k == kinds::ROW { kinds::of(shape, len, marks) } else { 0 };
        Pattern { tally: Tally::new(shape, shape.points() + 1 + progress), shape, kind }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The shape at `*` in a line of `x` (own), `o` (blocked) and `.` (free).
    fn shape(k: usize, line: &str) -> Shape {
        shape_in(Variant::k_in_a_row(20, 20, k).unwrap(), line)
    }

    fn shape_in(variant: Variant, line: &str) -> Shape {
        let line = format!("o{line}o");
        let bits = |wanted| line.match_indices(wanted).map(|(place, _)| 1 << place).sum();
        Patterns::new(variant).at(bits('x'), bits('o'), line.find('*').unwrap() as u32).shape
    }

    #[test]
    fn knows_the_shapes_of_gomoku() {
        for (line, expected) in [
            ("xx*xx", Shape::Five),
            ("xxx*xx", Shape::Five),
            (".xx*x.", Shape::OpenFour),
            ("x.x*x.x", Shape::OpenFour),
            ("oxx*x.", Shape::Four),
            ("..xx.*x..", Shape::Four),
            (".x*x..", Shape::OpenThree),
            (".x.*x.", Shape::OpenThree),
            (".x*x.", Shape::Three),
            ("..x.*.x..", Shape::Three),
            ("..x*..", Shape::OpenTwo),
            ("x*....", Shape::Two),
            ("....*....", Shape::Loose),
            ("xoxx*xox", Shape::Dead),
        ] {
            assert_eq!(shape(5, line), expected, "{line}");
        }
    }

    #[test]
    fn for_exactly_five_a_row_that_would_be_longer_is_none() {
        for (line, expected) in [
            ("xx*xx", Shape::Five),
            ("xxx*xx", Shape::Dead),
            ("*xxxxx", Shape::Dead),
            (".xx*x.", Shape::OpenFour),
            (".*xxx.x", Shape::Four),
            ("x.*xxx.x", Shape::Dead),
            ("x.x*x.x", Shape::OpenFour),
        ] {
            assert_eq!(shape_in(Variant::EXACT5, line), expected, "{line}");
        }
    }

    #[test]
    fn shapes_follow_the_length_of_the_row() {
        assert_eq!(shape(3, ".x*."), Shape::OpenFour);
        assert_eq!(shape(20, "xxxxxxxxxxxxxxxxxx.*"), Shape::Four);
    }
}
