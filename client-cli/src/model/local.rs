//! Two people at one keyboard. The game takes the server's form, so the views need no second one.

use noughts_protocol::{Board, Game, GameId, GameResult, Offer, PlayerId, Reason, Seat, Status};
use noughts_rules::{Mark, Position, Starter, Variant};

use super::act::{NO_GAME, Refused};
use super::at_table::check_move;
use super::{Action, Model, Role, Scene, Table};

impl Model {
    pub(super) fn sit_locally(&mut self, variant: Variant, starter: Starter) {
        let board = Board::from(&Position::new(variant));
        let mut game = Game::new(GameId::from_bits(0), 0, board, Status::Playing, starter);
        (game.private, game.x, game.o) = (true, seat(1), seat(2));
        if let Ok(table) = Table::new(Box::new(game), Role::Local, self.now) {
            self.channel = false;
            self.pages.clear();
            self.change_scene(Scene::Table(Box::new(table)));
        }
    }

    pub(super) fn act_locally(&mut self, action: Action) -> Result<(), Refused> {
        let table = self.table_mut().ok_or(NO_GAME)?;
        let ending = |winner, reason| Some(GameResult::new(winner, reason));
        let mut stated = None;
        match (action, table.is_over()) {
            (Action::Move(cell), _) => {
                check_move(table, cell)?;
                table.position.play(cell).map_err(|why| why.to_string())?;
            }
            (Action::Offer(Offer::Takeback), false) => {
                table.position.undo().ok_or("There is no move to take back.")?;
            }
            (Action::Offer(Offer::Draw), false) => stated = ending(None, Reason::Agreed),
            (Action::Resign, false) => {
                stated = ending(Some(table.position.turn().other()), Reason::Resigned);
            }
            (Action::Offer(Offer::Rematch) | Action::Accept, true) => start_rematch(table),
            (Action::Offer(Offer::Rematch), false) => return Err("Finish this game first.".into()),
            (Action::Offer(_) | Action::Resign, true) => return Err("The game is over.".into()),
            _ => return Err("That is not for a game at one keyboard.".into()),
        }
        let game = &mut table.game;
        game.board = Board::from(&table.position);
        game.board.result = game.board.result.take().or(stated);
        if let Some(result) = &game.board.result {
            game.status = Status::Over;
            *match result.winner {
                Some(Mark::X) => &mut game.score.x,
                Some(Mark::O) => &mut game.score.o,
                None => &mut game.score.draws,
            } += 1;
        }
        Ok(())
    }
}

fn start_rematch(table: &mut Table) {
    let game = &mut *table.game;
    if game.starter.swaps_marks(game.board.result.as_ref().and_then(|result| result.winner)) {
        std::mem::swap(&mut game.x, &mut game.o);
        std::mem::swap(&mut game.score.x, &mut game.score.o);
    }
    (game.game, game.status) = (GameId::from_bits(game.game.bits() + 1), Status::Playing);
    table.position = Position::new(game.board.variant);
}

fn seat(number: u64) -> Option<Seat> {
    Some(Seat::new(PlayerId::from_bits(number), format!("Player {number}").parse().ok()?))
}
