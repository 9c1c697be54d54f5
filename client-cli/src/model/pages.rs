//! Pages that lie over the scene: the leaderboard, a player's games, a replay.

use noughts_protocol::{ClientMessage, History, Leaderboard, Profile};

use super::act::Refused;
use super::{Answer, Effect, LinkState, Model, Query, Replay, Scene, Tone};
use crate::Error;

/// The deepest pile of pages; the bottom one makes way.
const MAX_PAGES: usize = 16;

#[derive(Clone, PartialEq)]
pub(crate) enum Page {
    Leaderboard(Leaderboard),
    Player(PlayerPage),
    Replay(Box<Replay>),
}

#[derive(Clone, PartialEq)]
pub(crate) struct PlayerPage {
    pub profile: Profile,
    pub history: History,
    /// The cursor of each page turned to get here.
    pub trail: Vec<String>,
}

impl Model {
    pub(super) fn fetch(&mut self, query: Query) -> Result<(), Refused> {
        if self.table().is_some() {
            self.check_online()?;
        }
        self.loading = Some(query.clone());
        self.effects.push(Effect::Fetch(query));
        Ok(())
    }

    pub(super) fn answered(&mut self, query: Query, answer: Result<Answer, Error>) {
        let wanted = self.loading.take_if(|wanted| *wanted == query).is_some();
        if let Query::Ending(id) = query {
            let shown = self.table().is_some_and(|table| table.game.game == id);
            return match answer {
                Ok(Answer::Game(game)) if shown => self.advance(game),
                Err(why) if shown => {
                    self.scene = Scene::Lobby;
                    self.say(Tone::News, format!("Your game ended while you were away. {why}"));
                }
                _ => {}
            };
        }
        if !wanted {
            return;
        }
        let shown =
            answer.map_err(|why| why.to_string()).and_then(|answer| self.show(query, answer));
        // With no lobby behind it, a page that fails leaves nothing to show.
        let nothing_else = self.pages.is_empty() && self.link == LinkState::Unused;
        match shown {
            Err(why) if nothing_else => self.fail(why),
            Err(why) => self.say(Tone::Refusal, why),
            Ok(()) => {}
        }
    }

    fn show(&mut self, query: Query, answer: Answer) -> Result<(), Refused> {
        match (query, answer) {
            (Query::Replay { review, .. }, Answer::Game(game)) => self.show_game(&game, review)?,
            (_, Answer::Game(game)) => {
                self.wish_for(ClientMessage::Watch { game: Some(game.game) })
            }
            (Query::Player { trail, .. }, Answer::Player(profile, history)) => {
                self.open(Page::Player(PlayerPage { profile, history, trail }));
            }
            (_, Answer::Leaderboard(leaderboard)) => self.open(Page::Leaderboard(leaderboard)),
            (_, Answer::Player(..)) => {}
        }
        Ok(())
    }

    /// A page replaces one of its own kind, and lies over any other.
    pub(super) fn open(&mut self, page: Page) {
        self.pages.pop_if(|top| std::mem::discriminant(top) == std::mem::discriminant(&page));
        if self.pages.len() == MAX_PAGES {
            self.pages.remove(0);
        }
        self.pages.push(page);
    }

    pub(super) fn turn_page(&mut self, older: bool) -> Result<(), Refused> {
        let Some(Page::Player(page)) = self.pages.last() else {
            return Err("There is no list of games here.".into());
        };
        let mut trail = page.trail.clone();
        if older {
            trail.push(page.history.next.clone().ok_or("These are the oldest games.")?);
        } else {
            trail.pop().ok_or("These are the newest games.")?;
        }
        self.fetch(Query::Player { id: page.profile.id, trail })
    }
}
