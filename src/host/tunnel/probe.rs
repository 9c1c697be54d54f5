//! Whether a request through the link comes back.

use std::time::Duration;

use futures::StreamExt;
use futures::stream::{BoxStream, unfold};
use noughts_client_cli::{Address, Options};
use noughts_server::PublicUrl;
use tokio::time::sleep;

const WHILE_WORKING: Duration = Duration::from_secs(15);
const AFTER_FAILURE: Duration = Duration::from_secs(2);
/// So many in a row, since one request may be lost on any network.
const FAILURES: usize = 3;
/// Keeps the tests' made-up addresses on this machine. Only a debug build reads it.
const TRIAL_VARIABLE: &str = "NOUGHTS_TRIAL_PROBE_VIA";

/// The link works, or why it does not.
pub(super) type Reply = Result<(), String>;

/// The first reply, asked for after `delay`, and then each that differs from the last.
pub(super) fn replies(
    options: Options,
    link: PublicUrl,
    delay: Duration,
) -> BoxStream<'static, Reply> {
    let next = async |(options, link, mut pause, worked): (_, _, _, Option<bool>)| {
        let mut failures = 0;
        loop {
            sleep(pause).await;
            let reply = ask(&options, &link).await;
            let works = reply.is_ok();
            (pause, failures) =
                if works { (WHILE_WORKING, 0) } else { (AFTER_FAILURE, failures + 1) };
            if worked != Some(works) && (works || failures >= FAILURES) {
                return Some((reply, (options, link, pause, Some(works))));
            }
        }
    };
    unfold((options, link, delay, None), next).boxed()
}

async fn ask(options: &Options, link: &PublicUrl) -> Reply {
    let mut address = link.to_string().parse::<Address>().map_err(|why| why.to_string())?;
    let trial = std::env::var(TRIAL_VARIABLE).ok().filter(|_| cfg!(debug_assertions));
    if let Some(listener) = trial.and_then(|text| text.parse().ok()) {
        address = address.via(listener);
    }
    noughts_client_cli::check(options.clone(), address).await.map_err(|why| why.to_string())
}
