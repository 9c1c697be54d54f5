//! The one game that every pair plays, and the check of each state against it.

use anyhow::{Result, ensure};
use serde::Deserialize;

pub(crate) const DRAW: [usize; 9] = [4, 0, 2, 6, 3, 5, 7, 1, 8];

/// The part of a `game` message that the driver reads.
#[derive(Debug, Deserialize)]
pub(crate) struct State<'a> {
    pub game: &'a str,
    pub status: &'a str,
    pub board: &'a str,
    pub moves: Vec<usize>,
    pub turn: Option<&'a str>,
    pub x: Option<Seat<'a>>,
    pub result: Option<Outcome<'a>>,
    pub offers: Option<Offers<'a>>,
    pub next: Option<&'a str>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Seat<'a> {
    pub id: &'a str,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Outcome<'a> {
    pub reason: &'a str,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Offers<'a> {
    pub rematch: Option<&'a str>,
}

impl<'a> State<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<State<'a>> {
        Ok(serde_json::from_str(text)?)
    }

    /// Fails unless this is `game` after `ply` moves of the draw, ended for `reason` or in play.
    pub(crate) fn check(&self, game: &str, ply: usize, reason: Option<&str>) -> Result<()> {
        let mut board = [b'.'; 9];
        DRAW[..ply].iter().enumerate().for_each(|(step, &cell)| board[cell] = b"xo"[step % 2]);
        let right = self.game == game
            && self.moves == DRAW[..ply]
            && self.board.as_bytes() == board
            && self.status == reason.map_or("playing", |_| "over")
            && self.turn == reason.is_none().then_some(["x", "o"][ply % 2])
            && self.result.as_ref().map(|result| result.reason) == reason;
        ensure!(right, "expected game {game} after {ply} moves, got {self:?}");
        Ok(())
    }
}

/// Why the draw is over after this many moves, if it is.
pub(crate) fn reason_at(ply: usize) -> Option<&'static str> {
    (ply == DRAW.len()).then_some("full")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_wrong_field_fails_the_check() {
        let right =
            r#"{"game":"g","status":"playing","board":"o...x....","moves":[4,0],"turn":"x"}"#;
        let passes = |text: &str| State::parse(text).unwrap().check("g", 2, None).is_ok();
        assert!(passes(right));
        for (old, new) in [
            (r#""g""#, r#""h""#),
            ("playing", "over"),
            ("o...x", "x...o"),
            ("[4,0]", "[0,4]"),
            (r#""x"}"#, r#""o"}"#),
            ("}", r#","result":{"reason":"full"}}"#),
        ] {
            assert!(!passes(&right.replace(old, new)), "{new}");
        }
    }
}
