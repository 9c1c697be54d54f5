//! What follows from a result, in the same transaction: standings, blame for an abort, and a match's next game.

use noughts_rules::{ByMark, Level, Mark};
use skillratings::Outcomes;

use super::access::account;
use super::rematch::sitters_again;
use crate::account::Account;
use crate::game::{Ending, Game};
use crate::hub::job::Stop;
use crate::hub::rare::Rare;
use crate::hub::view::View;
use crate::store::{PlayerChange, Transaction};

/// No board of three in a row can be won in fewer moves, so a shorter game says little.
const FEWEST_TELLING_MOVES: usize = 5;

/// The players' accounts as they will be, and the changes that make them so.
struct Ledger {
    accounts: ByMark<Option<Account>>,
    changes: Vec<PlayerChange>,
}

/// The transaction for the next state of an unfinished game. `quitter` is to blame if it is aborted.
pub(super) fn with_results(
    view: &View,
    mut game: Game,
    quitter: Option<Mark>,
) -> Result<Transaction, Stop> {
    let Some(ending) = game.ending else { return Ok(Transaction::of_game(game)) };
    let is_adaptive =
        game.bot().is_some_and(|(_, level)| level == Level::Adaptive) && game.displaced.is_none();
    let is_forfeit = game.terms.is_binding() && !game.both_have_moved();
    let counts = !game.is_aborted() && !is_forfeit && (game.is_rated() || is_adaptive);
    let quitter =
        quitter.filter(|_| game.is_aborted() && game.terms.quick && game.is_between_people());
    if !counts && quitter.is_none() && !game.match_goes_on() {
        return Ok(Transaction::of_game(game));
    }
    let mut ledger = Ledger { accounts: ByMark::default(), changes: Vec::new() };
    for mark in Mark::BOTH {
        ledger.accounts[mark] =
            game.person(mark).map(|person| account(view, person).cloned()).transpose()?;
    }
    if let Some((mark, quitter)) =
        quitter.and_then(|mark| Some((mark, ledger.accounts[mark].as_ref()?)))
    {
        let blamed = quitter.identity.with(|own| own.conduct.note_abort(mark, view.now.time));
        ledger.changes.push(PlayerChange::Update(blamed));
    }
    if counts && (game.ply() >= FEWEST_TELLING_MOVES || ledger.admits_brief_game(view)) {
        ledger.rate(&mut game, ending);
    }
    let mut transaction = Transaction { players: ledger.changes, ..Transaction::default() };
    if game.match_goes_on() {
        Rare::MatchWentOn.reached();
        let terms = game.terms;
        let sitters =
            sitters_again(&game, terms, ByMark::from_fn(|mark| ledger.accounts[mark].as_ref()));
        transaction.seated.extend(game.people());
        transaction.games.extend(game.followed_by(
            view.commit.next_game_id(),
            terms,
            sitters,
            view.now,
        ));
    } else {
        transaction.games.push(game);
    }
    Ok(transaction)
}

impl Ledger {
    /// Says whether a game of a few moves counts. If so, it notes that this pair has had its one for the day.
    fn admits_brief_game(&mut self, view: &View) -> bool {
        let ByMark { x: Some(x), o: Some(o) } = &self.accounts else { return true };
        let sides = [(&x.identity, o.identity.id), (&o.identity, x.identity.id)];
        let admits = sides
            .iter()
            .all(|&(own, other)| own.particulars.conduct.allows_brief_game(other, view.now.time));
        for (identity, other) in sides.into_iter().filter(|_| admits) {
            let noted = identity.with(|own| own.conduct.note_brief_game(other, view.now.time));
            self.changes.push(PlayerChange::Update(noted));
        }
        admits
    }

    fn rate(&mut self, game: &mut Game, ending: Ending) {
        let before = ByMark::from_fn(|mark| {
            self.accounts[mark]
                .as_ref()
                .map(|account| (account.identity.id, account.standing(game.terms.variant)))
        });
        for mark in Mark::BOTH {
            let (Some(account), Some(seat)) = (&mut self.accounts[mark], &mut game.seats[mark])
            else {
                continue;
            };
            let outcome = match ending.winner {
                None => Outcomes::DRAW,
                Some(winner) if winner == mark => Outcomes::WIN,
                Some(_) => Outcomes::LOSS,
            };
            let mut standing = account.standing(game.terms.variant);
            if let Some((id, opponent)) = before[mark.other()] {
                let rating = standing.rating.after(&[(opponent.rating, outcome)], ending.unix_ms);
                seat.rating_change = Some(rating.rounded() - standing.rating.rounded());
                standing.rating = rating;
                standing.opponents.meet(id);
            } else {
                standing.adaptive = standing.adaptive.after(outcome.to_chess_points() as f32);
            }
            account.set_standing(standing);
            self.changes.push(PlayerChange::Rate(seat.id, standing));
        }
    }
}
