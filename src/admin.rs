//! The operator's commands. All but `restore` and `migrate` work beside a running server.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Subcommand;
use noughts_server::DatabaseUrl;
use noughts_server::admin::{self, Subject};

use crate::logging::LogArgs;
use crate::serve::{DataArg, LocationArg};

#[derive(Subcommand)]
pub(crate) enum Admin {
    /// Copy the server's database to a new file, even while it serves
    Backup {
        /// The file to write
        file: PathBuf,
        #[command(flatten)]
        data: DataArg,
    },
    /// Make a data folder from a backup
    Restore {
        /// A file that `noughts backup` wrote
        file: PathBuf,
        #[command(flatten)]
        data: DataArg,
    },
    /// Shut a player or an address out of the server at once, or list the bans
    Ban {
        /// A player's id or page, an IP address, or a range such as 192.0.2.0/24
        #[arg(required_unless_present = "list")]
        who: Option<Subject>,
        /// Show who is banned
        #[arg(long, conflicts_with = "who")]
        list: bool,
        #[command(flatten)]
        data: LocationArg,
    },
    /// Lift a ban
    Unban {
        /// As `noughts ban --list` shows it
        who: Subject,
        #[command(flatten)]
        data: LocationArg,
    },
    /// Show what players have reported, oldest first
    Reports {
        #[command(flatten)]
        data: LocationArg,
    },
    /// Copy a stopped server's data into an empty PostgreSQL database
    Migrate {
        /// The server's data folder, which stays usable
        #[arg(long, value_name = "DIR")]
        from: PathBuf,
        /// The database: postgres://USER:PASSWORD@HOST/NAME
        #[arg(long, env = "NOUGHTS_DATABASE", hide_env_values = true, value_name = "URL")]
        to: String,
    },
}

impl Admin {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        LogArgs::default().start();
        let report = match self {
            Admin::Backup { file, data } => {
                admin::backup(&data.folder()?, &file)?;
                format!("wrote {}\n", file.display())
            }
            Admin::Restore { file, data } => {
                let data = data.folder()?;
                admin::restore(&file, &data)?;
                format!("restored {}\n", data.display())
            }
            Admin::Ban { who: None, data, .. } => {
                admin::bans(&data.location()?)?.iter().map(|who| format!("{who}\n")).collect()
            }
            Admin::Ban { who: Some(who), data, .. } => match admin::ban(&data.location()?, who)? {
                true => format!("banned {who}\n"),
                false => format!("{who} was banned already\n"),
            },
            Admin::Unban { who, data } => {
                let lifted = admin::unban(&data.location()?, who)?;
                ensure!(lifted, "there is no ban of {who}; `noughts ban --list` shows them all");
                format!("unbanned {who}\n")
            }
            Admin::Reports { data } => {
                let entry =
                    |(at, text)| format!("{} {text}\n", humantime::format_rfc3339_seconds(at));
                admin::reports(&data.location()?)?.into_iter().map(entry).collect()
            }
            Admin::Migrate { from, to } => {
                let to: DatabaseUrl = to.parse().context("cannot read --to or NOUGHTS_DATABASE")?;
                let copied: Vec<_> = admin::migrate(&from, &to)?
                    .iter()
                    .map(|(table, rows)| format!("{table} {rows}"))
                    .collect();
                format!("copied to {to}: {}\n", copied.join(", "))
            }
        };
        Ok(stdout().write_all(report.as_bytes())?)
    }
}
