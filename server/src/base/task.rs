//! Starting tasks and threads.
//!
//! tokio and std compile their whole machinery again for each type that is spawned. So work is boxed
//! here first, unless it is on the way of a move.

use std::io;
use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

/// `EX_SOFTWARE`.
const INTERNAL_ERROR: i32 = 70;

type Work = Box<dyn FnOnce() + Send>;

/// Ends the process if the task panics. All that was shown is stored, so a start is the safe way
/// on, and a server that lived on without the task would only look alive.
pub(crate) async fn vital(name: &'static str, task: impl Future<Output = ()>) {
    let Err(panic) = AssertUnwindSafe(task).catch_unwind().await else { return };
    let written = panic.downcast_ref::<String>().map(String::as_str);
    let cause = written.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
    tracing::error!(cause, "the {name} task has died, so the server exits");
    std::process::exit(INTERNAL_ERROR);
}

/// As [`vital`], with the same type for every task.
pub(crate) fn boxed_vital(
    name: &'static str,
    task: impl Future<Output = ()> + Send + 'static,
) -> BoxFuture<'static, ()> {
    vital(name, task.boxed()).boxed()
}

/// Starts a task that nobody waits for.
pub(crate) fn detach(task: impl Future<Output = ()> + Send + 'static) {
    detach_on(&Handle::current(), task);
}

pub(crate) fn detach_on(runtime: &Handle, task: impl Future<Output = ()> + Send + 'static) {
    runtime.spawn(task.boxed());
}

/// Does work that blocks on a thread that carries no move. Gives `None` if it panics.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (answer, answered) = oneshot::channel();
    let work: Work = Box::new(move || drop(answer.send(work())));
    tokio::task::spawn_blocking(work);
    answered.await.ok()
}

pub(crate) fn spawn_thread(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let work: Work = Box::new(work);
    std::thread::Builder::new().name(name.into()).spawn(work).map(drop)
}

/// Lets the calling thread give way to people's moves.
pub(crate) fn give_way() {
    // Only on Linux is niceness a thread's own.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[tokio::test]
    async fn a_task_that_dies_takes_the_process_with_it() {
        const DOOMED: &str = "NOUGHTS_TEST_DOOMED";
        vital("finishing", async {}).await;
        if std::env::var_os(DOOMED).is_some() {
            return vital("doomed", async { panic!("a planted fault") }).await;
        }
        let mut this_test = Command::new(std::env::current_exe().unwrap());
        this_test.args(["a_task_that_dies", "--nocapture"]).env(DOOMED, "1");
        let output = this_test.output().unwrap();
        assert_eq!(output.status.code(), Some(INTERNAL_ERROR));
        assert!(String::from_utf8_lossy(&output.stderr).contains("a planted fault"));
    }
}
