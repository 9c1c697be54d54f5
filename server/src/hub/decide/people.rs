//! Blocking and reporting other players.

use std::fmt::Write;

use noughts_protocol::{ErrorCode, GameId, PlayerId, Refusal};
use noughts_rules::Mark;

use super::access::{Asker, account, other_account, shown_table, whole_tables};
use super::deadline::require_in_time;
use crate::account::Account;
use crate::base::refusal::not_allowed;
use crate::game::Role;
use crate::hub::job::{Decided, Decision};
use crate::hub::view::View;
use crate::store::{ChatLine, Filing, PlayerChange, Question, Report, Transaction};

const MOST_BLOCKED: usize = 200;

pub(super) fn require_unblocked(own: &Account, other: &Account) -> Result<(), Refusal> {
    if own.identity.blocks(other.identity.id) {
        Err(not_allowed("You have blocked that player. Unblock them to play them."))
    } else if other.identity.blocks(own.identity.id) {
        Err(not_allowed("That player does not take games from you."))
    } else {
        Ok(())
    }
}

pub(super) fn block(view: &View, asker: Asker, player: PlayerId, on: bool) -> Decided {
    let own = &account(view, asker.player)?.identity;
    if own.blocks(player) == on {
        return Ok(Decision::NOTHING);
    }
    if !on {
        let lifted = own.with(|own| own.blocked.retain(|&other| other != player));
        return Ok(Decision::store(Transaction::of_player(PlayerChange::Update(lifted))));
    }
    other_account(view, player)?;
    if player == asker.player {
        return Err(not_allowed("You cannot block yourself.").into());
    }
    if own.particulars.blocked.len() >= MOST_BLOCKED {
        return Err(not_allowed(
            "You have blocked 200 players, which is the most. Unblock one first.",
        )
        .into());
    }
    let mut transaction =
        Transaction::of_player(PlayerChange::Update(own.with(|own| own.blocked.push(player))));
    let challenges =
        whole_tables(view, view.players.games_with_role(asker.player, Role::Challenged))?;
    for table in challenges.into_iter().filter(|table| table.game().mark_of(player).is_some()) {
        require_in_time(view, table, asker.at, None)?;
        transaction.games.push(table.game().turned_down(view.moment(table, asker.at)));
    }
    Ok(Decision::store(transaction))
}

pub(super) fn report(view: &View, asker: Asker, id: GameId) -> Decided {
    let game = shown_table(view, asker, id)?.game();
    let takes_part = game.party().any(|player| player == asker.player);
    if !takes_part && !view.tables.is_watched_by(id, asker.socket) {
        let sentence = "Only a game's players and spectators can report it.";
        return Err(Refusal::new(ErrorCode::NotAPlayer, sentence).into());
    }
    Ok(Decision::NOTHING.and_inquire(Question::Chat(vec![id])))
}

/// Names and chat are safe on a terminal as they are. The reporter's own text is escaped.
pub(super) fn file_report(
    view: &View,
    asker: Asker,
    id: GameId,
    complaint: Option<String>,
    lines: &[ChatLine],
) -> Decided {
    let (game, own) =
        (shown_table(view, asker, id)?.game(), &account(view, asker.player)?.identity);
    let mut text = format!("game {id}, reported by {} {}\n", own.id, own.name);
    // Writing to a string cannot fail.
    if let Some(complaint) = &complaint {
        _ = writeln!(text, "  because: {complaint:?}");
    }
    for (mark, seat) in
        Mark::BOTH.into_iter().filter_map(|mark| Some((mark, game.seats[mark].as_ref()?)))
    {
        _ = writeln!(text, "  {mark}: {} {}", seat.id, seat.name);
    }
    let is_seated = |line: &&ChatLine| game.mark_of(line.from.id).is_some();
    for ChatLine { from, text: said, .. } in lines.iter().filter(is_seated) {
        _ = writeln!(text, "  {} <{}> {said}", from.id, from.name);
    }
    let players = Mark::BOTH.map(|mark| game.person(mark));
    let report = Report { game: id, reporter: own.id, players, at_ms: view.now.unix_ms, text };
    Ok(Decision::store(Transaction::of_filing(Filing::Report(report))))
}
