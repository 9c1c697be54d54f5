//! What the HTTP routes ask.

use noughts_protocol::{
    self as wire, ErrorCode, GameId, History, Invite, Leaderboard, PlayerId, Profile, Rank,
    Refusal, Status, Token,
};
use noughts_rules::{Position, Variant};

use super::{ReviewState, Service};
use crate::account::{Account, Standing, hash_token};
use crate::base::refusal::{
    bad_token, no_such_game, no_such_invite, not_allowed, store_unavailable,
};
use crate::hub::Hub;
use crate::store::{Key, Loaded, PageQuery, StoreError};

const MOST_GAMES_A_PAGE: usize = 50;
const LEADERBOARD_LENGTH: usize = 50;
/// Digits of the id that tell equal names apart.
const TAG_LENGTH: usize = 4;

impl Service {
    pub(crate) async fn game(&self, id: GameId) -> Result<wire::Game, Refusal> {
        self.find(Key::Game(id), |_| Some(id)).await?.ok_or_else(no_such_game)
    }

    pub(crate) async fn invited(&self, invite: Invite) -> Result<wire::Game, Refusal> {
        self.find(Key::Invite(invite), |hub| hub.game_invited_to(invite))
            .await?
            .ok_or_else(no_such_invite)
    }

    pub(crate) async fn bans(&self) -> Result<Vec<String>, StoreError> {
        self.0.store.bans().await
    }

    pub(crate) async fn bans_changed(&self) {
        self.0.store.bans_changed().await;
    }

    pub(crate) async fn profile(&self, id: PlayerId) -> Result<Profile, Refusal> {
        let Account { identity, mut standings } = self.account(id).await?;
        standings.retain(|standing| standing.rating.games > 0);
        standings
            .sort_by_key(|standing| (std::cmp::Reverse(standing.rating.games), standing.variant));
        let ratings = standings.iter().map(|&Standing { variant, rating, .. }| {
            let deviation = rating.glicko.deviation.round() as i32;
            let mut shown = wire::Rating::new(variant, rating.rounded(), deviation, rating.games);
            shown.provisional = rating.is_provisional();
            shown
        });
        let mut profile = Profile::new(id, identity.name, ratings.collect());
        profile.program = identity.program;
        Ok(profile)
    }

    /// Private games are listed only with the player's own token.
    pub(crate) async fn history(
        &self,
        id: PlayerId,
        token: Option<Token>,
        before: Option<&str>,
        limit: usize,
    ) -> Result<History, Refusal> {
        let bad_cursor = |()| {
            Refusal::new(ErrorCode::BadMessage, "`before` must be the `next` of an earlier page.")
        };
        let before = before.map(str::parse).transpose().map_err(bad_cursor)?;
        let owner = self.account(id).await?.identity;
        let own_token = token.filter(|token| token.player() == id);
        if own_token.as_ref().is_some_and(|token| hash_token(token) != owner.token_hash) {
            return Err(bad_token());
        }
        let query = PageQuery {
            with_private: own_token.is_some(),
            before,
            limit: limit.clamp(1, MOST_GAMES_A_PAGE),
        };
        let page = self.0.store.history(id, query).await.map_err(failed)?;
        let games = page.games.iter().map(|game| game.view(None, None)).collect();
        Ok(History::new(games, page.next.map(|cursor| cursor.to_string())))
    }

    pub(crate) async fn leaderboard(&self, variant: Variant) -> Result<Leaderboard, Refusal> {
        let ranked = self.0.store.leaderboard(variant, LEADERBOARD_LENGTH).await.map_err(failed)?;
        let names: Vec<String> =
            ranked.iter().map(|(identity, _)| identity.name.as_str().to_lowercase()).collect();
        let players = ranked.into_iter().zip(&names).map(|((identity, rating), name)| {
            let is_shared = names.iter().filter(|other| *other == name).count() > 1;
            let mut rank = Rank::new(identity.id, identity.name, rating.rounded(), rating.games);
            rank.tag = is_shared.then(|| format!("{:.TAG_LENGTH$}", identity.id));
            rank.program = identity.program;
            rank
        });
        Ok(Leaderboard::new(variant, players.collect()))
    }

    pub(crate) async fn review(&self, id: GameId, wait: bool) -> Result<ReviewState, Refusal> {
        let game = self.game(id).await?;
        if game.status != Status::Over {
            return Err(not_allowed("A game can be reviewed once it is over."));
        }
        self.0
            .reviews
            .of(id, Position::from_moves(game.board.variant, &game.board.moves)?, wait)
            .await
    }

    async fn account(&self, id: PlayerId) -> Result<Account, Refusal> {
        match self.0.store.load(Key::Player(id)).await.map_err(failed)? {
            Some(Loaded::Player(stored)) => Ok(stored.account),
            _ => Err(Refusal::new(
                ErrorCode::NoSuchPlayer,
                "There is no such player on this server.",
            )),
        }
    }

    /// A game from memory if it is there, with its running clock, and otherwise from the store.
    async fn find(
        &self,
        key: Key,
        id: impl FnOnce(&Hub) -> Option<GameId>,
    ) -> Result<Option<wire::Game>, Refusal> {
        self.0.catch_up().await;
        if let Some(view) = self.0.with_hub(|hub| hub.view_of(id(hub)?)) {
            return Ok(Some(view));
        }
        Ok(match self.0.store.load(key).await.map_err(failed)? {
            Some(Loaded::Game(game)) => Some(game.view(None, None)),
            _ => None,
        })
    }
}

fn failed(error: StoreError) -> Refusal {
    tracing::error!(%error, "a read failed");
    store_unavailable()
}
