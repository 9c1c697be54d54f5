//! Pages that lie over the scene: the leaderboard, people, a player's games, a replay, a link, results.

use std::path::PathBuf;

use noughts_protocol::ClientMessage;
use noughts_rules::{Position, Record};

use super::cue::{Cue, Cues};
use super::event::{Action, Answer, Effect, Query, Refused, Tone, Verdicts};
use super::exhibit::Exhibit;
use super::facts::{Facts, LinkState};
use super::hosting::SignInLink;
use super::people::Roster;
use super::replay::Replay;
use super::results::{Results, Sheet};
use super::shelf::Shelf;
use super::study::{Finding, Inquiry, Probe};
use crate::wire::{History, Leaderboard, Profile, Versus};
use crate::{Error, Spot, Ticket};

/// The deepest pile of pages; the bottom one makes way.
const MAX_PAGES: usize = 16;

#[derive(Default)]
pub(super) struct Pages {
    /// The one on top comes last.
    pile: Vec<Page>,
    /// The page being fetched.
    loading: Option<Query>,
    /// Where the next replay opens.
    spot: Option<Spot>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Page {
    Leaderboard(Leaderboard),
    Player(PlayerPage),
    Replay(Box<Replay>),
    People(Roster),
    Link(SignInLink),
    Results(Results),
    Shelf(Shelf),
}

#[derive(Clone, PartialEq)]
pub(crate) struct PlayerPage {
    pub profile: Profile,
    pub history: History,
    /// The user's record against them.
    pub versus: Option<Versus>,
    /// The cursor of each page turned to get here.
    pub trail: Vec<String>,
}

impl Pages {
    pub(super) fn pile(&self) -> &[Page] {
        &self.pile
    }

    pub(super) fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    pub(super) fn is_settled(&self) -> bool {
        let judging = matches!(self.pile.last(), Some(Page::Replay(replay)) if replay.is_judging() || replay.study().is_some_and(|study| study.is_busy()));
        !self.is_loading() && !judging
    }

    pub(super) fn uncover(&mut self) {
        self.pile.clear();
    }

    /// Closes every page, and forgets the one on its way.
    pub(super) fn close(&mut self) {
        *self = Pages::default();
    }

    pub(super) fn back(&mut self, facts: Facts, out: &mut Cues) {
        self.spot = None;
        // An analysis board has no game to go back to.
        if let (Some(Page::Replay(replay)), None) = (self.pile.last_mut(), &self.loading)
            && replay.study().is_some()
            && replay.length() > 0
        {
            return replay.step(replay.ply());
        }
        let had_page = self.loading.take().is_some() || self.pile.pop().is_some();
        let nothing_left = !had_page || (self.pile.is_empty() && facts.shown.is_none());
        match facts.link {
            LinkState::Unused if nothing_left => out.effect(Effect::Exit(Ok(()))),
            LinkState::Up | LinkState::Down { .. } if !had_page => out.push(Cue::LeaveScene),
            LinkState::Unused | LinkState::Up | LinkState::Down { .. } => {}
        }
    }

    pub(super) fn fetch(
        &mut self,
        query: Query,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        if facts.shown.is_some() {
            facts.check_online()?;
        }
        self.loading = Some(query.clone());
        out.effect(Effect::Fetch(query));
        Ok(())
    }

    pub(super) fn answered(
        &mut self,
        query: Query,
        answer: Result<Answer, Error>,
        facts: Facts,
        out: &mut Cues,
    ) {
        let wanted = self.loading.take_if(|wanted| *wanted == query).is_some();
        let shown = match (query, answer) {
            (Query::Ending(id), Ok(Answer::Game(game))) => {
                return out.push(Cue::Ended(id, Ok(game)));
            }
            (Query::Ending(id), Err(why)) => return out.push(Cue::Ended(id, Err(why))),
            _ if !wanted => return,
            (Query::Latest(_), Ok(Answer::Game(game)))
                if game.is_over() || facts.link == LinkState::Unused =>
            {
                Exhibit::of_game(&game, false).and_then(|exhibit| self.replay(exhibit, false, out))
            }
            (Query::Latest(_), Ok(Answer::Game(game))) => {
                let is_own = facts.mark_in(&game).is_some();
                return out.push(Cue::Act(if is_own {
                    Action::Open(game.game)
                } else {
                    Action::watch(Ticket::Game(game.game))
                }));
            }
            (query, Ok(answer)) => self.show(query, answer, out),
            (_, Err(why)) => Err(why.to_string()),
        };
        self.spot = None;
        // With no lobby behind it, a page that fails leaves nothing to show.
        let nothing_else = self.pile.is_empty() && facts.link == LinkState::Unused;
        match shown {
            Err(why) if nothing_else => out.fail(why),
            Err(why) => out.say(Tone::Refusal, why),
            Ok(()) => {}
        }
    }

