//! What one request needs to read. It is asked beside the batches, so that no move waits for it.

use noughts_protocol::{GameId, Name, PlayerId};

use super::ChatLine;

/// The length of the answer to `who`.
pub(crate) const MOST_PEOPLE: usize = 50;
/// Of a player's opponents, and of those online, so many names are looked into.
pub(crate) const MOST_SEARCHED: usize = 1000;
/// The latest opponents are chosen from this many of a player's rows.
pub(super) const MOST_RIVAL_ROWS: i64 = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    Chat(Vec<GameId>),
    People(Search),
}

#[derive(Debug)]
pub(crate) enum Answer {
    /// Game by game, oldest first.
    Chat(Vec<ChatLine>),
    People(Vec<Acquaintance>),
}

/// It finds the `opponents`, past opponents and the `blocked`, and in a shared store whoever else is online.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Search {
    pub asker: PlayerId,
    /// In lower case.
    pub part_of_name: String,
    pub opponents: Vec<PlayerId>,
    pub blocked: Vec<PlayerId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Acquaintance {
    pub id: PlayerId,
    pub name: Name,
    pub program: bool,
    pub met: bool,
    /// A lone server's store knows neither of these.
    pub online: bool,
    pub game: Option<GameId>,
}

impl Search {
    /// The first of the candidates that fit, each once. It reads no more of them than it needs.
    pub(crate) fn choose<E>(
        &self,
        candidates: impl IntoIterator<Item = Result<Acquaintance, E>>,
    ) -> Result<Vec<Acquaintance>, E> {
        let mut chosen: Vec<Acquaintance> = Vec::new();
        for candidate in candidates {
            let candidate = candidate?;
            let is_new =
                candidate.id != self.asker && chosen.iter().all(|other| other.id != candidate.id);
            if is_new && candidate.name.as_str().to_lowercase().contains(&self.part_of_name) {
                chosen.push(candidate);
            }
            if chosen.len() == MOST_PEOPLE {
                break;
            }
        }
        Ok(chosen)
    }
}
