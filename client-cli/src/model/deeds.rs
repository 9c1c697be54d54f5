//! What a deed at a table comes to, or why it cannot be done there.

use noughts_protocol::{ClientMessage, MarkChoice, Offer};
use noughts_rules::{Cell, Mark, board_of};

use super::board::Square;
use super::cue::Cue;
use super::event::{Action, Deed, Refused};
use super::facts::{Facts, StepsIn};
use super::prompt::Prompt;
use super::role::Role;
use super::table::Table;
use crate::wire::{Proposal, Request, Stakes};
use crate::{Opponent, Play, words};

pub(super) enum Step {
    Move(Cell),
    Ask(Request),
    /// It leads to another game.
    Elsewhere(Cue),
}

/// For a game on a server.
pub(super) fn step(table: &Table, deed: Deed, facts: Facts) -> Result<Step, Refused> {
    let state = table.game();
    let (game, mine) = (state.game, table.mark());
    let theirs = mine.and_then(|mine| state.offer_by(mine.other())).cloned();
    let proposal = state.proposal.clone();
    let proposed = proposal.clone().filter(|proposal| Some(proposal.by) != mine);
    let parted = table.is_parted(facts.now);
    let is_offering =
        matches!(table.prompt(facts.now), Some(Prompt::Offering(_) | Prompt::Proposing(_)));
    let request = match (deed, theirs) {
        (Deed::Report(text), _) => {
            facts.check_several("reports")?;
            ClientMessage::report(game, text).into()
        }
        (deed, _) if table.role() == Role::Challenged => match deed {
            Deed::Accept => ClientMessage::Join { invite: None, game: Some(game) }.into(),
            Deed::Decline => ClientMessage::turn_down(game).into(),
            _ => return Err("Accept or decline the challenge first.".into()),
        },
        (Deed::Chat(text), _) => ClientMessage::Chat { game, text }.into(),
        _ if mine.is_none() => return Err("You are watching this game.".into()),
        _ if table.is_between_games() => {
            return Err("The next game of the match follows in a moment.".into());
        }
        (deed, _) if state.tournament.is_some() && is_friendly(&deed, state.is_over()) => {
            return Err("A tournament's game has no takeback, hint, rematch or stand-in.".into());
        }
        (Deed::Move(cell), _) => {
            check_small_board(table, cell, facts)?;
            return check_move(table, cell).map(|()| Step::Move(cell));
        }
        (Deed::Offer(Offer::Rematch) | Deed::Accept, _) if table.has_lapsed_with_bot(facts.now) => {
            let level = state.bot().and_then(|level| level.known()).unwrap_or(facts.level);
            let play = Play { opponent: Opponent::Bot(level), ..table.terms()? };
            return Ok(Step::Elsewhere(Cue::Act(Action::Play(play))));
        }
        (Deed::Switch, _) if table.is_stand_in() => {
            // A bot that stepped in for this seek would end the game that it leaves standing.
            let bot = if facts.several { StepsIn::Never } else { StepsIn::AsUsual };
            return Ok(Step::Elsewhere(Cue::Wish(facts.seek(state.terms(), bot))));
        }
        (Deed::Switch | Deed::KeepWaiting, _) => {
            return Err("You are not waiting for a quick match.".into());
        }
        (Deed::Choose(_), _) if state.stage().is_none() => {
            return Err("There is no side to choose now.".into());
        }
        (Deed::Choose(take), _) => ClientMessage::choose(game, take).into(),
        (Deed::Resign, _) => ClientMessage::Resign { game }.into(),
        (Deed::Claim, _) => ClientMessage::Claim { game }.into(),
        (Deed::BotNow, _) if facts.several && state.is_waiting() => {
            return play_bot_meanwhile(table, facts);
        }
        (Deed::BotNow, _) => ClientMessage::AddBot { game, level: facts.level }.into(),
        (Deed::Hint, _) => ClientMessage::Hint { game }.into(),
        (Deed::Offer(ours), Some(what)) if what.is(ours) => Request::Accept { game, what },
        (Deed::Offer(what), _) => ClientMessage::Offer { game, what }.into(),
        (Deed::Accept, Some(what)) => Request::Accept { game, what },
        (Deed::Accept, None)
            if let Some(Proposal { terms, stakes, private, starter, .. }) = proposed =>
        {
            Request::Propose { game, terms, stakes, private, starter }
        }
        (Deed::Accept, None) if is_offering && facts.personal => {
            return Err(format!("That offer is yours. {} must answer it.", table.other_name()));
        }
        (Deed::Accept, None) if parted => return challenge(table, table.terms()?),
        (Deed::Propose(_), _) if !state.is_over() => {
            return Err("Finish this game first.".into());
        }
        (Deed::Propose(play), _) if parted => return challenge(table, play),
        (Deed::Propose(play), _) => {
            facts.check_several("a rematch on other terms")?;
            let (terms, stakes) = (play.terms(), play.stakes());
            Request::Propose { game, terms, stakes, private: false, starter: None }
        }
        (Deed::Accept, None) if state.is_over() => {
            ClientMessage::Offer { game, what: Offer::Rematch }.into()
        }
        (Deed::Accept, None) => return Err("Nothing is on offer.".into()),
        (Deed::Decline, None) if proposal.is_some() => ClientMessage::turn_down(game).into(),
        (Deed::Decline, theirs) => {
            let what = theirs.or(mine.and_then(|mine| state.offer_by(mine)).cloned());
            Request::Decline { game, what: what.ok_or("Nothing is on offer.")? }
        }
    };
    Ok(Step::Ask(request))
}

