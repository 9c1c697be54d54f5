//! What one run of `host` leaves in its data folder for the next, so that its link stays good.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

const FILE: &str = "hosted";
const VERSION: &str = "1";
const MAX_BYTES: u64 = 1024;
/// The server keeps an invite, or an untouched game, no longer than this, so an older link leads nowhere.
const LIFETIME: Duration = Duration::from_secs(14 * 24 * 3600);

#[derive(Debug, PartialEq)]
pub(super) struct Memo {
    pub port: u16,
    /// What the last link started with; empty if there was none.
    pub base: String,
}

impl Memo {
    /// The memo and its age, unless it is missing, stale or not of this version.
    pub(super) fn read(folder: &Path) -> Option<(Memo, Duration)> {
        let text = text(folder)?;
        let age = fs::metadata(folder.join(FILE)).ok()?.modified().ok()?.elapsed();
        let age = age.unwrap_or_default();
        let [VERSION, port, base] = text.lines().collect::<Vec<_>>()[..] else { return None };
        (age < LIFETIME).then_some((Memo { port: port.parse().ok()?, base: base.into() }, age))
    }

    /// A memo of another version is left as it is.
    pub(super) fn write(&self, folder: &Path) {
        if text(folder).is_some_and(|text| text.lines().next().is_some_and(|it| it != VERSION)) {
            return;
        }
        let Memo { port, base } = self;
        if let Err(error) = fs::write(folder.join(FILE), format!("{VERSION}\n{port}\n{base}\n")) {
            tracing::warn!(%error, "cannot save the port for the next start");
        }
    }
}

fn text(folder: &Path) -> Option<String> {
    io::read_to_string(File::open(folder.join(FILE)).ok()?.take(MAX_BYTES)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_memo_lasts_a_fortnight_and_a_newer_one_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, path) = (folder.path(), folder.path().join(FILE));
        let memo = Memo { port: 7334, base: String::new() };
        memo.write(folder);
        assert_eq!(Memo::read(folder).unwrap().0, memo);

        let file = File::options().write(true).open(&path).unwrap();
        file.set_modified(std::time::SystemTime::now() - LIFETIME).unwrap();
        assert_eq!(Memo::read(folder), None);

        fs::write(&path, "2\n7335\n\n").unwrap();
        assert_eq!(Memo::read(folder), None);
        memo.write(folder);
        assert_eq!(fs::read_to_string(&path).unwrap(), "2\n7335\n\n");
    }
}
