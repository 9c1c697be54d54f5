//! What the release stores opens whole today. Plain `cargo test` checks the other fixtures.

use std::fs;

use tempfile::TempDir;

use crate::checker::{Left, fixture, fixtures};
use crate::{afresh, release};

#[tokio::test(flavor = "multi_thread")]
async fn a_fresh_folder_backup_home_and_records_open_whole() {
    let scratch = TempDir::new().unwrap();
    let left = Left(scratch.path().into());
    afresh::on_sqlite(&left).await;
    left.check_folder().await;
    left.check_backup().await;
    left.check_folder_moved_to_postgres().await;
    left.check_home();
    left.check_records().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_fresh_postgres_database_opens_whole() {
    let scratch = TempDir::new().unwrap();
    let left = Left(scratch.path().into());
    afresh::on_postgres(&left).await;
    left.check_postgres().await;
}

#[tokio::test]
async fn the_fixtures_open_whole_on_postgres() {
    for left in fixtures() {
        left.check_postgres().await;
        left.check_folder_moved_to_postgres().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "write-fixtures runs it, once"]
async fn write_the_fixtures() {
    let left = fixture(&release::commit());
    fs::create_dir(&left.0).expect("fixtures are never regenerated");
    afresh::on_sqlite(&left).await;
    afresh::on_postgres(&left).await;
}
