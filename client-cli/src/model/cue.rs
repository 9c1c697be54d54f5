//! What a part says for the others to act on. It does not know who listens.

use std::fmt::Display;

use noughts_protocol::{GameId, PlayerId, Refusal, TournamentId};

use super::event::{Action, Effect, Sentence, Tone};
use super::hosting::SignInLink;
use super::people::Roster;
use crate::Error;
use crate::wire::{Game, Request};

#[derive(Debug, PartialEq)]
pub(super) enum Cue {
    Do(Effect),
    /// To be sent, if the link is up.
    Ask(Request),
    /// To be sent now and after each drop, until its game comes.
    Wish(Request),
    Act(Action),
    /// The action that the command line asked for. If it is refused, the run ends.
    Begin(Action),
    /// The latest request is the command line's, so its refusal ends the run.
    Vital,
    Confirmed(Request),
    Refused(Request, Refusal),
    /// The server has welcomed another player than before.
    Stranger,
    /// Since the welcome, the state of each unfinished game has come.
    CaughtUp(Vec<State>),
    /// The same, in a run that was already under way, with the game that was asked for if it came.
    Returned(Vec<State>, Option<GameId>),
    /// The socket is new, so a wish must be made again, or else this request.
    Renew(Option<Request>),
    /// How a game ended while the link was down.
    Ended(GameId, Result<Box<Game>, Error>),
    /// Finished games of the player's, each with whether its result is news to them.
    Missed(Vec<(Game, bool)>),
    ShowPeople(Roster),
    ShowLink(SignInLink),
    /// A link is wanted for the guest with this id and name.
    Guest(PlayerId, String),
    /// The player has sat down to play.
    Seated,
    /// The player is at a game of this tournament, so its standings lie behind the table.
    Attend(TournamentId),
    ShowHall {
        tournament: TournamentId,
        to_enter: bool,
    },
    ShowWall(Option<TournamentId>),
    /// The scene must be seen, so no page may lie over it.
    Uncover,
    /// There was no page to go back from.
    LeaveScene,
    /// The game that was asked for is no longer wanted.
    GaveUp,
    OpponentHere,
    Spoke,
    Ring,
    NameAsked,
}

/// A game's state, and what it means for the player's set of games.
#[derive(Debug, PartialEq)]
pub(super) struct State {
    pub game: Box<Game>,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    /// The game was not in the set. It may be someone else's.
    New,
    /// One that waited has begun.
    Begun,
    /// One that is or was in the set goes on as before, or has left it.
    Familiar,
    /// One in the set has come again with nothing stored meanwhile, as it does on being asked for.
    Repeated,
}

impl Change {
    pub(super) fn is_arrival(self) -> bool {
        matches!(self, Change::New | Change::Begun)
    }
}

/// The cues of one call, in order.
#[derive(Debug, Default)]
pub(super) struct Cues(Vec<Cue>);

impl Cues {
    pub(super) fn push(&mut self, cue: Cue) {
        self.0.push(cue);
    }

    pub(super) fn effect(&mut self, effect: Effect) {
        self.push(Cue::Do(effect));
    }

    pub(super) fn ask(&mut self, request: impl Into<Request>) {
        self.push(Cue::Ask(request.into()));
    }

    pub(super) fn say(&mut self, tone: Tone, text: impl Display) {
        self.effect(Effect::Say(Sentence::new(tone, text)));
    }

    /// Refuses something that the game's next state may allow.
    pub(super) fn refuse_for_now(&mut self, why: impl Display) {
        self.effect(Effect::Say(Sentence { for_now: true, ..Sentence::new(Tone::Refusal, why) }));
    }

    /// Tells of another game, with the bell.
    pub(super) fn call(&mut self, text: impl Display) {
        self.say(Tone::Call, text);
        self.push(Cue::Ring);
    }

    pub(super) fn fail(&mut self, why: impl Display) {
        self.effect(Effect::Exit(Err(Error::new(why))));
    }

    pub(super) fn take(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.0)
    }
}
