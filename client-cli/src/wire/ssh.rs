//! Where the server takes ssh.

use noughts_protocol::SshAddress;
use serde_json::Value;

use super::value::read;

/// The start of a command that people will paste into a shell, so only a plain host makes one.
pub(super) fn command(value: &Value) -> Option<String> {
    let SshAddress { host, port, .. } = read(value)?;
    let is_plain = host.chars().all(|c| c.is_ascii_alphanumeric() || ".-:_".contains(c));
    let port = if port == 22 { String::new() } else { format!(" -p {port}") };
    let is_fit = is_plain && !host.starts_with('-') && (1..=253).contains(&host.len());
    is_fit.then(|| format!("ssh -t{port} {host}"))
}

#[cfg(test)]
#[test]
fn a_host_that_a_shell_or_ssh_would_read_as_more_makes_no_command() {
    let of = |host: &str, port: u16| command(&serde_json::json!({"host": host, "port": port}));
    assert_eq!(of("example.org", 22).unwrap(), "ssh -t example.org");
    assert_eq!(of("::1", 2222).unwrap(), "ssh -t -p 2222 ::1");
    assert_eq!(
        ["a;rm", "-oProxyCommand", "$(a)", ""].map(|host| of(host, 22)),
        [const { None }; 4]
    );
}
