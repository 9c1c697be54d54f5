//! An engine that stays on a server and plays whoever comes, with nobody at the keyboard.

mod desk;
mod entries;
mod ledger;
mod outbox;
mod pursuit;
mod repertoire;
mod table;
mod tables;
#[cfg(test)]
mod tests;
mod worker;

use std::future::pending;
use std::time::Instant;

use futures::FutureExt;
use futures::future::BoxFuture;
use noughts_rules::Variant;
use tokio::time::sleep_until;

use self::desk::Desk;
use self::pursuit::Pursuit;
use self::repertoire::Repertoire;
use self::worker::Worker;
use crate::driver::{launch, signals};
use crate::engine::{is_usual, warning};
use crate::means::Means;
use crate::net::Connection;
use crate::{Error, Opponent, Options, Play, Server, Start, Ticket};

/// What an engine stays for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Residence {
    /// How many games to play before leaving; 0 for ever.
    pub(crate) games: u32,
    /// The game to look for whenever it is free, or the game or tournament to join first.
    pub(crate) start: Start,
    /// The user has named the game's variant, and so vouches that the engine knows its rules.
    pub is_variant_named: bool,
}

impl Residence {
    /// A stay of so many `games`, or with 0 for ever, in which the engine joins or looks for `start`.
    pub fn new(games: u32, start: Start) -> Residence {
        Residence { games, start, is_variant_named: false }
    }
}

/// Keeps `options.engine` playing until it has had its games or a signal ends it, and prints a line for each event.
pub async fn reside(options: Options, server: Server, residence: Residence) -> Result<(), Error> {
    tokio::select! {
        biased;
        () = signals::asked_to_stop() => Ok(()),
        result = arrive(options.into(), server, residence) => result,
    }
}

async fn arrive(mut means: Means, server: Server, residence: Residence) -> Result<(), Error> {
    let command = means.machine()?.engine().ok_or_else(|| Error::new("No engine is named."))?;
    let command = &command.to_owned();
    let (mut worker, name) = Worker::start(command)?;
    means.name = means.name.or(name);
    let declared = worker.declared().await?;
    let (pursuit, own) = match residence.start {
        Start::Play(play) if play.opponent != Opponent::Friend => {
            let named = residence.is_variant_named.then_some(play.variant);
            let variant = first_playable(command, play, named, declared).await?;
            if !is_usual(variant) && declared.is_none() {
                say(&means, &warning(variant));
            }
            (Pursuit::Look(Play { variant, ..play }), declared.or(named))
        }
        Start::Join(ticket) if !matches!(ticket, Ticket::Wall(_)) => {
            (Pursuit::Join(ticket), declared)
        }
        _ => {
            return Err(Error::new(
                "An engine that stays can join a game or a tournament, or look for games.",
            ));
        }
    };
    let mut arrival = launch::arrive(&means, server, &residence.start).await?;
    arrival.reader.notice.iter().for_each(|notice| say(&means, notice));
    let mut desk = Desk::new(pursuit, residence.games, Repertoire::new(own));
    let outcome = stay(&means, &mut desk, &mut arrival.connection, worker, command).await;
    arrival.connection.close().await;
    outcome
}

/// With no variant named, it is the engine's own, or else classic, or else gomoku.
async fn first_playable(
    command: &str,
    play: Play,
    named: Option<Variant>,
    declared: Option<Variant>,
) -> Result<Variant, Error> {
    if let Some((named, declared)) =
        named.zip(declared).filter(|&(named, _)| !Repertoire::new(declared).has_rules(named))
    {
        return Err(Error::new(format!(
            "The engine says that it plays {declared}, and not {named}."
        )));
    }
    let mut variant = named.or(declared);
    if variant.is_none()
        && Worker::try_board(command, (Variant::CLASSIC, play.opening)).await.is_ok()
    {
        variant = Some(Variant::CLASSIC);
    }
    let variant = variant.unwrap_or(Variant::GOMOKU);
    Worker::try_board(command, (variant, play.opening)).await.map(|()| variant)
}

async fn stay(
    means: &Means,
    desk: &mut Desk,
    connection: &mut Connection,
    worker: Worker,
    command: &str,
) -> Result<(), Error> {
    let (mut idle, mut thought, mut trial) = (Some(worker), None, None);
    loop {
        let now = Instant::now();
        for (reference, request) in desk.requests(now) {
            connection.send(reference, request);
        }
        desk.take_lines().iter().for_each(|line| say(means, line));
        if let Some(outcome) = desk.outcome() {
            if let Some(worker) = idle {
                worker.end().await;
            }
            return outcome;
        }
        if let Some((game, turn)) = desk.turn(now)
            && let Some(mut worker) = idle.take()
        {
            thought = Some(async move { (worker.play(&turn).await, game, turn, worker) }.boxed());
        }
        if let Some(board) = desk.untried(now).filter(|_| trial.is_none()) {
            trial = Some(async move { (board, Worker::try_board(command, board).await) }.boxed());
        }
        tokio::select! {
            report = connection.next() => {
                desk.hear(report.ok_or_else(|| Error::new("The connection has stopped."))?, Instant::now());
            }
            (deed, game, turn, worker) = finished(&mut thought) => {
                idle = Some(worker);
                desk.played(game, &turn, deed, Instant::now());
            }
            (board, outcome) = finished(&mut trial) => desk.tried(board, outcome, Instant::now()),
            () = sleep_until(desk.next_look(now).into()) => {}
        }
    }
}

/// Waits for the work, if there is any, and then clears its place. Safe to cancel.
async fn finished<T>(work: &mut Option<BoxFuture<'_, T>>) -> T {
    let Some(future) = work else { return pending().await };
    let result = future.await;
    *work = None;
    result
}

fn say(means: &Means, line: &str) {
    // A log that can no longer be written is no reason to leave a game.
    let _ = means.console.print(&format!("{line}\n"));
}
