//! The operator's commands. All but `restore` and `migrate` work beside a running server.

mod whom;

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Subcommand;
use noughts_server::DatabaseUrl;
use noughts_server::admin::{self, NameReset, Report, Subject};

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
    /// Shut out a player or an address at once, or list the bans
    Ban {
        /// A player's name, id or page, an IP address, or a range such as 192.0.2.0/24
        #[arg(required_unless_present = "list")]
        who: Vec<String>,
        /// Show who is banned
        #[arg(long, conflicts_with = "who")]
        list: bool,
        #[command(flatten)]
        data: LocationArg,
    },
    /// Lift a ban
    Unban {
        /// As `noughts ban --list` shows it, or a banned player's name
        #[arg(required = true)]
        who: Vec<String>,
        #[command(flatten)]
        data: LocationArg,
    },
    /// Show who is online on your server, or find its players by name
    Players {
        /// All whose name holds this, online or not; or a player's id or page
        name: Vec<String>,
        #[command(flatten)]
        data: LocationArg,
    },
    /// Replace a player's offensive name with a made-up one
    ResetName {
        /// The player's name, id or page
        #[arg(required = true)]
        who: Vec<String>,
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
                admin::backup(&data.folder_in_use()?, &file)?;
                format!("wrote {}\n", file.display())
            }
            Admin::Restore { file, data } => {
                let data = data.folder_in_use()?;
                admin::restore(&file, &data)?;
                format!("restored {}\n", data.display())
            }
            Admin::Ban { list: true, data, .. } => {
                admin::bans(&data.location()?)?.iter().map(|who| format!("{who}\n")).collect()
            }
            Admin::Ban { who, data, .. } => {
                let location = data.location()?;
                let who = whom::meant(&location, &who, |_| true)?;
                match admin::ban(&location, who)? {
                    true => format!("banned {who}\n"),
                    false => format!("{who} was banned already\n"),
                }
            }
            Admin::Players { name, data } if name.is_empty() => {
                let location = data.location()?;
                whom::lines(&location, &admin::players(&location, None)?)?
            }
            Admin::Players { name, data } => {
                let (location, name) = (data.location()?, name.join(" "));
                let found = admin::players(&location, Some(&name))?;
                ensure!(!found.is_empty(), "no player's name holds {name:?}");
                whom::search(&location, &found)?
            }
            Admin::ResetName { who, data } => {
                let location = data.location()?;
                let player = whom::player(&location, &who)?;
                let NameReset { name, is_done, .. } = admin::reset_name(&location, player)?;
                match is_done {
                    true => format!("{player} is now {name}\n"),
                    false => {
                        format!("{player} becomes {name} once a server runs and reads this\n")
                    }
                }
            }
            Admin::Unban { who, data } => {
                let location = data.location()?;
                let bans = admin::bans(&location)?;
                let who =
                    whom::meant(&location, &who, |it| bans.contains(&Subject::Player(it.id)))?;
                let lifted = admin::unban(&location, who)?;
                ensure!(lifted, "there is no ban of {who}; `noughts ban --list` shows them all");
                format!("unbanned {who}\n")
            }
            Admin::Reports { data } => {
                let entry = |Report { at, text, .. }| {
                    format!("{} {text}\n", humantime::format_rfc3339_seconds(at))
                };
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
