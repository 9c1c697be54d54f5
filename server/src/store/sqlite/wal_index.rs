//! The index that a killed server leaves beside its log, as a witness of what the log held.
//!
//! The format is that of <https://sqlite.org/walformat.html>. SQLite enters a commit here after it is
//! synced, so the index may lag behind the log but is never ahead of it.

use super::wal::{Salts, checksum, words};

/// The header is there twice.
const HEADER_BYTES: usize = 48;
const CHECKPOINTED_AT: usize = 96;
const FIRST_PAGE_AT: usize = 136;
/// The first half of a block lists the page in each frame.
const BLOCK_BYTES: usize = 32 * 1024;

pub(super) struct Index {
    pub salts: Salts,
    /// The frames that were copied into the database.
    pub checkpointed: usize,
    /// The page in each committed frame.
    pages: Vec<u32>,
}

impl Index {
    /// Absent if the file is no sound index, which SQLite just rebuilds.
    pub(super) fn read(bytes: &[u8]) -> Option<Index> {
        let (header, copy) = bytes.get(..2 * HEADER_BYTES)?.split_at(HEADER_BYTES);
        let number = |at: usize| Some(u32::from_ne_bytes(*bytes.get(at..)?.first_chunk()?));
        let sum = checksum([0, 0], &header[..40], cfg!(target_endian = "big"));
        if header != copy || sum != [number(40)?, number(44)?] {
            return None;
        }
        let places = (FIRST_PAGE_AT..).step_by(4).filter(|at| at % BLOCK_BYTES < BLOCK_BYTES / 2);
        Some(Index {
            salts: Salts(words(&header[32..])),
            checkpointed: number(CHECKPOINTED_AT)? as usize,
            pages: places.take(number(16)? as usize).map(number).collect::<Option<_>>()?,
        })
    }

    /// The commits after so many frames. The index does not mark them, but each writes its pages in
    /// rising order, and nearly all write the journal's.
    pub(super) fn commits_after(&self, frames: usize) -> usize {
        self.pages.get(frames..).unwrap_or_default().chunk_by(|a, b| a < b).count()
    }
}
