//! What both views say about a tournament.

use std::time::{Duration, Instant};

use noughts_protocol::{PlayerId, Reason};
use noughts_rules::{Level, Mark};

use crate::model::{Hall, Lot, Model, Table};
use crate::wire::{Entrant, Named, Played, Tournament};
use crate::words::{self, count};

pub(super) const SCORING: &str = "A win is 2 points, a draw 1. Ties go to points taken from \
    stronger opponents (the tiebreak), then to more wins, then to the earlier entry.";
pub(super) const KEEP_OPEN: &str = "Keep this window open: quitting stops the server for everyone.";
pub(super) const NO_RESULTS: &str = "No game has a result yet.";
const PODIUM: usize = 3;

pub(super) fn nobody(is_over: bool) -> &'static str {
    if is_over { "Nobody took part." } else { "Nobody has entered yet." }
}

/// The level of a bot to enter.
pub(super) fn level(typed: &str) -> Result<Level, &'static str> {
    typed.trim().parse().map_err(|_| "A tournament's bot is easy, medium, hard or master.")
}

/// What is happening to the player.
pub(super) fn lot(hall: &Hall) -> String {
    let sentence = match hall.lot() {
        Lot::Over => return final_word(hall),
        Lot::Outside if hall.is_organiser() => "You are the organiser, and are not playing.",
        Lot::Outside if hall.can_enter() => "You are watching, and have not entered.",
        Lot::Outside => "You are watching. It is too late to enter.",
        Lot::AwaitsStart if hall.is_organiser() => "You are in. It starts when you begin it.",
        Lot::AwaitsStart => "You are in. Waiting for the organiser to begin.",
        Lot::Playing => "Your game is in play.",
        Lot::AwaitsOpponent => "Waiting for an opponent. Your next game starts by itself.",
        Lot::Bye => "You have a bye until an opponent is free. Your game starts by itself.",
        Lot::Done if !hall.state().listed.is_round_robin() => {
            "No more games start. Waiting for the last results."
        }
        Lot::Done => "You have played all your games. Waiting for the others to finish.",
        Lot::Paused => "You forfeited your last game, so you are paused until you come back.",
        Lot::Withdrawn | Lot::Removed if hall.is_in_game() => {
            "You get no more games, but the one in play goes on and counts."
        }
        Lot::Withdrawn => "You have withdrawn. Your results stand, and you may come back.",
        Lot::Removed => "The organiser has removed you from this tournament.",
    };
    sentence.into()
}

fn final_word(hall: &Hall) -> String {
    let place = hall.own_line().filter(|own| own.games > 0).map(|own| {
        let (place, points) = (ordinal(own.rank), count(own.points, "point"));
        format!(" You came {place} of {}, with {points}.", hall.state().listed.entrants)
    });
    format!("The tournament is over.{}", place.unwrap_or_default())
}

/// No list leads to a tournament that is over.
pub(super) fn where_results_stay(model: &Model, hall: &Hall) -> Option<String> {
    let links = model.tournament_links(hall).ok()?;
    (hall.is_over() && hall.state().played > 0).then(|| format!("Results: {}", links.entry))
}

/// How far one in play has come. `time` writes what an arena has left.
pub(super) fn progress(hall: &Hall, now: Instant, time: fn(Duration) -> String) -> String {
    let state = hall.state();
    let stage = match (hall.time_left(now), state.round.zip(state.rounds)) {
        _ if state.listed.is_waiting() => return "Not begun".into(),
        _ if hall.is_over() => "Over".into(),
        (Some(Duration::ZERO), _) => "Last games".into(),
        (Some(left), _) => format!("{} left", time(left)),
        (None, Some((round, rounds))) => format!("Round {round} of {rounds}"),
        (None, None) => "Under way".into(),
    };
    format!("{stage}, {} played", count(state.played, "game"))
}

