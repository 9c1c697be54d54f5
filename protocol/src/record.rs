//! From a game on the wire to a game record, and back.

use noughts_rules::{ByMark, Ending, IllegalMove, Position, Reason, Record};

use crate::{Board, Game, GameResult, Replay};

impl Game {
    /// The game as a record, to save or draw. It fails only on moves that no honest server sends.
    pub fn record(&self) -> Result<Record, IllegalMove> {
        let mut record = Record::new(Position::from_moves(self.board.variant, &self.board.moves)?);
        record.names = ByMark::from_fn(|mark| self.seat(mark).map(|seat| seat.name.to_string()));
        let result = self.board.result.as_ref();
        record.ending =
            result.map(|result| Ending { winner: result.winner, reason: Some(result.reason) });
        record.opened = self.opened;
        Ok(record)
    }
}

impl From<&Record> for Replay {
    fn from(record: &Record) -> Replay {
        let mut board = Board::from(&record.position);
        if let Some(Ending { winner, reason }) = record.ending {
            let nearest = if winner.is_some() { Reason::Resigned } else { Reason::Agreed };
            board.result.get_or_insert(GameResult::new(winner, reason.unwrap_or(nearest)));
            board.turn = None;
        }
        Replay {
            board,
            x: record.names.x.clone(),
            o: record.names.o.clone(),
            result_text: record.result_text(),
            unexplained: record.ending.is_some_and(|ending| ending.reason.is_none()),
            opened: record.opened,
            unjudged: record.unjudged.map(Into::into),
            games: Vec::new(),
        }
    }
}
