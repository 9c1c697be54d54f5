//! The server's own key, and the signed claim by which push services know it (RFC 8292).

use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use foldhash::HashMap;
use hyper::header::HeaderValue;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use p256::SecretKey;
use p256::elliptic_curve::sec1::ToEncodedPoint;
use p256::pkcs8::EncodePrivateKey;
use parking_lot::Mutex;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::PushContact;

/// Services take up to a day, and this leaves room for a wrong clock on either side.
const VALID_FOR: Duration = Duration::from_secs(12 * 3600);
/// Apple asks that a claim be renewed no more often.
const REUSED_FOR: Duration = Duration::from_secs(3600);
/// Some services have any number of hosts.
const MOST_KEPT: usize = 256;

pub(super) struct Vapid {
    seed: [u8; 32],
    /// With its public half. Made on first use, which most starts never come to.
    key: OnceLock<(SecretKey, String)>,
    contact: PushContact,
    /// By origin, with when each was signed.
    signed: Mutex<HashMap<String, (SystemTime, HeaderValue)>>,
}

impl Vapid {
    pub(super) fn new(seed: [u8; 32], contact: PushContact) -> Vapid {
        Vapid { seed, key: OnceLock::new(), contact, signed: Mutex::default() }
    }

    pub(super) fn public_key(&self) -> String {
        self.key().1.clone()
    }

    /// The `Authorization` header for posts to this origin.
    pub(super) fn authorization(&self, origin: &str, now: SystemTime) -> Option<HeaderValue> {
        let mut signed = self.signed.lock();
        let is_fresh = |at| now.duration_since(at).is_ok_and(|age| age < REUSED_FOR);
        if let Some((_, header)) = signed.get(origin).filter(|(at, _)| is_fresh(*at)) {
            return Some(header.clone());
        }
        let expiry = (now + VALID_FOR).duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs();
        let claims = json!({ "aud": origin, "exp": expiry, "sub": self.contact.to_string() });
        let (secret, public) = self.key();
        let secret = EncodingKey::from_ec_der(secret.to_pkcs8_der().ok()?.as_bytes());
        let token = jsonwebtoken::encode(&Header::new(Algorithm::ES256), &claims, &secret).ok()?;
        let header = HeaderValue::try_from(format!("vapid t={token}, k={public}")).ok()?;
        if signed.len() >= MOST_KEPT {
            signed.clear();
        }
        signed.insert(origin.to_owned(), (now, header.clone()));
        Some(header)
    }

    /// Every stored subscription is bound to this key, so the way it is made must never change.
    fn key(&self) -> &(SecretKey, String) {
        self.key.get_or_init(|| {
            let mut secret = self.seed;
            // One number in four billion is too large for the curve.
            loop {
                secret = Sha256::new()
                    .chain_update("noughts vapid")
                    .chain_update(secret)
                    .finalize()
                    .into();
                if let Ok(key) = SecretKey::from_slice(&secret) {
                    let public = BASE64.encode(key.public_key().to_encoded_point(false));
                    return (key, public);
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vapid() -> Vapid {
        Vapid::new([7; 32], PushContact::usual(None))
    }

    #[test]
    fn a_seed_gives_the_key_that_it_always_gave() {
        assert_eq!(
            vapid().public_key(),
            "BFwcCpVCCLD75OZcwaz3n575ruwv4WZGI54pLIOAgI30eAEW34dAapqQ3V4PfOaE9DVncRt0iyEqHTIkSN7rriM"
        );
    }

    #[test]
    fn a_claim_serves_one_origin_for_an_hour() {
        let (vapid, start) = (vapid(), SystemTime::UNIX_EPOCH + VALID_FOR);
        let claim = |origin, now| vapid.authorization(origin, now).unwrap();
        let first = claim("https://a.example", start);
        assert_eq!(first, claim("https://a.example", start + REUSED_FOR / 2));
        assert_ne!(first, claim("https://a.example:8443", start));
        assert_ne!(first, claim("https://a.example", start + REUSED_FOR));
    }
}
