//! Carrying a player to another device, and deleting one.

use noughts_protocol::{ClientMessage, ErrorCode, Token};

use super::games::welcomed_games;
use crate::means::Means;
use crate::model::SignInLink;
use crate::net::{Reached, Secret, Socket, adopt};
use crate::profile::player::Me;
use crate::views::qr;
use crate::wire::{Account, Message};
use crate::{Error, Options, Server, SignIn};

const NO_KEY: &str = "That is neither a sign-in link nor a key, which has 36 letters and digits.";

/// What to do with one's player on a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Identity {
    /// Prints the key that makes another device this player.
    Export,
    /// Reads such a key, or a sign-in link, from standard input.
    Import,
    /// Deletes the player, after asking unless `confirmed`.
    Delete { confirmed: bool },
    /// Prints a link that signs the player in on another device, once.
    Link,
}

/// Carries out one identity command on standard input and output.
pub async fn manage(options: Options, server: Server, task: Identity) -> Result<(), Error> {
    manage_with(options.into(), server, task).await
}

pub(crate) async fn manage_with(means: Means, server: Server, task: Identity) -> Result<(), Error> {
    // The fallback would be another player than the one meant.
    let server = server.meant(&means)?;
    let done = match task {
        Identity::Export => export(&means, server).await?,
        Identity::Import => import(&means, server).await?,
        Identity::Delete { confirmed } => delete(&means, server, confirmed).await?,
        Identity::Link => link(&means, server).await?,
    };
    means.console.print(&(done + "\n")).map_err(Error::new)
}

async fn export(means: &Means, server: Server) -> Result<String, Error> {
    if means.is_visit() {
        return Err(Error::new(
            "Over ssh there is no key to export. `identity link` signs in another device.",
        ));
    }
    let mut me = saved_player(means, &server)?;
    let mut reached = match (server.reach(means).await, &me.token) {
        // A server that has moved, as one behind a tunnel does, knows the key at its new address.
        (Err(why), Some(token)) => {
            advise(means, &format!("{why} This is the key saved for it; keep it secret."));
            return Ok(token.expose());
        }
        (reached, _) => reached?,
    };
    let (account, token) = sign_in(&mut reached, &mut me).await?;
    advise(
        means,
        &format!(
            "Whoever has this key is {} on {}, so keep it secret. Paste it into \
         `noughts identity import` on your other device, or into the web page.",
            account.player.name, reached.socket.address
        ),
    );
    Ok(token.expose())
}

async fn import(means: &Means, server: Server) -> Result<String, Error> {
    // Asked before connecting, as the server does not wait for a person to type.
    let typed =
        ask(means, &format!("Paste a sign-in link, or a key for {}: ", server.place())).await?;
    let (server, secret) = match SignIn::find(&typed)? {
        Some(link) => (Server::at(link.address), Secret::Code(link.code)),
        None => {
            let key = typed.trim_matches(['"', '\'', '`', '\u{feff}']).parse();
            (server, Secret::Key(key.map_err(|_| Error::new(NO_KEY))?))
        }
    };
    let mut reached = server.reach(means).await?;
    let adopted = adopt(means, &mut reached, secret).await?;
    adopted.warning.iter().for_each(|warning| advise(means, warning));
    Ok(format!("You are now {} on {}.", adopted.name, reached.socket.address))
}

