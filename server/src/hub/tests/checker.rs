//! The promises, checked against everything that any client is shown.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use noughts_protocol::{
    ClientMessage, Game, GameId, PlayerId, Reason, Ref, Request, ServerMessage, Status, Token,
};
use noughts_rules::Mark;

use crate::account::hash_token;
use crate::base::time::Time;
use crate::hub::SocketId;
use crate::store::simulated::SimulatedStore;
use crate::store::{Key, Loaded};

#[derive(Default)]
pub(super) struct Checker {
    /// Every state shown of each game, by `seq`.
    games: BTreeMap<GameId, BTreeMap<u64, Game>>,
    /// The unfinished game in which each player was last shown.
    seats: BTreeMap<PlayerId, GameId>,
    tokens: BTreeMap<PlayerId, Token>,
    welcomed: BTreeMap<SocketId, PlayerId>,
    /// Those who asked to be deleted.
    forgotten: Vec<PlayerId>,
    unanswered: BTreeMap<SocketId, VecDeque<Ref>>,
    last_outage: Time,
    /// The current turn of each timed game: its ply, when it was first shown, and the time then left.
    turns: BTreeMap<GameId, (usize, Time, Duration)>,
}

impl Checker {
    pub(super) fn games_shown(&self) -> usize {
        self.games
            .values()
            .filter(|states| states.values().any(|game| game.status == Status::Playing))
            .count()
    }

    pub(super) fn reasons(&self) -> impl Iterator<Item = Reason> {
        self.games
            .values()
            .filter_map(|states| Some(states.last_key_value()?.1.board.result.as_ref()?.reason))
    }

    /// A flag that fell before the outage may be shown only after it, so it is judged now.
    pub(super) fn outage_ended(&mut self, now: Time, store: &mut SimulatedStore) {
        for id in Vec::from_iter(self.turns.keys().copied()) {
            if let Some(ended) = store.game(id).filter(|game| game.is_over()) {
                self.check_clock(&ended.view(None, None), now);
                self.turns.remove(&id);
            }
        }
        self.last_outage = now;
    }

    pub(super) fn asked(&mut self, socket: SocketId, request: &Request) {
        if request.message == Ok(ClientMessage::Forget) {
            self.forgotten.extend(self.welcomed.get(&socket));
        }
        self.unanswered.entry(socket).or_default().extend(request.reference.clone());
    }

    pub(super) fn sent(&mut self, socket: SocketId, message: &ServerMessage) {
        if let ServerMessage::Welcome { player, .. } = message {
            self.welcomed.insert(socket, player.id);
        }
        if let ServerMessage::Ok { reference }
        | ServerMessage::Error { reference: Some(reference), .. } = message
        {
            let oldest = self.unanswered.entry(socket).or_default().pop_front();
            assert_eq!(oldest.as_ref(), Some(reference), "each request is answered once, in order");
        }
    }

    pub(super) fn assert_all_answered(&self, socket: SocketId) {
        assert!(
            self.unanswered.get(&socket).is_none_or(VecDeque::is_empty),
            "a request was never answered"
        );
    }

    pub(super) fn shown(&mut self, message: &ServerMessage, now: Time, store: &mut SimulatedStore) {
        match message {
            ServerMessage::Welcome { player, token, .. } => {
                self.tokens.insert(player.id, token.clone());
                self.assert_token_kept(player.id, store);
            }
            ServerMessage::Game(game) => self.game_shown(game, now, store),
            _ => {}
        }
    }

    fn game_shown(&mut self, shown: &Game, now: Time, store: &mut SimulatedStore) {
        let game = lasting(shown.clone());
        let states = self.games.entry(game.game).or_default();
        if let Some(earlier) = states.get(&game.seq) {
            return assert_eq!(*earlier, game, "a shown state was contradicted");
        }
        let stored = match store.game(game.game) {
            Some(stored) if stored.seq >= game.seq => stored,
            stored => panic!("{game:?} was shown before it was stored; the store has {stored:?}"),
        };
        if stored.seq == game.seq {
            assert_eq!(
                lasting(stored.view(None, None)),
                game,
                "what was shown is not what was stored"
            );
        }
        states
            .range(..game.seq)
            .next_back()
            .into_iter()
            .for_each(|(_, earlier)| assert_follows(earlier, &game));
        states
            .range(game.seq..)
            .next()
            .into_iter()
            .for_each(|(_, later)| assert_follows(&game, later));
        states.insert(game.seq, game);

        assert_ne!(
            stored.person(Mark::X).ok_or(0),
            stored.person(Mark::O).ok_or(1),
            "one player has both seats"
        );
        for person in stored.people().filter(|_| !stored.is_over()) {
            let other = self.seats.insert(person, stored.id).filter(|&other| other != stored.id);
            let other = other.and_then(|other| store.game(other));
            assert!(
                other.is_none_or(|other| other.is_over() || other.mark_of(person).is_none()),
                "one player has two games"
            );
        }
        self.check_clock(shown, now);
    }

