//! What each of the player's games needs of them: its rank, its line in the list, and its call.

use std::time::Instant;

use noughts_protocol::{GameId, Offer};
use noughts_rules::Mark;

use super::event::{Action, Refused};
use super::lobby::Item;
use super::prompt::Prompt;
use super::role::Role;
use super::table::Table;
use crate::words;

/// The most pressing comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    Move,
    /// A challenge, an offer or a proposal.
    Answer,
    /// The player has not seen it begin, or how it ended.
    Look,
    /// A move against the bot, which keeps nobody waiting.
    Practice,
    Nothing,
}

impl Need {
    pub(crate) fn of(table: &Table, now: Instant) -> Need {
        match table.prompt(now) {
            _ if table.mark().is_some() && table.is_my_turn() => {
                if table.is_against_bot() {
                    Need::Practice
                } else {
                    Need::Move
                }
            }
            Some(Prompt::Challenged | Prompt::Offered(_) | Prompt::Proposed(_)) => Need::Answer,
            _ if table.is_unread() => Need::Look,
            _ => Need::Nothing,
        }
    }

    pub(crate) fn is_due(self) -> bool {
        self < Need::Practice
    }
}

/// The tables that belong in the list of the player's games, the most pressing first.
pub(super) fn listed<'a>(tables: impl Iterator<Item = &'a Table>, now: Instant) -> Vec<&'a Table> {
    let stands = |table: &&Table| {
        !table.game().is_over() || table.is_unread() || table.game().has_offer(Offer::Rematch)
    };
    let own = tables.filter(|table| matches!(table.role(), Role::Player(_) | Role::Challenged));
    let mut listed: Vec<_> = own.filter(stands).collect();
    listed.sort_by_key(|table| (Need::of(table, now), table.due_at(), table.game().game.bits()));
    listed
}

/// Goes round the games that need the player, and from the last of them back to the bot.
pub(super) fn next(
    listed: &[&Table],
    shown: Option<GameId>,
    now: Instant,
) -> Result<GameId, Refused> {
    let needs = listed.iter().map(|table| (Need::of(table, now), table.game().game));
    let due: Vec<_> = needs.clone().filter(|(need, _)| need.is_due()).collect();
    let after = due.iter().position(|(_, id)| shown == Some(*id)).map_or(0, |at| at + 1);
    let round = due[after..].iter().chain(&due).copied();
    let round = round.chain(needs.filter(|(need, _)| *need == Need::Practice));
    let next = round.map(|(_, id)| id).find(|id| shown != Some(*id));
    next.ok_or_else(|| format!("No {}game needs you.", if after > 0 { "other " } else { "" }))
}

pub(super) fn item(table: &Table, listed: &[&Table], now: Instant) -> Item {
    let (game, name) = (table.game(), table.other_name_among(listed.iter().copied()));
    let left = table.due_at().map(|at| words::time_to_move(at.saturating_duration_since(now)));
    let (verb, who) = match (Need::of(table, now), table.prompt(now), left) {
        (Need::Move | Need::Practice, _, Some(left)) => ("move", format!("{name}, {left} left")),
        (Need::Move | Need::Practice, _, None) => ("move", name),
        (Need::Answer, Some(Prompt::Challenged), _) => ("reply", format!("challenge by {name}")),
        (Need::Answer, ..) if game.is_over() => ("reply", format!("rematch with {name}")),
        (Need::Answer, ..) => ("reply", format!("offer by {name}")),
        (Need::Look, ..) if game.is_aborted() => ("over", format!("aborted, with {name}")),
        (Need::Look, ..) if game.is_over() => {
            ("over", format!("{} against {name}", words::fate(game, table.mark())))
        }
        _ if game.is_over() || game.challenged.is_some() => ("wait", format!("{name} to answer")),
        _ if game.is_waiting() => ("wait", "nobody has come yet".into()),
        (.., Some(left)) => ("wait", format!("{name} has {left}")),
        (.., None) => ("wait", format!("{name} to move")),
    };
    let who = if table.has_unread_chat() { format!("{who}, chat") } else { who };
    let terms = words::short_terms(&game.terms(), game.stakes);
    Item {
        verb,
        terms,
        who,
        seats: Vec::new(),
        details: seating(table).filter(|_| table.role() == Role::Challenged),
        is_own: true,
        action: Action::Open(game.game),
    }
}

/// The side and the stakes that the player will have in a game which has not begun.
pub(crate) fn seating(table: &Table) -> Option<String> {
    let game = Some(table.game()).filter(|game| game.is_waiting())?;
    let free = if game.x.is_none() { Mark::X } else { Mark::O };
    let mine = table.mark().or((table.role() == Role::Challenged).then_some(free))?;
    Some(words::seating(mine, &game.terms(), game.stakes, game.starter))
}

/// As much of a table as decides whether the player must be called to it.
pub(super) struct Standing {
    waiting: bool,
    over: bool,
    my_turn: bool,
    prompt: Option<Prompt>,
}

impl Standing {
    pub(super) fn of(table: &Table, now: Instant) -> Standing {
        let (waiting, over) = (table.game().is_waiting(), table.game().is_over());
        Standing { waiting, over, my_turn: table.is_my_turn(), prompt: table.prompt(now) }
    }
}

/// What to tell a player who is elsewhere, now that a table is no longer as it was `before`.
pub(super) fn call(
    before: Option<&Standing>,
    table: &Table,
    name: &str,
    now: Instant,
) -> Option<String> {
    let (game, after) = (table.game(), Standing::of(table, now));
    let turn = if after.my_turn { " It is your move." } else { "" };
    let fresh = after.prompt.as_ref().filter(|_| before.is_none_or(|it| it.prompt != after.prompt));
    Some(match (before, fresh) {
        _ if table.role() == Role::Watcher || table.is_against_bot() => return None,
        (_, Some(prompt @ (Prompt::Challenged | Prompt::Offered(_) | Prompt::Proposed(_)))) => {
            prompt.in_words(game, name)
        }
        // The usher tells of it.
        (None, _) if game.tournament.is_some() => return None,
        (None, _) if table.is_new_to_player() => format!("A game with {name} has begun.{turn}"),
        (Some(Standing { waiting: true, .. }), _) if game.is_playing() => {
            format!("{name} has joined your game.{turn}")
        }
        (Some(Standing { waiting: false, over: false, .. }), _) if after.over => {
            format!("Your game with {name} is over. {}", table.result())
        }
        (None | Some(Standing { my_turn: false, .. }), _) if after.my_turn => {
            format!("It is your move against {name}.")
        }
        _ => return None,
    })
}
