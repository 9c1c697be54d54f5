//! Printing what has changed in the tournament on show.

use noughts_protocol::TournamentId;

use super::voice::Voice;
use super::{aloud, standings};
use crate::model::{Hall, Lot, Model, Role, Table};
use crate::views::tournament::{self, SCORING};
use crate::words;

/// What the reader has been told of a tournament. It outlasts each game, so little is said twice.
#[derive(Default)]
pub(super) struct Told {
    tournament: Option<TournamentId>,
    links: Vec<String>,
    names: Vec<String>,
    is_waiting: bool,
    is_over: bool,
    leaders: Option<String>,
    /// How many games the reader had played, as an entrant.
    own_games: Option<u32>,
    /// Sentences that are printed when they first hold.
    remarks: Vec<String>,
}

impl Told {
    /// `is_back` says that something else was printed since the last look.
    pub(super) fn news(
        &mut self,
        model: &Model,
        hall: &Hall,
        is_back: bool,
        voice: Voice,
    ) -> Vec<String> {
        let (state, me) = (hall.state(), model.my_id());
        let invites =
            hall.is_organiser() || (model.wall().is_some() && state.listed.takes_newcomers());
        let now = Told {
            tournament: Some(hall.id()),
            links: if invites && !hall.is_over() { links(model, voice) } else { Vec::new() },
            names: state.standings.iter().map(|it| it.label.clone()).collect(),
            is_waiting: state.listed.is_waiting(),
            is_over: hall.is_over(),
            remarks: remarks(model, hall),
            leaders: standings::leaders(state, me, voice).filter(|_| !hall.is_over()),
            own_games: hall.own_line().filter(|_| model.wall().is_none()).map(|own| own.games),
        };
        let before =
            Some(std::mem::replace(self, now)).filter(|it| it.tournament == self.tournament);
        let mut lines = Vec::new();
        if before.is_none() {
            lines.push(standings::heading(state, voice));
        }
        if before.as_ref().is_none_or(|before| before.links != self.links) {
            lines.extend(self.links.clone());
        }
        match &before {
            _ if self.is_over && before.as_ref().is_none_or(|it| !it.is_over) => {
                lines.extend(standings::table(state, me, voice));
                lines.push(SCORING.into());
                lines.extend(standings::podium(state));
            }
            None if self.is_waiting => lines.push(self.roll()),
            None => {
                lines.push(format!("{}.", tournament::progress(hall, model.now(), aloud::duration)))
            }
            Some(before) if self.is_waiting => {
                lines.extend(self.comings(before, state.listed.entrants))
            }
            Some(before) if before.is_waiting && !is_back => {
                lines.push("The tournament has begun.".into())
            }
            Some(_) => {}
        }
        // An entrant is told the leaders only after a game of their own, so that waiting stays quiet.
        let is_news = |before: &Told| match self.own_games {
            Some(_) => before.own_games != self.own_games,
            None => before.leaders != self.leaders,
        };
        lines.extend(self.leaders.clone().filter(|_| before.as_ref().is_none_or(is_news)));
        let told = before.filter(|_| !is_back).map(|before| before.remarks).unwrap_or_default();
        lines.extend(self.remarks.iter().filter(|remark| !told.contains(remark)).cloned());
        lines
    }

    fn roll(&self) -> String {
        if self.names.is_empty() {
            return tournament::nobody(self.is_over).into();
        }
        format!("Entered: {}.", self.names.join(", "))
    }

    fn comings(&self, before: &Told, entrants: u32) -> Option<String> {
        let tell = |these: &[String], others: &[String], deed: &str| {
            let names = Vec::from_iter(these.iter().filter(|name| !others.contains(name)));
            (!names.is_empty()).then(|| format!("{} {deed}. ", aloud::list(names)))
        };
        let told =
            [tell(&before.names, &self.names, "left"), tell(&self.names, &before.names, "entered")];
        let told = String::from_iter(told.into_iter().flatten());
        (!told.is_empty())
            .then(|| format!("{told}That makes {}.", words::count(entrants, "entrant")))
    }
}

/// The links to the tournament in view and to its wall.
pub(super) fn links(model: &Model, voice: Voice) -> Vec<String> {
    let links = match model.tournament_in_view().map(|hall| model.tournament_links(hall)) {
        Some(Ok(links)) => links,
        Some(Err(why)) => return vec![why],
        None => return Vec::new(),
    };
    let lead = "Players enter by this link, in a browser or with `noughts join`:";
    let mut lines = vec![format!("{lead}\n{}", links.entry)];
    lines.extend(voice.qr_code(&links.entry));
    lines.extend(links.ssh.map(|line| format!("{}\n{line}", words::OVER_SSH)));
    lines.push(format!("The wall, for a projector or `noughts watch`:\n{}", links.wall));
    lines.extend(links.advice);
    lines
}

/// A spectator stays at a game that is over, and hears no more of its tournament there.
pub(super) fn way_back(model: &Model, table: &Table) -> Option<String> {
    let is_left_there = table.role() == Role::Watcher && table.game().is_over();
    let hall = model.tournament(table.game().tournament?).filter(|_| is_left_there)?;
    let news = if hall.is_over() { "The tournament is over. " } else { "" };
    Some(format!("{news}Type `results` for the standings, or `back`."))
}

fn remarks(model: &Model, hall: &Hall) -> Vec<String> {
    let state = hall.state();
    // An entry is on its way, or the game that the standings already name.
    let is_passing = match hall.lot() {
        Lot::Outside | Lot::Paused | Lot::Withdrawn => model.is_entering(),
        Lot::Playing => model.agenda().iter().all(|it| it.game().tournament != Some(hall.id())),
        _ => false,
    };
    let way = match hall.lot() {
        Lot::Outside if hall.can_enter() => " Type `enter` to play.",
        Lot::Over => " Type `results`, `played`, `csv` or `back`.",
        _ if hall.is_in_game() => " Type `resume`.",
        Lot::Paused | Lot::Withdrawn => " Type `enter` for that.",
        _ => "",
    };
    let commands = match (state.listed.is_waiting(), hall.is_over()) {
        (true, _) => "Type `begin` when all are in; also `bot [LEVEL]`, `remove NAME`, `finish`.",
        (false, false) => "Type `standings`, `wall`, `remove NAME`, or `finish` to end it early.",
        (false, true) => "",
    };
    if model.wall().is_some() {
        return Vec::from_iter(hall.is_over().then(|| "The tournament is over.".into()));
    }
    let remarks = [
        tournament::length(state),
        tournament::odd_number(hall).map(|why| format!("{why} Type `bot`.")),
        (!is_passing).then(|| tournament::lot(hall) + way),
        (hall.is_organiser() && !hall.is_over()).then(|| commands.into()),
        tournament::where_results_stay(model, hall),
        model.hosts_tournament().then(|| tournament::KEEP_OPEN.into()),
    ];
    remarks.into_iter().flatten().collect()
}
