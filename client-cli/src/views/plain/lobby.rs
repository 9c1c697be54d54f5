//! The lobby as numbered lines.

use super::aloud;
use super::voice::Voice;
use crate::model::{Action, Item, Model};
use crate::words;

/// The lines on show. A number is never reused, so a late choice cannot go astray.
#[derive(Default)]
pub(super) struct List {
    choices: Vec<(usize, Action)>,
    last_number: usize,
}

impl List {
    pub(super) fn choices(&self) -> &[(usize, Action)] {
        &self.choices
    }

    /// The whole lobby if the reader comes to it `fresh`, and otherwise the lines that came or went.
    pub(super) fn news(&mut self, model: &Model, fresh: bool, voice: Voice) -> Vec<String> {
        let before = std::mem::take(&mut self.choices);
        let (own, listed): (Vec<_>, Vec<_>) = model.items().into_iter().partition(Item::is_own);
        let mut lines = Vec::new();
        let online = model.listing().map_or(0, |lobby| lobby.online);
        let headings = [
            (!own.is_empty()).then(|| "\nYour games:".to_owned()),
            Some(format!("\nLobby: {} online.", words::count(online, "player"))),
        ];
        let has_games = !model.agenda().is_empty();
        for (heading, items) in headings.into_iter().zip([own, listed]) {
            lines.extend(heading.filter(|_| fresh));
            for Item { verb, terms, who, seats, details, action, .. } in items {
                let known = before.iter().find(|(_, listed)| *listed == action);
                self.last_number += usize::from(known.is_none());
                let number = known.map_or(self.last_number, |(number, _)| *number);
                if fresh || known.is_none() {
                    let details = details
                        .filter(|_| voice.is_personal())
                        .map(|details| format!(" ({details})"));
                    let terms = voice.terms(&terms);
                    let who = if voice.spoken { aloud::with_seats(who, &seats) } else { who };
                    let gap = if voice.spoken { "  " } else { " " };
                    lines.push(format!(
                        "{number:>3}  {verb:<5}  {terms:<13}{gap}{who}{}",
                        details.unwrap_or_default()
                    ));
                }
                self.choices.push((number, action));
            }
        }
        if fresh {
            lines.extend(model.listing().and_then(|listing| words::unread(listing.unread)));
            lines.push(
                "Type `play` for a quick match, `bot`, `open`, `invite`, `who`, or a line's number."
                    .into(),
            );
            lines.extend(match model.due_elsewhere() {
                0 => has_games.then(|| "`resume` goes back to your game.".into()),
                _ => Some("`next` goes to the next game that needs you.".into()),
            });
        } else {
            let gone = before.iter().filter(|item| !self.choices.contains(item));
            lines.extend(gone.map(|(number, _)| format!("{number:>3}  is no longer listed")));
        }
        lines
    }
}