    /// A flag falls only after the whole of the time left has passed with the server up.
    pub(super) fn check_clock(&mut self, game: &Game, now: Time) {
        let (ply, Some(clock)) = (game.board.moves.len(), game.clock) else { return };
        let turn = self.turns.get(&game.game).filter(|(at, ..)| *at == ply);
        if game.board.result.as_ref().is_some_and(|result| result.reason == Reason::Timeout) {
            let had = |&(_, began, left): &(usize, Time, Duration)| {
                now >= began.max(self.last_outage) + left
            };
            assert!(turn.is_none_or(had), "{game:?} was lost on time with time left");
        } else if turn.is_none() && game.status != Status::Over {
            let left = Duration::from_millis(clock.left_ms(Mark::at_ply(ply)).into());
            self.turns.insert(game.game, (ply, now, left));
        }
    }

    fn assert_token_kept(&self, player: PlayerId, store: &mut SimulatedStore) -> Option<u32> {
        let Some(Loaded::Player(stored)) = store.database().load(Key::Player(player)).unwrap()
        else {
            assert!(self.forgotten.contains(&player), "a token was shown and is not stored");
            return None;
        };
        assert_eq!(stored.account.identity.token_hash, hash_token(&self.tokens[&player]));
        Some(stored.account.standings.iter().map(|standing| standing.rating.games).sum())
    }

    pub(super) fn assert_everything_kept(&self, store: &mut SimulatedStore) {
        let mut rated: BTreeMap<PlayerId, u32> = BTreeMap::new();
        for stored in store.database().all_games() {
            assert!(stored.is_over(), "a game never ended");
            let counts = stored.is_rated() && !stored.is_aborted();
            stored
                .people()
                .for_each(|person| *rated.entry(person).or_default() += u32::from(counts));
        }
        for (&id, states) in &self.games {
            let stored = lasting(store.game(id).expect("a shown game was lost").view(None, None));
            let (_, last) = states.last_key_value().unwrap();
            if *last != stored {
                assert_follows(last, &stored);
            }
        }
        for &player in self.tokens.keys() {
            let counted = self.assert_token_kept(player, store);
            assert!(
                counted.is_none_or(|counted| counted == rated.get(&player).copied().unwrap_or(0)),
                "a rating changed other than once a game"
            );
        }
    }
}

/// The state without what may differ at one `seq`, and without what deleting a player takes away.
fn lasting(mut game: Game) -> Game {
    game.offers.rematch = None;
    game.clock = game.clock.filter(|_| game.status == Status::Over);
    for seat in game.x.iter_mut().chain(&mut game.o) {
        (seat.name, seat.rating, seat.provisional, seat.rating_change) =
            ("-".parse().unwrap(), None, false, None);
    }
    game
}

fn assert_follows(earlier: &Game, later: &Game) {
    assert!(earlier.seq < later.seq, "a shown state was lost");
    let (before, after) = (&earlier.board.moves, &later.board.moves);
    let against_bot = earlier.x.iter().chain(&earlier.o).any(|seat| seat.bot.is_some());
    let may_take_back = !later.rated
        && (later.seq > earlier.seq + 1 || against_bot || earlier.offers.takeback.is_some());
    assert!(after.starts_with(before) || may_take_back, "a shown move was lost");
    if earlier.status == Status::Over {
        assert_eq!(earlier.board, later.board, "a result changed");
    }
    for mark in Mark::BOTH {
        if let Some(seat) = earlier.seat(mark) {
            assert!(
                later.seat(mark).is_some_and(|now| now.id == seat.id || now.bot.is_some()),
                "a seat changed hands"
            );
        }
    }
}
