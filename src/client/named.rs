//! Which game an argument means: a file, an id, a link or pasted moves.

use std::path::{Path, PathBuf};

use noughts_client_cli::{Address, Pasted, Source, Spot, Ticket};
use noughts_rules::Record;

pub(super) enum NamedGame {
    Played {
        source: Source,
        /// The move or side line that a link leads to.
        spot: Option<Spot>,
        /// The server that a link names.
        linked: Option<Address>,
    },
    /// A link to an analysis board, which holds all its moves.
    Board(Spot),
}

impl NamedGame {
    pub(super) fn by(
        game: PathBuf,
        number: Option<usize>,
        is_file: fn(&Path) -> bool,
    ) -> anyhow::Result<NamedGame> {
        let spot = match Spot::in_link(&game.to_string_lossy())?.filter(|_| !is_file(&game)) {
            Some((spot, false)) => return Ok(NamedGame::Board(spot)),
            in_game => in_game.map(|(spot, _)| spot),
        };
        let (source, linked) = source(game, number, is_file)?;
        Ok(NamedGame::Played { source, spot, linked })
    }
}

pub(super) fn source(
    game: PathBuf,
    number: Option<usize>,
    is_file: fn(&Path) -> bool,
) -> anyhow::Result<(Source, Option<Address>)> {
    let text = game.to_str().filter(|_| !is_file(&game));
    // A name with a dot or a slash is a file's, even if there is none.
    let typed = text.filter(|text| !text.contains(['.', '/', '\\']));
    let moves = typed.filter(|text| Record::parse(text.as_bytes()).is_ok());
    // Faulty moves deserve an error about the move, and not about a missing file.
    let begins_with_cell =
        |text: &&str| matches!(text.as_bytes(), [b'a'..=b't', b'1'..=b'9', _, _, ..]);
    Ok(match text.and_then(|text| text.parse().ok()) {
        _ if let Some(moves) = moves => (Source::Text(moves.into()), None),
        Some(Pasted { ticket: Ticket::Game(id), address, .. }) => (Source::Game(id), address),
        Some(Pasted { address: Some(_), .. }) => anyhow::bail!(
            "That link is not to one game. `noughts watch LINK` opens it; a tournament's results \
             lead to each replay."
        ),
        _ if let Some(moves) = typed.filter(begins_with_cell) => (Source::Text(moves.into()), None),
        _ if let Some(number) = number => (Source::InFile(game, number), None),
        _ => (Source::File(game), None),
    })
}
