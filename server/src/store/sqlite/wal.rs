//! What a write-ahead log holds. SQLite stops at the first bad frame without a word; this reads on.
//!
//! The format is that of <https://sqlite.org/fileformat2.html#walformat>.

use std::io::{self, Read};

const HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
/// The lowest bit is set if the checksums read big-endian words.
const MAGIC: u32 = 0x377f_0682;
const VERSION: u32 = 3_007_000;
/// A power cut keeps or loses each sector whole.
const SECTOR_BYTES: u64 = 512;
/// Salts that are further apart than this are taken for those of another log.
const MOST_RESTARTS: u32 = 1 << 16;

/// What marks the frames that were written since the log last began again at its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Salts(pub [u32; 2]);

impl Salts {
    /// Each restart adds one to the first salt.
    pub(super) fn follow(self, earlier: Salts) -> bool {
        (1..=MOST_RESTARTS).contains(&self.0[0].wrapping_sub(earlier.0[0]))
    }
}

/// Damage that no crash explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Header,
    /// Counted from 1.
    Frame(usize),
}

#[derive(Debug, Default)]
pub(super) struct Log {
    pub salts: Option<Salts>,
    /// The page in each frame that SQLite will use.
    pub pages: Vec<u32>,
    pub commits: usize,
    /// The size of the database after the last of those commits.
    pub database_pages: u32,
    /// Commits that can be seen behind the first bad frame.
    pub later_commits: usize,
    pub fault: Option<Fault>,
}

impl Log {
    /// Holds one frame at a time, and four bytes for each.
    pub(super) fn read(mut file: impl Read, page_bytes: u32) -> io::Result<Log> {
        let (mut log, mut header) = (Log::default(), [0; HEADER_BYTES]);
        if !fill(&mut file, &mut header)? {
            return Ok(log);
        }
        let [magic, version, page_size, _, salt_1, salt_2, sum_1, sum_2] = words(&header);
        let is_marked = magic & !1 == MAGIC;
        let big_endian = if is_marked { magic & 1 == 1 } else { cfg!(target_endian = "big") };
        let sum = |start, bytes: &[u8]| checksum(start, bytes, big_endian);
        // The checksum before this frame, as stored and as it should be. Either may be what is damaged.
        let mut before = [[sum_1, sum_2], sum([0, 0], &header[..24])];
        let is_sound = is_marked && (version, page_size) == (VERSION, page_bytes);
        log.salts = (is_sound && before[0] == before[1]).then_some(Salts([salt_1, salt_2]));

        let mut frame = vec![0; FRAME_HEADER_BYTES + page_bytes as usize];
        let (mut first_bad, mut after_a_commit, mut uncommitted) = (None, false, Vec::new());
        for index in 0.. {
            if !fill(&mut file, &mut frame)? {
                break;
            }
            let [page, database_pages, salt_1, salt_2, sum_1, sum_2] = words(&frame);
            let (salts, stored) = (Salts([salt_1, salt_2]), [sum_1, sum_2]);
            let sum_from = |start| sum(sum(start, &frame[..8]), &frame[FRAME_HEADER_BYTES..]);
            let computed = sum_from(before[0]);
            let adds_up = page != 0 && (computed == stored || sum_from(before[1]) == stored);
            before = [stored, computed];

            // A header is synced before any frame, so only those of earlier rounds may differ from it.
            let is_alien = |own: Salts| own != salts && !own.follow(salts);
            let is_disowned = (index, first_bad) == (1, Some(0)) && adds_up;
            if log.salts.is_none_or(|own| is_disowned && is_alien(own)) {
                (log.fault, first_bad) = (Some(Fault::Header), Some(0));
                log.salts = adds_up.then_some(salts);
            }
            let (is_own, is_commit) = (log.salts == Some(salts), database_pages != 0);
            let is_intact = is_own && adds_up;
            if is_intact && first_bad.is_none() {
                uncommitted.push(page);
                if is_commit {
                    log.pages.append(&mut uncommitted);
                    (log.commits, log.database_pages) = (log.commits + 1, database_pages);
                }
                continue;
            }
            // The frames of one commit reach the disk in any order, and those of a failed one stay.
            // But a frame that builds on a commit was written only once that commit was synced.
            let bad = *first_bad.get_or_insert(index);
            if is_intact && after_a_commit {
                log.fault.get_or_insert(Fault::Frame(bad + 1));
            }
            log.later_commits += usize::from(is_commit && (is_own || adds_up && bad == index));
            let start = bytes_of(index, page_bytes) % SECTOR_BYTES;
            let may_be_torn = start + FRAME_HEADER_BYTES as u64 > SECTOR_BYTES;
            after_a_commit = is_commit && (is_intact || !may_be_torn);
        }
        Ok(log)
    }
}

/// The length of a log with so many frames.
pub(super) fn bytes_of(frames: usize, page_bytes: u32) -> u64 {
    HEADER_BYTES as u64 + frames as u64 * (FRAME_HEADER_BYTES as u64 + u64::from(page_bytes))
}

pub(super) fn checksum(start: [u32; 2], bytes: &[u8], big_endian: bool) -> [u32; 2] {
    let word = if big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
    let pairs = bytes.as_chunks::<4>().0.as_chunks::<2>().0;
    pairs.iter().fold(start, |[first, second], &[a, b]| {
        let first = first.wrapping_add(word(a)).wrapping_add(second);
        [first, second.wrapping_add(word(b)).wrapping_add(first)]
    })
}

/// The big-endian numbers that `bytes` begins with.
pub(super) fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    std::array::from_fn(|index| u32::from_be_bytes(bytes.as_chunks().0[index]))
}

/// False if the file ends first.
pub(super) fn fill(file: &mut impl Read, buffer: &mut [u8]) -> io::Result<bool> {
    match file.read_exact(buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
        read => read.map(|()| true),
    }
}

#[cfg(test)]
mod tests;
