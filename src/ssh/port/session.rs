//! One visitor's command, from its words to its exit status.

use std::sync::Arc;

use clap::builder::{FalseyValueParser, TypedValueParser};
use noughts_client_cli::visit::{Purpose, Terminal, Visit};
use noughts_client_cli::{Error, Start, Update};
use noughts_protocol::Name;
use noughts_server::{Caller, Guests};
use russh::ChannelWriteHalf;
use russh::server::Msg;
use tokio::io::AsyncWriteExt;
use tokio::sync::{mpsc, oneshot};

use super::command;
use super::handler::Request;
use super::memory::{Keeper, MOST_TOLD};
use crate::client::args::ClientArgs;

/// The number of standard error among a channel's streams.
const ERRORS: Option<u32> = Some(1);
const GUEST: &str = "You are a guest: leave, and your games are lost. An ssh key keeps them.";

/// How the visitor has reached this machine.
pub(super) struct Way {
    /// What their links begin with.
    pub base_url: String,
    /// How a command that comes here begins.
    pub ssh: String,
}

pub(super) async fn run(request: Request, caller: Arc<Caller>, guests: &Guests, way: Way) {
    let Way { base_url, ssh } = way;
    let Request { user, key, command, size, variables, input, channel } = request;
    let farewell = Farewell { channel, has_terminal: size.is_some() };
    let is_spoken = variables.iter().any(|(name, value)| name == "NOUGHTS_SPOKEN" && is_on(value));
    let (output, errors) =
        (farewell.channel.make_writer(), farewell.channel.make_writer_ext(ERRORS));
    let mut terminal = Terminal::new(input, Box::pin(output), Box::pin(errors));
    (terminal.size, terminal.variables) = (size, variables);

    let outcome = async {
        // Every flag is named, so that a new one cannot be accepted and then lost.
        let (purpose, ClientArgs { name, plain, spoken, rows_up, ca_cert: _ }) =
            command::read(&command, &base_url)?;
        let way = caller.clone();
        let mut visit = Visit::new(terminal, base_url.parse()?, move || way.connect());
        visit.name = name.or_else(|| first_name(&user?));
        (visit.plain, visit.spoken, visit.rows_up) = (plain, spoken || is_spoken, rows_up);
        let stop = async { Error::new(caller.dismissed().await) };
        let (updates, inbox) = mpsc::channel(MOST_TOLD);
        visit.updates = Some(inbox);
        let Some(key) = key else {
            if matches!(&purpose, Purpose::Run(start) if may_play(start)) {
                updates.try_send(Update::Notice(GUEST.into()))?;
            }
            return Ok(visit.run(purpose, stop).await?);
        };

        let known = caller.recall(&key).await?;
        let owner = known.as_ref().map(|(token, _)| token.player());
        visit.memory.send_replace(known);
        let (running, ended) = oneshot::channel();
        let (caller, guests, ssh) = (caller.clone(), guests.clone(), ssh.clone());
        let keeper = Keeper { caller, guests, key, owner, ssh, updates };
        // A task of its own, so that it stores the last change even if the link drops.
        let keeping = tokio::spawn(keeper.keep(visit.memory.subscribe(), ended));
        let outcome = visit.run(purpose, stop).await;
        drop(running);
        for news in keeping.await? {
            farewell.say(ERRORS, &news).await;
        }
        anyhow::Ok(outcome?)
    };
    let status = match outcome.await.map_err(anyhow::Error::downcast::<clap::Error>) {
        Ok(()) => 0,
        Err(Ok(usage)) => {
            // ssh would take the flag for its own.
            let text = usage.to_string().replace("try '--help'", "try 'help'");
            farewell.say(ERRORS.filter(|_| usage.use_stderr()), text.trim_end()).await;
            usage.exit_code().unsigned_abs()
        }
        Err(Err(why)) => {
            let text = format!("noughts: {why:#}").replace("`noughts ", &format!("`{ssh} "));
            farewell.say(ERRORS, &text).await;
            1
        }
    };
    farewell.end(status).await;
}

fn may_play(start: &Start) -> bool {
    matches!(
        start,
        Start::Lobby | Start::Play(_) | Start::Join(_) | Start::Challenge(..) | Start::Organise(_)
    )
}

/// As the installed client reads the variable.
fn is_on(value: &str) -> bool {
    FalseyValueParser::new().parse_ref(&Default::default(), None, value.as_ref()).unwrap_or(false)
}

fn first_name(user: &str) -> Option<Name> {
    String::from_iter(user.chars().take(Name::MAX_CHARS)).parse().ok()
}

/// The last words, after the client has given the terminal back. A visitor who has gone misses them.
struct Farewell {
    channel: ChannelWriteHalf<Msg>,
    has_terminal: bool,
}

impl Farewell {
    async fn say(&self, stream: Option<u32>, text: &str) {
        let line = format!("{text}\n");
        let line = if self.has_terminal { line.replace('\n', "\r\n") } else { line };
        let stream = stream.filter(|_| !self.has_terminal);
        let _ = Box::pin(self.channel.make_writer_ext(stream)).write_all(line.as_bytes()).await;
    }

    async fn end(&self, status: u32) {
        let _ = self.channel.exit_status(status).await;
        let _ = self.channel.eof().await;
        let _ = self.channel.close().await;
    }
}
