//! Seeks: making one, ending one, and turning one into a game or a seat.

use std::time::Duration;

use noughts_protocol::{BotChoice, ErrorCode, Feature, MarkChoice, PlayerId, Refusal};
use noughts_rules::Mark;

use super::access::{Asker, Luck, account, require_unlocked, whole_table};
use super::deadline::{current_table, require_in_time};
use super::people::require_unblocked;
use super::room::{Kind, give_up_current_game, make_way, require_capacity, require_own_room};
use super::seating::{arrange, bot_for, require_known_terms};
use crate::account::Account;
use crate::base::refusal::not_allowed;
use crate::base::time::DAY;
use crate::game::{Game, Sitter, Terms};
use crate::hub::billing::Vacancy;
use crate::hub::effect::SocketId;
use crate::hub::event::{Event, PlayerEvent};
use crate::hub::job::{Decided, Decision};
use crate::hub::rare::Rare;
use crate::hub::view::View;
use crate::store::{Key, Note, PlayerChange, Seek, SeekKind, Transaction};

/// A longer `bot_after_ms` is cut to this.
const LONGEST_WAIT_FOR_BOT: Duration = DAY;

pub(super) fn seek(
    view: &View,
    asker: Asker,
    kind: SeekKind,
    bot: BotChoice,
    bot_after_ms: Option<u64>,
) -> Decided {
    let (Asker { player, socket, .. }, since) = (asker, view.now.time);
    let level = match bot {
        BotChoice::None => None,
        BotChoice::Level(level) => Some(level),
    };
    let own = account(view, player)?;
    if let Some(wait) = own.identity.particulars.conduct.wait(since) {
        let seconds = wait.as_secs() + 1;
        let sentence =
            format!("You have aborted several quick matches. You can seek again in {seconds} s.");
        return Err(Refusal::new(ErrorCode::RateLimited, sentence).retry_after(wait).into());
    }
    let games = give_up_current_game(view, asker)?;
    // Their game against the bot lasts until the seek has found something.
    let mut to_be_ended = games.clone();
    make_way(view, player, Kind { is_quick: true, has_bot: false }, &mut to_be_ended)?;
    require_known_terms(view, asker, (kind.0, kind.2), level)?;
    require_own_room(
        view,
        asker,
        to_be_ended.len() + usize::from(view.lobby.seek_of(player).is_some()),
    )?;
    require_capacity(view, false, !to_be_ended.is_empty())?;
    let wait = bot_after_ms.map_or(view.settings.bot_after, Duration::from_millis);
    let bot = level.map(|level| (level, since + wait.min(LONGEST_WAIT_FOR_BOT)));
    let rating = own.standing(kind.0).rating.rounded();
    let node = view.cluster.node();
    let seek = Some(Seek { player, kind, rating, since, bot, node, socket: socket.0 });
    let note = Some(Note::Seek { player, seek });
    Ok(Decision::store(Transaction { games, note, replaces: true, ..Transaction::default() }))
}

pub(super) fn cancel(view: &View, asker: Asker) -> Decided {
    require_unlocked(view, Key::Player(asker.player))?;
    if view.lobby.seek_of(asker.player).is_some() {
        return Ok(end_seek(asker.player));
    }
    let too_late = || not_allowed("You have no seek or waiting game to cancel.");
    let id = view.players.current_game(asker.player).ok_or_else(too_late)?;
    let table = current_table(view, asker, id)?;
    table.game().empty_seat().ok_or_else(too_late)?;
    Ok(Decision::store(Transaction::of_game(table.game().abort(view.moment(table, asker.at)))))
}

