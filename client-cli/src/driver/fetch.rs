//! Answering the model's queries: over HTTP, or from the server that this program runs.

use crate::model::{Answer, Query};
use crate::net::{Http, SignGuestIn};
use crate::wire::Leaderboard;
use crate::{Error, Ticket};

/// The most rematches that are passed in one search for the latest.
const MAX_REMATCHES: usize = 32;
/// These hold all the games of the longest arena.
const MAX_PAGES: usize = 41;

pub(super) async fn answer(
    http: &Http,
    guests: Option<SignGuestIn>,
    query: &Query,
) -> Result<Answer, Error> {
    Ok(match query {
        Query::Replay { game, .. } | Query::Ending(game) | Query::Seat(Ticket::Game(game)) => {
            Answer::Game(http.game(*game).await?)
        }
        Query::Invited(invite) | Query::Seat(Ticket::Invite(invite)) => {
            Answer::Game(http.invited_game(*invite).await?)
        }
        Query::Seat(Ticket::Tournament(_) | Ticket::Wall(_)) => {
            return Err(Error::new("That link is not to one game."));
        }
        Query::Results(id, _) => {
            let (mut games, mut next) = (Vec::new(), Some(0));
            for _ in 0..MAX_PAGES {
                let Some(from) = next else { break };
                let (page, after) = http.tournament_games(*id, from).await?;
                games.extend(page);
                next = after;
            }
            // The standings come second, so that they name the players of every game.
            Answer::Results(Box::new(http.tournament(*id).await?), games)
        }
        Query::Csv(id, _) => Answer::File(http.standings_csv(*id).await?),
        Query::Latest(game) => {
            let mut game = http.game(*game).await?;
            for _ in 0..MAX_REMATCHES {
                let Some(next) = game.next else { break };
                game = http.game(next).await?;
            }
            Answer::Game(game)
        }
        Query::Leaderboard(variant) => {
            let top = http.leaderboard(*variant).await?;
            // The list does without, if there is no player or the server has lost them.
            let own = async { http.profile(&http.token.as_ref()?.player().into()).await.ok() };
            Answer::Leaderboard(Leaderboard { reader: own.await, ..top })
        }
        Query::Missed(me) => Answer::History(http.latest_games(*me).await?),
        Query::Versus(other) => Answer::Versus(http.versus(*other).await?),
        Query::Guest(guest) => {
            let code = guests.ok_or_else(|| Error::new("This server signs no guests in."))?;
            Answer::Code(code(*guest).await?)
        }
        Query::Player { id, trail } => {
            let (profile, history) =
                (http.profile(id).await?, http.history(id, trail.last()).await?);
            // An older server keeps no records, and the page does without.
            let versus = async { http.versus(id.known()?).await.ok() }.await;
            Answer::Player(profile, history, versus)
        }
    })
}
