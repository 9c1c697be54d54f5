//! What a new state of a game means.

use noughts_protocol::{PlayerId, Status};

use super::Game;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// It waits for an opponent.
    Opened,
    /// It still waits, and someone in it has a new name.
    Renamed,
    Started,
    /// A move was made, or a choice in the opening.
    Moved,
    TakenBack,
    /// An offer was made, declined or withdrawn.
    Offered,
    /// The bot has taken this player's seat.
    BotTookOver(PlayerId),
    Ended,
    /// A finished game points at its rematch, or its proposal has changed.
    Continued,
    /// Nothing has happened: the state was read from the store.
    Found,
}

impl Change {
    /// Only states are stored, so this is how every node comes to the same name for a change.
    pub(crate) fn between(held: Option<&Game>, new: &Game) -> Change {
        let in_play = held.filter(|held| held.status() == Status::Playing);
        match (new.status(), in_play) {
            (Status::Waiting, _) if new.seq == 1 => Change::Opened,
            (Status::Waiting, _) => Change::Renamed,
            (Status::Over, None) if !new.has_just_ended() => Change::Continued,
            (Status::Over, _) => Change::Ended,
            (Status::Playing, None) => new
                .displaced
                .map_or(Change::Started, |displaced| Change::BotTookOver(displaced.player)),
            (Status::Playing, Some(held)) => match new.displaced {
                Some(displaced) if held.displaced.is_none() => {
                    Change::BotTookOver(displaced.player)
                }
                _ if held.takeback_seq != new.takeback_seq => Change::TakenBack,
                _ if held.ply() != new.ply() || held.swap != new.swap => Change::Moved,
                _ => Change::Offered,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use noughts_protocol::{GameId, Offer};
    use noughts_rules::{ByMark, Level, Mark};

    use super::*;
    use crate::game::Sitter;
    use crate::game::testing::*;

    #[test]
    fn each_step_of_a_game_has_its_name() {
        let (opened, started) = (waiting(1, friendly(None)), playing(1, friendly(None), &[]));
        let moved = after(&started, 4);
        let asked = moved.offer(Mark::X, Offer::Takeback, INSTANT).unwrap().unwrap();
        let undone = asked.accept(Mark::O, Offer::Takeback, INSTANT).unwrap();
        let taken = undone.seat(Sitter::bot(Level::Easy, 0.0), Some(Mark::O), INSTANT.now).unwrap();
        let ended = taken.abort(INSTANT);
        let sitters = ByMark { x: Some(sitter(ADA)), o: Some(sitter(BOB)) };
        let [continued, rematch] =
            ended.rematch(GameId::from_bits(2), ended.terms, sitters, INSTANT.now);

        let states = [&opened, &started, &moved, &asked, &undone, &taken, &ended, &continued];
        let changes = states.windows(2).map(|pair| Change::between(Some(pair[0]), pair[1]));
        use Change::*;
        let expected = [Started, Moved, Offered, TakenBack, BotTookOver(BOB), Ended, Continued];
        assert_eq!(Vec::from_iter(changes), expected);
        let renamed = opened.renamed(ADA, &"Lovelace".parse().unwrap()).unwrap();
        assert_eq!(Change::between(Some(&opened), &renamed), Renamed);
        let unheld =
            [&opened, &rematch, &taken, &ended, &continued].map(|new| Change::between(None, new));
        assert_eq!(unheld, [Opened, Started, BotTookOver(BOB), Ended, Continued]);
    }
}
