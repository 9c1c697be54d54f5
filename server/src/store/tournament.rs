//! A tournament as both databases keep it: a versioned charter, and rows of entries and bouts.

use std::time::Duration;

use noughts_protocol::{GameId, PlayerId, Reason, TimeControl, TournamentId};
use noughts_rules::{ByMark, Level, Mark};
use serde::{Deserialize, Serialize};

use super::StoreError;
use super::columns::Columns;
use super::numbered::Numbered;
use super::record::{VariantV1, parse};
use crate::account::name;
use crate::base::time::{Time, millis};
use crate::tournament::{
    Amendment, Bout, Charter, Entry, Outcome, Part, Phase, Schedule, Tournament,
};

const NONE: i64 = -1;

#[derive(Serialize, Deserialize)]
enum StoredCharter {
    V1(CharterV1),
}

#[derive(Serialize, Deserialize)]
struct CharterV1 {
    id: u64,
    name: String,
    arena_length_ms: Option<u64>,
    variant: VariantV1,
    control: (u32, u32),
    private: bool,
    rated: bool,
    organiser: u64,
    phase: u8,
    until_ms: u64,
    touched_ms: u64,
}

/// As it travels in a letter.
#[derive(Serialize, Deserialize)]
pub(super) enum AmendmentV1 {
    Opened(Vec<u8>),
    Charter(Vec<u8>),
    Entry { row: [i64; 5], name: String, program: bool },
    Paired(u64),
}

/// A row of `tournaments`.
pub(super) struct CharterRow {
    pub id: i64,
    pub open: bool,
    pub called_off_time: Option<i64>,
    pub charter: Vec<u8>,
}

impl CharterRow {
    pub(super) fn of(charter: &Charter) -> CharterRow {
        let stored = StoredCharter::V1(CharterV1 {
            id: charter.id.bits(),
            name: charter.name.to_string(),
            arena_length_ms: match charter.schedule {
                Schedule::RoundRobin => None,
                Schedule::Arena(length) => Some(millis(length)),
            },
            variant: VariantV1::of(charter.variant, charter.opening),
            control: (charter.clock.initial_ms(), charter.clock.increment_ms()),
            private: charter.private,
            rated: charter.rated,
            organiser: charter.organiser.bits(),
            phase: charter.phase.number(),
            until_ms: millis(charter.until),
            touched_ms: millis(charter.touched),
        });
        CharterRow {
            id: charter.id.bits() as i64,
            open: charter.is_open(),
            called_off_time: (charter.phase == Phase::CalledOff)
                .then(|| millis(charter.touched) as i64),
            charter: postcard::to_stdvec(&stored).expect("writing to memory cannot fail"),
        }
    }
}

fn read_charter(bytes: &[u8]) -> Result<Charter, StoreError> {
    let StoredCharter::V1(stored) = postcard::from_bytes(bytes).map_err(damaged)?;
    let length = stored.arena_length_ms.map(Duration::from_millis);
    let (variant, opening) = stored.variant.read()?;
    Ok(Charter {
        id: TournamentId::from_bits(stored.id),
        name: parse(&stored.name)?,
        schedule: length.map_or(Schedule::RoundRobin, Schedule::Arena),
        variant,
        opening,
        clock: TimeControl::new(stored.control.0, stored.control.1).map_err(damaged)?,
        private: stored.private,
        rated: stored.rated,
        organiser: PlayerId::from_bits(stored.organiser),
        phase: Phase::from_number(stored.phase)?,
        until: Duration::from_millis(stored.until_ms),
        touched: Duration::from_millis(stored.touched_ms),
    })
}

/// The columns of `entries`.
pub(super) fn entry_row(id: TournamentId, entry: &Entry) -> [i64; 5] {
    let (player, part) = (store_player(entry.player), entry.part.number().into());
    [id.bits() as i64, entry.place as i64, player, part, entry.back_after.into()]
}

/// The name is empty if the player has no row.
fn read_entry(row: [i64; 5], name: &str, program: bool) -> Result<Entry, StoreError> {
    let [_, place, player, part, back_after] = row;
    let (player, part) = (read_player(player)?, Part::from_number(part as u8)?);
    let (place, back_after, unknown) =
        (place as usize, back_after as u32, name::of_deleted_player());
    let mut entry = Entry { place, player, name: unknown, program, part, back_after };
    match entry.bot() {
        Some(level) => entry.name = name::of_bot(level),
        None if name.is_empty() => entry.anonymise(),
        None => entry.name = parse(name)?,
    }
    Ok(entry)
}

