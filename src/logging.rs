//! The server's log, on standard error or in a file.

use std::fs::File;
use std::io::{self, IsTerminal, Seek, Write, stderr};
use std::path::Path;
use std::sync::Mutex;

use anyhow::Context;
use clap::{Args, ValueEnum};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::writer::BoxMakeWriter;
use tracing_subscriber::prelude::*;

const MAX_FILE_BYTES: u64 = 8 << 20;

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
        let coloured =
            stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
        self.start_on(BoxMakeWriter::new(stderr), coloured);
    }

    /// Logs to a file in place of the screen, and replaces what it held.
    pub(crate) fn start_in(&self, path: &Path) -> anyhow::Result<()> {
        let file =
            File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        self.start_on(BoxMakeWriter::new(Mutex::new(Capped(file))), false);
        Ok(())
    }

    fn start_on(&self, writer: BoxMakeWriter, coloured: bool) {
        // Below warnings, libraries log whole messages, and those hold tokens.
        let ours = Targets::new()
            .with_default(self.log.min(LevelFilter::WARN))
            .with_target("noughts", self.log);
        let lines = tracing_subscriber::fmt::layer()
            .with_writer(writer)
            .with_target(false)
            .log_internal_errors(false);
        let lines = match self.log_format {
            Format::Text => lines.with_ansi(coloured).boxed(),
            Format::Json => lines.json().flatten_event(true).with_current_span(false).boxed(),
        };
        tracing_subscriber::registry().with(lines).with(ours).init();
    }
}

/// A file that starts afresh when it is full.
struct Capped(File);

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.stream_position()? + bytes.len() as u64 > MAX_FILE_BYTES {
            self.0.set_len(0)?;
            self.0.rewind()?;
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
#[test]
fn a_full_file_starts_afresh() {
    let mut log = Capped(tempfile::tempfile().unwrap());
    log.write_all(&vec![b'.'; MAX_FILE_BYTES as usize]).unwrap();
    log.write_all(b"next").unwrap();
    assert_eq!(log.0.metadata().unwrap().len(), 4);
}
