//! The promises about what is shown and kept, checked against everything that any client is sent.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use noughts_protocol::{
    ClientMessage, Feature, Features, Game, GameId, PlayerId, Reason, Ref, Request, ServerMessage,
    Status, Token,
};
use noughts_rules::Mark;

use super::promise::{Judge, Promise::*};
use crate::base::time::Time;
use crate::game::{self, Vocabulary};
use crate::hub::SocketId;
use crate::store::simulated::SimulatedStore;
use crate::store::{Key, Loaded};

pub(super) struct Checker {
    judge: Judge,
    vocabulary: Vocabulary,
    /// Every state shown of each game, by `seq`, with how many of any game were shown before it.
    games: BTreeMap<GameId, BTreeMap<u64, (Game, usize)>>,
    states_shown: usize,
    /// The games in which each player has been shown, until they are found to be over.
    seats: BTreeMap<PlayerId, BTreeSet<GameId>>,
    /// Those who have had a socket with the feature `games`.
    have_several: BTreeSet<PlayerId>,
    tokens: BTreeMap<PlayerId, Token>,
    /// Those who asked to be deleted.
    forgotten: Vec<PlayerId>,
    sockets: BTreeMap<SocketId, Socket>,
}

#[derive(Default)]
struct Socket {
    player: Option<PlayerId>,
    features: Features,
    unanswered: VecDeque<Ref>,
    seqs: BTreeMap<GameId, u64>,
    /// How many states had been shown when it first said hello.
    said_hello_after: Option<usize>,
    may_be_behind: bool,
    has_watched: bool,
    /// The game that its `welcome` named, until that state has come.
    resumes: Option<GameId>,
}

impl Checker {
    pub(super) fn new(judge: Judge, vocabulary: Vocabulary) -> Checker {
        let (games, states_shown, seats, have_several, tokens, forgotten, sockets) =
            Default::default();
        Checker {
            judge,
            vocabulary,
            games,
            states_shown,
            seats,
            have_several,
            tokens,
            forgotten,
            sockets,
        }
    }

    pub(super) fn games_shown(&self) -> usize {
        let began = |(game, _): &(Game, usize)| game.status == Status::Playing;
        self.games.values().filter(|states| states.values().any(began)).count()
    }

    pub(super) fn reasons(&self) -> impl Iterator<Item = Reason> {
        let last = self.games.values().filter_map(|states| states.values().next_back());
        last.filter_map(|(game, _)| Some(game.board.result.as_ref()?.reason))
    }

    pub(super) fn player_on(&self, socket: SocketId) -> Option<PlayerId> {
        self.sockets.get(&socket)?.player
    }

    pub(super) fn asked(&mut self, id: SocketId, request: &Request) {
        let socket = self.sockets.entry(id).or_default();
        if let (Ok(ClientMessage::Hello { features, .. }), None) = (&request.message, socket.player)
        {
            socket.features = *features;
            socket.said_hello_after.get_or_insert(self.states_shown);
        }
        socket.has_watched |= matches!(request.message, Ok(ClientMessage::Watch { .. }));
        if request.message == Ok(ClientMessage::Forget) {
            self.forgotten.extend(socket.player);
        }
        socket.unanswered.extend(request.reference.clone());
    }

    /// A node that has lost the store answers from what it holds, and a closed socket is shown nothing.
    pub(super) fn is_cut_off(&mut self, socket: SocketId) {
        self.sockets.entry(socket).or_default().may_be_behind = true;
    }

