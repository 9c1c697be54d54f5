//! The machine that is measured on, as `/proc` describes it.

use std::fs;

use anyhow::{Context, Result};

pub(crate) fn description() -> Result<String> {
    let cpus = fs::read_to_string("/proc/cpuinfo").context("the benchmark needs Linux")?;
    let model = cpus.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let load = fs::read_to_string("/proc/loadavg")?;
    Ok(format!(
        "{} cores of {}, Linux {}; the load before the run was {}",
        std::thread::available_parallelism()?,
        model.map_or("an unnamed CPU", |(_, name)| name),
        fs::read_to_string("/proc/sys/kernel/osrelease")?.trim(),
        field(&load, "")?,
    ))
}

/// The number that follows `name` at the start of a line.
pub(crate) fn field(text: &str, name: &str) -> Result<f64> {
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next());
    Ok(value.with_context(|| format!("no `{name}`"))?.parse()?)
}
