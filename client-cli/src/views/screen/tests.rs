//! The full screen on a buffer: what it shows, and what keys and clicks do.

mod friends;
mod input;
mod looks;
mod stray;
mod telling;
mod tournaments;
mod truth;

use crossterm::event::{Event, KeyCode};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use super::view::View;
use crate::model::Effect;
use crate::model::testing::Rig;

struct Window {
    rig: Rig,
    view: View,
    size: (u16, u16),
}

impl Window {
    fn on(mut rig: Rig) -> Window {
        rig.model.serve_person();
        Window { rig, view: View::new(true), size: (80, 24) }
    }

    /// Lets time pass, and carries out a key that was held back.
    fn pause(&mut self, ms: u64) {
        self.buffer();
        self.rig.pass(ms);
        if let Some(action) = self.view.due(&self.rig.model) {
            self.rig.act(action);
        }
    }

    /// Presses each key on its own, as someone does who reads the screen.
    fn work(&mut self, keys: &str) {
        for key in keys.chars() {
            self.press(&key.to_string());
            self.pause(1000);
        }
    }

    fn buffer(&mut self) -> Buffer {
        for effect in self.rig.effects.extract_if(.., |effect| matches!(effect, Effect::Say(_))) {
            if let Effect::Say(sentence) = effect {
                self.view.say(sentence, self.rig.model.now());
            }
        }
        let is_proposal = |effect: &mut Effect| matches!(effect, Effect::Propose(_));
        for effect in self.rig.effects.extract_if(.., is_proposal) {
            if let Effect::Propose(action) = effect {
                assert_eq!(self.view.propose(&self.rig.model, action), None);
            }
        }
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.size.0, self.size.1));
        self.view.draw(&self.rig.model, &mut buffer);
        buffer
    }

    fn text(&mut self) -> String {
        let buffer = self.buffer();
        let row = |y| {
            let mut row = String::new();
            while row.width() < usize::from(self.size.0) {
                row += buffer[(row.width() as u16, y)].symbol();
            }
            format!("|{}", row.trim_end())
        };
        (0..self.size.1).map(row).collect::<Vec<_>>().join("\n")
    }

    fn send(&mut self, event: Event) {
        self.buffer();
        if let Some(action) = self.view.input(&self.rig.model, event) {
            self.rig.act(action);
        }
    }

    fn press(&mut self, keys: &str) {
        for letter in keys.chars() {
            let code = match letter {
                '\n' => KeyCode::Enter,
                '\t' => KeyCode::Tab,
                '\x1b' => KeyCode::Esc,
                letter => KeyCode::Char(letter),
            };
            self.send(Event::Key(code.into()));
        }
    }
}
