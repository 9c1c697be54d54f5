//! The scores between which a search must be exact.

use super::score::later;
use super::{FORCED, SUREST_LEAD, WON};

/// A search first expects the last one's score, give or take so many points.
const FIRST_MARGIN: i16 = 40;
const WIDEST_MARGIN: i16 = 1_000;

#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(crate) alpha: i16,
    pub(crate) beta: i16,
}

impl Window {
    pub(crate) const WHOLE: Window = Window { alpha: -WON, beta: WON };

    /// As the other side sees it one move later.
    pub(crate) fn later(self) -> Window {
        Window { alpha: later(self.beta), beta: later(self.alpha) }
    }

    /// What is left once a move has scored this much.
    pub(crate) fn above(self, score: i16) -> Window {
        Window { alpha: self.alpha.max(score), ..self }
    }

    /// It only asks whether a move beats `alpha`.
    pub(crate) fn narrowed(self) -> Window {
        Window { beta: self.alpha + 1, ..self }
    }

    /// Whether a guess that is too high by `margin` would still settle the search, so that it need not be made.
    pub(crate) fn is_far_below(self, guess: i16, margin: i32) -> bool {
        let is_narrow = self.alpha + 1 >= self.beta;
        is_narrow && self.beta > -SUREST_LEAD && i32::from(guess) - margin >= self.beta.into()
    }
}

/// Searches the root to one depth: near the `best` score so far, and more widely if that proves wrong.
/// `search` is given the move to try first, and leaves the best that it has seen even if time runs out.
pub(crate) fn aspire<Move: Copy>(
    best: &mut (Move, i16),
    mut search: impl FnMut(Move, Window, &mut (Move, i16)) -> Option<()>,
) -> Option<()> {
    let beside = |score: i16, margin: i16| match score.saturating_add(margin) {
        bound if margin.abs() <= WIDEST_MARGIN && bound.saturating_abs() <= SUREST_LEAD => bound,
        _ => WON * margin.signum(),
    };
    let mut margin = FIRST_MARGIN;
    let mut window = Window { alpha: beside(best.1, -margin), beta: beside(best.1, margin) };
    loop {
        let mut found = (best.0, -WON);
        let finished = search(best.0, window, &mut found);
        // A lost move is not the answer while another may yet hold.
        let is_whole = finished.is_some() && window.alpha == -WON;
        if is_whole || found.1 > window.alpha.max(-SUREST_LEAD) {
            *best = found;
        }
        finished?;
        margin = margin.saturating_mul(3);
        if found.1 <= window.alpha && window.alpha > -WON {
            window.alpha = beside(found.1, -margin);
        } else if found.1 >= window.beta && found.1 < FORCED {
            window.beta = beside(found.1, margin);
        } else {
            return Some(());
        }
    }
}