    pub(super) fn sent(&mut self, id: SocketId, message: &ServerMessage) {
        let (judge, socket) = (self.judge, self.sockets.entry(id).or_default());
        let addressee = self.vocabulary.of(socket.features);
        if let Some(reference) = answered(message) {
            let oldest = socket.unanswered.pop_front();
            judge.require(
                AnswersComeInOrder,
                oldest.as_ref() == Some(reference),
                &(message, &oldest),
            );
        } else if let ServerMessage::Welcome { player, game, games, .. } = message {
            let has_games = socket.features.has(Feature::Games);
            judge.require(OlderClientsKeepOneGame, games.is_some() == has_games, message);
            self.have_several.extend(has_games.then_some(player.id));
            (socket.player, socket.resumes) = (Some(player.id), *game);
        } else if let ServerMessage::Lobby(lobby) = message {
            let games = lobby.open.iter().chain(&lobby.live).map(|game| game.variant);
            let mut variants = games.chain(lobby.seeks.iter().map(|seek| seek.variant));
            judge.require(
                NoUnknownWords,
                variants.all(|variant| addressee.knows_variant(variant)),
                lobby,
            );
        } else if let ServerMessage::Game(game) = message {
            judge.require(NoUnknownWords, addressee.knows_state(game), game);
            let may_see_slow = socket.features.has(Feature::Games) || socket.has_watched;
            judge.require(OlderClientsKeepOneGame, game.days.is_none() || may_see_slow, game);
            let before = socket.seqs.insert(game.game, game.seq);
            judge.require(NoSocketGoesBack, before.is_none_or(|seq| seq <= game.seq), game);
            if socket.resumes.take() == Some(game.game) && !socket.may_be_behind {
                let newer = self.games[&game.game].range(game.seq + 1..);
                let missed = newer.map(|(_, (_, at))| *at).min();
                judge.require(
                    NoOlderWorldAfterHello,
                    missed.is_none() || missed >= socket.said_hello_after,
                    game,
                );
            }
        }
    }

    pub(super) fn require_all_answered(&self, id: SocketId) {
        let unanswered = self.sockets.get(&id).and_then(|socket| socket.unanswered.front());
        self.judge.require(EveryRequestIsAnswered, unanswered.is_none(), &unanswered);
    }

    pub(super) fn shown(&mut self, message: &ServerMessage, store: &mut SimulatedStore) {
        if let ServerMessage::Welcome { player, token, .. } = message {
            self.tokens.insert(player.id, token.clone());
            self.require_token_kept(player.id, store);
        } else if let ServerMessage::Game(game) = message {
            self.game_shown(lasting((**game).clone()), store);
        }
    }

    fn game_shown(&mut self, game: Game, store: &mut SimulatedStore) {
        let (judge, states) = (self.judge, self.games.entry(game.game).or_default());
        if let Some((earlier, _)) = states.get(&game.seq) {
            return judge.require(NoStateIsContradicted, *earlier == game, &(earlier, &game));
        }
        let stored = store.game(game.game).filter(|stored| stored.seq >= game.seq);
        judge.require(StoredBeforeShown, stored.is_some(), &game);
        let same = stored.as_ref().filter(|stored| stored.seq == game.seq);
        judge.require(
            ShownAsStored,
            same.is_none_or(|same| lasting(same.view(None, Time::ZERO)) == game),
            &game,
        );
        if let Some((_, (earlier, _))) = states.range(..game.seq).next_back() {
            require_follows(judge, earlier, &game);
        }
        if let Some((_, (later, _))) = states.range(game.seq..).next() {
            require_follows(judge, &game, later);
        }
        states.insert(game.seq, (game, self.states_shown));
        self.states_shown += 1;

        let Some(stored) = stored else { return };
        let [x, o] = Mark::BOTH.map(|mark| stored.person(mark));
        judge.require(OneSeatAPlayer, x.is_none() || x != o, &stored);
        for person in stored.people().filter(|_| !stored.is_over()) {
            let seats = self.seats.entry(person).or_default();
            seats.insert(stored.id);
            let mut own = Vec::from_iter(seats.iter().filter_map(|&id| store.game(id)));
            own.retain(|game| !game.is_over() && game.mark_of(person).is_some());
            *seats = own.iter().map(|game| game.id).collect();
            judge.require(
                OneGameAPlayer,
                own.len() == 1 || self.have_several.contains(&person),
                &own,
            );
            let count = |is_kind: fn(&&game::Game) -> bool| own.iter().filter(is_kind).count();
            let most = count(|game| game.terms.quick)
                .max(count(|game| game.bot().is_some() && game.fixture.is_none()));
            judge.require(OneOfEachKind, most <= 1, &own);
            let tournaments =
                Vec::from_iter(own.iter().filter_map(|game| Some(game.fixture?.tournament)));
            let has_one_each = BTreeSet::from_iter(&tournaments).len() == tournaments.len();
            judge.require(EachPairingIsMadeOnce, has_one_each, &own);
        }
    }

