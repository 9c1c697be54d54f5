//! Becoming a player from another device, without losing the one who was here.

use noughts_protocol::{ClientMessage, ErrorCode, HandoverCode, Name, Token};

use super::dial::Dialer;
use super::server::Reached;
use crate::means::Means;
use crate::profile::player::Me;
use crate::wire::Account;
use crate::{Error, words};

const SPENT: &str = "That sign-in link has been used, or is too old. Ask for a new one.";

/// What proves that one is a player.
pub(crate) enum Secret {
    Key(Token),
    Code(HandoverCode),
}

pub(crate) struct Adopted {
    pub me: Me,
    pub name: Name,
    /// Says how to get back to the player who was here, if they have unfinished games.
    pub warning: Option<String>,
}

/// Uses up the socket's `hello`, and makes this the last server.
pub(crate) async fn adopt(
    means: &Means,
    reached: &mut Reached,
    secret: Secret,
) -> Result<Adopted, Error> {
    let mut me = Me::new(&Means { name: None, ..means.clone() }, &reached.key).usual()?;
    let is_code = matches!(secret, Secret::Code(_));
    let (player, hellos) = match secret {
        Secret::Key(key) => (key.player(), vec![me.hello(Some(key))]),
        Secret::Code(code) => {
            // A link is often opened twice, and the key that it gave the first time still works.
            let held = me.key_of(code.player())?.map(|key| me.hello(Some(key)));
            let (player, mut hello) = (code.player(), me.hello(None));
            if let ClientMessage::Hello { handover, .. } = &mut hello {
                *handover = Some(code);
            }
            (player, held.into_iter().chain([hello]).collect())
        }
    };
    let welcome = reached.socket.hello(hellos).await?.map_err(|refusal| match refusal.code {
        ErrorCode::BadToken if is_code => Error::new(SPENT),
        ErrorCode::BadToken if reached.is_own => Error::new(
            "This computer's server does not know that key. A key works only on the server that \
             gave it, so name that one with --server.",
        ),
        ErrorCode::BadToken => Error::new(format!(
            "{} does not know that key. A key works only on the server that gave it.",
            reached.socket.address
        )),
        _ => Error::new(refusal),
    })?;
    // A server without sign-in links passes over the code, and makes a new player.
    if welcome.token.player() != player {
        return Err(Error::new("This server's Noughts is too old for sign-in links."));
    }
    let (before, name) = (me.known_hellos(), welcome.account.player.name);
    me.adopt(name.clone(), welcome.token)?;
    reached.remember(means)?;
    // The ssh server keeps a visitor's former key, so the warning is left to it.
    let before = if means.is_visit() { Vec::new() } else { before };
    let before =
        account_of(&reached.dialer, before).await.filter(|before| before.player.id != player);
    Ok(Adopted { me, name, warning: before.and_then(warning) })
}

async fn account_of(dialer: &Dialer, hellos: Vec<ClientMessage>) -> Option<Account> {
    hellos.first()?;
    let mut socket = dialer.socket().await.ok()?;
    let welcome = socket.hello(hellos).await.ok()?.ok()?;
    socket.close().await;
    Some(welcome.account)
}

fn warning(Account { player, games, .. }: Account) -> Option<String> {
    let count = words::count(games.len() as u32, "unfinished game");
    (!games.is_empty()).then(|| {
        format!(
            "You were {} here, with {count}. That key is kept: `noughts --name {}` goes back.",
            player.name, player.id
        )
    })
}
