//! A batch's orders as the routine `exchange` takes them: JSON, with the bytes set apart.

use noughts_protocol::{GameId, PlayerId, Status, Subscription};
use serde_json::{Value, json};

use super::format::Format;
use super::rivals;
use crate::account::{Identity, Standing};
use crate::base::time::millis;
use crate::game::{Game, Needs, Role, Vocabulary};
use crate::store::filing::{MOST_CHAT_LINES, MOST_SUBSCRIPTIONS};
use crate::store::game_ids::GameKey;
use crate::store::numbered::Numbered;
use crate::store::order::{Edit, Order, orders};
use crate::store::rivals::Additions;
use crate::store::tournament::{CharterRow, bout_row, entry_row};
use crate::store::{
    Batch, Chore, Filing, Key, MOST_LINGERING, Note, PlayerChange, Report, Said, history, letter,
    particulars,
};
use crate::tournament::Amendment;

/// Puts every game against the bot after all games between people.
const BOT_GAMES_FROM: i64 = 1 << 60;

pub(super) struct Orders {
    pub json: String,
    /// The JSON names them by their place here, counting from 1.
    pub blobs: Vec<Vec<u8>>,
}

/// A flag that is off and a value that is absent are left out, since the routine asks which keys there are.
macro_rules! sparse {
    ($($key:literal: $value:expr),* $(,)?) => {{
        let fields = [$(($key, json!($value))),*].into_iter();
        let given = fields.filter(|(_, value)| !matches!(value, Value::Null | Value::Bool(false)));
        Value::from_iter(given)
    }};
}

impl Orders {
    pub(super) fn of(batch: &Batch, key: GameKey, format: Format) -> Orders {
        let mut scribe = Scribe { key, format, blobs: Vec::new() };
        let json = Value::from_iter(orders(batch).map(|order| scribe.order(&order))).to_string();
        Orders { json, blobs: scribe.blobs }
    }
}

struct Scribe {
    key: GameKey,
    format: Format,
    blobs: Vec<Vec<u8>>,
}

impl Scribe {
    fn blob(&mut self, bytes: Vec<u8>) -> usize {
        self.blobs.push(bytes);
        self.blobs.len()
    }

    fn order(&mut self, order: &Order) -> Value {
        let games = order.transaction.map_or(&[][..], |transaction| &transaction.games);
        let rows = order.rows.iter().map(|&(key, revision)| {
            let is_replaced = games.iter().any(|game| Key::Game(game.id) == key);
            let (game, player, tournament) = self.ids(key);
            sparse! {"game": game, "player": player, "tournament": tournament, "revision": revision, "replaced": is_replaced}
        });
        let (rows, mut edits) = (Value::from_iter(rows), Vec::new());
        order.edits.iter().for_each(|edit| self.edit(edit, &mut edits));
        let new_invite = games.iter().filter(|game| game.seq == 1).find_map(|game| game.invite);
        let letter = order.transaction.map(|sent| self.blob(self.format.letter(sent)));
        let is_plain = order.rows.len() == 1
            && matches!(order.edits[..], [Edit::Game(game)] if game.status() == Status::Playing);
        let mut order = sparse! {
            "plain": is_plain, "rank": order.rank as u8, "public": order.is_public(), "letter": letter,
            "new_invite": new_invite.map(|invite| invite.bits()),
        };
        (order["rows"], order["edits"]) = (rows, edits.into());
        order
    }

    fn ids(&self, key: Key) -> (Option<i64>, Option<u64>, Option<u64>) {
        match key {
            Key::Game(id) => (Some(self.key.number(id)), None, None),
            Key::Player(id) => (None, Some(id.bits()), None),
            Key::Tournament(id) => (None, None, Some(id.bits())),
            Key::Invite(_) => (None, None, None),
        }
    }

