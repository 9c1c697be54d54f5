//! How the player likes things: the stored settings, and what holds for this run only.

use super::cue::Cues;
use super::event::{Effect, Tone};
use crate::profile::Settings;

pub(super) struct Preferences {
    settings: Settings,
    muted: bool,
    paced: bool,
    personal: bool,
    /// The server that runs this client for a visitor, who gets its links in place of files.
    pub visited: Option<crate::Address>,
    /// The server whose pages are read, with or without a link to it.
    pub reads: Option<crate::Address>,
}

impl Preferences {
    pub(super) fn new(settings: Settings) -> Preferences {
        Preferences {
            settings,
            muted: false,
            paced: false,
            personal: false,
            visited: None,
            reads: None,
        }
    }

    /// For another server, whose people have not been muted.
    pub(super) fn afresh(&self) -> Preferences {
        Preferences { muted: false, visited: self.visited.clone(), reads: None, ..*self }
    }

    pub(super) fn settings(&self) -> Settings {
        self.settings
    }

    pub(super) fn is_muted(&self) -> bool {
        self.muted
    }

    pub(super) fn is_paced(&self) -> bool {
        self.paced
    }

    pub(super) fn is_personal(&self) -> bool {
        self.personal
    }

    pub(super) fn serve_person(&mut self) {
        self.personal = true;
    }

    pub(super) fn pace(&mut self) {
        self.paced = true;
    }

    pub(super) fn configure(&mut self, settings: Settings, out: &mut Cues) {
        self.settings = settings;
        out.effect(Effect::Remember(settings));
    }

    pub(super) fn toggle_bell(&mut self, out: &mut Cues) {
        let bell = !self.settings.bell;
        out.say(Tone::News, if bell { "The bell is on." } else { "The bell is off." });
        self.configure(Settings { bell, ..self.settings }, out);
    }

    pub(super) fn count_rows(&mut self, rows_up: bool, out: &mut Cues) {
        out.say(
            Tone::News,
            format!("Rows are counted from the {}.", if rows_up { "bottom" } else { "top" }),
        );
        self.configure(Settings { rows_up, ..self.settings }, out);
    }

    pub(super) fn toggle_mute(&mut self, out: &mut Cues) {
        self.muted = !self.muted;
        out.say(Tone::News, if self.muted { "Chat is muted." } else { "Chat is on." });
    }

    pub(super) fn unmute(&mut self) {
        self.muted = false;
    }

    pub(super) fn ring(&self, out: &mut Cues) {
        if self.settings.bell {
            out.effect(Effect::Bell);
        }
    }
}

#[cfg(test)]
#[test]
fn a_bell_that_is_turned_off_stays_silent_and_is_remembered() {
    use super::cue::Cue;

    let (mut preferences, out) = (Preferences::new(Settings::default()), &mut Cues::default());
    preferences.ring(out);
    assert_eq!(out.take(), [Cue::Do(Effect::Bell)]);
    preferences.toggle_bell(out);
    preferences.ring(out);
    let quiet = Settings { bell: false, ..Settings::default() };
    assert_eq!(out.take().last(), Some(&Cue::Do(Effect::Remember(quiet))));
}
