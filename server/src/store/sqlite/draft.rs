//! A database that is being written, in a hidden folder beside where it is to appear.
//!
//! The folder holds a lock, which tells a draft in work from one whose process was killed.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::files::Files;

const PREFIX: &str = ".noughts-draft-";
const RANDOM_LETTERS: usize = 12;
const LOCK: &str = "draft.lock";
const DATABASE: &str = "draft.db";
/// Another run may clear a folder away in the moment before it is locked.
const ATTEMPTS: usize = 8;

/// Removed on drop, with all that SQLite put beside it.
pub(in crate::store) struct Draft {
    /// Readable by its owner only.
    file: NamedTempFile,
    folder: Folder,
}

struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Draft {
    pub(in crate::store) fn new_in(parent: &Path) -> io::Result<Draft> {
        for _ in 0..ATTEMPTS {
            if let Some(folder) = Folder::new_in(parent)? {
                let file = tempfile::Builder::new()
                    .prefix(DATABASE)
                    .rand_bytes(0)
                    .tempfile_in(&folder.path)?;
                return Ok(Draft { file, folder });
            }
        }
        Err(io::Error::other("other commands keep clearing the draft away"))
    }

    pub(in crate::store) fn path(&self) -> &Path {
        self.file.path()
    }

    /// Makes it the file `to` in the draft's parent, durably, unless that exists.
    pub(in crate::store) fn publish(self, to: &Path) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        self.file.persist_noclobber(to)?;
        match self.folder.path.parent() {
            Some(parent) if cfg!(unix) => File::open(parent)?.sync_all(),
            _ => Ok(()),
        }
    }
}

/// Removes the drafts in `parent` that no process is working on. What cannot be removed stays.
pub(in crate::store) fn clear_drafts(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX));
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if !is_folder || random.is_none_or(|random| random.len() != RANDOM_LETTERS) {
            continue;
        }
        let path = entry.path();
        match File::options().write(true).open(path.join(LOCK)) {
            Ok(lock) if lock.try_lock().is_ok() => drop(Folder { path, _lock: lock }),
            Ok(_) => {}
            // Its process was killed before it made the lock, if the folder is empty.
            Err(_) => drop(fs::remove_dir(path)),
        }
    }
}

impl Folder {
    /// Absent if another run took it for abandoned.
    fn new_in(parent: &Path) -> io::Result<Option<Folder>> {
        let path = tempfile::Builder::new()
            .prefix(PREFIX)
            .rand_bytes(RANDOM_LETTERS)
            .tempdir_in(parent)?;
        let lock = match File::create_new(path.path().join(LOCK)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            lock => lock?,
        };
        // Where the file system has no locks, nobody can take this one and clear the draft either.
        let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        let is_ours = !is_taken && path.path().join(LOCK).exists();
        Ok(is_ours.then(|| Folder { path: path.keep(), _lock: lock }))
    }
}

impl Drop for Folder {
    /// Only our own files go, and the lock last, so that the next run can finish this.
    fn drop(&mut self) {
        let Files { database, log, index, undo, .. } = Files::of(&self.path.join(DATABASE));
        for file in [database, log, index, undo, self.path.join(LOCK)] {
            let _ = fs::remove_file(file);
        }
        let _ = fs::remove_dir(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_abandoned_drafts_are_cleared() {
        let parent = tempfile::tempdir().unwrap();
        let plant = |folder: &str, files: &[&str]| {
            let folder = parent.path().join(folder);
            fs::create_dir(&folder).unwrap();
            files.iter().for_each(|file| fs::write(folder.join(file), "x").unwrap());
            folder
        };
        let live = Draft::new_in(parent.path()).unwrap();
        let gone = [
            plant(".noughts-draft-killedatonce", &[]),
            plant(".noughts-draft-killedmidway", &[LOCK, DATABASE, "draft.db-journal"]),
        ];
        let kept = [
            live.path().to_owned(),
            plant(".noughts-draft-mine", &[LOCK, DATABASE]).join(DATABASE),
            plant(".noughts-draft-withoutalock", &[DATABASE]).join(DATABASE),
            plant(".noughts-draft-withmyletter", &[LOCK, "letter.txt"]).join("letter.txt"),
        ];
        clear_drafts(parent.path());
        assert_eq!(gone.map(|path| path.exists()), [false; 2]);
        assert_eq!(kept.map(|path| path.exists()), [true; 4]);

        let folder = live.folder.path.clone();
        drop(live);
        assert!(!folder.exists());
    }
}
