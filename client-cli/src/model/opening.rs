//! Talking a newcomer through swap2.

use noughts_rules::{Mark, Stage};

use crate::wire::Game;
use crate::words::name;

pub(crate) const RULES: &str = "Swap2 keeps the start fair. The first player lays X, O and X. The second then takes \
    X, takes O, or lays one more O and X and lets the first choose. O moves next. Since the other player picks, \
    lay stones that favour neither side.";

/// What is to be done now, and by whom, for whoever sits at `mine`.
pub(crate) fn status(game: &Game, mine: Option<Mark>) -> Option<String> {
    let (stage, actor, laid) = (game.stage()?, game.actor()?, game.board.moves.len());
    let (who, other, mark) = (name(game, actor), name(game, actor.other()), Mark::at_ply(laid));
    let chooser = if mine == Some(actor.other()) {
        "You then pick".into()
    } else {
        format!("{other} then picks")
    };
    Some(match (stage, mine == Some(actor)) {
        (Stage::Three, true) => format!(
            "Your move: lay stone {} of 3, an {mark}. {chooser} a side, so keep it even.",
            laid + 1
        ),
        (Stage::Three, false) => format!("{who} lays three stones, for both sides. {chooser} one."),
        (Stage::Two, true) => format!(
            "Your move: lay stone {} of 5, an {mark}. {chooser} a side, so keep it even.",
            laid + 1
        ),
        (Stage::Two, false) => format!("{who} lays two more stones. {chooser} a side."),
        (Stage::Choose, true) => format!(
            "Your choice: take X, take O and move next, or lay two more and let {other} pick."
        ),
        (_, true) => "Your choice: take X, or take O and move next.".into(),
        (_, false) => format!("{who} is picking a side."),
    })
}

/// Tells who has which side, if this state is the one that settled it.
pub(super) fn choice_made(before: &Game, game: &Game, mine: Option<Mark>) -> Option<String> {
    before.stage().filter(|_| game.opening.is_none() && game.is_playing())?;
    let [x, o] = Mark::BOTH.map(|mark| name(game, mark));
    Some(match mine {
        Some(mine) => format!(
            "The sides are chosen: you play {mine}, and {} plays {}.",
            name(game, mine.other()),
            mine.other()
        ),
        None => format!("The sides are chosen: {x} plays X, and {o} plays O."),
    })
}
