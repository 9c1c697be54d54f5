//! Answering the model's queries over HTTP.

use crate::Error;
use crate::model::{Answer, Query};
use crate::net::Http;

pub(super) async fn answer(http: &Http, query: &Query) -> Result<Answer, Error> {
    Ok(match query {
        Query::Replay { game, .. } | Query::Ending(game) => Answer::Game(http.game(*game).await?),
        Query::Invited(invite) => Answer::Game(http.invited_game(*invite).await?),
        Query::Leaderboard(variant) => Answer::Leaderboard(http.leaderboard(*variant).await?),
        Query::Player { id, trail } => {
            Answer::Player(http.profile(id).await?, http.history(id, trail.last()).await?)
        }
    })
}
