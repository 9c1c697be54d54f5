//! What the HTTP routes ask.

use std::collections::BTreeMap;
use std::time::Duration;

use noughts_protocol::{
    self as wire, ErrorCode, Features, GameId, History, Invite, Leaderboard, PlayerId, Profile,
    Rank, Refusal, Status, Tally, Token, TournamentId, VariantTally, Versus,
};
use noughts_rules::Variant;

use super::{Progress, Question, Service};
use crate::account::{Account, Standing, name};
use crate::base::refusal::{
    bad_token, no_such_game, no_such_invite, no_such_player, no_such_tournament,
};
use crate::base::time::{DAY, Time, millis};
use crate::game::{Addressee, Game, require_known};
use crate::hub::Hub;
use crate::store::{Key, Ladder, Loaded, PageQuery, StoredPlayer};
use crate::tournament::Tournament;

const MOST_GAMES_A_PAGE: usize = 50;
const LEADERBOARD_LENGTH: usize = 50;
/// Whoever has had no rated game for so long is not listed.
const LONGEST_IDLE: Duration = DAY.saturating_mul(90);
/// So many more lines are read than shown, since banned players are left out afterwards.
const ROOM_FOR_BANNED: usize = 100;

impl Service {
    pub(crate) async fn game(&self, id: GameId, features: Features) -> Result<wire::Game, Refusal> {
        self.find(Key::Game(id), features, |_| Some(id)).await?.ok_or_else(no_such_game)
    }

    pub(crate) async fn invited(
        &self,
        invite: Invite,
        features: Features,
    ) -> Result<wire::Game, Refusal> {
        self.find(Key::Invite(invite), features, |hub| hub.game_invited_to(invite))
            .await?
            .ok_or_else(no_such_invite)
    }

    /// Also gives the time to show it at. The hub keeps it for a while, since a large one is slow to read.
    pub(crate) async fn tournament(
        &self,
        id: TournamentId,
        features: Features,
    ) -> Result<(Tournament, Time), Refusal> {
        let is_current = self.0.await_receipt(|hub| hub.look_up(id)).await || !self.is_shared();
        let tournament = match self.0.with_hub(|hub| hub.tournament(id)).filter(|_| is_current) {
            Some(held) => held,
            None => match self.read(self.0.store.load(Key::Tournament(id))).await? {
                Some(Loaded::Tournament(stored, _)) => *stored,
                _ => return Err(no_such_tournament()),
            },
        };
        require_known(
            self.addressee(features)
                .knows_rules(tournament.charter.variant, tournament.charter.opening),
        )?;
        Ok((tournament, self.0.clock.now().time))
    }

    /// Whether a shared store knows of an unfinished game of theirs.
    pub(crate) async fn plays_elsewhere(&self, player: PlayerId) -> bool {
        self.read(self.0.store.plays_elsewhere(player)).await.unwrap_or(false)
    }

