//! The tables alone.

use noughts_protocol::ServerMessage;
use noughts_rules::{ByMark, Level, Mark};

use super::*;
use crate::game::Sitter;
use crate::game::testing::*;
use crate::hub::agenda::{Only, To};
use crate::hub::effect::Effect;

const GAME: GameId = GameId::from_bits(1);
const FAN: SocketId = SocketId(9);
const CALM: Surroundings = Surroundings {
    seats: ByMark { x: Whereabouts::Here, o: Whereabouts::Here },
    seeking: ByMark { x: false, o: false },
    mover_lag: Duration::ZERO,
    mover_hindered_until: Time::ZERO,
    is_attended: true,
    grace: Duration::from_secs(30),
    tenure: Tenure::Sole,
    is_steward: true,
    is_locked: false,
    store_is_down: false,
};

fn tell(tables: &mut Tables, event: Event, around: Surroundings, at_ms: u64) -> Agenda {
    let mut agenda = Agenda::at_ms(at_ms);
    tables.hear(event, &mut agenda);
    for dirty in agenda.touched() {
        let Dirty::Game(id) = dirty else { panic!("{dirty:?}") };
        tables.review(id, &around, &mut agenda);
    }
    agenda
}

fn changed(change: Change, game: Game) -> Event {
    Event::Game(GameEvent::of(change, game))
}

fn holding(game: Game) -> Tables {
    let mut tables = Tables::new(Settings::default(), false);
    tell(&mut tables, changed(Change::Started, game), CALM, 0);
    tables
}

fn review(tables: &mut Tables, around: Surroundings, at_ms: u64) -> Agenda {
    tell(tables, Event::Table(GAME, TableEvent::WatchersChanged), around, at_ms)
}

fn watch(tables: &mut Tables, player: PlayerId) -> Agenda {
    tell(
        tables,
        Event::Socket(FAN, SocketEvent::CameTo { game: GAME, spectator: Some(player) }),
        CALM,
        0,
    )
}

/// Each letter as its type, and whom it is for.
fn sent(mut agenda: Agenda) -> Vec<String> {
    let describe = |mail| {
        let Mail::Message(to, message): Mail = mail else { return "invite".to_owned() };
        let to = match to {
            To::Table(_, Only::Everyone) => "all",
            To::Table(_, Only::FeaturedAnd(_)) => "featured",
            To::Sockets(_) | To::Player(_) | To::Party(_) => "newcomer",
        };
        format!(
            "{} to {to}",
            if matches!(message, ServerMessage::Game(_)) { "game" } else { "presence" }
        )
    };
    agenda.letters().into_iter().map(describe).collect()
}

#[test]
fn a_review_sends_only_what_has_changed_to_only_those_who_lack_it() {
    let game = playing(1, friendly(None), &[]);
    let mut tables = holding(game.clone());
    assert!(sent(review(&mut tables, CALM, 0)).is_empty());
    assert_eq!(
        sent(tell(&mut tables, changed(Change::Moved, after(&game, 0)), CALM, 0)),
        ["game to all"]
    );
    assert_eq!(
        sent(watch(&mut tables, PlayerId::from_bits(3))),
        ["game to newcomer", "presence to newcomer"]
    );
    assert_eq!(sent(review(&mut tables, CALM, 1000)), ["presence to all"]);
    let away = Surroundings { seats: ByMark { o: Whereabouts::Gone, ..CALM.seats }, ..CALM };
    assert_eq!(sent(review(&mut tables, away, 1000)), ["presence to all", "game to featured"]);
}

#[test]
fn only_a_steward_with_a_working_store_watches_the_flag() {
    let started = || changed(Change::Started, playing(1, friendly(Some(10)), &[0, 1]));
    let deadline = |around| {
        tell(&mut Tables::new(Settings::default(), false), started(), around, 0).next_deadline()
    };
    assert_eq!(deadline(CALM), Some(Time::from_secs(10)));
    assert_eq!(deadline(Surroundings { is_steward: false, ..CALM }), None);
    assert_eq!(deadline(Surroundings { store_is_down: true, ..CALM }), None);
}

