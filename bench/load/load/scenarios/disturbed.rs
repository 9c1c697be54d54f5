//! Moves at a fixed pace, first alone and then while the server has other work.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::{GAMES, MOVES_A_SECOND, P99, put_latency};
use crate::client::Client;
use crate::crowd::Crowd;
use crate::options::Options;
use crate::report::Report;
use crate::rig::{Contender, Rig};
use crate::state::State;

const BOTS: usize = 50;
const SUBSCRIBERS: usize = 5000;
/// As many as the lobby lists.
const OPEN_GAMES: usize = 50;
const ALONE: &str = "alone";

async fn alone(options: &Options, report: &mut Report) -> Result<Rig> {
    let mut rig = Rig::start(options, Contender::Noughts).await?;
    let pace = Some(options.scaled(MOVES_A_SECOND));
    put_latency(report, ALONE, &rig.run(options, options.scaled(GAMES), pace).await?.play);
    Ok(rig)
}

pub(super) async fn bots(options: &Options, report: &mut Report) -> Result<()> {
    const WITH: &str = "with bots";
    let (mut rig, mut crowd) = (alone(options, report).await?, Crowd::new()?);
    let (server, bot_moves) = (rig.address(), Arc::new(AtomicUsize::new(0)));
    let counter = bot_moves.clone();
    let play = move |client| keep_the_bot_thinking(client, counter.clone());
    crowd.gather(options.scaled(BOTS), || Client::hello(server, None), play).await?;
    crowd.until(|| bot_moves.load(Relaxed) >= options.scaled(BOTS)).await.context("no bots")?;
    bot_moves.store(0, Relaxed);
    let window = rig.measure(options.time).await?;
    crowd.tasks.check()?;
    put_latency(report, WITH, &window.play);
    report.put("Bot moves a second", WITH, bot_moves.load(Relaxed) as f64 / window.seconds);
    report.put("Cores that the bots used", WITH, window.usage.bots_us / 1e6 / window.seconds);
    report.ratio(P99, WITH, ALONE, 3.0);
    Ok(())
}

/// Answers each of the bot's moves at once, somewhere near the middle.
async fn keep_the_bot_thinking(mut client: Client, bot_moves: Arc<AtomicUsize>) -> Result<()> {
    let create = json!({"type": "create", "variant": "gomoku", "bot": "master", "private": true});
    client.send(create.to_string()).await?;
    loop {
        let text = client.next("game").await?;
        let State { game, board, moves, turn, .. } = State::parse(&text)?;
        let stones = board.bytes().filter(|&cell| cell != b'.').count();
        ensure!(stones == moves.len(), "the board and the moves disagree: {text}");
        bot_moves.fetch_add(usize::from(stones > 0 && stones.is_multiple_of(2)), Relaxed);
        let request = match turn {
            Some("o") => continue,
            Some(_) => {
                let mut from_the_middle =
                    (0..board.len()).map(|at| (at + board.len() / 2) % board.len());
                let cell = from_the_middle.find(|&at| board.as_bytes()[at] == b'.');
                json!({"type": "move", "game": game, "ply": stones, "cell": cell.context("full")?})
            }
            None => create.clone(),
        };
        client.send(request.to_string()).await?;
    }
}

#[derive(Default)]
struct Lists {
    count: AtomicUsize,
    bytes: AtomicUsize,
}

/// The rematches of the games in play change the list hundreds of times a second.
pub(super) async fn lobby(options: &Options, report: &mut Report) -> Result<()> {
    const WITH: &str = "with subscribers";
    let (mut rig, mut crowd) = (alone(options, report).await?, Crowd::new()?);
    let (server, lists) = (rig.address(), Arc::new(Lists::default()));
    let (open, subscribers) = (options.scaled(OPEN_GAMES), options.scaled(SUBSCRIBERS));
    let wait = async |mut client: Client| client.idle().await;
    crowd.gather(open, || answered(server, "create", "game"), wait).await?;
    let counter = lists.clone();
    let read = move |client| read_lists(client, open, counter.clone());
    crowd.gather(subscribers, || answered(server, "lobby", "lobby"), read).await?;
    lists.count.store(0, Relaxed);
    crowd.until(|| lists.count.load(Relaxed) >= subscribers).await.context("no lists")?;
    lists.count.store(0, Relaxed);
    let window = rig.measure(options.time).await?;
    crowd.tasks.check()?;
    put_latency(report, WITH, &window.play);
    let a_second = lists.count.load(Relaxed) as f64 / window.seconds;
    report.put("Seconds between a subscriber's lists", WITH, subscribers as f64 / a_second);
    report.put("A list, KB", WITH, lists.bytes.load(Relaxed) as f64 / 1000.0);
    report.ratio(P99, WITH, ALONE, 3.0);
    Ok(())
}

async fn answered(server: SocketAddr, request: &str, answer: &str) -> Result<Client> {
    let mut client = Client::saying(server, json!({"type": request})).await?;
    client.next(answer).await?;
    Ok(client)
}

async fn read_lists(mut client: Client, open_games: usize, lists: Arc<Lists>) -> Result<()> {
    #[derive(Deserialize)]
    struct Lobby {
        open: Vec<IgnoredAny>,
    }
    loop {
        let text = client.next("lobby").await?;
        let listed = serde_json::from_str::<Lobby>(&text)?.open.len();
        ensure!(listed == open_games, "{listed} open games are listed, of {open_games}");
        lists.count.fetch_add(1, Relaxed);
        lists.bytes.store(text.len(), Relaxed);
    }
}
