//! Telling a connection why it is refused, before any HTTP is read from it.

use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::failure::Failure;
use super::wire;

const TURN_AWAY_TIME: Duration = Duration::from_secs(1);

pub(super) async fn turn_away(mut stream: TcpStream, failure: Failure) {
    let _ = tokio::time::timeout(TURN_AWAY_TIME, async {
        // Some clients take an answer that comes before their request for garbage.
        stream.peek(&mut [0]).await?;
        stream.write_all(failure.into_raw_response().as_bytes()).await?;
        wire::hang_up(&mut stream).await
    })
    .await;
}
