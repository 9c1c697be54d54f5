//! Thousands of sockets that only read, on a thread of their own so that they never hold up a player.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;

use crate::client::{Client, PATIENCE, in_lanes};
use crate::tasks::Tasks;

pub(crate) struct Crowd {
    pub tasks: Tasks,
    runtime: Option<Runtime>,
}

impl Crowd {
    pub(crate) fn new() -> Result<Crowd> {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        Ok(Crowd { tasks: Tasks::default(), runtime: Some(runtime) })
    }

    /// Returns once all have arrived. Each then stays in `read`.
    pub(crate) async fn gather<A, R>(
        &mut self,
        count: usize,
        arrive: impl Fn() -> A,
        read: impl Fn(Client) -> R + Clone + Send + 'static,
    ) -> Result<()>
    where
        A: Future<Output = Result<Client>> + Send + 'static,
        R: Future<Output = Result<()>> + Send,
    {
        let runtime = self.runtime.as_ref().context("the crowd has left")?.handle();
        let arrivals = in_lanes(count, |_| {
            let (arrival, read, (report, arrived)) = (arrive(), read.clone(), oneshot::channel());
            let member = async move {
                let client = arrival.await?;
                let _ = report.send(());
                read(client).await
            };
            self.tasks.0.spawn_on(member, runtime);
            async { Ok(arrived.await?) }
        });
        let arrived = arrivals.await;
        self.tasks.check().and(arrived.map(drop))
    }

    /// Waits for something that the members bring about.
    pub(crate) async fn until(&mut self, done: impl Fn() -> bool) -> Result<()> {
        let started = Instant::now();
        while !done() {
            self.tasks.check()?;
            ensure!(started.elapsed() < PATIENCE, "the crowd still waits");
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        Ok(())
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
