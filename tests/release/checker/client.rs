//! Today's terminal client on a release's profile and records.

use std::fs::{self, File};

use tempfile::TempDir;

use super::{Left, assert_holds, copy_folder, items, printed, read_json, text};
use crate::support::{BINARY, TestServer, noughts};

impl Left {
    pub(crate) fn check_home(&self) {
        let (server, home) = (self.serve_folder(BINARY, &[]), TempDir::new().unwrap());
        let expected = read_json(&self.0.join("home.json"));
        copy_folder(&self.0.join("home"), home.path());
        // The server has another port now.
        let [old, new] = [text(&expected["port"]), &server.addr.port().to_string()]
            .map(|port| format!(":{port}\""));
        let profile = home.path().join("client/profile.json");
        fs::write(&profile, fs::read_to_string(&profile).unwrap().replace(&old, &new)).unwrap();

        for visit in items(&expected["visits"]) {
            let typed = home.path().join("typed");
            fs::write(&typed, text(&visit["types"])).unwrap();
            let mut client = noughts(home.path());
            client.args(text(&visit["command"]).split_whitespace());
            let shown = printed(client.stdin(File::open(typed).unwrap()));
            for words in items(&visit["shows"]) {
                assert!(shown.contains(text(words)), "no {words} in\n{shown}");
            }
        }
    }

    pub(crate) async fn check_records(&self) {
        let (server, home) = (TestServer::start(), TempDir::new().unwrap());
        let files = fs::read_dir(self.0.join("records")).unwrap().map(|file| file.unwrap().path());
        let records: Vec<_> = files.filter(|file| file.extension().unwrap() == "txt").collect();
        assert!(!records.is_empty());
        for record in records {
            let expected = read_json(&record.with_extension("json"));
            let name = record.file_name().unwrap().to_str().unwrap();
            let read = server.post("/api/records", fs::read(&record).unwrap()).await;
            assert_holds(name, &read.json(), &expected);

            let shown = printed(noughts(home.path()).arg("replay").arg(&record));
            let moves = items(&expected["moves"]).len();
            assert!(shown.contains(&format!("Move {moves} of {moves}")), "{name}: {shown}");
        }
    }
}
