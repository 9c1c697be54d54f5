//! What becomes of each of libpq's connection options.

use std::path::{Path, PathBuf};

use rustls::ProtocolVersion;
use url::form_urlencoded;

use super::tls::{Mode, Tls};
use super::{BadDatabaseUrl, parse};

#[derive(Default)]
pub(super) struct Options {
    /// The pairs that the driver reads, still encoded: those on where to connect, and the others.
    pub hosts: Vec<String>,
    pub session: Vec<String>,
    pub tls: Tls,
    pub fallback_name: Option<String>,
}

enum Fault {
    Unknown,
    Value,
    /// The rest of a sentence that starts with the option's name.
    Refused(&'static str),
}

impl Options {
    pub(super) fn read(query: &str) -> Result<Options, BadDatabaseUrl> {
        let (mut options, mut follows_secret) = (Options::default(), false);
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, encoded) = pair.split_once('=').unwrap_or((pair, ""));
            let name = decode(name);
            // After an unencoded `&`, the rest of a password looks like an option.
            let may_be_secret = follows_secret
                || !pair.contains('=')
                || !name.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '_');
            options.take(&name, encoded).map_err(|fault| {
                BadDatabaseUrl(match fault {
                    Fault::Unknown if may_be_secret => {
                        "this has an unknown option; in a password, write & as %26".into()
                    }
                    Fault::Unknown => format!("this has an unknown option, {name}"),
                    Fault::Value => format!("{name} must be {}", allowed(&name)),
                    Fault::Refused(why) => format!("{name} {why}"),
                })
            })?;
            follows_secret |= name.ends_with("password");
        }
        if !options.tls.has_a_version() {
            let why = "ssl_max_protocol_version must allow TLSv1.2 or TLSv1.3, \
                       and not be below ssl_min_protocol_version";
            return Err(BadDatabaseUrl(why.into()));
        }
        Ok(options)
    }

    fn take(&mut self, name: &str, encoded: &str) -> Result<(), Fault> {
        let value = decode(encoded);
        let refused = |why| Err(Fault::Refused(why));
        match (name, value.as_str()) {
            // A list, unless it is a socket's folder with a comma in its name.
            ("host", list) if !(list.starts_with('/') && Path::new(list).is_dir()) => {
                let list = encoded.replace("%2C", ",").replace("%2c", ",");
                list.split(',').try_for_each(|host| pass(&mut self.hosts, name, host))?;
            }
            ("host" | "port", _) => pass(&mut self.hosts, name, encoded)?,
            ("user" | "password" | "dbname" | "options" | "application_name", _) => {
                pass(&mut self.session, name, encoded)?;
            }
            // Templates leave these empty, which libpq takes for not given.
            (
                "hostaddr"
                | "sslrootcert"
                | "sslcert"
                | "sslkey"
                | "sslcrl"
                | "sslcrldir"
                | "passfile"
                | "requirepeer"
                | "require_auth"
                | "ssl_min_protocol_version"
                | "ssl_max_protocol_version",
                "",
            ) => {}
            ("hostaddr", _) => pass(&mut self.hosts, name, encoded)?,
            (
                "connect_timeout"
                | "tcp_user_timeout"
                | "keepalives"
                | "keepalives_idle"
                | "keepalives_interval"
                | "keepalives_retries"
                | "channel_binding"
                | "load_balance_hosts"
                | "sslnegotiation",
                _,
            ) => pass(&mut self.session, name, encoded)?,
            ("keepalives_count", "0") => {}
            ("keepalives_count", _) => pass(&mut self.session, "keepalives_retries", encoded)?,
            ("fallback_application_name", _) => self.fallback_name = Some(value),

            ("sslmode", "disable") => self.tls.mode = Mode::Off,
            ("sslmode", "allow" | "prefer") | ("requiressl", "0") => self.tls.mode = Mode::IfNeeded,
            ("sslmode", "require" | "verify-full") | ("requiressl", "1") | ("ssl", "true") => {
                self.tls.mode = Mode::On;
            }
            ("sslmode", "verify-ca") => self.tls.mode = Mode::AnyName,
            ("sslrootcert", _) => self.tls.roots = Some(file(encoded)),
            ("sslsni", "0" | "1") => self.tls.hides_name = value == "0",
            ("ssl_min_protocol_version", _) => self.tls.oldest = Some(version(&value)?),
            ("ssl_max_protocol_version", _) => self.tls.newest = Some(version(&value)?),

            // These ask for what a node does anyway, or matter only beside one that is refused.
            ("target_session_attrs", "any" | "read-write" | "primary" | "prefer-standby")
            | ("gssencmode", "disable" | "prefer")
            | ("sslcertmode", "disable" | "allow")
            | ("replication", "0" | "false" | "off" | "no")
            | ("min_protocol_version", "3.0")
            | ("max_protocol_version", "3.0" | "3.2" | "latest")
            | (
                "client_encoding" | "sslcompression" | "sslpassword" | "krbsrvname" | "gsslib"
                | "gssdelegation",
                _,
            ) => {}

            ("target_session_attrs", "read-only" | "standby") => {
                return refused(
                    "asks for a standby, but Noughts needs a primary that takes writes",
                );
            }
            ("gssencmode", "require") => {
                return refused("asks for GSSAPI, which is not supported; use TLS");
            }
            ("sslcert" | "sslkey", _) | ("sslcertmode", "require") => {
                return refused("is for client certificates, which are not supported");
            }
            ("min_protocol_version", "3.2" | "latest") => return refused("must allow 3.0"),
            ("passfile" | "scram_client_key" | "scram_server_key", _) => {
                return refused("is not supported; put the password in PGPASSWORD");
            }
            ("require_auth", _) => {
                return refused("is not supported; channel_binding=require insists on SCRAM");
            }
            (
                "service"
                | "servicefile"
                | "sslcrl"
                | "sslcrldir"
                | "sslkeylogfile"
                | "requirepeer"
                | "replication"
                | "oauth_issuer"
                | "oauth_client_id"
                | "oauth_client_secret"
                | "oauth_scope",
                _,
            ) => return refused("is not supported"),
            (
                "sslmode"
                | "ssl"
                | "requiressl"
                | "sslsni"
                | "sslcertmode"
                | "gssencmode"
                | "target_session_attrs"
                | "min_protocol_version"
                | "max_protocol_version",
                _,
            ) => return Err(Fault::Value),
            _ => return Err(Fault::Unknown),
        }
        Ok(())
    }
}

