//! A subscription that can be posted to, and a message sealed for it.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use hyper::{Request, Uri};
use noughts_protocol::{ErrorCode, GameId, Refusal, Subscription};
use p256::PublicKey;
use sha2::{Digest, Sha256};
use url::Url;
use web_push_native::WebPushBuilder;

use super::hosts::Services;
use crate::base::time::DAY;

const MAX_ENDPOINT_BYTES: usize = 2048;
/// An uncompressed point. Reading a compressed one would take the moves' thread a square root.
const KEY_BYTES: usize = 65;
/// In base64 the 32 characters that a topic may have.
const TOPIC_BYTES: usize = 24;
/// How long a service keeps a message for a device that is off.
const DAYS_TO_LIVE: u32 = 3;

/// It has no `Debug`, since whoever knows all this can notify the player.
#[derive(Clone)]
pub(super) struct Recipient {
    /// As it is stored.
    pub endpoint: String,
    pub service: usize,
    pub origin: String,
    uri: Uri,
    key: PublicKey,
    auth: [u8; 16],
}

impl Recipient {
    pub(super) fn of(
        subscription: &Subscription,
        services: &Services,
    ) -> Result<Recipient, Refusal> {
        let bad = |sentence| Refusal::new(ErrorCode::BadMessage, sentence);
        let Subscription { endpoint, keys, .. } = subscription;
        let key = decode::<KEY_BYTES>(&keys.p256dh)
            .and_then(|point| PublicKey::from_sec1_bytes(&point).ok())
            .ok_or_else(|| bad("`p256dh` must be an uncompressed P-256 key in base64url."))?;
        let auth =
            decode(&keys.auth).ok_or_else(|| bad("`auth` must be 16 bytes in base64url."))?;
        if endpoint.len() > MAX_ENDPOINT_BYTES {
            return Err(bad("A push `endpoint` has at most 2,048 bytes."));
        }
        let no_url = || bad("A push `endpoint` must be a URL.");
        let url =
            Url::parse(endpoint).ok().filter(|_| endpoint.bytes().all(|b| b.is_ascii_graphic()));
        let url = url.ok_or_else(no_url)?;
        let service =
            services.find(&url).map_err(|why| Refusal::new(ErrorCode::NotAllowed, why))?;
        // Made from what was checked, so that two parsers cannot disagree about the host.
        let uri = url.as_str().parse().map_err(|_| no_url())?;
        let origin = url.origin().ascii_serialization();
        Ok(Recipient { endpoint: endpoint.clone(), service, origin, uri, key, auth })
    }

    /// The encrypted post, which has yet to be signed.
    pub(super) fn seal(&self, game: GameId, payload: String) -> Option<Request<Vec<u8>>> {
        let mut request = WebPushBuilder::new(self.uri.clone(), self.key, self.auth.into())
            .with_valid_duration(DAY * DAYS_TO_LIVE)
            .build(payload)
            .ok()?;
        // Anything less waits for as long as a phone dozes.
        request.headers_mut().insert("urgency", "high".parse().ok()?);
        request.headers_mut().insert("topic", self.topic(game).parse().ok()?);
        Some(request)
    }

    /// The service reads the topic, and a game's id would let it watch a private game.
    fn topic(&self, game: GameId) -> String {
        let digest =
            Sha256::new().chain_update(self.auth).chain_update(game.to_string()).finalize();
        BASE64.encode(&digest[..TOPIC_BYTES])
    }
}

/// Padding and the other alphabet pass too, since `btoa` gives those.
fn decode<const BYTES: usize>(text: &str) -> Option<[u8; BYTES]> {
    let text = text.trim_end_matches('=').replace('+', "-").replace('/', "_");
    BASE64.decode(text).ok()?.try_into().ok()
}
