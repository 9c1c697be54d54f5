//! In the data that each version left, a key is still its player and the host key is the same.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use russh::keys::PrivateKey;
use russh::keys::ssh_key::LineEnding;
use russh::keys::ssh_key::private::Ed25519Keypair;

use crate::support::{BINARY, TestServer};
use crate::visitor::{FLAGS, Visitor, fingerprint, serve};

/// The same key each time, so that the fixtures need hold none.
fn regular(server: &TestServer, user: &'static str) -> Visitor {
    let visitor = Visitor::keyless(server, user);
    let key = PrivateKey::from(Ed25519Keypair::from_seed(&[7; 32]));
    fs::write(visitor.file("key"), key.to_openssh(LineEnding::LF).unwrap()).unwrap();
    fs::set_permissions(visitor.file("key"), fs::Permissions::from_mode(0o600)).unwrap();
    visitor
}

#[test]
fn a_visitor_comes_back_to_their_game() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/fixtures");
    let folders = fs::read_dir(fixtures).unwrap().map(|folder| folder.unwrap().path().join("ssh"));
    let folders = Vec::from_iter(folders.filter(|folder| folder.exists()));
    assert!(!folders.is_empty());
    for left in folders {
        let server = TestServer::stopped(BINARY, &FLAGS, &[]);
        fs::create_dir(server.data()).unwrap();
        fs::copy(left.join("backup.db"), server.data().join("noughts.db")).unwrap();
        let server = server.started();
        let visitor = regular(&server, "root");
        fs::copy(left.join("known"), visitor.file("known")).unwrap();
        assert_eq!(visitor.trusted(), fingerprint(&server));
        visitor.run("play", "").shows(&["You are Ada", "Last move: O", "\n 1  X"]);
    }
}

#[test]
#[ignore = "tests/compat/write-fixtures runs it, once"]
fn write_the_fixture() {
    let left = PathBuf::from(std::env::var_os("FIXTURE").unwrap()).join("ssh");
    fs::create_dir(&left).expect("fixtures are never regenerated");
    let server = serve();
    let visitor = regular(&server, "Ada");
    visitor.run("play --bot easy --mark x --rows-from bottom", "a1").shows(&["Last move: O"]);
    fs::copy(visitor.file("known"), left.join("known")).unwrap();
    server.operate(&["backup", left.join("backup.db").to_str().unwrap()]).unwrap();
}
