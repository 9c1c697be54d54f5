//! The keys of a tournament's own screen.

use crossterm::event::KeyCode::{self, Char, Enter, Esc};
use noughts_protocol::{Out, TournamentId};

use super::canvas::{Hint, key};
use super::keys::{Response, common_key, direction};
use super::overlay::Topic;
use super::question::{Question, Wanted};
use crate::Ticket;
use crate::model::{Action, Hall, Lot, Motion, Query, Sheet};
use crate::wire::Entrant;

/// `row` is the chosen line of the standings.
pub(super) fn respond(hall: &Hall, row: &mut usize, code: KeyCode) -> Response {
    let (id, state) = (hall.id(), hall.state());
    let down = match code {
        KeyCode::Home => Some(isize::MIN),
        KeyCode::End => Some(isize::MAX),
        _ => direction(code).map(|(down, _)| down),
    };
    if let Some(down) = down {
        *row = row.saturating_add_signed(down).min(state.standings.len().saturating_sub(1));
        return Response::Nothing;
    }
    let (chosen, runs_it) = (state.standings.get(*row), hall.is_organiser() && !hall.is_over());
    let motion = |motion| Action::Tournament(id, motion);
    let confirm = |question, action| Response::Ask(Question::Confirm(question, action));
    Response::Act(match code {
        Enter => return chosen.and_then(|entrant| choice(hall, entrant)).into(),
        Char('e') if hall.can_enter() => motion(Motion::Enter),
        Char('x') if hall.takes_part() => {
            let question = match hall.lot() {
                Lot::Playing => "Withdraw? Your game in play goes on, and you get no more.",
                _ => "Withdraw? Your results stand, and you may come back.",
            };
            return confirm(question, motion(Motion::Withdraw));
        }
        // The server refuses it, and says why.
        Char('g') if runs_it && state.listed.entrants < 2 => motion(Motion::Begin),
        Char('g') if runs_it && state.listed.is_waiting() => {
            let question = if state.listed.is_round_robin() {
                "Begin the games? Nobody can enter after that."
            } else {
                "Begin the games? Latecomers can still enter."
            };
            return confirm(question, motion(Motion::Begin));
        }
        Char('b') if runs_it && state.listed.takes_newcomers() => {
            return Response::Ask(Question::text(Wanted::Bot(id), ""));
        }
        Char('d') | KeyCode::Delete if runs_it => {
            return removal(hall, chosen).map(motion).into();
        }
        Char('f') if runs_it => motion(Motion::Finish),
        Char('i') if !hall.is_over() => return Response::Show(Topic::Invitation),
        Char('w') => Action::watch(Ticket::Wall(Some(id))),
        Char('r') => Action::Fetch(Query::Results(id, Sheet::Standings)),
        Char('c') => return save(id),
        _ => return common_key(code),
    })
}

pub(super) fn save(id: TournamentId) -> Response {
    let question = "Save the standings as a CSV file in the current folder?";
    Response::Ask(Question::Confirm(question, Action::Fetch(Query::Csv(id, None))))
}

/// An entrant's game in play, or else those that they have played.
pub(super) fn choice(hall: &Hall, entrant: &Entrant) -> Option<Action> {
    let played = Query::Results(hall.id(), Sheet::Games(Some(entrant.id.clone())));
    match entrant.game {
        Some(game) if hall.own_line().is_some_and(|own| own.game == Some(game)) => {
            Some(Action::Open(game))
        }
        Some(game) => Some(Action::watch(Ticket::Game(game))),
        None => (entrant.games > 0).then_some(Action::Fetch(played)),
    }
}

fn removal(hall: &Hall, chosen: Option<&Entrant>) -> Option<Motion> {
    let other = chosen.filter(|it| !it.is(Out::Removed) && hall.own_line() != Some(it))?;
    other.id.known().map(Motion::Remove)
}

pub(super) fn hints(hall: &Hall, row: usize) -> Vec<Hint> {
    let (state, runs_it) = (hall.state(), hall.is_organiser() && !hall.is_over());
    let (chosen, is_waiting) = (state.standings.get(row), state.listed.is_waiting());
    let opens = chosen.filter(|entrant| choice(hall, entrant).is_some());
    let enter = if hall.lot() == Lot::Outside { "play" } else { "come back" };
    let hints = [
        (runs_it && is_waiting).then_some(key('g', "begin")),
        hall.can_enter().then_some(key('e', enter)),
        (runs_it && is_waiting).then_some(key('b', "add a bot")),
        opens.map(|it| (Enter, if it.game.is_some() { "watch" } else { "games" })),
        (!hall.is_over()).then_some(key('w', "wall")),
        (!is_waiting).then_some(key('r', "results")),
        hall.is_over().then_some(key('c', "save CSV")),
        removal(hall, chosen).filter(|_| runs_it).map(|_| key('d', "remove")),
        runs_it.then_some(key('f', if is_waiting { "call off" } else { "finish" })),
        hall.takes_part().then_some(key('x', "withdraw")),
        state.listed.takes_newcomers().then_some(key('i', "link")),
        Some((Esc, "lobby")),
    ];
    hints.into_iter().flatten().collect()
}
