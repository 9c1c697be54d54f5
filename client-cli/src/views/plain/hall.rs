//! Printing what has changed in the tournament on show.

use noughts_protocol::TournamentId;

use super::voice::Voice;
use super::{aloud, standings};
use crate::model::{Hall, Lot, Model};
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
        let (state, me) = (hall.state(), model.link().me().map(|me| me.id));
        let invites =
            hall.is_organiser() || (model.wall().is_some() && state.listed.takes_newcomers());
        let now = Told {
            tournament: Some(hall.id()),
            links: if invites && !hall.is_over() { links(model, voice) } else { Vec::new() },
            names: state.standings.iter().map(|it| it.label.clone()).collect(),
            is_waiting: state.listed.is_waiting(),
            is_over: hall.is_over(),
            remarks: remarks(model, hall, voice),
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
        let told = before.filter(|_| !is_back).map(|before| before.remarks).unwrap_or_default();
        lines.extend(self.remarks.iter().filter(|remark| !told.contains(remark)).cloned());
        lines
    }

    fn roll(&self) -> String {
        if self.names.is_empty() {
            return tournament::NOBODY.into();
        }
        format!("Entered: {}.", self.names.join(", "))
    }

    fn comings(&self, before: &Told, entrants: u32) -> Vec<String> {
        let tell = |these: &[String], others: &[String], deed: &str| {
            let names = these.iter().filter(|name| !others.contains(name));
            let total = words::count(entrants, "entrant");
            Vec::from_iter(names.map(|name| format!("{name} has {deed}. That makes {total}.")))
        };
        [tell(&before.names, &self.names, "left"), tell(&self.names, &before.names, "entered")]
            .concat()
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
    lines.push(format!("The wall, for a projector or `noughts watch`:\n{}", links.wall));
    lines.extend(links.advice);
    lines
}

fn remarks(model: &Model, hall: &Hall, voice: Voice) -> Vec<String> {
    let (state, me) = (hall.state(), model.link().me().map(|me| me.id));
    // An entry is on its way, or the game that the standings already name.
    let is_passing = match hall.lot() {
        Lot::Outside | Lot::Paused | Lot::Withdrawn => {
            model.awaits_name() || model.doing().is_some()
        }
        Lot::Playing => model.agenda().iter().all(|it| it.game().tournament != Some(hall.id())),
        _ => false,
    };
    let way = match hall.lot() {
        Lot::Outside if hall.can_enter() => " Type `enter` to play.",
        Lot::Paused | Lot::Withdrawn => " Type `enter` for that.",
        Lot::Playing => " Type `resume`.",
        Lot::Over => " Type `results`, `played`, `csv` or `back`.",
        _ => "",
    };
    let commands = match (state.listed.is_waiting(), hall.is_over()) {
        (true, _) => "Type `begin` when all are in; also `bot [LEVEL]`, `remove NAME`, `finish`.",
        (false, false) => "Type `standings`, `wall`, `remove NAME`, or `finish` to end it early.",
        (false, true) => "",
    };
    let leaders = standings::leaders(state, me, voice).filter(|_| !hall.is_over());
    if model.wall().is_some() {
        return leaders
            .into_iter()
            .chain(hall.is_over().then(|| "The tournament is over.".into()))
            .collect();
    }
    let remarks = [
        leaders,
        tournament::length(state),
        tournament::odd_number(hall).map(|why| format!("{why} Type `bot`.")),
        (!is_passing).then(|| tournament::lot(hall) + way),
        (hall.is_organiser() && !hall.is_over()).then(|| commands.into()),
        model.hosts_tournament().then(|| tournament::KEEP_OPEN.into()),
    ];
    remarks.into_iter().flatten().collect()
}
