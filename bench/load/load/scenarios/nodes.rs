//! Several servers as one service, on one PostgreSQL.

mod capacity;
mod cluster;
mod elsewhere;
mod far;
mod idle;
mod locked;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::options::Options;
use crate::postgres::Postgres;
use crate::report::Report;

/// What a node without sockets may use, to what a busy one does.
const IDLE_SHARE: f64 = 0.1;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Part {
    /// CPU a move at the pace, with four nodes and with two
    Scaling,
    /// What a move costs with one, two and four nodes, flat out and at the pace
    Capacity,
    /// The CPU of a node without sockets, beside a busy one
    Idle,
    /// Its memory, with 20,000 games in play elsewhere
    Memory,
    /// A node's start, with 50,000 games in play elsewhere
    Start,
    /// The other games, while one game's row is locked
    Lock,
    /// Two nodes, with one or both far from the database
    Far,
}

impl Part {
    fn is_chosen(self, options: &Options) -> bool {
        options.part.is_empty() || options.part.contains(&self)
    }
}

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let postgres = Postgres::start(options).await?;
    if Part::Scaling.is_chosen(options) || Part::Capacity.is_chosen(options) {
        capacity::run(options, &postgres, report).await.context("with more and more nodes")?;
    }
    if Part::Idle.is_chosen(options) {
        idle::run(options, &postgres, report).await.context("with an idle node")?;
    }
    if Part::Lock.is_chosen(options) {
        locked::run(options, &postgres, report).await.context("with a locked row")?;
    }
    if Part::Far.is_chosen(options) {
        far::run(options, &postgres, report).await.context("with far nodes")?;
    }
    // Last, since its sockets and rows take a while to clear away.
    if Part::Memory.is_chosen(options) || Part::Start.is_chosen(options) {
        elsewhere::run(options, &postgres, report).await.context("with games elsewhere")?;
    }
    Ok(())
}

fn pace(options: &Options) -> usize {
    options.scaled(options.pace as usize)
}
