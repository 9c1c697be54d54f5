//! Seeks: making one, ending one, and turning one into a game.

use std::time::Duration;

use noughts_protocol::{BotChoice, MarkChoice, PlayerId};

use super::access::{Caller, Luck, account, require_unlocked};
use super::deadline::current_table;
use super::seating::{arrange, bot_for, give_up_casual_game, require_known_terms, require_room};
use crate::base::refusal::not_allowed;
use crate::base::time::DAY;
use crate::game::{Game, Sitter, Terms};
use crate::hub::job::{Decided, Decision};
use crate::hub::rare::Rare;
use crate::hub::view::View;
use crate::store::{Key, Note, Seek, SeekKind, Transaction};

/// A longer `bot_after_ms` is cut to this.
const LONGEST_WAIT_FOR_BOT: Duration = DAY;

pub(super) fn seek(
    view: &View,
    caller: Caller,
    kind: SeekKind,
    bot: BotChoice,
    bot_after_ms: Option<u64>,
) -> Decided {
    let (Caller { player, socket, .. }, since) = (caller, view.now.time);
    let level = match bot {
        BotChoice::None => None,
        BotChoice::Level(level) => Some(level),
    };
    let abandoned = give_up_casual_game(view, caller)?;
    require_known_terms(view, caller, kind.0, level)?;
    require_room(view, false, abandoned.is_some())?;
    let wait = bot_after_ms.map_or(view.settings.bot_after, Duration::from_millis);
    let bot = level.map(|level| (level, since + wait.min(LONGEST_WAIT_FOR_BOT)));
    let rating = account(view, player)?.standing(kind.0).rating.rounded();
    let node = view.cluster.node();
    let seek = Some(Seek { player, kind, rating, since, bot, node, socket: socket.0 });
    let (games, note) = (Vec::from_iter(abandoned), Some(Note::Seek { player, seek }));
    Ok(Decision::store(Transaction { games, note, replaces: true, ..Transaction::default() }))
}

pub(super) fn cancel(view: &View, caller: Caller) -> Decided {
    require_unlocked(view, Key::Player(caller.player))?;
    if view.lobby.seek_of(caller.player).is_some() {
        return Ok(end_seek(caller.player));
    }
    let too_late = || not_allowed("You have no seek or waiting game to cancel.");
    let id = view.players.current_game(caller.player).ok_or_else(too_late)?;
    let table = current_table(view, caller, id)?;
    table.game().empty_seat().ok_or_else(too_late)?;
    Ok(Decision::store(Transaction::of_game(table.game().abort(view.moment(table, caller.at)))))
}

/// What the player's seek has come to, if anything: a game, or an end with its socket.
pub(super) fn pair(view: &View, player: PlayerId, luck: Luck) -> Decided {
    let prospects = view.prospects(player).filter(|seek| seek.is_ours && !seek.is_locked);
    let (Some(seek), Some(prospects)) = (view.lobby.seek_of(player), prospects) else {
        return Ok(Decision::NOTHING);
    };
    if prospects.has_lost_socket {
        Rare::SeekLostItsSocket.reached();
        return Ok(end_seek(player));
    }
    let (own, (variant, clock), now) = (account(view, player)?, seek.kind, view.now.time);
    let opponent = match (view.lobby.partner(seek, now), seek.bot) {
        _ if prospects.store_is_down => return Ok(Decision::NOTHING),
        (Some(other), _) => Sitter::person(account(view, other)?.seat(variant)),
        (None, Some((level, at))) if at <= now && !prospects.bot_is_busy => {
            bot_for(own, level, variant)
        }
        (None, _) => return Ok(Decision::NOTHING),
    };
    let seeker = Sitter::person(own.seat(variant));
    let sitters = arrange(seeker, MarkChoice::Random, Some(opponent), &mut luck.rng());
    let terms = Terms::quick_match(variant, clock);
    let game = Game::open(view.commit.next_game_id(), terms, None, sitters, view.now);
    Ok(Decision::store(Transaction {
        seated: game.people().collect(),
        ..Transaction::of_game(game)
    }))
}

fn end_seek(player: PlayerId) -> Decision {
    Decision::store(Transaction::of_note(Note::Seek { player, seek: None }))
}
