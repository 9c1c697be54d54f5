//! What the hub promises, by name, so that each check can be shown to catch a planted fault.

macro_rules! promises {
    ($($name:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(super) enum Promise { $($name),* }

        impl Promise {
            pub(super) const ALL: &[Promise] = &[$(Promise::$name),*];
        }
    };
}

promises! {
    AnswersComeInOrder,
    EveryRequestIsAnswered,
    StoredBeforeShown,
    ShownAsStored,
    NoStateIsContradicted,
    NoSocketGoesBack,
    NoOlderWorldAfterHello,
    NoUnknownWords,
    OneSeatAPlayer,
    OneGameAPlayer,
    OneOfEachKind,
    OlderClientsKeepOneGame,
    SeatsAreKept,
    MovesStand,
    ResultsStand,
    SeatsStand,
    NoFlagFallsEarly,
    ATimelyMoveLands,
    AMoveIsChargedToItsArrival,
    AStandStillIsFree,
    TheBotIsChargedItsThought,
    AHangIsNoticed,
    TokensAreKept,
    GamesAreKept,
    GamesEnd,
    RatedOnceAGame,
    RecordsAddUp,
    EachPairingIsMadeOnce,
    EachResultCountsOnce,
    PresenceSettles,
    NoNodeStaysBehind,
    MemoryIsFreed,
    NothingPanics,
}

/// Holds the hub to every promise, or while a fault is planted to the one that it should break.
#[derive(Clone, Copy, Default)]
pub(super) struct Judge {
    pub planted: Option<Promise>,
}

impl Judge {
    #[track_caller]
    pub(super) fn require(self, promise: Promise, kept: bool, evidence: &dyn std::fmt::Debug) {
        if !kept && self.planted.is_none_or(|planted| planted == promise) {
            panic!("broken: {promise:?}, by {evidence:?}");
        }
    }
}
