//! The leaderboard, a player's games, and replays, as lines.

use noughts_rules::Mark;

use super::board;
use crate::model::{Page, PlayerPage, Replay, Verdicts};
use crate::views::commentary;
use crate::wire::Leaderboard;
use crate::words;

/// What to print for `page`, given the page printed `before` it.
pub(super) fn news(page: &Page, before: Option<&Page>) -> Vec<String> {
    match (page, before) {
        (Page::Leaderboard(top), _) => leaderboard(top),
        (Page::Player(player), _) => profile(player),
        (Page::Replay(now), Some(Page::Replay(before))) if now.exhibit() == before.exhibit() => {
            replay_news(now, before)
        }
        (Page::Replay(replay), _) => {
            let game = replay.exhibit();
            let [x, o] = Mark::BOTH.map(|mark| format!("{mark} {}", game.name(mark)));
            let (variant, moves) =
                (game.board().variant(), words::count(replay.length() as u32, "move"));
            let mut lines = vec![format!("{x} v {o}, {variant}, {moves}. {}.", game.result())];
            if replay.is_judging() {
                lines.push("Judging the moves...".into());
            } else {
                lines.push(
                    "Type next, prev, first, last or a move's number; review, save, svg or back."
                        .into(),
                );
                lines.push(step(replay, replay.ply()));
            }
            lines
        }
    }
}

fn replay_news(now: &Replay, before: &Replay) -> Vec<String> {
    /// Progress is printed each time this many more moves are judged.
    const STRIDE: usize = 10;
    match (now.verdicts(), before.verdicts()) {
        (Some(Verdicts::Coming { .. }), None) => vec!["Judging the moves...".into()],
        (Some(Verdicts::Coming { done, total }), Some(Verdicts::Coming { done: earlier, .. })) => {
            let due = done / STRIDE > earlier / STRIDE;
            due.then(|| format!("Judged {done} of {total}.")).into_iter().collect()
        }
        (Some(Verdicts::Ready(review)), Some(Verdicts::Coming { .. })) => {
            let judged = |ply| format!("{ply:>3}. {}", commentary::judged_move(now, ply));
            let mut lines: Vec<_> = (1..=now.length()).map(judged).collect();
            lines.extend([step(now, now.ply()), review.summary.clone()]);
            lines.extend(
                (!review.exact).then(|| "These verdicts are the engine's estimate.".into()),
            );
            lines
        }
        _ => vec![step(now, now.ply())],
    }
}

pub(super) fn step(replay: &Replay, ply: usize) -> String {
    let (board, said) = (board::draw(&replay.board(ply)), commentary::judged_move(replay, ply));
    format!("\n{board}\nMove {ply} of {}: {said}.", replay.length())
}

fn leaderboard(top: &Leaderboard) -> Vec<String> {
    let mut lines = vec![format!("Leaderboard, {}:", top.variant)];
    lines.extend(top.players.items.iter().map(|rank| {
        let games = words::count(rank.games, "game");
        format!("{:>3}  {:>4}  {}, {games}", rank.place, rank.rating, words::rank(rank))
    }));
    lines.extend(words::unread(top.players.unread));
    if top.players.is_empty() {
        lines.push(words::NO_RANKS.into());
    }
    lines
}

fn profile(page: &PlayerPage) -> Vec<String> {
    let PlayerPage { profile, history, .. } = page;
    let program = if profile.program { ", a program" } else { "" };
    let mut lines = vec![format!("{} ({}{program})", profile.name, profile.id)];
    lines.extend(profile.ratings.items.iter().map(|rating| format!("  {}", words::rating(rating))));
    lines.extend(words::unread(profile.ratings.unread));
    lines.extend(history.games.items.iter().zip(1..).map(|(game, number)| {
        format!("{number:>3}  {}  {}", game.game, words::past_game(game, &profile.id))
    }));
    lines.extend(words::unread(history.games.unread));
    lines.push(match (history.games.is_empty(), &history.next) {
        (true, _) => words::NO_GAMES.into(),
        (false, Some(_)) => "Type a number to replay that game, or `older` for more.".into(),
        (false, None) => "Type a number to replay that game.".into(),
    });
    lines
}
