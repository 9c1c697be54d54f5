//! A sign-in link as a QR code. The code is posted, since a URL ends up in logs.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use noughts_protocol::HandoverCode;
use qrcode::QrCode;
use serde::{Deserialize, Serialize};

use super::aside;
use super::own_page::FromOwnPage;
use super::qr::bad_base;
use crate::PublicUrl;
use crate::net::Site;
use crate::net::connection::Visitor;
use crate::net::failure::Failure;

#[derive(Deserialize)]
pub(super) struct SignInLink {
    base: String,
    code: HandoverCode,
}

/// The page draws it, since its policy allows no picture that a script has fetched.
#[derive(Serialize)]
struct Modules {
    /// `1` is dark and `0` light.
    rows: Vec<String>,
}

pub(super) async fn qr_code(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    FromOwnPage(link): FromOwnPage<SignInLink>,
) -> Result<impl IntoResponse, Failure> {
    let base = link.base.parse::<PublicUrl>().map_err(bad_base)?.text();
    let _place = site.limits.chore(visitor.address())?;
    let code = aside(move || QrCode::new(format!("{base}/#handover={}", link.code.expose())));
    let code = code.await?.map_err(bad_base)?;
    let text = code.render().quiet_zone(false).dark_color('1').light_color('0').build();
    let rows = text.lines().map(str::to_owned).collect();
    Ok(([(header::CACHE_CONTROL, "no-store")], Json(Modules { rows })))
}
