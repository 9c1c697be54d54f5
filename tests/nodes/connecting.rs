//! The way to the database: its hosts, TLS and the password.

use std::net::SocketAddr;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ProtocolVersion, ServerConfig};
use serde_json::json;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio_rustls::TlsAcceptor;

use crate::cluster::node;
use crate::starting::refusal;
use crate::support::{Database, Postgres, Proxy, Table, TestServer};
use crate::{X_WINS, command};

/// The database's URL, with these hosts in place of its own.
pub(crate) fn url_with(database: &Database, hosts: &[SocketAddr]) -> String {
    let hosts: Vec<_> = hosts.iter().map(SocketAddr::to_string).collect();
    database.url().replace(&database.postgres.addr.to_string(), &hosts.join(","))
}

/// The shortest command that writes to the database.
async fn write_to(url: &str) -> Result<String, String> {
    command(&["ban", "192.0.2.7", "--database", url]).await
}

#[tokio::test]
async fn silent_hosts_are_passed_over_or_named() {
    let database = Database::empty();
    // Nothing accepts from it, so it takes a connection and never answers.
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let silent = listener.local_addr().unwrap();
    let url = url_with(&database, &[silent, silent, database.postgres.addr]);
    Table::open(&node(&url, &[]), json!({})).await.play(&X_WINS).await;

    let said = refusal(&format!("{}?connect_timeout=1", url_with(&database, &[silent; 2]))).await;
    let each = format!("{silent} (no answer within connect_timeout)");
    assert!(said.contains(&format!("{each}, {each}")), "{said}");
}

#[tokio::test]
async fn a_standby_is_passed_over_or_refused() {
    let database = Database::within(Postgres::own(), "");
    let primary = database.postgres.addr;
    let standby = database.postgres.synchronous_standby(primary).await;
    let both = url_with(&database, &[standby.addr, primary]);
    write_to(&both).await.unwrap();
    for wish in ["any", "read-write", "primary", "prefer-standby"] {
        write_to(&format!("{both}?target_session_attrs={wish}")).await.unwrap();
    }
    let said = refusal(&format!("{both}?target_session_attrs=standby")).await;
    assert!(said.contains("target_session_attrs asks for a standby"), "{said}");
    let said = refusal(&url_with(&database, &[standby.addr])).await;
    assert!(said.contains("it is a standby"), "{said}");
    let said = refusal(&format!("{both}?options=-cdefault_transaction_read_only%3Don")).await;
    assert!(said.contains(&format!("{primary} (it has default_transaction_read_only")), "{said}");

    let silent = Proxy::to(primary);
    silent.stall();
    let said = refusal(&url_with(&database, &[silent.addr, standby.addr])).await;
    assert!(said.contains("(no answer)") && said.contains("it is a standby"), "{said}");
}

#[tokio::test]
async fn a_unix_socket_needs_no_tls() {
    let database = Database::empty();
    let (folder, name) = (database.query("SHOW data_directory"), "SELECT current_database()");
    let (name, port) = (database.query(name), database.postgres.addr.port());
    let url = format!("postgres://admin@/{name}?host={folder}&port={port}&sslmode=require");
    write_to(&url).await.unwrap();
}

#[tokio::test]
async fn a_server_without_tls_is_not_taken_for_one_with_a_strange_certificate() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("postgres://ada@{}/games?sslmode=require", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            // PostgreSQL with `ssl = off` answers the eight bytes that ask for TLS with this one.
            client.read_u64().await.unwrap();
            client.write_all(b"N").await.unwrap();
        }
    });
    let said = refusal(&url).await;
    assert!(said.contains("turn ssl on") && !said.contains("sslrootcert"), "{said}");
}

