//! How a friend reaches the game: the invitation, and the way back when the host's address moves.

use noughts_protocol::{GameId, Invite, Name};

use super::cue::Cues;
use super::event::Tone;
use super::recent::Recent;
use crate::printable::printable;
use crate::wire::Game;
use crate::words::new_address;
use crate::{Address, Update};

const LOOPBACK: &str =
    "This link works on this computer only. For a friend somewhere else, run `noughts host`.";

#[derive(Default)]
pub(super) struct Hosting {
    /// Each game's code, and the link that the server made for it.
    invites: Recent<(GameId, Invite, String)>,
    /// The host's latest word on the invite link.
    link: Option<Update>,
    /// The host's address has changed since the opponent was last seen.
    stranded: bool,
}

/// How a friend can take the empty seat.
#[derive(Clone, PartialEq)]
pub(crate) struct Invitation {
    pub code: Invite,
    pub link: Option<String>,
    pub advice: Option<String>,
}

impl Hosting {
    pub(super) fn created(&mut self, game: GameId, invite: Invite, url: String) {
        self.invites.push((game, invite, url));
    }

    pub(super) fn hear(&mut self, update: Update, out: &mut Cues) {
        match &update {
            Update::Notice(text) => return out.say(Tone::News, text),
            Update::Link { base, moved: true, .. } => {
                self.stranded = true;
                out.say(Tone::News, new_address(base));
            }
            Update::Link { .. } | Update::NoLink(_) => {}
        }
        self.link = Some(update);
    }

    pub(super) fn opponent_here(&mut self) {
        self.stranded = false;
    }

    pub(super) fn is_hosting(&self) -> bool {
        self.link.is_some()
    }

    pub(super) fn invitation(&self, game: &Game) -> Option<Invitation> {
        let (_, code, url) =
            self.invites.iter().rfind(|(id, ..)| *id == game.game && game.is_waiting())?;
        let (link, advice) = match &self.link {
            Some(Update::NoLink(why)) => (None, Some(why.clone())),
            Some(Update::Link { base, advice, .. }) => {
                (Some(format!("{}/join/{code}", base.trim_end_matches('/'))), Some(advice.clone()))
            }
            Some(Update::Notice(_)) | None => {
                let local = url.parse::<Address>().is_ok_and(|address| address.is_loopback());
                (Some(url.clone()), local.then(|| LOOPBACK.to_owned()))
            }
        };
        Some(Invitation { code: *code, link, advice })
    }

    /// Where the hosted game has moved to, while the opponent has yet to follow.
    pub(super) fn new_address(&self) -> Option<&str> {
        let Some(Update::Link { base, .. }) = &self.link else { return None };
        self.stranded.then_some(base)
    }

    /// What keeps an absent opponent from a hosted game, where the cause is on the host's side.
    pub(super) fn obstacle(&self, absent: &Name) -> Option<String> {
        if let Some(Update::NoLink(why)) = &self.link {
            return Some(printable(why));
        }
        // Browsers and clients keep a key for each address, so the friend is a stranger there.
        self.new_address().map(|_| format!("{absent} must bring their key to the new address."))
    }
}

#[cfg(test)]
#[test]
fn each_game_keeps_its_invite_and_a_move_is_an_obstacle_until_the_opponent_is_back() {
    use super::samples::{classic, id, read};

    let (mut hosting, bob) = (Hosting::default(), "Bob".parse().unwrap());
    hosting.created(id(1), "K7M2QX9A".parse().unwrap(), "https://a.example/1".into());
    hosting.created(id(2), "22222222".parse().unwrap(), "https://a.example/2".into());
    let waiting = read(classic(1, "", serde_json::json!({"status": "waiting"})));
    assert_eq!(hosting.invitation(&waiting).unwrap().link.unwrap(), "https://a.example/1");
    let moved =
        Update::Link { base: "https://b.example".into(), advice: String::new(), moved: true };
    hosting.hear(moved, &mut Cues::default());
    assert_eq!(hosting.obstacle(&bob).unwrap(), "Bob must bring their key to the new address.");
    hosting.opponent_here();
    assert_eq!(hosting.obstacle(&bob), None);
}
