//! The server as its operator meets it: limits, TLS, proxies, bans, backups, logs and metrics.

#[path = "../support/mod.rs"]
mod support;

mod backup;
mod bans;
mod bystanders;
mod capacity;
mod conventions;
mod flags;
mod floods;
mod forwarding;
mod insight;
mod rates;
mod relay;
mod tls;
#[cfg(target_os = "linux")]
mod uploads;

use std::path::Path;

/// How a command that ran to its end went.
#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

/// Runs `noughts ARGS --data DATA`.
fn command(args: &[&str], data: &Path) -> Ran {
    let output = support::noughts(data).args(args).arg("--data").arg(data).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

impl Ran {
    #[track_caller]
    fn succeeds(self) -> String {
        assert_eq!((self.status, &*self.err), (0, ""));
        self.out
    }

    #[track_caller]
    fn fails(self, status: i32, saying: &str) {
        assert!(self.status == status && self.err.contains(saying), "{self:?}");
    }
}

/// The value of one line of `/metrics`; 0 if it is absent.
fn sample(metrics: &str, name: &str) -> f64 {
    let value = metrics.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    value.map_or(0.0, |value| value.parse().unwrap())
}
