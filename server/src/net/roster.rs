//! The open sockets by address and by player, so that a ban wakes only those that it concerns.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Context;

use futures::task::AtomicWaker;
use noughts_protocol::PlayerId;
use parking_lot::Mutex;

use crate::store::Subject;

#[derive(Default)]
pub(super) struct Roster(Mutex<Sockets>);

/// A socket's id makes each key unique.
#[derive(Default)]
struct Sockets {
    by_address: BTreeMap<(IpAddr, u64), Arc<Alert>>,
    by_player: BTreeMap<(PlayerId, u64), Arc<Alert>>,
}

/// Asks one socket to check whether it may stay.
#[derive(Default)]
struct Alert {
    is_raised: AtomicBool,
    task: AtomicWaker,
}

/// One socket's place in the roster, given up on drop.
pub(super) struct RosterEntry<'a> {
    roster: &'a Roster,
    socket: u64,
    ip: IpAddr,
    player: Option<PlayerId>,
    alert: Arc<Alert>,
}

impl Roster {
    pub(super) fn enter(&self, socket: u64, ip: IpAddr) -> RosterEntry<'_> {
        let (ip, alert) = (ip.to_canonical(), Arc::<Alert>::default());
        self.0.lock().by_address.insert((ip, socket), alert.clone());
        RosterEntry { roster: self, socket, ip, player: None, alert }
    }

    pub(super) fn alert(&self, subject: Subject) {
        let sockets = self.0.lock();
        let alerts: Vec<_> = match subject {
            Subject::Player(id) => sockets
                .by_player
                .range((id, 0)..=(id, u64::MAX))
                .map(|(_, alert)| alert.clone())
                .collect(),
            Subject::Address(network) => {
                let (first, last) = network.bounds();
                sockets
                    .by_address
                    .range((first, 0)..=(last, u64::MAX))
                    .map(|(_, alert)| alert.clone())
                    .collect()
            }
        };
        // Waking a task can be a system call, which no newcomer should wait behind.
        drop(sockets);
        alerts.iter().for_each(|alert| alert.raise());
    }

    pub(super) fn players(&self) -> Vec<PlayerId> {
        self.0.lock().by_player.keys().map(|&(player, _)| player).collect()
    }

    pub(super) fn alert_all(&self) {
        self.0.lock().by_address.values().for_each(|alert| alert.raise());
    }
}

impl Alert {
    fn raise(&self) {
        self.is_raised.store(true, Ordering::Release);
        self.task.wake();
    }
}

impl RosterEntry<'_> {
    pub(super) fn ip(&self) -> IpAddr {
        self.ip
    }

    pub(super) fn player(&self) -> Option<PlayerId> {
        self.player
    }

    /// A socket is welcomed once, so its player never changes.
    pub(super) fn name(&mut self, player: PlayerId) {
        let player = *self.player.get_or_insert(player);
        self.roster.0.lock().by_player.insert((player, self.socket), self.alert.clone());
    }

    /// Whether an alert has come since this was last asked. The task is woken by the next.
    pub(super) fn was_alerted(&self, cx: &Context<'_>) -> bool {
        self.alert.task.register(cx.waker());
        self.alert.is_raised.swap(false, Ordering::Acquire)
    }
}

impl Drop for RosterEntry<'_> {
    fn drop(&mut self) {
        let mut sockets = self.roster.0.lock();
        sockets.by_address.remove(&(self.ip, self.socket));
        if let Some(player) = self.player {
            sockets.by_player.remove(&(player, self.socket));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::task::Waker;

    use super::*;

    #[test]
    fn a_ban_calls_only_the_sockets_that_it_concerns() {
        let (roster, eve) = (Roster::default(), PlayerId::from_bits(7));
        let addresses =
            ["10.0.0.0", "::ffff:10.0.0.255", "10.0.1.0", "2001:db8::1", "2001:db8:0:1::"];
        let mut sockets: Vec<_> =
            (0..).zip(addresses).map(|(id, ip)| roster.enter(id, ip.parse().unwrap())).collect();
        for (socket, player) in [(0, eve), (1, PlayerId::from_bits(8)), (4, eve)] {
            sockets[socket].name(player);
        }
        let cx = Context::from_waker(Waker::noop());
        let called = || (0..5).filter(|&at| sockets[at].was_alerted(&cx)).collect::<Vec<_>>();
        for (banned, expected) in [
            ("10.0.0.0/24", &[0, 1][..]),
            ("10.0.1.0", &[2]),
            ("2001:db8::2", &[3]),
            ("::/0", &[3, 4]),
            ("192.0.2.7", &[]),
            (&eve.to_string(), &[0, 4]),
        ] {
            roster.alert(banned.parse().unwrap());
            assert_eq!(called(), expected, "{banned}");
        }
        roster.alert_all();
        assert_eq!(called().len(), 5);

        drop(sockets);
        let left = roster.0.lock();
        assert!(left.by_address.is_empty() && left.by_player.is_empty());
    }
}