    /// Gives how many rated games the store has counted for the player, unless they were deleted.
    fn require_token_kept(&self, player: PlayerId, store: &mut SimulatedStore) -> Option<u32> {
        let Some(Loaded::Player(stored)) = store.database().load(Key::Player(player)).unwrap()
        else {
            self.judge.require(TokensAreKept, self.forgotten.contains(&player), &player);
            return None;
        };
        let is_same =
            stored.account.identity.is_proved_by(&self.tokens[&player], &Default::default());
        self.judge.require(TokensAreKept, is_same, &player);
        Some(stored.account.standings.iter().map(|standing| standing.rating.games).sum())
    }

    pub(super) fn require_everything_kept(&self, store: &mut SimulatedStore) {
        let (judge, mut rated) = (self.judge, BTreeMap::<PlayerId, u32>::new());
        let mut met = BTreeMap::<[PlayerId; 2], u32>::new();
        for stored in store.database().all_games() {
            judge.require(GamesEnd, stored.is_over(), &stored);
            if let (Some(x), Some(o), false) =
                (stored.person(Mark::X), stored.person(Mark::O), stored.is_aborted())
            {
                [[x, o], [o, x]].into_iter().for_each(|pair| *met.entry(pair).or_default() += 1);
            }
            // A deleted player's seat no longer says.
            let counts = stored
                .seats
                .x
                .iter()
                .chain(&stored.seats.o)
                .any(|seat| seat.rating_change.is_some());
            judge.require(
                RatedOnceAGame,
                counts
                    || !stored.is_rated()
                    || stored.is_aborted()
                    || stored.ply() < 5
                    || stored.people().all(|person| self.forgotten.contains(&person)),
                &stored,
            );
            stored
                .people()
                .for_each(|person| *rated.entry(person).or_default() += u32::from(counts));
        }
        for ([one, other], games) in
            met.into_iter().filter(|(pair, _)| !pair.iter().any(|id| self.forgotten.contains(id)))
        {
            let tallies = store.database().versus(one, other, true).unwrap();
            let counted: u32 =
                tallies.iter().map(|(_, tally)| tally.wins + tally.draws + tally.losses).sum();
            judge.require(RecordsAddUp, counted == games, &(one, other, counted, games));
        }
        for (&id, states) in &self.games {
            let (last, _) = states.values().next_back().unwrap();
            let stored = store.game(id).filter(|stored| stored.seq >= last.seq);
            judge.require(GamesAreKept, stored.is_some(), last);
            stored.iter().for_each(|stored| {
                require_follows(judge, last, &lasting(stored.view(None, Time::ZERO)))
            });
        }
        for &player in self.tokens.keys() {
            let (counted, played) = (self.require_token_kept(player, store), rated.get(&player));
            let is_right = counted.is_none_or(|counted| counted == *played.unwrap_or(&0));
            judge.require(RatedOnceAGame, is_right, &(player, counted, played));
        }
    }
}

pub(super) fn answered(message: &ServerMessage) -> Option<&Ref> {
    let (ServerMessage::Ok { reference } | ServerMessage::Error { reference: Some(reference), .. }) =
        message
    else {
        return None;
    };
    Some(reference)
}

/// The state without what may differ at one `seq`, and without what deleting a player takes away.
fn lasting(mut game: Game) -> Game {
    (game.offers.rematch, game.claimable_in_ms, game.due_in_ms, game.proposal) = Default::default();
    game.forfeit_in_ms = None;
    game.clock = game.clock.filter(|_| game.status == Status::Over);
    for seat in game.x.iter_mut().chain(&mut game.o) {
        seat.tag = None;
        (seat.name, seat.rating, seat.provisional, seat.rating_change) =
            ("-".parse().unwrap(), None, false, None);
    }
    game
}

fn require_follows(judge: Judge, earlier: &Game, later: &Game) {
    let both = &(earlier, later);
    let against_bot = earlier.x.iter().chain(&earlier.o).any(|seat| seat.bot.is_some());
    let may_take_back = !later.rated
        && (later.seq > earlier.seq + 1 || against_bot || earlier.offers.takeback.is_some());
    judge.require(
        MovesStand,
        later.board.moves.starts_with(&earlier.board.moves) || may_take_back,
        both,
    );
    judge.require(
        ResultsStand,
        earlier.status != Status::Over || earlier.board == later.board,
        both,
    );
    for mark in Mark::BOTH {
        let Some(seat) = earlier.seat(mark) else { continue };
        let is_kept = later.seat(mark).is_some_and(|now| now.id == seat.id || now.bot.is_some());
        judge.require(SeatsStand, is_kept, both);
    }
}
