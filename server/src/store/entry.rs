//! One commit as other nodes read it from the journal. Like a game's record, it is positional and versioned.

use std::time::Duration;

use noughts_bot::Adaptive;
use noughts_protocol::{GameId, Player, PlayerId};
use noughts_rules::{Level, Mark};
use serde::{Deserialize, Serialize};
use skillratings::glicko2::Glicko2Rating;

use super::numbered::Numbered;
use super::record::{self, VariantV1, parse};
use super::{NodeId, Note, PlayerChange, Seek, StoreError, Transaction};
use crate::account::Rating;
use crate::account::{Identity, Standing};

#[derive(Serialize, Deserialize)]
enum Entry {
    V1(Vec<TransactionV1>),
}

#[derive(Serialize, Deserialize)]
struct TransactionV1 {
    games: Vec<Vec<u8>>,
    players: Vec<(u64, ChangeV1)>,
    note: Option<NoteV1>,
    seated: Vec<u64>,
    replaces: bool,
}

#[derive(Serialize, Deserialize)]
enum ChangeV1 {
    Identity {
        new: bool,
        name: String,
        token_hash: [u8; 32],
        program: bool,
        seen: Duration,
    },
    Standing {
        variant: VariantV1,
        glicko: [f64; 3],
        games: u32,
        last_game_unix_ms: u64,
        adaptive: (f32, u32),
    },
    Forget,
}

#[derive(Serialize, Deserialize)]
enum NoteV1 {
    Seek(u64, Option<SeekV1>),
    RematchOffer(Vec<u8>, Option<(u8, Duration)>),
    GotUp { player: u64, game: u64 },
    Chat { game: u64, player: u64, name: String, text: String, spectator: bool },
    Presence { player: u64, online: bool, table: Option<u64> },
    Watchers { game: u64, count: u32 },
    Turn { game: u64, seq: u64, started: Duration },
    NodeUp,
    NodeDown(u32),
}

#[derive(Serialize, Deserialize)]
struct SeekV1 {
    variant: VariantV1,
    control: Option<(u32, u32)>,
    rating: i32,
    since: Duration,
    bot: Option<(u8, Duration)>,
    node: u32,
    socket: u64,
}

pub(super) fn encode<'a>(transactions: impl IntoIterator<Item = &'a Transaction>) -> Vec<u8> {
    let transactions = transactions.into_iter().map(|transaction| TransactionV1 {
        games: transaction.games.iter().map(record::encode).collect(),
        players: transaction
            .players
            .iter()
            .map(|change| (change.player().bits(), ChangeV1::of(change)))
            .collect(),
        note: transaction.note.as_ref().map(NoteV1::of),
        seated: transaction.seated.iter().map(|player| player.bits()).collect(),
        replaces: transaction.replaces,
    });
    postcard::to_stdvec(&Entry::V1(transactions.collect())).expect("writing to memory cannot fail")
}

pub(super) fn decode(bytes: &[u8]) -> Result<Vec<Transaction>, StoreError> {
    let Entry::V1(transactions) =
        postcard::from_bytes(bytes).map_err(|why| StoreError::damaged("the journal", why))?;
    let read = |stored: TransactionV1| {
        let players =
            stored.players.into_iter().map(|(id, change)| change.read(PlayerId::from_bits(id)));
        Ok(Transaction {
            games: stored
                .games
                .iter()
                .map(|bytes| record::decode(bytes))
                .collect::<Result<_, _>>()?,
            players: players.collect::<Result<_, _>>()?,
            note: stored.note.map(NoteV1::read).transpose()?,
            seated: stored.seated.into_iter().map(PlayerId::from_bits).collect(),
            replaces: stored.replaces,
        })
    };
    transactions.into_iter().map(read).collect()
}

impl ChangeV1 {
    fn of(change: &PlayerChange) -> ChangeV1 {
        match change {
            PlayerChange::Enrol(identity) | PlayerChange::Update(identity) => ChangeV1::Identity {
                new: matches!(change, PlayerChange::Enrol(_)),
                name: identity.name.to_string(),
                token_hash: identity.token_hash,
                program: identity.program,
                seen: identity.seen,
            },
            PlayerChange::Rate(_, Standing { variant, rating, adaptive }) => ChangeV1::Standing {
                variant: VariantV1::of(*variant),
                glicko: [rating.glicko.rating, rating.glicko.deviation, rating.glicko.volatility],
                games: rating.games,
                last_game_unix_ms: rating.last_game_unix_ms,
                adaptive: (adaptive.strength, adaptive.games),
            },
            PlayerChange::Forget(_) => ChangeV1::Forget,
        }
    }

