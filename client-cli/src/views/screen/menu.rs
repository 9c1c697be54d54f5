//! The lobby's menu and pickers, and the keys that work them.

use crossterm::event::KeyCode;
use noughts_protocol::TimeControl;
use noughts_rules::{Level, Opening, Variant};

use super::keys::{Response, common_key, direction};
use super::overlay::Topic;
use super::question::{Question, Wanted};
use crate::model::{Action, Item, Model, Query};
use crate::{Opponent, Play, Spot, Ticket, words};

const GAMES: [(char, &str); 8] = [
    ('p', "Quick match"),
    ('b', "Play the bot"),
    ('o', "Open a game"),
    ('i', "Invite a friend"),
    ('f', "Find and challenge"),
    ('c', "Join by code"),
    ('t', "Two at one keyboard"),
    ('w', "Watch games"),
];
const PICKERS: [(char, &str); 5] =
    [('v', "Game"), ('m', "Clock"), ('e', "Match"), ('u', "Rated"), ('d', "Bot")];
const YOURS: [(char, &str); 4] = [
    ('r', "Leaderboard"),
    ('g', "Your profile"),
    ('n', "Change your name"),
    ('y', "Use another device"),
];
/// These stand under the list of games, since the menu fills the smallest window.
const FOR_GROUPS: [(char, &str); 2] = [('z', "Organise a tournament"), ('x', "Wall of live games")];
pub(super) const ANALYSIS: (char, &str) = ('=', "Analysis board");
/// The web page offers the same, since a quick match pairs equal time controls only.
pub(super) const TIME_CONTROLS: [&str; 5] = ["untimed", "0.5+1", "1+2", "3+2", "10+5"];
const DAYS: [u8; 3] = [1, 3, 7];
const MATCHES: [Option<u8>; 5] = [None, Some(3), Some(5), Some(7), Some(9)];
const VARIANTS: [&str; 7] = ["classic", "ultimate", "gomoku", "misere", "exact5", "4x4x4", "6x6x4"];

/// What the lobby's highlight is on. It names a listed game, not a row, as rows come and go.
#[derive(Clone, PartialEq)]
pub(super) enum Focus {
    Menu(char),
    List(Action),
}

