//! A message as JSON. A game's state goes out with every move, so its keys are written as they
//! stand, where serde would search each for characters to escape.

use serde::{Deserialize, Serialize};

use crate::{Board, Claimable, Game, GameId, Offers, Score, Seat, ServerMessage};

/// Room for a classic game, so that writing one allocates once.
const USUAL_LENGTH: usize = 512;

/// Writes variables under their own names: `key` always, `key?` if it is `Some`, `key if test` if that holds.
macro_rules! fields {
    ($out:ident;) => {};
    ($out:ident; $key:ident?, $($rest:tt)*) => {
        fields!($out; $key if $key.is_some(), $($rest)*)
    };
    ($out:ident; $key:ident $(if $test:expr)?, $($rest:tt)*) => {{
        if true $(&& $test)? {
            $out.extend_from_slice(concat!(",\"", stringify!($key), "\":").as_bytes());
            value($out, $key);
        }
        fields!($out; $($rest)*);
    }};
}

impl ServerMessage {
    /// The same bytes as `serde_json::to_vec` gives, sooner.
    pub fn to_json(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(USUAL_LENGTH);
        match self {
            ServerMessage::Game(state) => write_game(&mut out, state),
            other => value(&mut out, other),
        }
        out
    }

    /// As `serde_json::from_str`, which alone gives a [`KeptChat`](Self::KeptChat) as `Chat`, and a
    /// [`Declined`](Self::Declined) or a [`Found`](Self::Found) as `Cancelled`.
    pub fn from_json(text: &str) -> serde_json::Result<ServerMessage> {
        #[derive(Deserialize)]
        struct Date {
            at_ms: Option<u64>,
        }
        #[derive(Deserialize)]
        struct Answer {
            declined: Option<bool>,
        }
        #[derive(Deserialize)]
        struct Find {
            found: Option<GameId>,
        }

        Ok(match serde_json::from_str(text)? {
            ServerMessage::Chat { game, from, text: line, spectator }
                if let Date { at_ms: Some(at_ms) } = serde_json::from_str(text)? =>
            {
                ServerMessage::KeptChat { game, from, text: line, spectator, at_ms }
            }
            ServerMessage::Cancelled { game: Some(game), .. }
                if let Answer { declined: Some(true) } = serde_json::from_str(text)? =>
            {
                ServerMessage::declined(game)
            }
            ServerMessage::Cancelled { game: None, .. }
                if let Find { found: Some(game) } = serde_json::from_str(text)? =>
            {
                ServerMessage::found(game)
            }
            other => other,
        })
    }
}

/// Every field is named, so that a new one fails to compile until it is written too.
fn write_game(out: &mut Vec<u8>, state: &Game) {
    let Game {
        game,
        seq,
        board,
        status,
        starter,
        private,
        quick,
        rated,
        x,
        o,
        clock,
        offers,
        claimable_in_ms,
        score,
        next,
        ended_at_ms,
        days,
        due_in_ms,
        challenged,
        series,
        proposal,
        tournament,
        forfeit_in_ms,
        opened,
        opening,
    } = state;
    let Board { variant, rows, cols, cells: board, moves, turn, boards, target, result } = board;
    out.extend_from_slice(br#"{"type":"game""#);
    fields!(out; game, seq, variant, rows, cols, board, moves, turn?, boards?, target?, result?,);
    fields!(out; status, starter, private if *private, quick if *quick, rated if *rated,);
    x.iter().for_each(|seat| write_seat(out, br#","x":{"id":"#, seat));
    o.iter().for_each(|seat| write_seat(out, br#","o":{"id":"#, seat));
    fields!(out; clock?, offers if *offers != Offers::default(),);
    fields!(out; claimable_in_ms if *claimable_in_ms != Claimable::default(),);
    let Score { x, o, draws } = score;
    out.extend_from_slice(br#","score":{"x":"#);
    value(out, x);
    fields!(out; o, draws,);
    out.push(b'}');
    fields!(out; next?, ended_at_ms?, days?, due_in_ms?,);
    if let Some(challenged) = challenged {
        out.extend_from_slice(br#","for":"#);
        value(out, challenged);
    }
    fields!(out; series?, proposal?, tournament?, forfeit_in_ms?, opened?, opening?,);
    out.push(b'}');
}

fn write_seat(out: &mut Vec<u8>, opening: &[u8], seat: &Seat) {
    let Seat { id, name, tag, bot, program, rating, provisional, rating_change } = seat;
    out.extend_from_slice(opening);
    value(out, id);
    fields!(out; name, tag?, bot?, program if *program, rating?, provisional if *provisional, rating_change?,);
    out.push(b'}');
}

fn value(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("messages have string keys only");
}
