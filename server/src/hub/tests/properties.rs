//! No sequence of messages, sensible or not, panics the hub or breaks a promise.

use std::time::Duration;

use noughts_protocol::ServerMessage;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::promise::Judge;
use super::world::World;
use crate::hub::Settings;

const SOCKETS: usize = 4;
const TYPES: &[&str] = &[
    "hello", "lobby", "seek", "seek", "create", "create", "join", "join", "add_bot", "cancel",
    "move", "move", "move", "move", "move", "resign", "claim", "offer", "offer", "accept",
    "decline", "watch", "leave", "chat", "hint", "rename", "ping", "forget", "dance",
];

#[derive(Clone, Debug)]
enum Event {
    /// The message gets the id, invite and token that the number picks from those seen so far.
    Send(usize, Value, usize),
    Text(usize, String),
    Reconnect(usize),
    Store,
    Wait(u64),
}

fn message() -> impl Strategy<Value = Value> {
    let odd = select(vec![
        json!(-1),
        json!(1e30),
        json!(u64::MAX),
        json!(""),
        json!([]),
        json!({}),
        json!(true),
        json!("\u{1b}"),
    ]);
    let fields = [
        "ply",
        "cell",
        "seq",
        "variant",
        "clock",
        "bot",
        "bot_after_ms",
        "what",
        "name",
        "text",
        "ref",
        "mark",
    ];
    let terms = (
        select(vec!["classic", "misere", "ultimate", "4x5x4"]),
        any::<bool>(),
        select(vec![None, Some("adaptive")]),
    );
    let spoilt = proptest::option::weighted(0.15, (select(fields.to_vec()), odd));
    (select(TYPES), 0..4, 0..9, select(vec!["draw", "takeback", "rematch"]), terms, spoilt).prop_map(
        |(kind, ply, cell, what, (variant, timed, bot), spoilt)| {
            let mut message = json!({
                "type": kind, "protocol": 1, "ply": ply, "cell": cell, "what": what, "variant": variant, "bot": bot,
                "clock": timed.then(|| json!({"initial_ms": 1000})), "text": "hi", "name": what,
            });
            spoilt.into_iter().for_each(|(field, value)| message[field] = value);
            message
        },
    )
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        20 => (0..SOCKETS, message(), 0..3_usize).prop_map(|(socket, message, pick)| Event::Send(socket, message, pick)),
        1 => (0..SOCKETS, ".{0,40}").prop_map(|(socket, text)| Event::Text(socket, text)),
        1 => (0..SOCKETS).prop_map(Event::Reconnect),
        12 => Just(Event::Store),
        2 => select(vec![10, 1500, 31_000, 400_000]).prop_map(Event::Wait),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_messages_leave_the_promises_standing(nodes in 1..3_usize, events in prop::collection::vec(event(), 0..250)) {
        let mut world = World::new(0, nodes, Settings::default(), Judge::default());
        let (mut games, mut invites, mut tokens) = (Vec::new(), Vec::new(), Vec::new());
        let greet = |world: &mut World, index: usize, token: Option<&String>| {
            let socket = world.connect(index % nodes).unwrap();
            world.send(socket, &json!({"type": "hello", "protocol": 1, "token": token}).to_string());
            world.settle();
            socket
        };
        let mut sockets: Vec<_> = (0..SOCKETS).map(|index| greet(&mut world, index, None)).collect();
        for (number, event) in events.into_iter().enumerate() {
            for message in world.sockets.values_mut().flat_map(|socket| socket.inbox.drain(..)) {
                if let ServerMessage::Game(game) = &message && !games.contains(&game.game) {
                    games.insert(0, game.game);
                } else if let ServerMessage::Created { invite, .. } = message {
                    invites.insert(0, invite);
                } else if let ServerMessage::Welcome { token, .. } = message {
                    tokens.push(token.expose());
                }
            }
            match event {
                Event::Send(index, mut message, pick) => {
                    message["ref"] = message.get("ref").cloned().unwrap_or(number.into());
                    message["game"] = json!(games.get(pick / 2));
                    message["invite"] = json!(invites.get(pick));
                    world.send(sockets[index], &message.to_string());
                }
                Event::Text(index, text) => world.send(sockets[index], &text),
                Event::Reconnect(index) => {
                    world.disconnect(sockets[index]);
                    sockets[index] = greet(&mut world, index + 1, tokens.get(index / 2));
                }
                Event::Store => {
                    (0..nodes).for_each(|node| while world.step_bot(node) {});
                    world.settle();
                }
                Event::Wait(ms) => world.pass(Duration::from_millis(ms), false),
            }
        }
        world.finish();
    }
}