/// The value itself is not repeated, since it may be the rest of a password.
fn allowed(name: &str) -> &'static str {
    match name {
        "sslmode" => "disable, allow, prefer, require, verify-ca or verify-full",
        "target_session_attrs" => "any, read-write, primary or prefer-standby",
        "channel_binding" => "disable, prefer or require",
        "gssencmode" => "disable or prefer",
        "sslcertmode" => "disable or allow",
        "load_balance_hosts" => "disable or random",
        "sslnegotiation" => "postgres or direct",
        "ssl" => "true",
        "requiressl" | "sslsni" | "keepalives" => "0 or 1",
        "ssl_min_protocol_version" | "ssl_max_protocol_version" => "TLSv1.2 or TLSv1.3",
        "min_protocol_version" | "max_protocol_version" => "3.0",
        "hostaddr" => "an IP address",
        "port" => "a number up to 65535",
        "connect_timeout" | "tcp_user_timeout" => "a whole number",
        _ if name.starts_with("keepalives_") => "a whole number",
        _ => "percent-encoded UTF-8",
    }
}

/// Leaves a pair to the driver. It is tried alone, so that a refusal can name it.
fn pass(pairs: &mut Vec<String>, name: &str, encoded: &str) -> Result<(), Fault> {
    let pair = [format!("{name}={encoded}")];
    parse("", &pair).map_err(|_| Fault::Value)?;
    pairs.extend(pair);
    Ok(())
}

/// As in libpq, a `+` stands for itself.
fn decode(encoded: &str) -> String {
    decode_form(&encoded.replace('+', "%2B"))
}

fn decode_form(encoded: &str) -> String {
    form_urlencoded::parse(format!("={encoded}").as_bytes()).map(|(_, value)| value).collect()
}

/// Many libraries that build URLs write a space as `+`.
fn file(encoded: &str) -> PathBuf {
    let spaced = PathBuf::from(decode_form(encoded));
    if spaced.exists() { spaced } else { decode(encoded).into() }
}

fn version(name: &str) -> Result<u16, Fault> {
    let version = match name.to_ascii_lowercase().as_str() {
        "tlsv1" => ProtocolVersion::TLSv1_0,
        "tlsv1.1" => ProtocolVersion::TLSv1_1,
        "tlsv1.2" => ProtocolVersion::TLSv1_2,
        "tlsv1.3" => ProtocolVersion::TLSv1_3,
        _ => return Err(Fault::Value),
    };
    Ok(version.into())
}
