//! A game as it is stored: postcard bytes of types that belong to the store alone.
//!
//! Postcard is positional. Never change a released version's fields or the order of any variants;
//! add a variant to [`Record`] instead.

mod extras;

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use noughts_protocol::{GameId, Invite, PlayerId, Reason, Score, Seat, TimeControl, TournamentId};
use noughts_rules::{ByMark, Cell, Level, Mark, Opening, Position, Starter, Variant, VariantKind};
use serde::{Deserialize, Serialize};

use self::extras::ExtrasV1;
use super::StoreError;
use super::numbered::Numbered;
use crate::base::time::millis;
use crate::game::{Clock, Displaced, Ending, Fixture, Game, Match, Swap, Terms};

#[derive(Serialize, Deserialize)]
enum Record<'a> {
    /// Still written for a game that has no extras.
    V1(#[serde(borrow)] GameV1<'a>),
    V2(#[serde(borrow)] GameV1<'a>, ExtrasV1),
    /// A tournament's game, with the tournament and its number there.
    V3(#[serde(borrow)] GameV1<'a>, ExtrasV1, (u64, u32)),
    /// A game past the first stones of its opening: whether two more were asked for, and the first player's mark.
    V4(#[serde(borrow)] GameV1<'a>, ExtrasV1, Option<(u64, u32)>, (bool, Option<u8>)),
}

#[derive(Serialize, Deserialize)]
struct GameV1<'a> {
    id: u64,
    seq: u64,
    variant: VariantV1,
    /// Initial time and increment, in milliseconds.
    control: Option<(u32, u32)>,
    starter: u8,
    private: bool,
    quick: bool,
    invite: Option<u64>,
    #[serde(borrow)]
    seats: [Option<SeatV1<'a>>; 2],
    bot_strength: Option<f32>,
    /// Each a bare `u16`.
    moves: Cow<'a, [Cell]>,
    takeback_seq: u64,
    /// Time left and lag bank, in milliseconds.
    clocks: [(u64, u64); 2],
    draw_offer: Option<u8>,
    takeback_offer: Option<u8>,
    /// Winner, reason and date.
    ending: Option<(Option<u8>, u8, u64)>,
    earlier_score: [u32; 3],
    previous: Option<u64>,
    next: Option<u64>,
    /// Player and date.
    displaced: Option<(u64, u64)>,
    turn_began_ms: u64,
    touched_ms: u64,
}

/// A variant with its opening. The last three need format 5 of either store.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) enum VariantV1 {
    InARow { rows: usize, cols: usize, k: usize },
    Misere,
    Ultimate,
    Exact5,
    GomokuSwap2,
    Exact5Swap2,
}

#[derive(Serialize, Deserialize)]
struct SeatV1<'a> {
    id: u64,
    name: &'a str,
    bot: Option<u8>,
    program: bool,
    rating: Option<i32>,
    provisional: bool,
    rating_change: Option<i32>,
}

/// A row of `games`: the record, and what is indexed.
pub(super) struct GameRow {
    pub record: Vec<u8>,
    pub unfinished: bool,
    pub aborted_time: Option<i64>,
    pub invite: Option<Invite>,
    /// Of an unfinished slow game.
    pub due_time: Option<i64>,
}

impl GameRow {
    pub(super) fn of(game: &Game) -> GameRow {
        GameRow {
            record: encode(game),
            unfinished: !game.is_over(),
            aborted_time: game.is_aborted().then(|| millis(game.touched) as i64),
            invite: game.invite,
            due_time: (game.is_slow() && !game.is_over()).then(|| millis(game.due()) as i64),
        }
    }
}

pub(super) fn encode(game: &Game) -> Vec<u8> {
    let Terms { variant, opening, clock, starter, private, quick, .. } = game.terms;
    let stored = GameV1 {
        id: game.id.bits(),
        seq: game.seq,
        variant: VariantV1::of(variant, opening),
        control: store_control(clock),
        starter: starter.number(),
        private,
        quick,
        invite: game.invite.map(Invite::bits),
        seats: Mark::BOTH.map(|mark| game.seats[mark].as_ref().map(SeatV1::of)),
        bot_strength: game.bot_strength,
        moves: game.position.moves().into(),
        takeback_seq: game.takeback_seq,
        clocks: Mark::BOTH
            .map(|mark| (millis(game.clocks[mark].left), millis(game.clocks[mark].lag_bank))),
        draw_offer: game.draw_offer.map(Mark::number),
        takeback_offer: game.takeback_offer.map(Mark::number),
        ending: game.ending.map(|ending| {
            (ending.winner.map(Mark::number), ending.reason.number(), ending.unix_ms)
        }),
        earlier_score: [game.earlier_score.x, game.earlier_score.o, game.earlier_score.draws],
        previous: game.previous.map(GameId::bits),
        next: game.next.map(GameId::bits),
        displaced: game.displaced.map(|displaced| (displaced.player.bits(), displaced.unix_ms)),
        turn_began_ms: millis(game.turn_began),
        touched_ms: millis(game.touched),
    };
    let fixture = game.fixture.map(|Fixture { tournament, number }| (tournament.bits(), number));
    let record = match (ExtrasV1::of(game), fixture) {
        (extras, fixture) if game.swap != Swap::default() => {
            let swap = (game.swap.two_more, game.swap.first_has.map(Mark::number));
            Record::V4(stored, extras.unwrap_or_default(), fixture, swap)
        }
        (extras, Some(fixture)) => Record::V3(stored, extras.unwrap_or_default(), fixture),
        (Some(extras), None) => Record::V2(stored, extras),
        (None, None) => Record::V1(stored),
    };
    postcard::to_extend(&record, Vec::with_capacity(160)).expect("writing to memory cannot fail")
}

pub(super) fn decode(bytes: &[u8]) -> Result<Game, StoreError> {
    let mut game = match postcard::from_bytes(bytes).map_err(damaged)? {
        Record::V1(stored) => read(stored)?,
        Record::V2(stored, extras) => extras.added_to(read(stored)?)?,
        Record::V3(stored, extras, fixture) => {
            in_tournament(extras.added_to(read(stored)?)?, Some(fixture))
        }
        Record::V4(stored, extras, fixture, (two_more, first_has)) => {
            let swap = Swap { two_more, first_has: first_has.map(Mark::from_number).transpose()? };
            Game { swap, ..in_tournament(extras.added_to(read(stored)?)?, fixture) }
        }
    };
    game.tag_namesakes();
    Ok(game)
}

fn in_tournament(game: Game, fixture: Option<(u64, u32)>) -> Game {
    let Some((tournament, number)) = fixture else { return game };
    let fixture = Some(Fixture { tournament: TournamentId::from_bits(tournament), number });
    Game { fixture, terms: game.terms.binding(), ..game }
}

fn read(stored: GameV1) -> Result<Game, StoreError> {
    let (variant, opening) = stored.variant.read()?;
    let mark = |stored: Option<u8>| stored.map(Mark::from_number).transpose();
    let [x_seat, o_seat] = stored.seats.map(|seat| seat.map(SeatV1::into_seat).transpose());
    let [x_clock, o_clock] = stored.clocks.map(|(left, bank)| Clock {
        left: Duration::from_millis(left),
        lag_bank: Duration::from_millis(bank),
    });
    let (clock, starter) = (read_control(stored.control)?, Starter::from_number(stored.starter)?);
    let terms = match stored.quick {
        true => Terms::quick_match(variant, clock),
        false => Terms::friendly(variant, clock, starter, stored.private),
    };
    let [x, o, draws] = stored.earlier_score;
    Ok(Game {
        id: GameId::from_bits(stored.id),
        seq: stored.seq,
        terms: terms.opened_by(opening),
        swap: Swap::default(),
        challenge: None,
        declined: ByMark::default(),
        best_of_match: Match::FIRST,
        proposal: None,
        fixture: None,
        invite: stored.invite.map(Invite::from_bits),
        seats: ByMark { x: x_seat?, o: o_seat? },
        bot_strength: stored.bot_strength,
        position: Position::from_moves(variant, &stored.moves).map_err(damaged)?,
        takeback_seq: stored.takeback_seq,
        clocks: ByMark { x: x_clock, o: o_clock },
        draw_offer: mark(stored.draw_offer)?,
        takeback_offer: mark(stored.takeback_offer)?,
        ending: match stored.ending {
            Some((winner, reason, unix_ms)) => Some(Ending {
                winner: mark(winner)?,
                reason: Reason::from_number(reason)?,
                unix_ms,
                seq: extras::usual_ending_seq(stored.seq, stored.next.is_some()),
            }),
            None => None,
        },
        earlier_score: Score { x, o, draws },
        previous: stored.previous.map(GameId::from_bits),
        next: stored.next.map(GameId::from_bits),
        displaced: stored
            .displaced
            .map(|(player, unix_ms)| Displaced { player: PlayerId::from_bits(player), unix_ms }),
        turn_began: Duration::from_millis(stored.turn_began_ms),
        touched: Duration::from_millis(stored.touched_ms),
    })
}

impl<'a> SeatV1<'a> {
    fn of(seat: &'a Seat) -> Self {
        SeatV1 {
            id: if seat.bot.is_some() { 0 } else { seat.id.bits() },
            name: seat.name.as_str(),
            bot: seat.bot.map(Level::number),
            program: seat.program,
            rating: seat.rating,
            provisional: seat.provisional,
            rating_change: seat.rating_change,
        }
    }

    fn into_seat(self) -> Result<Seat, StoreError> {
        let bot = self.bot.map(Level::from_number).transpose()?;
        let id = bot.map_or(PlayerId::from_bits(self.id), PlayerId::bot);
        let mut seat = Seat::new(id, parse(self.name)?);
        (seat.bot, seat.program) = (bot, self.program);
        (seat.rating, seat.provisional) = (self.rating, self.provisional);
        seat.rating_change = self.rating_change;
        Ok(seat)
    }
}

impl VariantV1 {
    pub(super) fn of(variant: Variant, opening: Option<Opening>) -> VariantV1 {
        match (variant.kind(), opening.is_some()) {
            (VariantKind::Misere, _) => VariantV1::Misere,
            (VariantKind::Ultimate, _) => VariantV1::Ultimate,
            (VariantKind::Exact, false) => VariantV1::Exact5,
            (VariantKind::Exact, true) => VariantV1::Exact5Swap2,
            (VariantKind::InARow, true) => VariantV1::GomokuSwap2,
            (VariantKind::InARow, false) => {
                VariantV1::InARow { rows: variant.rows(), cols: variant.cols(), k: variant.k() }
            }
        }
    }

    pub(super) fn read(self) -> Result<(Variant, Option<Opening>), StoreError> {
        Ok(match self {
            VariantV1::InARow { rows, cols, k } => {
                (Variant::k_in_a_row(rows, cols, k).map_err(damaged)?, None)
            }
            VariantV1::Misere => (Variant::MISERE, None),
            VariantV1::Ultimate => (Variant::ULTIMATE, None),
            VariantV1::Exact5 => (Variant::EXACT5, None),
            VariantV1::GomokuSwap2 => (Variant::GOMOKU, Some(Opening::Swap2)),
            VariantV1::Exact5Swap2 => (Variant::EXACT5, Some(Opening::Swap2)),
        })
    }
}

const _: () = assert!(Opening::ALL.len() == 1, "a new opening needs its own stored values");

pub(super) fn store_control(control: Option<TimeControl>) -> Option<(u32, u32)> {
    control.map(|control| (control.initial_ms(), control.increment_ms()))
}

pub(super) fn read_control(stored: Option<(u32, u32)>) -> Result<Option<TimeControl>, StoreError> {
    stored
        .map(|(initial, increment)| TimeControl::new(initial, increment))
        .transpose()
        .map_err(damaged)
}

pub(super) fn parse<T: FromStr<Err: Display>>(text: &str) -> Result<T, StoreError> {
    text.parse().map_err(damaged)
}

fn damaged(why: impl Display) -> StoreError {
    StoreError::damaged("a stored value", why)
}
