//! A game as an SVG picture. Shapes carry all the meaning, so it also prints in black and white.

use std::fmt::{self, Formatter};

use quick_xml::escape::partial_escape;

use super::Record;
use crate::lines::DIRECTIONS;
use crate::{Cell, Mark, SmallBoard, Variant, VariantKind};

const MARGIN: f32 = 32.0;
const CAPTION_LINE: f32 = 22.0;
const CAPTION_FONT: f32 = 16.0;
const NARROWEST_PAGE: f32 = 424.0;
const INK: &str = "#1a1a1a";
const HIGHLIGHT: &str = "#ffe9a3";

type Point = (f32, f32);

/// A record and its layout; `Display` writes the SVG.
pub(super) struct Picture<'a> {
    record: &'a Record,
    variant: Variant,
    captions: Vec<String>,
    /// The side of one cell.
    side: f32,
    /// The board's top left corner.
    origin: Point,
    page: Point,
}

impl<'a> Picture<'a> {
    pub(super) fn of(record: &'a Record) -> Picture<'a> {
        let variant = record.position.variant();
        let player = |mark| Some(format!("{mark}: {}", record.name(mark)?));
        let result = format!("{}  ·  {variant}", record.result_text());
        let opening = record.opened.map(|opened| {
            format!("{} opening: its {} stones are ringed", opened.rule, opened.stones)
        });
        let players = Mark::BOTH.into_iter().filter_map(player);
        let captions: Vec<_> = players.chain([result]).chain(opening).collect();
        let side = (360 / variant.rows().max(variant.cols())).max(48) as f32;
        let (width, height) = (side * variant.cols() as f32, side * variant.rows() as f32);
        let needed = captions.iter().map(|text| caption_width(text)).fold(width, f32::max);
        let page_width = NARROWEST_PAGE.max(needed + 2.0 * MARGIN);
        let origin =
            ((page_width - width) / 2.0, MARGIN + CAPTION_LINE * (captions.len() as f32 + 0.5));
        let page = (page_width, origin.1 + height + MARGIN);
        Picture { record, variant, captions, side, origin, page }
    }

    /// The point that is so many cells down and across from the board's corner.
    fn point(&self, down: f32, across: f32) -> Point {
        (self.origin.0 + across * self.side, self.origin.1 + down * self.side)
    }

    /// The middle of a square of `span` by `span` cells: a cell, or one of ultimate's small boards.
    fn centre(&self, (row, col): (usize, usize), span: f32) -> Point {
        self.point((row as f32 + 0.5) * span, (col as f32 + 0.5) * span)
    }

    fn captions(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, caption) in self.captions.iter().enumerate() {
            let at = (self.page.0 / 2.0, MARGIN + CAPTION_LINE * index as f32);
            text(f, at, CAPTION_FONT, INK, &partial_escape(caption))?;
        }
        Ok(())
    }

    fn grid(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (rows, cols) = (self.variant.rows(), self.variant.cols());
        let is_ultimate = self.variant == Variant::ULTIMATE;
        let weight = |index| if is_ultimate && index % 3 == 0 { 3.0 } else { 0.75 };
        for row in 0..=rows {
            let ends = [0, cols].map(|col| self.point(row as f32, col as f32));
            stroke(f, ends, INK, weight(row))?;
        }
        for col in 0..=cols {
            let ends = [0, rows].map(|row| self.point(row as f32, col as f32));
            stroke(f, ends, INK, weight(col))?;
        }
        for row in 0..rows {
            let at = (self.origin.0 - 14.0, self.centre((row, 0), 1.0).1 + 5.0);
            text(f, at, 14.0, "#555", &(row + 1).to_string())?;
        }
        for (col, letter) in ('a'..).take(cols).enumerate() {
            let at = (self.centre((0, col), 1.0).0, self.origin.1 - 8.0);
            text(f, at, 14.0, "#555", &letter.to_string())?;
        }
        Ok(())
    }