/// The menu's keys and labels, in groups.
pub(super) fn groups(model: &Model) -> [Vec<(char, &'static str)>; 3] {
    let label = if model.due_elsewhere() > 0 { "Your next game" } else { "Back to your game" };
    let resume = model.agenda().first().map(|_| ('a', label));
    [resume.into_iter().chain(GAMES).collect(), PICKERS.to_vec(), YOURS.to_vec()]
}

pub(super) fn for_groups(model: &Model) -> impl Iterator<Item = (char, &'static str)> {
    FOR_GROUPS.into_iter().filter(|_| model.link().has_several())
}

/// The games to list. Other people's may have come and gone while the link is down.
pub(super) fn items(model: &Model) -> Vec<Item> {
    let mut items = model.items();
    items.retain(|item| item.is_own() || !model.link().is_lost());
    items
}

/// What the picker with this key is set to.
pub(super) fn picked(model: &Model, key: char) -> Option<String> {
    let settings = model.settings();
    Some(match key {
        'v' => rules_name(settings.variant, settings.opening),
        'm' if let Some(days) = settings.stakes.days => words::count(days.into(), "day"),
        'm' => settings.clock.map_or(TIME_CONTROLS[0].into(), |clock| clock.to_string()),
        'e' => {
            settings.stakes.best_of.map_or("one game".into(), |games| format!("best of {games}"))
        }
        'u' => if settings.stakes.rated { "yes" } else { "no" }.into(),
        'd' => settings.level.to_string(),
        _ => return None,
    })
}

/// The neighbour of `current`, going round; the first if `current` is not among them.
pub(super) fn cycle<T: Copy + PartialEq>(choices: &[T], current: T, step: isize) -> T {
    let place = choices.iter().position(|&choice| choice == current);
    choices[place
        .map_or(0, |place| (place as isize + step).rem_euclid(choices.len() as isize) as usize)]
}

pub(super) fn next_variant(current: Variant, step: isize) -> Variant {
    cycle(&VARIANTS.map(|name| name.parse().unwrap_or_default()), current, step)
}

/// Each variant, and after them those with an opening.
pub(super) fn next_rules(
    current: (Variant, Option<Opening>),
    step: isize,
) -> (Variant, Option<Opening>) {
    let plain = VARIANTS.map(|name| (name.parse().unwrap_or_default(), None));
    let opened = [Variant::GOMOKU, Variant::EXACT5].map(|variant| (variant, Some(Opening::Swap2)));
    cycle(&[&plain[..], &opened].concat(), current, step)
}

pub(super) fn rules_name(variant: Variant, opening: Option<Opening>) -> String {
    opening.map_or(variant.to_string(), |opening| format!("{variant} {opening}"))
}

fn turn_picker(model: &Model, key: char, step: isize) -> Option<Action> {
    let mut settings = model.settings();
    match key {
        'v' => {
            (settings.variant, settings.opening) =
                next_rules((settings.variant, settings.opening), step)
        }
        'm' => {
            let clocks = TIME_CONTROLS.map(|clock| (clock.parse::<TimeControl>().ok(), None));
            let paces = [&clocks[..], &DAYS.map(|days| (None, Some(days)))].concat();
            (settings.clock, settings.stakes.days) =
                cycle(&paces, (settings.clock, settings.stakes.days), step);
        }
        'e' => settings.stakes.best_of = cycle(&MATCHES, settings.stakes.best_of, step),
        'u' => settings.stakes.rated = !settings.stakes.rated,
        'd' => settings.level = cycle(Level::ALL, settings.level, step),
        _ => return None,
    }
    Some(Action::Configure(settings))
}

impl Focus {
    pub(super) fn respond(&mut self, model: &Model, code: KeyCode) -> Response {
        let menu: Vec<_> = groups(model)
            .concat()
            .into_iter()
            .chain([ANALYSIS])
            .chain(for_groups(model))
            .map(|(key, _)| key)
            .collect();
        let list: Vec<_> = items(model).into_iter().map(|item| item.action).collect();
        let sideways = code == KeyCode::Tab || direction(code).is_some_and(|(down, _)| down == 0);
        *self = match (self.clone(), direction(code)) {
            (Focus::Menu(key), Some((0, step))) if picked(model, key).is_some() => {
                return turn_picker(model, key, step).into();
            }
            (stay @ Focus::Menu(_), _) if sideways => {
                list.first().cloned().map_or(stay, Focus::List)
            }
            (Focus::List(_), _) if sideways => Focus::Menu(menu[0]),
            (Focus::Menu(key), Some((down, _))) => Focus::Menu(cycle(&menu, key, down)),
            (Focus::List(action), Some((down, _))) => {
                let place = list.iter().position(|listed| *listed == action);
                let next =
                    place.map_or(0, |place| place.saturating_add_signed(down).min(list.len() - 1));
                list.get(next).cloned().map_or(Focus::Menu(menu[0]), Focus::List)
            }
            (Focus::List(action), None) if code == KeyCode::Enter => {
                if !list.contains(&action) {
                    return Response::Refuse("That game is no longer listed.");
                }
                return Response::Act(action);
            }
            (Focus::Menu(key), None) if code == KeyCode::Enter => {
                return match key {
                    'v' => ask(Wanted::Variant),
                    'm' => ask(Wanted::TimeControl),
                    key => choose(model, key),
                };
            }
            (Focus::Menu(_) | Focus::List(_), None) => {
                let key = code.as_char().filter(|key| menu.contains(key));
                return key.map_or_else(|| common_key(code), |key| choose(model, key));
            }
        };
        Response::Nothing
    }
}

fn ask(wanted: Wanted) -> Response {
    Response::Ask(Question::text(wanted, ""))
}

fn choose(model: &Model, key: char) -> Response {
    let variant = model.settings().variant;
    let play = |opponent| Action::Play(model.settings().play(opponent));

    Response::Act(match key {
        'a' => Action::Resume,
        'p' => play(Opponent::Anyone),
        'b' => play(Opponent::Bot(model.settings().level)),
        'o' => play(Opponent::Listed),
        'i' => play(Opponent::Friend),
        'f' => Action::Who(None),
        'y' => Action::Handover,
        't' => Action::Local(Play { opening: None, ..model.settings().play(Opponent::Anyone) }),
        '=' => Action::Analyse(Spot::start(variant), None),
        'w' => Action::Watch(None),
        'r' => Action::Fetch(Query::Leaderboard(variant)),
        'g' => return model.my_id().map(|id| Action::profile(id.into())).into(),
        'x' => Action::watch(Ticket::Wall(None)),
        'z' => return Response::Show(Topic::Form),
        'c' => return ask(Wanted::Invite),
        'n' => return ask(Wanted::Name),
        picker => return turn_picker(model, picker, 1).into(),
    })
}
