//! What a tournament does by itself: it pairs, takes people back, makes up for an outage, and ends.
//!
//! Any node may decide these. Each is stored on the tournament's revision, so it happens once.

use std::time::Duration;

use noughts_protocol::TournamentId;
use noughts_rules::ByMark;

use super::access::{account, venue, whole_tables};
use super::room::has_room;
use crate::game::{FIRST_MOVE_LIMIT, Fixture, Game, Sitter};
use crate::hub::job::{Decided, Decision, Stop};
use crate::hub::players::Player;
use crate::hub::rare::Rare;
use crate::hub::tournaments::Venue;
use crate::hub::view::View;
use crate::store::{Key, Transaction};
use crate::tournament::{Amendment, Entrant, Phase, Schedule, Tournament, arena, round_robin};

/// A large arena starts in many small steps, between which moves are taken.
const MOST_GAMES_A_STEP: usize = 8;
/// A round robin waits for absent players for as long as one forfeit takes.
const WAIT_FOR_ABSENT: Duration = FIRST_MOVE_LIMIT;

/// After each step it is asked again.
pub(super) fn next_step(view: &View, id: TournamentId) -> Decided {
    let venue = venue(view, id)?;
    if view.commit.is_down() || view.commit.is_locked(Key::Tournament(id)) {
        return Ok(Decision::NOTHING);
    }
    let (tournament, now) = (venue.tournament(), view.now.time);
    let charter = &tournament.charter;
    let rewrite = |charter| Some(Transaction::of_amendment(Amendment::Charter(charter)));
    let step = if charter.phase == Phase::CutShort {
        abort_games(view, tournament)?
    } else if let Some(lost) = venue.lost_time() {
        Rare::ArenaProlonged.reached();
        rewrite(charter.running(charter.until + lost, now))
    } else if charter.is_open() && (now >= charter.until || has_run_out(view, venue)) {
        rewrite(charter.ended_as(Phase::Closed, now))
    } else if charter.phase == Phase::Playing {
        take_back(view, venue).map_or_else(|| pair(view, tournament), |back| Ok(Some(back)))?
    } else {
        None
    };
    step.map_or(Ok(Decision::NOTHING), |step| Err(Stop::first(step)))
}

fn abort_games(view: &View, tournament: &Tournament) -> Result<Option<Transaction>, Stop> {
    let is_free = |&game: &_| !view.commit.is_locked(Key::Game(game));
    let ids = tournament.games_in_play().filter(is_free).take(MOST_GAMES_A_STEP);
    let tables = whole_tables(view, ids)?.into_iter().filter(|table| !table.game().is_over());
    let games =
        Vec::from_iter(tables.map(|table| table.game().abort(view.moment(table, view.now.time))));
    games.iter().for_each(|_| Rare::TournamentCutShort.reached());
    Ok((!games.is_empty()).then(|| Transaction { games, ..Transaction::default() }))
}

/// Whether it has no game left to start, or only those of players who have stayed away.
fn has_run_out(view: &View, venue: &Venue) -> bool {
    let tournament = venue.tournament();
    match (tournament.charter.phase, tournament.charter.schedule) {
        (Phase::Playing, Schedule::Arena(_)) => tournament.bouts().len() >= arena::MOST_GAMES,
        (Phase::Playing, Schedule::RoundRobin) if tournament.games_in_play().len() == 0 => {
            let has_waited = venue
                .kept_waiting_since()
                .is_some_and(|since| since + WAIT_FOR_ABSENT <= view.now.time);
            let none_can_play = || {
                round_robin::pair(tournament, &present(view, tournament), may_meet(view)).is_empty()
            };
            round_robin::is_played_out(tournament) || has_waited && none_can_play()
        }
        _ => false,
    }
}

/// Ends the pause of someone who has connected again.
fn take_back(view: &View, venue: &Venue) -> Option<Transaction> {
    let tournament = venue.tournament();
    venue.returning().find_map(|player| {
        let own = &account(view, player).ok()?.identity;
        let entry = tournament.admit(player, own.name.clone(), own.program).ok()??;
        Rare::EntrantCameBack.reached();
        let amendment = Amendment::Entry(tournament.charter.id, entry);
        Some(Transaction { seated: vec![player], ..Transaction::of_amendment(amendment) })
    })
}

fn pair(view: &View, tournament: &Tournament) -> Result<Option<Transaction>, Stop> {
    let (present, own) = (present(view, tournament), view.cluster.node());
    // Left to one node, since the others would only lose the race.
    let nodes = present.iter().filter_map(|entrant| player(view, entrant)?.nodes(own).min());
    let is_steward = view.cluster.is_alone() || nodes.min().is_none_or(|node| node == own);
    if !is_steward || view.census().games >= view.settings.max_games {
        return Ok(None);
    }
    let free = Vec::from_iter(present.iter().copied().filter(|entrant| is_free(view, entrant)));
    let pairs = match tournament.charter.schedule {
        Schedule::RoundRobin => round_robin::pair(tournament, &free, may_meet(view)),
        Schedule::Arena(_) => {
            let pairs = arena::pair(&free, present.len() > 2, view.now.time, may_meet(view));
            pairs.take(MOST_GAMES_A_STEP).collect()
        }
    };
    let charter = &tournament.charter;
    let mut transaction = Transaction::of_amendment(Amendment::Paired(charter.id));
    let ids = view.commit.next_game_ids().zip(tournament.bouts().len() as u32..);
    for (ByMark { x, o }, (id, number)) in pairs.into_iter().zip(ids).take(MOST_GAMES_A_STEP) {
        let sitter = |entrant: &Entrant| match entrant.entry.bot() {
            Some(level) => Ok::<_, Stop>(Sitter::bot(level, 0.0)),
            None => Ok(Sitter::person(account(view, entrant.entry.player)?.seat(charter.variant))),
        };
        let sitters = ByMark { x: Some(sitter(x)?), o: Some(sitter(o)?) };
        let game = Game::open(id, charter.terms(), None, sitters, view.now);
        transaction.seated.extend(game.people());
        transaction
            .games
            .push(Game { fixture: Some(Fixture { tournament: charter.id, number }), ..game });
    }
    Ok(Some(transaction).filter(|transaction| !transaction.games.is_empty()))
}

/// Those who take part and are there, in a game or not.
fn present<'a>(view: &View, tournament: &'a Tournament) -> Vec<&'a Entrant> {
    let is_there = |entrant: &&Entrant| {
        entrant.out().is_none()
            && (entrant.entry.bot().is_some()
                || view.players.sight(entrant.entry.player).is_online())
    };
    tournament.entrants().iter().filter(is_there).collect()
}

fn is_free(view: &View, entrant: &Entrant) -> bool {
    let id = entrant.entry.player;
    let has_time =
        || account(view, id).is_ok() && has_room(view, id, 0) && !view.tournaments.keep_busy(id);
    entrant.tally.playing.is_none()
        && entrant.tally.free_from <= view.now.time
        && (entrant.entry.bot().is_some() || has_time())
}

fn may_meet(view: &View) -> impl Fn(&Entrant, &Entrant) -> bool {
    let blocks = |one: &Entrant, other: &Entrant| {
        let own = player(view, one).and_then(Player::account);
        own.is_some_and(|own| own.identity.blocks(other.entry.player))
    };
    move |one, other| !blocks(one, other) && !blocks(other, one)
}

fn player<'a>(view: &'a View, entrant: &Entrant) -> Option<&'a Player> {
    view.players.get(entrant.entry.player)
}
