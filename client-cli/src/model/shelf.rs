//! The games of a file that holds several.

use std::sync::Arc;

use noughts_rules::{Record, RecordError};

use super::event::Refused;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shelf {
    games: Arc<[Result<Record, RecordError>]>,
    /// A game is judged as it is opened.
    pub review: bool,
}

impl Shelf {
    pub(crate) fn new(games: Vec<Result<Record, RecordError>>, review: bool) -> Shelf {
        Shelf { games: games.into(), review }
    }

    pub(crate) fn len(&self) -> usize {
        self.games.len()
    }

    pub(crate) fn titles(&self) -> impl Iterator<Item = String> {
        let title = |game: &Result<Record, RecordError>| {
            game.as_ref().map_or_else(|why| format!("Unreadable. {why}"), Record::title)
        };
        self.games
            .iter()
            .zip(1..)
            .map(move |(game, number)| format!("{number:>3}  {}", title(game)))
    }

    pub(crate) fn game(&self, index: usize) -> Result<Record, Refused> {
        let game = self
            .games
            .get(index)
            .ok_or_else(|| format!("The games of this file are 1 to {}.", self.len()))?;
        game.clone().map_err(|why| why.to_string())
    }
}