/// What a round robin asks of those who have entered, before it begins.
pub(super) fn length(state: &Tournament) -> Option<String> {
    let entrants = present(state).count() as u32;
    let minutes = state.longest_ms.filter(|_| entrants > 1)?.div_ceil(60_000);
    let longest = words::time_to_move(Duration::from_secs(minutes.saturating_mul(60)));
    let each = count(2 * (entrants - 1), "game");
    Some(format!("Each plays {each}. That takes {longest} at worst, and usually far less."))
}

/// Why the organiser might enter a bot.
pub(super) fn odd_number(hall: &Hall) -> Option<&'static str> {
    let state = hall.state();
    let is_odd = !(present(state).count() + state.unlisted()).is_multiple_of(2);
    (hall.is_organiser() && state.listed.is_waiting() && is_odd)
        .then_some("With an odd number, someone always sits out. A bot makes it even.")
}

/// The gentlest level that has not been entered.
pub(super) fn free_level(state: &Tournament) -> Level {
    let is_free = |level: &Level| present(state).all(|it| it.bot != Some((*level).into()));
    Level::ALL.iter().copied().find(is_free).unwrap_or_default()
}

fn present(state: &Tournament) -> impl Iterator<Item = &Entrant> {
    state.standings.iter().filter(|entrant| !entrant.has_left())
}

/// Those on the podium, each with their place.
pub(super) fn podium(state: &Tournament) -> impl Iterator<Item = (String, &Entrant)> {
    let best = state.standings.iter().take(PODIUM).filter(|entrant| entrant.games > 0);
    best.map(|entrant| (ordinal(entrant.rank), entrant))
}

pub(super) fn ordinal(number: u32) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

/// What an entrant is, beside their name.
pub(super) fn kind(entrant: &Entrant, me: Option<PlayerId>) -> Option<&'static str> {
    let you = me.is_some_and(|me| entrant.id.is(me)).then_some("you");
    you.or(entrant.program.then_some("program"))
}

/// Whether they are playing, or why they are not being paired.
pub(super) fn activity(entrant: &Entrant, state: &Tournament) -> Option<String> {
    let out = entrant.out.as_ref().filter(|_| entrant.has_left() || !state.listed.is_over());
    out.map(ToString::to_string).or(entrant.game.map(|_| "playing".into()))
}

pub(super) fn name(state: &Tournament, id: &Named<PlayerId>) -> String {
    state.entrant(id).map_or("(unnamed)".into(), |entrant| entrant.label.clone())
}

/// How one of its games ended, for a list that names X and O beside it.
pub(super) fn outcome(game: &Played) -> String {
    match (game.winner, game.reason.known()) {
        (None, _) => "drawn".into(),
        (Some(mark), Some(Reason::Timeout)) => format!("{mark} won on time"),
        (Some(mark), Some(Reason::Abandoned)) => format!("{mark} won by forfeit"),
        (Some(mark), Some(Reason::Resigned)) => format!("{mark} won by resignation"),
        (Some(mark), _) => format!("{mark} won"),
    }
}

/// Which tournament the game on the table belongs to.
pub(super) fn banner(model: &Model, table: &Table) -> Option<String> {
    let hall = model.tournament(table.game().tournament?)?;
    Some(format!("Tournament: {}", hall.state().listed.name))
}

/// It counts down if it is told the time.
pub(super) fn first_move(table: &Table, now: Option<Instant>) -> Option<String> {
    let game = Some(table.game()).filter(|game| game.tournament.is_some() && game.is_playing())?;
    let mark = table.mark().filter(|&mark| !game.has_moved(mark))?;
    let due = table.forfeit_at().zip(now).filter(|_| game.actor() == Some(mark));
    let seconds =
        due.map_or(30, |(at, now)| at.saturating_duration_since(now).as_millis().div_ceil(1000));
    let from = if mark == Mark::O && due.is_none() { " of your turn" } else { "" };
    Some(format!("Make your first move within {seconds} s{from}, or you lose."))
}

#[cfg(test)]
#[test]
fn places_have_their_english_endings() {
    let places = [1, 2, 3, 4, 11, 12, 13, 21, 112].map(ordinal).join(" ");
    assert_eq!(places, "1st 2nd 3rd 4th 11th 12th 13th 21st 112th");
}
