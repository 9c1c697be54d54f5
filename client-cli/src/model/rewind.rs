//! A spectator's look at an earlier board of the game on the table, which goes on meanwhile.

use noughts_protocol::GameId;

use super::event::Refused;
use super::role::Role;
use super::table::Table;

/// The game, and how many of its moves are shown.
#[derive(Default)]
pub(super) struct Rewind(Option<(GameId, usize)>);

impl Rewind {
    pub(super) fn ply(&self) -> Option<usize> {
        self.0.map(|(_, ply)| ply)
    }

    /// No `ply`, like that of the latest move, is the live board.
    pub(super) fn go_to(
        &mut self,
        ply: Option<usize>,
        table: Option<&Table>,
    ) -> Result<(), Refused> {
        let table = table.filter(|table| table.role() == Role::Watcher);
        let table = table.ok_or("You are not watching a game.")?;
        if !table.board().can_rewind() {
            table.board().position_to("step through it")?;
        }
        self.0 = ply.map(|ply| (table.game().game, ply));
        Ok(())
    }

    /// Goes back to live with another game, or once there is no later move.
    pub(super) fn follow(&mut self, table: Option<&Table>) {
        let latest = table.map(|table| (table.game().game, table.board().moves().len()));
        self.0.take_if(|(game, ply)| latest.is_none_or(|(id, moves)| id != *game || moves <= *ply));
    }
}
