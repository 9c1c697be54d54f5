//! The tables that are not on screen. Each keeps its clocks, its chat and its pending move.

use noughts_protocol::GameId;

use super::agenda::{self, Standing};
use super::cue::{Cue, Cues};
use super::event::Tone;
use super::facts::Facts;
use super::role::Role;
use super::table::Table;
use crate::wire::{ChatLine, Game, Presence, Terms};
use crate::words;

/// The most finished games that are kept. The server limits the unfinished ones.
const MAX_FINISHED: usize = 32;

/// The one that was put aside last comes last.
#[derive(Default)]
pub(super) struct Aside(Vec<Table>);

impl Aside {
    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &Table> {
        self.0.iter()
    }

    pub(super) fn get(&self, game: GameId) -> Option<&Table> {
        self.0.iter().find(|table| table.game().game == game)
    }

    fn get_mut(&mut self, game: GameId) -> Option<&mut Table> {
        self.0.iter_mut().find(|table| table.game().game == game)
    }

    /// The bot's game in play, where it stood in for a person on these terms.
    pub(super) fn stand_in(&self, terms: &Terms) -> Option<GameId> {
        let mut games = self.iter().filter(|table| table.is_stand_in()).map(Table::game);
        games.find(|game| game.is_playing() && game.terms() == *terms).map(|game| game.game)
    }

    pub(super) fn take(&mut self, game: GameId) -> Option<Table> {
        self.0.extract_if(.., |table| table.game().game == game).next()
    }

    pub(super) fn put(&mut self, table: Table) {
        self.0.push(table);
        let is_over = |table: &Table| table.game().is_over();
        if self.0.iter().filter(|table| is_over(table)).count() > MAX_FINISHED {
            self.0.iter().position(is_over).map(|oldest| self.0.remove(oldest));
        }
    }

    pub(super) fn retain(&mut self, stays: impl Fn(&Table) -> bool) {
        self.0.retain(stays);
    }

    /// Works on each table, and lets through its requests but nothing meant for the screen.
    pub(super) fn each(&mut self, out: &mut Cues, mut work: impl FnMut(&mut Table, &mut Cues)) {
        let cues = &mut Cues::default();
        self.0.iter_mut().for_each(|table| work(table, cues));
        let requests = cues.take().into_iter().filter(|cue| matches!(cue, Cue::Ask(_)));
        requests.for_each(|request| out.push(request));
    }

    /// Takes in a state, and gives the sentence that calls the player to it, if one is due.
    pub(super) fn file(&mut self, game: Box<Game>, facts: Facts) -> Result<Option<String>, String> {
        let (id, before) = (game.game, self.get(game.game).map(|it| Standing::of(it, facts.now)));
        if let Some(table) = self.get_mut(id) {
            table.advance_unseen(game, facts);
        } else {
            let role = Role::of(&game, facts);
            let mut table = Table::new(game, role, facts)?;
            if table.is_new_to_player() && !facts.starting {
                table.mark_unread();
            }
            self.put(table);
        }
        Ok(self.get(id).and_then(|table| {
            agenda::call(before.as_ref(), table, &table.other_name_among(self.iter()), facts.now)
        }))
    }

    /// Brings back games from the player's history, the latest first, and tells of those that are
    /// news in one sentence.
    pub(super) fn recall(&mut self, games: Vec<(Game, bool)>, facts: Facts, out: &mut Cues) {
        let mut endings = Vec::new();
        for (game, news) in games.into_iter().rev().map(|(game, news)| (Box::new(game), news)) {
            if self.get(game.game).is_some() {
                self.file(game, facts).into_iter().flatten().for_each(|call| out.call(call));
            } else if let Ok(table) = Table::recalled(game, news, facts) {
                let result = table.result();
                endings.extend(news.then(|| (table.other_name(), result)));
                self.put(table);
            }
        }
        let news = match &endings[..] {
            [] => return,
            [(name, result)] => {
                format!("Your game with {name} ended while you were away. {result}")
            }
            all => format!("{} of your games ended while you were away.", all.len()),
        };
        out.say(Tone::Call, news);
    }

    pub(super) fn hear_presence(&mut self, presence: &Presence) {
        if let Some(table) = self.get_mut(presence.game) {
            table.hear_presence(presence, &mut Cues::default());
        }
    }

    /// Keeps a line with its game, and gives a notice of it if it is a new one of the opponent's.
    pub(super) fn hear_chat(
        &mut self,
        game: GameId,
        line: &ChatLine,
        facts: Facts,
    ) -> Option<String> {
        let table = self.get_mut(game)?;
        let is_news = table.hear_chat(line, facts, &mut Cues::default()) && table.has_unread_chat();
        let place = if facts.shown.is_some() { "another game" } else { "your game" };
        // Other news may follow on the same row, so a person is shown where the words end.
        let text = if facts.personal { words::quoted(line.text()) } else { line.text().into() };
        is_news.then(|| format!("{} says in {place}: {text}", table.other_name()))
    }

    /// Says what became of a challenge, whose last state has come already.
    pub(super) fn tell_of_challenge(&self, game: GameId, declined: bool, out: &mut Cues) {
        let Some(table) = self.get(game).filter(|table| table.game().challenged.is_some()) else {
            return;
        };
        let name = table.other_name();
        match (table.role(), declined) {
            (Role::Challenged, true) => {
                out.say(Tone::News, format!("You declined to play {name}."))
            }
            (Role::Challenged, false) => {
                out.say(Tone::News, format!("The challenge from {name} no longer stands."));
            }
            (_, true) => out.say(Tone::News, format!("{name} declined your challenge.")),
            (_, false) => {}
        }
    }
}
