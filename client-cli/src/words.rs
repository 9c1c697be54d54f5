//! Values in words, for the model and both views.

use std::time::{Duration, SystemTime};

use noughts_bot::Verdict;
use noughts_protocol::{PlayerId, Reason};
use noughts_rules::{Mark, Variant};

use crate::printable::printable;
use crate::wire::{Game, ListedGame, Named, Rank, Rating, Seat, Terms};

/// What a seat without a rating starts from.
const FIRST_RATING: i32 = 1500;
const SMALL_BOARDS: [&str; 9] = [
    "top left",
    "top",
    "top right",
    "left",
    "centre",
    "right",
    "bottom left",
    "bottom",
    "bottom right",
];

pub(crate) fn count(number: u32, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Owns up to the elements of a list that are left out.
pub(crate) fn unread(number: usize) -> Option<String> {
    (number > 0).then(|| format!("This version cannot read {number} more."))
}

pub(crate) fn terms(Terms { variant, clock }: &Terms) -> String {
    clock.map_or_else(|| variant.to_string(), |clock| format!("{variant} {clock}"))
}

pub(crate) fn game_terms(game: &Game) -> String {
    let terms = terms(&game.terms());
    if game.rated { format!("{terms}, rated") } else { terms }
}

pub(crate) fn goal(variant: &Named<Variant>) -> String {
    let Some(variant) = variant.known() else { return "The server knows the rules.".into() };
    match variant {
        Variant::MISERE => "Three in a row loses.".into(),
        Variant::ULTIMATE => "Win three boards in a row.".into(),
        Variant::CLASSIC => "Three in a row wins.".into(),
        Variant::GOMOKU => "Five in a row wins.".into(),
        _ => format!("{} in a row wins.", variant.k()),
    }
}

pub(crate) fn small_board(board: usize) -> &'static str {
    SMALL_BOARDS[board]
}

/// What is known of a seat beside its name: that it is a program, and its rating.
pub(crate) fn standing(seat: &Seat) -> Vec<String> {
    let doubt = if seat.provisional || seat.rating.is_none() { "?" } else { "" };
    let rating = match (seat.rating, seat.rating_change) {
        (before, Some(change)) => {
            Some(format!("{}{doubt} {change:+}", before.unwrap_or(FIRST_RATING)))
        }
        (rating, None) => rating.map(|rating| format!("{rating}{doubt}")),
    };
    seat.program.then(|| "program".into()).into_iter().chain(rating).collect()
}

pub(crate) fn seat(seat: &Seat) -> String {
    match standing(seat).join(", ") {
        details if details.is_empty() => seat.name.to_string(),
        details => format!("{} ({details})", seat.name),
    }
}

pub(crate) fn listed_players(game: &ListedGame) -> String {
    [&game.x, &game.o].into_iter().flatten().map(seat).collect::<Vec<_>>().join(" v ")
}

pub(crate) fn name(game: &Game, mark: Mark) -> String {
    game.seat(mark).map_or_else(|| mark.to_string(), |seat| seat.name.to_string())
}

pub(crate) fn new_address(base: &str) -> String {
    format!("New address: {}", printable(base))
}

/// Minutes and seconds, with tenths for the last ten seconds.
pub(crate) fn clock(left: Duration) -> String {
    match left.as_secs() {
        seconds @ ..10 => format!("0:0{seconds}.{}", left.subsec_millis() / 100),
        seconds => format!("{}:{:02}", seconds / 60, seconds % 60),
    }
}

pub(crate) fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Best => "best",
        Verdict::Good => "good",
        Verdict::Mistake => "mistake",
        Verdict::Blunder => "blunder",
    }
}

pub(crate) fn rank(rank: &Rank) -> String {
    let tag = rank.tag.as_ref().map(|tag| format!(" #{tag}")).unwrap_or_default();
    format!("{}{tag}{}", rank.name, if rank.program { " (program)" } else { "" })
}

pub(crate) fn rating(rating: &Rating) -> String {
    let doubt = if rating.provisional { "? (provisional)" } else { "" };
    format!("{} {}{doubt} after {}", rating.variant, rating.rating, count(rating.games, "game"))
}

/// One finished game from a player's side: the day, the outcome, the terms and the opponent.
pub(crate) fn past_game(game: &Game, player: &Named<PlayerId>) -> String {
    /// The last moment that has a four-digit year.
    const LATEST_MS: u64 = 253_402_300_799_000;
    let ended = SystemTime::UNIX_EPOCH
        + Duration::from_millis(game.ended_at_ms.unwrap_or(0).min(LATEST_MS));
    let day = humantime::format_rfc3339_seconds(ended).to_string();
    let mine = game.mark_of(player).unwrap_or(Mark::X);
    let outcome = match game.board.result.as_ref().map(|end| (end.winner, end.reason.known())) {
        Some((Some(winner), _)) if winner == mine => "won",
        Some((Some(_), _)) => "lost",
        Some((None, Some(Reason::Aborted))) => "void",
        Some((None, Some(_))) => "drew",
        Some((None, None)) | None => "over",
    };
    let change = game.seat(mine).and_then(|seat| seat.rating_change);
    let change = change.map(|change| format!("{change:+}")).unwrap_or_default();
    let terms = terms(&game.terms());
    let private = if game.private { " (private)" } else { "" };
    let opponent = name(game, mine.other());
    format!("{day:.10}  {outcome:<4} {change:>4}  {terms:<13} as {mine} v {opponent}{private}")
}

pub(crate) const NO_RANKS: &str = "Nobody has played enough rated games yet.";
pub(crate) const NO_GAMES: &str = "No finished games yet.";
pub(crate) const NO_LIVE_GAME: &str = "No game is in play. The next one will appear here.";
