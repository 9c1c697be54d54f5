//! Marks on the paths that are seldom taken. The simulation fails if a run misses one.

macro_rules! rare_paths {
    ($($path:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Rare { $($path),* }

        #[cfg(test)]
        impl Rare {
            pub(super) const ALL: &[Rare] = &[$(Rare::$path),*];
        }
    };
}

rare_paths! {
    ArenaProlonged,
    BotAskedAgain,
    BotTookOver,
    ClockHeldForExcusedPlayer,
    CommitConflicted,
    CommitFailed,
    CommitInDoubtWasLost,
    CommitInDoubtWasStored,
    EntrantCameBack,
    FirstStepGivenUp,
    FlagFellBeforeRequest,
    FlagWaitedForMove,
    GameClaimed,
    GraceExtended,
    LongStandStill,
    MatchWentOn,
    NewsOfReleasedGame,
    ProposalAgreed,
    RequestBackdated,
    RowStayedBusy,
    RowWasBusy,
    SeekLostItsSocket,
    SeekTookOpenSeat,
    SeekersWereKeptApart,
    ShortStandStill,
    StoreHung,
    TakenForDead,
    TournamentCutShort,
    TurnPostponed,
    UnattendedGameWasDue,
    WaitingGameRenamed,
    WatchCaughtUp,
    WatchersFollowedRematch,
}

#[cfg(test)]
thread_local! {
    pub(super) static REACHED: std::cell::RefCell<std::collections::BTreeSet<Rare>> = Default::default();
}

impl Rare {
    /// Does nothing outside tests.
    pub(super) fn reached(self) {
        #[cfg(test)]
        REACHED.with_borrow_mut(|reached| reached.insert(self));
    }
}
