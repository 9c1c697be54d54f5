//! Moves, offers and chat in a game on a server.

use noughts_protocol::{ClientMessage, Offer};
use noughts_rules::Cell;

use super::act::{NO_GAME, Refused};
use super::{Action, Model, Table};
use crate::Play;

impl Model {
    pub(super) fn act_at_table(&mut self, action: Action) -> Result<(), Refused> {
        let level = self.settings.level;
        let table = self.table_mut().ok_or(NO_GAME)?;
        let game = table.game.game;
        if let Action::Chat(text) = action {
            self.muted = false;
            return self.send_now(ClientMessage::Chat { game, text });
        }
        let mine = table.mark().ok_or("You are watching this game.")?;
        let theirs = table.offer_by(mine.other());
        let message = match action {
            Action::Move(cell) => return self.make_move(cell),
            Action::Switch if table.is_stand_in() => {
                let (variant, clock) = (table.position.variant(), table.game.clock);
                let clock = clock.map(|clock| clock.control);
                return self.play(Play { variant, clock, ..Play::default() });
            }
            Action::Resign => ClientMessage::Resign { game },
            Action::Claim => ClientMessage::Claim { game },
            Action::BotNow => ClientMessage::AddBot { game, level },
            Action::Hint => {
                table.hint = None;
                ClientMessage::Hint { game }
            }
            Action::Offer(what) if theirs == Some(what) => ClientMessage::Accept { game, what },
            Action::Offer(what) => {
                table.offered = Some(what);
                ClientMessage::Offer { game, what }
            }
            Action::Accept => match theirs {
                Some(what) => ClientMessage::Accept { game, what },
                None if table.is_over() => return self.act_at_table(Action::Offer(Offer::Rematch)),
                None => return Err("Nothing is on offer.".into()),
            },
            Action::Decline => {
                let what = theirs.or(table.offer_by(mine)).ok_or("Nothing is on offer.")?;
                table.offered.take_if(|offered| *offered == what);
                ClientMessage::Decline { game, what }
            }
            _ => return Err("You are not waiting for a quick match.".into()),
        };
        self.send_now(message).inspect_err(|_| {
            if let Some(table) = self.table_mut() {
                table.offered = None;
            }
        })
    }

    fn make_move(&mut self, cell: Cell) -> Result<(), Refused> {
        let now = self.now;
        let table = self.table_mut().ok_or(NO_GAME)?;
        check_move(table, cell)?;
        (table.pending, table.played, table.hint) = (Some(cell), Some(now), None);
        self.send_pending();
        Ok(())
    }

    pub(super) fn send_pending(&mut self) {
        let Some((table, cell)) = self.table().and_then(|table| Some((table, table.pending?)))
        else {
            return;
        };
        let (game, ply) = (&table.game, table.position.moves().len() as u64);
        self.send(ClientMessage::Move {
            game: game.game,
            ply,
            cell: cell.0.into(),
            seq: Some(game.seq),
        });
    }
}

/// Saves a round trip for a move that the server would refuse.
pub(super) fn check_move(table: &Table, cell: Cell) -> Result<(), Refused> {
    if table.is_over() {
        Err("The game is over.".into())
    } else if table.is_waiting() {
        Err("The game has not begun.".into())
    } else if !table.is_my_turn() {
        Err("It is not your turn.".into())
    } else {
        table.position.check(cell).map_err(|why| why.to_string())
    }
}