/// What the player's seek has come to, if anything: a game, or an end with its socket.
pub(super) fn pair(view: &View, player: PlayerId, luck: Luck) -> Decided {
    let prospects = view.prospects(player).filter(|seek| !seek.is_locked);
    let (Some(seek), Some(prospects)) = (view.lobby.seek_of(player), prospects) else {
        return Ok(Decision::NOTHING);
    };
    if prospects.has_lost_socket {
        Rare::SeekLostItsSocket.reached();
        return Ok(end_seek(player));
    }
    if view.lobby.is_dropped(player) {
        return Ok(seek_again(view, *seek));
    }
    let ((variant, clock, opening), now) = (seek.kind, view.now.time);
    let partner = view.lobby.partner(seek, now).filter(|_| prospects.is_ours);
    match prospects.vacancy.filter(|_| partner.is_none() && !prospects.store_is_down) {
        Some(vacancy) => return take_seat(view, player, vacancy),
        None if !prospects.is_ours => return Ok(Decision::NOTHING),
        None => {}
    }
    let own = account(view, player)?;
    let partner = partner.map(|other| account(view, other)).transpose()?;
    let opponent = match (partner, seek.bot) {
        _ if prospects.store_is_down => return Ok(Decision::NOTHING),
        (Some(other), _) if require_unblocked(own, other).is_err() => {
            Rare::SeekersWereKeptApart.reached();
            return Ok(shun(player, other.identity.id));
        }
        (Some(other), _) => Sitter::person(other.seat(variant)),
        (None, Some((level, at))) if at <= now && !prospects.bot_is_busy => {
            bot_for(own, level, variant)
        }
        (None, _) => return Ok(Decision::NOTHING),
    };
    let mark = partner.map_or(MarkChoice::Random, |other| owed_mark(own, other));
    let sitters = arrange(Sitter::person(own.seat(variant)), mark, Some(opponent), &mut luck.rng());
    let game = Game::open(
        view.commit.next_game_id(),
        Terms::quick_match(variant, clock).opened_by(opening),
        None,
        sitters,
        view.now,
    );
    let mut transaction = Transaction { seated: game.people().collect(), ..Transaction::default() };
    for person in game.people() {
        make_way(
            view,
            person,
            Kind { is_quick: true, has_bot: partner.is_none() },
            &mut transaction.games,
        )?;
        let identity = &account(view, person)?.identity;
        if partner.is_some() && identity.particulars.conduct.owed_mark == game.mark_of(person) {
            transaction
                .players
                .push(PlayerChange::Update(identity.with(|own| own.conduct.owed_mark = None)));
        }
    }
    transaction.games.push(game);
    Ok(Decision::store(transaction))
}

/// Unlike a report, it conflicts with whatever another node decides without knowing of the seek.
/// A rematch may have begun meanwhile, and a client without `games` can show only that.
fn seek_again(view: &View, seek: Seek) -> Decision {
    let has_games = view.sessions.features(SocketId(seek.socket)).has(Feature::Games);
    if !has_games && view.players.current_game(seek.player).is_some() {
        return end_seek(seek.player);
    }
    Decision::store(Transaction::of_note(Note::Seek { player: seek.player, seek: Some(seek) }))
}

/// Decided on the host's node, wherever the seeker is. The game keeps its maker's terms.
fn take_seat(view: &View, player: PlayerId, vacancy: Vacancy) -> Decided {
    let table = whole_table(view, vacancy.game)?;
    require_in_time(view, table, view.now.time, None)?;
    let own = account(view, player)?;
    if require_unblocked(own, account(view, vacancy.host)?).is_err() {
        return Ok(shun(player, vacancy.host));
    }
    let mut games = Vec::new();
    make_way(view, player, Kind { is_quick: true, has_bot: false }, &mut games)?;
    games.push(table.game().seat(Sitter::person(own.seat(vacancy.kind.0)), None, view.now)?);
    Rare::SeekTookOpenSeat.reached();
    let note = Some(Note::Seek { player, seek: None });
    Ok(Decision::store(Transaction { games, note, seated: vec![player], ..Transaction::default() }))
}

fn shun(player: PlayerId, other: PlayerId) -> Decision {
    Decision::tell(Event::Player(player, PlayerEvent::Shuns(other)))
}

/// The mark for `own`. Whoever has aborted keeps theirs; of two who have, the one who did so more.
fn owed_mark(own: &Account, other: &Account) -> MarkChoice {
    let [own, other] = [own, other].map(|account| &account.identity.particulars.conduct);
    let claims =
        [(other.owed_mark.map(Mark::other), other.aborts.len()), (own.owed_mark, own.aborts.len())];
    match claims
        .into_iter()
        .max_by_key(|&(mark, aborts)| (mark.is_some(), aborts))
        .and_then(|(mark, _)| mark)
    {
        Some(Mark::X) => MarkChoice::X,
        Some(Mark::O) => MarkChoice::O,
        None => MarkChoice::Random,
    }
}

fn end_seek(player: PlayerId) -> Decision {
    Decision::store(Transaction::of_note(Note::Seek { player, seek: None }))
}
