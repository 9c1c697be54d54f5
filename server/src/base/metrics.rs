//! What the server counts, for `/metrics`.

use noughts_protocol::ErrorCode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

pub(crate) struct Metrics {
    registry: Registry,
    pub games: Gauge,
    pub players: Gauge,
    moves: Counter,
    pub panics: Counter,
    move_seconds: Histogram,
    pub commit_seconds: Histogram,
    pub queue_wait_seconds: Histogram,
    pub hub_busy_seconds: Counter<f64>,
    refusals: Family<[(&'static str, String); 1], Counter>,
    connections: Gauge,
    sockets: Gauge,
    limited: Family<[(&'static str, &'static str); 1], Counter>,
    http_responses: Family<[(&'static str, u16); 1], Counter>,
    pushes: Family<[(&'static str, &'static str); 1], Counter>,
    pub push_retries: Counter,
    pub pushes_waiting: Gauge,
}

impl Default for Metrics {
    fn default() -> Metrics {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let latency = || Histogram::new(exponential_buckets(0.000_25, 2.0, 15));
        let mut registry = Registry::with_prefix("noughts");
        let all = &mut registry;
        Metrics {
            games: add(all, "games", "Unfinished games, on all nodes", Gauge::default()),
            players: add(all, "players", "Players with a socket, on all nodes", Gauge::default()),
            moves: add(all, "moves", "Moves stored", Counter::default()),
            panics: add(all, "panics", "Panics that were contained", Counter::default()),
            move_seconds: add(
                all,
                "move_seconds",
                "From a move's arrival until it is shown",
                latency(),
            ),
            commit_seconds: add(all, "commit_seconds", "One group commit", latency()),
            queue_wait_seconds: add(
                all,
                "queue_wait_seconds",
                "A commit's oldest change waiting for its turn",
                latency(),
            ),
            hub_busy_seconds: add(
                all,
                "hub_busy_seconds",
                "Time in the part that no further core can share",
                Counter::default(),
            ),
            refusals: add(all, "refusals", "Refused messages", Family::default()),
            connections: add(all, "connections", "Open connections of any kind", Gauge::default()),
            sockets: add(all, "sockets", "WebSockets that have said hello", Gauge::default()),
            limited: add(all, "limited", "Times that a limit was crossed", Family::default()),
            http_responses: add(all, "http_responses", "HTTP responses", Family::default()),
            pushes: add(all, "pushes", "Web Push messages, by how they ended", Family::default()),
            push_retries: add(all, "push_retries", "Posts to be tried again", Counter::default()),
            pushes_waiting: add(
                all,
                "pushes_waiting",
                "Web Push messages on their way",
                Gauge::default(),
            ),
            registry,
        }
    }
}

impl Metrics {
    /// `took` is from its arrival until it is shown.
    pub(crate) fn count_move(&self, took: std::time::Duration) {
        self.moves.inc();
        self.move_seconds.observe(took.as_secs_f64());
    }

    pub(crate) fn count_refusal(&self, code: ErrorCode) {
        if let Ok(serde_json::Value::String(code)) = serde_json::to_value(code) {
            self.refusals.get_or_create(&[("code", code)]).inc();
        }
    }

    pub(crate) fn limited(&self, limit: &'static str) {
        self.limited.get_or_create(&[("limit", limit)]).inc();
    }

    pub(crate) fn answered(&self, status: u16) {
        self.http_responses.get_or_create(&[("status", status)]).inc();
    }

    pub(crate) fn count_push(&self, outcome: &'static str) {
        self.pushes.get_or_create(&[("outcome", outcome)]).inc();
    }

    pub(crate) fn count_open(&self, connections: usize, sockets: usize) {
        self.connections.set(connections as i64);
        self.sockets.set(sockets as i64);
    }

    /// Everything, as OpenMetrics text.
    pub(crate) fn encode(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any write");
        text
    }
}
