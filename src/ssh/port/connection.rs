//! One connection: its deadlines, and noticing that its link has dropped.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use noughts_server::Caller;
use russh::server::{Handle, start_stream};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use super::handler::Handler;
use super::metered::Metered;
use super::{Shared, session};

pub(super) const VERSION: &str = "SSH-2.0-noughts";
/// For the client's first line, which no person has a hand in.
const GREETING_TIME: Duration = Duration::from_secs(10);
/// For all else before the command. A person may be asked about the host key, and for a passphrase.
const HANDSHAKE_TIME: Duration = Duration::from_secs(60);
const PROBE_EVERY: Duration = Duration::from_secs(10);
/// Probes go out on ticks this far apart, so that many visitors share one wake-up.
const PROBE_TICK_MS: u32 = 250;
const ANSWER_TIME: Duration = Duration::from_secs(15);
/// For the client to take the last output and close. A stopping server cuts it short.
const CLOSING_TIME: Duration = Duration::from_secs(10);
const TURN_AWAY_TIME: Duration = Duration::from_secs(1);

pub(super) async fn serve(stream: TcpStream, caller: Caller, shared: Arc<Shared>) {
    if let Err(error) = converse(stream, Arc::new(caller), &shared).await {
        tracing::debug!(%error, "an ssh connection failed");
    }
}

async fn converse(stream: TcpStream, caller: Arc<Caller>, shared: &Shared) -> anyhow::Result<()> {
    stream.set_nodelay(true)?;
    let way = shared.way(stream.local_addr()?);
    let (reader, writer) = stream.into_split();
    let stream = tokio::io::join(Metered::new(reader), writer);
    let (handler, started, closed) = Handler::new();
    let greeting = Box::pin(start_stream(shared.protocol.clone(), stream, handler));
    let (handle, protocol) = timeout(GREETING_TIME, greeting).await??;
    let visit = async {
        let request = tokio::select! {
            request = timeout(HANDSHAKE_TIME, started) => request??,
            refusal = caller.dismissed() => return Err(refusal.into()),
        };
        tokio::select! {
            () = Box::pin(session::run(request, caller.clone(), &shared.guests, way)) => {}
            () = fallen_silent(&handle) => anyhow::bail!("the visitor no longer answers"),
            _ = closed => {}
        }
        sleep(CLOSING_TIME).await;
        Ok(())
    };
    tokio::select! {
        ended = Box::pin(protocol) => Ok(ended?),
        ended = visit => ended,
    }
}

/// Every client answers a session that the server opens, most with a refusal (RFC 4254, 6.1).
async fn fallen_silent(handle: &Handle) {
    loop {
        let now_ms = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_millis();
        sleep(PROBE_EVERY - Duration::from_millis((now_ms % PROBE_TICK_MS).into())).await;
        let probe = async { handle.channel_open_session().await.ok()?.close().await.ok() };
        if timeout(ANSWER_TIME, probe).await.is_err() {
            return;
        }
    }
}

/// Says why in a plain SSH_MSG_DISCONNECT (RFC 4253, 11.1), which costs no handshake.
pub(super) async fn turn_away(mut stream: TcpStream, why: &str) {
    const DISCONNECT_BY_APPLICATION: [u8; 5] = [1, 0, 0, 0, 11];
    let length = |bytes: usize| (bytes as u32).to_be_bytes();
    let message = [&DISCONNECT_BY_APPLICATION, &length(why.len())[..], why.as_bytes(), &length(0)];
    let message = message.concat();
    let padding = vec![0; 16 - (message.len() + 5) % 8];
    let size = length(1 + message.len() + padding.len());
    let all =
        [VERSION.as_bytes(), b"\r\n", &size, &[padding.len() as u8], &message, &padding].concat();
    let _ = timeout(TURN_AWAY_TIME, async {
        stream.write_all(&all).await?;
        // Closing with unread input would be a reset, which can destroy the message.
        tokio::io::copy(&mut stream.take(16 * 1024), &mut tokio::io::sink()).await
    })
    .await;
}
