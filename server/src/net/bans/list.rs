//! The bans as a set, in which a lookup takes no longer when there are more.

use std::collections::{BTreeSet, HashSet};
use std::net::IpAddr;

use noughts_protocol::PlayerId;

use crate::Network;
use crate::store::{BadSubject, Subject};

#[derive(Default, PartialEq)]
pub(super) struct List {
    subjects: HashSet<Subject>,
    /// Those of the banned ranges: 65 at most. An address is looked up once for each.
    prefix_lengths: BTreeSet<u8>,
}

impl List {
    pub(super) fn parse(texts: Vec<String>) -> List {
        let mut list = List::default();
        for text in texts {
            match text.parse() {
                Ok(subject) => list.insert(subject),
                Err(BadSubject) => {
                    tracing::warn!(subject = ?text, "a ban names no player or address")
                }
            }
        }
        list
    }

    fn insert(&mut self, subject: Subject) {
        match subject {
            Subject::Address(network) => drop(self.prefix_lengths.insert(network.prefix_length())),
            Subject::Player(_) => {}
        }
        self.subjects.insert(subject);
    }

    pub(super) fn covers(&self, ip: IpAddr, player: Option<PlayerId>) -> bool {
        let ranges = self.prefix_lengths.iter().filter_map(|&length| Network::around(ip, length));
        let mut candidates = ranges.map(Subject::Address).chain(player.map(Subject::Player));
        candidates.any(|subject| self.has(subject))
    }

    pub(super) fn has(&self, subject: Subject) -> bool {
        self.subjects.contains(&subject)
    }

    pub(super) fn added_since<'a>(&'a self, earlier: &'a List) -> impl Iterator<Item = Subject> {
        self.subjects.difference(&earlier.subjects).copied()
    }

    pub(super) fn len(&self) -> usize {
        self.subjects.len()
    }
}

#[cfg(test)]
mod tests {
    use std::net::{Ipv4Addr, Ipv6Addr};

    use rand::prelude::*;

    use super::*;

    #[test]
    fn a_lookup_agrees_with_a_scan() {
        let mut rng = StdRng::seed_from_u64(1);
        let address = |rng: &mut StdRng| -> IpAddr {
            let bits = rng.random::<u32>() & 0xf00f_0f0f;
            match rng.random_range(0..3) {
                0 => Ipv4Addr::from(bits).into(),
                1 => Ipv4Addr::from(bits).to_ipv6_mapped().into(),
                _ => Ipv6Addr::from(u128::from(bits) << 96 | 7).into(),
            }
        };
        let ban = |_| format!("{}/{}", address(&mut rng).to_canonical(), rng.random_range(10..=32));
        let texts: Vec<String> = (0..60).map(ban).collect();
        let networks: Vec<Network> = texts.iter().map(|text| text.parse().unwrap()).collect();
        let list = List::parse(texts);
        let mut banned = 0;
        for ip in (0..2000).map(|_| address(&mut rng)) {
            let expected = networks.iter().any(|network| network.contains(ip));
            assert_eq!(list.covers(ip, None), expected, "{ip}");
            banned += usize::from(expected);
        }
        assert!((100..1900).contains(&banned), "one answer is hardly tried");
    }
}
