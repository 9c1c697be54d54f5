//! Values from their rows, whose columns are alike in both databases.

use std::time::Duration;

use noughts_bot::Adaptive;
use noughts_protocol::{GameId, Player, PlayerId, Subscription, Tally};
use noughts_rules::Variant;
use skillratings::glicko2::Glicko2Rating;

use super::record::parse;
use super::{Acquaintance, ChatLine, Ranked, StoreError, particulars};
use crate::account::Rating;
use crate::account::{Identity, Opponents, Standing};

pub(super) trait Columns {
    fn integer(&self, name: &str) -> Result<i64, StoreError>;
    fn real(&self, name: &str) -> Result<f64, StoreError>;
    fn flag(&self, name: &str) -> Result<bool, StoreError>;
    fn text(&self, name: &str) -> Result<String, StoreError>;
    fn bytes(&self, name: &str) -> Result<Vec<u8>, StoreError>;
}

pub(super) fn identity(row: &impl Columns) -> Result<Identity, StoreError> {
    let token_hash = row.bytes("token_hash")?.as_slice().try_into();
    Ok(Identity {
        id: PlayerId::from_bits(row.integer("id")? as u64),
        name: parse(&row.text("name")?)?,
        token_hash: token_hash.map_err(|why| StoreError::damaged("a player", why))?,
        program: row.flag("program")?,
        seen: Duration::from_millis(row.integer("seen_time")? as u64),
        hidden: row.flag("hidden")?,
        particulars: particulars::decode(&row.bytes("particulars")?)?,
    })
}

pub(super) fn standing(row: &impl Columns) -> Result<Standing, StoreError> {
    let glicko = Glicko2Rating {
        rating: row.real("rating")?,
        deviation: row.real("deviation")?,
        volatility: row.real("volatility")?,
    };
    Ok(Standing {
        variant: parse(&row.text("variant")?)?,
        rating: Rating {
            glicko,
            games: row.integer("rated_games")? as u32,
            last_game_unix_ms: row.integer("rated_ms")? as u64,
        },
        opponents: Opponents {
            count: row.integer("opponents")? as u8,
            first: [row.integer("first_opponent")? as u64, row.integer("second_opponent")? as u64],
        },
        adaptive: Adaptive {
            strength: row.real("bot_strength")? as f32,
            games: row.integer("bot_games")? as u32,
        },
    })
}

pub(super) fn ranked(row: &impl Columns) -> Result<Ranked, StoreError> {
    Ok((identity(row)?, standing(row)?.rating))
}

pub(super) fn chat_line(game: GameId, row: &impl Columns) -> Result<ChatLine, StoreError> {
    let from =
        Player::new(PlayerId::from_bits(row.integer("player")? as u64), parse(&row.text("name")?)?);
    Ok(ChatLine {
        game,
        from,
        text: parse(&row.text("text")?)?,
        at_ms: row.integer("at_ms")? as u64,
    })
}

pub(super) fn subscription(row: &impl Columns) -> Result<Subscription, StoreError> {
    Ok(Subscription::new(row.text("endpoint")?, row.text("p256dh")?, row.text("auth")?))
}

pub(super) fn tally(row: &impl Columns) -> Result<(Variant, Tally), StoreError> {
    let count = |name| row.integer(name).map(|count| count as u32);
    let tally = Tally { wins: count("wins")?, draws: count("draws")?, losses: count("losses")? };
    Ok((parse(&row.text("variant")?)?, tally))
}

pub(super) fn acquaintance(row: &impl Columns, met: bool) -> Result<Acquaintance, StoreError> {
    let (id, name) = (PlayerId::from_bits(row.integer("id")? as u64), parse(&row.text("name")?)?);
    Ok(Acquaintance { id, name, program: row.flag("program")?, met, online: false, game: None })
}
