//! Whether a database's files fit together, judged from their bytes.
//!
//! It must be known before SQLite sees them: SQLite deletes a log beside an empty file, rebuilds the
//! index, and writes over the part of a log that it could not read.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::ring::{self, Flaw};
use super::wal::{self, Fault, Log};
use super::wal_index::Index;
use crate::store::error::{LogDamage, OpenError};
use crate::store::notice;

pub(in crate::store) const FILE_NAME: &str = "noughts.db";
const MAGIC: &[u8] = b"SQLite format 3\0";
const USUAL_PAGE_BYTES: u32 = 4096;
/// SQLite never writes the page at this offset, where its locks are.
const LOCK_BYTE: u32 = 1 << 30;

pub(in crate::store) struct Files {
    pub database: PathBuf,
    pub log: PathBuf,
    pub index: PathBuf,
    /// SQLite's rollback journal, which exists while a database is switched to using a log.
    pub undo: PathBuf,
    pub moves: PathBuf,
    /// Absent for a file that is no server's database, such as a backup.
    folder: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contents {
    /// No start has got as far as storing anything.
    Nothing,
    /// The database file holds all there is.
    Database,
    /// The latest commits are in the log.
    DatabaseAndLog,
}

struct Header {
    page_bytes: u32,
    pages: u32,
    uses_log: bool,
}

impl Files {
    pub(in crate::store) fn of(database: &Path) -> Files {
        // SQLite keeps its side files beside a link's target.
        let target = database.is_symlink().then(|| database.canonicalize().ok()).flatten();
        let [log, index, undo, moves] = ["-wal", "-shm", "-journal", "-moves"].map(|suffix| {
            let mut name = target.as_deref().unwrap_or(database).as_os_str().to_owned();
            name.push(suffix);
            PathBuf::from(name)
        });
        let folder = database.parent().filter(|_| database.ends_with(FILE_NAME));
        Files {
            database: database.to_owned(),
            log,
            index,
            undo,
            moves,
            folder: folder.map(Into::into),
        }
    }

    pub(in crate::store) fn is_being_served(&self) -> bool {
        self.folder.as_ref().and_then(notice::running_at).is_some()
    }

    pub(super) fn was_served(&self) -> bool {
        self.folder.as_deref().is_some_and(notice::was_posted)
    }

    /// Differs once anyone has written.
    pub(super) fn stamps(&self) -> [Option<(u64, SystemTime)>; 2] {
        [&self.database, &self.log].map(|file| {
            let metadata = fs::metadata(file).ok()?;
            Some((metadata.len(), metadata.modified().ok()?))
        })
    }

    pub(super) fn damaged(&self, cause: impl Into<String>) -> OpenError {
        OpenError::Damaged { file: self.database.clone(), cause: cause.into() }
    }

    pub(super) fn foreign_log(&self, cause: &'static str) -> OpenError {
        OpenError::ForeignLog { log: self.log.clone(), index: self.index.clone(), cause }
    }

    /// The database's length, which is 0 only if nothing was ever stored. It opens no file that has
    /// SQLite's locks, which closing would drop for the whole process, so a server may be running.
    pub(super) fn length(&self) -> Result<u64, OpenError> {
        let length = length_of(&self.database)?;
        if let Some(length @ 1..) = length {
            return Ok(length);
        }
        let state = if length.is_some() { "empty" } else { "missing" };
        if length_of(&self.log)? > Some(0) {
            let Log { commits, later_commits, .. } = self.read_log(USUAL_PAGE_BYTES)?;
            let (log, commits) = (self.log.display(), commits + later_commits);
            return Err(self.damaged(format!(
                "it is {state}, but its log {log} is there; commits that need it: {commits}"
            )));
        }
        match length {
            Some(_) if self.was_served() => Err(self.damaged("it is empty, but was in use")),
            None if self.database.is_symlink() => Err(self.damaged("it is a link to nothing")),
            _ => Ok(0),
        }
    }

    pub(super) fn examine(&self) -> Result<Contents, OpenError> {
        let (length, has_log) = (self.length()?, length_of(&self.log)? > Some(0));
        let in_first_write = length <= USUAL_PAGE_BYTES.into() && self.undo.exists() && !has_log;
        if length == 0 || in_first_write && !self.was_served() {
            return Ok(Contents::Nothing);
        }
        let header = self.read_header()?;
        if has_log && !header.uses_log {
            return Err(self.foreign_log("the database has never had a log"));
        }
        // Before the log, so that another command's commit cannot put the index ahead. On Windows
        // that command's locks can make the index unreadable.
        let index = fs::read(&self.index).ok().filter(|_| header.uses_log);
        let log = self.read_log(header.page_bytes)?;
        self.judge_log(&log, index.as_deref().and_then(Index::read), header.page_bytes)?;

        // A checkpoint that was interrupted leaves a short file, but then the log has the rest.
        let pages = if log.commits > 0 { log.database_pages } else { header.pages.max(1) };
        let mut elsewhere: HashSet<u32> = log.pages.iter().copied().collect();
        elsewhere.insert(LOCK_BYTE / header.page_bytes + 1);
        let whole_pages = length / u64::from(header.page_bytes);
        let mut absent = whole_pages + 1..=pages.into();
        if whole_pages == 0 || absent.any(|page| !elsewhere.contains(&(page as u32))) {
            return Err(self.damaged(format!("malformed: it is cut short, at {length} bytes")));
        }
        Ok(if log.commits > 0 { Contents::DatabaseAndLog } else { Contents::Database })
    }

