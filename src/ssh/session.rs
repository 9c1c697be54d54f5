//! One visitor's command, from its words to its exit status.

use std::sync::Arc;

use noughts_client_cli::Error;
use noughts_client_cli::visit::{Terminal, Visit};
use noughts_protocol::Name;
use noughts_server::{Caller, Guests};
use russh::ChannelWriteHalf;
use russh::server::Msg;
use tokio::io::AsyncWriteExt;
use tokio::sync::oneshot;

use super::command;
use super::handler::Request;
use super::memory::{self, Fate};

/// The number of standard error among a channel's streams.
const ERRORS: Option<u32> = Some(1);

pub(super) async fn run(request: Request, caller: Arc<Caller>, guests: &Guests, base_url: String) {
    let Request { user, key, command, size, variables, input, channel } = request;
    let farewell = Farewell { channel, has_terminal: size.is_some() };
    let is_spoken = variables.iter().any(|(name, value)| name == "NOUGHTS_SPOKEN" && is_on(value));
    let (output, errors) =
        (farewell.channel.make_writer(), farewell.channel.make_writer_ext(ERRORS));
    let mut terminal = Terminal::new(input, Box::pin(output), Box::pin(errors));
    (terminal.size, terminal.variables) = (size, variables);

    let outcome = async {
        let (errand, flags) = command::read(&command, &base_url)?;
        let way = caller.clone();
        let mut visit = Visit::new(terminal, base_url.parse()?, move || way.connect());
        visit.name = flags.name.or_else(|| first_name(&user?));
        (visit.plain, visit.spoken) = (flags.plain, flags.spoken || is_spoken);
        let stop = async { Error::new(caller.dismissed().await) };
        let Some(key) = key else { return Ok(visit.run(errand, stop).await?) };

        let known = caller.recall(&key).await?;
        let owner = known.as_ref().map(|(token, _)| token.player());
        visit.memory.send_replace(known);
        let (running, ended) = oneshot::channel();
        // A task of its own, so that it stores the last change even if the link drops.
        let keeping = memory::keep(caller.clone(), key, owner, visit.memory.subscribe(), ended);
        let keeping = tokio::spawn(keeping);
        let outcome = visit.run(errand, stop).await;
        drop(running);
        farewell.tell_of(keeping.await?, guests).await;
        anyhow::Ok(outcome?)
    };
    let status = match outcome.await.map_err(anyhow::Error::downcast::<clap::Error>) {
        Ok(()) => 0,
        Err(Ok(usage)) => {
            farewell.say(ERRORS.filter(|_| usage.use_stderr()), usage.to_string().trim_end()).await;
            usage.exit_code().unsigned_abs()
        }
        Err(Err(why)) => {
            farewell.say(ERRORS, &format!("noughts: {why:#}")).await;
            1
        }
    };
    farewell.end(status).await;
}

fn is_on(value: &str) -> bool {
    !["", "0", "n", "no", "f", "false", "off"].contains(&value.to_lowercase().as_str())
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
    async fn tell_of(&self, fate: Fate, guests: &Guests) {
        if let Some(why) = fate.trouble {
            self.say(ERRORS, &format!("Your ssh key could not be kept for this player. {why}"))
                .await;
        }
        // The key may have been all that led to its former player.
        if let Some(former) = fate.left
            && let Ok(code) = guests.sign_in_code(former).await
        {
            let code = code.expose();
            let way_back = format!(
                "Your ssh key has a new player. For 7 days, `join {code}` goes back to the former one."
            );
            self.say(ERRORS, &way_back).await;
        }
    }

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
