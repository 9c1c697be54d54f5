//! One connection with its journal and its move log: the order in which they commit, archive and prune.

use std::sync::Arc;

use noughts_protocol::{PlayerId, Subscription, Tally};
use noughts_rules::Variant;
use rusqlite::{Connection, TransactionBehavior};

use super::backlog::Backlog;
use super::games::Games;
use super::journal::{self, Entry, Journal};
use super::medium::Medium;
use super::move_log::MoveLog;
use super::ring::Flaw;
use super::rivals::Rivals;
use super::{erase, filings, players, prune, tournaments};
use crate::account::Hash;
use crate::base::time::Time;
use crate::store::game_ids::GameKey;
use crate::store::{
    Answer, Batch, GameIds, Key, KeyClaim, Keyholder, Ladder, Loaded, Page, PageQuery, Question,
    Ranked, Reads, Restored, StoreError, StoredPlayer, Written, name_resets,
};

pub(crate) struct Database {
    connection: Connection,
    journal: Journal,
    move_log: Arc<MoveLog>,
    backlog: Backlog,
    /// Pruning or anonymising is under way, in small steps whenever nothing else waits.
    pub(super) tidying: bool,
    failing: bool,
    /// The log may have a deleted player's name.
    log_is_stale: bool,
    /// The calendar at the last commit, which chat is pruned by.
    unix_ms: u64,
}

/// What a start reads. It needs no connection that can write.
pub(super) struct Start {
    pub journal: Journal,
    pub flaw: Option<Flaw>,
    pub backlog: Backlog,
    restored: Restored,
}

impl Start {
    pub(super) fn read(
        connection: &Connection,
        move_log: Option<&[u8]>,
    ) -> Result<Start, StoreError> {
        let mut journal = Journal::replay(connection)?;
        let (backlog, flaw) = Backlog::recover(connection, move_log, &mut journal)?;
        let restored = Restored {
            time: journal.time(),
            game_ids: GameIds::new(journal.key(), journal.next_game()),
            games: Games { connection, journal: &journal }.unfinished()?,
            tournaments: tournaments::open(connection)?,
            shared_as: None,
        };
        Ok(Start { journal, flaw, backlog, restored })
    }
}

impl Database {
    pub(super) fn resume(
        connection: Connection,
        Start { journal, backlog, restored, .. }: Start,
        medium: Box<dyn Medium>,
    ) -> (Database, Restored) {
        let database = Database {
            connection,
            move_log: Arc::new(MoveLog::closed(medium, journal.key())),
            journal,
            backlog,
            tidying: true,
            failing: false,
            log_is_stale: false,
            unix_ms: 0,
        };
        (database, restored)
    }

    pub(in crate::store) fn move_log(&self) -> &Arc<MoveLog> {
        &self.move_log
    }

    /// Learns what the move log has taken. It must come before any other work.
    pub(in crate::store) fn catch_up(&mut self) {
        self.backlog.catch_up(&self.move_log, &mut self.journal);
    }

    pub(crate) fn exchange(&mut self, batch: &Batch) -> (Written, Reads) {
        let written = match batch.writes().then(|| self.commit(batch)) {
            None => Written::Nothing,
            Some(Ok(())) => Written::All,
            Some(Err(error)) => {
                if !std::mem::replace(&mut self.failing, true) {
                    tracing::error!(%error, "a commit failed");
                }
                // Else moves would go on, and the store would seem to recover with each.
                self.close_move_log();
                Written::Failed
            }
        };
        let load =
            |key| self.load(key).inspect_err(|error| tracing::error!(%error, "a read failed"));
        let mut reads = Reads::from_iter(batch.loads.iter().map(|&key| (key, load(key))));
        match batch.housekeeping.then(|| self.games().due_soon(batch.time)) {
            None => {}
            Some(Ok(due)) => reads.extend(
                due.into_iter()
                    .map(|game| (Key::Game(game.id), Ok(Some(Loaded::Game(Box::new(game)))))),
            ),
            Some(Err(error)) => {
                tracing::error!(%error, "the slow games that are due cannot be read")
            }
        }
        (written, reads)
    }

    pub(crate) fn load(&self, key: Key) -> Result<Option<Loaded>, StoreError> {
        let boxed = |game| Loaded::Game(Box::new(game));
        match key {
            Key::Game(id) => self.games().by_id(id).map(|game| game.map(boxed)),
            Key::Invite(invite) => self.games().by_invite(invite).map(|game| game.map(boxed)),
            Key::Player(id) => {
                self.player(id).map(|player| player.map(Box::new).map(Loaded::Player))
            }
            Key::Tournament(id) => Ok(tournaments::by_id(&self.connection, id)?
                .map(|tournament| Loaded::Tournament(Box::new(tournament), None))),
        }
    }

