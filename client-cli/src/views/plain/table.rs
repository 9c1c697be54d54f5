//! Printing what has changed in the game on the table.

use std::time::{Duration, Instant};

use noughts_protocol::{GameId, Offer, Score, Status};
use noughts_rules::Mark;

use super::voice::Voice;
use super::{aloud, board, hall, pages, small_boards, speech};
use crate::model::{Board, Invitation, Model, Prompt, Role, Table, seating};
use crate::printable::printable;
use crate::views::{commentary, rules, tournament};
use crate::wire::{ChatLine, Game, Named};
use crate::words;

/// The most lines of a game's earlier chat that are printed on coming to it.
const EARLIER_CHAT: usize = 10;
/// Two times for a claim that are this close are the same wait, which is announced once.
const SAME_WAIT: Duration = Duration::from_secs(2);

/// What the reader has been told of a game.
pub(super) struct Told {
    game: GameId,
    next: Option<GameId>,
    heading: String,
    board: Option<(Board, Named<Status>, Option<Mark>)>,
    invitation: Option<Invitation>,
    /// What is said of its tournament, above the board.
    preface: Vec<String>,
    /// Sentences that are printed when they first hold.
    remarks: Vec<String>,
    prompt: Option<Prompt>,
    claim_at: Option<Instant>,
}

/// `last` is the table that was printed last, which may be another game's.
pub(super) fn news(
    model: &Model,
    table: &Table,
    last: Option<&Told>,
    voice: Voice,
    chat_line: impl Fn(&ChatLine) -> String,
) -> (Vec<String>, Told) {
    let now = Told {
        game: table.game().game,
        next: table.game().next,
        heading: if voice.spoken { aloud::heading(table) } else { heading(table) },
        board: (!table.game().is_waiting())
            .then(|| (table.board().clone(), table.game().status.clone(), table.game().actor())),
        invitation: model.invitation(),
        preface: tournament::banner(model, table)
            .into_iter()
            .chain(tournament::first_move(table, None))
            .collect(),
        remarks: [
            remarks(model, table),
            pointers(model, table, voice),
            Vec::from_iter(hall::way_back(model, table)),
        ]
        .concat(),
        prompt: table.prompt(model.now()),
        claim_at: table.claim_at(model.now()),
    };
    let before = last.filter(|last| last.game == now.game);
    let mut lines = Vec::new();
    if before.is_none_or(|before| before.heading != now.heading && !table.game().is_over()) {
        lines.push(now.heading.clone());
        let goes_on = table.game().score != Score::default() && !table.game().is_over();
        lines.extend(score(table.game(), voice).filter(|_| goes_on));
    }
    let is_told = |line: &&String| before.is_some_and(|before| before.preface.contains(line));
    lines.extend(now.preface.iter().filter(|line| !is_told(line)).cloned());
    let is_rematch = last.is_some_and(|last| last.next == Some(now.game));
    if before.is_none() && !is_rematch && !model.is_muted() {
        let chat = table.company().chat();
        lines.extend(chat.iter().skip(chat.len().saturating_sub(EARLIER_CHAT)).map(chat_line));
    }
    if before.is_none_or(|before| before.invitation != now.invitation) {
        lines.extend(now.invitation.iter().flat_map(|it| invitation(it, voice)));
    }
    if now.board.is_some() && before.is_none_or(|before| before.board != now.board) {
        let earlier = before.and_then(|before| before.board.as_ref()).map(|(board, ..)| board);
        lines.push(if voice.spoken {
            spoken_state(model, table, earlier, voice)
        } else {
            state(model, table, voice)
        });
    }
    let is_new = |remark: &&String| before.is_none_or(|before| !before.remarks.contains(remark));
    lines.extend(now.remarks.iter().filter(is_new).cloned());
    if before.is_none_or(|before| before.prompt != now.prompt) {
        lines.extend(now.prompt.as_ref().map(|asked| question(table, asked, voice)));
    }
    let told = before.and_then(|before| before.claim_at).zip(now.claim_at);
    if told.is_none_or(|(told, at)| told.max(at) - told.min(at) > SAME_WAIT) {
        lines.extend(commentary::countdown(table, model.now()));
    }
    (lines, now)
}

fn remarks(model: &Model, table: &Table) -> Vec<String> {
    let is_challenge = table.game().is_waiting() && table.game().challenged.is_some();
    let is_idle = !table.is_my_turn() && !table.is_between_games();
    let remarks = [
        commentary::up_next(model, table).filter(|_| !table.game().is_over()),
        (is_challenge && table.role() != Role::Challenged).then(|| {
            format!("{} Type `back` to leave it standing, or `cancel`.", commentary::status(table))
        }),
        commentary::record(model, table),
        commentary::displaced(table).map(str::to_owned),
        commentary::wait(table),
        model.obstacle(),
        model
            .absent_guest()
            .map(|guest| format!("`link` shows a link that signs {} in again.", guest.label())),
        commentary::elsewhere(model).filter(|_| is_idle).map(|news| format!("{news} Type `next`.")),
    ];
    remarks.into_iter().flatten().collect()
}

