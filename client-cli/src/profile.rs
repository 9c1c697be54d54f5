//! What the client keeps: settings, the last server, and a token for each player.

mod borrowed;
mod disk;
pub(crate) mod player;

use std::path::PathBuf;
use std::sync::Arc;

use noughts_protocol::{GameId, Name, PlayerId, TimeControl, Token};
use noughts_rules::{Level, Opening, Variant, VariantKind};
use serde::{Deserialize, Serialize};

use self::borrowed::{Borrowed, Lender};
use self::disk::Disk;
use crate::wire::Stakes;
use crate::{Error, Opponent, Play};

/// Every client of this version must be able to read the file, or its user loses their keys. Each
/// passes over a field that it does not know but refuses such a value, so a new value needs a new field.
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Profile {
    version: u32,
    pub settings: Settings,
    /// Absent when the last one was this machine's own.
    pub last_server: Option<String>,
    /// For each server, the usual player comes first.
    pub players: Vec<SavedPlayer>,
    /// In the file only: the chosen variant, where `settings` holds a substitute that every client reads.
    #[serde(skip_serializing_if = "Option::is_none")]
    newer_variant: Option<String>,
}

impl Profile {
    fn packed(mut self) -> Profile {
        let chosen = self.settings.variant;
        self.settings.variant = match chosen.kind() {
            VariantKind::InARow | VariantKind::Misere | VariantKind::Ultimate => chosen,
            VariantKind::Exact => Variant::GOMOKU,
        };
        let newer_variant = (self.settings.variant != chosen).then(|| chosen.to_string());
        Profile { version: VERSION, newer_variant, ..self }
    }

    /// The substitute stands if this version does not know the chosen variant either.
    fn unpacked(mut self) -> Profile {
        if let Some(Ok(chosen)) = self.newer_variant.take().map(|name| name.parse()) {
            self.settings.variant = chosen;
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedPlayer {
    pub server: String,
    pub name: Name,
    pub token: Token,
    /// The server did not know the token when it was last tried.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub refused: bool,
    /// The player whose token was refused when this one was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stands_in_for: Option<PlayerId>,
    #[serde(flatten)]
    pub memory: Memory,
}

/// What this computer last knew of a player's games, so that it can tell them what is new.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// When the latest game ended of which the player has been told here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub told_ms: Option<u64>,
    /// The player's unanswered challenges, each with whom it is for. No history holds a declined one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub challenges: Vec<(GameId, Name)>,
    /// The player has been asked for their name here, and need not be again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub name_asked: bool,
}

/// The last choices made in the lobby.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub variant: Variant,
    pub clock: Option<TimeControl>,
    pub level: Level,
    pub bell: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Opening>,
    /// Rows are counted from the bottom.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rows_up: bool,
    #[serde(flatten)]
    pub stakes: Stakes,
}

impl Settings {
    /// As much of the choices as a game against this opponent can have.
    pub(crate) fn play(self, opponent: Opponent) -> Play {
        let Settings { variant, clock, stakes, opening, .. } = self;
        let play = Play { variant, clock, opponent, opening, ..Play::default() };
        match opponent {
            Opponent::Anyone => play,
            Opponent::Bot(_) => Play { best_of: stakes.best_of, ..play },
            Opponent::Listed | Opponent::Friend | Opponent::Player(_) => play.with_stakes(stakes),
        }
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            variant: Variant::default(),
            opening: None,
            rows_up: false,
            clock: None,
            level: Level::default(),
            bell: true,
            stakes: Stakes::default(),
        }
    }
}

/// Where the profile is kept.
#[derive(Clone)]
pub(crate) enum Folder {
    OnDisk(Disk),
    InMemory(Arc<Borrowed>),
}

impl Folder {
    pub(crate) fn on_disk(path: PathBuf) -> Folder {
        Folder::OnDisk(Disk(path))
    }

    pub(crate) fn in_memory(lender: Lender) -> Folder {
        Folder::InMemory(Arc::new(Borrowed::from(lender)))
    }

    pub(crate) fn read(&self) -> Result<Profile, Error> {
        match self {
            Folder::OnDisk(disk) => disk.read(),
            Folder::InMemory(borrowed) => Ok(borrowed.change(|profile| profile.clone())),
        }
    }

    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut Profile) -> T) -> Result<T, Error> {
        match self {
            Folder::OnDisk(disk) => disk.change(change),
            Folder::InMemory(borrowed) => Ok(borrowed.change(change)),
        }
    }

    pub(crate) fn memorise(&self, token: &Token, memory: Memory) -> Result<(), Error> {
        self.change(|profile| {
            if let Some(saved) = profile.players.iter_mut().find(|saved| saved.token == *token) {
                // Another window may have told of a later game.
                let told_ms = saved.memory.told_ms.max(memory.told_ms);
                let name_asked = saved.memory.name_asked || memory.name_asked;
                saved.memory = Memory { told_ms, name_asked, ..memory };
            }
        })
    }

    /// Only on a disk can several clients share one, and need locks.
    fn disk(&self) -> Option<&Disk> {
        if let Folder::OnDisk(disk) = self { Some(disk) } else { None }
    }
}