    pub(super) fn turn(
        &mut self,
        older: bool,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        let Some(Page::Player(page)) = self.pile.last() else {
            return Err("There is no list of games here.".into());
        };
        let mut trail = page.trail.clone();
        if older {
            trail.push(page.history.next.clone().ok_or("These are the oldest games.")?);
        } else {
            trail.pop().ok_or("These are the newest games.")?;
        }
        self.fetch(Query::Player { id: page.profile.id.clone(), trail }, facts, out)
    }

    pub(super) fn replay(
        &mut self,
        exhibit: Exhibit,
        review: bool,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        let mut replay = Replay::new(exhibit)?;
        if review {
            replay.judge(out)?;
        }
        self.spot.take().map_or(Ok(()), |spot| replay.go_to(spot, out))?;
        self.open(Page::Replay(Box::new(replay)));
        Ok(())
    }

    /// `then` opens the game. Without it the board is empty.
    pub(super) fn analyse(
        &mut self,
        spot: Spot,
        then: Option<Box<Action>>,
        table: Result<Exhibit, Refused>,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        if table.is_ok_and(|game| game.is_contested()) {
            return Err("There is no analysis beside a game in play between people.".into());
        }
        let empty = Action::Show {
            record: Box::new(Record::new(Position::new(spot.variant))),
            review: false,
        };
        self.spot = Some(spot);
        out.push(Cue::Act(then.map_or(empty, |then| *then)));
        Ok(())
    }

    /// Explores the game being replayed, or else the one on the `table`.
    pub(super) fn probe(
        &mut self,
        probe: Probe,
        table: Result<Exhibit, Refused>,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        if let Some(Page::Replay(replay)) = self.pile.last_mut() {
            return replay.probe(probe, out);
        }
        let mut replay = Replay::new(table?)?;
        replay.step(replay.length());
        replay.probe(probe, out)?;
        self.open(Page::Replay(Box::new(replay)));
        Ok(())
    }

    pub(super) fn examined(&mut self, inquiry: &Inquiry, finding: Finding, out: &mut Cues) {
        if let Some(replay) = self.replays().next_back() {
            replay.examined(inquiry, finding, out);
        }
    }

    pub(super) fn unshelve(&mut self, index: usize, out: &mut Cues) -> Result<(), Refused> {
        let Some(Page::Shelf(shelf)) = self.pile.last() else {
            return Err("No file of games is open.".into());
        };
        let exhibit = Exhibit::of_record(shelf.game(index)?);
        let review = shelf.review && exhibit.can_be_judged();
        self.replay(exhibit, review, out)
    }

    pub(super) fn number_rows(&mut self, rows_up: bool) {
        self.replays().for_each(|replay| replay.number_rows(rows_up));
    }

    fn replays(&mut self) -> impl DoubleEndedIterator<Item = &mut Replay> {
        self.pile.iter_mut().filter_map(|page| {
            if let Page::Replay(replay) = page { Some(&mut **replay) } else { None }
        })
    }

    /// Judges the game being replayed, or else the one on the `table`.
    pub(super) fn review(
        &mut self,
        table: Result<Exhibit, Refused>,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        match self.pile.last_mut() {
            Some(Page::Replay(replay)) => replay.judge(out),
            Some(_) | None => self.replay(table?, true, out),
        }
    }

    /// Looks for the last rematch of the game being replayed, or else of the one on the `table`.
    pub(super) fn latest(
        &mut self,
        table: Result<Exhibit, Refused>,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        let next = match self.pile.last() {
            Some(Page::Replay(replay)) => replay.exhibit().next(),
            Some(_) | None => table?.next(),
        };
        self.fetch(Query::Latest(next.ok_or("No game has followed this one.")?), facts, out)
    }

    pub(super) fn judged(&mut self, game: &Position, verdicts: Verdicts, out: &mut Cues) {
        if let Some(replay) = self.replays().rfind(|replay| replay.awaits(game)) {
            replay.judged(verdicts, out);
        }
    }

    pub(super) fn step(&mut self, ply: usize) -> Result<(), Refused> {
        let Some(Page::Replay(replay)) = self.pile.last_mut() else {
            return Err("No game is being replayed.".into());
        };
        replay.step(ply);
        Ok(())
    }

    pub(super) fn turn_to(&mut self, sheet: Sheet) -> Result<(), Refused> {
        let Some(Page::Results(results)) = self.pile.last_mut() else {
            return Err("No results are on show.".into());
        };
        if sheet == Sheet::Cross && !results.tournament().listed.is_round_robin() {
            return Err("Only a round robin has a cross table.".into());
        }
        results.sheet = sheet;
        Ok(())
    }

