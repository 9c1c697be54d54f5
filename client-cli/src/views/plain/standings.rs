//! A tournament's standings, podium, cross table and games, as lines.

use noughts_protocol::PlayerId;
use noughts_rules::Mark;

use super::aloud;
use super::voice::Voice;
use crate::model::{Results, Sheet};
use crate::views::text::fitted_name;
use crate::views::tournament::{self, NO_RESULTS, SCORING};
use crate::wire::{Entrant, Tournament};
use crate::words::{self, count};

const NAME_WIDTH: usize = 24;
/// How many the short form of the standings names.
const LEADERS: usize = 5;

pub(super) fn table(state: &Tournament, me: Option<PlayerId>, voice: Voice) -> Vec<String> {
    if state.standings.is_empty() {
        return vec![tournament::nobody(state.listed.is_over()).into()];
    }
    let line = |it: &Entrant| {
        let Entrant { rank, label, points, games, wins, draws, tiebreak, .. } = it;
        let remarks =
            [tournament::kind(it, me).map(str::to_owned), tournament::activity(it, state)];
        let (losses, remarks) =
            (it.losses(), Vec::from_iter(remarks.into_iter().flatten()).join(", "));
        if voice.spoken {
            let (place, points) = (tournament::ordinal(*rank), count(*points, "point"));
            let tally = format!("{wins} won, {draws} drawn, {losses} lost");
            return format!("{place}  {label}  {remarks}  {points}  {tally}  tiebreak {tiebreak}.");
        }
        let name = fitted_name(label, NAME_WIDTH);
        let tally = format!("{games:>5} {wins:>3} {draws:>5} {losses:>4}");
        format!("{rank:>3}  {name} {points:>6} {tally} {tiebreak:>8}  {remarks}").trim_end().into()
    };
    let head = format!("     {:NAME_WIDTH$} Points Games Won Drawn Lost Tiebreak", "Name");
    let more = (state.unlisted() > 0)
        .then(|| format!("And {} more, whom `results` lists.", state.unlisted()));
    let head = (!voice.spoken).then_some(head);
    head.into_iter().chain(state.standings.iter().map(line)).chain(more).collect()
}

/// The first few and the player, on one line.
pub(super) fn leaders(state: &Tournament, me: Option<PlayerId>, voice: Voice) -> Option<String> {
    let is_named =
        |(at, it): &(usize, &Entrant)| *at < LEADERS || me.is_some_and(|me| it.id.is(me));
    let named = state.standings.iter().enumerate().filter(is_named).map(|(_, it)| {
        let points = if voice.spoken { count(it.points, "point") } else { it.points.to_string() };
        format!("{} {} ({points})", tournament::ordinal(it.rank), it.label)
    });
    (state.played > 0).then(|| format!("Standings: {}.", Vec::from_iter(named).join(", ")))
}

pub(super) fn podium(state: &Tournament) -> impl Iterator<Item = String> {
    tournament::podium(state)
        .map(|(place, it)| format!("{place} place: {}, {}.", it.label, count(it.points, "point")))
}

pub(super) fn results(results: &Results, me: Option<PlayerId>, voice: Voice) -> Vec<String> {
    let state = results.tournament();
    let (title, lines) = match &results.sheet {
        Sheet::Standings => {
            ("standings".into(), [table(state, me, voice), vec![SCORING.into()]].concat())
        }
        Sheet::Cross => ("points taken from each opponent".into(), cross(results, voice)),
        Sheet::Games(None) => ("games".into(), games(results)),
        Sheet::Games(Some(id)) => {
            (format!("games of {}", tournament::name(state, id)), games(results))
        }
    };
    let cross = if state.listed.is_round_robin() { "`cross`, " } else { "" };
    let foot = format!("Type `results`, {cross}`played [NAME]`, `csv` or `back`.");
    [vec![format!("\n{}, {title}:", state.listed.name)], lines, vec![foot]].concat()
}

fn cross(results: &Results, voice: Voice) -> Vec<String> {
    let standings = &results.tournament().standings;
    let line = |taker: &Entrant| {
        let takings = results.takings(&taker.id).into_iter().zip(standings);
        if voice.spoken {
            let took =
                takings.filter_map(|(took, from)| Some(format!("{} from {}", took?, from.label)));
            let took = Some(aloud::list(took)).filter(|took| !took.is_empty());
            return format!("{} took {}.", taker.label, took.as_deref().unwrap_or("nothing yet"));
        }
        let cells = takings.map(|(took, from)| match took {
            Some(points) => format!("{points:>3}"),
            None => format!("{:>3}", if from.id == taker.id { '-' } else { '.' }),
        });
        let name = fitted_name(&taker.label, NAME_WIDTH);
        format!("{:>3}  {name}{}", taker.rank, String::from_iter(cells))
    };
    let places = String::from_iter(standings.iter().map(|it| format!("{:>3}", it.rank)));
    let head = (!voice.spoken).then(|| format!("     {:NAME_WIDTH$}{places}", ""));
    head.into_iter().chain(standings.iter().map(line)).collect()
}

fn games(results: &Results) -> Vec<String> {
    let mut lines = Vec::from_iter(results.games().into_iter().zip(1..).map(|(game, number)| {
        let [x, o] =
            Mark::BOTH.map(|mark| tournament::name(results.tournament(), &game.players[mark]));
        format!("{number:>3}  X {x} v O {o}: {}", tournament::outcome(game))
    }));
    lines.push(if lines.is_empty() { NO_RESULTS } else { "A number replays that game." }.into());
    lines
}

/// A tournament's name and terms.
pub(super) fn heading(state: &Tournament, voice: Voice) -> String {
    let terms = words::tournament_terms(&state.listed);
    let terms =
        if voice.spoken { aloud::terms(&terms.replace(" min,", " minutes,")) } else { terms };
    format!("\nTournament {}: {terms}.", state.listed.name)
}