    pub(crate) async fn profile(
        &self,
        id: PlayerId,
        features: Features,
    ) -> Result<Profile, Refusal> {
        let Account { identity, mut standings } = self.account(id).await?;
        let addressee = self.addressee(features);
        standings.retain(|standing| {
            standing.rating.games > 0 && addressee.knows_variant(standing.variant)
        });
        standings
            .sort_by_key(|standing| (std::cmp::Reverse(standing.rating.games), standing.variant));
        let active_since_ms = self.active_since_ms();
        let ratings = standings.iter().map(|standing @ &Standing { variant, rating, .. }| {
            let deviation = rating.glicko.deviation.round() as i32;
            let mut shown = wire::Rating::new(variant, rating.rounded(), deviation, rating.games);
            shown.provisional = rating.is_provisional();
            shown.unlisted = standing.unlisted(active_since_ms);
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
        features: Features,
    ) -> Result<History, Refusal> {
        let bad_cursor = |()| {
            Refusal::new(ErrorCode::BadMessage, "`before` must be the `next` of an earlier page.")
        };
        let before = before.map(str::parse).transpose().map_err(bad_cursor)?;
        let query = PageQuery {
            with_private: self.is_proved(id, token.as_ref()).await?,
            before,
            limit: limit.clamp(1, MOST_GAMES_A_PAGE),
        };
        let page = self.read(self.0.store.history(id, query)).await?;
        let known = page.games.iter().filter(|game| self.addressee(features).knows_game(game));
        let games = known.map(|game| game.view(None, self.0.clock.now().time)).collect();
        Ok(History::new(games, page.next.map(|cursor| cursor.to_string())))
    }

    /// It needs the player's own token. Unlike a socket, asking does not make them present.
    pub(crate) async fn unfinished(
        &self,
        id: PlayerId,
        token: Option<Token>,
        features: Features,
    ) -> Result<History, Refusal> {
        let stored = self.stored_player(id).await?;
        if !token.is_some_and(|token| {
            stored.account.identity.is_proved_by(&token, &self.0.settings.passes)
        }) {
            return Err(Refusal::new(
                ErrorCode::BadToken,
                "This needs the player's own token in `Authorization: Bearer`.",
            ));
        }
        let live =
            if self.is_shared() { Vec::new() } else { self.0.with_hub(|hub| hub.live_games(id)) };
        let mut games = Vec::new();
        for game in live.into_iter().chain(stored.games.into_iter().map(|(game, _)| game)) {
            let held = self.0.with_hub(|hub| hub.state_of(game)).filter(|_| !self.is_shared());
            if held.is_none()
                && let Some(Loaded::Game(game)) =
                    self.read(self.0.store.load(Key::Game(game))).await?
            {
                games.push(game.view(None, self.0.clock.now().time));
            }
            games.extend(held);
        }
        games.retain(|game| {
            game.status != Status::Over && self.addressee(features).knows_state(game)
        });
        Ok(History::new(games, None))
    }

    /// Whether the token is this player's, who must exist. One that only claims to be is refused.
    pub(super) async fn is_proved(
        &self,
        id: PlayerId,
        token: Option<&Token>,
    ) -> Result<bool, Refusal> {
        let owner = self.account(id).await?.identity;
        match token.filter(|token| token.player() == id) {
            Some(token) if !owner.is_proved_by(token, &self.0.settings.passes) => Err(bad_token()),
            own => Ok(own.is_some()),
        }
    }

    /// Private games count only with the token of one of the two.
    pub(crate) async fn versus(
        &self,
        id: PlayerId,
        other: PlayerId,
        token: Option<Token>,
        features: Features,
    ) -> Result<Versus, Refusal> {
        let with_private = self.is_proved(id, token.as_ref()).await?
            | self.is_proved(other, token.as_ref()).await?;
        let (mut versus, mut variants) = (Versus::default(), BTreeMap::<Variant, Tally>::new());
        for (variant, tally) in self.read(self.0.store.versus(id, other, with_private)).await? {
            for sum in [&mut versus.total, variants.entry(variant).or_default()] {
                *sum = Tally {
                    wins: sum.wins + tally.wins,
                    draws: sum.draws + tally.draws,
                    losses: sum.losses + tally.losses,
                };
            }
        }
        let known = variants
            .into_iter()
            .filter(|&(variant, _)| self.addressee(features).knows_variant(variant));
        versus.variants.extend(known.map(|(variant, tally)| VariantTally::new(variant, tally)));
        versus.variants.sort_by_key(|VariantTally { tally, .. }| {
            std::cmp::Reverse(tally.wins + tally.draws + tally.losses)
        });
        Ok(versus)
    }

    pub(crate) async fn leaderboard(
        &self,
        variant: Variant,
        features: Features,
        is_banned: impl Fn(PlayerId) -> bool,
    ) -> Result<Leaderboard, Refusal> {
        require_known(self.addressee(features).knows_variant(variant))?;
        let active_since_ms = self.active_since_ms();
        let mut leaderboard = Leaderboard::new(variant, Vec::new());
        for (ranked, list) in
            [(true, &mut leaderboard.players), (false, &mut leaderboard.provisional)]
        {
            let ladder = Ladder {
                variant,
                ranked,
                active_since_ms,
                limit: LEADERBOARD_LENGTH + ROOM_FOR_BANNED,
            };
            let lines = self.read(self.0.store.leaderboard(ladder)).await?;
            let lines = lines.into_iter().filter(|(identity, _)| !is_banned(identity.id));
            list.extend(lines.take(LEADERBOARD_LENGTH).map(|(identity, rating)| {
                let mut rank =
                    Rank::new(identity.id, identity.name, rating.rounded(), rating.games);
                rank.program = identity.program;
                rank
            }));
        }
        let Leaderboard { players, provisional, .. } = &mut leaderboard;
        let tags =
            name::tags(players.iter().chain(&*provisional).map(|rank| (rank.id, &rank.name)));
        players.iter_mut().chain(provisional).zip(tags).for_each(|(rank, tag)| rank.tag = tag);
        Ok(leaderboard)
    }

    pub(crate) async fn ask_coach(
        &self,
        question: Question,
        wait: bool,
    ) -> Result<Progress, Refusal> {
        self.0.coach.ask(question, wait).await
    }

    async fn account(&self, id: PlayerId) -> Result<Account, Refusal> {
        Ok(self.stored_player(id).await?.account)
    }

    async fn stored_player(&self, id: PlayerId) -> Result<StoredPlayer, Refusal> {
        match self.read(self.0.store.load(Key::Player(id))).await? {
            Some(Loaded::Player(stored)) => Ok(*stored),
            _ => Err(no_such_player()),
        }
    }

    /// A game from memory if it is there and up to date, with its running clock, and otherwise from the store.
    async fn find(
        &self,
        key: Key,
        features: Features,
        id: impl Fn(&Hub) -> Option<GameId>,
    ) -> Result<Option<wire::Game>, Refusal> {
        let held = || self.0.with_hub(|hub| hub.state_of(id(hub)?));
        let is_current =
            !self.is_shared() || held().is_some() && self.0.await_receipt(Hub::catch_up).await;
        let state = match held().filter(|_| is_current) {
            Some(state) => state,
            None => match self.read(self.0.store.load(key)).await? {
                Some(Loaded::Game(game)) => self.state_of_stored(*game).await,
                _ => return Ok(None),
            },
        };
        require_known(self.addressee(features).knows_state(&state))?;
        Ok(Some(state))
    }

    /// Another node may hold the game, with a running clock or an offer that only a table can show.
    async fn state_of_stored(&self, game: Game) -> wire::Game {
        let (id, now) = (game.id, self.0.clock.now().time);
        if !self.is_shared() || game.is_over() && game.closes() <= now {
            return game.view(None, now);
        }
        self.0.await_receipts(|hub| hub.look_at(id)).await;
        let held = self.0.with_hub(|hub| hub.state_of(id)).filter(|held| held.seq >= game.seq);
        held.unwrap_or_else(|| game.view(None, now))
    }

    fn active_since_ms(&self) -> u64 {
        self.0.clock.now().unix_ms.saturating_sub(millis(LONGEST_IDLE))
    }

    fn addressee(&self, features: Features) -> Addressee<'_> {
        self.0.settings.vocabulary.of(features)
    }
}

#[cfg(test)]
mod tests {
    use std::future::poll_fn;

