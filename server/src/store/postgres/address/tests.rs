use std::time::Duration;

use super::*;

fn url(text: &str) -> DatabaseUrl {
    text.parse().unwrap_or_else(|why| panic!("{text}: {why}"))
}

fn with(options: &str) -> DatabaseUrl {
    url(&format!("postgres://db/games?{options}"))
}

fn refusal(text: &str) -> String {
    text.parse::<DatabaseUrl>().expect_err(text).to_string()
}

#[test]
fn the_password_is_never_shown() {
    for text in ["postgres://ada:s3cret@db/games", "postgres://ada@db/games?password=s3cret"] {
        assert_eq!(format!("{:?}", url(text)), "postgres://db:5432/games");
        assert_eq!(url(text).session.get_password(), Some(&b"s3cret"[..]));
    }
    for text in [
        "mysql://ada:secret@db",
        "postgres://ada:secret@db:port/games",
        "postgres://ada:secret/games",
        "postgres://ada:x@secret@db/games",
        "postgres://ada:x?secret=y@db/games",
        "postgres://db/games?password=x@secret",
        "postgres://db/games?password=x&secret",
        "postgres://db/games?password=x&secret=y",
        "postgres://db/games?password=secret%FF",
        "postgres://db/games?password:secret=",
        "postgres://db/games?pasword=secret",
        "postgres://db/games?scram_client_key=secret",
        "postgres://db/games?connect_timeout=secret",
    ] {
        assert!(!refusal(text).contains("secret"), "{text}");
    }
}

#[test]
fn tls_is_the_default_beyond_this_machine() {
    for (text, mode) in [
        ("db/games", SslMode::Require),
        ("db/games?sslmode=prefer", SslMode::Require),
        ("db/games?sslmode=disable", SslMode::Disable),
        ("127.0.0.1/games", SslMode::Disable),
        ("127.0.0.1,db/games", SslMode::Require),
        ("/games?hostaddr=192.0.2.1", SslMode::Require),
        ("localhost/games?sslmode=verify-full&connect_timeout=3", SslMode::Require),
        ("localhost/games?sslmode=verify-ca", SslMode::Require),
        ("localhost/games?sslrootcert=system", SslMode::Require),
        ("localhost/games?sslrootcert=", SslMode::Disable),
        ("localhost/games?channel_binding=require", SslMode::Require),
        ("localhost/games?ssl=true", SslMode::Require),
        ("localhost/games?requiressl=1", SslMode::Require),
    ] {
        assert_eq!(url(&format!("postgres://{text}")).session.get_ssl_mode(), mode, "{text}");
    }
}

#[test]
fn hosts_are_paired_with_their_ports() {
    for (text, places) in [
        ("a:1,b,[::1]:3/games", "a:1,b:5432,[::1]:3"),
        ("ada:x/y@a/games", "a:5432"),
        ("a/games?port=1", "a:1"),
        ("a,b/games?port=1", "a:1,b:1"),
        ("/games?host=a,b&port=1,2", "a:1,b:2"),
        ("/games?host=a%2Cb&port=1", "a:1,b:1"),
        ("/games?host=a&port=1&host=b&port=2", "a:1,b:2"),
        ("a:1/games?host=b&port=2", "a:1,b:2"),
        (":1/games?host=/run/postgresql", "/run/postgresql:1"),
        ("/games?hostaddr=192.0.2.1,192.0.2.2", "192.0.2.1:5432,192.0.2.2:5432"),
        ("a?dbname=games&hostaddr=192.0.2.1", "a:5432"),
    ] {
        let shown = url(&format!("postgresql://{text}")).to_string();
        assert_eq!(shown, format!("postgres://{places}/games"));
    }
    assert!(refusal("postgres:///games").contains("no host"));
    assert!(refusal("postgres://a,b,c/games?port=1,2").contains("port"));
    assert!(refusal("postgres://a,b/games?hostaddr=192.0.2.1").contains("hostaddr"));
}

