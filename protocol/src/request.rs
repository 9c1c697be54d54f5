//! Reading a client's message, with the right error code for each way it can be wrong.

mod fields;

use std::ops::RangeInclusive;
use std::str::FromStr;

use noughts_rules::{Level, Opening, Variant};
use serde::Deserialize;

use self::fields::{Field, Fields};
use crate::{BotChoice, ClientMessage, ErrorCode, Ref, Refusal, TimeControl, VERSION};

const MAX_REF_BYTES: usize = 64;
const MAX_REPORT_CHARS: usize = 1000;
const DAYS: [u8; 14] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14];
const ARENA_MINUTES: RangeInclusive<f64> = 0.1..=360.0;
const MOST_ON_A_WALL: usize = 12;
const BEST_OF: [u8; 4] = [3, 5, 7, 9];

/// One text frame from a client. The `ref` is kept even where the rest is refused.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub reference: Option<Ref>,
    pub message: Result<ClientMessage, Refusal>,
    is_hello: bool,
}

impl Request {
    pub fn parse(text: &str) -> Request {
        let (mut reference, mut is_hello) = (None, false);
        let message = Fields::split(text).and_then(|fields| {
            is_hello =
                fields.kind.text("type").is_ok_and(|kind| kind.is_some_and(|kind| kind == "hello"));
            let readable = read_ref(fields.reference).map(|found| reference = found);
            match (read_message(&fields), readable) {
                (Err(refusal), _) if refusal.code == ErrorCode::UnsupportedProtocol => Err(refusal),
                (message, readable) => readable.and(message),
            }
        });
        Request { reference, message, is_hello }
    }

    /// The message as the first on a socket, where anything but `hello` is out of place.
    pub fn as_first(&self) -> Result<ClientMessage, Refusal> {
        match &self.message {
            // A limit or a ban is put in the message's place by the server.
            Err(refusal)
                if !(ErrorCode::HelloFirst..ErrorCode::NotAllowed).contains(&refusal.code) =>
            {
                Err(refusal.clone())
            }
            message if self.is_hello => message.clone(),
            _ => Err(Refusal::new(ErrorCode::HelloFirst, "The first message must be `hello`.")),
        }
    }
}

fn bad_message(sentence: impl Into<std::borrow::Cow<'static, str>>) -> Refusal {
    Refusal::new(ErrorCode::BadMessage, sentence)
}

fn read_ref(field: Field) -> Result<Option<Ref>, Refusal> {
    match field.optional("ref", "an integer or a string")? {
        Some(Ref::Text(text)) if text.len() > MAX_REF_BYTES => {
            Err(bad_message("`ref` has at most 64 bytes."))
        }
        reference => Ok(reference),
    }
}

/// Each arm checks the shape of every field before the value of any, which is the order of the error codes.
fn read_message(fields: &Fields) -> Result<ClientMessage, Refusal> {
    let game = || fields.game.required_text("game")?.parse();
    let tournament = || fields.tournament.required_text("tournament")?.parse();
    let on = || fields.on.flag("on").map(|on| on.unwrap_or(true));
    let what = || fields.what.required("what", "draw, takeback or rematch");
    Ok(match &*fields.kind.required_text("type")? {
        "move" => ClientMessage::Move {
            ply: fields.ply.required("ply", "the number of moves made")?,
            cell: fields.cell.required("cell", "an integer")?,
            seq: fields.seq.optional("seq", "a whole number")?,
            game: game()?,
        },
        "hello" => read_hello(fields)?,
        "lobby" => ClientMessage::Lobby { on: on()? },
        "seek" => read_seek(fields)?,
        "create" => read_create(fields)?,
        "join" => match (fields.invite.text("invite")?, fields.game.text("game")?) {
            (Some(invite), _) => ClientMessage::Join { invite: Some(invite.parse()?), game: None },
            (None, Some(game)) => ClientMessage::Join { invite: None, game: Some(game.parse()?) },
            (None, None) => return Err(bad_message("`join` needs an `invite` or a `game`.")),
        },
        "add_bot" => {
            let (game, level) = (fields.game.required_text("game")?, fields.level.text("level")?);
            ClientMessage::AddBot {
                level: read_level(level.as_deref())?.unwrap_or_default(),
                game: game.parse()?,
            }
        }
        "choose" => ClientMessage::Choose {
            take: fields.take.required("take", "x, o or two")?,
            game: game()?,
        },
        "cancel" => ClientMessage::Cancel,
        "resign" => ClientMessage::Resign { game: game()? },
        "claim" => ClientMessage::Claim { game: game()? },
        "offer" => ClientMessage::Offer { what: what()?, game: game()? },
        "accept" => ClientMessage::Accept { what: what()?, game: game()? },
        "decline" => ClientMessage::Decline { what: what()?, game: game()? },
        "watch" => {
            ClientMessage::Watch { game: parse_optional(fields.game.text("game")?.as_deref())? }
        }
        "leave" => ClientMessage::Leave { game: game()? },
        "chat" => {
            ClientMessage::Chat { text: fields.text.required_text("text")?.parse()?, game: game()? }
        }
        "hint" => ClientMessage::Hint { game: game()? },
        "rename" => ClientMessage::Rename { name: fields.name.required_text("name")?.parse()? },
        "forget" => ClientMessage::Forget,
        "ping" => ClientMessage::Ping,
        "propose" => read_propose(fields)?,
        "turn_down" => ClientMessage::TurnDown { game: game()? },
        "who" => ClientMessage::Who { name: fields.name.optional("name", "a string")? },
        "block" => ClientMessage::Block {
            on: on()?,
            player: fields.player.required_text("player")?.parse()?,
        },
        "report" => ClientMessage::Report { text: read_complaint(fields.text)?, game: game()? },
        "handover" => ClientMessage::Handover,
        "notify" => ClientMessage::Notify {
            subscription: fields.subscription.optional(
                "subscription",
                "an object with `endpoint`, and `keys` with `p256dh` and `auth`",
            )?,
            endpoint: fields.endpoint.optional("endpoint", "a string")?,
        },
        "look" => ClientMessage::Look { on: on()? },
        "hide" => ClientMessage::Hide { on: on()? },
        "organise" => read_organise(fields)?,
        "enter" => {
            let bot = read_level(fields.bot.text("bot")?.as_deref())?;
            ClientMessage::Enter { bot, tournament: tournament()? }
        }
        "withdraw" => {
            let player = fields.player.text("player")?;
            ClientMessage::Withdraw {
                tournament: tournament()?,
                player: parse_optional(player.as_deref())?,
            }
        }
        "begin" => ClientMessage::Begin { tournament: tournament()? },
        "finish" => ClientMessage::Finish { tournament: tournament()? },
        "follow" => ClientMessage::Follow { on: on()?, tournament: tournament()? },
        "wall" => read_wall(fields.games)?,
        _ => return Err(bad_message("This server knows no message of that `type`.")),
    })
}

