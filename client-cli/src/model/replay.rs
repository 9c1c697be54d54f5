//! Stepping through a game, having it judged, and saving it.

use std::path::PathBuf;

use noughts_bot::{Judgement, Review};
use noughts_protocol::{Game, GameId, Status};
use noughts_rules::{Position, Record};

use super::act::{NO_GAME, Refused};
use super::{Effect, Model, Page, Role};

const UNFAIR: &str = "A game in play between people cannot be reviewed until it is over.";

#[derive(Clone, PartialEq)]
pub(crate) struct Replay {
    pub record: Record,
    /// The number of moves shown.
    pub ply: usize,
    pub verdicts: Option<Verdicts>,
    id: Option<GameId>,
    /// People are still playing it.
    contested: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Verdicts {
    Coming { done: usize, total: usize },
    Ready(Review),
}

impl Replay {
    pub(crate) fn length(&self) -> usize {
        self.record.position.moves().len()
    }

    /// The board after `ply` moves.
    pub(crate) fn position(&self, ply: usize) -> Position {
        let mut position = self.record.position.clone();
        while position.moves().len() > ply {
            position.undo();
        }
        position
    }

    pub(crate) fn review(&self) -> Option<&Review> {
        if let Some(Verdicts::Ready(review)) = &self.verdicts { Some(review) } else { None }
    }

    /// The verdict on the move that made this many.
    pub(crate) fn judgement(&self, ply: usize) -> Option<&Judgement> {
        self.review()?.moves.get(ply.checked_sub(1)?)
    }

    pub(crate) fn is_judging(&self) -> bool {
        matches!(self.verdicts, Some(Verdicts::Coming { .. }))
    }
}

impl Model {
    pub(super) fn show_record(&mut self, record: Record, review: bool) {
        self.open_replay(
            Replay { record, ply: 0, verdicts: None, id: None, contested: false },
            review,
        );
    }

    pub(super) fn show_game(&mut self, game: &Game, review: bool) -> Result<(), Refused> {
        let has_bot = [&game.x, &game.o].into_iter().flatten().any(|seat| seat.bot.is_some());
        let contested = game.status != Status::Over && !has_bot;
        if review && contested {
            return Err(UNFAIR.into());
        }
        let record = game.record().map_err(|why| why.to_string())?;
        let local =
            self.table().is_some_and(|table| table.role == Role::Local && *table.game == *game);
        let id = Some(game.game).filter(|_| !local);
        self.open_replay(Replay { record, ply: 0, verdicts: None, id, contested }, review);
        Ok(())
    }

    fn open_replay(&mut self, mut replay: Replay, review: bool) {
        if review {
            self.effects.push(begin_judging(&mut replay));
        }
        self.open(Page::Replay(Box::new(replay)));
    }

    pub(super) fn replay_table(&mut self, review: bool) -> Result<(), Refused> {
        let game = self.table().ok_or(NO_GAME)?.game.clone();
        self.show_game(&game, review)
    }

    pub(super) fn review(&mut self) -> Result<(), Refused> {
        match self.pages.last_mut() {
            Some(Page::Replay(replay)) if replay.contested => return Err(UNFAIR.into()),
            Some(Page::Replay(replay)) if replay.verdicts.is_some() => {}
            Some(Page::Replay(replay)) => self.effects.push(begin_judging(replay)),
            _ => self.replay_table(true)?,
        }
        Ok(())
    }

    pub(super) fn judged(&mut self, game: &Position, verdicts: Verdicts) {
        let waiting = self.pages.iter_mut().rev().find_map(|page| match page {
            Page::Replay(replay) if replay.is_judging() && replay.record.position == *game => {
                Some(replay)
            }
            _ => None,
        });
        let Some(replay) = waiting else { return };
        if let (Verdicts::Ready(review), 0) = (&verdicts, replay.ply) {
            replay.ply = review.turning_point.map_or(replay.length(), |index| index + 1);
        }
        replay.verdicts = Some(verdicts);
    }

    pub(super) fn step(&mut self, ply: usize) -> Result<(), Refused> {
        let Some(Page::Replay(replay)) = self.pages.last_mut() else {
            return Err("No game is being replayed.".into());
        };
        replay.ply = ply.min(replay.length());
        Ok(())
    }

    pub(super) fn save(&mut self, name: Option<PathBuf>, ending: &str) -> Result<(), Refused> {
        let (record, id) = match (self.pages.last(), self.table()) {
            (Some(Page::Replay(replay)), _) => (replay.record.clone(), replay.id),
            (None, Some(table)) => {
                let id = Some(table.game.game).filter(|_| table.role != Role::Local);
                (table.game.record().map_err(|why| why.to_string())?, id)
            }
            _ => return Err("There is no game here to save.".into()),
        };
        let id = id.map_or("game".into(), |id| id.to_string());
        let name = name.unwrap_or_else(|| format!("noughts-{id}.{ending}").into());
        self.effects.push(Effect::Save(name, Box::new(record)));
        Ok(())
    }
}

fn begin_judging(replay: &mut Replay) -> Effect {
    replay.verdicts = Some(Verdicts::Coming { done: 0, total: replay.length() });
    Effect::Judge(replay.record.position.clone())
}
