//! Which unfinished games the player has, and what each state means for that set.

use noughts_protocol::GameId;

use super::cue::{Change, Cue, Cues, State};
use super::facts::Facts;
use super::recent::Recent;
use crate::wire::Game;

/// The most unfinished games that a server lets a player have, and so the most awaited.
const MAX_GAMES: usize = 64;

#[derive(Default)]
pub(super) struct Games {
    /// The latest to be heard of comes last.
    unfinished: Recent<Held>,
    /// Games whose late states must not bring them back.
    ended: Recent<GameId>,
    /// Those that `welcome` named and whose states have yet to come, and the states that have.
    awaited: Vec<GameId>,
    gathered: Vec<State>,
}

struct Held {
    game: GameId,
    seq: u64,
    waiting: bool,
}

impl Games {
    pub(super) fn has(&self, game: GameId) -> bool {
        self.unfinished.iter().any(|held| held.game == game)
    }

    pub(super) fn awaits(&self, game: GameId) -> bool {
        self.awaited.contains(&game)
    }

    pub(super) fn is_settled(&self) -> bool {
        self.awaited.is_empty()
    }

    /// The server has named all the unfinished games, and their states follow.
    pub(super) fn expect(&mut self, mut named: Vec<GameId>, out: &mut Cues) {
        named.truncate(MAX_GAMES);
        while self.unfinished.take(|game| !named.contains(&game.game)).is_some() {}
        // A server that was restored from a backup may have one in play again.
        while self.ended.take(|id| named.contains(id)).is_some() {}
        (self.awaited, self.gathered) = (named, Vec::new());
        self.report_if_caught_up(out);
    }

    /// Takes in any game's state. An awaited one is kept back until all of those have come.
    pub(super) fn receive(
        &mut self,
        game: Box<Game>,
        facts: Facts,
        out: &mut Cues,
    ) -> Option<State> {
        let awaited = self.awaited.extract_if(.., |id| *id == game.game).count() > 0;
        let change = self.file(&game, facts.is_party_to(&game), awaited);
        if !awaited {
            return Some(State { game, change });
        }
        self.gathered.push(State { game, change });
        self.report_if_caught_up(out);
        None
    }

    pub(super) fn cancelled(&mut self, game: Option<GameId>) {
        self.unfinished.take(|held| Some(held.game) == game);
    }

    fn file(&mut self, game: &Game, mine: bool, awaited: bool) -> Change {
        let is_newer = |held: &Held| held.game == game.game && held.seq > game.seq;
        let outdated = !game.is_over() && self.ended.contains(&game.game);
        if !awaited && (outdated || self.unfinished.iter().any(is_newer)) {
            return Change::Familiar;
        }
        let before = self.unfinished.take(|held| held.game == game.game);
        if mine && !game.is_over() {
            self.unfinished.push(Held {
                game: game.game,
                seq: game.seq,
                waiting: game.is_waiting(),
            });
        } else if before.is_some() {
            self.ended.push(game.game);
        }
        match before {
            None => Change::New,
            Some(before) if before.waiting && game.is_playing() => Change::Begun,
            Some(before) if before.seq == game.seq => Change::Repeated,
            Some(_) => Change::Familiar,
        }
    }

    fn report_if_caught_up(&mut self, out: &mut Cues) {
        if self.awaited.is_empty() {
            out.push(Cue::CaughtUp(std::mem::take(&mut self.gathered)));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::samples::{classic, facts, id, read};

    fn change(games: &mut Games, state: Value) -> Option<Change> {
        games.receive(read(state), facts(), &mut Cues::default()).map(|state| state.change)
    }

    fn held(games: &Games) -> Vec<(GameId, u64)> {
        games.unfinished.iter().rev().map(|held| (held.game, held.seq - 1)).collect()
    }

    #[test]
    fn a_game_is_held_from_its_first_state_to_its_last_and_never_goes_back() {
        let games = &mut Games::default();
        let waiting = json!({"seq": 0, "status": "waiting", "o": null});
        assert_eq!(change(games, classic(1, "", waiting)), Some(Change::New));
        assert_eq!(change(games, classic(1, "a1 a2", json!({}))), Some(Change::Begun));
        assert_eq!(change(games, classic(1, "a1", json!({}))), Some(Change::Familiar));
        assert_eq!(held(games), [(id(1), 2)]);
        change(games, classic(1, "a1 a2 b1 b2 c1", json!({})));
        assert_eq!(change(games, classic(1, "a1 a2 b1", json!({}))), Some(Change::Familiar));
        assert_eq!(held(games), []);
    }

    #[test]
    fn a_welcome_names_the_whole_set_and_its_states_are_reported_together() {
        let (games, out) = (&mut Games::default(), &mut Cues::default());
        change(games, classic(1, "", json!({})));
        games.expect(vec![id(2), id(3)], out);
        assert_eq!(games.receive(read(classic(3, "a1", json!({}))), facts(), out), None);
        assert_eq!((out.take(), games.is_settled()), (vec![], false));
        games.receive(read(classic(2, "", json!({}))), facts(), out);
        assert!(matches!(&out.take()[..], [Cue::CaughtUp(states)] if states.len() == 2));
        assert_eq!(held(games), [(id(2), 0), (id(3), 1)]);
    }

    #[test]
    fn a_game_that_a_welcome_names_is_in_play_though_it_was_seen_to_end() {
        let games = &mut Games::default();
        change(games, classic(1, "a1", json!({})));
        change(games, classic(1, "a1 a2 b1 b2 c1", json!({})));
        games.expect(vec![id(1)], &mut Cues::default());
        change(games, classic(1, "a1", json!({})));
        change(games, classic(1, "a1 a2", json!({})));
        assert_eq!(held(games), [(id(1), 2)]);
    }

    #[test]
    fn someone_elses_game_is_not_held_nor_one_whose_seat_was_lost() {
        let (games, others) = (&mut Games::default(), json!({"x": {"id": id(7), "name": "Cy"}}));
        change(games, classic(1, "", json!({})));
        change(games, classic(2, "", others.clone()));
        assert_eq!(held(games), [(id(1), 0)]);
        change(games, classic(1, "a1", others));
        assert_eq!(held(games), []);
    }
}