#[tokio::test]
async fn tls_is_used_and_the_certificate_is_checked() {
    let (database, folder) = (Database::empty(), tempfile::tempdir().unwrap());
    let stranger = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap().cert.pem();
    let trusting = |host: &str, certificate: &str| {
        let file = folder.path().join("root.pem");
        std::fs::write(&file, certificate).unwrap();
        format!("{}?sslrootcert={}", database.url().replace("127.0.0.1", host), file.display())
    };
    let by_the_platform_s_roots = format!("{}?sslmode=require", database.url());
    assert!(refusal(&by_the_platform_s_roots).await.contains("certificate"));
    assert!(refusal(&trusting("localhost", &stranger)).await.contains("certificate"));
    assert!(refusal(&trusting("localhost", "")).await.contains("root.pem cannot be read"));
    let any_name = |certificate| trusting("127.0.0.1", certificate) + "&sslmode=verify-ca";
    assert!(refusal(&any_name(&stranger)).await.contains("certificate"));
    let right = &database.postgres.certificate;
    write_to(&any_name(right)).await.unwrap();
    let said = refusal(&trusting("127.0.0.1", right)).await;
    assert!(said.contains("not valid for name") && said.contains("verify-ca"), "{said}");
    write_to(&(trusting("localhost", right) + "&hostaddr=127.0.0.1")).await.unwrap();

    let server = node(&trusting("localhost", right), &[]);
    Table::open(&server, json!({})).await.play(&X_WINS).await;
    let encrypted = "SELECT bool_and(ssl) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
                     WHERE datname = current_database() AND usename = 'noughts'";
    assert_eq!(database.query(encrypted), "t");
}

/// Certificates for `localhost` and `server.key`, made in the ways that PostgreSQL's manual shows.
fn made_by_openssl() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for words in [
        "req -x509 -nodes -subj /CN=root -keyout root.key -out root.crt",
        "req -x509 -nodes -subj /CN=localhost -keyout stranger.key -out stranger.crt",
        "req -x509 -nodes -subj /CN=localhost -keyout server.key -out subject.crt",
        "req -x509 -subj /CN=db -addext subjectAltName=DNS:localhost -key server.key -out named.crt",
        "req -new -subj /CN=localhost -key server.key -out server.csr",
        // Before OpenSSL 3.2 these two are of version 1.
        "x509 -req -in server.csr -signkey server.key -out old.crt",
        "x509 -req -in server.csr -CA root.crt -CAkey root.key -CAcreateserial -out signed.crt",
    ] {
        let mut openssl = Command::new("openssl");
        let output = openssl.args(words.split(' ')).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    folder
}

#[tokio::test]
async fn certificates_are_taken_as_openssl_makes_them() {
    let (database, folder) = (Database::within(Postgres::own(), ""), made_by_openssl());
    let file = |name| folder.path().join(format!("{name}.crt"));
    let url = |host, root, options| {
        let url = database.url().replace("127.0.0.1", host);
        format!("{url}?sslrootcert={}&{options}", file(root).display())
    };
    for (shown, root) in
        [("named", "named"), ("subject", "subject"), ("old", "old"), ("signed", "root")]
    {
        database.postgres.present(&file(shown), &folder.path().join("server.key"));
        for (host, options) in [
            ("localhost", "sslmode=verify-full&channel_binding=require"),
            ("127.0.0.1", "sslmode=verify-ca&ssl_max_protocol_version=TLSv1.2"),
        ] {
            write_to(&url(host, root, options)).await.expect(shown);
        }
        let said = refusal(&url("127.0.0.1", root, "sslmode=verify-full")).await;
        assert!(said.contains("for another host"), "{shown}: {said}");
        let said = refusal(&url("localhost", "stranger", "sslmode=verify-ca")).await;
        assert!(said.contains("UnknownIssuer"), "{shown}: {said}");
    }
}

/// The name that a client asked for, and the version that it got.
type Greeting = (Option<String>, Option<ProtocolVersion>);