#[test]
fn options_reach_the_session() {
    let session =
        with("user=a+b&keepalives_count=3&connect_timeout=2&options=-c%20jit%3Doff").session;
    assert_eq!(session.get_user(), Some("a+b"));
    assert_eq!(session.get_keepalives_retries(), Some(3));
    assert_eq!(session.get_connect_timeout(), Some(&Duration::from_secs(2)));
    assert_eq!(session.get_options(), Some("-c jit=off"));
    for (options, name) in [
        ("", "noughts"),
        ("fallback_application_name=b", "b"),
        ("application_name=a&fallback_application_name=b", "a"),
    ] {
        assert_eq!(with(options).session.get_application_name(), Some(name));
    }
}

#[test]
fn a_plus_in_a_file_s_name_is_itself_or_a_space() {
    let folder = tempfile::tempdir().unwrap();
    let roots = || with(&format!("sslrootcert={}", folder.path().join("a+b").display())).tls.roots;
    assert_eq!(roots(), Some(folder.path().join("a+b")));
    std::fs::write(folder.path().join("a b"), "").unwrap();
    assert_eq!(roots(), Some(folder.path().join("a b")));
}

/// Between them, the two lists have every option of PostgreSQL 18's libpq.
#[test]
fn each_option_is_taken_or_refused_by_name() {
    let taken = "host=a hostaddr=192.0.2.1 port=1 dbname=a user=a password=a options=
        application_name=a fallback_application_name=a client_encoding=auto channel_binding=require
        connect_timeout=0 tcp_user_timeout=9 keepalives=0 keepalives_idle=9 keepalives_interval=9
        keepalives_count=0 keepalives_retries=9 load_balance_hosts=random replication=false
        sslmode=allow sslnegotiation=direct sslcompression=1 sslcertmode=allow sslpassword=a sslsni=0
        sslrootcert=a sslcert= sslkey= ssl_min_protocol_version=TLSv1 ssl_max_protocol_version=TLSv1.2
        min_protocol_version=3.0 max_protocol_version=latest gssencmode=disable gssencmode=prefer
        krbsrvname=a gsslib=gssapi gssdelegation=0 target_session_attrs=any
        target_session_attrs=read-write target_session_attrs=primary
        target_session_attrs=prefer-standby";
    taken.split_whitespace().for_each(|pair| drop(with(pair)));
    let refused = "service=a passfile=a require_auth=md5 requirepeer=a replication=database
        sslcert=a sslkey=a sslcertmode=require sslcrl=a sslcrldir=a sslkeylogfile=a gssencmode=require
        min_protocol_version=3.2 scram_client_key=a scram_server_key=a oauth_issuer=a
        oauth_client_id=a oauth_client_secret=a oauth_scope=a target_session_attrs=standby
        target_session_attrs=read-only ssl_max_protocol_version=TLSv1.1
        sslmode= port=a hostaddr=a keepalives_count=a sslnegotiation=a target_session_attrs=a
        ssl_min_protocol_version=a pgbouncer=true";
    for pair in refused.split_whitespace() {
        let said = refusal(&format!("postgres://ada:x@db/games?{pair}"));
        assert!(said.contains(pair.split('=').next().unwrap()), "{pair}: {said}");
    }
}

#[test]
fn a_bad_value_is_answered_with_some_that_are_taken() {
    let worded =
        "sslmode target_session_attrs channel_binding gssencmode sslcertmode ssl requiressl
        load_balance_hosts sslnegotiation sslsni keepalives ssl_min_protocol_version
        ssl_max_protocol_version min_protocol_version max_protocol_version";
    for name in worded.split_whitespace() {
        let said = refusal(&format!("postgres://db/games?{name}=requir"));
        let values = said.strip_prefix(&format!("{name} must be ")).expect(&said);
        for value in values.replace(" or ", ", ").split(", ") {
            with(&format!("{name}={value}"));
        }
    }
    for name in ["connect_timeout", "keepalives_idle", "keepalives_count", "port"] {
        assert!(refusal(&format!("postgres://db/games?{name}=abc")).contains("number"), "{name}");
    }
}
