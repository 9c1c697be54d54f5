//! The players alone.

use noughts_protocol::Features;

use super::*;
use crate::game::Game;
use crate::game::testing::*;

const GRACE: Duration = Duration::from_secs(30);
const NODE: NodeId = NodeId(2);
const REPORT: PlayerEvent = PlayerEvent::ReportedBy { node: NODE, online: true, table: None };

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
    Event::Game(GameEvent { change, game, replaces: false })
}

fn started(number: u64) -> Event {
    changed(Change::Started, playing(number, friendly(None), &[]))
}

fn ended(number: u64) -> Event {
    changed(Change::Ended, playing(number, friendly(None), &[]).abort(INSTANT))
}

fn welcomed() -> Event {
    let (features, lag) = (Features::NONE, Duration::ZERO);
    Event::Socket(SocketId(1), SocketEvent::Welcomed { player: ADA, features, lag, game: None })
}

const CLOSED: Event = Event::Socket(SocketId(1), SocketEvent::Closed(Some(ADA)));

#[test]
fn a_player_keeps_every_unfinished_game_and_gets_up_from_finished_ones() {
    let mut players = Players::new(GRACE);
    let games =
        |players: &Players| Vec::from_iter(players.get(ADA).unwrap().games().map(GameId::bits));
    tell(&mut players, 0, [started(1), started(2), started(3), ended(3)]);
    assert_eq!(
        (games(&players), players.current_game(ADA)),
        (vec![1, 2, 3], Some(GameId::from_bits(2)))
    );
    let mut agenda = tell(&mut players, 0, [started(4)]);
    assert_eq!(
        (games(&players), players.get(ADA).unwrap().last_game()),
        (vec![1, 2, 4], Some(GameId::from_bits(3)))
    );
    assert!(agenda.touched().contains(&Dirty::Game(GameId::from_bits(3))));
}

#[test]
fn a_player_stays_in_memory_for_their_grace_or_their_games() {
    let mut players = Players::new(GRACE);
    let mut agenda = tell(&mut players, 0, [started(1), welcomed(), CLOSED]);
    players.review(ADA, &mut agenda);
    assert_eq!(agenda.next_deadline(), Some(GRACE));
    assert!(agenda.touched().contains(&Dirty::Game(GameId::from_bits(1))));
    players.review(ADA, &mut Agenda::at_ms(30_000));
    assert!(players.get(ADA).is_some());
    let mut agenda = tell(&mut players, 30_000, [ended(1)]);
    [ADA, BOB].into_iter().for_each(|id| players.review(id, &mut agenda));
    assert!(players.is_empty());
}

#[test]
fn a_player_on_two_nodes_counts_once_and_is_excused_only_if_the_last_one_dies() {
    let mut players = Players::new(GRACE);
    let node_dies = || Event::Service(ServiceEvent::NodeLeft(NODE));
    tell(&mut players, 0, [Event::Player(ADA, REPORT), welcomed(), node_dies()]);
    assert_eq!((players.online(), players.get(ADA).unwrap().is_excused()), (1, false));
    tell(&mut players, 0, [Event::Player(ADA, REPORT), CLOSED, node_dies()]);
    assert_eq!((players.online(), players.get(ADA).unwrap().is_excused()), (0, true));
}

#[test]
fn an_outage_is_added_to_a_grace_period_that_it_interrupted() {
    for (since_ms, gone_from_ms) in [(10_000, 120_000), (40_000, 30_000)] {
        let mut players = Players::new(GRACE);
        tell(&mut players, 0, [started(1), welcomed(), CLOSED]);
        let since = Time::from_millis(since_ms);
        tell(&mut players, 100_000, [Event::Service(ServiceEvent::StoreRecovered { since })]);
        assert_eq!(players.get(ADA).unwrap().gone_from(), Some(Time::from_millis(gone_from_ms)));
    }
}

#[test]
fn a_late_report_does_not_bring_a_deleted_player_back() {
    let mut players = Players::new(GRACE);
    let forgotten = Event::Player(ADA, PlayerEvent::Forgotten);
    tell(
        &mut players,
        0,
        [started(1), welcomed(), ended(1), forgotten, Event::Player(ADA, REPORT)],
    );
    assert_eq!((players.online(), players.get(ADA).unwrap().games().count()), (0, 0));
}
