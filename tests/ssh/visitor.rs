//! A server that takes ssh, and someone who has only OpenSSH.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::Command;

use portable_pty::CommandBuilder;
use tempfile::TempDir;

use crate::lines::{Ended, Lines};
use crate::pty::Terminal;
use crate::support::TestServer;
use crate::transcript::until_exit;

pub(crate) const FLAGS: [&str; 2] = ["--ssh-listen", "127.0.0.1:0"];

pub(crate) fn serve() -> TestServer {
    TestServer::with(&FLAGS)
}

/// A field of the line in which the server's latest start told of its ssh port.
fn announced(server: &TestServer, field: &str) -> String {
    until_exit(|| {
        let log = server.log_from(0);
        let line = log.iter().rfind(|line| line.contains("serving ssh"))?;
        Some(line.split_once(field)?.1.split(' ').next()?.to_owned())
    })
}

pub(crate) fn port(server: &TestServer) -> SocketAddr {
    announced(server, "address=").parse().unwrap()
}

pub(crate) fn fingerprint(server: &TestServer) -> String {
    announced(server, "fingerprint=")
}

/// Restarts the server, whose ssh port then changes.
pub(crate) fn restart(server: &mut TestServer) -> SocketAddr {
    let before = server.logged("serving ssh");
    server.restart();
    until_exit(|| (server.logged("serving ssh") > before).then_some(()));
    port(server)
}

/// They trust the first host key that they meet, at any port, and no other.
pub(crate) struct Visitor {
    pub user: &'static str,
    pub port: SocketAddr,
    pub home: TempDir,
}

impl Visitor {
    pub(crate) fn keyless(server: &TestServer, user: &'static str) -> Visitor {
        Visitor { user, port: port(server), home: TempDir::new().unwrap() }
    }

    pub(crate) fn new(server: &TestServer, user: &'static str) -> Visitor {
        Visitor::keyless(server, user).with_key("ed25519")
    }

    pub(crate) fn with_key(self, kind: &str) -> Visitor {
        let mut make = Command::new("ssh-keygen");
        make.args(["-q", "-N", "", "-t", kind, "-f"]).arg(self.file("key"));
        assert!(make.status().unwrap().success());
        self
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// What ssh and sftp are given, so that nothing of this machine's own set-up counts.
    fn options(&self) -> Vec<String> {
        let key = self.file("key");
        let options = [
            format!("Port={}", self.port.port()),
            format!("User={}", self.user),
            format!("UserKnownHostsFile={}", self.file("known").display()),
            format!("IdentityFile={}", if key.exists() { key.to_str().unwrap() } else { "none" }),
        ];
        let fixed = [
            "GlobalKnownHostsFile=none",
            "IdentityAgent=none",
            "HostKeyAlias=noughts",
            "StrictHostKeyChecking=accept-new",
            "LogLevel=ERROR",
        ];
        let options = options.into_iter().chain(fixed.map(String::from));
        ["-Fnone".into()].into_iter().chain(options.map(|option| format!("-o{option}"))).collect()
    }

    /// Runs ssh or sftp on pipes. The flags come first, so they win over the options.
    pub(crate) fn spawn(&self, program: &str, flags: &[&str], command: &str) -> Lines {
        let mut ssh = Command::new(program);
        ssh.args(flags).args(self.options()).args(["--", "127.0.0.1"]);
        Lines::spawn(ssh.args(command.split_whitespace()).current_dir(self.home.path()))
    }

    pub(crate) fn start(&self, command: &str) -> Lines {
        self.spawn("ssh", &["-T"], command)
    }

    /// Runs a command to its end on these lines.
    pub(crate) fn run(&self, command: &str, input: &str) -> Ended {
        let mut client = self.start(command);
        if !input.is_empty() {
            client.send(input);
        }
        client.finish()
    }

    pub(crate) fn terminal(&self, command: &str) -> Terminal {
        let mut ssh = CommandBuilder::new("ssh");
        ssh.env("TERM", "xterm");
        ssh.args(self.options());
        ssh.args(["-t", "--", "127.0.0.1"].into_iter().chain(command.split_whitespace()));
        Terminal::run(ssh)
    }

    /// The fingerprint of the host key that they trust.
    pub(crate) fn trusted(&self) -> String {
        let listed = Command::new("ssh-keygen").arg("-lf").arg(self.file("known")).output();
        String::from_utf8(listed.unwrap().stdout).unwrap().split(' ').nth(1).unwrap().to_owned()
    }
}