/// Whether only a game outside a tournament allows this. To accept after the end is to play again.
fn is_friendly(deed: &Deed, is_over: bool) -> bool {
    match deed {
        Deed::Offer(what) => *what != Offer::Draw,
        Deed::Accept => is_over,
        other => matches!(other, Deed::Hint | Deed::BotNow | Deed::Propose(_)),
    }
}

/// Tells a person which small board they must play in, which the rules' own refusal does not.
pub(super) fn check_small_board(table: &Table, cell: Cell, facts: Facts) -> Result<(), Refused> {
    match table.board().target().filter(|_| facts.personal && table.is_my_turn()) {
        Some(target) if target != board_of(cell) && table.board().square(cell) == Square::Empty => {
            Err(format!("The last move sends you to the {} board.", words::small_board(target)))
        }
        _ => Ok(()),
    }
}

/// Saves a round trip for a move that the server would refuse.
fn check_move(table: &Table, cell: Cell) -> Result<(), Refused> {
    if table.game().is_over() {
        Err("The game is over.".into())
    } else if table.game().is_waiting() {
        Err("The game has not begun.".into())
    } else if !table.is_my_turn() {
        Err("It is not your turn.".into())
    } else if table.is_choosing() {
        Err("Choose a side first.".into())
    } else {
        table.board().check(cell)
    }
}

/// The seat stays free for a person, and the bot gets a game of its own on the same board.
fn play_bot_meanwhile(table: &Table, facts: Facts) -> Result<Step, Refused> {
    let mark = if table.mark() == Some(Mark::O) { MarkChoice::O } else { MarkChoice::X };
    let (opponent, starter) =
        (Opponent::Bot(facts.level), table.game().starter.unwrap_or_default());
    let play = Play { opponent, mark, starter, ..table.terms()?.with_stakes(Stakes::default()) };
    Ok(Step::Elsewhere(Cue::Act(Action::Play(play))))
}

fn challenge(table: &Table, play: Play) -> Result<Step, Refused> {
    let opponent = table.opponent().and_then(|seat| seat.id.known());
    let opponent = Opponent::Player(opponent.ok_or("There is nobody here to challenge.")?);
    Ok(Step::Elsewhere(Cue::Act(Action::Play(Play { opponent, ..play }))))
}
