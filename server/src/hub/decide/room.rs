//! How many games a player and the server may have, and which old ones a new one ends.

use noughts_protocol::{ErrorCode, PlayerId, Refusal};

use super::access::{Asker, require_unlocked, whole_tables};
use super::deadline::{current_table, require_in_time};
use crate::base::refusal::not_allowed;
use crate::game::{Game, Role};
use crate::hub::job::Stop;
use crate::hub::view::View;
use crate::store::Key;

const MOST_GAMES_A_PLAYER: usize = 50;
const MOST_CHALLENGES_A_PLAYER: usize = 10;

/// The kinds of game of which a player has only one.
#[derive(Clone, Copy, Default)]
pub(super) struct Kind {
    pub is_quick: bool,
    pub has_bot: bool,
}

/// Without `games`, the asker's current game is aborted for something new, unless someone else has a stake in it.
pub(super) fn give_up_current_game(view: &View, asker: Asker) -> Result<Vec<Game>, Stop> {
    require_unlocked(view, Key::Player(asker.player))?;
    let current = view.players.current_game(asker.player).filter(|_| !asker.has_games());
    let Some(id) = current else { return Ok(Vec::new()) };
    let table = current_table(view, asker, id)?;
    if table.game().is_between_people() || table.game().terms.is_binding() {
        return Err(already_playing().into());
    }
    Ok(vec![table.game().abort(view.moment(table, asker.at))])
}

/// Adds to `ended` the player's game against the bot, if a new game of this kind takes its place.
pub(super) fn make_way(
    view: &View,
    player: PlayerId,
    new: Kind,
    ended: &mut Vec<Game>,
) -> Result<(), Stop> {
    let others =
        view.players.games_with_role(player, Role::Live).filter(|_| new.is_quick || new.has_bot);
    for table in whole_tables(view, others)? {
        let game = table.game();
        let both_are_quick = new.is_quick && game.terms.quick;
        if both_are_quick && game.is_between_people() {
            require_in_time(view, table, view.now.time, None)?;
            return Err(already_playing().into());
        }
        if game.bot().is_some()
            && !game.terms.is_binding()
            && (both_are_quick || new.has_bot)
            && ended.iter().all(|other| other.id != game.id)
        {
            require_in_time(view, table, view.now.time, None)?;
            ended.push(game.abort(view.moment(table, view.now.time)));
        }
    }
    Ok(())
}

/// Whether the player has room for one more, once `freed` of their games or seeks have ended.
pub(super) fn has_room(view: &View, player: PlayerId, freed: usize) -> bool {
    let games =
        [Role::Live, Role::Slow].map(|role| view.players.games_with_role(player, role).count());
    games[0] + games[1] + usize::from(view.lobby.seek_of(player).is_some())
        < MOST_GAMES_A_PLAYER + freed
}

pub(super) fn require_own_room(view: &View, asker: Asker, freed: usize) -> Result<(), Refusal> {
    let sentence = "You have 50 unfinished games, which is the most. Finish or withdraw one first.";
    if has_room(view, asker.player, freed) { Ok(()) } else { Err(not_allowed(sentence)) }
}

pub(super) fn require_room_for_challenge(view: &View, player: PlayerId) -> Result<(), Refusal> {
    let waiting = view.players.games_with_role(player, Role::Challenged).count();
    let sentence = "That player has 10 challenges waiting, which is the most. Try again later.";
    if waiting < MOST_CHALLENGES_A_PLAYER { Ok(()) } else { Err(not_allowed(sentence)) }
}

/// The server's own limits. They spare whoever `needs_no_place`, such as by giving up another game.
pub(super) fn require_capacity(
    view: &View,
    with_bot: bool,
    needs_no_place: bool,
) -> Result<(), Refusal> {
    let sentence = if !needs_no_place && view.census().games >= view.settings.max_games {
        "The server has all the games it can hold. Try again soon."
    } else if with_bot && view.bot_is_busy() {
        "The bot has all the games it can play. Try again soon."
    } else {
        return Ok(());
    };
    Err(Refusal::new(ErrorCode::Unavailable, sentence))
}

/// Invites cost their makers nothing and last for days, so further ones may not take the room that first games need.
pub(super) fn require_spare_capacity(
    view: &View,
    player: PlayerId,
    ended: usize,
) -> Result<(), Refusal> {
    let has_another = view.players.games_with_role(player, Role::Live).count() > ended;
    if has_another && view.census().games >= view.settings.max_games.div_ceil(2) {
        let sentence =
            "The server is busy, and takes a further invite from you only if it has days a move.";
        return Err(Refusal::new(ErrorCode::Unavailable, sentence));
    }
    Ok(())
}

pub(super) fn already_playing() -> Refusal {
    Refusal::new(ErrorCode::AlreadyPlaying, "You have a game in play. Finish or resign it first.")
}
