//! Chat at a game. The players' lines are stored, and sent again to whichever of them enters.

use noughts_protocol::{
    self as wire, ChatText, ErrorCode, Feature, Features, GameId, PlayerId, Refusal, ServerMessage,
};

use super::access::{Asker, account, shown_table};
use crate::account::name;
use crate::base::refusal::not_allowed;
use crate::game::Game;
use crate::hub::agenda::Party;
use crate::hub::event::{Event, SocketEvent};
use crate::hub::job::{Decided, Decision};
use crate::hub::view::View;
use crate::store::{ChatLine, Filing, Note, Question, Said, Transaction};

pub(super) fn chat(view: &View, asker: Asker, id: GameId, text: ChatText) -> Decided {
    if name::is_blank(text.as_str()) {
        return Err(Refusal::new(ErrorCode::BadMessage, "A chat line cannot be empty.").into());
    }
    let table = shown_table(view, asker, id)?;
    let spectator = table.game().mark_of(asker.player).is_none();
    let watches = view.tables.is_watched_by(id, asker.socket);
    if spectator && !watches {
        let sentence = "You are neither playing nor watching this game.";
        return Err(Refusal::new(ErrorCode::NotAPlayer, sentence).into());
    }
    if table.game().is_over() && view.now.time >= table.game().closes() {
        let sentence = "This game is over, and its chat has closed.";
        return Err(Refusal::new(ErrorCode::GameOver, sentence).into());
    }
    if !view.settings.chat {
        return Err(not_allowed("Chat is turned off on this server.").into());
    }
    if !watches && !view.sits_at(asker.player, table.game()) {
        return Err(not_allowed("You have left this game.").into());
    }
    let (game, own) = (table.game(), account(view, asker.player)?.identity.name.clone());
    let from = tagged(game, wire::Player::new(asker.player, own));
    if spectator {
        return Ok(Decision::store(Transaction::of_note(Note::Chat { game: id, from, text })));
    }
    let (Party { players, is_slow, .. }, at_ms) = (Party::of(game), view.now.unix_ms);
    let (line, kept_until_ms) =
        (ChatLine { game: id, from, text, at_ms }, ChatLine::kept_until(game, at_ms));
    Ok(Decision::store(Transaction::of_filing(Filing::Said(Said {
        line,
        kept_until_ms,
        players,
        is_slow,
    }))))
}

/// Adds a read of the stored chat to a decision by which a socket enters these games. Only a game's
/// party is sent it.
pub(super) fn with_recap<'a>(
    view: &View,
    player: PlayerId,
    features: Features,
    games: impl IntoIterator<Item = &'a Game>,
    entering: Decision,
) -> Decision {
    let is_due = |game: &&Game| {
        let takes_part = game.party().any(|own| own == player);
        takes_part && view.now.unix_ms <= ChatLine::kept_until(game, view.now.unix_ms)
    };
    let games = Vec::from_iter(games.into_iter().filter(is_due).map(|game| game.id));
    let is_wanted = features.has(Feature::Games) && view.settings.chat && !games.is_empty();
    if is_wanted { entering.and_inquire(Question::Chat(games)) } else { entering }
}

pub(super) fn recap(view: &View, asker: Asker, lines: &[ChatLine]) -> Decision {
    let own = view.players.account(asker.player);
    let lines =
        lines.iter().filter(|line| !own.is_some_and(|own| own.identity.blocks(line.from.id)));
    let lines = lines.cloned().map(|ChatLine { game, mut from, text, at_ms }| {
        let seated = view
            .tables
            .get(game)
            .and_then(|table| table.game().seats[table.game().mark_of(from.id)?].as_ref());
        from.tag = seated.and_then(|seat| seat.tag.clone());
        ServerMessage::kept_chat(game, from, text, at_ms)
    });
    Decision::tell(Event::Socket(asker.socket, SocketEvent::Recapped(lines.collect())))
}

/// The author, with a tag if they could be taken for one of the players.
fn tagged(game: &Game, mut from: wire::Player) -> wire::Player {
    let seats = game.seats.x.iter().chain(&game.seats.o).map(|seat| (seat.id, &seat.name));
    from.tag = name::tags(seats.chain([(from.id, &from.name)])).pop().flatten();
    from
}