    fn judge_log(&self, log: &Log, index: Option<Index>, page_bytes: u32) -> Result<(), OpenError> {
        let frames = log.pages.len();
        let (mut lost, mut usable_frames) = (log.later_commits, frames);
        let mut unkept = 0;
        // After a power cut the index may be that of an earlier round, and then it says nothing.
        if let Some(index) =
            index.filter(|index| !log.salts.is_some_and(|own| own.follow(index.salts)))
        {
            let is_other = log.fault.is_none() && log.salts.is_some_and(|own| own != index.salts);
            if is_other && index.commits_after(index.checkpointed) > 0 {
                return Err(self.foreign_log("the server was writing another when it stopped"));
            }
            if !is_other {
                unkept = index.commits_after(if frames > 0 { frames } else { index.checkpointed });
                lost = lost.max(unkept);
                if index.checkpointed > frames {
                    // Its start would undo a part of what the database has already.
                    usable_frames = 0;
                }
            }
        }
        let cause = match log.fault {
            Some(Fault::Header) => "its header is bad".into(),
            Some(Fault::Frame(number)) => format!("frame {number} is bad, and commits follow it"),
            None if unkept > 1 && self.log.exists() => "it ends before its last commits".into(),
            None if unkept > 1 => "it is missing".into(),
            // A disk that reports a sync early can tear even a write that the index has.
            None => {
                if lost > 0 {
                    tracing::warn!(log = %self.log.display(), "its last commit is torn, and is dropped");
                }
                return Ok(());
            }
        };
        Err(OpenError::Log(Box::new(LogDamage {
            log: self.log.clone(),
            index: self.index.clone(),
            cause,
            lost_commits: lost,
            usable_bytes: if usable_frames > 0 {
                wal::bytes_of(usable_frames, page_bytes)
            } else {
                0
            },
        })))
    }

    /// The move log's bytes, if it is there.
    pub(in crate::store) fn read_moves(&self) -> Result<Option<Vec<u8>>, OpenError> {
        let mut bytes = Vec::with_capacity(ring::FILE_BYTES);
        let read = File::open(&self.moves)
            .and_then(|file| file.take(ring::FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
        Ok(if_present(&self.moves, read)?.map(|_| bytes))
    }

    pub(super) fn judge_moves(&self, flaw: Flaw) -> Result<(), OpenError> {
        let file = self.moves.display();
        let cause = match flaw {
            Flaw::Torn => {
                tracing::warn!(%file, "its last commit is torn, and is dropped");
                return Ok(());
            }
            // As when another tool has copied a running server's database.
            Flaw::Missing if !self.was_served() => {
                tracing::warn!(%file, "the move log is missing, and with it any last moves");
                return Ok(());
            }
            Flaw::Missing => "it is missing".into(),
            Flaw::WrongLength => "it has the wrong length".into(),
            Flaw::Foreign => "its header is bad, or another database's".into(),
            Flaw::Unknown => {
                format!("the database knows nothing of it, so {} may be lost", self.log.display())
            }
            Flaw::Gap(later) => format!("a commit is bad or lost; commits after it: {later}"),
        };
        let notice = notice::file_in(self.database.parent().unwrap_or(&self.database));
        Err(OpenError::MoveLog { file: self.moves.clone(), notice, cause })
    }

    fn read_header(&self) -> Result<Header, OpenError> {
        let mut bytes = [0; 100];
        let read = File::open(&self.database).and_then(|mut file| wal::fill(&mut file, &mut bytes));
        let is_whole = if_present(&self.database, read)? == Some(true);
        let page_bytes = match u16::from_be_bytes([bytes[16], bytes[17]]) {
            1 => 1 << 16,
            size => u32::from(size),
        };
        if !is_whole
            || !bytes.starts_with(MAGIC)
            || page_bytes < 512
            || !page_bytes.is_power_of_two()
        {
            return Err(self.damaged("its header is cut short or bad, so it is not a database"));
        }
        let [pages] = wal::words(&bytes[28..]);
        Ok(Header { page_bytes, pages, uses_log: bytes[19] == 2 })
    }

    fn read_log(&self, page_bytes: u32) -> Result<Log, OpenError> {
        let log = File::open(&self.log).and_then(|file| Log::read(file, page_bytes));
        Ok(if_present(&self.log, log)?.unwrap_or_default())
    }
}

fn length_of(file: &Path) -> Result<Option<u64>, OpenError> {
    if_present(file, fs::metadata(file).map(|metadata| metadata.len()))
}

fn if_present<T>(file: &Path, read: io::Result<T>) -> Result<Option<T>, OpenError> {
    match read {
        Ok(value) => Ok(Some(value)),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(OpenError::Unreadable { file: file.to_owned(), cause }),
    }
}
