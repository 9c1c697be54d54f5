//! Where the move log's bytes are: a file, or memory in a simulation.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::PathBuf;

use super::files::Files;

/// Larger writes make Linux cache the file in larger units, each of which a sync then goes through.
const PAGE_BYTES: usize = 4096;

/// What a write has returned from survives a power cut.
pub(in crate::store) trait Medium: Send {
    fn replace(&mut self, contents: &[u8]) -> io::Result<()>;
    fn overwrite(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()>;
    fn remove(&mut self) -> io::Result<()>;
    /// As a start would find it.
    fn length(&self) -> Option<u64>;
}

pub(super) struct Disk {
    path: PathBuf,
    /// Whoever may read this may read the log.
    database: PathBuf,
    /// With where its next write would go.
    open: Option<(File, u64)>,
}

impl Disk {
    pub(super) fn among(files: &Files) -> Box<Disk> {
        Box::new(Disk { path: files.moves.clone(), database: files.database.clone(), open: None })
    }
}

impl Medium for Disk {
    fn replace(&mut self, contents: &[u8]) -> io::Result<()> {
        self.remove()?;
        let mut file = File::create_new(&self.path)?;
        file.set_permissions(fs::metadata(&self.database)?.permissions())?;
        contents.chunks(PAGE_BYTES).try_for_each(|page| file.write_all(page))?;
        file.sync_all()?;
        if cfg!(unix) {
            File::open(self.path.with_file_name("."))?.sync_all()?;
        }
        self.open = Some((file, contents.len() as u64));
        Ok(())
    }

    fn overwrite(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let (mut file, cursor) = self.open.take().ok_or(ErrorKind::NotFound)?;
        if cursor != offset {
            file.seek(SeekFrom::Start(offset))?;
        }
        file.write_all(bytes)?;
        file.sync_data()?;
        self.open = Some((file, offset + bytes.len() as u64));
        Ok(())
    }

    fn remove(&mut self) -> io::Result<()> {
        self.open = None;
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }

    fn length(&self) -> Option<u64> {
        fs::metadata(&self.path).ok().map(|file| file.len())
    }
}

/// Its clones are the same medium. Now and then a write is made, and yet reported as failed.
#[cfg(test)]
#[derive(Clone, Default)]
pub(in crate::store) struct Memory {
    pub bytes: std::sync::Arc<parking_lot::Mutex<Option<Vec<u8>>>>,
    writes: usize,
}

#[cfg(test)]
impl Medium for Memory {
    fn replace(&mut self, contents: &[u8]) -> io::Result<()> {
        *self.bytes.lock() = Some(contents.to_vec());
        Ok(())
    }

    fn overwrite(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let held = &mut *self.bytes.lock();
        held.as_mut().unwrap()[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        self.writes += 1;
        if self.writes.is_multiple_of(499) { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    }

    fn remove(&mut self) -> io::Result<()> {
        *self.bytes.lock() = None;
        Ok(())
    }

    fn length(&self) -> Option<u64> {
        self.bytes.lock().as_ref().map(|bytes| bytes.len() as u64)
    }
}
