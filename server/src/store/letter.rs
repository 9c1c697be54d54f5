//! One transaction as other nodes are sent it. Like a game's record, it is positional and versioned.

use std::time::Duration;

use noughts_protocol::{GameId, Invite, Player, PlayerId, TournamentId};
use noughts_rules::{Level, Mark};
use serde::{Deserialize, Serialize};

use super::numbered::Numbered;
use super::record::{self, VariantV1, parse};
use super::standing::StandingV1;
use super::tournament::AmendmentV1;
use super::{
    ChatLine, Filing, Key, NodeId, Note, PlayerChange, Rank, Revision, Said, Seek, StoreError,
    Transaction, particulars,
};
use crate::account::Identity;

#[derive(Serialize, Deserialize)]
enum Letter {
    V1(TransactionV1),
    V2(TransactionV1, AmendmentV1),
}

#[derive(Serialize, Deserialize)]
enum StoredSeek {
    V1(SeekV1),
}

#[derive(Serialize, Deserialize)]
struct TransactionV1 {
    games: Vec<Vec<u8>>,
    players: Vec<(u64, ChangeV1)>,
    note: Option<NoteV1>,
    said: Option<SaidV1>,
    seated: Vec<u64>,
    replaces: bool,
    grounds: Vec<(KeyV1, Revision)>,
    is_report: bool,
}

#[derive(Serialize, Deserialize)]
enum KeyV1 {
    Game(u64),
    Invite(u64),
    Player(u64),
    Tournament(u64),
}

#[derive(Serialize, Deserialize)]
enum ChangeV1 {
    Identity {
        new: bool,
        name: String,
        token_hash: [u8; 32],
        program: bool,
        seen: Duration,
        hidden: bool,
        particulars: Vec<u8>,
    },
    Standing(StandingV1),
    Forget,
}

#[derive(Serialize, Deserialize)]
enum NoteV1 {
    Seek(u64, Option<SeekV1>),
    RematchOffer(u64, Option<(u8, Duration)>),
    GotUp { player: u64, game: u64 },
    Chat { game: u64, from: AuthorV1, text: String },
    Presence { player: u64, online: bool, is_looking: bool, excused: bool },
    Watchers { game: u64, count: u32 },
    Turn { game: u64, started: Duration },
    Listed { game: u64, listed: bool },
    NodeUp,
}

/// Id, name and tag.
type AuthorV1 = (u64, String, Option<String>);

/// The one filing that other nodes need to hear of.
#[derive(Serialize, Deserialize)]
struct SaidV1 {
    game: u64,
    from: AuthorV1,
    text: String,
    at_ms: u64,
    kept_until_ms: u64,
    players: [Option<u64>; 2],
    is_slow: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SeekV1 {
    variant: VariantV1,
    control: Option<(u32, u32)>,
    rating: i32,
    since: Duration,
    bot: Option<(u8, Duration)>,
    node: u32,
    socket: u64,
}

pub(super) fn encode(transaction: &Transaction) -> Vec<u8> {
    let Transaction { games, players, note, filing, amendment, seated, replaces, grounds, rank } =
        transaction;
    let change = |change: &PlayerChange| (change.player().bits(), ChangeV1::of(change));
    let stored = TransactionV1 {
        games: games.iter().map(record::encode).collect(),
        players: players.iter().map(change).collect(),
        note: note.as_ref().map(NoteV1::of),
        said: filing.as_deref().and_then(SaidV1::of),
        seated: seated.iter().map(|player| player.bits()).collect(),
        replaces: *replaces,
        grounds: grounds.iter().map(|&(key, revision)| (KeyV1::of(key), revision)).collect(),
        is_report: *rank == Rank::Report,
    };
    to_bytes(&match amendment {
        Some(amendment) => Letter::V2(stored, AmendmentV1::of(amendment)),
        None => Letter::V1(stored),
    })
}

pub(super) fn decode(bytes: &[u8]) -> Result<Transaction, StoreError> {
    let (stored, amendment) =
        match postcard::from_bytes(bytes).map_err(|why| StoreError::damaged("a letter", why))? {
            Letter::V1(stored) => (stored, None),
            Letter::V2(stored, amendment) => (stored, Some(Box::new(amendment.read()?))),
        };
    let games = stored.games.iter().map(|bytes| record::decode(bytes));
    let players =
        stored.players.into_iter().map(|(id, change)| change.read(PlayerId::from_bits(id)));
    Ok(Transaction {
        games: games.collect::<Result<_, _>>()?,
        players: players.collect::<Result<_, _>>()?,
        note: stored.note.map(NoteV1::read).transpose()?,
        filing: stored.said.map(SaidV1::read).transpose()?.map(Box::new),
        amendment,
        seated: stored.seated.into_iter().map(PlayerId::from_bits).collect(),
        replaces: stored.replaces,
        grounds: stored.grounds.into_iter().map(|(key, at)| (key.read(), at)).collect(),
        rank: if stored.is_report { Rank::Report } else { Rank::Ordinary },
    })
}

/// A seek as its player's row keeps it.
pub(super) fn encode_seek(seek: Seek) -> Vec<u8> {
    to_bytes(&StoredSeek::V1(SeekV1::of(seek)))
}

pub(super) fn decode_seek(bytes: &[u8], player: PlayerId) -> Result<Seek, StoreError> {
    let StoredSeek::V1(seek) =
        postcard::from_bytes(bytes).map_err(|why| StoreError::damaged("a seek", why))?;
    seek.read(player)
}

fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("writing to memory cannot fail")
}

