//! What a run needs before it starts. What fails here fails before any screen is drawn.

use super::files;
use crate::means::Means;
use crate::model::{Action, Query, Shelf};
use crate::net::{Connection, Http, Reached, Secret, SignGuestIn, adopt};
use crate::profile::player::Me;
use crate::wire::Game;
use crate::{Address, Error, Opponent, Play, Server, Source, Start, Ticket};

pub(super) enum Launch {
    /// The run has no server.
    Alone(Action),
    /// It reads pages, for which no player needs to be made.
    Reading(Reader, Action),
    Playing(Arrival, Start),
}

pub(crate) struct Reader {
    pub http: Http,
    pub guests: Option<SignGuestIn>,
    /// What the user must know of how the server was reached.
    pub notice: Option<String>,
    /// For the links to its pages, in a run that has no socket.
    pub address: Option<Address>,
}

/// A server that has welcomed the player.
pub(crate) struct Arrival {
    pub connection: Connection,
    pub reader: Reader,
}

pub(super) async fn prepare(means: &Means, server: Server, start: Start) -> Result<Launch, Error> {
    let review = matches!(start, Start::Review(_));
    let reading = |reader, query| Launch::Reading(reader, Action::Fetch(query));
    Ok(match start {
        Start::Local(variant, starter) => {
            Launch::Alone(Action::Local(Play { variant, starter, ..Play::default() }))
        }
        Start::LocalGame(play) => Launch::Alone(Action::Local(play)),
        Start::Replay(source) | Start::Review(source) => {
            show(means, server, source, review).await?
        }
        Start::Analyse(None, spot) => Launch::Alone(Action::Analyse(spot, None)),
        Start::Analyse(Some(source), spot) => {
            let at_spot = |action| Action::Analyse(spot, Some(Box::new(action)));
            match show(means, server, source, false).await? {
                Launch::Alone(action) => Launch::Alone(at_spot(action)),
                Launch::Reading(reader, action) => Launch::Reading(reader, at_spot(action)),
                playing @ Launch::Playing(..) => playing,
            }
        }
        Start::Leaderboard(variant) => {
            reading(browse(means, server).await?, Query::Leaderboard(variant))
        }
        Start::Profile(id) => {
            let reader = browse(means, server).await?;
            let own = reader.http.token.as_ref().map(|token| token.player());
            let id = id.or(own).ok_or_else(|| Error::new("You have not played here yet."))?;
            reading(reader, Query::Player { id: id.into(), trail: Vec::new() })
        }
        Start::Watch(Some(Ticket::Invite(invite))) => {
            let arrival = arrive(means, server, &start).await?;
            let game = arrival.reader.http.invited_game(invite).await?;
            Launch::Playing(arrival, Start::Watch(Some(Ticket::Game(game.game))))
        }
        Start::Lobby
        | Start::Play(_)
        | Start::Join(_)
        | Start::Watch(_)
        | Start::People(_)
        | Start::Person(_)
        | Start::Challenge(..)
        | Start::Organise(_)
        | Start::SignIn(_) => Launch::Playing(arrive(means, server, &start).await?, start),
    })
}

async fn show(
    means: &Means,
    server: Server,
    source: Source,
    review: bool,
) -> Result<Launch, Error> {
    if let Source::Game(game) = source {
        return Ok(Launch::Reading(
            browse(means, server).await?,
            Action::Fetch(Query::Replay { game, review }),
        ));
    }
    let games = files::read(means, &source)?;
    Ok(Launch::Alone(match &games[..] {
        [Ok(record)] => Action::Show { record: Box::new(record.clone()), review },
        _ => Action::Shelve(Shelf::new(games, review)),
    }))
}

pub(crate) async fn arrive(means: &Means, server: Server, start: &Start) -> Result<Arrival, Error> {
    let (reached, me) = if let Start::SignIn(link) = start {
        let mut reached = server.meant(means)?.reach(means).await?;
        let adopted = adopt(means, &mut reached, Secret::Code(link.code.clone())).await?;
        let warning = adopted.warning.map(|warning| format!(" {warning}")).unwrap_or_default();
        reached.notice = Some(format!("You are signed in as {}.{warning}", adopted.name));
        let used = std::mem::replace(&mut reached.socket, reached.dialer.socket().await?);
        used.close().await;
        (reached, adopted.me)
    } else {
        let mut reached = server.reach(means).await?;
        let me = choose_player(means, &mut reached, start).await?;
        reached.remember(means)?;
        (reached, me)
    };
    let connection = Connection::open(reached.dialer.clone(), reached.socket, me).await?;
    let http = Http::new(reached.dialer, None);
    Ok(Arrival {
        connection,
        reader: Reader { http, guests: reached.guests, notice: reached.notice, address: None },
    })
}

/// A second window is the same player as the first, unless it is there to play the other side.
async fn choose_player(means: &Means, reached: &mut Reached, start: &Start) -> Result<Me, Error> {
    let me = Me::new(means, &reached.key);
    let Some(first) = me.occupied()? else { return me.claim() };
    let player = first.token.player();
    let http = Http::new(reached.dialer.clone(), None);
    let is_own_invite = |game: Result<Box<Game>, Error>| {
        game.is_ok_and(|game| game.is_waiting() && game.mark_of(&player.into()).is_some())
    };
    let is_other_side = match start {
        _ if means.has_engine() => true,
        _ if means.name.is_some() => false,
        Start::Organise(_) => false,
        _ if reached.is_own => true,
        Start::Play(play) => play.opponent == Opponent::Anyone,
        Start::Join(Ticket::Invite(invite)) => is_own_invite(http.invited_game(*invite).await),
        Start::Join(Ticket::Game(game)) => is_own_invite(http.game(*game).await),
        _ => false,
    };
    if !is_other_side {
        return me.share();
    }
    let name = first.name;
    let notice = match means.has_engine() {
        true => format!(
            "{name} is running already, so this is another player, with a rating of its own."
        ),
        false => format!(
            "{name} is open in another window, so you are a second player here. To be the same one, add \
             `--name {player}`."
        ),
    };
    let earlier = reached.notice.take().map(|earlier| earlier + " ").unwrap_or_default();
    reached.notice = Some(earlier + &notice);
    me.claim()
}

async fn browse(means: &Means, server: Server) -> Result<Reader, Error> {
    let reached = server.reach(means).await?;
    let me = Me::new(means, &reached.key).usual()?;
    // This computer's own server ends with the run.
    let address = reached.dialer.address().await.ok().filter(|_| !reached.is_own);
    Ok(Reader {
        http: Http::new(reached.dialer, me.token),
        guests: None,
        notice: reached.notice,
        address,
    })
}
