//! The leaderboard, people, a player's games, links and replays, as lines.

use noughts_rules::Mark;

use super::voice::Voice;
use super::{aloud, board, speech, standings};
use crate::model::{Model, Page, PlayerPage, Replay, Roster, SignInLink, Study, Trial, Verdicts};
use crate::printable::printable;
use crate::views::coaching;
use crate::wire::{Leaderboard, Rank};
use crate::words;

pub(super) const LATEST: &str = "A rematch followed this game. `latest` goes to the last one.";
const EXPLORE: &str = "Type a cell to play it instead, `explore` for what each is worth, or `try` to try a mistake again.";

/// What to print for `page`, given the page printed `before` it.
pub(super) fn news(model: &Model, page: &Page, before: Option<&Page>, voice: Voice) -> Vec<String> {
    match (page, before) {
        (Page::Leaderboard(top), _) => leaderboard(top, voice)
            .into_iter()
            .chain(words::unranked(top).filter(|_| voice.is_personal()))
            .collect(),
        (Page::Player(player), _) => profile(player, voice),
        (Page::People(roster), _) => people(model, roster),
        (Page::Results(results), _) => standings::results(results, model.my_id(), voice),
        (Page::Link(link), _) => sign_in(link, voice),
        (Page::Shelf(shelf), _) => {
            let heading = format!("{} games in this file:", shelf.len());
            [heading]
                .into_iter()
                .chain(shelf.titles())
                .chain(["Type a number to open that game.".into()])
                .collect()
        }
        (Page::Replay(now), before) if let Some(study) = now.study() => {
            let is_new = !matches!(before, Some(Page::Replay(before)) if before.study().is_some());
            let how = "Type a move for the side to move; undo, next, bot, try, share or back.";
            is_new.then(|| how.into()).into_iter().chain(analysis(now, study, voice)).collect()
        }
        (Page::Replay(now), Some(Page::Replay(before))) if now.exhibit() == before.exhibit() => {
            replay_news(now, before, voice)
        }
        (Page::Replay(replay), _) => {
            let game = replay.exhibit();
            let [x, o] = Mark::BOTH.map(|mark| format!("{mark} {}", game.name(mark)));
            let (variant, moves) = (game.rules(), words::count(replay.length() as u32, "move"));
            let mut lines = vec![format!("{x} v {o}, {variant}, {moves}. {}.", game.result())];
            if replay.is_judging() {
                lines.push("Judging the moves...".into());
            } else {
                lines.push(
                    "Type next, prev, first, last or a move's number; review, save, svg or back."
                        .into(),
                );
                lines.extend((voice.is_personal() && game.can_be_judged()).then(|| EXPLORE.into()));
                lines.push(step(replay, replay.ply(), voice));
            }
            lines.extend((game.next().is_some() && voice.is_personal()).then(|| LATEST.into()));
            lines
        }
    }
}

fn replay_news(now: &Replay, before: &Replay, voice: Voice) -> Vec<String> {
    /// Progress is printed each time this many more moves are judged.
    const STRIDE: usize = 10;
    match (now.verdicts(), before.verdicts()) {
        (Some(Verdicts::Coming { .. }), None) => vec!["Judging the moves...".into()],
        (Some(Verdicts::Coming { done, total }), Some(Verdicts::Coming { done: earlier, .. })) => {
            let due = done / STRIDE > earlier / STRIDE;
            due.then(|| format!("Judged {done} of {total}.")).into_iter().collect()
        }
        (Some(Verdicts::Ready(review)), Some(Verdicts::Coming { .. })) => {
            let judged = |ply| match aloud::verdict(now, ply).filter(|_| voice.spoken) {
                Some(verdict) => {
                    format!("Move {ply}. {} {verdict}", speech::played(&now.board(ply)))
                }
                None => format!("{ply:>3}. {}", coaching::judged_move(now, ply)),
            };
            let mut lines: Vec<_> = (1..=now.length()).map(judged).collect();
            let swings = String::from_iter(
                coaching::swings(now, 9).iter().map(|level| format!(" {}", level + 1)),
            );
            lines.extend((voice.is_personal() && !swings.is_empty()).then(|| {
                format!("X's chances after each move, from 1 (lost) to 9 (won):{swings}.")
            }));
            lines.extend([step(now, now.ply(), voice)].into_iter().chain(coaching::summary(now)));
            lines.extend(
                (!review.exact).then(|| "These verdicts are the engine's estimate.".into()),
            );
            lines
        }
        _ => vec![step(now, now.ply(), voice)],
    }
}