impl KeyV1 {
    fn of(key: Key) -> KeyV1 {
        match key {
            Key::Game(id) => KeyV1::Game(id.bits()),
            Key::Invite(invite) => KeyV1::Invite(invite.bits()),
            Key::Player(id) => KeyV1::Player(id.bits()),
            Key::Tournament(id) => KeyV1::Tournament(id.bits()),
        }
    }

    fn read(self) -> Key {
        match self {
            KeyV1::Game(bits) => Key::Game(GameId::from_bits(bits)),
            KeyV1::Invite(bits) => Key::Invite(Invite::from_bits(bits)),
            KeyV1::Player(bits) => Key::Player(PlayerId::from_bits(bits)),
            KeyV1::Tournament(bits) => Key::Tournament(TournamentId::from_bits(bits)),
        }
    }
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
                hidden: identity.hidden,
                particulars: particulars::encode(&identity.particulars),
            },
            PlayerChange::Rate(_, standing) => ChangeV1::Standing(StandingV1::of(standing)),
            PlayerChange::Forget(_) => ChangeV1::Forget,
        }
    }

    fn read(self, id: PlayerId) -> Result<PlayerChange, StoreError> {
        Ok(match self {
            ChangeV1::Identity { new, name, token_hash, program, seen, hidden, particulars } => {
                let particulars = particulars::decode(&particulars)?;
                let identity = Identity {
                    id,
                    name: parse(&name)?,
                    token_hash,
                    program,
                    seen,
                    hidden,
                    particulars,
                };
                if new { PlayerChange::Enrol(identity) } else { PlayerChange::Update(identity) }
            }
            ChangeV1::Standing(standing) => PlayerChange::Rate(id, standing.read()?),
            ChangeV1::Forget => PlayerChange::Forget(id),
        })
    }
}

impl NoteV1 {
    fn of(note: &Note) -> NoteV1 {
        match *note {
            Note::Seek { player, seek } => NoteV1::Seek(player.bits(), seek.map(SeekV1::of)),
            Note::RematchOffer { game, offer } => NoteV1::RematchOffer(
                game.bits(),
                offer.map(|(maker, lapses)| (maker.number(), lapses)),
            ),
            Note::GotUp { player, game } => {
                NoteV1::GotUp { player: player.bits(), game: game.bits() }
            }
            Note::Chat { game, ref from, ref text } => {
                NoteV1::Chat { game: game.bits(), from: store_author(from), text: text.to_string() }
            }
            Note::Presence { player, online, is_looking, excused } => {
                NoteV1::Presence { player: player.bits(), online, is_looking, excused }
            }
            Note::Watchers { game, count } => NoteV1::Watchers { game: game.bits(), count },
            Note::Turn { game, started } => NoteV1::Turn { game: game.bits(), started },
            Note::Listed { game, listed } => NoteV1::Listed { game: game.bits(), listed },
            Note::NodeUp => NoteV1::NodeUp,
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
                game: game_id(game),
                offer: offer
                    .map(|(maker, lapses)| Mark::from_number(maker).map(|maker| (maker, lapses)))
                    .transpose()?,
            },
            NoteV1::GotUp { player, game } => {
                Note::GotUp { player: player_id(player), game: game_id(game) }
            }
            NoteV1::Chat { game, from, text } => {
                Note::Chat { game: game_id(game), from: read_author(from)?, text: parse(&text)? }
            }
            NoteV1::Presence { player, online, is_looking, excused } => {
                Note::Presence { player: player_id(player), online, is_looking, excused }
            }
            NoteV1::Watchers { game, count } => Note::Watchers { game: game_id(game), count },
            NoteV1::Turn { game, started } => Note::Turn { game: game_id(game), started },
            NoteV1::Listed { game, listed } => Note::Listed { game: game_id(game), listed },
            NoteV1::NodeUp => Note::NodeUp,
        })
    }
}

fn store_author(from: &Player) -> AuthorV1 {
    (from.id.bits(), from.name.to_string(), from.tag.clone())
}

fn read_author((id, name, tag): AuthorV1) -> Result<Player, StoreError> {
    let mut from = Player::new(PlayerId::from_bits(id), parse(&name)?);
    from.tag = tag;
    Ok(from)
}

impl SaidV1 {
    fn of(filing: &Filing) -> Option<SaidV1> {
        let Filing::Said(Said { ref line, kept_until_ms, players, is_slow }) = *filing else {
            return None;
        };
        let (game, from, text) =
            (line.game.bits(), store_author(&line.from), line.text.to_string());
        let players = players.map(|player| player.map(PlayerId::bits));
        Some(SaidV1 { game, from, text, at_ms: line.at_ms, kept_until_ms, players, is_slow })
    }

    fn read(self) -> Result<Filing, StoreError> {
        let SaidV1 { game, from, text, at_ms, kept_until_ms, players, is_slow } = self;
        let line = ChatLine {
            game: GameId::from_bits(game),
            from: read_author(from)?,
            text: parse(&text)?,
            at_ms,
        };
        let players = players.map(|player| player.map(PlayerId::from_bits));
        Ok(Filing::Said(Said { line, kept_until_ms, players, is_slow }))
    }
}

impl SeekV1 {
    fn of(seek: Seek) -> SeekV1 {
        SeekV1 {
            variant: VariantV1::of(seek.kind.0, seek.kind.2),
            control: record::store_control(seek.kind.1),
            rating: seek.rating,
            since: seek.since,
            bot: seek.bot.map(|(level, at)| (level.number(), at)),
            node: seek.node.0,
            socket: seek.socket,
        }
    }

    fn read(self, player: PlayerId) -> Result<Seek, StoreError> {
        let (variant, opening) = self.variant.read()?;
        Ok(Seek {
            player,
            kind: (variant, record::read_control(self.control)?, opening),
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
