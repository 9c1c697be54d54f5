//! From what the store says to the events that it means. Every node reads a commit in the same way.

use noughts_protocol::{Feature, PlayerId, Status};
use noughts_rules::Mark;

use super::agenda::Party;
use super::billing::Billing;
use super::effect::SocketId;
use super::event::{
    Debt, Event, GameEvent, PlayerEvent, ServiceEvent, TableEvent, TournamentEvent,
};
use super::rare::Rare;
use super::tables::{Whereabouts, listed};
use super::view::View;
use crate::account::Account;
use crate::game::{Change, Game};
use crate::store::{
    Filing, FollowedGame, Key, Listed, Loaded, NodeId, Note, PlayerChange, StoredPlayer,
    Transaction,
};
use crate::tournament::{Amendment, Part, Tournament};

pub(super) fn of(view: &View, transaction: Transaction, writer: NodeId) -> Vec<Event> {
    let moves_on = transaction.games.last().is_some_and(|game| transaction.moves_on_to(game));
    let Transaction { games, players, note, filing, amendment, seated, replaces, .. } = transaction;
    let is_ours = writer == view.cluster.node();
    let mut events = Vec::with_capacity(games.len() + players.len());
    if let Some(made) = amendment {
        let (id, followers) = (made.tournament(), new_followers(view, &made, is_ours));
        let told = [TournamentEvent::Amended(made)].into_iter().chain(followers);
        events.extend(told.map(|event| Event::Tournament(id, event)));
    }
    for game in games {
        let held = view.tables.get(game.id).map(|table| table.game());
        // It was on its way when this node let the game go, and changes nothing for its players.
        if held.is_none() && game.seq > 1 && seated.is_empty() && !game.has_just_ended() {
            Rare::NewsOfReleasedGame.reached();
            continue;
        }
        let change = Change::between(held, &game);
        let withdrawn = (change == Change::Ended && game.empty_seat().is_some()).then(|| {
            let declined = game.challenge.as_ref().is_some_and(|challenge| challenge.declined);
            Event::Table(
                game.id,
                TableEvent::Withdrawn { party: Party::of(&game), declined, replaced: replaces },
            )
        });
        // Whoever was challenged stays just long enough to be told.
        let got_up = game
            .challenged()
            .filter(|_| withdrawn.is_some())
            .map(|player| Event::Player(player, PlayerEvent::GotUp(game.id)));
        let seated = seated.clone();
        events.push(Event::Game(GameEvent { change, game, seated, moves_on, replaces, is_ours }));
        events.extend(withdrawn.into_iter().chain(got_up));
    }
    events.extend(players.into_iter().map(of_player));
    if let Some(Filing::Said(said)) = filing.map(|filing| *filing) {
        events.push(Event::Table(said.line.game, TableEvent::Said(Box::new(said))));
    }
    events.extend(note.into_iter().flat_map(|note| of_note(view, note, writer)));
    events
}

/// A tournament that becomes a player's own is followed by all their windows, so that each can list it.
fn new_followers(view: &View, amendment: &Amendment, is_ours: bool) -> Vec<TournamentEvent> {
    let (player, charter) = match amendment {
        Amendment::Opened(charter) => (charter.organiser, charter),
        Amendment::Entry(id, entry)
            if entry.part == Part::In
                && let Some(venue) = view.tournaments.get(*id) =>
        {
            (entry.player, &venue.tournament().charter)
        }
        Amendment::Charter(_) | Amendment::Entry(..) | Amendment::Paired(_) => return Vec::new(),
    };
    let sockets = view.players.sockets(player);
    // The socket that asked follows as part of its request.
    let has_asked_alone = is_ours && sockets.len() == 1;
    if has_asked_alone || view.tournaments.open_for(player).any(|own| own == charter.id) {
        return Vec::new();
    }
    let can_follow = |&socket: &SocketId| {
        let features = view.sessions.features(socket);
        features.has(Feature::Games)
            && view.settings.vocabulary.of(features).knows_rules(charter.variant, charter.opening)
    };
    let followers = sockets.iter().copied().filter(can_follow);
    followers.map(|socket| TournamentEvent::FollowedBy { socket, player }).collect()
}

/// What is already in memory is at least as new, unless a shared store has yet to be followed for it.
pub(super) fn loaded(view: &View, loaded: Loaded) -> Vec<Event> {
    match loaded {
        Loaded::Player(stored) => vec![known(*stored)],
        Loaded::Game(game) => {
            Vec::from_iter(view.tables.get(game.id).is_none().then(|| found(*game)))
        }
        Loaded::Tournament(tournament, _) => {
            Vec::from_iter(view.venue(tournament.charter.id).is_none().then(|| held(*tournament)))
        }
        Loaded::FollowedGame(followed) => {
            let FollowedGame { game, aside, watchers, .. } = *followed;
            let id = game.id;
            if view.following.knows(Key::Game(id)) {
                return Vec::new();
            }
            vec![found(game), Event::Table(id, TableEvent::Followed { aside, watchers })]
        }
        Loaded::FollowedPlayer(followed) => {
            let id = followed.stored.account.identity.id;
            if view.following.knows(Key::Player(id)) {
                return Vec::new();
            }
            let seek = followed.seek.map_or(PlayerEvent::StoppedSeeking, PlayerEvent::BeganSeeking);
            vec![Event::Player(id, PlayerEvent::Followed(followed)), Event::Player(id, seek)]
        }
    }
}

