//! The actions that cost more than they say, which both views ask about first.

use noughts_rules::Mark;

use crate::model::{Action, Deed, Model, Motion, Role};
use crate::{Opponent, Play};

/// The question to ask before this action, if it would end something else too.
pub(super) fn before(model: &Model, action: &Action) -> Option<&'static str> {
    let playing = model.table().filter(|table| table.game().is_playing());
    let is_local = model.pages().is_empty()
        && playing
            .is_some_and(|table| table.role() == Role::Local && !table.board().moves().is_empty());
    Some(match action {
        Action::Play(_)
        | Action::Seek(_)
        | Action::Join(_)
        | Action::Watch(_)
        | Action::Local(_)
        | Action::Organise(_)
        | Action::Back
        | Action::Home
        | Action::Quit
            if is_local =>
        {
            "Leave this game? It is not kept."
        }
        Action::Play(Play { opponent: Opponent::Bot(_), .. }) if model.has_practice() => {
            "End your unfinished game against the bot, for a new one?"
        }
        Action::Play(Play { opponent: Opponent::Anyone, .. }) | Action::Seek(_)
            if model.has_practice() =>
        {
            "If the bot steps in, your unfinished game against it ends. Go on?"
        }
        Action::Deed(Deed::Resign) if playing?.game().resigning_loses_match() => {
            "Give up the whole match?"
        }
        Action::Deed(Deed::Resign)
            if playing?.game().tournament.is_some() && !playing?.game().has_moved(Mark::O) =>
        {
            "Resign? In a tournament that loses, even before a move."
        }
        // The server refuses it, and says why.
        Action::Tournament(id, _) if !model.tournament(*id)?.is_organiser() => return None,
        Action::Tournament(id, Motion::Finish)
            if model.tournament(*id)?.state().listed.is_waiting() =>
        {
            "Call the tournament off? That cannot be undone."
        }
        Action::Tournament(_, Motion::Finish) => {
            "Finish the tournament now? The games in play are aborted, and do not count."
        }
        Action::Tournament(id, Motion::Remove(player))
            if model.tournament(*id)?.state().entrant(&(*player).into())?.bot.is_none() =>
        {
            "Remove this player? They cannot come back."
        }
        Action::Quit if model.hosts_tournament() => {
            "Quit? That stops the server for everyone, until you run the same command again."
        }
        _ => return None,
    })
}