async fn delete(means: &Means, server: Server, confirmed: bool) -> Result<String, Error> {
    let mut me = saved_player(means, &server)?;
    let (player, games) = welcomed_games(server.clone().reach(means).await?.socket, &me).await?;
    let opponents = games.iter().filter(|game| game.is_playing()).filter_map(|game| {
        Some(format!("{} (game {})", game.person_facing(player.id)?.label(), game.game))
    });
    if let Some(opponents) = opponents.reduce(|all, next| format!("{all}, {next}")) {
        return Err(Error::new(format!(
            "You are playing {opponents}. Finish or resign first. Nothing was deleted."
        )));
    }
    // Asked between two connections, as the server does not wait for a person to type.
    let question = format!(
        "Delete {} from {}, with all ratings and history, for good? Type yes: ",
        player.name,
        server.place()
    );
    if !confirmed && !ask(means, &question).await?.eq_ignore_ascii_case("yes") {
        return Err(Error::new("Nothing was deleted."));
    }
    let mut reached = server.reach(means).await?;
    let (account, _) = sign_in(&mut reached, &mut me).await?;
    let is_done = |message| matches!(message, Message::Forgotten).then_some(());
    if let Err(why) = request(&mut reached.socket, ClientMessage::Forget, is_done).await {
        // The link may have broken after the server did it, and then the key no longer works.
        let unknown =
            |_| Error::new(format!("{why} It is not known whether your player was deleted."));
        let mut socket = reached.dialer.socket().await.map_err(unknown)?;
        match socket.hello(vec![me.hello(me.token.clone())]).await.map_err(unknown)? {
            Err(refusal) if refusal.code == ErrorCode::BadToken => {}
            Ok(_) | Err(_) => return Err(why),
        }
    }
    me.forget()?;
    Ok(format!("{} is deleted from {}.", account.player.name, reached.socket.address))
}

async fn link(means: &Means, server: Server) -> Result<String, Error> {
    let mut me = saved_player(means, &server)?;
    let mut reached = server.reach(means).await?;
    let (account, _) = sign_in(&mut reached, &mut me).await?;
    if !account.several {
        return Err(Error::new(
            "This server's Noughts is too old for sign-in links. Use `noughts identity export`.",
        ));
    }
    let url = |message| if let Message::Handover { url, .. } = message { Some(url) } else { None };
    let url = request(&mut reached.socket, ClientMessage::Handover, url).await?;
    let link = SignInLink::own(url, account.ssh.as_deref());
    link.advice.iter().for_each(|advice| advise(means, advice));
    Ok([link.url.clone()]
        .into_iter()
        .chain(
            qr::for_terminal(&link.url)
                .into_iter()
                .filter(|_| !means.spoken && means.console.draws_codes()),
        )
        .collect::<Vec<_>>()
        .join("\n"))
}

fn saved_player(means: &Means, server: &Server) -> Result<Me, Error> {
    let me = Me::new(means, &server.key).usual()?;
    if me.token.is_none() {
        let named = means.name.as_ref().map(|name| format!(" called {name}")).unwrap_or_default();
        return Err(Error::new(format!("You have no player{named} on {} yet.", server.place())));
    }
    Ok(me)
}

/// Says hello with the first of the player's keys that works, and never makes a player.
async fn sign_in(reached: &mut Reached, me: &mut Me) -> Result<(Account, Token), Error> {
    let welcome = reached.socket.hello(me.known_hellos()).await?.map_err(Error::new)?;
    me.token = Some(welcome.token.clone());
    Ok((welcome.account, welcome.token))
}

/// Sends a request, and waits for the message that is its `answer`, or for a refusal.
async fn request<T>(
    socket: &mut Socket,
    request: ClientMessage,
    answer: impl Fn(Message) -> Option<T>,
) -> Result<T, Error> {
    socket.send(None, &request.into()).await?;
    loop {
        let message = socket.receive().await?;
        if let Message::Error(refusal, _) = message {
            return Err(Error::new(refusal));
        }
        if let Some(answer) = answer(message) {
            return Ok(answer);
        }
    }
}

fn advise(means: &Means, text: &str) {
    let _ = means.console.remark(&format!("{text}\n"));
}

async fn ask(means: &Means, question: &str) -> Result<String, Error> {
    let console = &means.console;
    // A visitor without a terminal may be a person who left out `ssh -t`.
    if console.is_typed() || means.is_visit() {
        console.remark(question).map_err(Error::new)?;
        console.drain().await.map_err(Error::new)?;
    }
    Ok(console.lines().recv().await.unwrap_or_default())
}
