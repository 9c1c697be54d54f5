//! The man pages and the shell completions.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::Context;
use clap::{Command, Subcommand};
use clap_complete::Shell;

#[derive(Subcommand)]
pub(crate) enum Manual {
    /// Print a shell's completions for this command
    Completions { shell: Shell },
    /// Print the man page
    Man {
        /// Write a page for every subcommand into this folder instead
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

impl Manual {
    pub(crate) fn run(self, mut command: Command) -> anyhow::Result<()> {
        // Through a buffer, since the generators panic on a closed pipe.
        let mut text = Vec::new();
        match self {
            Manual::Completions { shell } => {
                clap_complete::generate(shell, &mut command, "noughts", &mut text)
            }
            Manual::Man { out: None } => clap_mangen::Man::new(command).render(&mut text)?,
            Manual::Man { out: Some(folder) } => std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(command, &folder))
                .with_context(|| format!("cannot write in {}", folder.display()))?,
        }
        Ok(stdout().write_all(&text)?)
    }
}
