//! Many erratic players on bad links, while nodes crash or freeze and the store fails or hangs.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use noughts_protocol::{
    ErrorCode, Game, GameId, Invite, PlayerId, Reason, ServerMessage, Status, TournamentId,
};
use noughts_rules::{Position, VariantKind};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use serde_json::{Value, json};

use super::promise::{Judge, Promise};
use super::sabotage;
use super::world::World;
use crate::game::Vocabulary;
use crate::hub::rare::{REACHED, Rare};
use crate::hub::{Hub, Settings, SocketId};
use crate::store::simulated::Fault;
use crate::store::{Key, NodeId};

const PLAYERS: usize = 12;
/// Some players have two clients.
const CLIENTS: usize = 16;
/// This client makes no move in a tournament.
const SLEEPER: usize = 7;
const STEPS: usize = 20_000;

#[derive(Default)]
struct Client {
    socket: Option<SocketId>,
    player: Option<PlayerId>,
    game: Option<Box<Game>>,
    /// With the feature `games`: the unfinished ones, any of which it may turn to.
    games: Option<BTreeMap<GameId, Box<Game>>>,
    /// Sent, and still on the way.
    in_flight: VecDeque<String>,
}

struct Simulation {
    world: World,
    clients: Vec<Client>,
    tokens: Vec<Option<String>>,
    invite: Option<Invite>,
    known_game: Option<GameId>,
    known_player: Option<PlayerId>,
    /// The latest that was shown and is not over, with its organiser.
    tournament: Option<(TournamentId, PlayerId)>,
    unnoticed_dead: Vec<NodeId>,
    requests: u64,
}

impl Simulation {
    fn run(seed: u64, nodes: usize, planted: Option<Promise>) -> World {
        let settings = Settings {
            grace: Duration::from_secs(5),
            bot_after: Duration::from_secs(4),
            // Misere stands for a variant that older clients do not know.
            vocabulary: Vocabulary { variants: &[VariantKind::InARow], ..Vocabulary::COMMON },
            ..Settings::default()
        };
        let mut simulation = Simulation {
            world: World::new(seed, nodes, settings, Judge { planted }),
            clients: (0..CLIENTS).map(|_| Client::default()).collect(),
            tokens: vec![None; PLAYERS],
            invite: None,
            known_game: None,
            known_player: None,
            tournament: None,
            unnoticed_dead: Vec::new(),
            requests: 0,
        };
        (0..STEPS).for_each(|_| simulation.step());
        (0..nodes).for_each(|node| simulation.revive(node));
        simulation.notice_deaths();
        simulation.world.finish();
        simulation.world
    }

    fn step(&mut self) {
        let (node, client) = (self.world.any_node(), self.world.rng.random_range(0..CLIENTS));
        match self.world.rng.random_range(0..10_000) {
            0..5475 => self.act(client),
            5475..5480 => self.lock_row(client),
            5480..5485 => self.world.store.loses_bells = true,
            // A bell that is repeated, or rings for nothing.
            5485..5500 => _ = self.world.call(node, Hub::catch_up),
            5500..6000 => self.deliver(client),
            6000..9000 => {
                (0..self.world.nodes.len()).for_each(|node| _ = self.world.step_store(node))
            }
            9000..9440 => while self.world.step_bot(node) {},
            9440..9450 => self.burst(client),
            9450..9470 => self.stand_still(node),
            9470..9472 => self.world.freeze(node),
            9472..9474 => {
                self.world.nodes[node].iter_mut().for_each(|node| node.store_hangs = true)
            }
            9474..9498 => self.world.thaw(node),
            9498..9500 => self.pass(8000),
            9500..9880 => self.pass(100),
            9880..9900 => self.pass(3000),
            9900..9901 => self.pass(200_000),
            9901..9925 => self.drop_link(client),
            9925..9927 => self.unnoticed_dead.extend(self.world.crash(node)),
            9927..9950 => self.revive(node),
            9950..9965 => self.notice_deaths(),
            9965..9968 => self.break_store(),
            9968..9994 => self.world.mend_store(),
            9994..9996 => {
                self.world.unix_ms =
                    self.world.unix_ms + self.world.rng.random_range(0..7_200_000) - 3_600_000
            }
            9996..9997 => self.unnoticed_dead.extend(self.world.node_id(node)),
            _ => self.world.store.database().archive_or_log(),
        }
    }

    fn pass(&mut self, at_most_ms: u64) {
        let span = Duration::from_millis(self.world.rng.random_range(0..at_most_ms));
        self.world.pass(span, false);
    }