    pub(crate) fn player(&self, id: PlayerId) -> Result<Option<StoredPlayer>, StoreError> {
        let Some(mut account) = players::account(&self.connection, id)? else { return Ok(None) };
        self.backlog.update(&mut account);
        Ok(Some(StoredPlayer {
            account,
            last_game: self.games().last_of(id)?,
            games: self.games().seats_of(id)?,
        }))
    }

    pub(crate) fn history(&self, player: PlayerId, query: PageQuery) -> Result<Page, StoreError> {
        self.games().history(player, query)
    }

    pub(crate) fn leaderboard(&mut self, ladder: Ladder) -> Result<Vec<Ranked>, StoreError> {
        if self.backlog.has_standings() && !self.failing {
            let (time, unix_ms) = (self.journal.time(), self.unix_ms);
            if let Err(error) = self.commit(&Batch { time, unix_ms, ..Batch::default() }) {
                tracing::warn!(%error, "the leaderboard lacks the latest results");
            }
        }
        players::leaderboard(&self.connection, ladder)
    }

    pub(crate) fn versus(
        &self,
        player: PlayerId,
        other: PlayerId,
        with_private: bool,
    ) -> Result<Vec<(Variant, Tally)>, StoreError> {
        self.rivals().versus(player, other, with_private)
    }

    pub(crate) fn answer(&self, question: &Question) -> Result<Answer, StoreError> {
        match question {
            Question::Chat(games) => {
                filings::chat(&self.connection, self.journal.key(), games).map(Answer::Chat)
            }
            Question::People(search) => self.rivals().search(search).map(Answer::People),
        }
    }

    pub(crate) fn subscriptions(&self, player: PlayerId) -> Result<Vec<Subscription>, StoreError> {
        filings::subscriptions(&self.connection, player)
    }

    pub(crate) fn drop_subscription(&self, endpoint: &str) -> Result<(), StoreError> {
        Ok(filings::drop_subscription(&self.connection, endpoint)?)
    }

    pub(crate) fn name_resets(&self) -> Result<Vec<i64>, StoreError> {
        let mut list = self.connection.prepare_cached(name_resets::LIST)?;
        Ok(list.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn finish_reset(&self, player: i64) -> Result<(), StoreError> {
        Ok(self.connection.execute(name_resets::FINISH, [player]).map(drop)?)
    }

    pub(crate) fn keyholder(&self, key: Hash) -> Result<Option<Keyholder>, StoreError> {
        Ok(super::ssh_keys::find(&self.connection, key)?)
    }

    pub(crate) fn claim_key(&self, claim: &KeyClaim) -> Result<bool, StoreError> {
        Ok(super::ssh_keys::claim(&self.connection, claim)?)
    }

    fn rivals(&self) -> Rivals<'_> {
        Rivals { connection: &self.connection, unarchived: self.journal.results() }
    }

    fn games(&self) -> Games<'_> {
        Games { connection: &self.connection, journal: &self.journal }
    }

    fn commit(&mut self, batch: &Batch) -> Result<(), StoreError> {
        if batch.forgets() {
            // The move log has the deleted player's name. Tidying begins a new one.
            self.close_move_log();
        }
        let entry = Entry::of(batch);
        let mut changes = batch.transactions.iter().flat_map(|transaction| &transaction.players);
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        self.backlog.save(&transaction, self.journal.time())?;
        journal::append(&transaction, batch.time, entry.records())?;
        // Before the players, so that nothing outlasts one who is deleted in the same batch.
        for filing in
            batch.transactions.iter().filter_map(|transaction| transaction.filing.as_deref())
        {
            filings::write(&transaction, self.journal.key(), filing)?;
        }
        batch.transactions.iter().try_for_each(|one| tournaments::write(&transaction, one))?;
        changes.try_for_each(|change| players::write(&transaction, change))?;
        batch.seen.iter().try_for_each(|&id| players::mark_seen(&transaction, id, batch.time))?;
        transaction.commit()?;

        self.backlog.clear(&self.move_log);
        self.journal.remember(entry);
        (self.failing, self.unix_ms) = (false, batch.unix_ms);
        self.tidying |= batch.housekeeping;
        if batch.forgets() {
            // So that their games have lost their name by the time that they are told, unless they are very many.
            self.tidy();
        }
        Ok(())
    }

