//! The ways in which the system asks the client to end.

/// Waits for an interrupt, a request to terminate, or the loss of the terminal.
#[cfg(unix)]
pub(crate) async fn asked_to_stop() {
    use std::io::{IsTerminal, stdin};

    use futures::FutureExt;
    use futures::future::select_all;
    use tokio::signal::unix::{SignalKind, signal};

    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate(), SignalKind::quit()];
    let mut ways = Vec::new();
    // Without a terminal a hang-up keeps its usual meaning, so that `nohup` works.
    if stdin().is_terminal() {
        kinds.push(SignalKind::hangup());
        ways.push(hung_up().boxed());
    }
    for mut signal in kinds.into_iter().filter_map(|kind| signal(kind).ok()) {
        ways.push(async move { signal.recv().await.unwrap_or_default() }.boxed());
    }
    ways.push(std::future::pending().boxed());
    select_all(ways).await;
}

/// A process outside the terminal's session gets no signal when that terminal closes.
#[cfg(unix)]
async fn hung_up() {
    use rustix::event::{PollFd, PollFlags, poll};

    let (tell, told) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || {
        let input = std::io::stdin();
        // Asking for no events still reports a hang-up, and never a key.
        let mut watched = [PollFd::new(&input, PollFlags::empty())];
        let polled = rustix::io::retry_on_intr(|| poll(&mut watched, None));
        polled.is_ok() && watched[0].revents().contains(PollFlags::HUP) && tell.send(()).is_ok()
    });
    if told.await.is_err() {
        std::future::pending().await
    }
}

#[cfg(not(unix))]
pub(crate) async fn asked_to_stop() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
