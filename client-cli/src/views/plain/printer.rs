//! Printing what has changed in the model since the last look.

use std::io;
use std::time::{Duration, Instant};

use noughts_protocol::{GameId, Offer, Score, Status};
use noughts_rules::Mark;

use super::voice::Voice;
use super::{aloud, board, hall, pages, rewind, small_boards, speech, wall};
use crate::console::Console;
use crate::driver::Driver;
use crate::model::{
    Action, Board, Entry, Invitation, LinkState, Model, Page, Prompt, Replay, Role, Scene, Seek,
    Table, Tone, seating,
};
use crate::printable::printable;
use crate::views::{chat, commentary, rules, tournament};
use crate::wire::{ChatLine, Game, Named};
use crate::words;

/// The most lines of a game's earlier chat that are printed on coming to it.
const EARLIER_CHAT: usize = 10;
/// Two states name the same time for a claim no more exactly than this.
const SAME_WAIT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Printer {
    /// The lobby's lines by number. A number is never reused, so a late choice cannot go astray.
    pub list: Vec<(usize, Action)>,
    last_number: usize,
    shown: Shown,
    greeted: bool,
    console: Console,
    voice: Voice,
    asked_name: bool,
    hall: hall::Told,
}

/// What the reader has last been told.
#[derive(Default)]
enum Shown {
    #[default]
    Nothing,
    Lobby,
    Text(String),
    Page(Page),
    Table(Box<Seen>),
    Rewound(rewind::Told),
    Hall,
    Wall(wall::Told),
}

struct Seen {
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

impl Printer {
    pub(super) fn new(console: Console, spoken: bool) -> Printer {
        let (typed, draws_codes) = (console.is_typed(), console.draws_codes());
        let voice = Voice { typed, spoken, draws_codes };
        Printer { console, voice, ..Printer::default() }
    }

    pub(super) fn print(&self, text: &str) -> io::Result<()> {
        self.console.print(&(self.voice.render(text) + "\n"))
    }

    pub(super) fn voice(&self) -> Voice {
        self.voice
    }

    pub(super) fn speak(&mut self, spoken: bool) {
        self.voice.spoken = spoken;
        self.forget();
    }

    fn chat(&self, table: &Table, line: &ChatLine) -> String {
        if self.voice.is_personal() {
            let width = self.console.size().ok().map(|(width, _)| width).filter(|&it| it > 0);
            self.voice.chat(&chat::sentence(table, line), width)
        } else {
            line.to_string()
        }
    }

    /// Makes the next look print everything.
    pub(super) fn forget(&mut self) {
        (self.shown, self.hall) = Default::default();
    }

    pub(super) fn rest_of(&self, replay: &Replay) -> io::Result<()> {
        let rest = (replay.ply() + 1..=replay.length()).filter(|_| replay.verdicts().is_none());
        rest.into_iter().try_for_each(|ply| self.print(&pages::step(replay, ply, self.voice)))
    }

