//! Listing what needs the player, for a prompt or a script.

use std::io::ErrorKind;
use std::time::Duration;

use noughts_protocol::{Offer, Player, PlayerId};

use crate::means::Means;
use crate::net::{Http, Socket, Unfinished};
use crate::profile::player::Me;
use crate::wire::{Account, Game, Message};
use crate::{Error, Options, Server, words};

/// A prompt must not hang on a server that is away.
const PATIENCE: Duration = Duration::from_secs(5);

/// Prints a line for each game in which a person waits for the player's move or answer.
/// It makes no player, and prints nothing for someone who has none.
pub async fn list_games(options: Options, server: Server) -> Result<(), Error> {
    list_games_with(options.into(), server).await
}

pub(crate) async fn list_games_with(means: Means, server: Server) -> Result<(), Error> {
    let server = server.meant(&means)?;
    let me = Me::new(&means, &server.key).usual()?;
    if me.token.is_none() {
        return Ok(());
    }
    let silent = Error::new(format!("No answer from {} in 5 s.", server.place()));
    let asked = tokio::time::timeout(PATIENCE, games_of(&means, server, &me));
    let (player, mut games) = asked.await.map_err(|_| silent)??;
    games.sort_by_key(|game| (!game.is_playing(), game.due_in_ms));
    let lines: String = games.iter().filter_map(|game| line(game, &games, player)).collect();
    match means.console.print(&lines) {
        Err(why) if why.kind() != ErrorKind::BrokenPipe => Err(Error::new(why)),
        _ => Ok(()),
    }
}

/// The player's unfinished games, and their latest finished ones, on which a proposal may stand.
async fn games_of(means: &Means, server: Server, me: &Me) -> Result<(PlayerId, Vec<Game>), Error> {
    let dialer = server.dialer(means)?;
    for key in me.keys() {
        let (player, http) = (key.player(), Http::new(dialer.clone(), Some(key.clone())));
        match http.unfinished(player).await? {
            Unfinished::Listed(unfinished) => {
                let finished = http.latest_games(player).await?;
                return Ok((player, [unfinished.games.items, finished.games.items].concat()));
            }
            Unfinished::UnknownKey => {}
            // An older server names a player's game only in its welcome, and has no proposals.
            Unfinished::NoRoute => {
                let (player, games) = welcomed_games(dialer.socket().await?, me).await?;
                return Ok((player.id, games));
            }
        }
    }
    Err(Error::new(format!("Your key is not known to {}.", server.place())))
}

/// Who the player is, and their unfinished games.
pub(super) async fn welcomed_games(
    mut socket: Socket,
    me: &Me,
) -> Result<(Player, Vec<Game>), Error> {
    let welcome = socket.hello(me.known_hellos()).await?.map_err(Error::new)?;
    let Account { player, games: mut awaited, .. } = welcome.account;
    let mut games = Vec::new();
    while !awaited.is_empty() {
        match socket.receive().await? {
            Message::Game(game) if awaited.contains(&game.game) => {
                awaited.retain(|id| *id != game.game);
                games.push(*game);
            }
            Message::Error(refusal, _) => return Err(Error::new(refusal)),
            _ => {}
        }
    }
    socket.close().await;
    Ok((player, games))
}

/// The id, what is needed, the opponent, the terms and the seconds left, parted by tabs.
fn line(game: &Game, all: &[Game], me: PlayerId) -> Option<String> {
    let (opponent, mine) = (game.person_facing(me)?, game.mark_of(&me.into()));
    let proposer = game.proposal.as_ref().map(|proposal| proposal.by);
    let offers = |mark| game.offer_by(mark).is_some_and(|what| what.is(Offer::Rematch));
    let need = match mine {
        None if game.is_waiting() => "challenge",
        Some(_) if game.is_playing() && game.actor() == mine => "move",
        Some(mark) if proposer == Some(mark.other()) || offers(mark.other()) => "rematch",
        _ => return None,
    };
    let terms = match &game.proposal {
        Some(proposal) => words::short_terms(&proposal.terms, proposal.stakes),
        None => words::short_terms(&game.terms(), game.stakes),
    };
    let clock = game.clock.zip(mine).map(|(clock, mark)| clock.left_ms(mark).into());
    let left = game.due_in_ms.or(clock).filter(|_| game.is_playing());
    let left = left.map_or("-".into(), |ms: u64| (ms / 1000).to_string());
    let opponent = opponent.label_among(all.iter().filter_map(|game| game.person_facing(me)));
    Some(format!("{}\t{need}\t{opponent}\t{terms}\t{left}\n", game.game))
}
