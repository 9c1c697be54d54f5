//! A push service on loopback, and a browser that reads what it is given.
//!
//! Signatures are checked and messages decrypted here, from the RFCs and on ring, and so not by the server's library.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use http_body_util::BodyExt;
use hyper::body::{Bytes, Incoming};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use p256::elliptic_curve::sec1::ToEncodedPoint;
use p256::{PublicKey, SecretKey};
use ring::{aead, digest, hmac, signature};
use rustls::pki_types::PrivateKeyDer;
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio_rustls::TlsAcceptor;

use super::PATIENCE;

pub struct PushService {
    pub addr: SocketAddr,
    certificate: NamedTempFile,
    posts: mpsc::UnboundedReceiver<Post>,
    listener: JoinHandle<()>,
}

/// A request that waits for its answer, which is 201 on drop.
pub struct Post {
    pub head: Parts,
    pub body: Bytes,
    pub arrived: Instant,
    answer: oneshot::Sender<Response<String>>,
}

impl PushService {
    pub async fn start() -> PushService {
        let issued = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let certificate = NamedTempFile::new().unwrap();
        std::fs::write(&certificate, issued.cert.pem()).unwrap();
        let key = PrivateKeyDer::Pkcs8(issued.signing_key.serialize_der().into());
        #[allow(deprecated, reason = "the provider that the server has")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = rustls::ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![issued.cert.der().clone()], key);
        let acceptor = TlsAcceptor::from(Arc::new(tls.unwrap()));

        let port = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (addr, (forward, posts)) = (port.local_addr().unwrap(), mpsc::unbounded_channel());
        let listener = tokio::spawn(async move {
            while let Ok((stream, _)) = port.accept().await {
                let (handshake, forward) = (acceptor.accept(stream), forward.clone());
                tokio::spawn(async move {
                    let Ok(stream) = handshake.await else { return };
                    let service = service_fn(|request| take(request, &forward));
                    http1::Builder::new()
                        .serve_connection(TokioIo::new(stream), service)
                        .await
                        .ok();
                });
            }
        });
        PushService { addr, certificate, posts, listener }
    }

    /// The path of its certificate, in PEM.
    pub fn certificate(&self) -> &str {
        self.certificate.path().to_str().unwrap()
    }

    /// What has a server post to it and trust it.
    pub fn flags(&self) -> [String; 2] {
        [format!("--push-host={}", self.addr), format!("--push-ca-cert={}", self.certificate())]
    }

    /// A subscription whose endpoint and keys follow from `name`.
    pub fn browser(&self, name: &str) -> Browser {
        let seed = digest::digest(&digest::SHA256, name.as_bytes());
        Browser {
            endpoint: format!("https://{}/send/{name}", self.addr),
            key: SecretKey::from_slice(seed.as_ref()).unwrap(),
            auth: seed.as_ref()[..16].to_vec(),
        }
    }

    pub async fn next(&mut self) -> Post {
        let post = tokio::time::timeout(PATIENCE, self.posts.recv()).await;
        post.expect("waited in vain for a push").unwrap()
    }

    /// Whether no post waits for [`PushService::next`].
    pub fn is_idle(&self) -> bool {
        self.posts.is_empty()
    }
}

impl Drop for PushService {
    fn drop(&mut self) {
        self.listener.abort();
    }
}

async fn take(
    request: Request<Incoming>,
    posts: &mpsc::UnboundedSender<Post>,
) -> hyper::Result<Response<String>> {
    let ((head, body), (answer, answered)) = (request.into_parts(), oneshot::channel());
    let body = body.collect().await?.to_bytes();
    posts.send(Post { head, body, arrived: Instant::now(), answer }).ok();
    let created = |_| Response::builder().status(201).body(String::new()).unwrap();
    Ok(answered.await.unwrap_or_else(created))
}

impl Post {
    pub fn header(&self, name: &str) -> &str {
        self.head.headers[name].to_str().unwrap()
    }

    pub fn answer(self, status: u16, headers: &[(&str, &str)]) {
        let head = Response::builder().status(status);
        let head = headers.iter().fold(head, |head, &(name, value)| head.header(name, value));
        self.answer.send(head.body(String::new()).unwrap()).ok();
    }

