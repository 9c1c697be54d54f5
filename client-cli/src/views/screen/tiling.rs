//! How a wall shares its window among boards and standings.

use noughts_rules::Position;
use ratatui::layout::Rect;

use super::geometry::Geometry;
use crate::model::{Board, Model, Wall};

/// The rows of a tile that hold the two players and the result.
pub(super) const CAPTION: u16 = 3;
/// A tile holds at least a short name and a clock.
const NARROWEST: u16 = 17;
const GAP: u16 = 2;
/// The first holds a QR code. All but the last take at most a third of the window.
const PANEL_WIDTHS: [u16; 3] = [35, 28, NARROWEST_PANEL];
const NARROWEST_PANEL: u16 = 20;
/// A public wall grows in these steps, so that its boards seldom move.
const STEPS: [usize; 4] = [2, 4, 6, Wall::MAX_PLACES];

pub(super) struct Tiling {
    pub tiles: Vec<Rect>,
    /// For the standings, if they leave the boards enough.
    pub panel: Option<Rect>,
}

impl Tiling {
    pub(super) fn of(model: &Model, wall: &Wall, area: Rect) -> Tiling {
        let (boards, wanted) = demand(model, wall);
        let least = boards
            .iter()
            .map(Geometry::least)
            .fold((NARROWEST, 1), |most, size| (most.0.max(size.0), most.1.max(size.1)));
        let capacity =
            |width: u16| ((width + GAP) / (least.0 + GAP), area.height / (least.1 + CAPTION));
        let leaves_enough = |panel: &u16| {
            let (cols, rows) = capacity(area.width.saturating_sub(panel + GAP));
            usize::from(cols * rows) >= wanted.min(2)
        };
        let widths =
            PANEL_WIDTHS.into_iter().filter(|&width| width <= NARROWEST_PANEL.max(area.width / 3));
        let panel = widths.filter(|_| wall.tournament().is_some()).find(leaves_enough);
        let width = area.width - panel.map_or(0, |panel| panel + GAP);
        let (most_cols, most_rows) = capacity(width);
        let count = (most_cols * most_rows).min(wanted as u16);
        let tile =
            |cols: u16| ((width + GAP) / cols - GAP, area.height / count.div_ceil(cols).max(1));
        // A character is about twice as tall as it is wide.
        let scale = |&cols: &u16| tile(cols).0.min(2 * tile(cols).1.saturating_sub(CAPTION));
        let fitting = (1..=most_cols.min(count)).filter(|&cols| count.div_ceil(cols) <= most_rows);
        let tiles = fitting.max_by_key(scale).into_iter().flat_map(|cols| {
            let (width, height) = tile(cols);
            let at = move |index| {
                (area.x + index % cols * (width + GAP), area.y + index / cols * height)
            };
            let count = (count.div_ceil(cols) * cols).min(Wall::MAX_PLACES as u16);
            (0..count).map(move |index| Rect::new(at(index).0, at(index).1, width, height))
        });
        Tiling {
            tiles: tiles.collect(),
            panel: panel.map(|width| Rect { x: area.right() - width, width, ..area }),
        }
    }
}

/// The boards that a tile must be able to hold, and how many games there may be at once.
fn demand(model: &Model, wall: &Wall) -> (Vec<Board>, usize) {
    let hall = wall.tournament().and_then(|id| model.tournament(id));
    let live = model.listing().into_iter().flat_map(|listing| &listing.live);
    let live = Vec::from_iter(live.filter(|game| !game.stalled).take(Wall::MAX_PLACES));
    let terms = hall.map(|hall| &hall.state().listed.terms).into_iter();
    let variants =
        terms.chain(live.iter().map(|game| &game.terms)).filter_map(|it| it.variant.known());
    let empty = variants.map(|variant| Board::from(Position::new(variant)));
    let boards = empty.chain(wall.tables().map(|table| table.board().clone())).collect();
    let in_use = wall.places().zip(1..).filter_map(|(table, count)| table.map(|_| count)).last();
    // Half as many again as can be in play, since results keep their places for a while.
    let games = hall.map_or(live.len(), |hall| hall.state().listed.entrants as usize * 3 / 4);
    let games = games.max(in_use.unwrap_or(0)).clamp(1, Wall::MAX_PLACES);
    let stepped = STEPS.into_iter().find(|&step| step >= games && hall.is_none());
    (boards, stepped.unwrap_or(games))
}