    /// Too short for other nodes to take it for dead.
    fn stand_still(&mut self, node: usize) {
        self.world.freeze(node);
        self.pass(1500);
        self.world.thaw(node);
    }

    /// More requests at once than the hub will read.
    fn burst(&mut self, index: usize) {
        (0..12).for_each(|_| self.act(index));
        self.pass(1000);
    }

    fn lock_row(&mut self, index: usize) {
        let Client { game, player, .. } = &self.clients[index];
        let game = game
            .as_ref()
            .map(|game| Key::Game(game.game))
            .filter(|_| self.world.rng.random_bool(0.7));
        game.or(player.map(Key::Player)).into_iter().for_each(|key| self.world.store.lock_row(key));
        // By chance alone, a lock seldom outlasts the patience of a change that waits for it.
        if self.world.nodes.len() > 1 && self.world.rng.random_bool(0.3) {
            self.act(index);
            for _ in 0..12 {
                (0..self.world.nodes.len()).for_each(|node| _ = self.world.step_store(node));
                self.world.pass(Duration::from_secs(1), false);
            }
        }
    }

    fn revive(&mut self, node: usize) {
        if self.world.nodes[node].is_none() {
            self.world.start(node);
        }
    }

    /// Some of those declared dead are alive, and were only slow.
    fn notice_deaths(&mut self) {
        for dead in self.unnoticed_dead.drain(..) {
            self.world.store.declare_dead(dead, self.world.time);
        }
    }

    fn break_store(&mut self) {
        let loses_answer = self.world.nodes.len() > 1 && self.world.rng.random();
        self.world.fault = if loses_answer {
            Fault::LosesAnswer { stored: self.world.rng.random() }
        } else {
            Fault::Fails
        };
    }

    fn drop_link(&mut self, index: usize) {
        self.clients[index].in_flight.clear();
        self.clients[index]
            .socket
            .take()
            .into_iter()
            .for_each(|socket| self.world.disconnect(socket));
    }

    fn deliver(&mut self, index: usize) {
        let client = &mut self.clients[index];
        while let (Some(socket), Some(text)) = (client.socket, client.in_flight.pop_front()) {
            self.world.send(socket, &text);
        }
    }

    fn act(&mut self, index: usize) {
        let Some(socket) =
            self.clients[index].socket.and_then(|socket| self.world.sockets.get_mut(&socket))
        else {
            let node = self.world.any_node();
            let game = self.clients[index].game.take();
            self.clients[index] =
                Client { socket: self.world.connect(node), game, ..Client::default() };
            return;
        };
        std::mem::take(&mut socket.inbox).into_iter().for_each(|message| self.read(index, message));
        // Whoever forfeits in a tournament is paused until they connect again, which chance is slow to bring.
        let is_forfeit = |game: &mut Box<Game>| {
            let reason = game.board.result.as_ref().map(|result| result.reason);
            game.tournament.is_some() && reason == Some(Reason::Abandoned)
        };
        if self.clients[index].game.take_if(is_forfeit).is_some() {
            return self.drop_link(index);
        }
        let Some(mut message) = self.choose(index) else { return };
        self.requests += 1;
        message["ref"] = self.requests.into();
        let copies = if self.world.rng.random_bool(0.05) { 2 } else { 1 };
        self.clients[index].in_flight.extend(std::iter::repeat_n(message.to_string(), copies));
        if self.world.rng.random_bool(0.9) {
            self.deliver(index);
        }
    }

    fn read(&mut self, index: usize, message: ServerMessage) {
        let client = &mut self.clients[index];
        if let ServerMessage::Welcome { player, token, game, games, .. } = message {
            client.games = games.map(|_| BTreeMap::new());
            self.known_player = client.games.as_ref().map(|_| player.id).or(self.known_player);
            client.player = Some(player.id);
            client.game = client.game.take().filter(|held| Some(held.game) == game);
            self.tokens[index % PLAYERS] = Some(token.expose());
        } else if let ServerMessage::Created { invite, .. } = message {
            self.invite = Some(invite);
        } else if let ServerMessage::Tournament(shown) = message {
            let shown_as = (shown.listed.tournament, shown.organiser);
            self.tournament = self.tournament.or(Some(shown_as));
            self.tournament.take_if(|own| *own == shown_as && shown.listed.status == Status::Over);
        } else if let ServerMessage::Error { refusal, .. } = message {
            self.tokens[index % PLAYERS].take_if(|_| refusal.code == ErrorCode::BadToken);
        } else if let ServerMessage::Game(game) = message
            && client.player.is_some_and(|player| {
                game.mark_of(player).is_some()
                    || game.challenged.as_ref().is_some_and(|own| own.id == player)
            })
        {
            if let Some(games) = &mut client.games {
                games.insert(game.game, game.clone());
                games.retain(|_, game| game.status != Status::Over);
            }
            let opponent = game
                .x
                .iter()
                .chain(&game.o)
                .find(|seat| Some(seat.id) != client.player && seat.bot.is_none());
            self.known_player = opponent.map(|seat| seat.id).or(self.known_player);
            self.known_game = Some(game.game);
            client.game = Some(game);
        }
    }

