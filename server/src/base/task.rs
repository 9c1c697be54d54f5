//! Tasks that the server cannot do without.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;

/// `EX_SOFTWARE`.
const INTERNAL_ERROR: i32 = 70;

/// Ends the process if the task panics. All that was shown is stored, so a start is the safe way
/// on, and a server that lived on without the task would only look alive.
pub(crate) async fn vital(name: &'static str, task: impl Future<Output = ()>) {
    let Err(panic) = AssertUnwindSafe(task).catch_unwind().await else { return };
    let written = panic.downcast_ref::<String>().map(String::as_str);
    let cause = written.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
    tracing::error!(cause, "the {name} task has died, so the server exits");
    std::process::exit(INTERNAL_ERROR);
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
