//! Opening a game and taking a seat in one.

use noughts_protocol::{GameId, Invite, MarkChoice, PlayerId, Refusal};
use noughts_rules::{ByMark, Level, Opening, Variant};
use rand::RngExt;
use rand::rngs::StdRng;

use super::access::{Asker, Luck, account, other_account, require_unlocked, state_again};
use super::challenge::challenge;
use super::chat::with_recap;
use super::deadline::{current_table, seat_of};
use super::people::require_unblocked;
use super::room::{
    Kind, give_up_current_game, make_way, require_capacity, require_own_room,
    require_spare_capacity,
};
use crate::account::Account;
use crate::base::refusal::{no_such_game, no_such_invite, not_allowed};
use crate::game::{Game, Sitter, Terms, require_known};
use crate::hub::job::{Decided, Decision};
use crate::hub::rare::Rare;
use crate::hub::tables::Whereabouts;
use crate::hub::view::View;
use crate::store::{Key, Transaction};

/// What a `create` asks for.
pub(super) struct Wish {
    pub terms: Terms,
    pub mark: MarkChoice,
    pub bot: Option<Level>,
    pub opponent: Option<PlayerId>,
}

pub(super) fn create(
    view: &View,
    asker: Asker,
    Wish { terms, mark, bot, opponent }: Wish,
    luck: Luck,
) -> Decided {
    let challenged = opponent.map(|opponent| other_account(view, opponent)).transpose()?;
    let mut ended = give_up_current_game(view, asker)?;
    require_playable(view, asker, terms, bot)?;
    let challenge = challenged.map(|other| challenge(view, asker, other, bot)).transpose()?;
    make_way(view, asker.player, Kind { has_bot: bot.is_some(), ..Kind::default() }, &mut ended)?;
    require_own_room(view, asker, ended.len())?;
    require_capacity(view, bot.is_some(), !ended.is_empty() || terms.days.is_some())?;
    if bot.is_none() && terms.days.is_none() {
        require_spare_capacity(view, asker.player, ended.len())?;
    }
    let (account, rng) = (account(view, asker.player)?, &mut luck.rng());
    let bot = bot.map(|level| bot_for(account, level, terms.variant));
    let invite = (bot.is_none() && challenge.is_none()).then(|| unused_invite(view, rng));
    let sitters = arrange(Sitter::person(account.seat(terms.variant)), mark, bot, rng);
    let game = Game::open(view.commit.next_game_id(), terms, invite, sitters, view.now);
    Ok(new_seat(asker, ended, Game { challenge, ..game }))
}

pub(super) fn join(
    view: &View,
    asker: Asker,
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
    let table = current_table(view, asker, id)?;
    let game = table.game();
    if game.mark_of(asker.player).is_some() {
        asker.require_games_if_slow(game.terms)?;
        return Ok(with_recap(
            view,
            asker.player,
            asker.features,
            [game],
            state_again(view, table),
        ));
    }
    let ended = give_up_current_game(view, asker)?;
    let own = account(view, asker.player)?;
    let started = game.seat(Sitter::person(own.seat(game.terms.variant)), None, view.now)?;
    match game.challenged() {
        Some(player) if player == asker.player => asker.require_games()?,
        Some(_) => return Err(not_allowed("This game is a challenge to another player.").into()),
        None if game.terms.private && invite.is_none() => {
            let sentence = "This game is private: its seat is kept for whoever has the invite.";
            return Err(not_allowed(sentence).into());
        }
        None => {}
    }
    asker.require_games_if_slow(game.terms)?;
    for creator in game.people() {
        require_unblocked(own, other_account(view, creator)?)?;
    }
    require_own_room(view, asker, ended.len())?;
    // The creator may have left a line while they waited.
    Ok(with_recap(
        view,
        asker.player,
        asker.features,
        [&started.clone()],
        new_seat(asker, ended, started),
    ))
}

pub(super) fn add_bot(view: &View, asker: Asker, id: GameId, level: Level) -> Decided {
    let (table, mark) = seat_of(view, asker, id)?;
    let (old, around) = (table.game(), view.surroundings(table));
    let bot = bot_for(account(view, asker.player)?, level, old.terms.variant);
    let is_gone = around.seats[mark.other()] == Whereabouts::Gone;
    let game = old.seat(bot, is_gone.then_some(mark.other()), view.now)?;
    if old.is_slow() || old.challenge.is_some() || old.terms.is_binding() {
        let sentence = "The bot takes no seat in a slow game, a challenge or a tournament's game.";
        return Err(not_allowed(sentence).into());
    }
    require_known_terms(view, asker, (old.terms.variant, old.terms.opening), Some(level))?;
    let displaced = game.displaced.map(|displaced| displaced.player);
    if let Some(player) = displaced {
        if table.claims(&around)[mark].is_none_or(|from| from > view.now.time) {
            let sentence =
                "In a rated game, the bot can take over only once you could claim the win.";
            return Err(not_allowed(sentence).into());
        }
        Rare::BotTookOver.reached();
        require_unlocked(view, Key::Player(player))?;
    }
    let mut games = Vec::new();
    make_way(view, asker.player, Kind { has_bot: true, ..Kind::default() }, &mut games)?;
    require_capacity(view, true, true)?;
    games.push(game);
    let seated = displaced.into_iter().chain([asker.player]).collect();
    Ok(Decision::store(Transaction { games, seated, ..Transaction::default() }))
}

/// The bot at this level as this player's opponent.
pub(super) fn bot_for(account: &Account, level: Level, variant: Variant) -> Sitter {
    Sitter::bot(level, account.standing(variant).adaptive.strength)
}

/// Whether the asker can have a game on these terms, with this bot or else a person.
pub(super) fn require_playable(
    view: &View,
    asker: Asker,
    terms: Terms,
    bot: Option<Level>,
) -> Result<(), Refusal> {
    require_known_terms(view, asker, (terms.variant, terms.opening), bot)?;
    if bot.is_some() && (terms.days.is_some() || terms.is_rated()) {
        return Err(not_allowed("A game against the bot can be neither slow nor rated."));
    }
    asker.require_games_if_slow(terms)
}

/// A client could not be shown a game that it has no words for, even one that it asks for itself.
pub(super) fn require_known_terms(
    view: &View,
    asker: Asker,
    (variant, opening): (Variant, Option<Opening>),
    bot: Option<Level>,
) -> Result<(), Refusal> {
    let addressee = asker.addressee(view);
    require_known(
        addressee.knows_rules(variant, opening)
            && bot.is_none_or(|level| addressee.knows_level(level)),
    )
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

fn unused_invite(view: &View, rng: &mut StdRng) -> Invite {
    loop {
        let invite = Invite::from_bits(rng.random());
        if view.tables.invited_to(invite).is_none() {
            return invite;
        }
    }
}

fn new_seat(asker: Asker, mut games: Vec<Game>, game: Game) -> Decision {
    let seated = [asker.player].into_iter().chain(game.challenged()).collect();
    games.push(game);
    Decision::store(Transaction {
        games,
        seated,
        replaces: !asker.has_games(),
        ..Transaction::default()
    })
}