    pub(crate) fn archive_if_due(&mut self) {
        if !self.failing && self.journal.is_full() {
            self.archive_or_log();
        }
    }

    /// A failure loses nothing: the journal stays, and is archived when it has grown as much again.
    pub(crate) fn archive_or_log(&mut self) {
        if let Err(error) = self.archive() {
            tracing::error!(%error, "archiving failed");
            self.journal.postpone_archiving();
        }
    }

    fn archive(&mut self) -> Result<(), StoreError> {
        tracing::debug!("archiving");
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        self.journal.archive(&transaction)?;
        self.backlog.save_all_but_games(&transaction)?;
        transaction.commit()?;
        self.backlog.clear(&self.move_log);
        self.journal.clear();
        tracing::debug!("archived");
        Ok(())
    }

    /// Saves what only the move log has, and begins a log if there is none.
    pub(in crate::store) fn keep_up(&mut self) {
        if self.move_log.is_lost() {
            tracing::warn!("the move log was deleted or cut short, so it is made again");
            self.close_move_log();
        }
        if !self.failing && !self.backlog.is_saved() {
            self.archive_or_log();
        }
        self.renew_move_log();
    }

    fn renew_move_log(&mut self) {
        if !self.failing
            && self.backlog.needs_no_log()
            && let Err(error) = self.backlog.begin_log(&self.move_log, &mut self.connection)
        {
            tracing::warn!(%error, "no move log can be made, so moves go to the database");
        }
    }

    fn close_move_log(&mut self) {
        self.move_log.close();
        self.catch_up();
    }

    /// Takes one step of pruning. After a failure, the next housekeeping begins again.
    pub(crate) fn tidy(&mut self) {
        self.tidying = self.tidy_step().unwrap_or_else(|error| {
            tracing::warn!(%error, "pruning failed");
            false
        });
    }

    fn tidy_step(&mut self) -> Result<bool, StoreError> {
        if !self.journal.is_empty() || !self.backlog.is_saved() {
            self.archive()?;
        }
        self.renew_move_log();
        let has_erased = erase::step(&mut self.connection)?;
        self.log_is_stale =
            (self.log_is_stale || has_erased) && !erase::empty_log(&self.connection)?;
        Ok(has_erased || prune::step(&mut self.connection, self.journal.time(), self.unix_ms)?)
    }

    pub(super) fn close(mut self, time: Time) {
        self.close_move_log();
        self.journal.stop_at(time);
        self.archive_or_log();
        self.remove_spent_move_log();
    }

    /// One that was left would look to the next start as if the database had lost its own log.
    fn remove_spent_move_log(&self) {
        if self.backlog.needs_no_log()
            && let Err(error) = self.move_log.remove()
        {
            tracing::warn!(%error, "the move log is no longer needed, but cannot be removed");
        }
    }

    /// The connection, once its tables hold everything.
    pub(super) fn archived(mut self) -> Result<(Connection, GameKey, Time), StoreError> {
        self.archive()?;
        self.remove_spent_move_log();
        Ok((self.connection, self.journal.key(), self.journal.time()))
    }
}

#[cfg(test)]
impl Database {
    /// Brings the schema up to date and reads what a start needs. `new_key` is for a new database only.
    pub(in crate::store) fn start(
        mut connection: Connection,
        new_key: [u8; 16],
        medium: Box<dyn Medium>,
        move_log: Option<&[u8]>,
    ) -> Result<(Database, Restored), StoreError> {
        super::schema::migrate(&mut connection, new_key)?;
        let start = Start::read(&connection, move_log)?;
        Ok(Database::resume(connection, start, medium))
    }

    /// Forgets all that is only in memory, as a crash does.
    pub(in crate::store) fn into_connection(self) -> Connection {
        self.connection
    }

    pub(in crate::store) fn key(&self) -> GameKey {
        self.journal.key()
    }

    pub(crate) fn all_games(&mut self) -> Vec<crate::game::Game> {
        self.archive().unwrap();
        let mut select = self.connection.prepare("SELECT record FROM games").unwrap();
        let records = select.query_map([], |row| row.get::<_, Vec<u8>>(0)).unwrap();
        records.map(|bytes| crate::store::record::decode(&bytes.unwrap()).unwrap()).collect()
    }
}
