//! A server with its limits on, where a well-behaved pair plays while a test crosses one.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use serde_json::json;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::relay::Relay;
use crate::sample;
use crate::support::{Table, TestServer, eventually};

/// The debug build starts at about a third of this.
const MEMORY_CAP_KIB: u64 = 96 * 1024;

pub(crate) struct Scene {
    pub server: TestServer,
    /// Leads to the server as another address than the pair's, if the server trusts proxies.
    pub door: SocketAddr,
    stop: oneshot::Sender<()>,
    pair: JoinHandle<()>,
}

impl Scene {
    pub(crate) async fn with(flags: &[&str]) -> Scene {
        Scene::without_proxy(&[flags, &["--trusted-proxy", "127.0.0.1"]].concat()).await
    }

    /// With the limits by address of a single person.
    pub(crate) async fn tight() -> Scene {
        Scene::with(&["--people-per-address", "1"]).await
    }

    pub(crate) async fn without_proxy(flags: &[&str]) -> Scene {
        let server = TestServer::exactly(flags, &[]);
        let door = Relay::forwarding_for("192.0.2.1").to(server.addr).await;
        let table = Table::open(&server, json!({ "variant": "gomoku" })).await;
        let (stop, stopped) = oneshot::channel();
        Scene { server, door, stop, pair: tokio::spawn(play_on(table, stopped)) }
    }

    /// Checks that the server counted these limits, kept its memory, and never troubled the pair.
    pub(crate) async fn crossed(self, limits: &[&str]) {
        for limit in limits {
            let name = format!("noughts_limited_total{{limit=\"{limit}\"}}");
            let counted = async || {
                (sample(self.server.get("/metrics").await.text(), &name) > 0.0).then_some(())
            };
            eventually(&name, counted).await;
        }
        self.stop.send(()).ok();
        self.pair.await.expect("the pair plays on");
        if cfg!(target_os = "linux") {
            let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.pid()));
            let status = status.unwrap();
            let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
            let peak: u64 = peak.unwrap().parse().unwrap();
            assert!(peak < MEMORY_CAP_KIB, "the server grew to {peak} KiB");
        }
    }
}

/// Moves until stopped, and then once more on each side. Any refusal or lost socket panics.
async fn play_on(mut table: Table, mut stopped: oneshot::Receiver<()>) {
    // Pairs of cells, shifted in each row, never make five in a line.
    let of_x = |cell: &i64| (cell % 15 / 2 + cell / 15) % 2 == 0;
    let (x_cells, o_cells): (Vec<i64>, Vec<i64>) = (0..225).partition(of_x);
    let (start, mut last_round) = (Instant::now(), false);
    for (x, o) in x_cells.into_iter().zip(o_cells) {
        table.play(&[x, o]).await;
        if last_round {
            return assert_eq!(table.state["status"], "playing");
        }
        // Ever slower, so that the board outlasts any test.
        let pause = Duration::from_millis(25) + start.elapsed() / 10;
        last_round = tokio::time::timeout(pause, &mut stopped).await.is_ok();
    }
    panic!("the board is full");
}