    fn choose(&mut self, index: usize) -> Option<Value> {
        let (client, rng) = (&mut self.clients[index], &mut self.world.rng);
        let Some(player) = client.player else {
            // The first two players have a client of each kind.
            let has_games = [0, 1, 2, 7, 8, 14].contains(&index);
            let features = [(index % 5 < 4).then_some("variants"), has_games.then_some("games")];
            let (token, features) =
                (&self.tokens[index % PLAYERS], Vec::from_iter(features.into_iter().flatten()));
            return Some(
                json!({"type": "hello", "protocol": 1, "token": token, "features": features}),
            );
        };
        if let Some(games) = client.games.as_ref().filter(|_| rng.random_bool(0.3)) {
            client.game = games.values().choose(rng).cloned().or(client.game.take());
        }
        let id = client.game.as_ref().map(|game| game.game).or(self.known_game);
        let what = ["draw", "takeback", "rematch"].choose(rng);
        let variant = ["classic", "classic", "classic", "misere", "3x4x3"].choose(rng);
        let clock = rng.random_bool(0.3).then(|| json!({"initial_ms": 2000, "increment_ms": 100}));
        let level = ["easy", "adaptive"].choose(rng);
        let game = client.game.as_deref();
        if client.games.is_some() && rng.random_bool(0.1) {
            return Some(about_a_tournament(self.tournament, player, self.known_player, id, rng));
        }
        if client.games.is_some() && rng.random_bool(0.15) {
            let (days, best_of) =
                (rng.random_bool(0.4).then_some(1), rng.random_bool(0.3).then_some(3));
            let (opponent, rated) =
                (self.known_player.filter(|_| rng.random()), rng.random_bool(0.2));
            let standing = game.and_then(|game| game.proposal).filter(|_| rng.random_bool(0.8));
            let mut proposal = standing
                .map_or(json!({"days": days, "best_of": best_of, "rated": rated}), |standing| {
                    json!(standing)
                });
            (proposal["type"], proposal["game"]) = ("propose".into(), json!(id));
            return Some(match rng.random_range(0..24) {
                0..4 => {
                    json!({"type": "create", "days": days, "best_of": best_of, "rated": rated, "opponent": opponent})
                }
                4..10 => json!({"type": "join", "game": id}),
                10..18 => proposal,
                18 => json!({"type": "turn_down", "game": id}),
                19..21 => {
                    json!({"type": "block", "player": self.known_player, "on": rng.random_bool(0.3)})
                }
                _ => {
                    json!({"type": (["who", "report", "handover", "chat", "look"].choose(rng)), "game": id, "text": "hi", "on": false})
                }
            });
        }
        Some(match (game.map(|game| game.status), rng.random_range(0..200)) {
            (_, 0) => json!({"type": "resign", "game": id}),
            (_, 1..4) => json!({"type": "offer", "game": id, "what": what}),
            (_, 4..10) => {
                json!({"type": (["accept", "accept", "decline"].choose(rng)), "game": id, "what": what})
            }
            (_, 10..12) => json!({"type": (["claim", "add_bot"].choose(rng)), "game": id}),
            (_, 12..14) => {
                json!({"type": (["watch", "join", "leave", "hint"].choose(rng)), "game": self.known_game})
            }
            (_, 14) => json!({"type": (["cancel", "lobby", "seek", "create"].choose(rng))}),
            (_, 15) if rng.random_ratio(1, 8) => json!({"type": "forget"}),
            (_, 15) => {
                let name = format!("Player {}", rng.random::<u8>());
                json!({"type": (["chat", "rename"].choose(rng)), "game": id, "text": "hello", "name": name})
            }
            (Some(Status::Playing), _) if index == SLEEPER && game?.tournament.is_some() => {
                return None;
            }
            (Some(Status::Playing), _) => {
                let game = game.filter(|game| game.board.turn == game.mark_of(player))?;
                let cell = Position::from_moves(game.board.variant, &game.board.moves)
                    .unwrap()
                    .legal_moves()
                    .choose(rng);
                json!({"type": "move", "game": id, "ply": game.board.moves.len(), "cell": cell, "seq": game.seq})
            }
            (Some(Status::Over), 16..150) => {
                json!({"type": "offer", "game": id, "what": "rematch"})
            }
            (Some(Status::Waiting), 30..) => return None,
            (_, roll) => match roll % 8 {
                0..4 => json!({"type": "seek", "clock": clock, "bot": level}),
                4 => {
                    json!({"type": "create", "variant": variant, "clock": clock, "mark": "random"})
                }
                5 => json!({"type": "create", "variant": variant, "clock": clock, "bot": level}),
                _ => json!({"type": "join", "invite": self.invite}),
            },
        })
    }
}

