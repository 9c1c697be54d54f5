//! Each game's rules, in a few sentences and a small picture.

use noughts_rules::{Opening, Variant};

use crate::model::{Model, Scene, opening};
use crate::wire::Named;

pub(super) struct Rules {
    pub text: String,
    pub picture: Vec<String>,
    /// What the picture shows, in words that do without it.
    pub example: String,
}

const ULTIMATE: &str = "Nine small boards make one large one. Three in a row wins a small board, and three \
    small boards in a row win the game. The cell you pick sends your opponent to the small board in that \
    same place. If that board is won or full, they may play in any open one. X starts, anywhere.";
const MISERE: &str = "Take turns to mark an empty cell; X starts. Whoever makes three of their own marks in a row \
    loses, across, down or diagonally. You cannot pass. A full board with no line is a draw.";

/// The variant meant by someone who asks for the rules and names none.
pub(super) fn in_view(model: &Model) -> Named<Variant> {
    match (model.board(), model.scene(), model.tournament_in_view()) {
        (Some(board), ..) => board.variant().clone(),
        (None, Scene::Seeking(seek), _) => seek.terms.variant.clone(),
        (None, _, Some(hall)) => hall.state().listed.terms.variant.clone(),
        (None, _, None) => model.settings().variant.into(),
    }
}

pub(super) fn of(variant: &Named<Variant>) -> Rules {
    let rules = |text: &str, picture: &[&str], example: &str| Rules {
        text: text.into(),
        picture: picture.iter().map(|row| row.to_string()).collect(),
        example: example.into(),
    };
    match variant.known() {
        None => rules(
            &format!(
                "This version does not know the rules of {variant}. The server judges each move."
            ),
            &[],
            "",
        ),
        Some(Variant::ULTIMATE) => rules(
            ULTIMATE,
            &[
                ". . . | . . . | + + +",
                ". . . | . . . | + + +",
                ". . . | . . . | + + +",
                "------+-------+------",
                ". . . | . . X | . . .",
            ],
            "X takes the top right cell of the centre board, so O must play in the top right board.",
        ),
        Some(Variant::MISERE) => {
            rules(MISERE, &["X X X", "O O .", ". . ."], "X fills the top row, and so loses.")
        }
        Some(variant) => in_a_row(variant),
    }
}

fn in_a_row(variant: Variant) -> Rules {
    let (rows, cols, k) = (variant.rows(), variant.cols(), variant.k());
    let ways = match (k <= cols, k <= rows) {
        (true, true) => "across, down or diagonally",
        (true, false) => "across",
        (false, _) => "down",
    };
    let longer = match variant.is_line(k + 1) {
        _ if k == rows.max(cols) => "",
        true => " A longer line wins too.",
        false => " A longer line counts for nothing, and play goes on.",
    };
    let swap2 =
        Opening::Swap2.check(variant).map_or(String::new(), |_| format!(" {}", opening::RULES));
    let text = format!(
        "Take turns to mark any empty cell of the {rows} by {cols} board; X starts. The first with {k} of \
         their own marks in an unbroken line wins, {ways}.{longer} A full board with no line is a draw.{swap2}"
    );
    let row = |mark: &str, count| [vec![mark; count], vec!["."; k - count]].concat().join(" ");
    let picture = vec![row("X", k), row("O", k - 1), row(".", 0)];
    Rules { text, picture, example: format!("X has {k} in a line and wins; O has only {}.", k - 1) }
}

/// Whether a newcomer would go wrong by taking the game for noughts and crosses.
pub(super) fn needs_telling(variant: &Named<Variant>) -> bool {
    variant.known().is_some_and(|variant| variant != Variant::CLASSIC)
}

#[cfg(test)]
#[test]
fn what_the_rules_say_is_what_the_game_does() {
    use noughts_rules::{Mark, Position};

    let after = |variant: Variant, moves: &str| {
        let cells: Vec<_> =
            moves.split(' ').map(|cell| variant.parse_cell(cell).unwrap()).collect();
        Position::from_moves(variant, &cells).unwrap()
    };
    assert_eq!(after(Variant::ULTIMATE, "f4").target(), Some(2));
    let winner = |variant, moves| after(variant, moves).outcome().unwrap().winner;
    assert_eq!(winner(Variant::MISERE, "a1 a2 b1 b2 c1"), Some(Mark::O));
    assert_eq!(winner(Variant::GOMOKU, "a1 a3 b1 b3 c1 c3 e1 e3 f1 f3 d1"), Some(Mark::X));
    assert!(of(&Variant::GOMOKU.into()).text.contains("A longer line wins too."));
    let narrow = of(&"3x7x5".parse::<Variant>().unwrap().into());
    assert!(narrow.text.contains("wins, across.") && narrow.picture[0] == "X X X X X");
}
