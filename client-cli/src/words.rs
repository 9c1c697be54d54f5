//! Values in words, for the model and both views.

use std::time::{Duration, SystemTime};

use noughts_bot::Verdict;
use noughts_protocol::{PlayerId, Reason, Tally};
use noughts_rules::{Mark, Starter, Variant};

use crate::printable::printable;
use crate::wire::{
    Game, Leaderboard, ListedGame, ListedTournament, Named, Person, Profile, Rank, Rating, Seat,
    Stakes, Terms, Versus,
};

/// What a seat without a rating starts from.
pub(crate) const FIRST_RATING: i32 = 1500;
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

/// Says how many elements of a list could not be read.
pub(crate) fn unread(number: usize) -> Option<String> {
    (number > 0).then(|| format!("This version cannot read {number} more."))
}

pub(crate) fn terms(Terms { variant, clock, opening }: &Terms) -> String {
    let parts = [
        Some(variant.to_string()),
        opening.as_ref().map(ToString::to_string),
        clock.map(|clock| clock.to_string()),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" ")
}

pub(crate) fn all_terms(basic: &Terms, Stakes { days, rated, best_of }: Stakes) -> String {
    let parts = [
        Some(terms(basic)),
        days.map(|days| format!("{} a move", count(days.into(), "day"))),
        best_of.map(|games| format!("best of {games}")),
        rated.then(|| "rated".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The terms in few letters, for a list, and in a form that can be typed.
pub(crate) fn short_terms(basic: &Terms, Stakes { days, rated, best_of }: Stakes) -> String {
    let parts = [
        Some(terms(basic)),
        days.map(|days| format!("{days}d")),
        best_of.map(|games| format!("bo{games}")),
        rated.then(|| "rated".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The player's side, who starts, and whether it counts.
pub(crate) fn seating(
    mine: Mark,
    terms: &Terms,
    stakes: Stakes,
    starter: Option<Starter>,
) -> String {
    let side = match (terms.opening.as_ref().and_then(Named::known).is_some(), mine) {
        (false, Mark::X) => "you play X and start",
        (false, Mark::O) => "you play O, they start",
        (true, Mark::X) => "you lay three stones, they pick a side",
        (true, Mark::O) => "they lay three stones, you pick a side",
    };
    let rematches = match starter.filter(|_| stakes.best_of.is_none()) {
        Some(Starter::Alternate) => "; rematches swap marks",
        Some(Starter::Winner) => "; winner starts a rematch",
        _ => "",
    };
    format!("{side}, {}{rematches}", if stakes.rated { "rated" } else { "unrated" })
}

/// A phrase of this client's own as a sentence.
pub(crate) fn sentence(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// Someone's words between quotes that they cannot close themselves.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace(['"', '“', '”'], "'"))
}

pub(crate) fn game_terms(game: &Game) -> String {
    all_terms(&game.terms(), game.stakes)
}

pub(crate) fn tournament_terms(listed: &ListedTournament) -> String {
    let format = listed.format.to_string().replace('_', " ");
    let length = listed.minutes.map(|minutes| format!(" of {minutes} min")).unwrap_or_default();
    let stakes = Stakes { rated: listed.rated, ..Stakes::default() };
    format!("{format}{length}, {}", all_terms(&listed.terms, stakes))
}

/// What is left for a slow move. A fresh turn reads as its whole number of days.
pub(crate) fn time_to_move(left: Duration) -> String {
    let minutes = left.as_secs().div_ceil(60);
    match (minutes, minutes.div_ceil(60)) {
        (..=120, _) => format!("{minutes} min"),
        (_, hours @ ..48) => format!("{hours} h"),
        (_, hours) => format!("{} days", hours / 24),
    }
}

pub(crate) fn goal(variant: &Named<Variant>) -> String {
    let Some(variant) = variant.known() else { return "The server knows the rules.".into() };
    match variant {
        Variant::MISERE => "Three in a row loses.".into(),
        Variant::ULTIMATE => "Win three boards in a row.".into(),
        Variant::CLASSIC => "Three in a row wins.".into(),
        Variant::EXACT5 => "Exactly five in a row wins.".into(),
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
        details if details.is_empty() => seat.label(),
        details => format!("{} ({details})", seat.label()),
    }
}

pub(crate) fn listed_players(game: &ListedGame) -> String {
    [&game.x, &game.o].into_iter().flatten().map(seat).collect::<Vec<_>>().join(" v ")
}

pub(crate) fn name(game: &Game, mark: Mark) -> String {
    game.seat(mark).map_or_else(|| mark.to_string(), Seat::label)
}

/// How a game ended, and its match if that ended with it, for whoever sits at `mine`.
/// A `person` gets a clearer sentence in one case. Scripts match on the other, so it must not change.
pub(crate) fn result(game: &Game, mine: Option<Mark>, person: bool) -> String {
    let outcome = outcome(game, mine, person);
    let Some(series) = game.series.filter(|series| series.over) else { return outcome };
    let Some(winner) = series.winner.and_then(|id| game.mark_of(&id.into())) else {
        return format!("{outcome} The match ends without a winner.");
    };
    let who = if mine == Some(winner) { "You win".into() } else { name(game, winner) + " wins" };
    // The score does not explain a match that was left.
    if game.is_aborted() || game.ended_as(Reason::Abandoned) {
        return format!("{outcome} Leaving a game gives up its match. {who} the match.");
    }
    let (x, o) = (series.score.x, series.score.o);
    let (won, lost) = if winner == Mark::X { (x, o) } else { (o, x) };
    format!("{outcome} {who} the match, {won} to {lost}.")
}

fn outcome(game: &Game, mine: Option<Mark>, person: bool) -> String {
    let Some(result) = &game.board.result else { return "The game is over.".into() };
    let Some(winner) = result.winner else {
        return match result.reason {
            Named::Known(Reason::Aborted) => "The game was aborted.".into(),
            Named::Known(Reason::Agreed) => "A draw, by agreement.".into(),
            Named::Known(_) => "A draw.".into(),
            Named::Unknown(_) => format!("The game is over. Reason: {}.", result.reason),
        };
    };
    let wins = if mine == Some(winner) {
        "You win!".into()
    } else {
        format!("{} wins.", name(game, winner))
    };
    let loser =
        if mine == Some(winner.other()) { "You".into() } else { name(game, winner.other()) };
    match result.reason.known() {
        Some(Reason::Resigned) => format!("{wins} {loser} resigned."),
        Some(Reason::Timeout) => format!("{wins} {loser} ran out of time."),
        Some(Reason::Abandoned) if game.tournament.is_some() && !game.has_moved(winner.other()) => {
            format!("{wins} {loser} made no first move.")
        }
        Some(Reason::Abandoned) if person && mine == Some(winner.other()) => {
            format!("{wins} You were away too long.")
        }
        Some(Reason::Abandoned) => format!("{wins} {loser} left the game."),
        Some(_) if game.board.variant.is(Variant::MISERE) => format!("{wins} {loser} made a line."),
        Some(_) => wins,
        None => format!("{wins} Reason: {}.", result.reason),
    }
}

fn tally(Tally { wins, draws, losses }: Tally) -> String {
    format!("{wins} won, {draws} drawn, {losses} lost")
}

/// The player's own record against another.
pub(crate) fn record(opponent: &str, total: Tally) -> String {
    if total == Tally::default() {
        return format!("You have finished no game with {opponent} yet.");
    }
    format!("You against {opponent}: {}.", tally(total))
}

/// The same, and for each variant if there are several.
pub(crate) fn full_record(opponent: &str, versus: &Versus) -> Vec<String> {
    let variants = versus.variants.iter().filter(|_| versus.variants.len() > 1);
    let variants = variants.map(|(variant, each)| format!("  {variant}: {}", tally(*each)));
    [record(opponent, versus.total)].into_iter().chain(variants).collect()
}

/// What is known of a person beside their name.
pub(crate) fn about(person: &Person, blocked: bool) -> String {
    let presence = match (person.online, person.playing) {
        (true, true) => "playing",
        (true, false) => "online",
        (false, _) => "offline",
    };
    let traits = [(person.met, "you have met"), (person.program, "program"), (blocked, "blocked")];
    let traits = traits.into_iter().filter_map(|(holds, word)| holds.then_some(word));
    [presence].into_iter().chain(traits).collect::<Vec<_>>().join(", ")
}

pub(crate) fn nobody(search: Option<&str>) -> String {
    match search {
        Some(name) => format!("No past opponent, and nobody online, has \"{name}\" in their name."),
        None => "Nobody else is online, and you have played nobody yet.".into(),
    }
}

pub(crate) fn new_address(base: &str) -> String {
    format!("New address: {}", printable(base))
}

/// Minutes and seconds, with tenths for the last ten seconds.
pub(crate) fn clock(left: Duration) -> String {
    match left.as_secs() {
        seconds @ ..10 => format!("0:0{seconds}.{}", left.subsec_millis() / 100),
        seconds => minutes_and_seconds(seconds),
    }
}

pub(crate) fn minutes_and_seconds(seconds: u64) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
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
    format!("{}{}", rank.label, if rank.program { " (program)" } else { "" })
}

/// A player's name with their id, by which anyone can challenge them.
pub(crate) fn profile(profile: &Profile) -> String {
    format!("{} ({}{})", profile.name, profile.id, if profile.program { ", a program" } else { "" })
}

pub(crate) fn rating(rating: &Rating) -> String {
    let doubt = if rating.provisional { "? (provisional)" } else { "" };
    format!("{} {}{doubt} after {}", rating.variant, rating.rating, count(rating.games, "game"))
}

/// Why the reader is not among the ranked, if they are not.
pub(crate) fn unranked(top: &Leaderboard) -> Option<String> {
    let reader = top.reader.as_ref()?;
    if top.players.items.iter().any(|rank| rank.id == reader.id) {
        return None;
    }
    let Some(own) = reader.ratings.items.iter().find(|own| own.variant == top.variant) else {
        return Some(format!(
            "You are not ranked: you have played no rated game of {}.",
            top.variant
        ));
    };
    let why = match own.unlisted.as_ref().map(ToString::to_string).as_deref() {
        Some("few_opponents") => "you need rated games against more different people",
        Some("inactive") => "you have played no rated game lately",
        Some(_) => "the server has a reason that this version does not know",
        None if own.provisional => "it is provisional until you have played more rated games",
        None if top.provisional.items.iter().any(|rank| rank.id == reader.id) => {
            "you need more rated games, against different people"
        }
        None => "the list holds only the best",
    };
    Some(format!("Your rating of {} is not ranked here: {why}.", own.rating))
}

/// What a finished game came to for one side, in a word.
pub(crate) fn fate(game: &Game, mine: Option<Mark>) -> &'static str {
    match game.board.result.as_ref().map(|end| (end.winner, end.reason.known())) {
        Some((winner @ Some(_), _)) if winner == mine => "won",
        Some((Some(_), _)) => "lost",
        Some((None, Some(Reason::Aborted))) => "void",
        Some((None, Some(_))) => "drew",
        Some((None, None)) | None => "over",
    }
}

/// One finished game from a player's side: the day, the outcome, the terms and the opponent.
pub(crate) fn past_game(game: &Game, player: &Named<PlayerId>) -> String {
    /// The last moment that has a four-digit year.
    const LATEST_MS: u64 = 253_402_300_799_000;
    let ended = SystemTime::UNIX_EPOCH
        + Duration::from_millis(game.ended_at_ms.unwrap_or(0).min(LATEST_MS));
    let day = humantime::format_rfc3339_seconds(ended).to_string();
    let mine = game.mark_of(player).unwrap_or(Mark::X);
    let outcome = fate(game, Some(mine));
    let change = game.seat(mine).and_then(|seat| seat.rating_change);
    let change = change.map(|change| format!("{change:+}")).unwrap_or_default();
    let terms = terms(&game.terms());
    let private = if game.private { " (private)" } else { "" };
    let opponent = name(game, mine.other());
    format!("{day:.10}  {outcome:<4} {change:>4}  {terms:<13} as {mine} v {opponent}{private}")
}

/// Another player's private games count in the record against them, but are not listed.
pub(crate) fn no_games(versus: Option<&Versus>) -> &'static str {
    match versus {
        Some(versus) if versus.total != Tally::default() => {
            "Your games together are private, so they are on your own profile."
        }
        Some(_) => "No finished games in public yet.",
        None => "No finished games yet.",
    }
}

pub(crate) const SPECTATORS_CHAT: &str =
    "Only spectators read what you say here. The players do not.";
pub(crate) const HIDDEN: &str = "Strangers do not see you in this list";
pub(crate) const NO_RANKS: &str = "Nobody has played enough rated games yet.";
pub(crate) const PROVISIONAL: &str = "Provisional: too few games or opponents to be ranked";
pub(crate) fn download(server: &crate::Address, file: &str) -> String {
    format!("Over ssh no file is saved. Get it from {server}/api/{file}")
}

pub(crate) const OVER_SSH: &str = "Or in a terminal, with nothing installed:";
pub(crate) const NO_LIVE_GAME: &str = "No game is in play. The next one will appear here.";