    fn edit(&mut self, edit: &Edit, edits: &mut Vec<Value>) {
        match *edit {
            Edit::Game(game) => {
                edits.push(self.state(game));
                let entries =
                    history::entries(game).filter(|_| !game.is_over() || game.has_just_ended());
                edits.extend(entries.map(|(player, shelf, ended)| {
                    json!({"do": "list", "player": player.bits(), "game": self.key.number(game.id),
                           "shelf": shelf as u8, "ended": ended})
                }));
                if game.has_just_ended() && game.is_between_people() && !game.is_aborted() {
                    let mut result = Additions::default();
                    result.count(game);
                    edits.push(json!({"do": "meet", "rows": rivals::rows(&result)}));
                }
            }
            Edit::Player(change) => edits.push(self.player(change)),
            Edit::MoveOn(player) => edits.push(self.row("move_on", Key::Player(player))),
            Edit::Sit(player, game, Role::Live) => edits.push(self.seat("sit", player, game)),
            Edit::Sit(player, game, Role::Slow) => edits.push(self.seat("sit_slow", player, game)),
            Edit::Sit(player, game, Role::Challenged) => {
                edits.push(self.seat("challenge", player, game))
            }
            Edit::Finish(player, game) => {
                let mut finish = self.seat("finish", player, game);
                finish["most"] = MOST_LINGERING.into();
                edits.push(finish);
            }
            Edit::Filing(filing) => edits.push(self.filing(filing)),
            Edit::GetUp(player, game) => edits.push(self.seat("get_up", player, game)),
            Edit::Note(note) => edits.extend(self.note(note)),
            Edit::Amendment(amendment) => edits.extend(self.amendment(amendment)),
            Edit::Bout(ref bout) => edits.push(json!({"do": "bout", "row": bout_row(bout)})),
            // Locking its row is all that it takes.
            Edit::Follow(Key::Tournament(_)) | Edit::Chore(Chore::Release(Key::Tournament(_))) => {}
            Edit::Follow(key) => edits.push(self.row("follow", key)),
            Edit::Chore(Chore::Release(key)) => edits.push(self.row("release", key)),
            Edit::Chore(Chore::Concede(key)) => edits.push(self.row("concede", key)),
        }
    }

    fn state(&mut self, game: &Game) -> Value {
        let (list, place) = LobbyColumns::of(game).map(|at| (at.list, at.place)).unzip();
        sparse! {
            "do": "state", "game": self.key.number(game.id), "seq": game.seq,
            "blob": self.blob(self.format.record(game)),
            "unfinished": !game.is_over(), "against_bot": game.bot().is_some(), "slow": game.is_slow(),
            "aborted": game.is_aborted().then(|| millis(game.touched)),
            "invite": game.invite.filter(|_| game.seq == 1).map(|invite| invite.bits()),
            "deadline": millis(if game.is_over() { game.closes() } else { game.due() }),
            "begins_turn": game.turn_began == game.touched, "list": list, "place": place,
        }
    }

    fn seat(&self, what: &str, player: PlayerId, game: GameId) -> Value {
        json!({"do": what, "player": player.bits(), "game": self.key.number(game)})
    }

    fn row(&self, what: &str, key: Key) -> Value {
        let (game, player, tournament) = self.ids(key);
        sparse! {"do": what, "game": game, "player": player, "tournament": tournament}
    }

    fn player(&mut self, change: &PlayerChange) -> Value {
        let player = change.player().bits();
        match change {
            PlayerChange::Enrol(Identity { name, token_hash, program, seen, hidden, .. }) => {
                json!({
                    "do": "enrol", "player": player, "name": name, "program": program, "hidden": hidden,
                    "time": millis(*seen), "blob": self.blob(token_hash.to_vec()),
                })
            }
            PlayerChange::Update(Identity { name, program, hidden, particulars, .. }) => json!({
                "do": "update", "player": player, "name": name, "program": program, "hidden": hidden,
                "blob": self.blob(particulars::encode(particulars)),
            }),
            PlayerChange::Rate(_, standing @ Standing { variant, rating, adaptive, opponents }) => {
                json!({
                    "do": "rate", "player": player, "variant": variant.to_string(),
                    "rating": rating.glicko.rating, "deviation": rating.glicko.deviation,
                    "volatility": rating.glicko.volatility, "rated_games": rating.games,
                    "rated_ms": rating.last_game_unix_ms, "ranked": standing.is_ranked(),
                    "opponents": opponents.count, "first_opponent": opponents.first[0], "second_opponent": opponents.first[1],
                    "bot_strength": f64::from(adaptive.strength), "bot_games": adaptive.games,
                })
            }
            PlayerChange::Forget(_) => json!({"do": "forget", "player": player}),
        }
    }

