//! The lobby's lists as entries that either view can show and choose.

use super::{Action, Model};
use crate::{Pasted, Play, Ticket, words};

pub(crate) struct Entry {
    /// `play`, `join` or `watch`.
    pub verb: &'static str,
    pub terms: String,
    pub who: String,
    pub action: Action,
}

impl Model {
    /// Seeks, then open games, then games in play.
    pub(crate) fn entries(&self) -> Vec<Entry> {
        let Some(lobby) = &self.lobby else { return Vec::new() };
        let seeks = lobby.seeks.iter().map(|seek| Entry {
            verb: "play",
            terms: words::terms(seek.variant, seek.clock),
            who: format!("{} seeking a quick match", words::count(seek.count, "player")),
            action: Action::Play(Play {
                variant: seek.variant,
                clock: seek.clock,
                ..Play::default()
            }),
        });
        let own = self.parked.as_ref().map(|game| game.game);
        let listed = lobby.open.iter().map(|game| (game, true));
        let listed = listed.chain(lobby.live.iter().map(|game| (game, false)));
        let games = listed.filter(|(game, _)| Some(game.game) != own).map(|(game, open)| {
            let pasted = Pasted { address: None, ticket: Ticket::Game(game.game) };
            let (terms, who) =
                (words::terms(game.variant, game.clock), words::listed_players(game));
            let (verb, who, action) = match (open, game.watchers) {
                (true, _) => ("join", format!("{who} is waiting"), Action::Join(pasted)),
                (false, 0) => ("watch", who, Action::Watch(Some(pasted))),
                (false, count) => {
                    ("watch", format!("{who}, {count} watching"), Action::Watch(Some(pasted)))
                }
            };
            Entry { verb, terms, who, action }
        });
        seeks.chain(games).collect()
    }
}
