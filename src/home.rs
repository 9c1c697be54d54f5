//! Where Noughts keeps its files: under `NOUGHTS_HOME`, else in the platform's usual folders.

use std::path::PathBuf;

use anyhow::Context;
use etcetera::{AppStrategy, AppStrategyArgs};

/// The server's default data folder.
pub(crate) fn server_data() -> anyhow::Result<PathBuf> {
    Ok(root()?.join("server"))
}

/// The folder of the client's settings and tokens.
pub(crate) fn client_data() -> anyhow::Result<PathBuf> {
    Ok(root()?.join("client"))
}

fn root() -> anyhow::Result<PathBuf> {
    if let Some(home) = std::env::var_os("NOUGHTS_HOME").filter(|home| !home.is_empty()) {
        return Ok(home.into());
    }
    let app = AppStrategyArgs { app_name: "noughts".into(), ..AppStrategyArgs::default() };
    let folders = etcetera::choose_app_strategy(app)
        .context("cannot find your home folder; set NOUGHTS_HOME to a folder for Noughts")?;
    Ok(folders.data_dir())
}
