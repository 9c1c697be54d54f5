//! A tournament by its id: the standings, as they are or for a spreadsheet, its games, and its link as a QR code.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use noughts_protocol::{PlayerId, ServerMessage, Standing, TournamentGames, TournamentId};
use serde::Deserialize;

use super::qr::{self, Base};
use super::{JSON, Named, Query, Segment, aside, typed};
use crate::hub::FEATURES;
use crate::net::Site;
use crate::net::connection::Visitor;
use crate::net::failure::Failure;
use crate::tournament::{Ranking, link};

/// A whole round robin.
const GAMES_A_PAGE: usize = 2500;
/// Without it Excel misreads any name that is not ASCII.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A spreadsheet runs a cell that begins with one of these, in their wide forms too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub(super) async fn tournament(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    Segment(file): Segment,
    Query(base): Query<Base>,
    Named(features): Named,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let (id, form) =
        file.rsplit_once('.').filter(|(_, form)| ["csv", "svg"].contains(form)).unzip();
    let id: TournamentId = id.unwrap_or(&file).parse()?;
    let url = link(&base.or_own(&site, &visitor, &headers)?, id);
    let features = form.map_or(features, |_| FEATURES);
    let (tournament, now) = site.with_permit(site.service.tournament(id, features)).await?;
    let view = move || Ranking::of(&tournament).view(&tournament, usize::MAX, |_| false, now);
    match form {
        Some("svg") => qr::picture(&site, &visitor, url).await,
        Some(_) => {
            let sheet = site.with_permit(aside(move || spreadsheet(&view().standings))).await?;
            let sheet = sheet.map_err(|_| super::could_not())?;
            let name = format!("attachment; filename=\"tournament-{id}.csv\"");
            Ok(typed("text/csv; charset=utf-8", ([(header::CONTENT_DISPOSITION, name)], sheet)))
        }
        None => {
            let json = move || {
                let mut state = Box::new(view());
                state.url = url;
                ServerMessage::Tournament(state).to_json()
            };
            Ok(typed(JSON, site.with_permit(aside(json)).await?))
        }
    }
}

fn spreadsheet(standings: &[Standing]) -> csv::Result<Vec<u8>> {
    let mut bytes = Vec::from(BYTE_ORDER_MARK);
    // Everything but numbers is quoted, so that no `;` in a name starts a cell where that is the separator.
    let mut sheet =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(&mut bytes);
    sheet.write_record([
        "rank", "name", "points", "games", "wins", "draws", "losses", "tiebreak", "id",
    ])?;
    for Standing { rank, name, tag, points, games, wins, draws, tiebreak, id, .. } in standings {
        let guard = if name.as_str().starts_with(FORMULA_SIGNS) { "'" } else { "" };
        let tag = tag.as_ref().map(|tag| format!(" #{tag}")).unwrap_or_default();
        let (name, losses) = (format!("{guard}{name}{tag}"), games - wins - draws);
        sheet.serialize((rank, name, points, games, wins, draws, losses, tiebreak, id))?;
    }
    sheet.flush()?;
    drop(sheet);
    Ok(bytes)
}

#[derive(Deserialize)]
pub(super) struct GamesQuery {
    player: Option<String>,
    from: Option<u32>,
}

pub(super) async fn games(
    State(site): State<Arc<Site>>,
    Segment(id): Segment,
    Query(query): Query<GamesQuery>,
) -> Result<Response, Failure> {
    let player = query.player.map(|player| player.parse::<PlayerId>()).transpose()?;
    let (tournament, _) = site.with_permit(site.service.tournament(id.parse()?, FEATURES)).await?;
    let page = move || {
        let bouts = tournament.bouts().iter().skip(query.from.unwrap_or(0) as usize);
        let own = bouts
            .filter(|bout| player.is_none_or(|id| [bout.players.x, bout.players.o].contains(&id)));
        let mut games = own.filter_map(|bout| Some((bout.number, bout.view()?)));
        let mut page = TournamentGames::default();
        page.games.extend(games.by_ref().take(GAMES_A_PAGE).map(|(_, game)| game));
        page.next = games.next().map(|(number, _)| number as u32);
        Json(page).into_response()
    };
    site.with_permit(aside(page)).await
}