pub(super) fn step(replay: &Replay, ply: usize, voice: Voice) -> String {
    if voice.spoken {
        let board = replay.board(ply);
        let played =
            if ply == 0 { speech::position(&board, voice) } else { speech::played(&board) };
        let said = [
            Some(played),
            aloud::verdict(replay, ply),
            coaching::lesson(replay, ply),
            aloud::completed_line(&board),
        ];
        let said = said.into_iter().flatten();
        return format!("Move {ply} of {}. {}", replay.length(), Vec::from_iter(said).join(" "));
    }
    // A script's boards hold nothing but marks.
    let labels = if voice.is_personal() && ply == replay.ply() {
        coaching::labels(replay)
    } else {
        Vec::new()
    };
    let (board, said) =
        (board::draw_with(&replay.board(ply), &labels), coaching::judged_move(replay, ply));
    let lesson =
        coaching::lesson(replay, ply).map(|lesson| format!("\n{lesson}")).unwrap_or_default();
    format!("\n{board}\nMove {ply} of {}: {said}.{lesson}", replay.length())
}

/// Nothing until the engine has had its say.
fn analysis(replay: &Replay, study: &Study, voice: Voice) -> Vec<String> {
    /// As many as a 3x3 board has.
    const MAX_NAMED: usize = 9;
    if study.is_busy() {
        return Vec::new();
    }
    let board = (!voice.spoken)
        .then(|| format!("\n{}", board::draw_with(&replay.shown(), &coaching::labels(replay))));
    let has_failed = matches!(study.trial(), Some(Trial::Judged(tried)) if tried.errs());
    let rest = if has_failed {
        vec!["Type `try` for another try.".into()]
    } else {
        coaching::prospects(replay, study, MAX_NAMED)
    };
    board.into_iter().chain(coaching::situation(replay, study)).chain(rest).collect()
}

fn leaderboard(top: &Leaderboard, voice: Voice) -> Vec<String> {
    let mut lines = vec![format!("Leaderboard, {}:", top.variant)];
    let line = |rank: &Rank, doubt| {
        let games = words::count(rank.games, "game");
        format!("{:>3}  {:>4}{doubt} {}, {games}", rank.place, rank.rating, words::rank(rank))
    };
    lines.extend(top.players.items.iter().map(|rank| line(rank, ' ')));
    if top.players.is_empty() {
        lines.push(words::NO_RANKS.into());
    }
    if !top.provisional.is_empty() {
        lines.push(format!("{}:", words::PROVISIONAL));
        lines.extend(
            top.provisional
                .items
                .iter()
                .map(|rank| line(rank, if voice.spoken { ' ' } else { '?' })),
        );
    }
    lines.extend(words::unread(top.players.unread + top.provisional.unread));
    lines
}

fn people(model: &Model, Roster { search, people }: &Roster) -> Vec<String> {
    let mut lines = vec!["People:".to_owned()];
    lines.extend(people.items.iter().zip(1..).map(|(person, number)| {
        let about = words::about(person, model.has_blocked(person.id));
        format!("{number:>3}  {}  {} ({about})", person.id, person.label)
    }));
    lines.extend(words::unread(people.unread));
    let link = if model.is_hosting() { ", `link NUMBER`" } else { "" };
    lines.push(if people.is_empty() {
        words::nobody(search.as_deref())
    } else {
        format!("Type a number for a profile, `challenge NUMBER`, `block NUMBER`{link} or `back`.")
    });
    lines.extend(model.is_hidden().then(|| format!("{}, until `unhide`.", words::HIDDEN)));
    lines
}

fn sign_in(SignInLink { title, url, advice }: &SignInLink, voice: Voice) -> Vec<String> {
    let heading = format!("{title}:\n{}", printable(url));
    let foot = advice.iter().cloned().chain(["Type `back` to go on.".into()]);
    [heading].into_iter().chain(voice.qr_code(url)).chain(foot).collect()
}

fn profile(page: &PlayerPage, voice: Voice) -> Vec<String> {
    let PlayerPage { profile, history, versus, .. } = page;
    let mut lines = vec![words::profile(profile)];
    let rating = if voice.spoken { aloud::rating } else { words::rating };
    lines.extend(profile.ratings.items.iter().map(|own| format!("  {}", rating(own))));
    lines.extend(words::unread(profile.ratings.unread));
    lines
        .extend(versus.iter().flat_map(|versus| words::full_record(profile.name.as_str(), versus)));
    lines.extend(history.games.items.iter().zip(1..).map(|(game, number)| {
        if voice.spoken {
            return format!("{number}, {}", aloud::past_game(game, &profile.id));
        }
        format!("{number:>3}  {}  {}", game.game, words::past_game(game, &profile.id))
    }));
    lines.extend(words::unread(history.games.unread));
    lines.push(match (history.games.is_empty(), &history.next) {
        (true, _) => words::no_games(versus.as_ref()).into(),
        (false, Some(_)) => "Type a number to replay that game, or `older` for more.".into(),
        (false, None) => "Type a number to replay that game.".into(),
    });
    lines
}
