//! Opening a game and taking a seat in one.

use noughts_protocol::{ErrorCode, GameId, Invite, MarkChoice, Refusal};
use noughts_rules::{ByMark, Level, Variant};
use rand::RngExt;
use rand::rngs::StdRng;

use super::access::{Caller, Luck, account, require_unlocked, state_again};
use super::deadline::{current_table, seat_of};
use crate::account::Account;
use crate::base::refusal::{no_such_game, no_such_invite, not_allowed};
use crate::game::{Game, Sitter, Terms, require_known};
use crate::hub::job::{Decided, Decision, Stop};
use crate::hub::rare::Rare;
use crate::hub::tables::Whereabouts;
use crate::hub::view::View;
use crate::store::{Key, Transaction};

pub(super) fn create(
    view: &View,
    caller: Caller,
    terms: Terms,
    mark: MarkChoice,
    bot: Option<Level>,
    luck: Luck,
) -> Decided {
    let abandoned = give_up_casual_game(view, caller)?;
    require_known_terms(view, caller, terms.variant, bot)?;
    require_room(view, bot.is_some(), abandoned.is_some())?;
    let (account, rng) = (account(view, caller.player)?, &mut luck.rng());
    let opponent = bot.map(|level| bot_for(account, level, terms.variant));
    let sitters = arrange(Sitter::person(account.seat(terms.variant)), mark, opponent, rng);
    let invite = bot.is_none().then(|| unused_invite(view, rng));
    let game = Game::open(view.commit.next_game_id(), terms, invite, sitters, view.now);
    Ok(new_seat(caller, abandoned, game))
}

pub(super) fn join(
    view: &View,
    caller: Caller,
    invite: Option<Invite>,
    game: Option<GameId>,
) -> Decided {
    let id = match invite {
        Some(invite) => {
            let missing = || view.commit.fetch(Key::Invite(invite), no_such_invite);
            view.tables.invited_to(invite).ok_or_else(missing)?
        }
        None => game.ok_or_else(no_such_game)?,
    };
    let table = current_table(view, caller, id)?;
    let game = table.game();
    if game.mark_of(caller.player).is_some() {
        return Ok(state_again(view, table));
    }
    let abandoned = give_up_casual_game(view, caller)?;
    let guest = Sitter::person(account(view, caller.player)?.seat(game.terms.variant));
    let started = game.seat(guest, None, view.now)?;
    if game.terms.private && invite.is_none() {
        let sentence = "This game is private: its seat is kept for whoever has the invite.";
        return Err(not_allowed(sentence).into());
    }
    Ok(new_seat(caller, abandoned, started))
}

pub(super) fn add_bot(view: &View, caller: Caller, id: GameId, level: Level) -> Decided {
    let (table, mark) = seat_of(view, caller, id)?;
    let variant = table.game().terms.variant;
    let bot = bot_for(account(view, caller.player)?, level, variant);
    let is_gone = view.surroundings(table).seats[mark.other()] == Whereabouts::Gone;
    let game = table.game().seat(bot, is_gone.then_some(mark.other()), view.now)?;
    require_known_terms(view, caller, variant, Some(level))?;
    require_room(view, true, true)?;
    let displaced = game.displaced.map(|displaced| displaced.player);
    if let Some(player) = displaced {
        Rare::BotTookOver.reached();
        require_unlocked(view, Key::Player(player))?;
    }
    Ok(Decision::store(Transaction {
        seated: displaced.into_iter().collect(),
        ..Transaction::of_game(game)
    }))
}

/// The caller's waiting game or game against the bot, aborted to make room for something new.
pub(super) fn give_up_casual_game(view: &View, caller: Caller) -> Result<Option<Game>, Stop> {
    require_unlocked(view, Key::Player(caller.player))?;
    let Some(id) = view.players.current_game(caller.player) else { return Ok(None) };
    let table = current_table(view, caller, id)?;
    if table.game().is_between_people() {
        return Err(already_playing().into());
    }
    Ok(Some(table.game().abort(view.moment(table, caller.at))))
}

/// The bot at this level as this player's opponent.
pub(super) fn bot_for(account: &Account, level: Level, variant: Variant) -> Sitter {
    Sitter::bot(level, account.standing(variant).adaptive.strength)
}

/// A client could not be shown a game that it has no words for, even one that it asks for itself.
pub(super) fn require_known_terms(
    view: &View,
    caller: Caller,
    variant: Variant,
    bot: Option<Level>,
) -> Result<(), Refusal> {
    let addressee = caller.addressee(view);
    require_known(
        addressee.knows_variant(variant) && bot.is_none_or(|level| addressee.knows_level(level)),
    )
}

pub(super) fn require_room(view: &View, with_bot: bool, has_a_game: bool) -> Result<(), Refusal> {
    let sentence = if !has_a_game && view.census().games >= view.settings.max_games {
        "The server has all the games it can hold. Try again soon."
    } else if with_bot && view.bot_is_busy() {
        "The bot has all the games it can play. Try again soon."
    } else {
        return Ok(());
    };
    Err(Refusal::new(ErrorCode::Unavailable, sentence))
}

pub(super) fn arrange(
    first: Sitter,
    mark: MarkChoice,
    second: Option<Sitter>,
    rng: &mut StdRng,
) -> ByMark<Option<Sitter>> {
    let sitters = ByMark { x: Some(first), o: second };
    match mark {
        MarkChoice::X => sitters,
        MarkChoice::Random if rng.random() => sitters,
        MarkChoice::O | MarkChoice::Random => sitters.swapped(),
    }
}

pub(super) fn already_playing() -> Refusal {
    Refusal::new(ErrorCode::AlreadyPlaying, "You have a game in play. Finish or resign it first.")
}

fn unused_invite(view: &View, rng: &mut StdRng) -> Invite {
    loop {
        let invite = Invite::from_bits(rng.random());
        if view.tables.invited_to(invite).is_none() {
            return invite;
        }
    }
}

fn new_seat(caller: Caller, abandoned: Option<Game>, game: Game) -> Decision {
    let games = abandoned.into_iter().chain([game]).collect();
    Decision::store(Transaction {
        games,
        seated: vec![caller.player],
        replaces: true,
        ..Transaction::default()
    })
}