    /// Saves the game being replayed, or with no page open the one on the `table`.
    pub(super) fn save(
        &self,
        name: Option<PathBuf>,
        ending: &str,
        table: Result<Exhibit, Refused>,
        visited: Option<&crate::Address>,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        let exhibit = match (self.pile.last(), &table) {
            (Some(Page::Replay(replay)), _) => replay.exhibit(),
            (None, Ok(exhibit)) => exhibit,
            (Some(_), _) | (None, Err(_)) => {
                return Err("There is no game here to save.".into());
            }
        };
        if let Some((server, id)) = visited.zip(exhibit.id()) {
            return Err(crate::words::download(server, &format!("games/{id}.{ending}")));
        }
        let name = name.unwrap_or_else(|| exhibit.file_name(ending).into());
        let mut record = exhibit.record()?;
        // On an analysis board the line is all there is to save.
        if let (Some(Page::Replay(replay)), true) =
            (self.pile.last(), record.position.moves().is_empty())
        {
            record = Record::new(replay.shown().position_to("save it")?.clone());
        }
        out.effect(Effect::Save(name, Box::new(record)));
        Ok(())
    }

    fn show(&mut self, query: Query, answer: Answer, out: &mut Cues) -> Result<(), Refused> {
        match (query, answer) {
            (Query::Replay { review, .. }, Answer::Game(game)) => {
                self.replay(Exhibit::of_game(&game, false)?, review, out)?;
            }
            (_, Answer::Game(game)) => {
                out.push(Cue::Wish(ClientMessage::Watch { game: Some(game.game) }.into()));
            }
            (Query::Player { trail, .. }, Answer::Player(profile, history, versus)) => {
                self.open(Page::Player(PlayerPage { profile, history, versus, trail }));
            }
            (_, Answer::Leaderboard(leaderboard)) => self.open(Page::Leaderboard(leaderboard)),
            (Query::Results(_, sheet), Answer::Results(tournament, games)) => {
                self.open(Page::Results(Results::new(*tournament, games)));
                self.turn_to(sheet)?;
            }
            (Query::Csv(id, name), Answer::File(contents)) => {
                let name = name.unwrap_or_else(|| format!("noughts-standings-{id}.csv").into());
                out.effect(Effect::SaveFile(name, contents));
            }
            (
                _,
                Answer::Player(..)
                | Answer::History(_)
                | Answer::Versus(_)
                | Answer::Code(_)
                | Answer::Results(..)
                | Answer::File(_),
            ) => {}
        }
        Ok(())
    }

    /// A page replaces one of its own kind, and lies over any other.
    pub(super) fn open(&mut self, page: Page) {
        self.pile.pop_if(|top| std::mem::discriminant(top) == std::mem::discriminant(&page));
        if self.pile.len() == MAX_PAGES {
            self.pile.remove(0);
        }
        self.pile.push(page);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::samples::{classic, facts, id, read, said};

    fn exhibit(changes: Value) -> Exhibit {
        Exhibit::of_game(&read(classic(1, "a1 a2 b1 b2 c1", changes)), false).unwrap()
    }

    #[test]
    fn going_back_forgets_the_page_on_its_way_then_closes_the_top_one_then_leaves_the_scene() {
        let (mut pages, out) = (Pages::default(), &mut Cues::default());
        pages.replay(exhibit(json!({})), false, out).unwrap();
        let query = Query::Replay { game: id(2), review: false };
        pages.fetch(query.clone(), facts(), &mut Cues::default()).unwrap();
        pages.back(facts(), out);
        pages.answered(query, Err(Error::new("Too late.")), facts(), out);
        assert_eq!((pages.pile().len(), said(out)), (1, String::new()));
        pages.back(facts(), out);
        assert_eq!((pages.pile().len(), out.take()), (0, vec![]));
        pages.back(facts(), out);
        assert_eq!(out.take(), [Cue::LeaveScene]);
    }

    #[test]
    fn an_unknown_variant_is_replayed_if_it_can_be_and_is_neither_reviewed_nor_saved() {
        let (mut pages, out) = (Pages::default(), &mut Cues::default());
        let fallen = exhibit(json!({"variant": "drop", "board": "...oo.xxx"}));
        assert!(pages.replay(fallen, false, out).unwrap_err().ends_with("cannot replay it."));
        pages.replay(exhibit(json!({"variant": "hex"})), false, out).unwrap();
        let no_table = || Err(String::new());
        assert!(pages.review(no_table(), out).unwrap_err().ends_with("cannot review it."));
        assert!(
            pages
                .save(None, "txt", no_table(), None, out)
                .unwrap_err()
                .ends_with("cannot save it.")
        );
        assert_eq!((pages.pile().len(), out.take()), (1, vec![]));
    }
}
