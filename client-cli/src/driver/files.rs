//! Reading and saving game records, pictures and standings. Each takes the `Machine`, as proof that it may.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use noughts_rules::{Record, RecordError};

use crate::means::{Machine, Means};
use crate::model::Shelf;
use crate::{Error, Source};

/// How many numbered names are tried before saving gives up.
const MAX_COPIES: u32 = 999;

/// The one game that a source names, or else all of its file's. One on a server is not read here.
pub(crate) fn read(
    means: &Means,
    source: &Source,
) -> Result<Vec<Result<Record, RecordError>>, Error> {
    let (path, number) = match source {
        Source::File(path) => (path, None),
        Source::InFile(path, number) => (path, Some(*number)),
        Source::Text(text) => {
            return Ok(vec![Ok(Record::parse(text.as_bytes()).map_err(Error::new)?)]);
        }
        Source::Game(_) => return Ok(Vec::new()),
    };
    let faulty = |why: &dyn std::fmt::Display| Error::new(format!("{}: {why}", path.display()));
    let games =
        Record::parse_all(&read_file(means.machine()?, path)?).map_err(|why| faulty(&why))?;
    let Some(number) = number.or((games.len() == 1).then_some(1)) else { return Ok(games) };
    let game = Shelf::new(games, false).game(number.wrapping_sub(1)).map_err(|why| faulty(&why))?;
    Ok(vec![Ok(game)])
}

fn read_file(_: &Machine, path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    // One byte more than the limit is enough for the parser to refuse the file.
    File::open(path)
        .and_then(|file| file.take(Record::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|why| Error::new(format!("Cannot read {}: {why}.", path.display())))?;
    Ok(bytes)
}

/// Writes to the file that the user named.
pub(crate) fn write(_: &Machine, path: &Path, record: &Record) -> Result<(), Error> {
    fs::write(path, contents(path, record)?).map_err(|why| unsaved(path, why))
}

pub(crate) fn save(machine: &Machine, wanted: &Path, record: &Record) -> Result<PathBuf, Error> {
    save_file(machine, wanted, contents(wanted, record)?.as_bytes())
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

/// The name's ending picks the form.
fn contents(path: &Path, record: &Record) -> Result<String, Error> {
    match path
        .extension()
        .map(|ending| ending.to_ascii_lowercase())
        .as_ref()
        .and_then(|ending| ending.to_str())
    {
        Some("svg") => Ok(record.to_svg()),
        Some("sgf") => record.to_sgf().map_err(Error::new),
        Some("psq") => record.to_psq().map_err(Error::new),
        _ => Ok(record.to_string()),
    }
}

fn unsaved(path: &Path, why: io::Error) -> Error {
    Error::new(format!("Cannot save {}: {why}.", path.display()))
}
