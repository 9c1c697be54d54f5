//! Answering the model's queries: over HTTP, or from the server that this program runs.

use crate::Error;
use crate::model::{Answer, Query};
use crate::net::{Http, SignGuestIn};

pub(super) async fn answer(
    http: &Http,
    guests: Option<SignGuestIn>,
    query: &Query,
) -> Result<Answer, Error> {
    Ok(match query {
        Query::Replay { game, .. } | Query::Ending(game) => Answer::Game(http.game(*game).await?),
        Query::Invited(invite) => Answer::Game(http.invited_game(*invite).await?),
        Query::Leaderboard(variant) => Answer::Leaderboard(http.leaderboard(*variant).await?),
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
