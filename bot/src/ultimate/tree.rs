//! `hard`'s search: a Monte Carlo tree that also backs up evaluations by minimax, and proves results.

use std::ops::Range;

use noughts_rules::Cell;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use super::board::{Board, Move};
use super::{evaluation, playout};
use crate::deadline::Deadline;
use crate::estimate::{SUREST_GUESS, one_move_earlier, win_in};
use crate::stones::Stones;

/// A full tree stops growing, and goes on sampling its leaves.
const MOST_NODES: usize = 1 << 18;
const MOST_MOVES: usize = 81;
/// How much of a move's worth is its minimax value; the rest is its mean result.
const MINIMAX_SHARE: f32 = 0.5;
const EXPLORATION: f32 = 0.33;
const PLAIN_EXPLORATION: f32 = 1.2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// Uniformly random playouts and no evaluation: the yardstick for speed.
    Plain,
    Judged,
}

/// Values are for the side that made `step`.
#[derive(Clone, Copy, Default)]
struct Node {
    /// The evaluation, backed up by minimax.
    value: f32,
    /// The mean of the first evaluation and of every simulation since.
    mean: f32,
    /// 1 / sqrt(visits + 1), kept since selection reads it far more often than it changes.
    doubt: f32,
    visits: u32,
    first_child: u32,
    child_count: u8,
    step: Move,
    proven: bool,
}

impl Node {
    fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.child_count)
    }
}

pub(super) struct Tree {
    /// The root is first, and each node's children lie together.
    nodes: Vec<Node>,
    root: Board,
    style: Style,
    rng: SmallRng,
}

impl Default for Tree {
    fn default() -> Tree {
        Tree {
            nodes: Vec::new(),
            root: Board::default(),
            style: Style::Judged,
            rng: SmallRng::seed_from_u64(0),
        }
    }
}

impl Tree {
    /// Starts afresh from a board.
    pub(super) fn plant(&mut self, stones: &Stones, style: Style, rng: &mut dyn Rng) {
        (self.root, self.style, self.rng) = (Board::of(stones), style, SmallRng::from_rng(rng));
        self.nodes.clear();
        self.nodes.push(Node::default());
        self.expand(0, &{ self.root });
        self.nodes[1..].shuffle(&mut self.rng);
        self.back_up(0);
    }

    pub(super) fn has_choice(&self) -> bool {
        self.nodes[0].child_count > 1
    }

    /// Runs simulations until there are enough, time is up or the root is proven. Says how many ran.
    pub(super) fn grow(&mut self, simulations: u32, mut deadline: Deadline) -> u32 {
        while self.nodes[0].visits < simulations
            && !self.nodes[0].proven
            && deadline.step().is_some()
        {
            self.simulate(0, &mut { self.root });
        }
        self.nodes[0].visits
    }

    pub(super) fn best(&self) -> Option<Cell> {
        // An unproven move must earn trust by visits; a proven one needs none.
        let trust = |node: &Node| self.worth(node) - node.doubt;
        let best = self.nodes[self.nodes[0].children()].iter().max_by(|a, b| {
            let rank =
                |node: &Node| if node.proven { node.value } else { trust(node).max(-SUREST_GUESS) };
            rank(a).total_cmp(&rank(b))
        })?;
        Some(best.step.cell())
    }

    fn worth(&self, node: &Node) -> f32 {
        let minimax_share = if self.style == Style::Plain { 0.0 } else { MINIMAX_SHARE };
        node.mean + (node.value - node.mean) * minimax_share
    }

    /// One walk from a node down to a leaf. Gives the result for the side that moved into the node.
    fn simulate(&mut self, index: usize, board: &mut Board) -> f32 {
        let node = self.nodes[index];
        let result = if node.proven {
            node.value
        } else if node.child_count == 0 {
            self.sample_leaf(index, board)
        } else {
            let child = self.select(&node);
            let before = self.nodes[child];
            board.play(before.step);
            let result = -self.simulate(child, board);
            if self.nodes[child].proven || self.nodes[child].value != before.value {
                self.back_up(index);
            }
            result
        };
        let node = &mut self.nodes[index];
        node.visits += 1;
        let weight = 1.0 / (node.visits + 1) as f32;
        node.mean += (result - node.mean) * weight;
        node.doubt = if node.proven { 0.0 } else { weight.sqrt() };
        result
    }

    fn sample_leaf(&mut self, index: usize, board: &Board) -> f32 {
        let ripe = self.style == Style::Judged || self.nodes[index].visits > 0;
        if ripe && self.nodes.len() + MOST_MOVES <= MOST_NODES {
            self.expand(index, board);
            self.back_up(index);
        }
        let Node { value, proven, .. } = self.nodes[index];
        match self.style {
            _ if proven => value,
            Style::Plain => -playout::result::<false>(*board, &mut self.rng),
            Style::Judged => value.midpoint(-playout::result::<true>(*board, &mut self.rng)),
        }
    }

    fn select(&self, parent: &Node) -> usize {
        let exploration = if self.style == Style::Plain { PLAIN_EXPLORATION } else { EXPLORATION };
        let curiosity =
            exploration * ((parent.visits + 2).ilog2() as f32 * std::f32::consts::LN_2).sqrt();
        let mut best = (0, f32::MIN);
        for (offset, child) in self.nodes[parent.children()].iter().enumerate() {
            let urge = self.worth(child) + curiosity * child.doubt;
            if urge > best.1 {
                best = (offset, urge);
            }
        }
        parent.first_child as usize + best.0
    }

    fn expand(&mut self, index: usize, board: &Board) {
        let first_child = self.nodes.len();
        board.moves().for_each(|step| {
            let next = board.after(step);
            let (value, proven) = match self.style {
                Style::Judged => evaluation::judge(&next),
                Style::Plain if next.is_lost() => (-win_in(0), true),
                Style::Plain => (0.0, next.open == 0),
            };
            let value = one_move_earlier(value);
            let doubt = f32::from(!proven);
            self.nodes.push(Node { value, mean: value, doubt, step, proven, ..Node::default() });
        });
        self.nodes[index].first_child = first_child as u32;
        self.nodes[index].child_count = (self.nodes.len() - first_child) as u8;
    }

    /// Takes a node's value from its best child. One won child proves it, as do all being proven.
    fn back_up(&mut self, index: usize) {
        let (best, all_proven) = self.nodes[self.nodes[index].children()].iter().fold(
            (-1.0, true),
            |(best, all), child| {
                (if child.value > best { child.value } else { best }, all & child.proven)
            },
        );
        let node = &mut self.nodes[index];
        node.value = one_move_earlier(best);
        node.proven = all_proven || best > SUREST_GUESS;
        if node.proven {
            node.mean = node.value;
        }
    }
}
