//! A board's rows and columns, and the names of its cells, whatever the rules.

use noughts_rules::{Cell, Variant};

/// There are no more letters to name columns with.
const MAX_SIDE: usize = 26;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    rows: usize,
    cols: usize,
    /// Rows are counted from the bottom, wherever the user reads or types one.
    rows_up: bool,
}

impl Grid {
    pub(super) fn new(rows: usize, cols: usize) -> Option<Grid> {
        [rows, cols].iter().all(|side| (1..=MAX_SIDE).contains(side)).then_some(Grid {
            rows,
            cols,
            rows_up: false,
        })
    }

    pub(super) fn numbered(self, rows_up: bool) -> Grid {
        Grid { rows_up, ..self }
    }

    pub(super) fn counts_up(self) -> bool {
        self.rows_up
    }

    /// The number shown for the row with this index. `row_number(number - 1) - 1` gives the index back.
    pub(crate) fn row_number(self, row: usize) -> usize {
        if self.rows_up { self.rows - row } else { row + 1 }
    }

    /// The coach's sentences, whose cells are named from the top, with this grid's names.
    pub(crate) fn renamed(self, sentences: &str) -> String {
        let rename = |piece: &str| {
            let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
            let cell = self
                .numbered(false)
                .parse_cell(word)
                .ok()
                .filter(|_| word.starts_with(char::is_lowercase));
            cell.map_or(piece.into(), |cell| self.cell_name(cell) + &piece[word.len()..])
        };
        sentences.split_inclusive(' ').map(rename).collect()
    }

    pub(crate) fn rows(self) -> usize {
        self.rows
    }

    pub(crate) fn cols(self) -> usize {
        self.cols
    }

    pub(crate) fn cells(self) -> impl ExactSizeIterator<Item = Cell> {
        (0..(self.rows * self.cols) as u16).map(Cell)
    }

    /// Whether the digits 1 to 9 name its cells.
    pub(crate) fn takes_digits(self) -> bool {
        (self.rows, self.cols) == (3, 3)
    }

    pub(crate) fn cell_at(self, row: usize, col: usize) -> Option<Cell> {
        (row < self.rows && col < self.cols).then(|| Cell((row * self.cols + col) as u16))
    }

    pub(crate) fn centre(self) -> Cell {
        self.cell_at(self.rows / 2, self.cols / 2).unwrap_or(Cell(0))
    }

    /// The cell so many rows down and columns right, if that is on the board.
    pub(crate) fn neighbour(self, cell: Cell, (down, right): (isize, isize)) -> Option<Cell> {
        let (row, col) = self.row_col(cell);
        self.cell_at(row.checked_add_signed(down)?, col.checked_add_signed(right)?)
    }

    pub(crate) fn row_col(self, cell: Cell) -> (usize, usize) {
        (cell.index() / self.cols, cell.index() % self.cols)
    }

    pub(crate) fn cell_name(self, cell: Cell) -> String {
        let (row, col) = self.row_col(cell);
        format!("{}{}", char::from(b'a' + col as u8), self.row_number(row))
    }

    /// As in "a1 to c3", whichever way the rows count.
    pub(crate) fn extent(self) -> String {
        let last = Cell(self.cells().len() as u16 - 1);
        format!("a1 to {}", self.numbered(false).cell_name(last))
    }

    /// Uses the rules' parser for the sizes that it knows. Any other takes letter and number in either order.
    pub(crate) fn parse_cell(self, text: &str) -> Result<Cell, String> {
        if let Ok(same_size) = Variant::k_in_a_row(self.rows, self.cols, 3) {
            let cell = same_size.parse_cell(text).map_err(|why| why.to_string())?;
            let (row, col) = self.row_col(cell);
            // A lone digit names a place, and no row.
            let turned =
                self.cell_at(self.row_number(row) - 1, col).filter(|_| text.trim().len() > 1);
            return Ok(turned.unwrap_or(cell));
        }
        let typed = text.to_lowercase().replace([' ', ','], "");
        let (letter, number): (String, String) = typed.chars().partition(char::is_ascii_alphabetic);
        let name = letter + &number;
        self.cells()
            .find(|&cell| self.cell_name(cell) == name)
            .ok_or_else(|| format!("The cells of this board run from {}.", self.extent()))
    }
}

impl From<Variant> for Grid {
    fn from(variant: Variant) -> Grid {
        Grid { rows: variant.rows(), cols: variant.cols(), rows_up: false }
    }
}

#[cfg(test)]
#[test]
fn every_cell_of_any_size_is_found_by_its_name() {
    for grid in [(1, 9), (6, 7), (26, 26)].map(|(rows, cols)| Grid::new(rows, cols).unwrap()) {
        assert!(grid.cells().all(|cell| grid.parse_cell(&grid.cell_name(cell)) == Ok(cell)));
        assert_eq!(grid.parse_cell("1 B"), Ok(Cell(1)));
        assert!(grid.parse_cell("a27").is_err());
    }
    assert_eq!([Grid::new(0, 3), Grid::new(3, 27)], [None, None]);
}

#[cfg(test)]
#[test]
fn rows_counted_from_the_bottom_are_read_as_they_are_shown() {
    let grid = Grid::from(Variant::GOMOKU).numbered(true);
    assert_eq!((grid.cell_name(Cell(0)), grid.parse_cell("a1")), ("a15".into(), Ok(Cell(210))));
    assert!(grid.cells().all(|cell| grid.parse_cell(&grid.cell_name(cell)) == Ok(cell)));
    assert_eq!(
        grid.renamed("a1 lost: X wins within 3 moves, with h10."),
        "a15 lost: X wins within 3 moves, with h6."
    );
    assert_eq!(Grid::from(Variant::CLASSIC).numbered(true).parse_cell("1"), Ok(Cell(0)));
}
