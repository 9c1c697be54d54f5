//! The functions in `routines.sql`, under names that belong to this build.

use std::sync::LazyLock;

use sha2::{Digest, Sha256};

use super::connection::{Connection, first};
use crate::store::StoreError;

const TEXT: &str = include_str!("routines.sql");

/// Gives the routines that some SQL mentions their real names.
pub(super) fn named(sql: &str) -> String {
    static SUFFIX: LazyLock<String> = LazyLock::new(|| {
        Sha256::digest(TEXT)[..6].iter().fold("_".into(), |name, byte| format!("{name}{byte:02x}"))
    });
    sql.replace("__build", &SUFFIX)
}

/// For a transaction that holds the lock on the format.
pub(super) async fn install(connection: &Connection) -> Result<(), StoreError> {
    if first(&connection.run("SELECT to_regproc('exchange__build') IS NULL", &[]).await?)? {
        connection.command(&named(TEXT)).await?;
    }
    Ok(())
}