    fn filing(&self, filing: &Filing) -> Value {
        match filing {
            Filing::Said(Said { line, kept_until_ms, .. }) => json!({
                "do": "say", "game": self.key.number(line.game), "player": line.from.id.bits(), "name": line.from.name,
                "text": line.text, "at_ms": line.at_ms, "kept_until_ms": kept_until_ms, "most": MOST_CHAT_LINES,
            }),
            Filing::Subscribe(player, Subscription { endpoint, keys, .. }) => json!({
                "do": "subscribe", "player": player.bits(), "endpoint": endpoint,
                "p256dh": keys.p256dh, "auth": keys.auth, "most": MOST_SUBSCRIPTIONS,
            }),
            Filing::Unsubscribe(player, endpoint) => {
                sparse! {"do": "unsubscribe", "player": player.bits(), "endpoint": endpoint}
            }
            Filing::Report(Report { game, reporter, players: [x, o], at_ms, text }) => json!({
                "do": "report", "game": self.key.number(*game), "reporter": reporter.bits(),
                "x": x.map(PlayerId::bits), "o": o.map(PlayerId::bits), "at_ms": at_ms, "text": text,
            }),
        }
    }

    fn amendment(&mut self, amendment: &Amendment) -> Option<Value> {
        Some(match amendment {
            Amendment::Opened(charter) | Amendment::Charter(charter) => {
                let CharterRow { id, open, called_off_time, charter } = CharterRow::of(charter);
                sparse! {"do": "charter", "tournament": id, "open": open, "called_off": called_off_time, "blob": self.blob(charter)}
            }
            Amendment::Entry(id, entry) => json!({"do": "entry", "row": entry_row(*id, entry)}),
            Amendment::Paired(_) => return None,
        })
    }

    fn note(&mut self, note: &Note) -> Option<Value> {
        let number = |game| self.key.number(game);
        Some(match *note {
            Note::Seek { player, seek } => {
                let blob = seek.map(|seek| self.blob(letter::encode_seek(seek)));
                sparse! {"do": "seek", "player": player.bits(), "blob": blob}
            }
            Note::RematchOffer { game, offer } => {
                let (by, time) = offer.map(|(by, lapses)| (by.number(), millis(lapses))).unzip();
                sparse! {"do": "offer", "game": number(game), "by": by, "time": time}
            }
            Note::GotUp { player, game } => self.seat("get_up", player, game),
            Note::Presence { player, online, excused, .. } => {
                json!({"do": "presence", "player": player.bits(), "online": online, "excused": excused})
            }
            Note::Watchers { game, count } => {
                json!({"do": "watchers", "game": number(game), "count": count})
            }
            Note::Turn { game, started } => {
                json!({"do": "turn", "game": number(game), "time": millis(started)})
            }
            Note::Listed { game, listed } => {
                json!({"do": "listed", "game": number(game), "listed": listed})
            }
            Note::Chat { .. } | Note::NodeUp => return None,
        })
    }
}

/// The columns `list` and `place` of a public, unfinished game.
pub(super) struct LobbyColumns {
    pub list: i32,
    pub place: i64,
}

impl LobbyColumns {
    pub(super) fn of(game: &Game) -> Option<LobbyColumns> {
        let touched = millis(game.touched) as i64;
        let (list, place) = match game.status() {
            _ if game.terms.private => return None,
            Status::Over => return None,
            Status::Playing if game.is_slow() => return None,
            Status::Waiting => (0, touched),
            // Newest first, since the old end of the index is where finished games leave their traces.
            Status::Playing => (1, game.bot().map_or(0, |_| BOT_GAMES_FROM) - touched),
        };
        let needs = Needs::of(game, &Vocabulary::COMMON);
        Some(LobbyColumns { list: list + 2 * i32::from(needs.number()), place })
    }
}