#[test]
fn a_game_that_is_found_in_play_is_held_like_any_other_and_a_finished_one_is_let_go() {
    let mut tables = Tables::new(Settings::default(), false);
    let game = playing(1, friendly(Some(10)), &[0, 1]);
    let found = tell(
        &mut tables,
        changed(Change::Found, game.clone()),
        Surroundings { mover_hindered_until: Time::from_secs(7), ..CALM },
        7000,
    );
    assert_eq!((found.next_deadline(), tables.unfinished()), (Some(Time::from_secs(17)), 1));
    assert!(sent(found).is_empty() && tables.invited_to(Invite::from_bits(1)) == Some(GAME));
    let left = Surroundings { seats: ByMark::from_fn(|_| Whereabouts::Gone), ..CALM };
    tell(&mut tables, changed(Change::Ended, game.abort(INSTANT)), left, 20_000);
    assert!(tables.is_empty());
}

#[test]
fn spectators_follow_a_rematch_and_stop_watching_a_game_that_they_join() {
    let ended = playing(1, friendly(None), &[]).abort(INSTANT);
    let mut tables = holding(ended.clone());
    watch(&mut tables, PlayerId::from_bits(3));
    let sitters = ByMark { x: Some(sitter(ADA)), o: Some(sitter(BOB)) };
    let [_, rematch] = ended.rematch(GameId::from_bits(2), ended.terms, sitters, INSTANT.now);
    tell(&mut tables, changed(Change::Started, rematch), CALM, 0);
    assert_eq!(
        (tables.watched_by(FAN).next(), tables.get(GAME).is_some()),
        (Some(GameId::from_bits(2)), false)
    );

    let mut tables = holding(waiting(1, friendly(None)));
    watch(&mut tables, BOB);
    tell(&mut tables, changed(Change::Started, playing(1, friendly(None), &[])), CALM, 0);
    assert_eq!(tables.watched_by(FAN).next(), None);
}

#[test]
fn the_bot_is_asked_once_a_position_unless_its_move_was_lost() {
    let game = playing(1, friendly(None), &[0]);
    let taken = game.seat(Sitter::bot(Level::Easy, 0.0), Some(Mark::O), INSTANT.now).unwrap();
    let mut tables = holding(game);
    let asks =
        |mut agenda: Agenda| agenda.take_effects().any(|effect| matches!(effect, Effect::Think(_)));
    assert!(asks(tell(&mut tables, changed(Change::BotTookOver(BOB), taken), CALM, 0)));
    assert!(!asks(review(&mut tables, CALM, 0)));
    assert!(!asks(tell(&mut tables, Event::Table(GAME, TableEvent::BotMoveLost), CALM, 0)));
    assert!(asks(review(&mut tables, CALM, 500)) && tables.bot_games() == 1);
}

#[test]
fn a_deleted_player_s_name_leaves_the_games_in_memory() {
    let mut tables = holding(playing(1, friendly(None), &[]).abort(INSTANT));
    let told = tell(&mut tables, Event::Player(BOB, PlayerEvent::Forgotten), CALM, 0);
    assert_eq!(sent(told), ["game to all"]);
    let names =
        Mark::BOTH.map(|mark| tables.get(GAME).unwrap().game().seats[mark].clone().unwrap().name);
    assert_eq!(names.map(|name| name.to_string()), ["Player 1", "Deleted player"]);
}

#[test]
fn a_turn_that_begins_while_the_last_one_s_timer_is_due_gets_its_own() {
    let game = playing(1, friendly(Some(10)), &[0, 1]);
    let mut tables = Tables::new(Settings::default(), false);
    let mut agenda = tell(&mut tables, changed(Change::Started, game.clone()), CALM, 0);
    agenda.advance(Agenda::at_ms(10_000).now());
    tables.hear(changed(Change::Moved, after(&game, 2)), &mut agenda);
    tables.review(GAME, &CALM, &mut agenda);
    while agenda.pop_due().is_some() {
        tables.review(GAME, &CALM, &mut agenda);
    }
    assert_eq!(agenda.next_deadline(), Some(Time::from_secs(20)));
}
