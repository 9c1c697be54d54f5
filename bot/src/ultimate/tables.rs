//! Facts about every set of places on a 3x3 board, each set being nine bits.

pub(super) const ALL: u16 = 0o777;
pub(super) const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// Sixteen bytes, so that the whole table stays in the nearest cache.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct Facts {
    /// The places that would each give the set a line.
    pub(super) completing: u16,
    pub(super) has_line: bool,
    pub(super) count: u8,
    /// The set's places, ascending, in the first `count` bytes.
    places: [u8; 9],
}

impl Facts {
    pub(super) fn place(&self, index: usize) -> usize {
        self.places[index].into()
    }
}

static FACTS: [Facts; 512] = {
    let mut table = [Facts { completing: 0, has_line: false, count: 0, places: [0; 9] }; 512];
    let mut set = 0;
    while set <= ALL {
        let facts = &mut table[set as usize];
        facts.has_line = has_line(set);
        let mut place = 0;
        while place < 9 {
            if set >> place & 1 == 1 {
                facts.places[facts.count as usize] = place;
                facts.count += 1;
            } else if has_line(set | 1 << place) {
                facts.completing |= 1 << place;
            }
            place += 1;
        }
        set += 1;
    }
    table
};

const fn has_line(set: u16) -> bool {
    let mut line = 0;
    while line < LINES.len() && LINES[line] & !set != 0 {
        line += 1;
    }
    line < LINES.len()
}

pub(super) fn facts(set: u16) -> &'static Facts {
    &FACTS[usize::from(set & ALL)]
}

pub(super) fn places(set: u16) -> impl Iterator<Item = usize> {
    let facts = facts(set);
    facts.places.iter().take(facts.count.into()).map(|&place| place.into())
}
