//! All that the client knows, in parts that keep their state to themselves. Both views read this.
//!
//! A part is handed the [`Facts`](facts::Facts) and answers with [`Cue`](cue::Cue)s, which
//! [`Model`] passes to whichever parts they concern.

mod absence;
mod agenda;
mod aside;
mod attention;
mod board;
mod company;
mod cue;
mod event;
mod exhibit;
mod facts;
mod games;
mod grid;
mod hand;
mod hosting;
mod link;
mod lobby;
mod local;
mod pages;
mod people;
mod preferences;
mod prompt;
mod recent;
mod records;
mod replay;
mod router;
#[cfg(test)]
pub(crate) mod samples;
mod stage;
mod table;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod wishes;

pub(crate) use agenda::Need;
pub(crate) use board::{Board, Square};
pub(crate) use event::{
    Action, Answer, Deed, Effect, Errand, Event, Note, Query, Tone, Verdicts, Whom,
};
pub(crate) use exhibit::Exhibit;
pub(crate) use facts::LinkState;
pub(crate) use grid::Grid;
pub(crate) use hand::Passage;
pub(crate) use hosting::{Invitation, SignInLink};
pub(crate) use lobby::Entry;
pub(crate) use pages::{Page, PlayerPage};
pub(crate) use people::Roster;
pub(crate) use prompt::Prompt;
pub(crate) use replay::Replay;
pub(crate) use router::Model;
pub(crate) use stage::{Scene, Seek};
pub(crate) use table::{Role, Table};
