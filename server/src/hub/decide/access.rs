//! What a decision has to go on: games and players as last stored, or a reason to stop and come back.

use noughts_protocol::{
    ErrorCode, Feature, Features, GameId, PlayerId, Refusal, ServerMessage, TournamentId,
};
use noughts_rules::Mark;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::account::Account;
use crate::base::refusal::{
    bad_token, no_such_game, no_such_player, no_such_tournament, not_allowed,
};
use crate::base::time::Time;
use crate::game::{Addressee, Terms, require_known};
use crate::hub::effect::SocketId;
use crate::hub::job::{Decision, Stop};
use crate::hub::tables::Table;
use crate::hub::tournaments::Venue;
use crate::hub::view::View;
use crate::store::Key;

/// Who sent the request being decided, and when it arrived.
#[derive(Clone, Copy)]
pub(super) struct Asker {
    pub socket: SocketId,
    pub player: PlayerId,
    pub features: Features,
    pub at: Time,
    /// How often the request has become another.
    pub rewrites: u8,
}

impl Asker {
    pub(super) fn addressee<'a>(self, view: &'a View) -> Addressee<'a> {
        view.settings.vocabulary.of(self.features)
    }

    pub(super) fn has_games(self) -> bool {
        self.features.has(Feature::Games)
    }

    /// Refuses a client without `games`, which could not be shown what it asks for.
    pub(super) fn require_games(self) -> Result<(), Refusal> {
        let sentence = "Slow games, challenges, proposals and tournaments need a newer client, with the feature `games`. Upgrade yours, or use a browser.";
        if self.has_games() { Ok(()) } else { Err(not_allowed(sentence)) }
    }

    pub(super) fn require_games_if_slow(self, terms: Terms) -> Result<(), Refusal> {
        if terms.days.is_some() { self.require_games() } else { Ok(()) }
    }
}

/// The seed of whatever one decision leaves to chance.
#[derive(Clone, Copy)]
pub(in crate::hub) struct Luck([u8; 32]);

impl Luck {
    pub(in crate::hub) fn drawn_from(rng: &mut StdRng) -> Luck {
        let mut seed = [0; 32];
        rng.fill_bytes(&mut seed);
        Luck(seed)
    }

    pub(super) fn rng(self) -> StdRng {
        StdRng::from_seed(self.0)
    }
}

/// For reading only, since a commit may be about to replace it.
pub(super) fn shown_table<'a>(view: &'a View, asker: Asker, id: GameId) -> Result<&'a Table, Stop> {
    let table = whole_table(view, id)?;
    require_known(asker.addressee(view).knows_game(table.game()))?;
    Ok(table)
}

/// With a shared store, it stops until this node follows the game and its players.
pub(super) fn whole_table<'a>(view: &'a View, id: GameId) -> Result<&'a Table, Stop> {
    match (view.lacks(id), view.tables.get(id)) {
        (None, Some(table)) => Ok(table),
        (lacking, _) => Err(view.commit.fetch(lacking.unwrap_or(Key::Game(id)), no_such_game)),
    }
}

/// As `whole_table`, with whatever is missing read in one trip. A damaged game is passed over, or it would lock its players out.
pub(super) fn whole_tables<'a>(
    view: &'a View,
    games: impl Iterator<Item = GameId>,
) -> Result<Vec<&'a Table>, Stop> {
    let (mut tables, mut lacking) = (Vec::new(), Vec::new());
    for game in games.filter(|&game| !view.commit.is_lost(Key::Game(game))) {
        match whole_table(view, game) {
            Ok(table) => tables.push(table),
            Err(Stop::Load(key)) => lacking.push(key),
            Err(stop) => return Err(stop),
        }
    }
    if lacking.is_empty() { Ok(tables) } else { Err(Stop::LoadAll(lacking)) }
}

/// With a shared store, it stops until this node follows the tournament.
pub(super) fn venue<'a>(view: &'a View, id: TournamentId) -> Result<&'a Venue, Stop> {
    view.venue(id).ok_or_else(|| view.commit.fetch(Key::Tournament(id), no_such_tournament))
}

/// The asker's side in this game.
pub(super) fn mark_at(table: &Table, asker: Asker) -> Result<Mark, Refusal> {
    let outsider = || Refusal::new(ErrorCode::NotAPlayer, "You are not playing in this game.");
    table.game().mark_of(asker.player).ok_or_else(outsider)
}

pub(super) fn require_unlocked(view: &View, key: Key) -> Result<(), Stop> {
    if view.commit.is_locked(key) { Err(Stop::Locked) } else { Ok(()) }
}

pub(super) fn account<'a>(view: &'a View, id: PlayerId) -> Result<&'a Account, Stop> {
    find_account(view, id, bad_token)
}

/// As `account`, with the refusal for a player other than the asker.
pub(super) fn other_account<'a>(view: &'a View, id: PlayerId) -> Result<&'a Account, Stop> {
    find_account(view, id, no_such_player)
}

fn find_account<'a>(
    view: &'a View,
    id: PlayerId,
    missing: fn() -> Refusal,
) -> Result<&'a Account, Stop> {
    require_unlocked(view, Key::Player(id))?;
    let account = view.players.account(id);
    account.ok_or_else(|| view.commit.fetch(Key::Player(id), missing))
}

/// The answer to a request that has been carried out already.
pub(super) fn state_again(view: &View, table: &Table) -> Decision {
    Decision::reply(ServerMessage::Game(Box::new(view.state(table))))
}
