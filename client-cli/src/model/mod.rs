//! All that the client knows, in parts that keep their state to themselves. Both views read this.
//!
//! A part is handed the [`Facts`](facts::Facts) and answers with [`Cue`](cue::Cue)s, which
//! [`Model`] passes to whichever parts they concern.

mod absence;
mod agenda;
mod aside;
mod attention;
mod board;
mod channel;
mod claim;
mod company;
mod confirmations;
mod cue;
mod deeds;
mod departures;
mod event;
mod exhibit;
mod facade;
mod facts;
mod feed;
mod games;
mod grid;
mod hall;
mod hand;
mod hosting;
mod link;
mod lobby;
mod local;
mod motions;
mod naming;
mod offers;
pub(crate) mod opening;
mod organising;
mod pages;
mod pending;
mod people;
mod preferences;
mod prompt;
mod prospects;
mod recent;
mod records;
mod replay;
mod results;
mod rewind;
mod role;
mod router;
#[cfg(test)]
pub(crate) mod samples;
mod scene;
mod seek;
mod sequel;
mod shelf;
mod stage;
mod study;
mod table;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod tournaments;
mod usher;
mod wall;
mod wishes;

pub(crate) use agenda::{Need, seating};
pub(crate) use board::{Board, Square};
pub(crate) use channel::Lull;
pub(crate) use event::{
    Action, Answer, Approach, Deed, Effect, Event, Motion, Query, Sentence, Tone, Verdicts, Whom,
};
pub(crate) use exhibit::Exhibit;
pub(crate) use facade::Model;
pub(crate) use facts::LinkState;
pub(crate) use grid::Grid;
pub(crate) use hall::{Hall, Lot};
pub(crate) use hand::Passage;
pub(crate) use hosting::{Invitation, SignInLink, TournamentLinks, WatchLink};
pub(crate) use lobby::Item;
pub(crate) use pages::{Page, PlayerPage};
pub(crate) use people::Roster;
pub(crate) use prompt::Prompt;
pub(crate) use replay::Replay;
pub(crate) use results::{Results, Sheet};
pub(crate) use role::Role;
pub(crate) use scene::Scene;
pub(crate) use seek::Seek;
pub(crate) use shelf::Shelf;
pub(crate) use study::{Finding, Inquiry, Probe, Study, Trial};
pub(crate) use table::Table;
pub(crate) use wall::Wall;
