//! A refusal as HTTP tells it: a status, an `error` object, and when to try again.

use std::borrow::Cow;
use std::time::Duration;

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use noughts_protocol::{ErrorCode, Refusal, ServerMessage};

#[derive(Debug)]
pub(super) struct Failure {
    status: StatusCode,
    pub(super) refusal: Refusal,
}

impl Failure {
    /// A fault of the request itself.
    pub(super) fn bad(status: StatusCode, sentence: impl Into<Cow<'static, str>>) -> Failure {
        Failure::from(Refusal::new(ErrorCode::BadMessage, sentence)).with_status(status)
    }

    pub(super) fn banned() -> Failure {
        Failure::from(Refusal::new(ErrorCode::NotAllowed, "You are banned from this server."))
            .with_status(StatusCode::FORBIDDEN)
    }

    pub(super) fn too_many(what: &str, wait: Duration) -> Failure {
        let seconds = wait.as_secs() + 1;
        let sentence = format!("Too many {what}. Try again in {seconds} s.");
        Refusal::new(ErrorCode::RateLimited, sentence).retry_after(wait).into()
    }

    fn retry_after_seconds(&self) -> Option<u64> {
        self.refusal.retry_after_ms.map(|ms| ms.div_ceil(1000))
    }

    pub(super) fn with_status(self, status: StatusCode) -> Failure {
        Failure { status, ..self }
    }

    /// The whole HTTP answer, for a connection that is turned away before hyper sees it.
    pub(super) fn into_raw_response(self) -> String {
        let status = self.status;
        let retry = self.retry_after_seconds().map(|seconds| format!("retry-after: {seconds}\r\n"));
        let body = serde_json::to_string(&error_object(self.refusal)).unwrap_or_default();
        format!(
            "HTTP/1.1 {status}\r\nconnection: close\r\n{}content-type: application/json\r\n\
             content-length: {}\r\n\r\n{body}",
            retry.unwrap_or_default(),
            body.len(),
        )
    }
}

fn error_object(refusal: Refusal) -> ServerMessage {
    ServerMessage::Error { refusal, reference: None }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        let status = match refusal.code {
            ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            ErrorCode::BadToken => StatusCode::UNAUTHORIZED,
            ErrorCode::NoSuchGame | ErrorCode::NoSuchPlayer => StatusCode::NOT_FOUND,
            ErrorCode::NotAllowed => StatusCode::CONFLICT,
            ErrorCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_REQUEST,
        };
        Failure { status, refusal }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let retry = self.retry_after_seconds().map(|seconds| [(header::RETRY_AFTER, seconds)]);
        let challenge = (self.status == StatusCode::UNAUTHORIZED)
            .then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (self.status, retry, challenge, Json(error_object(self.refusal))).into_response()
    }
}
