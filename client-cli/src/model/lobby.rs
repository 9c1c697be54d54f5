//! The subscription to the lobby, and its lists as items that either view can show and choose.

use noughts_protocol::{ClientMessage, GameId, TournamentId};
use noughts_rules::Mark;

use super::cue::Cues;
use super::event::Action;
use super::facts::{Facts, LinkState};
use crate::wire::{ListedTournament, Listing, Request, Seat};
use crate::{Pasted, Ticket, words};

#[derive(Default)]
pub(super) struct Lobby {
    subscribed: bool,
    /// Absent until the server has sent it.
    listing: Option<Listing>,
    /// The server will not send it.
    refused: bool,
}

pub(crate) struct Item {
    /// `play`, `join` or `watch`; for a game of the player's own, what it needs.
    pub verb: &'static str,
    pub terms: String,
    pub who: String,
    /// The players whom `who` names with their ratings.
    pub(crate) seats: Vec<Seat>,
    /// What else one should know before choosing it.
    pub details: Option<String>,
    pub action: Action,
    pub(super) is_own: bool,
}

impl Item {
    pub(crate) fn is_own(&self) -> bool {
        self.is_own
    }

    pub(super) fn of_tournament(listed: &ListedTournament, is_own: bool) -> Item {
        let pasted = Pasted::here(Ticket::Tournament(listed.id));
        let (verb, action) = match (is_own, listed.takes_newcomers()) {
            (true, _) => ("view", Action::Watch(Some(pasted))),
            (false, true) => ("enter", Action::Join(pasted)),
            (false, false) => ("watch", Action::Watch(Some(pasted))),
        };
        let stage = if listed.is_waiting() { "not begun" } else { "under way" };
        let entrants = words::count(listed.entrants, "entrant");
        Item {
            verb,
            terms: words::tournament_terms(listed),
            who: format!("{}, {entrants}, {stage}", words::quoted(&listed.name)),
            seats: Vec::new(),
            details: None,
            action,
            is_own,
        }
    }
}

impl Lobby {
    pub(super) fn listing(&self) -> Option<&Listing> {
        self.listing.as_ref()
    }

    pub(super) fn is_settled(&self) -> bool {
        !self.subscribed || self.refused || self.listing.is_some()
    }

    /// Subscribes only while something on screen depends on it, and is about to stay there.
    pub(super) fn follow(&mut self, wanted: bool, facts: Facts, out: &mut Cues) {
        if facts.link == LinkState::Up && !facts.arriving && wanted != self.subscribed {
            (self.subscribed, self.listing, self.refused) = (wanted, None, false);
            out.ask(ClientMessage::Lobby { on: wanted });
        }
    }

    pub(super) fn receive(&mut self, listing: Listing) {
        self.listing = self.subscribed.then_some(listing);
    }

    pub(super) fn refused(&mut self, request: &Request) {
        self.refused |= matches!(request, Request::Plain(ClientMessage::Lobby { .. }));
    }

    pub(super) fn dropped(&mut self) {
        self.subscribed = false;
    }

    /// The public tournaments, without the player's `own`.
    pub(super) fn tournaments(&self, own: &[TournamentId]) -> Vec<Item> {
        let listed = self.listing.iter().flat_map(|listing| &listing.tournaments);
        listed.filter(|it| !own.contains(&it.id)).map(|it| Item::of_tournament(it, false)).collect()
    }

    /// Seeks, then open games, then games in play, without the player's `own`.
    pub(super) fn items(&self, own: &[GameId]) -> Vec<Item> {
        let Some(listing) = &self.listing else { return Vec::new() };
        let seeks = listing.seeks.iter().map(|(terms, count)| Item {
            verb: "play",
            terms: words::terms(terms),
            who: format!("{} seeking a quick match", words::count(*count, "player")),
            seats: Vec::new(),
            details: Some("marks by lot, rated".into()),
            action: Action::Seek(terms.clone()),
            is_own: false,
        });
        let listed = listing.open.iter().map(|game| (game, true));
        let listed = listed.chain(listing.live.iter().map(|game| (game, false)));
        let games = listed.filter(|(game, _)| !own.contains(&game.game)).map(|(game, open)| {
            let pasted = Pasted::here(Ticket::Game(game.game));
            let who = words::listed_players(game);
            let (verb, who, action) = match (open, game.watchers) {
                (true, _) => ("join", format!("{who} is waiting"), Action::Join(pasted)),
                (false, 0) => ("watch", who, Action::Watch(Some(pasted))),
                (false, count) => {
                    ("watch", format!("{who}, {count} watching"), Action::Watch(Some(pasted)))
                }
            };
            let free = if game.x.is_none() { Mark::X } else { Mark::O };
            let details =
                open.then(|| words::seating(free, &game.terms, game.stakes, game.starter));
            Item {
                verb,
                terms: words::short_terms(&game.terms, game.stakes),
                who,
                seats: [&game.x, &game.o].into_iter().flatten().cloned().collect(),
                details,
                action,
                is_own: false,
            }
        });
        seeks.chain(games).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::samples::{asked, facts, id};
    use crate::wire::Message;

    #[test]
    fn it_subscribes_once_a_socket_and_not_on_the_way_to_a_game() {
        let (mut lobby, out) = (Lobby::default(), &mut Cues::default());
        lobby.follow(true, Facts { arriving: true, ..facts() }, out);
        assert!(asked(out).is_empty());
        for _ in 0..2 {
            lobby.follow(true, facts(), out);
            lobby.follow(true, facts(), out);
            assert_eq!(asked(out), [json!({"type": "lobby", "on": true})]);
            lobby.dropped();
        }
    }

    #[test]
    fn a_refused_list_is_neither_awaited_nor_taken_for_empty() {
        let mut lobby = Lobby::default();
        lobby.follow(true, facts(), &mut Cues::default());
        lobby.refused(&ClientMessage::Lobby { on: true }.into());
        assert!(lobby.is_settled() && lobby.listing().is_none());
    }

    #[test]
    fn the_players_own_games_are_not_offered() {
        let game = |number, variant| json!({"game": id(number), "variant": variant});
        let frame = json!({"type": "lobby", "open": [game(1, "misere")], "live": [game(2, "hex")]});
        let Message::Lobby(listing) = Message::parse(&frame.to_string()) else { panic!() };
        let mut lobby = Lobby::default();
        lobby.follow(true, facts(), &mut Cues::default());
        assert!(!lobby.is_settled());
        lobby.receive(listing);
        let items = lobby.items(&[id(1)]);
        let items: Vec<_> = items.iter().map(|item| (item.verb, &*item.terms)).collect();
        assert_eq!(items, [("watch", "hex")]);
    }
}