/// The columns of `bouts`.
pub(super) fn bout_row(bout: &Bout) -> [i64; 7] {
    let winner = bout.outcome.and_then(|outcome| outcome.winner).map(Mark::number);
    let reason = bout.outcome.map(|outcome| outcome.reason.number());
    let [x, o] = Mark::BOTH.map(|mark| store_player(bout.players[mark]));
    let [winner, reason] = [winner, reason].map(|number| number.map_or(NONE, i64::from));
    let (tournament, game) = (bout.tournament.bits() as i64, bout.game.bits() as i64);
    [tournament, bout.number as i64, game, x, o, winner, reason]
}

pub(super) fn bout(row: &impl Columns) -> Result<Bout, StoreError> {
    let given = |name| row.integer(name).map(|number| (number != NONE).then_some(number as u8));
    let winner = given("winner")?.map(Mark::from_number).transpose()?;
    let reason = given("reason")?.map(Reason::from_number).transpose()?;
    Ok(Bout {
        tournament: TournamentId::from_bits(row.integer("tournament")? as u64),
        number: row.integer("number")? as usize,
        game: GameId::from_bits(row.integer("game")? as u64),
        players: ByMark { x: read_player(row.integer("x")?)?, o: read_player(row.integer("o")?)? },
        outcome: reason.map(|reason| Outcome { winner, reason }),
    })
}

/// From a row of `entries` with its player's `name` and `program`.
pub(super) fn entry(row: &impl Columns) -> Result<Entry, StoreError> {
    let [tournament, place, player, part, back_after] =
        ["tournament", "place", "player", "part", "back_after"].map(|name| row.integer(name));
    let columns = [tournament?, place?, player?, part?, back_after?];
    read_entry(columns, &row.text("name")?, row.flag("program")?)
}

/// The entries come by their places, and the bouts by their numbers.
pub(super) fn assemble(
    charter: &[u8],
    entries: impl Iterator<Item = Result<Entry, StoreError>>,
    bouts: impl Iterator<Item = Result<Bout, StoreError>>,
) -> Result<Tournament, StoreError> {
    let mut tournament = Tournament::new(read_charter(charter)?);
    for entry in entries {
        tournament.enter(entry?);
    }
    for bout in bouts {
        tournament.count(bout?, Time::ZERO);
    }
    Ok(tournament)
}

/// For work on many, which one damaged tournament must not stop.
pub(super) fn unless_damaged(
    read: Result<Tournament, StoreError>,
) -> Option<Result<Tournament, StoreError>> {
    if let Err(error @ StoreError::Damaged(_)) = &read {
        tracing::warn!(%error, "a tournament is passed over");
        return None;
    }
    Some(read)
}

impl AmendmentV1 {
    pub(super) fn of(amendment: &Amendment) -> AmendmentV1 {
        match amendment {
            Amendment::Opened(charter) => AmendmentV1::Opened(CharterRow::of(charter).charter),
            Amendment::Charter(charter) => AmendmentV1::Charter(CharterRow::of(charter).charter),
            Amendment::Entry(id, entry) => AmendmentV1::Entry {
                row: entry_row(*id, entry),
                name: entry.name.to_string(),
                program: entry.program,
            },
            Amendment::Paired(id) => AmendmentV1::Paired(id.bits()),
        }
    }

    pub(super) fn read(self) -> Result<Amendment, StoreError> {
        Ok(match self {
            AmendmentV1::Opened(charter) => Amendment::Opened(read_charter(&charter)?),
            AmendmentV1::Charter(charter) => Amendment::Charter(read_charter(&charter)?),
            AmendmentV1::Entry { row, name, program } => {
                let id = TournamentId::from_bits(row[0] as u64);
                Amendment::Entry(id, read_entry(row, &name, program)?)
            }
            AmendmentV1::Paired(id) => Amendment::Paired(TournamentId::from_bits(id)),
        })
    }
}

fn store_player(player: PlayerId) -> i64 {
    name::level_of(player).map_or(player.bits() as i64, |level| !i64::from(level.number()))
}

fn read_player(stored: i64) -> Result<PlayerId, StoreError> {
    match u64::try_from(stored) {
        Ok(bits) => Ok(PlayerId::from_bits(bits)),
        Err(_) => Level::from_number(!stored as u8).map(PlayerId::bot),
    }
}

fn damaged(why: impl std::fmt::Display) -> StoreError {
    StoreError::damaged("a tournament", why)
}