/// What only a person is told.
fn pointers(model: &Model, table: &Table, voice: Voice) -> Vec<String> {
    let is_news = rules::needs_telling(table.board().variant()) && !table.game().is_over();
    let pointers = [
        seating(table).map(|seating| words::sentence(&seating)),
        (is_news && table.board().moves().len() < 2)
            .then(|| "New to this game? Type `rules`.".into()),
        (table.role() == Role::Watcher).then(|| words::SPECTATORS_CHAT.into()),
        commentary::up_next(model, table).filter(|_| table.game().is_over()),
        table.is_left_behind().then(|| pages::LATEST.into()),
    ];
    pointers.into_iter().flatten().filter(|_| voice.is_personal()).collect()
}

fn heading(table: &Table) -> String {
    let game = table.game();
    let seat = |mark| {
        let you = if table.mark() == Some(mark) { " (you)" } else { "" };
        format!("{mark}: {}{you}", game.seat(mark).map_or("nobody yet".into(), words::seat))
    };
    let title = match table.role() {
        Role::Player(_) | Role::Challenged => format!("Game {}", game.game),
        Role::Watcher => format!("Watching game {}", game.game),
        Role::Local => "At one keyboard".into(),
    };
    let (terms, goal) = (words::game_terms(game), words::goal(&game.board.variant));
    format!("\n{title}: {terms}. {goal}\n{}   {}", seat(Mark::X), seat(Mark::O))
}

fn invitation(invitation: &Invitation, voice: Voice) -> Vec<String> {
    let mut lines = vec![format!("Waiting for an opponent. Invite code: {}", invitation.code)];
    if let Some(link) = &invitation.link {
        lines
            .push(format!("Send this link; it opens in a browser or with `noughts join`:\n{link}"));
        lines.extend(voice.qr_code(link));
    }
    lines.extend(invitation.ssh.as_ref().map(|line| format!("{}\n{line}", words::OVER_SSH)));
    lines.extend(invitation.advice.as_deref().map(printable));
    lines
}

fn state(model: &Model, table: &Table, voice: Voice) -> String {
    let mut text = format!("\n{}\n", board::draw(table.board()));
    if let Some(last) = commentary::last_move(table.board()) {
        text += &format!("Last move: {last}. ");
    }
    if let [Some(x), Some(o)] = Mark::BOTH.map(|mark| table.time_left(mark, model.now())) {
        text += &format!("Clocks: X {}, O {}. ", words::clock(x), words::clock(o));
    }
    text + &standing(model, table, voice)
}

fn spoken_state(model: &Model, table: &Table, before: Option<&Board>, voice: Voice) -> String {
    let mut lines = speech::change(before, table.board(), voice);
    lines.push(standing(model, table, voice));
    lines.join("\n")
}

/// Whose turn it is or how the game ended, and what follows from that.
fn standing(model: &Model, table: &Table, voice: Voice) -> String {
    let mut text = if voice.spoken {
        commentary::status_naming(table, |small| small_boards::place(table.board(), small))
    } else {
        commentary::status(table)
    };
    let notes = [
        commentary::due(table, model.now()),
        commentary::series(table),
        score(table.game(), voice).filter(|_| table.game().is_over()),
        aloud::new_ratings(table.game()).filter(|_| voice.spoken),
    ];
    text.extend(notes.into_iter().flatten().map(|note| format!("\n{note}")));
    text
}

/// A match shows its own score instead.
fn score(game: &Game, voice: Voice) -> Option<String> {
    if voice.spoken {
        return game.series.is_none().then(|| aloud::score(game));
    }
    let [x, o] = Mark::BOTH.map(|mark| game.seat(mark).map_or(mark.to_string(), words::seat));
    let Score { x: x_won, o: o_won, draws } = game.score;
    game.series.is_none().then(|| format!("Score: {x} {x_won}, {o} {o_won}, drawn {draws}."))
}

fn question(table: &Table, prompt: &Prompt, voice: Voice) -> String {
    let text = commentary::prompt(table, prompt);
    let text = match prompt {
        Prompt::Challenged => voice.with_terms(&text, &words::game_terms(table.game())),
        Prompt::Proposed(it) | Prompt::Proposing(it) => {
            voice.with_terms(&text, &words::all_terms(&it.terms, it.stakes))
        }
        _ => text,
    };
    let has_no_stand_in = *prompt == Prompt::Gone && table.game().tournament.is_some();
    format!("{text} {}", answers(if has_no_stand_in { &Prompt::Stalled } else { prompt }))
}

fn answers(prompt: &Prompt) -> &'static str {
    match prompt {
        Prompt::Challenged | Prompt::Offered(_) | Prompt::Proposed(_) => "Type `yes` or `no`.",
        Prompt::Offering(Named::Known(Offer::Rematch)) | Prompt::Proposing(_) => {
            "Type `no` to withdraw, or `lobby`."
        }
        Prompt::Offering(_) => "Type `no` to withdraw.",
        Prompt::Gone => "Type `claim` to win, or `bot` to play on against the bot.",
        Prompt::Stalled => "Type `claim` to win.",
        Prompt::Rival => "Type `switch` to play them.",
        Prompt::Over => "Type `again`, `again TERMS`, `review`, `back` or `quit`.",
        Prompt::Parted => "Type `yes`, `again TERMS`, `back` or `quit`.",
    }
}
