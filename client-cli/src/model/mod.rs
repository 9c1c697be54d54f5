//! All that the client knows, in parts that keep their state to themselves. Both views read this.
//!
//! A part is handed the [`Facts`](facts::Facts) and answers with [`Cue`](cue::Cue)s, which
//! [`Model`] passes to whichever parts they concern.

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
mod preferences;
mod recent;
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

pub(crate) use board::{Board, Square};
pub(crate) use event::{Action, Answer, Deed, Effect, Event, Note, Query, Tone, Verdicts};
pub(crate) use exhibit::Exhibit;
pub(crate) use facts::LinkState;
pub(crate) use grid::Grid;
pub(crate) use hand::Passage;
pub(crate) use hosting::Invitation;
pub(crate) use pages::{Page, PlayerPage};
pub(crate) use replay::Replay;
pub(crate) use router::Model;
pub(crate) use stage::{Scene, Seek};
pub(crate) use table::{Prompt, Role, Table};
