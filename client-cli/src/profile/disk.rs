//! The profile as a file in a folder. Several clients may use it at once.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Profile, VERSION};
use crate::Error;

const FILE: &str = "profile.json";

#[derive(Clone, Debug)]
pub(crate) struct Disk(pub PathBuf);

impl Disk {
    pub(super) fn read(&self) -> Result<Profile, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let path = self.0.join(FILE);
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Profile::default()),
            read => {
                read.map_err(|why| Error::new(format!("Cannot read {}: {why}.", path.display())))?
            }
        };
        let text = text.trim_start_matches('\u{feff}');
        // The parser's own message could quote a token.
        let damaged = |why: serde_json::Error| {
            let (path, line) = (path.display(), why.line());
            Error::new(format!("{path} is damaged at line {line}. Mend it or move it away."))
        };
        if serde_json::from_str::<Versioned>(text).map_err(damaged)?.version > VERSION {
            let path = path.display();
            return Err(Error::new(format!("{path} is from a newer Noughts. Upgrade to use it.")));
        }
        serde_json::from_str(text).map(Profile::unpacked).map_err(damaged)
    }

    /// Changes the profile while no other client can, and replaces the file in one step.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Profile) -> T) -> Result<T, Error> {
        let lock = self.open("profile.lock").and_then(|file| file.lock().map(|()| file));
        let _lock = lock.map_err(|why| self.unwritable(why))?;
        let before = self.read()?;
        let mut profile = before.clone();
        let outcome = change(&mut profile);
        if profile != before {
            self.write(&profile.packed()).map_err(|why| self.unwritable(why))?;
        }
        Ok(outcome)
    }

    fn write(&self, profile: &Profile) -> io::Result<()> {
        let mut file = self.open("profile.new")?;
        file.set_len(0)?;
        file.write_all(&serde_json::to_vec_pretty(profile)?)?;
        file.sync_all()?;
        fs::rename(self.0.join("profile.new"), self.0.join(FILE))
    }

    /// Opens a file in the folder, making both readable by their owner only.
    pub(super) fn open(&self, name: impl AsRef<Path>) -> io::Result<File> {
        let (mut folder, mut file) = (fs::DirBuilder::new(), OpenOptions::new());
        #[cfg(unix)]
        {
            std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
            std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
        }
        folder.recursive(true).create(&self.0)?;
        file.write(true).create(true).truncate(false).open(self.0.join(name))
    }

    fn unwritable(&self, why: io::Error) -> Error {
        Error::new(format!("Cannot save the profile in {}: {why}.", self.0.display()))
    }
}

#[cfg(test)]
mod tests {
    use noughts_rules::Variant;
    use serde_json::{Value, json};

    use super::*;

    fn folder_with(text: &str) -> (tempfile::TempDir, Disk) {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join(FILE), text).unwrap();
        let folder = Disk(dir.path().into());
        (dir, folder)
    }

    #[test]
    fn version_one_opens() {
        let (_dir, folder) = folder_with(
            r#"{"version":1,"last_server":"https://example.org",
            "settings":{"variant":"4x5x4","clock":{"initial_ms":60000,"increment_ms":0},"level":"hard","bell":false},
            "players":[{"server":"https://example.org","name":"Ada","token":"p4t9w2m6b8d1000000000000111111111111"}]}"#,
        );
        let profile = folder.read().unwrap();
        assert_eq!(profile.settings.variant.to_string(), "4x5x4");
        assert_eq!(
            (profile.settings.level, profile.settings.bell),
            (noughts_rules::Level::Hard, false)
        );
        assert_eq!(profile.players[0].token.player().to_string(), "p4t9w2m6b8d1");
    }

    /// The release baf2c69 calls a profile damaged if `settings.variant` is `exact5`.
    #[test]
    fn a_variant_that_the_first_release_lacks_is_kept_in_a_field_of_its_own() {
        let (dir, folder) = folder_with(r#"{"version":1}"#);
        for (chosen, readable, newer) in
            [(Variant::EXACT5, "gomoku", json!("exact5")), (Variant::MISERE, "misere", Value::Null)]
        {
            folder.change(|profile| profile.settings.variant = chosen).unwrap();
            folder.change(|profile| profile.settings.bell ^= true).unwrap();
            let file: Value =
                serde_json::from_slice(&fs::read(dir.path().join(FILE)).unwrap()).unwrap();
            assert_eq!(file["version"], 1);
            assert_eq!(file["settings"]["variant"], readable);
            assert_eq!(file["newer_variant"], newer);
            assert_eq!(folder.read().unwrap().settings.variant, chosen);
        }
    }

    #[test]
    fn a_variant_is_read_from_either_field_and_an_unknown_one_leaves_its_substitute() {
        for (text, variant) in [
            (r#"{"version":1,"settings":{"variant":"exact5"}}"#, Variant::EXACT5),
            (
                r#"{"version":1,"settings":{"variant":"gomoku"},"newer_variant":"renju"}"#,
                Variant::GOMOKU,
            ),
        ] {
            let (_dir, folder) = folder_with(text);
            assert_eq!(folder.read().unwrap().settings.variant, variant);
        }
    }

    #[test]
    fn a_newer_or_damaged_profile_is_refused_untouched() {
        for (text, why) in [(r#"{"version":2,"players":7}"#, "newer"), ("{\n\"vers", "line 2")] {
            let (dir, folder) = folder_with(text);
            let error = folder.change(|profile| profile.settings.bell = false).unwrap_err();
            assert!(error.to_string().contains(why), "{error}");
            assert_eq!(fs::read_to_string(dir.path().join(FILE)).unwrap(), text);
        }
    }
}
