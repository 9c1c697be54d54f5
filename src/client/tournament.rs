//! The flags that organise a tournament, and what `watch --wall` makes of its link.

use clap::Args;
use noughts_client_cli::{Plan, Ticket};
use noughts_protocol::{Format, TimeControl, Title, TournamentId};
use noughts_rules::{Opening, Variant};

/// How a tournament pairs its entrants, and for how long.
#[derive(Args)]
pub(crate) struct FormatArgs {
    /// arena (anyone may come and go) or round-robin (each pair plays twice) [default: arena]
    #[arg(long, value_parser = parse_format)]
    format: Option<Format>,
    /// How long an arena lasts [default: 20]
    #[arg(long, value_parser = parse_minutes)]
    minutes: Option<f64>,
}

impl FormatArgs {
    pub(crate) fn plan(&self, name: Option<Title>) -> Result<Plan, clap::Error> {
        if self.format == Some(Format::RoundRobin) && self.minutes.is_some() {
            let why =
                "--minutes is for an arena. A round robin lasts until all its games are played.\n";
            return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, why));
        }
        let mut plan = Plan::default();
        (plan.name, plan.format) = (name, self.format.unwrap_or(plan.format));
        plan.minutes = self.minutes.unwrap_or(plan.minutes);
        Ok(plan)
    }
}

#[derive(Args)]
pub(crate) struct OrganiseArgs {
    /// What it is called
    #[arg(value_name = "NAME")]
    tournament: Option<Title>,
    #[command(flatten)]
    format: FormatArgs,
    /// classic, misere, ultimate, gomoku, exact5, or ROWSxCOLSxK such as 4x5x4
    #[arg(long, default_value_t)]
    variant: Variant,
    /// swap2, for gomoku and exact5: one player lays three stones, and the other picks a side
    #[arg(long)]
    opening: Option<Opening>,
    /// Minutes + seconds a move [default: 1+2, or 3+2 on a large board]
    #[arg(long, value_name = "MIN+SEC")]
    clock: Option<TimeControl>,
    /// Count its games for ratings
    #[arg(long)]
    rated: bool,
    /// List it in the lobby for anyone to enter [default: only those who have the link]
    #[arg(long)]
    open: bool,
}

impl OrganiseArgs {
    pub(super) fn plan(self) -> Result<Plan, clap::Error> {
        let mut plan = self.format.plan(self.tournament)?;
        (plan.variant, plan.opening, plan.clock) = (self.variant, self.opening, self.clock);
        (plan.rated, plan.listed) = (self.rated, self.open);
        Ok(plan)
    }
}

/// The wall of what was pasted. An id on its own reads as a game's, and is meant as a tournament's.
pub(super) fn wall(pasted: Option<Ticket>, is_link: bool) -> anyhow::Result<Ticket> {
    Ok(Ticket::Wall(match pasted {
        None => None,
        Some(Ticket::Wall(tournament)) => tournament,
        Some(Ticket::Tournament(id)) => Some(id),
        Some(Ticket::Game(id)) if !is_link => Some(TournamentId::from_bits(id.bits())),
        Some(_) => anyhow::bail!("--wall takes a tournament's link, or none for the public games."),
    }))
}

fn parse_format(text: &str) -> Result<Format, &'static str> {
    match text.to_ascii_lowercase().replace(['-', '_', ' '], "").as_str() {
        "arena" => Ok(Format::Arena),
        "roundrobin" | "robin" => Ok(Format::RoundRobin),
        _ => Err("The formats are arena and round-robin."),
    }
}

fn parse_minutes(text: &str) -> Result<f64, &'static str> {
    let minutes = text.parse().ok().filter(|minutes| (0.1..=360.0).contains(minutes));
    minutes.ok_or("An arena lasts from 0.1 to 360 minutes.")
}