fn read_hello(fields: &Fields) -> Result<ClientMessage, Refusal> {
    if fields.protocol.required::<i64>("protocol", "an integer")? != i64::from(VERSION) {
        let sentence = format!("This server speaks protocol {VERSION} only.");
        return Err(Refusal::new(ErrorCode::UnsupportedProtocol, sentence));
    }
    let (name, token) = (fields.name.text("name")?, fields.token.text("token")?);
    let handover = fields.handover.text("handover")?;
    Ok(ClientMessage::Hello {
        protocol: VERSION,
        hidden: fields.hidden.flag("hidden")?,
        program: fields.program.flag("program")?.unwrap_or(false),
        features: fields.features.optional("features", "a list of names")?.unwrap_or_default(),
        name: parse_optional(name.as_deref())?,
        token: parse_optional(token.as_deref())?,
        handover: parse_optional(handover.as_deref())?,
    })
}

fn read_seek(fields: &Fields) -> Result<ClientMessage, Refusal> {
    let bot_after_ms =
        fields.bot_after_ms.optional("bot_after_ms", "a whole number of milliseconds")?;
    let bot = fields.bot.text("bot")?;
    let (variant, clock) = read_terms(fields)?;
    let bot = match bot.as_deref() {
        Some("none") => BotChoice::None,
        level => BotChoice::Level(read_level(level)?.unwrap_or_default()),
    };
    let opening = read_opening(fields, variant)?;
    Ok(ClientMessage::Seek { variant, clock, bot, bot_after_ms, opening })
}

fn read_create(fields: &Fields) -> Result<ClientMessage, Refusal> {
    let mark = fields.mark.optional("mark", "x, o or random")?.unwrap_or_default();
    let private = fields.private.flag("private")?.unwrap_or(false);
    let starter = fields.starter.optional("starter", "winner or alternate")?.unwrap_or_default();
    let (bot, opponent) = (fields.bot.text("bot")?, fields.opponent.text("opponent")?);
    let (rated, best_of) = read_stakes(fields)?;
    let (variant, clock, days) = read_pace(fields)?;
    let (bot, opponent) = (read_level(bot.as_deref())?, parse_optional(opponent.as_deref())?);
    Ok(ClientMessage::Create {
        variant,
        clock,
        mark,
        private,
        bot,
        starter,
        days,
        opponent,
        rated,
        best_of,
        opening: read_opening(fields, variant)?,
    })
}

fn read_propose(fields: &Fields) -> Result<ClientMessage, Refusal> {
    let game = fields.game.required_text("game")?;
    let private = fields.private.flag("private")?.unwrap_or(false);
    let starter = fields.starter.optional("starter", "winner or alternate")?;
    let (rated, best_of) = read_stakes(fields)?;
    let (variant, clock, days) = read_pace(fields)?;
    let (opening, game) = (read_opening(fields, variant)?, game.parse()?);
    Ok(ClientMessage::Propose {
        game,
        variant,
        clock,
        days,
        rated,
        best_of,
        private,
        starter,
        opening,
    })
}

