//! A place in a game or on an analysis board, as a link names it.

use noughts_rules::{Cell, Variant};

use crate::Error;

const ANALYSIS: &str = "/analysis/";

/// Where a replay or an analysis opens.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spot {
    /// The board, where there is no game.
    pub(crate) variant: Variant,
    /// How many of the game's moves come first.
    pub(crate) ply: usize,
    /// The moves of a side line from there. With `None` the game is only shown.
    pub line: Option<Vec<Cell>>,
}

impl Spot {
    /// An analysis that begins with the first move.
    pub fn start(variant: Variant) -> Spot {
        Spot { variant, ply: 0, line: Some(Vec::new()) }
    }

    /// An analysis that begins after the last move.
    pub fn end(variant: Variant) -> Spot {
        Spot { ply: usize::MAX, ..Spot::start(variant) }
    }

    /// The place that a link names, if it names one, and whether it is in a game.
    pub fn in_link(link: &str) -> Result<Option<(Spot, bool)>, Error> {
        let damaged = || Error::new("That link is damaged. Copy all of it, or ask for it again.");
        let link = link
            .trim()
            .trim_end_matches(|c: char| !c.is_ascii_alphanumeric() && c != '=')
            .replace("%2C", ",");
        let (page, query) = link.split_once('?').unwrap_or((&link, ""));
        let value = |key| query.split(['&', '#']).find_map(|pair| pair.strip_prefix(key));
        let cells = |line: &str| {
            line.split(',')
                .filter(|cell| !cell.is_empty())
                .map(|cell| cell.parse().map(Cell))
                .collect()
        };
        let line: Option<Result<Vec<Cell>, _>> = value("line=").map(cells);
        let (ply, line) = (
            value("ply=").map(str::parse).transpose().map_err(|_| damaged())?,
            line.transpose().map_err(|_| damaged())?,
        );
        if let Some((_, variant)) = page.rsplit_once(ANALYSIS).filter(|_| page.contains("://")) {
            let board = Spot::start(variant.parse().map_err(Error::new)?);
            return Ok(Some((Spot { line: line.or(board.line), ..board }, false)));
        }
        Ok((ply.is_some() || line.is_some())
            .then(|| (Spot { ply: ply.unwrap_or(0), line, ..Spot::default() }, true)))
    }

    /// What follows a server's address in a link to this place, in the game with this id or in none.
    pub(crate) fn path(&self, game: Option<noughts_protocol::GameId>) -> String {
        let line = self
            .line
            .as_ref()
            .map(|line| Vec::from_iter(line.iter().map(|cell| cell.0.to_string())).join(","));
        match game {
            Some(id) => format!(
                "/replay/{id}?ply={}{}",
                self.ply,
                line.map(|line| format!("&line={line}")).unwrap_or_default()
            ),
            None => format!("{ANALYSIS}{}?line={}", self.variant, line.unwrap_or_default()),
        }
    }
}

#[cfg(test)]
#[test]
fn a_link_leads_back_to_its_place() {
    let game = noughts_protocol::GameId::from_bits(7);
    let in_game = |line| Spot { ply: 3, line, ..Spot::default() };
    let alone = Spot { line: Some(vec![Cell(112), Cell(0)]), ..Spot::start(Variant::EXACT5) };
    for (spot, id) in
        [(in_game(None), Some(game)), (in_game(Some(vec![])), Some(game)), (alone, None)]
    {
        let link = format!("https://example.org{}).", spot.path(id));
        assert_eq!(Spot::in_link(&link).unwrap(), Some((spot, id.is_some())), "{link}");
    }
    assert!(Spot::in_link("https://example.org/analysis/classic?line=4,x").is_err());
    assert_eq!(Spot::in_link("games/analysis/one.sgf").unwrap(), None);
}
