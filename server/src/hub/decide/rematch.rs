//! Playing again: rematch offers, which live in memory only, and proposals, which are stored.

use std::time::Duration;

use noughts_protocol::{GameId, Offer};
use noughts_rules::{ByMark, Mark};

use super::access::{Asker, mark_at, other_account, require_unlocked, state_again};
use super::deadline::seat_of;
use super::people::require_unblocked;
use super::play::{Action, act};
use super::room::{Kind, already_playing, has_room, make_way, require_own_room};
use super::seating::{bot_for, require_playable};
use crate::account::Account;
use crate::base::refusal::not_allowed;
use crate::base::time::{MINUTE, Time};
use crate::game::{Game, Proposal, Sitter, Terms};
use crate::hub::job::{Decided, Decision, Stop};
use crate::hub::rare::Rare;
use crate::hub::tables::Table;
use crate::hub::view::View;
use crate::store::{Key, Note, Transaction};

const OFFER_LIFETIME: Duration = MINUTE;

/// Offers a rematch or, with `accepting`, agrees to one that must stand.
pub(super) fn offer(view: &View, asker: Asker, id: GameId, accepting: bool) -> Decided {
    let (table, mark) = seat_of(view, asker, id)?;
    let game = table.game();
    if !game.is_over() {
        return act(view, asker, id, Action::Offer(Offer::Rematch));
    }
    let accounts = require_possible(view, asker, table, mark, game.terms)?;
    asker.require_games_if_slow(game.terms)?;
    let is_offered = is_offered_by(view, table, mark.other(), game.terms);
    if accepting && !is_offered {
        Err(not_allowed("Your opponent has no rematch offer standing.").into())
    } else if is_offered || game.bot().is_some() {
        begin(view, asker, game, game.terms, accounts)
    } else if game.is_slow() {
        Ok(set_proposal(view, table, Some(Proposal { by: mark, terms: game.terms })))
    } else {
        Ok(set_offer(game, Some((mark, game.closes().min(view.now.time + OFFER_LIFETIME)))))
    }
}

/// `terms` makes the new ones from the game's own.
pub(super) fn propose(
    view: &View,
    asker: Asker,
    id: GameId,
    terms: impl Fn(Terms) -> Terms,
) -> Decided {
    let (table, mark) = seat_of(view, asker, id)?;
    let (game, terms) = (table.game(), terms(table.game().terms));
    if !game.is_over() {
        return Err(not_allowed("A rematch can be proposed once the game is over.").into());
    }
    let accounts = require_possible(view, asker, table, mark, terms)?;
    require_playable(view, asker, terms, game.bot().map(|(_, level)| level))?;
    if is_offered_by(view, table, mark.other(), terms) || game.bot().is_some() {
        Rare::ProposalAgreed.reached();
        return begin(view, asker, game, terms, accounts);
    }
    // Else it could be agreed to while its maker is in the one game that their client can show.
    asker.require_games()?;
    Ok(set_proposal(view, table, Some(Proposal { by: mark, terms })))
}

pub(super) fn decline(view: &View, asker: Asker, id: GameId) -> Decided {
    let (table, _) = seat_of(view, asker, id)?;
    let game = table.game();
    require_people_unlocked(view, game)?;
    if !game.is_over() {
        act(view, asker, id, Action::Decline(Offer::Rematch))
    } else if game.proposal.is_some_and(|proposal| proposal.terms == game.terms) {
        Ok(set_proposal(view, table, None))
    } else {
        table.rematch_offer().ok_or_else(|| not_allowed("No rematch offer is standing."))?;
        Ok(set_offer(game, None))
    }
}

pub(super) fn turn_down_proposal(view: &View, asker: Asker, table: &Table) -> Decided {
    mark_at(table, asker)?;
    let game = table.game();
    if game.proposal.is_none() || view.now.time >= game.closes() {
        return Err(not_allowed("No challenge or proposal is standing at this game.").into());
    }
    require_people_unlocked(view, game)?;
    Ok(set_proposal(view, table, None))
}

