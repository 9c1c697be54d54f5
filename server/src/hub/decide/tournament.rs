//! What organisers, entrants and onlookers ask of a tournament.

use std::time::Duration;

use noughts_protocol::{
    ClientMessage, ErrorCode, Format, PlayerId, Refusal, TimeControl, Title, TournamentId,
};
use noughts_rules::{Level, Opening, Variant};
use rand::RngExt;

use super::access::{Asker, Luck, account, require_unlocked, venue};
use super::seating::require_known_terms;
use crate::account::name;
use crate::base::refusal::not_allowed;
use crate::base::time::{DAY, MINUTE};
use crate::hub::event::{Event, TournamentEvent};
use crate::hub::job::{Decided, Decision, Stop};
use crate::hub::view::View;
use crate::store::{Key, Transaction};
use crate::tournament::{
    Amendment, Charter, Entry, Part, Phase, Schedule, Tournament, round_robin,
};

const USUAL_ARENA: Duration = MINUTE.saturating_mul(20);
const LONGEST_WAIT_TO_BEGIN: Duration = DAY.saturating_mul(14);
const MOST_OPEN: usize = 2000;
const MOST_OPEN_A_PLAYER: usize = 10;

/// What an `organise` asks for.
pub(super) struct Plan {
    pub name: Title,
    pub format: Format,
    pub variant: Variant,
    pub opening: Option<Opening>,
    pub clock: TimeControl,
    pub minutes: Option<f64>,
    pub private: bool,
    pub rated: bool,
}

pub(super) fn organise(view: &View, asker: Asker, plan: Plan, luck: Luck) -> Decided {
    let Plan { name, format, variant, opening, clock, minutes, private, rated } = plan;
    if name::is_blank(name.as_str()) {
        let sentence = "A tournament's name needs at least one character that shows.";
        return Err(Refusal::new(ErrorCode::BadName, sentence).into());
    }
    asker.require_games()?;
    require_known_terms(view, asker, (variant, opening), None)?;
    let organiser = account(view, asker.player)?.identity.id;
    require_room(view, organiser)?;
    if view.tournaments.open() >= MOST_OPEN {
        let sentence = "The server has 2,000 open tournaments, which is the most. Try again later.";
        return Err(Refusal::new(ErrorCode::Unavailable, sentence).into());
    }
    let length = minutes.map(|minutes| Duration::from_millis((minutes * 60_000.0).round() as u64));
    let schedule = match format == Format::Arena {
        true => Schedule::Arena(length.unwrap_or(USUAL_ARENA)),
        false => Schedule::RoundRobin,
    };
    let (id, touched) = (TournamentId::from_bits(luck.rng().random()), view.now.time);
    let (phase, until) = (Phase::Waiting, touched + LONGEST_WAIT_TO_BEGIN);
    let charter = Charter {
        id,
        name,
        schedule,
        variant,
        opening,
        clock,
        private,
        rated,
        organiser,
        phase,
        until,
        touched,
    };
    Ok(and_follow(amend_for(organiser, Amendment::Opened(charter)), id))
}

pub(super) fn enter(view: &View, asker: Asker, id: TournamentId, bot: Option<Level>) -> Decided {
    let tournament = current(view, asker, id)?;
    let Some(level) = bot else {
        let own = &account(view, asker.player)?.identity;
        let Some(entry) = tournament.admit(own.id, own.name.clone(), own.program)? else {
            return follow(view, asker, id, true);
        };
        if view.tournaments.open_for(own.id).all(|other| other != id) {
            require_room(view, own.id)?;
        }
        return Ok(and_follow(amend_for(own.id, Amendment::Entry(id, entry)), id));
    };
    require_organiser(tournament, asker, "Only the organiser can enter a bot.")?;
    if level == Level::Adaptive {
        let sentence = "The adaptive bot follows one player's results. Enter a fixed level.";
        return Err(not_allowed(sentence).into());
    }
    match tournament.admit(PlayerId::bot(level), name::of_bot(level), false)? {
        Some(entry) => Ok(and_follow(amend(Amendment::Entry(id, entry)), id)),
        None => follow(view, asker, id, true),
    }
}

