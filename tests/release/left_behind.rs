//! What each release left on disk opens whole. `.ci/suites/compat` checks their PostgreSQL databases.

use crate::checker::fixtures;

#[tokio::test]
async fn a_folder_left_by_kill_9_opens_whole() {
    for left in fixtures() {
        left.check_folder().await;
    }
}

#[tokio::test]
async fn a_backup_restores_whole() {
    for left in fixtures() {
        left.check_backup().await;
    }
}

#[test]
fn a_client_s_home_keeps_its_players_and_settings() {
    fixtures().iter().for_each(|left| left.check_home());
}

#[tokio::test]
async fn records_read_as_the_same_games() {
    for left in fixtures() {
        left.check_records().await;
    }
}
