//! How a friend reaches the game: the invitation, and the way back when the host's address moves.

use noughts_protocol::{Attendance, Invite, Seat};

use super::{Model, Tone};
use crate::printable::printable;
use crate::words::new_address;
use crate::{Address, Update};

const LOOPBACK: &str =
    "This link works on this computer only. For a friend somewhere else, run `noughts host`.";

/// How a friend can take the empty seat.
#[derive(Clone, PartialEq)]
pub(crate) struct Invitation {
    pub code: Invite,
    pub link: Option<String>,
    pub advice: Option<String>,
}

impl Model {
    pub(super) fn hear_host(&mut self, update: Update) {
        match &update {
            Update::Notice(text) => return self.say(Tone::News, text),
            Update::Link { base, moved: true, .. } => {
                self.stranded = true;
                self.say(Tone::News, new_address(base));
            }
            Update::Link { .. } | Update::NoLink(_) => {}
        }
        self.host_link = Some(update);
    }

    /// Whether the server ends with this client, and others reach it by a link.
    pub(crate) fn is_hosting(&self) -> bool {
        self.host_link.is_some()
    }

    pub(crate) fn invitation(&self) -> Option<Invitation> {
        let table = self.table().filter(|table| table.is_waiting())?;
        let (_, code, url) = self.invite.as_ref().filter(|(game, ..)| *game == table.game.game)?;
        let (link, advice) = match &self.host_link {
            Some(Update::NoLink(why)) => (None, Some(why.clone())),
            Some(Update::Link { base, advice, .. }) => {
                (Some(format!("{}/join/{code}", base.trim_end_matches('/'))), Some(advice.clone()))
            }
            _ => {
                let local = url.parse::<Address>().is_ok_and(|address| address.is_loopback());
                (Some(printable(url)), local.then(|| LOOPBACK.to_owned()))
            }
        };
        Some(Invitation { code: *code, link, advice })
    }

    /// Where the hosted game has moved to, while the opponent has yet to follow.
    pub(crate) fn new_address(&self) -> Option<&str> {
        self.absent_opponent()?;
        match self.host_link.as_ref()? {
            Update::Link { base, .. } if self.stranded => Some(base),
            _ => None,
        }
    }

    /// What keeps an absent opponent from a hosted game, where the cause is on the host's side.
    pub(crate) fn obstacle(&self) -> Option<String> {
        let name = &self.absent_opponent()?.name;
        if let Some(Update::NoLink(why)) = &self.host_link {
            return Some(printable(why));
        }
        // Browsers and clients keep a key for each address, so the friend is a stranger there.
        self.new_address().map(|_| format!("{name} must bring their key to the new address."))
    }

    fn absent_opponent(&self) -> Option<&Seat> {
        let table = self.table().filter(|table| table.is_binding())?;
        let attendance = table.attendance(table.mark()?.other())?;
        table.opponent().filter(|_| attendance != Attendance::Here)
    }
}
