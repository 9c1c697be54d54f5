//! The sessions alone.

use noughts_protocol::{ErrorCode, GameId, Ref};

use super::session::MOST_QUEUED_REQUESTS;
use super::*;
use crate::base::refusal::store_unavailable;
use crate::game::testing::ADA;

const SOCKET: SocketId = SocketId(1);
const GAME: GameId = GameId::from_bits(0);
const MOVE: &str = r#"{"type":"move","game":"000000000000","ply":0,"cell":0}"#;
const DONE: Sequel = Sequel::Answer(Ok(()));

fn ms(ms: u64) -> Time {
    Time::from_millis(ms)
}

fn opened() -> Sessions {
    let mut sessions = Sessions::new(Arc::default());
    sessions.open(SOCKET, "http://test".into());
    sessions
}

fn ping(sessions: &mut Sessions, reference: usize, at_ms: u64) -> Queued {
    let request = Request::parse(&format!(r#"{{"type":"ping","ref":{reference}}}"#));
    sessions.enqueue(SOCKET, request, ms(at_ms), 0)
}

#[test]
fn requests_are_answered_in_order_and_outlive_their_socket() {
    let (mut sessions, mut agenda) = (opened(), Agenda::at_ms(0));
    assert_eq!([0, 1].map(|number| ping(&mut sessions, number, 0).is_first), [true, false]);
    sessions.close(SOCKET, &mut agenda);
    assert!(sessions.conclude(SOCKET, DONE, &mut agenda) && agenda.events().is_empty());
    assert!(!sessions.conclude(SOCKET, DONE, &mut agenda) && sessions.is_empty());
    let answers =
        [0, 1].map(|number| (SOCKET, ServerMessage::Ok { reference: Ref::Number(number) }));
    assert_eq!(agenda.replies(), answers);
    assert!(matches!(agenda.events()[..], [Event::Socket(SOCKET, SocketEvent::Closed(None))]));
}

#[test]
fn what_is_read_right_after_a_pause_counts_from_its_start() {
    let (mut sessions, mut agenda) = (opened(), Agenda::at_ms(900));
    let room =
        Vec::from_iter((0..MOST_QUEUED_REQUESTS).map(|n| ping(&mut sessions, n, 100).has_room));
    assert_eq!(room.iter().position(|has_room| !has_room), Some(MOST_QUEUED_REQUESTS - 1));
    while sessions.conclude(SOCKET, DONE, &mut agenda) {}
    assert!(matches!(agenda.take_effects().last(), Some(Effect::Resume(SOCKET))));
    for (read_at, counts_from) in [(910, 100), (2000, 2000)] {
        sessions.enqueue(SOCKET, Request::parse(MOVE), ms(read_at), 0);
        assert_eq!(
            sessions.get(SOCKET).unwrap().waiting_move(GAME, ms(3000)),
            Some(ms(counts_from))
        );
        sessions.conclude(SOCKET, DONE, &mut agenda);
    }
    assert_eq!(sessions.get(SOCKET).unwrap().waiting_move(GAME, ms(3000)), None);
}

#[test]
fn only_the_server_s_own_trouble_leaves_a_welcome_owed() {
    for (refusal, is_owed) in
        [(Refusal::new(ErrorCode::BadToken, ""), false), (store_unavailable(), true)]
    {
        let mut sessions = opened();
        ping(&mut sessions, 0, 0);
        sessions.conclude(SOCKET, Sequel::Answer(Err(refusal)), &mut Agenda::at_ms(0));
        assert_eq!(sessions.get(SOCKET).unwrap().is_owed_welcome(), is_owed);
    }
}

#[test]
fn a_dismissed_socket_is_closed_after_the_answer_in_hand_and_gets_no_more() {
    let (mut sessions, mut agenda) = (opened(), Agenda::at_ms(0));
    (0..2).for_each(|number| _ = ping(&mut sessions, number, 0));
    sessions.hear(&Event::Socket(SOCKET, SocketEvent::Dismissed(ADA)), &mut agenda);
    assert!(!sessions.conclude(SOCKET, DONE, &mut agenda));
    let effects = Vec::from_iter(agenda.take_effects());
    assert!(matches!(
        effects[..],
        [Effect::Send(..), Effect::Send(..), Effect::Close(SOCKET, 1000, _)]
    ));
}
