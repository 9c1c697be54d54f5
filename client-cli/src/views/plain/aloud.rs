//! Words for what is written in signs, which a screen reader would spell out or skip.

use std::time::Duration;

use noughts_bot::Verdict;
use noughts_protocol::{PlayerId, Score};
use noughts_rules::Mark;

use crate::model::{Board, Replay, Role, Table};
use crate::views::coaching;
use crate::wire::{Game, Named, Rating, Seat};
use crate::words;

/// Such as "a, b and c".
pub(super) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    match &Vec::from_iter(items.into_iter().map(|item| item.to_string()))[..] {
        [] => String::new(),
        [one] => one.clone(),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

/// A screen reader says 2:05 as a time of day.
pub(super) fn duration(left: Duration) -> String {
    let seconds = u32::try_from(left.as_secs()).unwrap_or(u32::MAX);
    match (seconds / 60, seconds % 60) {
        (0, seconds) => words::count(seconds, "second"),
        (minutes, 0) => words::count(minutes, "minute"),
        (minutes, seconds) => {
            format!("{} {}", words::count(minutes, "minute"), words::count(seconds, "second"))
        }
    }
}

/// Terms as this client writes them, long or short. No name or chat may be passed here.
pub(super) fn terms(written: &str) -> String {
    let spell = |word: &str| {
        if let Some(days) = word.strip_suffix('d').and_then(|days| days.parse().ok()) {
            return Some(format!("{} a move", words::count(days, "day")));
        }
        if let Some(games) = word.strip_prefix("bo").and_then(|games| games.parse::<u32>().ok()) {
            return Some(format!("best of {games}"));
        }
        let (minutes, seconds) = word.split_once('+')?;
        let time = |number: &str, unit: f64| {
            Duration::try_from_secs_f64((number.parse::<f64>().ok()? * unit).round()).ok()
        };
        let (each, more) = (duration(time(minutes, 60.0)?), time(seconds, 1.0)?);
        let more = (!more.is_zero()).then(|| format!(" plus {} a move", duration(more)));
        Some(format!("{each} each{}", more.unwrap_or_default()))
    };
    let clause = |clause: &str| {
        let word = |(at, word): (usize, &str)| match spell(word) {
            _ if at == 0 => word.to_owned(),
            Some(spelt) => format!(", {spelt}"),
            None if word == "rated" => ", rated".into(),
            None => format!(" {word}"),
        };
        String::from_iter(clause.split(' ').enumerate().map(word))
    };
    Vec::from_iter(written.split(", ").map(clause)).join(", ")
}

/// A sentence of this client's, in which these terms come after any name.
pub(super) fn with_terms(sentence: &str, written: &str) -> String {
    match sentence.rsplit_once(written) {
        Some((before, after)) => format!("{before}{}{after}", terms(written)),
        None => sentence.to_owned(),
    }
}

/// What begins a game. Its id is left to `share`.
pub(super) fn heading(table: &Table) -> String {
    let game = table.game();
    let title = match table.role() {
        Role::Player(_) | Role::Challenged => "A game of",
        Role::Watcher => "Watching a game of",
        Role::Local => "At one keyboard, a game of",
    };
    let side = |mark| match game.seat(mark) {
        Some(it) if table.mark() == Some(mark) => format!("You play {mark}, as {}.", seat(it)),
        Some(it) => format!("{mark} is {}.", seat(it)),
        None => format!("Nobody plays {mark} yet."),
    };
    let (terms, goal) = (terms(&words::game_terms(game)), words::goal(&game.board.variant));
    format!("{title} {terms}. {goal}\n{} {}", side(Mark::X), side(Mark::O))
}

/// A line of the lobby, with these players' ratings in words.
pub(super) fn with_seats(line: String, seats: &[Seat]) -> String {
    seats.iter().fold(line, |line, it| line.replacen(&words::seat(it), &seat(it), 1))
}

fn seat(seat: &Seat) -> String {
    let program = if seat.program { ", a program" } else { "" };
    let rating = seat.rating.map(|rating| format!(", {}rated {rating}", provisionally(seat)));
    format!("{}{program}{}", seat.label(), rating.unwrap_or_default())
}

fn provisionally(seat: &Seat) -> &'static str {
    if seat.provisional || seat.rating.is_none() { "provisionally " } else { "" }
}

