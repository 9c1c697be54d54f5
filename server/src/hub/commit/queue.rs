//! The work that has yet to go to the store.

use std::mem::take;

use crate::base::time::Time;
use crate::hub::event::Debt;
use crate::hub::job::{Job, Sequel};
use crate::store::{Batch, Key, Transaction};

/// Why a transaction was made.
pub(super) enum Origin {
    Job {
        job: Job,
        sequel: Sequel,
        move_arrived: Option<Time>,
        decided: Time,
    },
    /// Its job has been refused meanwhile.
    GivenUp,
    /// It tells other nodes what this one already holds.
    Report(Debt),
}

pub(super) type Staged = (Transaction, Origin);

#[derive(Default)]
pub(super) struct Queue {
    /// All of the next batch but its transactions.
    pub next: Batch,
    pub staged: Vec<Staged>,
    /// These found a row busy, and wait for their next try.
    pub resting: Vec<Staged>,
    pub resting_loads: Vec<Key>,
    pub resting_debts: Vec<Debt>,
}

impl Queue {
    pub(super) fn is_empty(&self) -> bool {
        self.staged.is_empty() && self.next.is_empty()
    }

    /// Puts what has rested back in line, ahead of the rest. Gives the debts, which are told afresh.
    pub(super) fn wake(&mut self) -> Vec<Debt> {
        self.staged.splice(..0, take(&mut self.resting));
        self.next.loads.splice(..0, take(&mut self.resting_loads));
        take(&mut self.resting_debts)
    }

    /// The `reports`, and at most so many transactions and loads.
    pub(super) fn take(
        &mut self,
        reports: Vec<(Transaction, Debt)>,
        most: usize,
    ) -> (Batch, Vec<Origin>) {
        let reports = reports.into_iter().map(|(report, debt)| (report, Origin::Report(debt)));
        let staged = self.staged.drain(..most.min(self.staged.len()));
        let (transactions, origins) = reports.chain(staged).unzip();
        let mut batch = Batch { transactions, ..take(&mut self.next) };
        self.next.loads = batch.loads.split_off(most.min(batch.loads.len()));
        (batch, origins)
    }

    pub(super) fn unstage(&mut self) -> Vec<Staged> {
        take(&mut self.resting).into_iter().chain(take(&mut self.staged)).collect()
    }
}
