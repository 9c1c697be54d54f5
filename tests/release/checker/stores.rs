//! Each way in which a release's data reaches today's server.

use tempfile::TempDir;

use super::server::assert_whole;
use super::{Left, copy_folder, printed, read_json};
use crate::support::{BINARY, Database, TestServer, noughts};

impl Left {
    /// A server of this binary on a copy of the data folder.
    pub(crate) fn serve_folder(&self, binary: &str, flags: &[&str]) -> TestServer {
        let server = TestServer::stopped(binary, &[flags, &["--no-rate-limits"]].concat(), &[]);
        copy_folder(&self.0.join("folder"), &server.data());
        server.started()
    }

    pub(crate) async fn check_folder(&self) {
        self.check_sqlite(self.serve_folder(BINARY, &[])).await;
    }

    pub(crate) async fn check_backup(&self) {
        let (server, home) = (TestServer::stopped(BINARY, &["--no-rate-limits"], &[]), scratch());
        let backup = home.path().join("backup.db");
        std::fs::copy(self.0.join("backup.db"), &backup).unwrap();
        printed(noughts(home.path()).arg("restore").arg(backup).arg("--data").arg(server.data()));
        self.check_sqlite(server.started()).await;
    }

    pub(crate) async fn check_postgres(&self) {
        self.check_database(Database::from_dump(&self.0.join("postgres.sql")), "postgres.json")
            .await;
    }

    pub(crate) async fn check_folder_moved_to_postgres(&self) {
        let (database, home) = (Database::empty(), scratch());
        let folder = home.path().join("folder");
        copy_folder(&self.0.join("folder"), &folder);
        printed(
            noughts(home.path()).args(["migrate", "--to", &database.url(), "--from"]).arg(folder),
        );
        self.check_database(database, "sqlite.json").await;
    }

    async fn check_sqlite(&self, server: TestServer) {
        let data = server.data();
        let location = ["--data", data.to_str().unwrap()];
        assert_whole(server, location, &read_json(&self.0.join("sqlite.json"))).await;
    }

    async fn check_database(&self, database: Database, shown: &str) {
        let url = database.url();
        let server = TestServer::one_process(&["--database", &url, "--no-rate-limits"], &[]);
        assert_whole(server, ["--database", &url], &read_json(&self.0.join(shown))).await;
    }
}

fn scratch() -> TempDir {
    TempDir::new().unwrap()
}