    use noughts_protocol::Request;
    use noughts_rules::VariantKind;
    use serde_json::{Value, json};

    use super::*;
    use crate::game::Vocabulary;
    use crate::hub::{FEATURES, Settings};
    use crate::service::{Link, Outgoing};

    /// Gives the first message of this type that follows the request.
    async fn ask(link: &Link, request: Value, kind: &str) -> Value {
        link.submit(Request::parse(&request.to_string()));
        loop {
            let Outgoing::Text(text) = poll_fn(|cx| link.poll_next(cx)).await else {
                panic!("closed")
            };
            let message: Value = serde_json::from_str(&text).unwrap();
            assert_ne!(message["type"], "error", "{message}");
            if message["type"] == kind {
                return message;
            }
        }
    }

    /// Misere stands for a variant that a later release adds.
    #[tokio::test]
    async fn a_caller_without_the_feature_is_kept_from_variants_that_it_does_not_know() {
        let vocabulary = Vocabulary { variants: &[VariantKind::InARow], ..Vocabulary::COMMON };
        let (data, settings) =
            (tempfile::tempdir().unwrap(), Settings { vocabulary, ..Settings::default() });
        let push = crate::push::PushSettings::load(&crate::Config::new(data.path())).unwrap();
        let reactor = crate::base::reactor::Reactor::start().unwrap();
        let service = Service::open(data.path(), None, settings, push, Default::default(), reactor)
            .await
            .unwrap();
        let (links, mut player) = ([(); 2].map(|()| service.connect("".into())), Value::Null);
        for link in &links {
            let hello = json!({"type": "hello", "protocol": 1, "features": ["variants"]});
            player = ask(link, hello, "welcome").await["player"]["id"].take();
        }
        let seek = json!({"type": "seek", "variant": "misere", "bot": "none"});
        ask(&links[0], seek.clone(), "seeking").await;
        let game = ask(&links[1], seek, "game").await;
        let x = usize::from(game["x"]["id"] == player);
        for (ply, link) in [&links[x], &links[1 - x]].into_iter().enumerate() {
            ask(
                link,
                json!({"type": "move", "game": game["game"], "ply": ply, "cell": ply, "ref": 1}),
                "ok",
            )
            .await;
        }
        ask(&links[0], json!({"type": "resign", "game": game["game"], "ref": 1}), "ok").await;

        let id = serde_json::from_value(game["game"].clone()).unwrap();
        let player = serde_json::from_value(player).unwrap();
        for (features, listed, refusal) in
            [(FEATURES, 1, None), (Features::NONE, 0, Some(ErrorCode::NotAllowed))]
        {
            assert_eq!(service.game(id, features).await.err().map(|why| why.code), refusal);
            let leaderboard = service.leaderboard(Variant::MISERE, features, |_| false).await;
            assert_eq!(leaderboard.err().map(|why| why.code), refusal);
            assert_eq!(
                service.history(player, None, None, 9, features).await.unwrap().games.len(),
                listed
            );
            assert_eq!(service.profile(player, features).await.unwrap().ratings.len(), listed);
        }
        service.shutdown().await;
    }
}
