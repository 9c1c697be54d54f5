//! Drawing a board. `[ ]` is the cursor, `( )` the last move, `* *` the line, `!` a better move.

use noughts_rules::{Cell, Mark, SmallBoard, board_of, sends_to};
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType, Widget};

use super::canvas::{ACCENT, ASKING, Canvas, Click, FAINT, PLAIN, STRONG, mark_style};
use super::geometry::{Geometry, Lines};
use crate::model::{Board, Square};
use crate::views::qr::half_block;

pub(super) struct Picture<'a> {
    pub board: &'a Board,
    /// Present for someone who plays.
    pub cursor: Option<Cell>,
    /// Whether the cursor's owner is to move.
    pub to_move: bool,
    pub advised: &'a [Cell],
    /// The game is over, though the board may still have moves in it.
    pub ended: bool,
    /// A move that the server has not confirmed, and so is not on the board.
    pub unsent: Option<(Cell, Mark)>,
}

impl Picture<'_> {
    pub(super) fn draw(&self, canvas: &mut Canvas, geometry: &Geometry) {
        self.labels(canvas, geometry);
        self.draw_unlabelled(canvas, geometry);
    }

    pub(super) fn draw_unlabelled(&self, canvas: &mut Canvas, geometry: &Geometry) {
        if geometry.lines == Lines::Grid {
            self.grid(canvas, geometry);
        }
        for cell in self.board.grid().cells() {
            self.square(canvas, geometry.cell(cell), cell, geometry.lines);
            canvas.clicks.push((geometry.cell(cell), Click::Cell(cell)));
        }
        // Later, since on the tightest board these share columns with their neighbours.
        let line = self.line().filter(|_| self.board.small_boards().is_none());
        match (line, self.board.last_move()) {
            (Some(line), _) => {
                line.iter().for_each(|&cell| self.highlight(canvas, geometry.cell(cell), cell))
            }
            (None, Some((last, _))) => flank(canvas, geometry.cell(last), ["(", ")"], STRONG),
            (None, None) => {}
        }
        for (board, &state) in self.board.small_boards().into_iter().flatten().enumerate() {
            self.small_board(canvas, geometry.frame(board), board, state);
        }
        if let Some((cell, mark)) = self.unsent {
            let (x, y) = middle(geometry.cell(cell));
            canvas.put(x - 1, y, &format!("?{}?", mark.to_string().to_lowercase()), ASKING);
        }
        if let Some(cursor) = self.cursor {
            bracket(canvas, geometry.cell(cursor), if self.to_move { ACCENT } else { FAINT });
        }
    }

    /// The small boards that the opponent could play in after a move at the cursor.
    pub(super) fn destination(&self) -> Option<Option<usize>> {
        let cursor = self.cursor.filter(|_| self.to_move && self.board.small_boards().is_some())?;
        let after = self.board.with(cursor)?;
        after.turn().map(|_| after.target().map(|_| sends_to(cursor)))
    }

    fn is_playable(&self, cell: Cell) -> bool {
        !self.ended && self.board.check(cell).is_ok()
    }

    fn line(&self) -> Option<&[Cell]> {
        Some(self.board.line()).filter(|line| !line.is_empty())
    }

    fn labels(&self, canvas: &mut Canvas, geometry: &Geometry) {
        let grid = self.board.grid();
        let pointed = self.cursor.map(|cursor| grid.row_col(cursor));
        let style = |lit| if lit { ACCENT } else { FAINT };
        for cell in grid.cells() {
            let ((row, col), (x, y)) = (grid.row_col(cell), middle(geometry.cell(cell)));
            if row == 0 {
                let lit = pointed.is_some_and(|at| at.1 == col);
                canvas.put(
                    x,
                    geometry.origin.1 - 1,
                    &char::from(b'a' + col as u8).to_string(),
                    style(lit),
                );
            }
            if col == 0 {
                let lit = pointed.is_some_and(|at| at.0 == row);
                canvas.put(
                    geometry.origin.0 - 3,
                    y,
                    &format!("{:>2}", grid.row_number(row)),
                    style(lit),
                );
            }
        }
    }

    fn grid(&self, canvas: &mut Canvas, geometry: &Geometry) {
        let (cell, (x, top)) = (geometry.cell(Cell(0)), geometry.origin);
        let height = geometry.extent().1;
        for y in 0..height {
            let [left, fill, joint, right] = match y {
                0 => ["╭", "─", "┬", "╮"],
                _ if y == height - 1 => ["╰", "─", "┴", "╯"],
                _ if y % (cell.height + 1) == 0 => ["├", "─", "┼", "┤"],
                _ => ["│", " ", "│", "│"],
            };
            let inside = vec![fill.repeat(cell.width.into()); self.board.grid().cols()].join(joint);
            canvas.put(x, top + y, &format!("{left}{inside}{right}"), FAINT);
        }
    }

    fn square(&self, canvas: &mut Canvas, place: Rect, cell: Cell, lines: Lines) {
        let (x, y) = middle(place);
        match (self.board.square(cell), lines) {
            (Square::Taken(mark), _) => glyph(canvas, place, mark, mark_style(mark)),
            (Square::Other(sign), _) => canvas.put(x, y, &sign.to_string(), STRONG),
            _ if self.advised.contains(&cell) => canvas.put(x, y, "!", ASKING),
            (Square::Empty, Lines::Frames(_)) if self.is_playable(cell) => {
                canvas.put(x, y, "•", PLAIN)
            }
            (Square::Empty, Lines::Frames(_) | Lines::None) => canvas.put(x, y, "·", FAINT),
            _ if self.cursor.is_some() && self.board.grid().takes_digits() => {
                canvas.put(x, y, &(cell.0 + 1).to_string(), FAINT);
            }
            _ => {}
        }
    }

    fn highlight(&self, canvas: &mut Canvas, place: Rect, cell: Cell) {
        let style = match self.board.square(cell) {
            Square::Taken(mark) => mark_style(mark),
            Square::Empty | Square::Other(_) => STRONG,
        };
        flank(canvas, place, ["*", "*"], style);
        canvas.buffer.set_style(place, style.reversed());
    }

    fn small_board(&self, canvas: &mut Canvas, frame: Rect, board: usize, state: SmallBoard) {
        let sent = self.destination().is_some_and(|to| to == Some(board));
        let playable = !self.ended && self.board.open_cells().any(|cell| board_of(cell) == board);
        let (border, style) = match (sent, playable) {
            (true, _) => (BorderType::Double, ASKING),
            (false, true) => (BorderType::Thick, ACCENT),
            (false, false) => (BorderType::Rounded, FAINT),
        };
        Block::bordered().border_type(border).border_style(style).render(frame, canvas.buffer);
        let inside = frame.inner(Margin::new(1, 1));
        match state {
            SmallBoard::Won(mark) => {
                canvas.wipe(inside);
                glyph(canvas, inside, mark, mark_style(mark));
                if self.line().is_some_and(|line| line.contains(&Cell(board as u16))) {
                    flank(canvas, inside, ["*", "*"], mark_style(mark));
                    canvas.buffer.set_style(inside, mark_style(mark).reversed());
                }
            }
            SmallBoard::Drawn => canvas.put(middle(frame).0 - 3, frame.y, " drawn ", FAINT),
            SmallBoard::Open => {}
        }
    }
}

