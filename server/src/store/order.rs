//! A batch as a shared store carries it out: which rows to lock, what to require of them, and what to change.

use noughts_protocol::{GameId, PlayerId};

use super::{Batch, Chore, Filing, Key, Note, PlayerChange, Rank, Revision, Transaction};
use crate::game::{Game, Role};
use crate::tournament::{Amendment, Bout};

/// Done whole or not at all. Whoever follows one of its rows is sent its transaction.
pub(super) struct Order<'a> {
    pub rank: Rank,
    /// With the revision that each must still have. A row without one need not even exist.
    pub rows: Vec<(Key, Option<Revision>)>,
    pub edits: Vec<Edit<'a>>,
    pub transaction: Option<&'a Transaction>,
}

pub(super) enum Edit<'a> {
    Game(&'a Game),
    Player(&'a PlayerChange),
    /// Ends their seek, and has them get up from their finished games.
    MoveOn(PlayerId),
    Sit(PlayerId, GameId, Role),
    /// The game has ended, and they still sit at it.
    Finish(PlayerId, GameId),
    /// The game leaves the player's lists.
    GetUp(PlayerId, GameId),
    Filing(&'a Filing),
    Note(&'a Note),
    Amendment(&'a Amendment),
    Bout(Bout),
    Follow(Key),
    Chore(Chore),
}

/// The batch's transactions, its chores, and then its loads of games and players.
pub(super) fn orders(batch: &Batch) -> impl Iterator<Item = Order<'_>> {
    let quiet = |key, edit| Order {
        rank: Rank::Report,
        rows: vec![(key, None)],
        edits: vec![edit],
        transaction: None,
    };
    let chores = batch.chores.iter().map(move |&chore| match chore {
        Chore::Release(key) | Chore::Concede(key) => quiet(key, Edit::Chore(chore)),
    });
    let follows = followed(batch).map(move |key| quiet(key, Edit::Follow(key)));
    batch.transactions.iter().map(Order::of).chain(chores).chain(follows)
}

/// An invite only leads to a game, which is followed when that is loaded in its turn.
pub(super) fn followed(batch: &Batch) -> impl Iterator<Item = Key> {
    batch.loads.iter().copied().filter(|key| !matches!(key, Key::Invite(_)))
}

/// The batch's other loads, which are plain reads.
pub(super) fn invites(batch: &Batch) -> impl Iterator<Item = Key> {
    batch.loads.iter().copied().filter(|key| matches!(key, Key::Invite(_)))
}

impl Order<'_> {
    fn of(transaction: &Transaction) -> Order<'_> {
        let Transaction {
            games,
            players,
            note,
            filing,
            amendment,
            seated,
            grounds,
            rank,
            replaces: _,
        } = transaction;
        let mut rows = Vec::from_iter(grounds.iter().map(|&(key, at)| (key, Some(at))));
        let mut involve = |key| {
            if rows.iter().all(|&(other, _)| other != key) {
                rows.push((key, None));
            }
        };
        let mut edits = Vec::new();
        for game in games {
            edits.push(Edit::Game(game));
            if let Some(bout) = Bout::changed_by(game) {
                // On no revision, so that results never conflict.
                involve(Key::Tournament(bout.tournament));
                edits.push(Edit::Bout(bout));
            }
            if game.has_just_ended() {
                game.party().for_each(|person| involve(Key::Player(person)));
                edits.extend(game.challenged().map(|person| Edit::GetUp(person, game.id)));
                edits.extend(game.people().map(|person| Edit::Finish(person, game.id)));
            }
            for &player in seated.iter().filter(|_| !game.is_over()) {
                let Some(role) = game.role_of(player) else {
                    edits.extend((game.seq > 1).then_some(Edit::GetUp(player, game.id)));
                    continue;
                };
                edits.extend(transaction.moves_on_to(game).then_some(Edit::MoveOn(player)));
                edits.extend(game.previous.map(|previous| Edit::GetUp(player, previous)));
                edits.push(Edit::Sit(player, game.id, role));
            }
        }
        edits.extend(filing.as_deref().map(Edit::Filing));
        if let Some(Filing::Said(said)) = filing.as_deref() {
            involve(Key::Game(said.line.game));
            said.players.into_iter().flatten().for_each(|player| involve(Key::Player(player)));
        }
        edits.extend(amendment.as_deref().map(Edit::Amendment));
        edits.extend(players.iter().map(Edit::Player));
        edits.extend(note.iter().map(Edit::Note));
        note.iter().filter_map(Note::subject).for_each(involve);
        Order { rank: *rank, rows, edits, transaction: Some(transaction) }
    }

    /// Every node is sent it. So is any other order that decides about a player who has a seek.
    pub(super) fn is_public(&self) -> bool {
        let Some(transaction) = self.transaction else { return false };
        matches!(transaction.note, Some(Note::Seek { .. } | Note::NodeUp))
            // Every node holds the open tournaments, with their entrants' names.
            || self.edits.iter().any(|edit| matches!(edit, Edit::Amendment(_) | Edit::Bout(_)))
            || transaction.forgets()
    }
}
