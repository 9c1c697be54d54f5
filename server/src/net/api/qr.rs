//! Links to this server as QR codes.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use qrcode::QrCode;
use qrcode::render::svg::Color;
use serde::Deserialize;

use super::{Query, aside, svg};
use crate::PublicUrl;
use crate::net::Site;
use crate::net::connection::Visitor;
use crate::net::failure::Failure;

#[derive(Deserialize)]
pub(super) struct Base {
    /// The page's own address: behind a proxy that nobody declared, only the page knows it.
    base: Option<String>,
}

impl Base {
    pub(super) fn or_own(
        self,
        site: &Site,
        visitor: &Visitor,
        headers: &HeaderMap,
    ) -> Result<Arc<str>, Failure> {
        match self.base {
            None => Ok(visitor.base_url(site, headers)),
            Some(base) => Ok(base.parse::<PublicUrl>().map_err(bad_base)?.text()),
        }
    }
}

pub(super) async fn of_server(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    Query(base): Query<Base>,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let link = format!("{}/", base.or_own(&site, &visitor, &headers)?);
    picture(&site, &visitor, link).await
}

pub(super) async fn picture(
    site: &Site,
    visitor: &Visitor,
    link: String,
) -> Result<Response, Failure> {
    let _place = site.limits.chore(visitor.address())?;
    let code = aside(move || QrCode::new(link)).await?;
    Ok(svg(code.map_err(bad_base)?.render::<Color>().build()))
}

pub(super) fn bad_base(why: impl std::fmt::Display) -> Failure {
    Failure::bad(StatusCode::BAD_REQUEST, format!("`base` cannot start a link: {why}."))
}
