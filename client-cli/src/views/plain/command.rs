//! Reading a typed line.

use noughts_protocol::{Offer, Refusal};
use noughts_rules::{Cell, Take};

use super::readings::Reading;
use super::{rewind, tournament_command};
use crate::model::{
    Action, Approach, Deed, Model, Page, Probe, Prompt, Query, Replay, Scene, Sheet, Table, Whom,
};
use crate::views::terms;
use crate::{Opponent, Pasted, Play, SignIn, Spot, Ticket};

#[derive(Debug, PartialEq)]
pub(crate) enum Command {
    Act(Action),
    /// Read once the game, and so its board, is known.
    Move(String),
    /// Moves that shared a line.
    Several(Vec<String>),
    Help,
    Read(Reading),
    /// Turns speaking in sentences on or off.
    Spoken(bool),
    /// Prints the current screen again.
    Again,
    /// Goes to the list of the player's games, and prints it even if it is there already.
    Games,
}

/// `list` holds what each number of the printed lobby stands for.
pub(crate) fn parse(
    line: &str,
    model: &Model,
    list: &[(usize, Action)],
) -> Result<Command, String> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let (word, rest) = (word.to_lowercase(), rest.trim());
    if let Some(Page::Replay(replay)) = model.pages().last()
        && let Some(probe) = probe(replay, line)?
    {
        return Ok(Command::Act(Action::Probe(probe)));
    }
    if let Some(action) = model.pages().last().and_then(|page| on_page(page, &word)) {
        return Ok(Command::Act(action));
    }
    if let Some(action) =
        rewind::parse(&word, model).or(tournament_command::parse(&word, rest, model)?)
    {
        return Ok(Command::Act(action));
    }
    if let Some(reading) = Reading::parse(&word, rest)? {
        return Ok(Command::Read(reading));
    }
    let is_a_way_in = word == "join" || word.contains("#handover=");
    if let Some(link) =
        SignIn::find(if is_a_way_in { line } else { "" }).map_err(|why| why.to_string())?
    {
        return Ok(Command::Act(Action::SignIn(link)));
    }
    let terms = |opponent| terms::read(rest, model.settings().play(opponent));
    let play = |opponent| terms(opponent).map(Action::Play);
    let about = |approach| whom(rest, model).map(|whom| Action::About(whom, approach));
    let pasted = || rest.parse::<Pasted>().map_err(|why| why.to_string());
    let sentence = |refusal: Refusal| refusal.to_string();
    let seat_is_free = match model.scene() {
        Scene::Seeking(_) => true,
        Scene::Table(table) => {
            // Among several games, `bot` starts one more unless an opponent has deserted this one.
            let is_deserted = table.prompt(model.now()) == Some(Prompt::Gone);
            let is_waiting = table.game().is_waiting() && table.mark().is_some();
            is_deserted || is_waiting || (table.is_binding() && !model.link().has_several())
        }
        _ => false,
    };
    Ok(Command::Act(match word.as_str() {
        "help" | "?" => return Ok(Command::Help),
        "show" | "board" | "list" => return Ok(Command::Again),
        "spoken" => {
            return match rest.to_lowercase().as_str() {
                "" | "on" => Ok(Command::Spoken(true)),
                "off" => Ok(Command::Spoken(false)),
                _ => Err("Type `spoken on` or `spoken off`.".into()),
            };
        }
        "rows" => Action::RowsUp(match rest.to_lowercase().as_str() {
            "up" | "bottom" => true,
            "down" | "top" => false,
            _ => return Err("Type `rows up` to count them from the bottom, or `rows down`.".into()),
        }),
        "take" | "choose" if rest != "back" => {
            Action::Deed(Deed::Choose(take(rest).ok_or("Type `take x`, `take o` or `take two`.")?))
        }
        _ if let Some(take) = take(line)
            .filter(|_| model.table().is_some_and(|table| table.game().stage().is_some())) =>
        {
            Action::Deed(Deed::Choose(take))
        }
        "explore" => Action::Probe(Probe::Begin),
        "try" => Action::Probe(Probe::TryAgain),
        "analyse" | "analyze" | "analysis" | "replay"
            if let Some((spot, in_game)) =
                Spot::in_link(rest).map_err(|why| why.to_string())? =>
        {
            let fetch = |pasted: Pasted| match pasted.ticket {
                Ticket::Game(game) => Some(Box::new(Action::replay(game))),
                _ => None,
            };
            Action::Analyse(spot, in_game.then(pasted).transpose()?.and_then(fetch))
        }
        "analyse" | "analyze" | "analysis"
            if rest.is_empty() && (model.table().is_some() || !model.pages().is_empty()) =>
        {
            Action::Probe(Probe::Begin)
        }
        "analyse" | "analyze" | "analysis" => {
            Action::Analyse(Spot::start(terms(Opponent::Anyone)?.variant), None)
        }
        "latest" => Action::Latest,
        "quit" | "exit" => Action::Quit,
        "q" if rest.is_empty() => Action::Quit,
        "play" | "quick" => play(Opponent::Anyone)?,
        "bot" if seat_is_free && rest.is_empty() => Action::Deed(Deed::BotNow),
        "bot" => play(Opponent::Bot(model.settings().level))?,
        "open" => play(Opponent::Listed)?,
        "invite" | "private" => play(Opponent::Friend)?,
        "local" => Action::Local(terms::read(
            rest,
            Play { variant: model.settings().variant, ..Play::default() },
        )?),
        "join" | "watch" if rest.len() < 8 && rest.parse::<usize>().is_ok() => listed(rest, list)?,
        "join" => Action::Join(pasted()?),
        "watch" if rest.is_empty() => Action::Watch(None),
        "watch" => Action::Watch(Some(pasted()?)),
        "resume" => Action::Resume,
        "next" => Action::Next,
        "games" => return Ok(Command::Games),
        "who" | "people" => Action::Who(Some(rest.to_owned())),
        "challenge" => challenge(rest, model)?,
        "block" | "unblock" => about(Approach::Block(word == "block"))?,
        "hide" | "unhide" => Action::Hide(word == "hide"),
        "report" => Action::Deed(Deed::Report((!rest.is_empty()).then(|| rest.to_owned()))),
        "device" => Action::Handover,
        "link" => about(Approach::Link)?,
        "wait" => Action::Deed(Deed::KeepWaiting),
        "cancel" if model.pages().is_empty() => Action::Withdraw,
        "cancel" | "back" | "lobby" | "leave" => Action::Back,
        "switch" => Action::Deed(Deed::Switch),
        "resign" => Action::Deed(Deed::Resign),
        "claim" => Action::Deed(Deed::Claim),
        "draw" => Action::Deed(Deed::Offer(Offer::Draw)),
        "takeback" | "undo" => Action::Deed(Deed::Offer(Offer::Takeback)),
        "again" | "rematch" if rest.is_empty() => Action::Deed(Deed::Offer(Offer::Rematch)),
        "again" | "rematch" | "propose" => {
            let before = model.table().ok_or("There is no game on the table.")?.terms()?;
            Action::Deed(Deed::Propose(terms::read(rest, before)?))
        }
        "yes" | "accept" => Action::Deed(Deed::Accept),
        "y" if rest.is_empty() => Action::Deed(Deed::Accept),
        "no" | "decline" => decline(model),
        "n" if rest.is_empty() => decline(model),
        "hint" => Action::Deed(Deed::Hint),
        "say" | "chat" => Action::Deed(Deed::Chat(rest.parse().map_err(sentence)?)),
        "mute" => Action::Mute,
        "name" => Action::Rename(rest.parse().map_err(sentence)?),
        "top" | "leaderboard" => {
            Action::Fetch(Query::Leaderboard(terms(Opponent::Anyone)?.variant))
        }
        "profile" if !rest.is_empty() => about(Approach::Profile)?,
        "profile" | "history" => {
            let id = model.link().me().ok_or("That needs the lobby: run `noughts`.")?.id;
            Action::profile(id.into())
        }
        "older" => Action::OlderGames,
        "newer" => Action::NewerGames,
        "replay" if rest.is_empty() => Action::Replay,
        "review" if rest.is_empty() => Action::Review,
        "replay" | "review" => match pasted()?.ticket {
            Ticket::Game(game) => Action::Fetch(Query::Replay { game, review: word == "review" }),
            Ticket::Invite(_) => return Err("That is an invite, not a game's id.".into()),
            Ticket::Tournament(_) | Ticket::Wall(_) => {
                return Err("That link is to several games. `watch` opens it.".into());
            }
        },
        "sgf" => Action::Save { name: None, ending: "sgf" },
        "psq" => Action::Save { name: None, ending: "psq" },
        "save" => Action::Save { name: (!rest.is_empty()).then(|| rest.into()), ending: "txt" },
        "svg" => Action::Save { name: None, ending: "svg" },
        _ => return bare(line, model, list),
    }))
}

