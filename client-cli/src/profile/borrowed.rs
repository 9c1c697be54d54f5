//! A visitor's profile. It lasts one run, and whoever runs the client keeps its token and notes.

use std::sync::{Mutex, PoisonError};

use noughts_protocol::Token;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::{Memory, Profile, SavedPlayer, Settings};

/// What a visitor's player is filed under, whichever of the server's names a link has.
pub(super) const ONLY_SERVER: &str = "here";

pub(super) type Lender = watch::Sender<Option<(Token, String)>>;

pub(crate) struct Borrowed {
    profile: Mutex<Profile>,
    lender: Lender,
}

/// These are stored by the server, so they hold nobody's name. Add only fields that have a default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Notes {
    settings: Settings,
    told_ms: Option<u64>,
    name_asked: bool,
}

impl From<Lender> for Borrowed {
    fn from(lender: Lender) -> Borrowed {
        let mut profile = Profile::default();
        if let Some((token, notes)) = lender.borrow().clone() {
            // Notes that cannot be read cost the visitor only their last choices.
            let Notes { settings, told_ms, name_asked } =
                serde_json::from_str(&notes).unwrap_or_default();
            profile.settings = settings;
            profile.players.push(SavedPlayer {
                server: ONLY_SERVER.into(),
                name: "Visitor".parse().expect("the name is valid, and the welcome replaces it"),
                token,
                refused: false,
                stands_in_for: None,
                memory: Memory { told_ms, name_asked, ..Memory::default() },
            });
        }
        Borrowed { profile: Mutex::new(profile), lender }
    }
}

impl Borrowed {
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Profile) -> T) -> T {
        let profile = &mut *self.profile.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = change(profile);
        let kept = profile.players.iter().find(|saved| !saved.refused).map(|saved| {
            let Memory { told_ms, name_asked, .. } = saved.memory;
            let notes = Notes { settings: profile.settings, told_ms, name_asked };
            (saved.token.clone(), serde_json::to_string(&notes).unwrap_or_default())
        });
        self.lender.send_if_modified(|before| std::mem::replace(before, kept) != *before);
        outcome
    }
}

#[cfg(test)]
#[test]
fn the_notes_of_one_visit_start_the_next() {
    let token = Token::new(noughts_protocol::PlayerId::from_bits(1), [2, 3]);
    let lender = Lender::new(Some((token, r#"{"told_ms":7,"later":1}"#.into())));
    Borrowed::from(lender.clone()).change(|profile| profile.settings.bell = false);
    let next = Borrowed::from(lender).change(|profile| profile.clone());
    assert_eq!((next.settings.bell, next.players[0].memory.told_ms), (false, Some(7)));
}

#[cfg(test)]
#[test]
fn notes_as_they_are_stored_keep_each_choice() {
    let settings =
        r#"{"variant":"ultimate","clock":null,"level":"hard","bell":false,"rows_up":true}"#;
    let stored = format!(r#"{{"settings":{settings},"told_ms":7,"name_asked":true}}"#);
    let token = Token::new(noughts_protocol::PlayerId::from_bits(1), [2, 3]);
    let lender = Lender::new(Some((token, stored.clone())));
    Borrowed::from(lender.clone()).change(|profile| assert!(profile.settings.rows_up));
    assert_eq!(lender.borrow().as_ref().unwrap().1, stored);
}