pub(super) fn withdraw(
    view: &View,
    asker: Asker,
    id: TournamentId,
    player: Option<PlayerId>,
) -> Decided {
    let (tournament, player) = (current(view, asker, id)?, player.unwrap_or(asker.player));
    let is_own = player == asker.player;
    if !is_own {
        require_organiser(tournament, asker, "Only the organiser can remove someone else.")?;
    }
    let stranger = || match is_own {
        true => not_allowed("You have not entered this tournament."),
        false => {
            Refusal::new(ErrorCode::NoSuchPlayer, "That player has not entered this tournament.")
        }
    };
    let entry = &tournament.entrant(player).ok_or_else(stranger)?.entry;
    let part = if is_own || entry.bot().is_some() { Part::Withdrawn } else { Part::Removed };
    if [part, Part::Removed].contains(&entry.part) {
        return Ok(Decision::NOTHING);
    }
    tournament.charter.require_open()?;
    Ok(amend(Amendment::Entry(id, Entry { part, ..entry.clone() })))
}

pub(super) fn begin(view: &View, asker: Asker, id: TournamentId) -> Decided {
    let (tournament, now) = (current(view, asker, id)?, view.now.time);
    require_organiser(tournament, asker, "Only the organiser can begin the tournament.")?;
    tournament.charter.require_open()?;
    if tournament.charter.phase == Phase::Playing {
        return Ok(Decision::NOTHING);
    }
    if tournament.field().count() < 2 {
        return Err(
            not_allowed("A tournament needs two entrants to begin. One can be a bot.").into()
        );
    }
    let length = match tournament.charter.schedule {
        Schedule::Arena(length) => length,
        Schedule::RoundRobin => round_robin::longest(tournament) + DAY,
    };
    Ok(amend(Amendment::Charter(tournament.charter.running(now + length, now))))
}

pub(super) fn finish(view: &View, asker: Asker, id: TournamentId) -> Decided {
    let tournament = current(view, asker, id)?;
    require_organiser(tournament, asker, "Only the organiser can finish the tournament.")?;
    let charter = &tournament.charter;
    let plays_on = charter.phase == Phase::Closed && tournament.games_in_play().len() > 0;
    if !charter.is_open() && !plays_on {
        return Ok(Decision::NOTHING);
    }
    Ok(amend(Amendment::Charter(charter.ended_as(Phase::CutShort, view.now.time))))
}

pub(super) fn follow(view: &View, asker: Asker, id: TournamentId, on: bool) -> Decided {
    let Asker { socket, player, .. } = asker;
    if !on {
        return Ok(Decision::tell(Event::Tournament(id, TournamentEvent::LeftBy(socket))));
    }
    shown(view, asker, id)?;
    Ok(Decision::tell(Event::Tournament(id, TournamentEvent::FollowedBy { socket, player })))
}

fn shown<'a>(view: &'a View, asker: Asker, id: TournamentId) -> Result<&'a Tournament, Stop> {
    let tournament = venue(view, id)?.tournament();
    asker.require_games()?;
    require_known_terms(
        view,
        asker,
        (tournament.charter.variant, tournament.charter.opening),
        None,
    )?;
    Ok(tournament)
}

/// As `shown`, once no commit is about to change it.
fn current<'a>(view: &'a View, asker: Asker, id: TournamentId) -> Result<&'a Tournament, Stop> {
    require_unlocked(view, Key::Tournament(id))?;
    shown(view, asker, id)
}

fn require_organiser(
    tournament: &Tournament,
    asker: Asker,
    sentence: &'static str,
) -> Result<(), Refusal> {
    if tournament.charter.organiser == asker.player { Ok(()) } else { Err(not_allowed(sentence)) }
}

fn require_room(view: &View, player: PlayerId) -> Result<(), Refusal> {
    let sentence = "You organise or take part in 10 open tournaments, which is the most.";
    let has_room = view.tournaments.open_for(player).count() < MOST_OPEN_A_PLAYER;
    if has_room { Ok(()) } else { Err(not_allowed(sentence)) }
}

fn amend(amendment: Amendment) -> Decision {
    Decision::store(Transaction::of_amendment(amendment))
}

/// As `amend`, unless the player has changed or been deleted meanwhile.
fn amend_for(player: PlayerId, amendment: Amendment) -> Decision {
    Decision::store(Transaction { seated: vec![player], ..Transaction::of_amendment(amendment) })
}

fn and_follow(decision: Decision, tournament: TournamentId) -> Decision {
    decision.and_then(ClientMessage::follow(tournament, true))
}