fn take(word: &str) -> Option<Take> {
    match word.to_lowercase().as_str() {
        "x" => Some(Take::X),
        "o" => Some(Take::O),
        "two" | "two more" => Some(Take::Two),
        _ => None,
    }
}

/// In a plain replay a bare number is a move's, and at the analysis board it is a cell.
fn probe(replay: &Replay, line: &str) -> Result<Option<Probe>, String> {
    let (line, explores) = (line.to_lowercase(), replay.study().is_some());
    let is_cell = line.len() <= 3 && line.contains(|c: char| c.is_ascii_digit());
    Ok(Some(match line.as_str() {
        "undo" | "prev" | "p" if explores => Probe::Undo,
        "next" | "n" if explores => Probe::Onward,
        "bot" if explores => Probe::Bot,
        "game" | "return" if explores && replay.length() > 0 => Probe::Return,
        _ if is_cell && (explores || line.contains(char::is_alphabetic)) => {
            Probe::Play(replay.exhibit().board().grid().parse_cell(&line)?)
        }
        _ => return Ok(None),
    }))
}

/// "No" to another game is the way out.
fn decline(model: &Model) -> Action {
    match model.table().and_then(|table| table.prompt(model.now())) {
        Some(Prompt::Over | Prompt::Parted) => Action::Quit,
        _ => Action::Deed(Deed::Decline),
    }
}

