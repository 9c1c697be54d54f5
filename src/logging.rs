//! The server's log, on standard error.

use std::io::{IsTerminal, stderr};

use clap::{Args, ValueEnum};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

#[derive(Args)]
#[command(next_help_heading = "Log")]
pub(crate) struct LogArgs {
    /// The least severe events to log: off, error, warn, info, debug or trace
    #[arg(long, env = "NOUGHTS_LOG", value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,
    /// Lines for people, or one JSON object a line
    #[arg(
        long,
        env = "NOUGHTS_LOG_FORMAT",
        value_name = "FORMAT",
        default_value = "text",
        ignore_case = true
    )]
    log_format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Default for LogArgs {
    fn default() -> LogArgs {
        LogArgs { log: LevelFilter::INFO, log_format: Format::Text }
    }
}

impl LogArgs {
    pub(crate) fn start(&self) {
        // Below warnings, libraries log whole messages, and those hold tokens.
        let ours = Targets::new()
            .with_default(self.log.min(LevelFilter::WARN))
            .with_target("noughts", self.log);
        let lines = tracing_subscriber::fmt::layer()
            .with_writer(stderr)
            .with_target(false)
            .log_internal_errors(false);
        let coloured =
            stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
        let lines = match self.log_format {
            Format::Text => lines.with_ansi(coloured).boxed(),
            Format::Json => lines.json().flatten_event(true).with_current_span(false).boxed(),
        };
        tracing_subscriber::registry().with(lines).with(ours).init();
    }
}
