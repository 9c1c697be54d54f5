//! The promises about time, checked against every commit by a reckoning of its own.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use noughts_protocol::{ClientMessage, GameId, PlayerId, Reason, Request};
use noughts_rules::Cell;

use super::promise::{Judge, Promise::*};
use crate::base::time::Time;
use crate::game::{Game, Move};
use crate::hub::{Settings, SocketId};

/// What docs/protocol.md allows: a shorter stand-still is not noticed, nor the start of a longer one.
const SHORTEST_STAND_STILL: Duration = Duration::from_millis(300);
const UNNOTICED: Duration = Duration::from_millis(100);
/// Clocks are stored in whole milliseconds.
const ROUNDING: Duration = Duration::from_millis(1);

pub(super) struct Fairness {
    judge: Judge,
    turns: BTreeMap<GameId, Turn>,
    nodes: Vec<NodeLog>,
}

/// Of an unfinished game.
struct Turn {
    stored: Game,
    /// That of the state which began it.
    first_seq: u64,
    /// It was not shown before this.
    began: Time,
    /// When each node last began to follow it. That node's troubles before then were not the game's.
    taken_up: BTreeMap<usize, Time>,
}

#[derive(Default)]
struct NodeLog {
    /// Times at which it was down, or its store was.
    outages: Vec<Time>,
    stand_stills: Vec<(Time, Time)>,
    /// For each request with a `ref`, the move if it is one.
    unanswered: BTreeMap<SocketId, VecDeque<Option<Arrival>>>,
}

struct Arrival {
    game: GameId,
    player: PlayerId,
    asked: Move,
    at: Time,
}

impl Fairness {
    pub(super) fn new(judge: Judge, nodes: usize) -> Fairness {
        Fairness {
            judge,
            turns: BTreeMap::new(),
            nodes: (0..nodes).map(|_| NodeLog::default()).collect(),
        }
    }

    pub(super) fn crashed(&mut self, node: usize) {
        self.nodes[node] = NodeLog::default();
    }

    pub(super) fn is_out(&mut self, node: usize, now: Time) {
        let outages = &mut self.nodes[node].outages;
        outages.extend(Some(now).filter(|now| outages.last() != Some(now)));
    }

    pub(super) fn stood_still(&mut self, node: usize, from: Time, to: Time) {
        if to - from > SHORTEST_STAND_STILL {
            self.nodes[node].stand_stills.push((from + UNNOTICED, to));
        }
    }

    pub(super) fn asked(
        &mut self,
        node: usize,
        socket: SocketId,
        player: Option<PlayerId>,
        request: &Request,
        at: Time,
    ) {
        let mut arrival = None;
        if let (Ok(ClientMessage::Move { game, ply, cell, seq }), Some(player)) =
            (&request.message, player)
        {
            arrival = Some(Arrival {
                game: *game,
                player,
                asked: Move { ply: *ply, cell: *cell, seq: *seq },
                at,
            });
        }
        if request.reference.is_some() {
            self.nodes[node].unanswered.entry(socket).or_default().push_back(arrival);
        }
    }

    pub(super) fn answered(&mut self, node: usize, socket: SocketId) {
        let unanswered = &mut self.nodes[node].unanswered;
        unanswered.entry(socket).or_default().pop_front();
        unanswered.retain(|_, requests| !requests.is_empty());
    }

    pub(super) fn took_up(&mut self, node: usize, game: GameId, now: Time) {
        self.turns.entry(game).and_modify(|turn| _ = turn.taken_up.insert(node, now));
    }

    /// A lone server shows a turn when it has the receipt.
    pub(super) fn shown(&mut self, game: &Game, now: Time) {
        if let Some(turn) = self.turns.get_mut(&game.id).filter(|turn| turn.first_seq == game.seq) {
            turn.began = now;
        }
    }

    /// Judges a state that `node` made at `decided`, and that the store holds since `now`.
    pub(super) fn committed(&mut self, node: usize, game: Game, decided: Time, now: Time) {
        let (mut first_seq, mut began) = (game.seq, now);
        let mut taken_up = BTreeMap::new();
        if let Some(turn) = self.turns.get(&game.id) {
            self.judge_turn(node, turn, &game, decided);
            taken_up.clone_from(&turn.taken_up);
            let stage = |game: &Game| (game.status(), game.ply(), game.takeback_seq);
            if stage(&turn.stored) == stage(&game) {
                (first_seq, began) = (turn.first_seq, turn.began);
            }
        }
        match game.is_over() {
            true => self.turns.remove(&game.id),
            false => self.turns.insert(game.id, Turn { stored: game, first_seq, began, taken_up }),
        };
    }

    fn judge_turn(&self, node: usize, turn: &Turn, after: &Game, decided: Time) {
        let (before, began, taken_up) = (&turn.stored, turn.began, turn.taken_up.get(&node));
        let (node, concerns) =
            (&self.nodes[node], |at: &Time| taken_up.is_none_or(|since| at > since));
        let Some(mark) = before.running_clock() else { return };
        let (judge, left, evidence) =
            (self.judge, before.clocks[mark].left, &(before, began, after, decided));
        let flagged = after.ending.is_some_and(|ending| ending.reason == Reason::Timeout);
        let moved = after.ply() > before.ply();
        let charged = (left + before.increment()).saturating_sub(after.clocks[mark].left);
        if before.person(mark).is_none() {
            let is_fair = !flagged && (!moved || charged <= Settings::default().bot_think);
            return judge.require(TheBotIsChargedItsThought, is_fair, evidence);
        }

        let began = node
            .outages
            .iter()
            .rfind(|&at| *at < decided && concerns(at))
            .map_or(began, |&at| at.max(began));
        let elapsed = |until: Time| until.saturating_sub(began);
        let stood_still = |until: Time| -> Duration {
            node.stand_stills
                .iter()
                .filter(|(_, to)| concerns(to))
                .map(|&(from, to)| to.min(until).saturating_sub(from.max(began)))
                .sum()
        };
        let arrivals =
            || node.legal_moves(before).map(|arrival| arrival.at).filter(|&at| at <= decided);
        // The time that the player is said to have used, and until when they could have.
        let (used, until) = if flagged {
            judge.require(
                ATimelyMoveLands,
                arrivals().all(|at| elapsed(at) - stood_still(at) >= left),
                evidence,
            );
            judge.require(NoFlagFallsEarly, elapsed(decided) + ROUNDING >= left, evidence);
            (left, decided)
        } else if let Some(arrived) = arrivals().max().filter(|_| moved) {
            judge.require(
                AMoveIsChargedToItsArrival,
                elapsed(arrived) + ROUNDING >= charged,
                evidence,
            );
            (charged, arrived)
        } else {
            return;
        };
        let is_free = used > elapsed(until) + ROUNDING
            || used + stood_still(until) <= elapsed(until) + ROUNDING;
        judge.require(AStandStillIsFree, is_free, evidence);
    }
}

impl NodeLog {
    /// Those that the player to move has sent here, and that have had no answer.
    fn legal_moves(&self, game: &Game) -> impl Iterator<Item = &Arrival> {
        self.unanswered.values().flatten().flatten().filter(
            move |Arrival { game: id, player, asked, .. }| {
                (*id, Some(*player), asked.ply) == (game.id, game.mover(), game.ply() as u64)
                    && asked.seq.is_none_or(|seen| seen >= game.takeback_seq)
                    && u16::try_from(asked.cell)
                        .is_ok_and(|cell| game.position.check(Cell(cell)).is_ok())
            },
        )
    }
}