fn read_organise(fields: &Fields) -> Result<ClientMessage, Refusal> {
    let name = fields.name.required_text("name")?;
    let format = fields.format.required("format", "round_robin or arena")?;
    let minutes = fields.minutes.optional("minutes", "a number")?;
    let private = fields.private.flag("private")?.unwrap_or(false);
    let rated = fields.rated.flag("rated")?.unwrap_or(false);
    let (name, (variant, clock)) = (name.parse()?, read_terms(fields)?);
    let bad_clock = |sentence| Refusal::new(ErrorCode::BadClock, sentence);
    let clock = clock.ok_or_else(|| bad_clock("A tournament needs a clock, so that it ends."))?;
    if minutes.is_some_and(|minutes| !ARENA_MINUTES.contains(&minutes)) {
        return Err(bad_clock("An arena lasts from 0.1 to 360 minutes."));
    }
    let opening = read_opening(fields, variant)?;
    Ok(ClientMessage::Organise { name, format, variant, clock, minutes, private, rated, opening })
}

fn read_wall(games: Field) -> Result<ClientMessage, Refusal> {
    let games: Vec<String> = games.required("games", "a list of ids")?;
    if games.len() > MOST_ON_A_WALL {
        return Err(bad_message("A wall has at most 12 games."));
    }
    let games = games.iter().map(|id| id.parse()).collect::<Result<_, _>>()?;
    Ok(ClientMessage::Wall { games })
}

fn read_stakes(fields: &Fields) -> Result<(bool, Option<u8>), Refusal> {
    let best_of = fields.best_of.optional("best_of", "3, 5, 7 or 9")?;
    let wrong = || bad_message("`best_of` must be 3, 5, 7 or 9.");
    let best_of = best_of.map(|number| among(&BEST_OF, number).ok_or_else(wrong)).transpose()?;
    Ok((fields.rated.flag("rated")?.unwrap_or(false), best_of))
}

/// The variant, with a clock or days a move.
fn read_pace(fields: &Fields) -> Result<(Variant, Option<TimeControl>, Option<u8>), Refusal> {
    let days = fields.days.optional("days", "a number")?;
    let (variant, clock) = read_terms(fields)?;
    let bad_clock = |sentence| Refusal::new(ErrorCode::BadClock, sentence);
    if days.is_some() && clock.is_some() {
        return Err(bad_clock("A game has a clock or days a move, not both."));
    }
    let wrong = || bad_clock("A slow game has 1 to 14 whole days a move.");
    Ok((variant, clock, days.map(|number| among(&DAYS, number).ok_or_else(wrong)).transpose()?))
}

fn among(allowed: &[u8], number: f64) -> Option<u8> {
    allowed.iter().copied().find(|&value| f64::from(value) == number)
}

fn read_complaint(field: Field) -> Result<Option<String>, Refusal> {
    match field.optional::<String>("text", "a string")? {
        Some(text) if text.chars().count() > MAX_REPORT_CHARS => {
            Err(bad_message("A report's `text` has at most 1,000 characters."))
        }
        text => Ok(text),
    }
}

fn read_terms(fields: &Fields) -> Result<(Variant, Option<TimeControl>), Refusal> {
    #[derive(Deserialize)]
    struct Control {
        initial_ms: f64,
        increment_ms: Option<f64>,
    }
    let clock: Option<Control> =
        fields.clock.optional("clock", "an object with `initial_ms` and `increment_ms`")?;
    let variant = parse_optional::<Variant>(fields.variant.text("variant")?.as_deref())
        .map_err(|bad| Refusal::new(ErrorCode::BadVariant, bad.to_string()))?;
    let clock = clock
        .map(|clock| TimeControl::rounded(clock.initial_ms, clock.increment_ms.unwrap_or(0.0)));
    Ok((variant.unwrap_or_default(), clock.transpose()?))
}

fn read_opening(fields: &Fields, variant: Variant) -> Result<Option<Opening>, Refusal> {
    let named = parse_optional::<Opening>(fields.opening.text("opening")?.as_deref());
    let opening =
        named.and_then(|opening| opening.map(|opening| opening.check(variant)).transpose());
    opening.map_err(|bad| Refusal::new(ErrorCode::BadVariant, bad.to_string()))
}

fn read_level(text: Option<&str>) -> Result<Option<Level>, Refusal> {
    parse_optional::<Level>(text)
        .map_err(|unknown| Refusal::new(ErrorCode::BadLevel, unknown.to_string()))
}

fn parse_optional<T: FromStr>(text: Option<&str>) -> Result<Option<T>, T::Err> {
    text.map(str::parse).transpose()
}
