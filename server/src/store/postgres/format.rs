//! Which format is written. A node reads every format up to its newest, and writes the one that the
//! database is in. That moves on only once every node has announced that it reads the next.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::game::Game;
use crate::store::{StoreError, Transaction, letter, record};

/// Never edit one that has been released; add the next. Nodes of the format before that are still
/// running when it is applied, so it must leave their statements working.
const MIGRATIONS: [&str; 5] = [
    include_str!("../../../migrations/postgres/0001_start.sql"),
    include_str!("../../../migrations/postgres/0002_rows.sql"),
    include_str!("../../../migrations/postgres/0003_friends.sql"),
    include_str!("../../../migrations/postgres/0004_tournaments.sql"),
    include_str!("../../../migrations/postgres/0005_reach.sql"),
];

/// A made-up next format, by which the tests roll an upgrade. Only a debug build has it.
const TRIAL: Format = Format(MIGRATIONS.len() as u32 + 1);
const TRIAL_VARIABLE: &str = "NOUGHTS_TRIAL_FORMAT";
const TRIAL_MIGRATION: &str = "ALTER TABLE games ADD trial int; ALTER TABLE players ADD trial int";
/// It starts each record and letter, and no real format can read past it.
const TRIAL_MARK: u8 = 0x7f;

/// How many migrations have been applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Format(pub u32);

impl Format {
    pub(super) const EMPTY: Format = Format(0);
    /// Its nodes share one journal, and announce nothing.
    pub(super) const JOURNAL: Format = Format(1);
    /// The first that keeps the records between players.
    pub(super) const RIVALS: Format = Format(3);
    /// The oldest that a node can run on. Nodes of an older one must all stop before it is applied.
    pub(super) const OLDEST_RUNNING: Format = Format(5);

    pub(super) fn newest() -> Format {
        static HAS_TRIAL: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            cfg!(debug_assertions) && std::env::var_os(TRIAL_VARIABLE).is_some()
        });
        if *HAS_TRIAL { TRIAL } else { Format(MIGRATIONS.len() as u32) }
    }

    /// The SQL that leads from this format to a later one.
    pub(super) fn migrations_to(self, later: Format) -> impl Iterator<Item = &'static str> {
        MIGRATIONS.into_iter().chain([TRIAL_MIGRATION]).take(later.0 as usize).skip(self.0 as usize)
    }

    pub(super) fn record(self, game: &Game) -> Vec<u8> {
        self.marked(record::encode(game))
    }

    pub(super) fn letter(self, transaction: &Transaction) -> Vec<u8> {
        self.marked(letter::encode(transaction))
    }

    fn marked(self, bytes: Vec<u8>) -> Vec<u8> {
        if self == TRIAL { [&[TRIAL_MARK], &bytes[..]].concat() } else { bytes }
    }
}

pub(super) fn read_record(bytes: &[u8]) -> Result<Game, StoreError> {
    record::decode(unmarked(bytes))
}

/// For work on many games, which one damaged record must not stop.
pub(super) fn unless_damaged<T>(read: Result<T, StoreError>) -> Option<T> {
    read.inspect_err(|error| tracing::warn!(%error, "a game is passed over")).ok()
}

pub(super) fn read_letter(bytes: &[u8]) -> Result<Transaction, StoreError> {
    letter::decode(unmarked(bytes))
}

fn unmarked(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(&[TRIAL_MARK]).filter(|_| Format::newest() == TRIAL).unwrap_or(bytes)
}

/// The format that the database was last seen to be in.
#[derive(Default)]
pub(super) struct FormatInUse(AtomicU32);

impl FormatInUse {
    pub(super) fn get(&self) -> Format {
        Format(self.0.load(Ordering::Relaxed))
    }

    /// Refuses one that this node cannot read.
    pub(super) fn set(&self, format: Format) -> Result<(), StoreError> {
        if format > Format::newest() {
            return Err(StoreError::Outdated(format.0));
        }
        self.0.store(format.0, Ordering::Relaxed);
        Ok(())
    }
}
