//! The players alone.

use noughts_protocol::{Features, Token};

use super::*;
use crate::account::{Account, Identity};

use crate::game::testing::*;
use crate::store::{FollowedPlayer, StoredPlayer};

const GRACE: Duration = Duration::from_secs(30);
const NODE: NodeId = NodeId(2);
const REPORT: PlayerEvent = PlayerEvent::ReportedBy { node: NODE, online: true, is_looking: true };

fn tell(players: &mut Players, at_ms: u64, events: impl IntoIterator<Item = Event>) -> Agenda {
    let mut agenda = Agenda::at_ms(at_ms);
    for event in events {
        agenda.emit(event);
        while let Some(event) = agenda.next_event() {
            players.hear(&event, &mut agenda);
        }
    }
    agenda
}

fn changed(change: Change, game: Game) -> Event {
    Event::Game(GameEvent::of(change, game))
}

fn started(number: u64) -> Event {
    changed(Change::Started, playing(number, friendly(None), &[]))
}

fn ended(number: u64) -> Event {
    changed(Change::Ended, playing(number, friendly(None), &[]).abort(INSTANT))
}

fn welcomed() -> Event {
    let (features, lag) = (Features::NONE, Duration::ZERO);
    Event::Socket(
        SocketId(1),
        SocketEvent::Welcomed { player: ADA, features, lag, games: Vec::new() },
    )
}

/// Ada as a shared store has her, in a game.
fn followed(nodes: &[NodeId], left_s: u64, cut_off_s: u64) -> Event {
    let (name, seen) = ("Ada".parse().unwrap(), Time::ZERO);
    let identity = Identity::new(&Token::new(ADA, [0; 2]), name, seen);
    let followed = FollowedPlayer {
        stored: StoredPlayer {
            account: Account { identity, standings: Vec::new() },
            last_game: None,
            games: vec![(GameId::from_bits(1), Role::Live)],
        },
        revision: 1,
        lingering: Vec::new(),
        seek: None,
        nodes: nodes.to_vec(),
        left: Time::from_secs(left_s),
        cut_off: Time::from_secs(cut_off_s),
    };
    Event::Player(ADA, PlayerEvent::Followed(Box::new(followed)))
}

const CLOSED: Event = Event::Socket(SocketId(1), SocketEvent::Closed(Some(ADA)));

#[test]
fn a_player_keeps_every_unfinished_game_and_gets_up_from_finished_ones_on_moving_on() {
    let mut players = Players::new(GRACE, None);
    let games = |players: &Players| {
        Vec::from_iter(players.get(ADA).unwrap().seats().all().map(GameId::bits))
    };
    tell(&mut players, 0, [started(1), started(2), started(3), ended(3)]);
    assert_eq!(
        (games(&players), players.current_game(ADA)),
        (vec![1, 2, 3], Some(GameId::from_bits(2)))
    );
    let fourth = GameEvent::of(Change::Started, playing(4, friendly(None), &[]));
    let mut agenda = tell(
        &mut players,
        0,
        [Event::Game(GameEvent { seated: vec![ADA], moves_on: true, ..fourth })],
    );
    assert_eq!(
        (games(&players), players.get(ADA).unwrap().last_game()),
        (vec![1, 2, 4], Some(GameId::from_bits(3)))
    );
    assert!(agenda.touched().contains(&Dirty::Game(GameId::from_bits(3))));
}

#[test]
fn a_player_stays_in_memory_for_their_grace_or_their_games() {
    let mut players = Players::new(GRACE, None);
    let mut agenda = tell(&mut players, 0, [started(1), welcomed(), CLOSED]);
    players.review(ADA, false, &mut agenda);
    assert_eq!(agenda.next_deadline(), Some(GRACE));
    assert!(agenda.touched().contains(&Dirty::Game(GameId::from_bits(1))));
    players.review(ADA, false, &mut Agenda::at_ms(30_000));
    assert!(players.get(ADA).is_some());
    let mut agenda = tell(&mut players, 30_000, [ended(1)]);
    [ADA, BOB].into_iter().for_each(|id| _ = players.review(id, false, &mut agenda));
    assert!(players.is_empty());
}

#[test]
fn a_player_on_two_nodes_counts_once_and_is_excused_only_if_the_last_one_dies() {
    let mut players = Players::new(GRACE, Some(NodeId(1)));
    tell(&mut players, 0, [followed(&[], 0, 0)]);
    let node_dies = || Event::Service(ServiceEvent::NodeLeft(NODE));
    tell(&mut players, 0, [Event::Player(ADA, REPORT), welcomed(), node_dies()]);
    assert_eq!((players.online(), players.get(ADA).unwrap().is_excused()), (1, false));
    tell(&mut players, 0, [Event::Player(ADA, REPORT), CLOSED, node_dies()]);
    assert_eq!((players.online(), players.get(ADA).unwrap().is_excused()), (0, true));
}

#[test]
fn an_absence_that_began_before_this_node_knew_of_the_player_keeps_its_time_and_its_cause() {
    let cases = [
        (&[NODE][..], 80, 90, None),
        (&[], 90, 80, Some((120, false))),
        (&[], 80, 95, Some((125, true))),
    ];
    for (nodes, left, cut_off, expected) in cases {
        let mut players = Players::new(GRACE, Some(NodeId(1)));
        tell(&mut players, 100_000, [followed(nodes, left, cut_off)]);
        let ada = players.get(ADA).unwrap();
        assert_eq!(ada.gone_from().map(|at| (at.as_secs(), ada.is_excused())), expected);
    }
}

#[test]
fn an_outage_is_added_to_a_grace_period_that_it_interrupted() {
    for (since_ms, gone_from_ms) in [(10_000, 120_000), (40_000, 30_000)] {
        let mut players = Players::new(GRACE, None);
        tell(&mut players, 0, [started(1), welcomed(), CLOSED]);
        let since = Time::from_millis(since_ms);
        tell(&mut players, 100_000, [Event::Service(ServiceEvent::StoreRecovered { since })]);
        assert_eq!(players.get(ADA).unwrap().gone_from(), Some(Time::from_millis(gone_from_ms)));
    }
}

#[test]
fn a_late_report_does_not_bring_a_deleted_player_back() {
    let mut players = Players::new(GRACE, None);
    let forgotten = Event::Player(ADA, PlayerEvent::Forgotten);
    tell(
        &mut players,
        0,
        [started(1), welcomed(), ended(1), forgotten, Event::Player(ADA, REPORT)],
    );
    assert_eq!((players.online(), players.get(ADA).unwrap().seats().all().count()), (0, 0));
}
