//! The lobby alone.

use std::cell::Cell;
use std::cmp::Reverse;

use noughts_rules::{Level, Variant};

use super::*;
use crate::game::Needs;
use crate::game::testing::*;
use crate::hub::agenda::Mail;
use crate::hub::billing::{Billing, Spot};
use crate::store::NodeId;

const FREE: Prospects = Prospects {
    is_ours: true,
    has_lost_socket: false,
    is_locked: false,
    bot_is_busy: false,
    store_is_down: false,
    vacancy: None,
    has_any_vacancy: false,
};

fn seek(lobby: &mut Lobby, player: PlayerId, rating: i32) -> Seek {
    let (kind, bot) = ((Variant::CLASSIC, None, None), Some((Level::Easy, Time::from_secs(10))));
    let seek = Seek { player, kind, rating, since: Time::ZERO, bot, node: NodeId(1), socket: 0 };
    lobby.hear(&Event::Player(player, PlayerEvent::BeganSeeking(seek)), &mut Agenda::at_ms(0));
    lobby.review_seek(player, FREE, &mut Agenda::at_ms(0));
    seek
}

fn due(lobby: &mut Lobby, player: PlayerId, prospects: Prospects) -> Option<Time> {
    let mut agenda = Agenda::at_ms(0);
    lobby.review_seek(player, prospects, &mut agenda);
    agenda.next_deadline()
}

#[test]
fn a_seek_is_due_when_its_tolerance_reaches_a_free_seeker_or_else_the_bot_comes() {
    let mut lobby = Lobby::new(Vocabulary::COMMON, false);
    let (ada, _) = (seek(&mut lobby, ADA, 1500), seek(&mut lobby, BOB, 1950));
    assert_eq!(due(&mut lobby, ADA, FREE), Some(Time::from_secs(4)));
    assert_eq!([3, 4].map(|now| lobby.partner(&ada, Time::from_secs(now))), [None, Some(BOB)]);
    assert_eq!(due(&mut lobby, BOB, Prospects { is_locked: true, ..FREE }), None);
    assert_eq!(due(&mut lobby, ADA, FREE), Some(Time::from_secs(10)));
    assert_eq!(due(&mut lobby, ADA, Prospects { is_ours: false, ..FREE }), None);
    assert_eq!(due(&mut lobby, ADA, Prospects { has_lost_socket: true, ..FREE }), Some(Time::ZERO));
}

#[test]
fn a_seat_ends_a_seek_with_a_word_only_if_the_player_asked_for_another_game() {
    for replaces in [false, true] {
        let (mut lobby, mut agenda) = (Lobby::new(Vocabulary::COMMON, false), Agenda::at_ms(0));
        seek(&mut lobby, ADA, 1500);
        let game = waiting(1, friendly(None));
        let seated = GameEvent {
            seated: vec![ADA],
            moves_on: true,
            replaces,
            ..GameEvent::of(Change::Opened, game)
        };
        lobby.hear(&Event::Game(seated), &mut agenda);
        let word =
            Mail::Message(To::Player(ADA), ServerMessage::Cancelled { game: None, replaced: true });
        assert_eq!(agenda.letters(), Vec::from_iter(replaces.then_some(word)));
        assert!(lobby.is_empty());
    }
}

#[test]
fn a_list_looks_at_no_more_games_than_it_shows() {
    let (mut lobby, mut agenda) = (Lobby::new(Vocabulary::COMMON, false), Agenda::at_ms(0));
    for number in 0..10_000 {
        let (game, watchers) = (GameId::from_bits(number), (number % 777) as u32);
        let spot = Spot::Live {
            is_stalled: false,
            watchers: Reverse(watchers),
            against_bot: number < 1000,
        };
        let new = Some(Billing { needs: Needs::ALL[0], spot, game, watchers });
        lobby.hear(&Event::Table(game, TableEvent::BillingChanged { old: None, new }), &mut agenda);
    }
    assert_eq!(lobby.most_watched(Features::NONE), Some(GameId::from_bits(776 + 777)));

    lobby.hear(&Event::Socket(SocketId(1), SocketEvent::Subscribed(Features::NONE)), &mut agenda);
    let described = Cell::new(0);
    let describe = |game| {
        described.set(described.get() + 1);
        Some(ListedGame::new(game, Variant::CLASSIC, 0))
    };
    lobby.review_listing(0, describe, Vec::new, &mut agenda);
    let [(_, ServerMessage::Lobby(list))] = &agenda.replies()[..] else { panic!("no list") };
    assert_eq!((list.open.len(), list.live.len()), (0, 50));
    assert!(described.get() <= 50 * Needs::ALL.len(), "{described:?}");
}