    pub(super) fn show(&mut self, driver: &mut Driver) -> io::Result<()> {
        let model = &driver.model;
        if let (Some(me), Some(address), false) =
            (model.link().me(), model.link().address(), self.greeted)
        {
            self.greeted = true;
            self.print(&format!(
                "You are {} on {address}. Type `help` for the commands.",
                me.name
            ))?;
        }
        for note in driver.notes.drain(..) {
            match note.tone {
                Tone::Refusal => self.console.remark(&(note.text + "\n"))?,
                Tone::Chat
                    if let Some(table) = model.table().filter(|_| self.voice.is_personal())
                        && let Some(line) = table
                            .company()
                            .chat()
                            .iter()
                            .rfind(|line| printable(&line.to_string()) == note.text) =>
                {
                    self.print(&self.chat(table, line))?
                }
                Tone::News | Tone::Chat => self.print(&note.text)?,
                Tone::Call => self.print(&format!("{} Type `next`.", note.text))?,
            }
        }
        // Only a person at a terminal can hear it, and a script must not read it.
        if std::mem::take(&mut driver.bell) && self.console.is_shown() {
            self.console.print("\x07")?;
        }
        self.news(model).iter().try_for_each(|line| self.print(line))?;
        // While a tunnel starts the invite is made meanwhile, and the question must come after it.
        let name = model.name_in_question().filter(|_| model.awaits_name() || !model.is_arriving());
        match (std::mem::replace(&mut self.asked_name, name.is_some()), name) {
            (false, Some(name)) => {
                model
                    .seat_in_question(|terms| self.voice.terms(terms))
                    .iter()
                    .try_for_each(|terms| self.print(terms))?;
                self.print(&format!("Type your name, or press Enter to be seen as {name}."))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn news(&mut self, model: &Model) -> Vec<String> {
        if let Some(page) = model.pages().last() {
            let before = if let Shown::Page(before) = &self.shown { Some(before) } else { None };
            let lines = if before == Some(page) {
                Vec::new()
            } else {
                pages::news(model, page, before, self.voice)
            };
            self.shown = Shown::Page(page.clone());
            return lines;
        }
        if let Some(lines) = self.spectacle(model) {
            return lines;
        }
        match model.scene() {
            Scene::Table(table) => self.table(model, table),
            _ if model.is_arriving()
                || model.is_in_hall()
                || model.is_organising()
                || model.awaits_name()
                || model.link().state() != LinkState::Up =>
            {
                Vec::new()
            }
            Scene::Lobby if model.listing().is_none() || !model.knows_agenda() => Vec::new(),
            Scene::Lobby => self.lobby(model),
            Scene::BetweenGames => {
                self.once(words::NO_LIVE_GAME.into(), words::NO_LIVE_GAME.into())
            }
            Scene::Seeking(seek) => self.seeking(model, seek),
        }
    }

    /// The news of an earlier board, a wall or a tournament, if one of those is on show.
    fn spectacle(&mut self, model: &Model) -> Option<Vec<String>> {
        if let Some((table, board)) = model.table().zip(model.rewound()) {
            let before = if let Shown::Rewound(told) = &self.shown { Some(told) } else { None };
            let (lines, told) = rewind::news(table, &board, before, self.voice);
            self.shown = Shown::Rewound(told);
            return Some(lines);
        }
        if let Some(wall) = model.wall() {
            let before = std::mem::take(&mut self.shown);
            let mut told =
                if let Shown::Wall(told) = before { told } else { wall::Told::default() };
            let lines = told.news(model, wall, self.voice);
            self.shown = Shown::Wall(told);
            return Some(lines);
        }
        let hall = model.hall()?;
        let is_back = !matches!(std::mem::replace(&mut self.shown, Shown::Hall), Shown::Hall);
        Some(self.hall.news(model, hall, is_back, self.voice))
    }

    fn once(&mut self, key: String, text: String) -> Vec<String> {
        let known = matches!(&self.shown, Shown::Text(shown) if *shown == key);
        self.shown = Shown::Text(key);
        if known { Vec::new() } else { vec![text] }
    }

    fn seeking(&mut self, model: &Model, seek: &Seek) -> Vec<String> {
        let terms = self.voice.terms(&words::terms(&seek.terms));
        let wait =
            seek.bot_at.map(|at| at.saturating_duration_since(model.now()).as_secs_f64().round());
        let advice = match wait {
            Some(0.0) => return Vec::new(),
            Some(wait) => format!(
                "The bot steps in after {wait} s; type `bot` for now, `wait` for never, or `cancel`."
            ),
            None if model.has_stand_in() => "Type `bot` to go back to your game against it.".into(),
            None => "Type `bot` to play the bot, or `cancel`.".into(),
        };
        self.once(
            format!("{terms} {}", wait.is_some()),
            format!("Looking for an opponent: {terms}.\n{advice}"),
        )
    }

    fn lobby(&mut self, model: &Model) -> Vec<String> {
        let fresh = !matches!(std::mem::replace(&mut self.shown, Shown::Lobby), Shown::Lobby);
        self.hall = hall::Told::default();
        let before = std::mem::take(&mut self.list);
        let (own, listed): (Vec<_>, Vec<_>) = model.entries().into_iter().partition(Entry::is_own);
        let mut lines = Vec::new();
        let online = model.listing().map_or(0, |lobby| lobby.online);
        let headings = [
            (!own.is_empty()).then(|| "\nYour games:".to_owned()),
            Some(format!("\nLobby: {} online.", words::count(online, "player"))),
        ];
        let has_games = !model.agenda().is_empty();
        for (heading, entries) in headings.into_iter().zip([own, listed]) {
            lines.extend(heading.filter(|_| fresh));
            for Entry { verb, terms, who, seats, details, action, .. } in entries {
                let known = before.iter().find(|(_, listed)| *listed == action);
                self.last_number += usize::from(known.is_none());
                let number = known.map_or(self.last_number, |(number, _)| *number);
                if fresh || known.is_none() {
                    let details = details
                        .filter(|_| self.voice.is_personal())
                        .map(|details| format!(" ({details})"));
                    let terms = self.voice.terms(&terms);
                    let who = if self.voice.spoken { aloud::with_seats(who, &seats) } else { who };
                    let gap = if self.voice.spoken { "  " } else { " " };
                    lines.push(format!(
                        "{number:>3}  {verb:<5}  {terms:<13}{gap}{who}{}",
                        details.unwrap_or_default()
                    ));
                }
                self.list.push((number, action));
            }
        }
        if fresh {
            lines.extend(model.listing().and_then(|listing| words::unread(listing.unread)));
            lines.push(
                "Type `play` for a quick match, `bot`, `open`, `invite`, `who`, or a line's number."
                    .into(),
            );
            lines.extend(match model.due_elsewhere() {
                0 => has_games.then(|| "`resume` goes back to your game.".into()),
                _ => Some("`next` goes to the next game that needs you.".into()),
            });
        } else {
            let gone = before.iter().filter(|entry| !self.list.contains(entry));
            lines.extend(gone.map(|(number, _)| format!("{number:>3}  is no longer listed")));
        }
        lines
    }

    fn table(&mut self, model: &Model, table: &Table) -> Vec<String> {
        let now = Seen {
            game: table.game().game,
            next: table.game().next,
            heading: if self.voice.spoken { aloud::heading(table) } else { heading(table) },
            board: (!table.game().is_waiting()).then(|| {
                (table.board().clone(), table.game().status.clone(), table.game().actor())
            }),
            invitation: model.invitation(),
            preface: tournament::banner(model, table)
                .into_iter()
                .chain(tournament::first_move(table, None))
                .collect(),
            remarks: [
                remarks(model, table),
                pointers(model, table, self.voice),
                Vec::from_iter(hall::way_back(model, table)),
            ]
            .concat(),
            prompt: table.prompt(model.now()),
            claim_at: table.claim_at(model.now()),
        };
        let before = match &self.shown {
            Shown::Table(before) if before.game == now.game => Some(before),
            _ => None,
        };
        let mut lines = Vec::new();
        if before.is_none_or(|before| before.heading != now.heading && !table.game().is_over()) {
            lines.push(now.heading.clone());
            let goes_on = table.game().score != Score::default() && !table.game().is_over();
            lines.extend(score(table.game(), self.voice).filter(|_| goes_on));
        }
        let is_told = |line: &&String| before.is_some_and(|before| before.preface.contains(line));
        lines.extend(now.preface.iter().filter(|line| !is_told(line)).cloned());
        let is_rematch = matches!(&self.shown, Shown::Table(last) if last.next == Some(now.game));
        if before.is_none() && !is_rematch && !model.is_muted() {
            let chat = table.company().chat();
            lines.extend(
                chat.iter()
                    .skip(chat.len().saturating_sub(EARLIER_CHAT))
                    .map(|line| self.chat(table, line)),
            );
        }
        if before.is_none_or(|before| before.invitation != now.invitation) {
            lines.extend(now.invitation.iter().flat_map(|it| invitation(it, self.voice)));
        }
        if now.board.is_some() && before.is_none_or(|before| before.board != now.board) {
            let earlier = before.and_then(|before| before.board.as_ref()).map(|(board, ..)| board);
            lines.push(if self.voice.spoken {
                spoken_state(model, table, earlier, self.voice)
            } else {
                state(model, table, self.voice)
            });
        }
        let is_new =
            |remark: &&String| before.is_none_or(|before| !before.remarks.contains(remark));
        lines.extend(now.remarks.iter().filter(is_new).cloned());
        if before.is_none_or(|before| before.prompt != now.prompt) {
            lines.extend(now.prompt.as_ref().map(|asked| question(table, asked, self.voice)));
        }
        let told = before.and_then(|before| before.claim_at).zip(now.claim_at);
        if told.is_none_or(|(told, at)| told.max(at) - told.min(at) > SAME_WAIT) {
            lines.extend(commentary::countdown(table, model.now()));
        }
        self.shown = Shown::Table(Box::new(now));
        lines
    }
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
