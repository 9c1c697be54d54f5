//! Reading and saving game records, pictures and standings. Each takes the `Machine`, as proof that it may.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use noughts_rules::Record;

use crate::Error;
use crate::means::Machine;

/// How many numbered names are tried before saving gives up.
const MAX_COPIES: u32 = 999;

pub(crate) fn read_record(_: &Machine, path: &Path) -> Result<Record, Error> {
    let mut bytes = Vec::new();
    // One byte more than the limit is enough for the parser to refuse the file.
    File::open(path)
        .and_then(|file| file.take(Record::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|why| Error::new(format!("Cannot read {}: {why}.", path.display())))?;
    Record::parse(&bytes).map_err(|why| Error::new(format!("{}: {why}", path.display())))
}

/// Writes to the file that the user named.
pub(crate) fn write(_: &Machine, path: &Path, record: &Record) -> Result<(), Error> {
    fs::write(path, contents(path, record)).map_err(|why| unsaved(path, why))
}

pub(crate) fn save(machine: &Machine, wanted: &Path, record: &Record) -> Result<PathBuf, Error> {
    save_file(machine, wanted, contents(wanted, record).as_bytes())
}

/// Writes to `wanted`, or beside it under a numbered name, and never over another file.
pub(crate) fn save_file(_: &Machine, wanted: &Path, contents: &[u8]) -> Result<PathBuf, Error> {
    let stem = wanted.file_stem().unwrap_or_default().display();
    let numbered = (2..=MAX_COPIES).map(|copy| {
        wanted
            .with_file_name(format!("{stem}-{copy}"))
            .with_extension(wanted.extension().unwrap_or_default())
    });
    for path in std::iter::once(wanted.to_owned()).chain(numbered) {
        match File::create_new(&path).and_then(|mut file| file.write_all(contents)) {
            Ok(()) => return Ok(path),
            Err(why) if why.kind() == ErrorKind::AlreadyExists => {}
            Err(why) => return Err(unsaved(&path, why)),
        }
    }
    Err(unsaved(wanted, ErrorKind::AlreadyExists.into()))
}

fn contents(path: &Path, record: &Record) -> String {
    let is_picture = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg"));
    if is_picture { record.to_svg() } else { record.to_string() }
}

fn unsaved(path: &Path, why: io::Error) -> Error {
    Error::new(format!("Cannot save {}: {why}.", path.display()))
}