/// Writes up to three ASCII characters in a free cell, or one where cells stand closest.
pub(super) fn annotate(
    canvas: &mut Canvas,
    geometry: &Geometry,
    cell: Cell,
    text: &str,
    style: Style,
) {
    let (x, y) = middle(geometry.cell(cell));
    let room = geometry.cell(Cell(1)).x - geometry.cell(Cell(0)).x;
    let text = if room < 3 { &text[..1] } else { text };
    canvas.put(x - u16::from(text.len() > 1), y, text, style);
}

fn middle(place: Rect) -> (u16, u16) {
    (place.x + (place.width - 1) / 2, place.y + (place.height - 1) / 2)
}

fn flank(canvas: &mut Canvas, place: Rect, [left, right]: [&str; 2], style: Style) {
    canvas.put(place.x, middle(place).1, left, style);
    canvas.put(place.right() - 1, middle(place).1, right, style);
}

fn bracket(canvas: &mut Canvas, place: Rect, style: Style) {
    if place.height == 1 {
        return flank(canvas, place, ["[", "]"], style);
    }
    for (y, [left, right]) in [(place.y, ["┏━", "━┓"]), (place.bottom() - 1, ["┗━", "━┛"])]
    {
        canvas.put(place.x, y, left, style);
        canvas.put(place.right() - 2, y, right, style);
    }
}

/// A letter in a small place, and in a large one a figure in half blocks, whose halves are square.
fn glyph(canvas: &mut Canvas, place: Rect, mark: Mark, style: Style) {
    if place.height < 3 {
        let (x, y) = middle(place);
        return canvas.put(x, y, &mark.to_string(), style);
    }
    let side = 2 * place.height - 2;
    let (radius, stroke) = (f32::from(side) / 2.0, (f32::from(side) / 4.5).max(1.0));
    let inked = |x: u16, y: u16| {
        // From the figure's centre. It starts half a row down.
        let (x, y) = ((f32::from(x) + 0.5 - radius).abs(), (f32::from(y) - 0.5 - radius).abs());
        y < radius
            && match mark {
                Mark::X => (x - y).abs() < stroke * 0.6,
                Mark::O => (radius - stroke..radius).contains(&x.hypot(y)),
            }
    };
    for row in 0..place.height {
        let text: String =
            (0..side).map(|x| half_block(inked(x, 2 * row), inked(x, 2 * row + 1))).collect();
        canvas.put(place.x + (place.width - side) / 2, place.y + row, &text, style);
    }
}
