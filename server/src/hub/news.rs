//! From what the store says to the events that it means. Every node reads a commit in the same way.

use noughts_protocol::Status;
use noughts_rules::Mark;

use super::event::{Event, GameEvent, PlayerEvent, ServiceEvent, TableEvent};
use super::rare::Rare;
use super::tables::Whereabouts;
use super::view::View;
use crate::account::Account;
use crate::game::{Change, Game};
use crate::store::{Loaded, NodeId, Note, PlayerChange, StoredPlayer, Transaction};

pub(super) fn of(view: &View, transaction: Transaction, writer: NodeId) -> Vec<Event> {
    let Transaction { games, players, note, seated: _, replaces } = transaction;
    let mut events = Vec::with_capacity(games.len() + players.len());
    for game in games {
        let change = Change::between(view.tables.get(game.id).map(|table| table.game()), &game);
        let is_withdrawn = change == Change::Ended && game.empty_seat().is_some();
        let (id, creator) = (game.id, game.people().next().filter(|_| is_withdrawn));
        events.push(Event::Game(GameEvent { change, game, replaces }));
        let withdrew = PlayerEvent::Withdrew { game: id, replaced: replaces };
        events.extend(creator.map(|creator| Event::Player(creator, withdrew)));
    }
    events.extend(players.into_iter().map(of_player));
    events.extend(note.into_iter().flat_map(|note| of_note(view, note, writer)));
    events
}

/// What is already in memory is at least as new.
pub(super) fn loaded(view: &View, loaded: Loaded) -> Option<Event> {
    match loaded {
        Loaded::Player(stored) => Some(known(stored)),
        Loaded::Game(game) => view.tables.get(game.id).is_none().then(|| found(*game)),
    }
}

/// An unfinished game at a start, whose players each get a fresh grace period.
pub(super) fn restored(game: Game) -> impl Iterator<Item = Event> {
    let excuses = game.people().map(|person| Event::Player(person, PlayerEvent::Excused));
    excuses.chain([found(game)])
}

fn found(game: Game) -> Event {
    Event::Game(GameEvent { change: Change::Found, game, replaces: false })
}

fn known(stored: StoredPlayer) -> Event {
    Event::Player(stored.account.identity.id, PlayerEvent::Loaded(Box::new(stored)))
}

fn of_player(change: PlayerChange) -> Event {
    match change {
        PlayerChange::Enrol(identity) => {
            let account = Account { identity, standings: Vec::new() };
            known(StoredPlayer { account, last_game: None })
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
        Note::RematchOffer { game, offer } => {
            let offered = Event::Table(game.id, TableEvent::RematchOffered(offer));
            return loaded(view, Loaded::Game(game)).into_iter().chain([offered]).collect();
        }
        Note::GotUp { player, game } => Event::Player(player, PlayerEvent::GotUp(game)),
        Note::Chat { game, from, text, spectator } => {
            Event::Table(game, TableEvent::Chat { from, text, spectator })
        }
        Note::Presence { player, online, table } => {
            Event::Player(player, PlayerEvent::ReportedBy { node, online, table })
        }
        Note::Watchers { game, count } => {
            Event::Table(game, TableEvent::WatchedElsewhere { node, count })
        }
        Note::Turn { game, seq, started } => {
            let table = view.tables.get(game).filter(|table| table.game().seq == seq);
            let Some(table) = table.filter(|table| table.turn_clock().is_guessed()) else {
                return Vec::new();
            };
            Rare::TurnLearnt.reached();
            Event::Table(game, TableEvent::TurnLearnt { started, mover: table.game().mover() })
        }
        Note::NodeUp => Event::Service(ServiceEvent::NodeJoined),
        Note::NodeDown(dead) if dead == view.cluster.node() => return own_obituary(view),
        Note::NodeDown(dead) => return obituary(view, dead),
    };
    vec![event]
}

fn obituary(view: &View, dead: NodeId) -> Vec<Event> {
    tracing::info!(node = dead.0, "a node has gone");
    let was_there = |game: &Game| match view.mover(game) {
        Some(mover) => mover.nodes(view.cluster.node()).any(|node| node == dead),
        None => view.steward(game) == dead,
    };
    restarts(view, was_there).chain([Event::Service(ServiceEvent::NodeLeft(dead))]).collect()
}

/// Gives the time back that the other nodes have promised to this one's players. Those who are
/// away may have left while it was out of touch.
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
    }
    events.push(Event::Service(ServiceEvent::Rejoined));
    events
}

fn restarts(view: &View, is_hit: impl Fn(&Game) -> bool) -> impl Iterator<Item = Event> {
    let games = view.tables.in_order().map(|table| table.game());
    let hit = games.filter(move |game| game.status() == Status::Playing && is_hit(game));
    hit.map(|game| Event::Table(game.id, TableEvent::TurnRestarted))
}