/// Stands in for PostgreSQL 17, which takes TLS at once from a client that names its protocol.
/// Gives a URL that leads through it.
async fn direct_tls(
    database: &Database,
    certificate: &Path,
    key: &Path,
) -> (String, mpsc::UnboundedReceiver<Greeting>) {
    #[allow(deprecated, reason = "ring is the one provider in the build")]
    let config = ServerConfig::builder().with_no_client_auth();
    let key = PrivateKeyDer::from_pem_file(key).unwrap();
    let key = config.crypto_provider().key_provider.load_private_key(key).unwrap();
    let pair = CertifiedKey::new(vec![CertificateDer::from_pem_file(certificate).unwrap()], key);
    let mut config = config.with_cert_resolver(Arc::new(SingleCertAndKey::from(pair)));
    config.alpn_protocols = vec![b"postgresql".into()];
    let (acceptor, target) = (TlsAcceptor::from(Arc::new(config)), database.postgres.addr);
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = database.url_through(listener.local_addr().unwrap());
    let (greet, greetings) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        while let Ok((near, _)) = listener.accept().await {
            let Ok(mut near) = acceptor.accept(near).await else { continue };
            let (_, tls) = near.get_ref();
            if tls.alpn_protocol().is_some() {
                greet.send((tls.server_name().map(Into::into), tls.protocol_version())).ok();
                let mut far = TcpStream::connect(target).await.unwrap();
                tokio::io::copy_bidirectional(&mut near, &mut far).await.ok();
            }
        }
    });
    let (url, root) = (url.replace("127.0.0.1", "localhost"), certificate.display());
    (format!("{url}?hostaddr=127.0.0.1&sslnegotiation=direct&sslrootcert={root}"), greetings)
}

#[tokio::test]
async fn direct_tls_names_its_protocol_and_follows_the_options() {
    let (database, folder) = (Database::empty(), made_by_openssl());
    let [certificate, key] = ["named.crt", "server.key"].map(|name| folder.path().join(name));
    let (url, mut greetings) = direct_tls(&database, &certificate, &key).await;
    write_to(&url).await.unwrap();
    assert_eq!(
        greetings.try_recv(),
        Ok((Some("localhost".into()), Some(ProtocolVersion::TLSv1_3)))
    );
    write_to(&format!("{url}&sslsni=0&ssl_max_protocol_version=TLSv1.2")).await.unwrap();
    assert_eq!(greetings.try_recv(), Ok((None, Some(ProtocolVersion::TLSv1_2))));
}

#[tokio::test]
async fn a_trusted_certificate_is_refused_from_a_server_without_its_key() {
    let (database, folder) = (Database::empty(), made_by_openssl());
    for shown in ["named.crt", "old.crt"] {
        let [certificate, key] = [shown, "stranger.key"].map(|name| folder.path().join(name));
        let (url, _) = direct_tls(&database, &certificate, &key).await;
        for version in ["TLSv1.2", "TLSv1.3"] {
            let said = refusal(&format!("{url}&ssl_max_protocol_version={version}")).await;
            assert!(said.contains("BadSignature"), "{shown} {version}: {said}");
        }
    }
}

/// `command` and `Cluster` look for it too, in all that they run.
#[tokio::test]
async fn the_password_is_never_shown() {
    let database = Database::empty();
    let (url, password) = (database.url(), Postgres::PASSWORD);
    let bare = url.replace(&format!(":{password}"), "");
    for (wrong, reason) in [
        (url.replace(password, &format!("{password}x")), "password authentication failed"),
        (format!("{url}x"), "does not exist"),
        (format!("{url}?sslmode=maybe"), "sslmode must be disable, "),
        (format!("{bare}?password=x&{password}=y"), "%26"),
        (format!("{url}?sslkey={password}"), "sslkey"),
        (url.replace(password, &format!("x@{password}")), "%40"),
        (url.replace("postgres:", "mysql:"), "another scheme"),
    ] {
        let said = refusal(&wrong).await;
        assert!(said.contains(reason), "{said}");
    }
    for (url, env) in [(&url, None), (&bare, Some(("PGPASSWORD", password)))] {
        let flags = ["--database", url, "--log", "trace"];
        let mut server = TestServer::one_process(&flags, env.as_slice());
        server.player("Ada").await;
        assert!(!server.get("/metrics").await.text().contains(password));
        server.kill();
        assert!(server.logged("postgres://") > 0 && server.logged(password) == 0);
    }
}
