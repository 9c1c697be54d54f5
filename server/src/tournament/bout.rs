//! What a tournament keeps of one of its games.

use noughts_protocol::{GameId, PlayerId, Reason, TournamentGame, TournamentId};
use noughts_rules::{ByMark, Mark};

use crate::game::{Fixture, Game};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bout {
    pub tournament: TournamentId,
    /// From 0, in the order of pairing.
    pub number: usize,
    pub game: GameId,
    /// As they were paired, so X is who began, whatever an opening made of their marks.
    pub players: ByMark<PlayerId>,
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Outcome {
    pub winner: Option<Mark>,
    pub reason: Reason,
}

impl Bout {
    pub(crate) fn of(game: &Game) -> Option<Bout> {
        let Fixture { tournament, number } = game.fixture?;
        let first = game.first_seat();
        let players =
            ByMark { x: game.seats[first].as_ref()?.id, o: game.seats[first.other()].as_ref()?.id };
        let as_paired = |seat| if seat == first { Mark::X } else { Mark::O };
        let outcome = game
            .ending
            .map(|ending| Outcome { winner: ending.winner.map(as_paired), reason: ending.reason });
        Some(Bout { tournament, number: number as usize, game: game.id, players, outcome })
    }

    /// The bout, if this state of its game starts or ends it.
    pub(crate) fn changed_by(game: &Game) -> Option<Bout> {
        Bout::of(game).filter(|_| game.seq == 1 || game.has_just_ended())
    }

    /// Absent unless it has a result.
    pub(crate) fn view(&self) -> Option<TournamentGame> {
        let Outcome { winner, reason } = self.outcome.filter(|outcome| outcome.counts())?;
        Some(TournamentGame::new(self.game, self.players.x, self.players.o, winner, reason))
    }
}

impl Outcome {
    pub(super) fn counts(self) -> bool {
        self.reason != Reason::Aborted
    }

    pub(super) fn points(self, mark: Mark) -> u32 {
        self.winner.map_or(self.counts().into(), |winner| if winner == mark { 2 } else { 0 })
    }
}