/// The person named or numbered, or with neither the one whose profile or game is on show.
fn whom(text: &str, model: &Model) -> Result<Whom, String> {
    let shown = match (model.pages().last(), text) {
        (Some(Page::People(roster)), _) if let Ok(number) = text.parse::<usize>() => {
            let person = roster.people.items.get(number.wrapping_sub(1));
            let person = person.ok_or(format!("The list has no line {number}."))?;
            Some((person.id, person.label.clone()))
        }
        (Some(Page::Player(page)), "") => {
            page.profile.id.known().map(|id| (id, page.profile.name.to_string()))
        }
        (_, "") => model
            .table()
            .and_then(Table::opponent)
            .and_then(|seat| Some((seat.id.known()?, seat.label()))),
        _ => None,
    };
    match shown {
        Some((id, name)) => Ok(Whom::Known(id, name)),
        None if text.is_empty() => {
            Err("Say whom you mean, by name or id. `who` lists people.".into())
        }
        None => Ok(Whom::Typed(text.to_owned())),
    }
}

fn challenge(text: &str, model: &Model) -> Result<Action, String> {
    let usual = model.settings().play(Opponent::Friend);
    let (name, play) = match (whom("", model), terms::read(text, usual)) {
        (Ok(_), Ok(play)) => ("", play),
        _ => terms::after_name(text, usual)?,
    };
    Ok(Action::About(whom(name, model)?, Approach::Challenge(play)))
}

fn on_page(page: &Page, word: &str) -> Option<Action> {
    let index = || word.parse::<usize>().ok()?.checked_sub(1);
    match page {
        Page::Replay(replay) => Some(Action::Step(match word {
            "next" | "n" => replay.ply() + 1,
            "prev" | "p" => replay.ply().saturating_sub(1),
            "first" => 0,
            "last" => replay.length(),
            _ => word.parse().ok()?,
        })),
        Page::Player(page) => {
            let game = page.history.games.items.get(index()?)?.game;
            Some(Action::replay(game))
        }
        Page::Leaderboard(top) => Some(Action::profile(
            top.everyone().find(|rank| word.parse() == Ok(rank.place))?.id.clone(),
        )),
        Page::People(roster) => {
            let id = roster.people.items.get(index()?)?.id.into();
            Some(Action::profile(id))
        }
        Page::Results(results) => {
            let games = matches!(results.sheet, Sheet::Games(_)).then(|| results.games())?;
            Some(Action::replay(games.get(index()?)?.game))
        }
        Page::Shelf(_) => Some(Action::Unshelve(index()?)),
        Page::Link(_) => None,
    }
}

/// A line with no command word: moves, a number from the lobby, or a pasted invite.
fn bare(line: &str, model: &Model, list: &[(usize, Action)]) -> Result<Command, String> {
    let unknown = || format!("`{line:.40}` is not a command here. Type `help` for the list.");
    let is_move = |word: &&str| word.len() <= 3 && word.contains(|c: char| c.is_ascii_digit());
    if !model.pages().is_empty() {
        return Err(unknown());
    }
    // Between a tournament's games, a move is one that is early or late.
    let is_in_hall = model.is_in_hall() && !line.contains('/');
    if matches!(model.scene(), Scene::Lobby | Scene::BetweenGames) && !is_in_hall {
        let invite = line.parse().ok().filter(|_| line.contains(['/', '-']));
        return match invite {
            Some(pasted) => Ok(Command::Act(Action::Join(pasted))),
            None if line.parse::<usize>().is_ok() => listed(line, list).map(Command::Act),
            None if is_move(&line) && !model.agenda().is_empty() => {
                Err(format!("`{line}` needs a game on the table. Type `next`, or a game's number."))
            }
            None => Err(unknown()),
        };
    }
    let words: Vec<_> = line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
    if words.len() > 1 && words.iter().all(is_move) {
        Ok(Command::Several(words.into_iter().map(str::to_owned).collect()))
    } else if line.len() <= 3 || line.contains(|c: char| c.is_ascii_digit()) {
        Ok(Command::Move(line.to_owned()))
    } else {
        Err(format!("`{line:.40}` is neither a move, such as b2, nor a command. Type `help`."))
    }
}

pub(crate) fn cell(text: &str, model: &Model) -> Result<Cell, String> {
    model.table().ok_or("The game has not begun.")?.board().grid().parse_cell(text)
}

fn listed(number: &str, list: &[(usize, Action)]) -> Result<Action, String> {
    let item = list.iter().find(|(listed, _)| number.parse() == Ok(*listed));
    item.map(|(_, action)| action.clone()).ok_or(format!("The lobby has no line {number} now."))
}
