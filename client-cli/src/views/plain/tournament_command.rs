//! Reading the commands that organise a tournament, or act on the one in view.

use noughts_protocol::{Format, PlayerId, Refusal};

use crate::model::{Action, Model, Motion, Page, Query, Sheet};
use crate::views::{terms, tournament};
use crate::wire::{Entrant, Named, Stakes, Tournament};
use crate::{Plan, Play, Ticket};

const NO_TOURNAMENT: &str = "No tournament is on show. Open one from the lobby, or by its link.";

/// Nothing if the word is no such command here.
pub(super) fn parse(word: &str, rest: &str, model: &Model) -> Result<Option<Action>, String> {
    let fetched = match model.pages().last() {
        Some(Page::Results(results)) => Some(results.tournament()),
        Some(_) | None => None,
    };
    let state = fetched.or(model.tournament_in_view().map(|hall| hall.state()));
    let state = || state.ok_or(NO_TOURNAMENT);
    let motion = |motion| state().map(|state| Action::Tournament(state.listed.id, motion));
    let sheet = |sheet| state().map(|state| Action::Fetch(Query::Results(state.listed.id, sheet)));
    let named = || entrant(state()?, rest);
    Ok(Some(match word {
        "organise" | "organize" => Action::Organise(plan(rest)?),
        "wall" => Action::watch(Ticket::Wall(state().ok().map(|state| state.listed.id))),
        "enter" => motion(Motion::Enter)?,
        "withdraw" => motion(Motion::Withdraw)?,
        "begin" => motion(Motion::Begin)?,
        "finish" => motion(Motion::Finish)?,
        "remove" => motion(Motion::Remove(player(&named()?.id)?))?,
        "bot" if model.hall().is_some_and(|hall| hall.is_organiser() && !hall.is_over()) => {
            let typed = (!rest.is_empty()).then(|| tournament::level(rest)).transpose()?;
            motion(Motion::AddBot(typed.unwrap_or(tournament::free_level(state()?))))?
        }
        "watch"
            if model.is_in_hall()
                && let Ok(entrant) = named() =>
        {
            let game = entrant.game.ok_or(format!("{} is not playing just now.", entrant.label))?;
            Action::watch(Ticket::Game(game))
        }
        "results" => sheet(Sheet::Standings)?,
        "cross" if !state()?.listed.is_round_robin() => {
            return Err("Only a round robin has a cross table.".into());
        }
        "cross" => sheet(Sheet::Cross)?,
        "played" if rest.is_empty() => sheet(Sheet::Games(None))?,
        "played" => sheet(Sheet::Games(Some(named()?.id.clone())))?,
        "csv" => {
            Action::Fetch(Query::Csv(state()?.listed.id, (!rest.is_empty()).then(|| rest.into())))
        }
        _ => return Ok(None),
    }))
}

fn player(id: &Named<PlayerId>) -> Result<PlayerId, String> {
    id.known().ok_or("This version of Noughts cannot name that entrant to the server.".into())
}

/// A whole name in any case, with its tag where two share it.
fn entrant<'a>(state: &'a Tournament, typed: &str) -> Result<&'a Entrant, String> {
    let typed = typed.to_lowercase();
    let is_named = |it: &&Entrant| {
        let label = it.label.to_lowercase();
        label == typed || label.rsplit_once(" #").is_some_and(|(name, _)| name == typed)
    };
    match Vec::from_iter(state.standings.iter().filter(is_named))[..] {
        [entrant] => Ok(entrant),
        [] => Err("No entrant has that name. `standings` lists them.".into()),
        _ => Err("Several entrants have that name. Add the tag, such as #p4t9.".into()),
    }
}

/// Such as `"Class 4b" round robin gomoku 3+2 rated open`, or `arena 10 min`, in any order.
fn plan(text: &str) -> Result<Plan, String> {
    let mut plan = Plan::default();
    let quoted =
        text.split_once('"').and_then(|(before, rest)| Some((before, rest.rsplit_once('"')?)));
    let mut text = text.to_owned();
    if let Some((before, (name, after))) = quoted {
        plan.name = Some(name.parse().map_err(|why: Refusal| why.to_string())?);
        text = format!("{before} {after}");
    }
    let text = text.to_lowercase().replace(',', " ").replace(" min", "min");
    let (mut others, mut has_minutes) = (Vec::new(), false);
    for word in text.split_whitespace() {
        match word {
            "arena" => plan.format = Format::Arena,
            "round" | "robin" | "round-robin" => plan.format = Format::RoundRobin,
            "open" | "private" => plan.listed = word == "open",
            "of" => {}
            _ if let Some(minutes) = minutes_in(word) => {
                (plan.minutes, has_minutes) = (minutes, true)
            }
            _ => others.push(word),
        }
    }
    let play = terms::read(&others.join(" "), Play::default())
        .map_err(|why| format!("{why} A tournament's name goes in double quotes."))?;
    if play.stakes() != (Stakes { rated: play.rated, ..Stakes::default() })
        || others.contains(&"untimed")
    {
        return Err("A tournament has single games, played on a clock.".into());
    }
    if has_minutes && plan.format == Format::RoundRobin {
        return Err("Only an arena has minutes. A round robin lasts until all is played.".into());
    }
    Ok(Plan {
        variant: play.variant,
        opening: play.opening,
        clock: play.clock,
        rated: play.rated,
        ..plan
    })
}

fn minutes_in(word: &str) -> Option<f64> {
    let number = ["minutes", "min", "m"].iter().find_map(|unit| word.strip_suffix(unit))?;
    number.parse().ok().filter(|minutes: &f64| minutes.is_finite())
}

#[cfg(test)]
#[test]
fn a_plan_is_read_in_any_order_and_what_no_tournament_has_is_refused() {
    let read = plan("rated Gomoku \"Arena 4b\" round robin open 2+1").unwrap();
    assert_eq!(
        (read.title(), read.format, read.variant.to_string(), read.rated, read.listed),
        ("Arena 4b", Format::RoundRobin, "gomoku".into(), true, true)
    );
    assert_eq!(plan("arena of 7.5 min").unwrap(), Plan { minutes: 7.5, ..Plan::default() });
    for (typed, why) in [("3d", "clock"), ("robin 5min", "Only an arena"), ("Lunch", "quotes")] {
        assert!(plan(typed).unwrap_err().contains(why), "{typed}");
    }
}