pub(super) fn listing(view: &View, games: Vec<Listed>) -> Event {
    let entry = |Listed { game, watchers }| {
        let is_stalled = Game::stalls_at(&game) <= view.now.time;
        Some((
            Billing::of(&game, watchers, is_stalled, &view.settings.vocabulary)?,
            listed(&game, watchers),
        ))
    };
    let games = games.into_iter().filter_map(entry).collect();
    Event::Service(ServiceEvent::Listed { games, online: view.online() })
}

/// An unfinished game at a start, whose players each get a fresh grace period.
pub(super) fn restored(game: Game) -> impl Iterator<Item = Event> {
    let excuses = game.people().map(|person| Event::Player(person, PlayerEvent::Excused));
    excuses.chain([found(game)])
}

pub(super) fn held(tournament: Tournament) -> Event {
    Event::Tournament(tournament.charter.id, TournamentEvent::Found(Box::new(tournament)))
}

fn found(game: Game) -> Event {
    Event::Game(GameEvent::of(Change::Found, game))
}

fn known(stored: StoredPlayer) -> Event {
    Event::Player(stored.account.identity.id, PlayerEvent::Loaded(Box::new(stored)))
}

fn of_player(change: PlayerChange) -> Event {
    match change {
        PlayerChange::Enrol(identity) => {
            let account = Account { identity, standings: Vec::new() };
            known(StoredPlayer { account, last_game: None, games: Vec::new() })
        }
        PlayerChange::Update(identity) => {
            Event::Player(identity.id, PlayerEvent::Updated(identity))
        }
        PlayerChange::Rate(id, standing) => Event::Player(id, PlayerEvent::Rated(standing)),
        PlayerChange::Forget(id) => Event::Player(id, PlayerEvent::Forgotten),
    }
}

fn of_note(view: &View, note: Note, node: NodeId) -> Vec<Event> {
    let event = match note {
        Note::Seek { player, seek } => Event::Player(
            player,
            seek.map_or(PlayerEvent::StoppedSeeking, PlayerEvent::BeganSeeking),
        ),
        Note::RematchOffer { game, offer } => Event::Table(game, TableEvent::RematchOffered(offer)),
        Note::GotUp { player, game } => Event::Player(player, PlayerEvent::GotUp(game)),
        Note::Chat { game, from, text } => Event::Table(game, TableEvent::Chat { from, text }),
        Note::Presence { player, online, is_looking, excused } => {
            let excuse = excused.then_some(Event::Player(player, PlayerEvent::Excused));
            let report =
                Event::Player(player, PlayerEvent::ReportedBy { node, online, is_looking });
            return [report].into_iter().chain(excuse).collect();
        }
        Note::Watchers { game, count } => {
            Event::Table(game, TableEvent::WatchedElsewhere { node, count })
        }
        Note::Turn { game, started } => Event::Table(game, TableEvent::TurnPostponed(started)),
        Note::Listed { game, listed } => Event::Table(game, TableEvent::Listed(listed)),
        Note::NodeUp => return own_seekers(view).map(Debt::Seek).map(untold).collect(),
    };
    vec![event]
}

pub(super) fn obituary(view: &View, dead: NodeId) -> Vec<Event> {
    if dead == view.cluster.node() {
        return own_obituary(view);
    }
    tracing::info!(node = dead.0, "a node has gone");
    let was_there = |game: &Game| {
        view.mover(game)
            .is_some_and(|mover| mover.nodes(view.cluster.node()).any(|node| node == dead))
    };
    restarts(view, was_there).chain([Event::Service(ServiceEvent::NodeLeft(dead))]).collect()
}

/// Gives the time back that the other nodes have promised to this one's players. Those who are
/// away may have left while it was out of touch. The others have dropped all that it told them.
fn own_obituary(view: &View) -> Vec<Event> {
    Rare::TakenForDead.reached();
    tracing::warn!("the other nodes took this one for dead; joining them again");
    let is_here = |game: &Game| view.mover(game).is_none_or(|mover| !mover.sockets().is_empty());
    let mut events = Vec::from_iter(restarts(view, is_here));
    for table in view.tables.in_order() {
        let seats = view.surroundings(table).seats;
        let away =
            Mark::BOTH.into_iter().filter(|&mark| matches!(seats[mark], Whereabouts::Away { .. }));
        let away = away.filter_map(|mark| table.game().person(mark));
        events.extend(away.map(|person| Event::Player(person, PlayerEvent::Excused)));
        let is_watched = table.audience().sockets().len() > 0;
        events.extend(is_watched.then(|| untold(Debt::Watchers(table.game().id))));
    }
    events.extend(view.players.connected_here().map(Debt::Presence).map(untold));
    events.extend(own_seekers(view).map(|seeker| Event::Player(seeker, PlayerEvent::SeekDropped)));
    events
}

fn own_seekers(view: &View) -> impl Iterator<Item = PlayerId> {
    view.lobby.seekers_at(view.cluster.node()).into_iter()
}

fn untold(debt: Debt) -> Event {
    Event::Service(ServiceEvent::Untold(debt))
}

fn restarts(view: &View, is_hit: impl Fn(&Game) -> bool) -> impl Iterator<Item = Event> {
    let games = view.tables.in_order().map(|table| table.game());
    let hit = games.filter(move |game| game.status() == Status::Playing && is_hit(game));
    hit.map(|game| Event::Table(game.id, TableEvent::TurnRestarted))
}
