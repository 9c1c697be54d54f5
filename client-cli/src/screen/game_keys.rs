//! The keys of the game screen, and the cursor that they move.

use crossterm::event::KeyCode::{self, Char, Enter, Esc};
use noughts_protocol::Offer;
use noughts_rules::{Cell, Position, Variant, board_of};

use super::canvas::{Hint, key};
use super::keys::direction;
use super::question::{Question, Wanted};
use super::view::View;
use crate::model::{Action, Model, Prompt, Role, Table};

impl View {
    pub(super) fn game_key(
        &mut self,
        model: &Model,
        table: &Table,
        code: KeyCode,
    ) -> Option<Action> {
        let variant = table.position.variant();
        let plays = table.role != Role::Watcher && table.is_playing();
        if let Some((down, right)) = direction(code) {
            let (row, col) = variant.row_col(self.cursor);
            let moved = row.checked_add_signed(down).zip(col.checked_add_signed(right));
            self.cursor =
                moved.and_then(|(row, col)| variant.cell_at(row, col)).unwrap_or(self.cursor);
            return None;
        }
        let prompt = table.prompt(model.now);
        let question = match code {
            Char(digit @ '1'..='9') if plays && variant.cell_count() == 9 => {
                self.cursor = Cell(digit as u16 - '1' as u16);
                return Some(Action::Move(self.cursor));
            }
            Char(digit @ '1'..='9') if plays && variant == Variant::ULTIMATE => {
                return self.ultimate_digit(&table.position, digit as usize - '1' as usize);
            }
            Char(digit @ '1'..='9') if plays => Question::text(Wanted::Cell, digit),
            Char(':' | '/') if plays => Question::text(Wanted::Cell, ""),
            Char('t') if table.role != Role::Local => Question::text(Wanted::Chat, ""),
            Char('x') if plays => Question::Confirm("Resign this game?", Action::Resign),
            Char('q') if table.is_binding() && model.is_hosting() => Question::Confirm(
                "Stop hosting? The game waits until you run the same command again.",
                Action::Quit,
            ),
            Char('q') if table.is_binding() => Question::Confirm(
                "Quit? The game goes on, and `noughts` brings you back.",
                Action::Quit,
            ),
            Char('q') | Esc
                if plays && table.role == Role::Local && !table.position.moves().is_empty() =>
            {
                let action = if code == Esc { Action::Back } else { Action::Quit };
                Question::Confirm("Leave this game? It is not kept.", action)
            }
            Enter | Char(' ') if plays => return Some(Action::Move(self.cursor)),
            Char('y') if prompt == Some(Prompt::Rival) => return Some(Action::Switch),
            // Chat typed without opening it must not litter the folder with files.
            Char('w' | 'e') if !table.is_over() => return None,
            _ => return simple(code).or_else(|| self.common_key(model, code)),
        };
        self.question = Some(question);
        None
    }

    /// A digit is a cell of the board to play in. With a free choice, a first digit picks the board.
    fn ultimate_digit(&mut self, position: &Position, digit: usize) -> Option<Action> {
        let within = |board: usize, cell: usize| {
            Cell(((board / 3 * 3 + cell / 3) * 9 + board % 3 * 3 + cell % 3) as u16)
        };
        let Some(board) = position.target().or(self.picked_board.take()) else {
            (self.picked_board, self.cursor) = (Some(digit), within(digit, 4));
            return None;
        };
        self.cursor = within(board, digit);
        Some(Action::Move(self.cursor))
    }

    /// Puts the cursor where it is wanted when a game begins or ultimate sends the player on.
    pub(super) fn follow_game(&mut self, table: &Table) {
        let (position, variant) = (&table.position, table.position.variant());
        let state = (table.game.game, variant, position.moves().len(), table.hint);
        let before = self.followed.replace(state);
        if before == Some(state) {
            return;
        }
        self.picked_board = None;
        if before.is_none_or(|before| (before.0, before.1) != (state.0, state.1)) {
            let centre = variant.cell_at(variant.rows() / 2, variant.cols() / 2);
            self.cursor = centre.unwrap_or(Cell(0));
            self.question.take_if(|question| !question.outlasts_game());
        }
        if position.boards().is_some() && table.is_my_turn() && position.check(self.cursor).is_err()
        {
            let from_centre = |cell: &Cell| {
                let (row, col) = variant.row_col(*cell);
                (board_of(*cell).abs_diff(4), (row % 3).abs_diff(1) + (col % 3).abs_diff(1))
            };
            self.cursor = position.legal_moves().min_by_key(from_centre).unwrap_or(self.cursor);
        }
        self.cursor = table.hint.unwrap_or(self.cursor);
    }
}

fn simple(code: KeyCode) -> Option<Action> {
    Some(match code.as_char()? {
        'r' => Action::Offer(Offer::Rematch),
        'd' => Action::Offer(Offer::Draw),
        'u' => Action::Offer(Offer::Takeback),
        'y' => Action::Accept,
        'n' => Action::Decline,
        'c' => Action::Claim,
        'b' => Action::BotNow,
        'i' => Action::Hint,
        'm' => Action::Mute,
        'p' => Action::Replay,
        _ => return super::pages::record_key(code),
    })
}

pub(super) fn hints(model: &Model, table: &Table) -> Vec<Hint> {
    let mut hints = match table.prompt(model.now) {
        Some(Prompt::Offered(Offer::Rematch)) => vec![key('r', "rematch"), key('n', "decline")],
        Some(Prompt::Offered(_)) => vec![key('y', "accept"), key('n', "decline")],
        Some(Prompt::Offering(_)) => vec![key('n', "withdraw")],
        Some(Prompt::Gone) => vec![key('c', "claim the win"), key('b', "let the bot play on")],
        Some(Prompt::Stalled) => vec![key('c', "claim the win")],
        Some(Prompt::Rival) => vec![key('y', "play them")],
        Some(Prompt::Over) => vec![key('r', "rematch")],
        None => Vec::new(),
    };
    let (chat, mute) = (key('t', "chat"), key('m', if model.muted { "unmute" } else { "mute" }));
    let (play, undo, resign, back) =
        ((Enter, "play"), key('u', "take back"), key('x', "resign"), (Esc, "back"));
    hints.extend(match table.role {
        _ if table.is_over() => {
            vec![key('v', "review"), key('p', "replay"), key('w', "save"), back]
        }
        Role::Watcher => vec![chat, mute, key('p', "replay"), back],
        Role::Local => vec![play, undo, key('d', "draw"), resign, back],
        _ if table.is_against_bot() => vec![play, key('i', "hint"), undo, resign, back],
        _ if table.game.rated => vec![play, key('d', "draw"), resign, chat, mute],
        _ => vec![play, key('d', "draw"), undo, resign, chat, mute],
    });
    if table.is_over() && table.role != Role::Local && !table.is_against_bot() {
        hints.push(chat);
    }
    hints
}
