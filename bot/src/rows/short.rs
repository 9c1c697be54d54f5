//! `hard`'s search: one move and the reply, judged by points, with no search for forced wins.

use noughts_rules::Cell;

use super::board::Board;
use super::judge::Judge;
use super::outlook::Outlook;
use crate::alpha_beta::{FORCED, WON, Window, earlier};
use crate::deadline::Deadline;

/// How many of the most promising moves are tried, by the moves left to look at.
const WIDTHS: [usize; 3] = [0, 7, 24];

pub(super) struct ShortSearch {
    pub(super) board: Board,
    pub(super) deadline: Deadline,
}

impl ShortSearch {
    /// The moves come the most promising first.
    pub(super) fn best(mut self, moves: &[Cell]) -> Option<(Cell, i16)> {
        let mut best = (*moves.first()?, -WON);
        let finished = self.branch(moves, 2, Window::WHOLE, &mut best).is_some();
        Some(if finished || best.1 > -FORCED {
            best
        } else {
            (moves[0], Judge::Points.guess(&self.board))
        })
    }

    fn branch(
        &mut self,
        moves: &[Cell],
        depth: usize,
        window: Window,
        best: &mut (Cell, i16),
    ) -> Option<()> {
        for (rank, &cell) in moves.iter().enumerate() {
            // A loss is believed only once every move has been tried.
            if best.1 >= window.beta || (rank >= WIDTHS[depth] && best.1 > -FORCED) {
                break;
            }
            let score = self.after(cell, depth - 1, window.above(best.1))?;
            if score > best.1 {
                *best = (cell, score);
            }
        }
        Some(())
    }

    fn after(&mut self, cell: Cell, depth: usize, window: Window) -> Option<i16> {
        self.board.play(cell);
        let score = self.score(depth, window.later());
        self.board.undo();
        score.map(earlier)
    }

    fn score(&mut self, depth: usize, window: Window) -> Option<i16> {
        self.deadline.step()?;
        match Outlook::of(&self.board) {
            Outlook::Settled(score) => Some(score),
            Outlook::Forced(block) => self.after(block, depth, window),
            _ if depth == 0 => Some(Judge::Points.guess(&self.board)),
            outlook => {
                let moves = self.board.by_promise(outlook.moves(&self.board));
                let mut best = (Cell(0), -WON);
                self.branch(&moves, depth, window, &mut best).map(|()| best.1)
            }
        }
    }
}