    /// Shades the winning squares, and strikes through each run of them.
    fn winning_line(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(outcome) = self.record.position.outcome() else { return Ok(()) };
        let (grid, span) = match self.variant.kind() {
            VariantKind::Ultimate => (Variant::CLASSIC, 3.0),
            VariantKind::InARow | VariantKind::Exact | VariantKind::Misere => (self.variant, 1.0),
        };
        for &cell in &outcome.line {
            let (row, col) = grid.row_col(cell);
            let (x, y) = self.point(row as f32 * span, col as f32 * span);
            let side = self.side * span;
            writeln!(
                f,
                r#"<rect x="{x}" y="{y}" width="{side}" height="{side}" fill="{HIGHLIGHT}"/>"#
            )?;
        }
        writeln!(f, r#"<g class="line">"#)?;
        for run in runs(grid, &outcome.line) {
            let ends = run.map(|cell| self.centre(grid.row_col(cell), span));
            stroke(f, ends, "#d9a520", self.side * (span + 1.0) / 18.0)?;
        }
        writeln!(f, "</g>")
    }

    fn won_boards(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, board) in self.record.position.boards().into_iter().flatten().enumerate() {
            if let SmallBoard::Won(winner) = *board {
                writeln!(f, r#"<g opacity="0.18">"#)?;
                mark(f, winner, self.centre((index / 3, index % 3), 3.0), self.side * 1.1)?;
                writeln!(f, "</g>")?;
            }
        }
        Ok(())
    }

    fn moves(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let font = (self.side / 6.0).max(11.0);
        for (ply, &cell) in self.record.position.moves().iter().enumerate() {
            let (x, y) = self.centre(self.variant.row_col(cell), 1.0);
            let number = (ply + 1).to_string();
            let inset = 2.0 + font * (0.1 + 0.32 * number.len() as f32);
            let corner = (x - self.side / 2.0 + inset, y - self.side / 2.0 + font * 1.05);
            writeln!(f, r#"<g class="move">"#)?;
            mark(f, Mark::at_ply(ply), (x, y), (self.side - 2.0 * font) * 0.34)?;
            text(f, corner, font, INK, &number)?;
            if self.record.opened.is_some_and(|opened| ply < opened.stones) {
                let radius = self.side * 0.36;
                writeln!(
                    f,
                    r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="none" stroke="{INK}" stroke-dasharray="2 3"/>"#
                )?;
            }
            writeln!(f, "</g>")?;
        }
        Ok(())
    }
}

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (width, height) = self.page;
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" text-anchor="middle" stroke-linecap="round">"#
        )?;
        writeln!(f, "<title>{}</title>", partial_escape(self.captions.join(", ")))?;
        writeln!(f, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
        self.captions(f)?;
        self.winning_line(f)?;
        self.grid(f)?;
        self.won_boards(f)?;
        self.moves(f)?;
        writeln!(f, "</svg>")
    }
}

/// The two ends of each straight run of `k` or more among `cells`.
fn runs(grid: Variant, cells: &[Cell]) -> Vec<[Cell; 2]> {
    let step = |cell: Cell, down: isize, right: isize| {
        let (row, col) = grid.row_col(cell);
        let next = grid.cell_at(row.checked_add_signed(down)?, col.checked_add_signed(right)?);
        next.filter(|next| cells.contains(next))
    };
    let mut runs = Vec::new();
    for (down, right) in DIRECTIONS {
        for &first in cells.iter().filter(|&&cell| step(cell, -down, -right).is_none()) {
            let run = std::iter::successors(Some(first), |&cell| step(cell, down, right));
            runs.extend(run.skip(grid.k() - 1).last().map(|last| [first, last]));
        }
    }
    runs
}

fn mark(f: &mut Formatter<'_>, mark: Mark, (x, y): Point, reach: f32) -> fmt::Result {
    let weight = reach * 0.3;
    match mark {
        Mark::X => [reach, -reach].into_iter().try_for_each(|rise| {
            stroke(f, [(x - reach, y - rise), (x + reach, y + rise)], "#0b4f9e", weight)
        }),
        Mark::O => writeln!(
            f,
            r##"<circle cx="{x}" cy="{y}" r="{:.1}" fill="none" stroke="#b3261e" stroke-width="{weight:.1}"/>"##,
            reach * 1.1
        ),
    }
}

fn stroke(f: &mut Formatter<'_>, ends: [Point; 2], colour: &str, weight: f32) -> fmt::Result {
    let [(x1, y1), (x2, y2)] = ends;
    writeln!(
        f,
        r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{colour}" stroke-width="{weight:.1}"/>"#
    )
}

fn text(f: &mut Formatter<'_>, (x, y): Point, size: f32, colour: &str, xml: &str) -> fmt::Result {
    writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.0}" fill="{colour}">{xml}</text>"#)
}

/// Generous, since the reader's fonts are unknown.
fn caption_width(text: &str) -> f32 {
    let ems = |c: char| if c.is_ascii_lowercase() || c == ' ' { 0.6 } else { 1.0 };
    (text.chars().map(ems).sum::<f32>() * CAPTION_FONT).ceil()
}
