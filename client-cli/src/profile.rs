//! The client's one stored file: settings, the last server, and a token for each player.

pub(crate) mod player;

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use noughts_protocol::{GameId, Name, PlayerId, TimeControl, Token};
use noughts_rules::{Level, Variant};
use serde::{Deserialize, Serialize};

use crate::wire::Stakes;
use crate::{Error, Opponent, Play};

const VERSION: u32 = 1;
const FILE: &str = "profile.json";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Profile {
    version: u32,
    pub settings: Settings,
    /// Absent when the last one was this machine's own.
    pub last_server: Option<String>,
    /// For each server, the usual player comes first.
    pub players: Vec<SavedPlayer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedPlayer {
    pub server: String,
    pub name: Name,
    pub token: Token,
    /// The server did not know the token when it was last tried.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub refused: bool,
    /// The player whose token was refused when this one was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stands_in_for: Option<PlayerId>,
    #[serde(flatten)]
    pub memory: Memory,
}

/// What this computer last knew of a player's games, so that it can tell them what is new.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// When the latest game ended of which the player has been told here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub told_ms: Option<u64>,
    /// The player's unanswered challenges, each with whom it is for. No history holds a declined one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub challenges: Vec<(GameId, Name)>,
    /// The player has been asked for their name here, and need not be again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub name_asked: bool,
}

/// The last choices made in the lobby.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub variant: Variant,
    pub clock: Option<TimeControl>,
    pub level: Level,
    pub bell: bool,
    #[serde(flatten)]
    pub stakes: Stakes,
}

impl Settings {
    /// As much of the choices as a game against this opponent can have.
    pub(crate) fn play(self, opponent: Opponent) -> Play {
        let Settings { variant, clock, stakes, .. } = self;
        let play = Play { variant, clock, opponent, ..Play::default() };
        match opponent {
            Opponent::Anyone => play,
            Opponent::Bot(_) => Play { best_of: stakes.best_of, ..play },
            Opponent::Listed | Opponent::Friend | Opponent::Player(_) => play.with_stakes(stakes),
        }
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            variant: Variant::default(),
            clock: None,
            level: Level::default(),
            bell: true,
            stakes: Stakes::default(),
        }
    }
}

/// The folder that holds the profile. Several clients may use it at once.
#[derive(Clone, Debug)]
pub(crate) struct Folder(pub PathBuf);

impl Folder {
    pub(crate) fn read(&self) -> Result<Profile, Error> {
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
        serde_json::from_str(text).map_err(damaged)
    }

    /// Changes the profile while no other client can, and replaces the file in one step.
    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut Profile) -> T) -> Result<T, Error> {
        let lock = self.open("profile.lock").and_then(|file| file.lock().map(|()| file));
        let _lock = lock.map_err(|why| self.unwritable(why))?;
        let before = self.read()?;
        let mut profile = before.clone();
        let outcome = change(&mut profile);
        if profile != before {
            profile.version = VERSION;
            self.write(&profile).map_err(|why| self.unwritable(why))?;
        }
        Ok(outcome)
    }

    pub(crate) fn memorise(&self, token: &Token, memory: Memory) -> Result<(), Error> {
        self.change(|profile| {
            if let Some(saved) = profile.players.iter_mut().find(|saved| saved.token == *token) {
                // Another window may have told of a later game.
                let told_ms = saved.memory.told_ms.max(memory.told_ms);
                let name_asked = saved.memory.name_asked || memory.name_asked;
                saved.memory = Memory { told_ms, name_asked, ..memory };
            }
        })
    }

    fn write(&self, profile: &Profile) -> io::Result<()> {
        let mut file = self.open("profile.new")?;
        file.set_len(0)?;
        file.write_all(&serde_json::to_vec_pretty(profile)?)?;
        file.sync_all()?;
        fs::rename(self.0.join("profile.new"), self.0.join(FILE))
    }

    /// Opens a file in the folder, making both readable by their owner only.
    pub(crate) fn open(&self, name: impl AsRef<Path>) -> io::Result<File> {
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
    use super::*;

    fn folder_with(text: &str) -> (tempfile::TempDir, Folder) {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join(FILE), text).unwrap();
        let folder = Folder(dir.path().into());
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
        assert_eq!((profile.settings.level, profile.settings.bell), (Level::Hard, false));
        assert_eq!(profile.players[0].token.player().to_string(), "p4t9w2m6b8d1");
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