pub(super) fn score(game: &Game) -> String {
    let [x, o] = Mark::BOTH.map(|mark| words::name(game, mark));
    let Score { x: x_won, o: o_won, draws } = game.score;
    let (x_won, draws) = (words::count(x_won, "game"), words::count(draws, "draw"));
    format!("{x} has won {x_won} and {o} has won {o_won}, with {draws}.")
}

/// Each player's rating after a game that changed it.
pub(super) fn new_ratings(game: &Game) -> Option<String> {
    let rating = |mark| {
        let seat = game.seat(mark)?;
        let change = seat.rating_change?;
        let after = seat.rating.unwrap_or(words::FIRST_RATING).saturating_add(change);
        let way = match change {
            0 => "as before".into(),
            1.. => format!("up {change}"),
            _ => format!("down {}", change.unsigned_abs()),
        };
        Some(format!("{} is now {}rated {after}, {way}.", seat.label(), provisionally(seat)))
    };
    let ratings = Vec::from_iter(Mark::BOTH.into_iter().filter_map(rating));
    (!ratings.is_empty()).then(|| ratings.join(" "))
}

pub(super) fn rating(Rating { variant, rating, provisional, games, .. }: &Rating) -> String {
    let doubt = if *provisional { "provisionally " } else { "" };
    format!("In {variant}, {doubt}rated {rating} after {}.", words::count(*games, "game"))
}

/// A line of this player's history.
pub(super) fn past_game(game: &Game, player: &Named<PlayerId>) -> String {
    let mine = game.mark_of(player).unwrap_or(Mark::X);
    let (fate, opponent) = (words::fate(game, Some(mine)), words::name(game, mine.other()));
    format!("{fate} as {mine} against {opponent}, in {}.", terms(&words::game_terms(game)))
}

pub(super) fn completed_line(board: &Board) -> Option<String> {
    let line = Some(board.line()).filter(|line| !line.is_empty())?.iter();
    let through = match board.small_boards() {
        Some(_) => format!("the {} boards", list(line.map(|it| words::small_board(it.index())))),
        None => list(line.map(|&cell| board.grid().cell_name(cell))),
    };
    Some(format!("The line runs through {through}."))
}

/// The verdict on the move that made `ply` moves, once there is one.
pub(super) fn verdict(replay: &Replay, ply: usize) -> Option<String> {
    let judgement = replay.judgement(ply)?;
    let kind = match judgement.verdict {
        _ if judgement.lost || judgement.opening => return Some(judgement.note.clone()),
        Verdict::Best => "the best move",
        Verdict::Good => "a good move",
        Verdict::Mistake => "a mistake",
        Verdict::Blunder => "a blunder",
    };
    let better = coaching::better_moves(replay, ply);
    let better = better.map(|better| format!(" It was better to play {better}."));
    Some(format!("That is {kind}.{}", better.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::samples::{ADA, BOB, classic, read};

    #[test]
    fn terms_are_spelt_out_whether_long_or_short() {
        for (written, said) in [
            ("ultimate 5+2", "ultimate, 5 minutes each plus 2 seconds a move"),
            ("classic 0.5+0, best of 3, rated", "classic, 30 seconds each, best of 3, rated"),
            ("gomoku 1d bo5 rated", "gomoku, 1 day a move, best of 5, rated"),
        ] {
            assert_eq!(terms(written), said);
        }
        assert_eq!(
            with_terms("classic 1+0 challenges you: classic 1+0.", "classic 1+0"),
            "classic 1+0 challenges you: classic, 1 minute each."
        );
    }

    #[test]
    fn a_result_gives_the_score_and_the_new_ratings() {
        let game = read(classic(
            1,
            "",
            json!({
                "x": {"id": ADA, "name": "Zed", "rating_change": -162},
                "o": {"id": BOB, "name": "Vi", "rating": 1600, "rating_change": 12},
                "score": {"x": 0, "o": 1, "draws": 0},
            }),
        ));
        assert_eq!(score(&game), "Zed has won 0 games and Vi has won 1, with 0 draws.");
        assert_eq!(
            new_ratings(&game).unwrap(),
            "Zed is now provisionally rated 1338, down 162. Vi is now rated 1612, up 12."
        );
    }
}