    fn read(self, id: PlayerId) -> Result<PlayerChange, StoreError> {
        Ok(match self {
            ChangeV1::Identity { new, name, token_hash, program, seen } => {
                let identity = Identity { id, name: parse(&name)?, token_hash, program, seen };
                if new { PlayerChange::Enrol(identity) } else { PlayerChange::Update(identity) }
            }
            ChangeV1::Standing {
                variant,
                glicko: [rating, deviation, volatility],
                games,
                last_game_unix_ms,
                adaptive,
            } => {
                let rating = Rating {
                    glicko: Glicko2Rating { rating, deviation, volatility },
                    games,
                    last_game_unix_ms,
                };
                let adaptive = Adaptive { strength: adaptive.0, games: adaptive.1 };
                PlayerChange::Rate(id, Standing { variant: variant.read()?, rating, adaptive })
            }
            ChangeV1::Forget => PlayerChange::Forget(id),
        })
    }
}

impl NoteV1 {
    fn of(note: &Note) -> NoteV1 {
        match *note {
            Note::Seek { player, seek } => NoteV1::Seek(player.bits(), seek.map(SeekV1::of)),
            Note::RematchOffer { ref game, offer } => NoteV1::RematchOffer(
                record::encode(game),
                offer.map(|(maker, lapses)| (maker.number(), lapses)),
            ),
            Note::GotUp { player, game } => {
                NoteV1::GotUp { player: player.bits(), game: game.bits() }
            }
            Note::Chat { game, ref from, ref text, spectator } => NoteV1::Chat {
                game: game.bits(),
                player: from.id.bits(),
                name: from.name.to_string(),
                text: text.to_string(),
                spectator,
            },
            Note::Presence { player, online, table } => {
                NoteV1::Presence { player: player.bits(), online, table: table.map(GameId::bits) }
            }
            Note::Watchers { game, count } => NoteV1::Watchers { game: game.bits(), count },
            Note::Turn { game, seq, started } => NoteV1::Turn { game: game.bits(), seq, started },
            Note::NodeUp => NoteV1::NodeUp,
            Note::NodeDown(node) => NoteV1::NodeDown(node.0),
        }
    }

    fn read(self) -> Result<Note, StoreError> {
        let (player_id, game_id) = (PlayerId::from_bits, GameId::from_bits);
        Ok(match self {
            NoteV1::Seek(player, seek) => {
                let player = player_id(player);
                Note::Seek { player, seek: seek.map(|seek| seek.read(player)).transpose()? }
            }
            NoteV1::RematchOffer(game, offer) => Note::RematchOffer {
                game: Box::new(record::decode(&game)?),
                offer: offer
                    .map(|(maker, lapses)| Mark::from_number(maker).map(|maker| (maker, lapses)))
                    .transpose()?,
            },
            NoteV1::GotUp { player, game } => {
                Note::GotUp { player: player_id(player), game: game_id(game) }
            }
            NoteV1::Chat { game, player, name, text, spectator } => {
                let from = Player::new(player_id(player), parse(&name)?);
                Note::Chat { game: game_id(game), from, text: parse(&text)?, spectator }
            }
            NoteV1::Presence { player, online, table } => {
                Note::Presence { player: player_id(player), online, table: table.map(game_id) }
            }
            NoteV1::Watchers { game, count } => Note::Watchers { game: game_id(game), count },
            NoteV1::Turn { game, seq, started } => Note::Turn { game: game_id(game), seq, started },
            NoteV1::NodeUp => Note::NodeUp,
            NoteV1::NodeDown(node) => Note::NodeDown(NodeId(node)),
        })
    }
}

impl SeekV1 {
    fn of(seek: Seek) -> SeekV1 {
        SeekV1 {
            variant: VariantV1::of(seek.kind.0),
            control: record::store_control(seek.kind.1),
            rating: seek.rating,
            since: seek.since,
            bot: seek.bot.map(|(level, at)| (level.number(), at)),
            node: seek.node.0,
            socket: seek.socket,
        }
    }

    fn read(self, player: PlayerId) -> Result<Seek, StoreError> {
        Ok(Seek {
            player,
            kind: (self.variant.read()?, record::read_control(self.control)?),
            rating: self.rating,
            since: self.since,
            bot: self
                .bot
                .map(|(level, at)| Level::from_number(level).map(|level| (level, at)))
                .transpose()?,
            node: NodeId(self.node),
            socket: self.socket,
        })
    }
}