/// Gives the players' accounts.
fn require_possible<'a>(
    view: &'a View,
    asker: Asker,
    table: &Table,
    mark: Mark,
    terms: Terms,
) -> Result<ByMark<Option<&'a Account>>, Stop> {
    let game = table.game();
    if game.terms.is_binding() {
        return Err(not_allowed("A tournament's game takes no rematch.").into());
    }
    require_people_unlocked(view, game)?;
    if game.next.is_none()
        && !asker.has_games()
        && view.players.current_game(asker.player).is_some()
    {
        return Err(already_playing().into());
    }
    // A proposal is stored, so its maker need not stay for the answer.
    let is_answer = game.proposal == Some(Proposal { by: mark.other(), terms });
    let needed: &[Mark] = match (game.is_slow() || is_answer, asker.has_games()) {
        (true, true) => &[],
        (true, false) => &[mark],
        (false, _) => &Mark::BOTH,
    };
    table.require_rematch_possible(mark, needed, view.now.time, &view.surroundings(table))?;
    let account = |mark| game.person(mark).map(|person| other_account(view, person)).transpose();
    let accounts = ByMark { x: account(Mark::X)?, o: account(Mark::O)? };
    if let Some((own, other)) = accounts[mark].zip(accounts[mark.other()]) {
        require_unblocked(own, other)?;
    }
    Ok(accounts)
}

fn require_people_unlocked(view: &View, game: &Game) -> Result<(), Stop> {
    game.people().try_for_each(|person| require_unlocked(view, Key::Player(person)))
}

fn is_offered_by(view: &View, table: &Table, by: Mark, terms: Terms) -> bool {
    let offers_rematch =
        table.rematch_offer().is_some_and(|(maker, lapses)| maker == by && view.now.time < lapses);
    table.game().proposal == Some(Proposal { by, terms })
        || offers_rematch && terms == table.game().terms
}

fn begin(
    view: &View,
    asker: Asker,
    game: &Game,
    terms: Terms,
    accounts: ByMark<Option<&Account>>,
) -> Decided {
    let mut games = Vec::new();
    for person in game.people() {
        let before = games.len();
        make_way(
            view,
            person,
            Kind { is_quick: terms.quick, has_bot: game.bot().is_some() },
            &mut games,
        )?;
        if person == asker.player {
            require_own_room(view, asker, games.len() - before)?;
        } else if !has_room(view, person, games.len() - before) {
            return Err(
                not_allowed("Your opponent has 50 unfinished games, which is the most.").into()
            );
        }
    }
    games.extend(game.rematch(
        view.commit.next_game_id(),
        terms,
        sitters_again(game, terms, accounts),
        view.now,
    ));
    Ok(Decision::store(Transaction {
        games,
        seated: game.people().collect(),
        ..Transaction::default()
    }))
}

fn set_offer(game: &Game, offer: Option<(Mark, Time)>) -> Decision {
    Decision::store(Transaction::of_note(Note::RematchOffer { game: game.id, offer }))
}

fn set_proposal(view: &View, table: &Table, proposal: Option<Proposal>) -> Decision {
    let game = table.game();
    if game.proposal == proposal {
        return state_again(view, table);
    }
    // Only players who exist can be required to hear of it.
    let exists = |&person: &_| view.players.account(person).is_some();
    let seated = game.people().filter(exists).collect();
    Decision::store(Transaction {
        seated,
        ..Transaction::of_game(game.with_proposal(proposal, view.now))
    })
}

/// The same two, with their names, ratings and the adaptive bot's strength as they are now.
pub(super) fn sitters_again(
    game: &Game,
    terms: Terms,
    accounts: ByMark<Option<&Account>>,
) -> ByMark<Option<Sitter>> {
    ByMark::from_fn(|mark| match accounts[mark] {
        Some(account) => Some(Sitter::person(account.seat(terms.variant))),
        None => Some(bot_for(accounts[mark.other()]?, game.bot()?.1, terms.variant)),
    })
}
