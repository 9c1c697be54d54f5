//! Carrying a player to another device, and deleting one.

use std::io::{self, BufRead, IsTerminal, Read, Write, stderr, stdin, stdout};

use noughts_protocol::ClientMessage;

use crate::profile::player::Me;
use crate::wire::Message;
use crate::{Error, Options, Server};

const MAX_ANSWER: u64 = 1024;

/// What to do with one's player on a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Identity {
    /// Prints the key that makes another device this player.
    Export,
    /// Reads such a key from standard input.
    Import,
    /// Deletes the player, after asking unless `confirmed`.
    Delete { confirmed: bool },
}

/// Carries out one identity command on standard input and output.
pub async fn manage(options: Options, server: Server, task: Identity) -> Result<(), Error> {
    // Asked before connecting, as the server does not wait for a person to type.
    let typed = match task {
        Identity::Import => ask("Paste the key from your other device: ")?,
        Identity::Delete { confirmed: false } => {
            ask("Delete your player, with its ratings and history, for good? Type yes: ")?
        }
        _ => String::new(),
    };
    if task == (Identity::Delete { confirmed: false }) && !typed.eq_ignore_ascii_case("yes") {
        return Err(Error::new("Nothing was deleted."));
    }
    let saved = Me::new(&options, &server.key).usual()?.token;
    let mut reached = match (server.reach(&options).await, saved) {
        // A server that has moved, as one behind a tunnel does, knows the key at its new address.
        (Err(why), Some(token)) if task == Identity::Export => {
            let _ = writeln!(stderr(), "{why} This is the key saved for it; keep it secret.");
            return writeln!(stdout(), "{}", token.expose()).map_err(Error::new);
        }
        (reached, _) => reached?,
    };
    // The fallback would be another player than the one meant.
    if reached.notice.is_some() {
        return Err(Error::new("The last server is down. Name the one you mean with --server."));
    }
    let address = reached.socket.address.clone();
    let mut me = Me::new(&options, &reached.key);
    if task == Identity::Import {
        me.token =
            Some(typed.trim_matches(['"', '\'', '`', '\u{feff}']).parse().map_err(Error::new)?);
    } else {
        me = me.usual()?;
    }
    if me.token.is_none() {
        return Err(Error::new(format!("You have no such player on {address} yet.")));
    }
    let welcome = reached.socket.hello(&me).await?.map_err(Error::new)?;
    let name = welcome.player.name;
    let done = match task {
        Identity::Export => {
            let _ = writeln!(
                stderr(),
                "Whoever has this key is {name} on {address}, so keep it secret. Paste it into \
                 `noughts identity import` on your other device, or into the web page."
            );
            welcome.token.expose()
        }
        Identity::Import => {
            me.remember(name.clone(), welcome.token)?;
            reached.remember(&options)?;
            format!("You are now {name} on {address}.")
        }
        Identity::Delete { .. } => {
            reached.socket.send(None, &ClientMessage::Forget.into()).await?;
            loop {
                match reached.socket.receive().await? {
                    Message::Forgotten => break me.forget()?,
                    Message::Error(refusal, _) => return Err(Error::new(refusal)),
                    _ => {}
                }
            }
            format!("{name} is deleted from {address}.")
        }
    };
    writeln!(stdout(), "{done}").map_err(Error::new)
}

fn ask(question: &str) -> Result<String, Error> {
    let read = || {
        if stdin().is_terminal() {
            write!(stderr(), "{question}")?;
        }
        let mut answer = String::new();
        stdin().lock().take(MAX_ANSWER).read_line(&mut answer)?;
        io::Result::Ok(answer.trim().to_owned())
    };
    read().map_err(|why| Error::new(format!("Cannot read the answer: {why}.")))
}