    /// The VAPID claims, which must be signed by this key of `GET /api/push` (RFC 8292).
    pub fn claims(&self, key: &str) -> Value {
        let credentials = self.header("authorization").strip_prefix("vapid t=").unwrap();
        let (token, named_key) = credentials.split_once(", k=").unwrap();
        assert_eq!(named_key, key);
        let (signed, signature) = token.rsplit_once('.').unwrap();
        signature::UnparsedPublicKey::new(&signature::ECDSA_P256_SHA256_FIXED, decode(key))
            .verify(signed.as_bytes(), &decode(signature))
            .expect("the signature is the key's");
        let (head, claims) = signed.split_once('.').unwrap();
        let [head, claims] =
            [head, claims].map(|part| serde_json::from_slice::<Value>(&decode(part)).unwrap());
        assert_eq!(head, json!({ "typ": "JWT", "alg": "ES256" }));
        claims
    }
}

pub struct Browser {
    pub endpoint: String,
    key: SecretKey,
    auth: Vec<u8>,
}

impl Browser {
    /// With these keys in base64url.
    pub fn with_keys(private: &str, auth: &str) -> Browser {
        let key = SecretKey::from_slice(&decode(private)).unwrap();
        Browser { endpoint: String::new(), key, auth: decode(auth) }
    }

    /// The request that subscribes it.
    pub fn notify(&self) -> Value {
        let keys = json!({ "p256dh": BASE64.encode(self.public_key()), "auth": BASE64.encode(&self.auth) });
        let subscription =
            json!({ "endpoint": self.endpoint, "expirationTime": null, "keys": keys });
        json!({ "type": "notify", "subscription": subscription })
    }

    pub fn is_meant_by(&self, post: &Post) -> bool {
        self.endpoint == format!("https://{}{}", post.header("host"), post.head.uri)
    }

    /// The message in a post, which must be for this browser.
    pub fn read(&self, post: &Post) -> Value {
        assert!(self.is_meant_by(post), "{} is not {}", post.head.uri, self.endpoint);
        assert!(post.head.method == "POST" && post.header("content-encoding") == "aes128gcm");
        serde_json::from_slice(&self.decrypt(&post.body)).unwrap()
    }

    /// One record of `aes128gcm` (RFC 8188), under the keys of RFC 8291.
    pub fn decrypt(&self, body: &[u8]) -> Vec<u8> {
        let (salt, record_size, sender, record) =
            (&body[..16], &body[16..20], &body[21..86], &body[86..]);
        assert!(body.len() <= 4096 && usize::from(body[20]) == sender.len());
        assert!(record.len() <= u32::from_be_bytes(record_size.try_into().unwrap()) as usize);

        let point = PublicKey::from_sec1_bytes(sender).unwrap();
        let shared = p256::ecdh::diffie_hellman(self.key.to_nonzero_scalar(), point.as_affine());
        let info = [b"WebPush: info\0", &self.public_key()[..], sender].concat();
        let secret = hkdf(&self.auth, shared.raw_secret_bytes(), &info);
        let key = hkdf(salt, &secret, b"Content-Encoding: aes128gcm\0");
        let nonce = hkdf(salt, &secret, b"Content-Encoding: nonce\0");

        let key = aead::UnboundKey::new(&aead::AES_128_GCM, &key[..16]).unwrap();
        let nonce = aead::Nonce::try_assume_unique_for_key(&nonce[..12]).unwrap();
        let mut record = record.to_vec();
        let padded =
            aead::LessSafeKey::new(key).open_in_place(nonce, aead::Aad::empty(), &mut record);
        let padded = padded.expect("it is encrypted for this browser");
        let end = padded.iter().rposition(|&byte| byte != 0).unwrap();
        assert_eq!(padded[end], 2, "the mark of a last record");
        padded[..end].to_vec()
    }

    fn public_key(&self) -> Vec<u8> {
        self.key.public_key().to_encoded_point(false).as_bytes().to_vec()
    }
}

/// The first 32 bytes.
fn hkdf(salt: &[u8], secret: &[u8], info: &[u8]) -> Vec<u8> {
    let sign = |key: &[u8], data: &[u8]| hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), data);
    sign(sign(salt, secret).as_ref(), &[info, &[1]].concat()).as_ref().to_vec()
}

fn decode(text: &str) -> Vec<u8> {
    BASE64.decode(text).unwrap()
}
