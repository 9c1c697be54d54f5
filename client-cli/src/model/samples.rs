//! Players, games and facts for tests, which need no model.

use std::time::Instant;

use noughts_protocol::{Board, GameId, Player, PlayerId, TournamentId};
use noughts_rules::{Level, Position, Variant};
use serde_json::{Value, json};

use super::cue::{Change, Cue, Cues, State};
use super::event::Effect;
use super::facts::{Facts, LinkState};
use crate::wire::{Account, Game};

pub(crate) const ADA: PlayerId = PlayerId::from_bits(0xada);
pub(crate) const BOB: PlayerId = PlayerId::from_bits(0xb0b);
pub(crate) const CUP: TournamentId = TournamentId::from_bits(0xc0b);

pub(crate) fn id(number: u64) -> GameId {
    GameId::from_bits(number)
}

pub(crate) fn bot() -> Value {
    json!({"id": "bot-easy", "name": "Easy bot", "bot": "easy"})
}

/// Ada (X) against Bob after these moves, with `changes` laid over it.
pub(crate) fn game(number: u64, variant: Variant, moves: &str, changes: Value) -> Value {
    let cells: Vec<_> =
        moves.split_whitespace().map(|cell| variant.parse_cell(cell).unwrap()).collect();
    let position = Position::from_moves(variant, &cells).unwrap();
    let game = json!({
        "type": "game", "game": id(number), "seq": cells.len() + 1, "starter": "winner",
        "status": if position.outcome().is_some() { "over" } else { "playing" },
        "x": {"id": ADA, "name": "Ada"}, "o": {"id": BOB, "name": "Bob"},
        "score": {"x": 0, "o": 0, "draws": 0},
    });
    overlaid(overlaid(game, json!(Board::from(&position))), changes)
}

fn overlaid(mut object: Value, layer: Value) -> Value {
    object.as_object_mut().unwrap().extend(layer.as_object().unwrap().clone());
    object
}

/// A round robin that Bob organises, and nobody has entered.
pub(crate) fn cup(status: &str, changes: Value) -> Value {
    let cup = json!({
        "type": "tournament", "tournament": CUP, "name": "Lunch cup", "format": "round_robin",
        "variant": "classic", "clock": {"initial_ms": 60_000, "increment_ms": 2000},
        "status": status, "url": format!("https://noughts.example/tournament/{CUP}"), "organiser": BOB,
    });
    overlaid(cup, changes)
}

/// A line of its standings.
pub(crate) fn line(id: PlayerId, name: &str, changes: Value) -> Value {
    overlaid(json!({"id": id, "name": name}), changes)
}

/// One of its games.
pub(crate) fn fixture(number: u64, moves: &str, changes: Value) -> Value {
    classic(number, moves, overlaid(changes, json!({"tournament": CUP})))
}

pub(crate) fn classic(number: u64, moves: &str, changes: Value) -> Value {
    game(number, Variant::CLASSIC, moves, changes)
}

/// The welcome of a player called Ada, who has these games.
pub(crate) fn account(id: PlayerId, games: &[Value], several: bool) -> Account {
    let games = games.iter().map(|game| read(game.clone()).game).collect();
    let player = Player::new(id, "Ada".parse().unwrap());
    Account {
        player,
        several,
        games,
        current: None,
        hidden: false,
        unnamed: false,
        ssh: None,
        blocked: Vec::new(),
        tournaments: Vec::new(),
    }
}

pub(crate) fn read(state: Value) -> Box<Game> {
    Box::new(Game::read(&state).unwrap())
}

pub(super) fn state(game: Value, change: Change) -> State {
    State { game: read(game), change }
}

/// Ada, connected and at no game.
pub(super) fn facts() -> Facts {
    Facts {
        now: Instant::now(),
        link: LinkState::Up,
        me: Some(ADA),
        several: false,
        starting: false,
        attentive: true,
        level: Level::default(),
        muted: false,
        paced: false,
        personal: false,
        unreachable: false,
        arriving: false,
        shown: None,
        ended: None,
        bound: false,
    }
}

/// Empties the cues, and gives the requests among them.
pub(super) fn asked(out: &mut Cues) -> Vec<Value> {
    let asked = |cue| if let Cue::Ask(request) = cue { Some(json!(request)) } else { None };
    out.take().into_iter().filter_map(asked).collect()
}

/// Empties the cues, and gives what they tell the user.
pub(super) fn said(out: &mut Cues) -> String {
    let effect = |cue| if let Cue::Do(effect) = cue { Some(effect) } else { None };
    sentences(&out.take().into_iter().filter_map(effect).collect::<Vec<_>>())
}

pub(super) fn sentences(effects: &[Effect]) -> String {
    let said = effects.iter().filter_map(|effect| match effect {
        Effect::Say(sentence) => Some(sentence.text.clone()),
        Effect::Exit(Err(why)) => Some(format!("exit: {why}")),
        _ => None,
    });
    said.collect::<Vec<_>>().join("\n")
}