fn about_a_tournament(
    known: Option<(TournamentId, PlayerId)>,
    player: PlayerId,
    other: Option<PlayerId>,
    game: Option<GameId>,
    rng: &mut StdRng,
) -> Value {
    let Some((id, organiser)) = known.filter(|_| rng.random_bool(0.99)) else {
        return json!({
            "type": "organise", "name": "Cup", "format": (["round_robin", "arena"].choose(rng)),
            "clock": {"initial_ms": 5000}, "minutes": 1, "rated": rng.random::<bool>(),
        });
    };
    let mut request = match (rng.random_range(0..40), player == organiser) {
        (0, true) if rng.random() => json!({"type": "finish"}),
        (1..8, true) => json!({"type": "begin"}),
        (8..12, true) => json!({"type": "enter", "bot": (["easy", "hard"].choose(rng))}),
        (12, _) => json!({"type": "withdraw", "player": other.filter(|_| rng.random())}),
        (13..18, _) => json!({"type": "wall", "games": Vec::from_iter(game)}),
        (18..26, _) => json!({"type": "follow", "on": rng.random_bool(0.7)}),
        _ => json!({"type": "enter"}),
    };
    request["tournament"] = json!(id);
    request
}

/// Every fourth world has three nodes.
fn nodes_for(seed: u64) -> usize {
    if seed % 4 == 3 { 3 } else { 1 }
}

fn run_seed(seed: u64, planted: Option<Promise>) -> World {
    Simulation::run(seed, nodes_for(seed), planted)
}

/// The rare paths that this thread's worlds have not taken.
fn missed() -> Vec<Rare> {
    REACHED.with_borrow(|reached| {
        Rare::ALL.iter().copied().filter(|path| !reached.contains(path)).collect()
    })
}

/// No seed is pinned: it goes on until every rare path has been taken, and fails if that takes too long.
#[test]
fn the_promises_are_kept_on_every_rare_path() {
    use Reason::*;
    let mut reasons = Vec::new();
    for seed in (0..80).take_while(|&seed| seed < 12 || !missed().is_empty()) {
        reasons.extend(run_seed(seed, None).checker.reasons());
        println!("after seed {seed}, not yet taken: {:?}", missed());
    }
    assert_eq!(missed(), []);
    assert!(reasons.len() > 1000, "only {} games ended", reasons.len());
    for reason in [Line, Full, Resigned, Timeout, Abandoned, Agreed, Aborted] {
        assert!(reasons.contains(&reason), "no game ended as {reason:?}");
    }
}

#[test]
fn each_check_catches_a_planted_fault() {
    let is_caught = |promise: Promise| {
        let runs = std::panic::catch_unwind(|| {
            let seeds =
                (0..16).filter(|&seed| nodes_for(seed) > 1 || !sabotage::loses_mail(promise));
            seeds.for_each(|seed| drop(run_seed(seed, Some(promise))))
        });
        let panic = runs.err().and_then(|panic| panic.downcast::<String>().ok());
        panic.is_some_and(|text| text.starts_with(&format!("broken: {promise:?},")))
    };
    let uncaught = Promise::ALL.iter().copied().filter(|&promise| !is_caught(promise));
    assert_eq!(Vec::from_iter(uncaught), []);
}

/// `SIMULATED_GAMES` (a million by default) games that began, from `FIRST_SEED`.
#[test]
#[ignore = "a long run: cargo test --release -p noughts-server --lib many_games -- --ignored --nocapture"]
fn many_games() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (wanted, mut seed, mut games) =
        (setting("SIMULATED_GAMES", 1_000_000), setting("FIRST_SEED", 0), 0);
    let mut failed = Vec::new();
    while games < wanted && failed.len() < 10 {
        let run = std::panic::catch_unwind(|| run_seed(seed as u64, None).checker.games_shown());
        games += run.inspect_err(|_| failed.push(seed)).unwrap_or(0);
        seed += 1;
        if seed % 100 == 0 || games >= wanted {
            println!("{games} games before seed {seed}");
        }
    }
    assert!(failed.is_empty(), "seeds {failed:?} failed");
    assert_eq!(missed(), []);
}
