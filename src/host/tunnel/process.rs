//! One run of a tunnel program: its lines of output, and ending it with all that it started.

use std::io;
use std::process::Stdio;
use std::sync::LazyLock;
use std::time::Duration;

use regex_lite::Regex;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::process::{Child, ChildStdin, Command};
use tokio::sync::mpsc;
use tokio::time::timeout;

/// A longer line is read in pieces. The one with localhost.run's address may hold a QR code too.
const MAX_LINE: u64 = 64 * 1024;
const QUEUE: usize = 64;
/// From asking the program to end until it is killed.
const GOODBYE_TIME: Duration = Duration::from_secs(1);
/// How long a program's last words may take to arrive after its exit.
const LAST_WORDS_TIME: Duration = Duration::from_millis(300);

pub(super) struct Process {
    child: Child,
    #[cfg(unix)]
    group: Option<rustix::process::Pid>,
    /// Held open, since `ssh` ends with its input.
    _input: Option<ChildStdin>,
    lines: mpsc::Receiver<String>,
    exited: bool,
}

impl Process {
    pub(super) fn spawn(program: &str, arguments: &[String]) -> io::Result<Process> {
        let mut command = Command::new(program);
        command.args(arguments).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        detach(&mut command);
        let mut child = command.spawn()?;
        let (sender, lines) = mpsc::channel(QUEUE);
        child.stdout.take().map(|output| tokio::spawn(read_lines(output, sender.clone())));
        child.stderr.take().map(|output| tokio::spawn(read_lines(output, sender)));
        Ok(Process {
            #[cfg(unix)]
            group: child.id().and_then(|id| rustix::process::Pid::from_raw(id.try_into().ok()?)),
            _input: child.stdin.take(),
            child,
            lines,
            exited: false,
        })
    }

    /// The next line, or `None` once the program has exited. Safe to cancel.
    pub(super) async fn line(&mut self) -> Option<String> {
        if !self.exited {
            tokio::select! {
                Some(line) = self.lines.recv() => return Some(line),
                _ = self.child.wait() => self.exited = true,
            }
            // What it left running would hold its port and its pipes.
            #[cfg(unix)]
            self.kill_group();
        }
        timeout(LAST_WORDS_TIME, self.lines.recv()).await.ok()?
    }

    pub(super) async fn end(&mut self) {
        #[cfg(unix)]
        if let Some(group) = self.group {
            let _ = rustix::process::kill_process_group(group, rustix::process::Signal::TERM);
            let _ = timeout(GOODBYE_TIME, self.child.wait()).await;
            self.kill_group();
        }
        let _ = timeout(GOODBYE_TIME, self.child.kill()).await;
    }

    /// Once only, since the number may then become another group's.
    #[cfg(unix)]
    fn kill_group(&mut self) {
        if let Some(group) = self.group.take() {
            let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        }
    }
}

#[cfg(unix)]
impl Drop for Process {
    fn drop(&mut self) {
        self.kill_group();
    }
}

/// In a session of its own the program cannot prompt over the game's screen, and one signal
/// reaches all that it started. On Linux it is also ended when the host is killed outright.
#[cfg(unix)]
#[allow(unsafe_code, reason = "the standard library has no safe way to start a session")]
fn detach(command: &mut Command) {
    let prepare = || {
        rustix::process::setsid()?;
        #[cfg(target_os = "linux")]
        rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::TERM))?;
        Ok(())
    };
    // SAFETY: `prepare` makes two plain system calls, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(prepare) };
}

async fn read_lines(output: impl AsyncRead + Unpin, lines: mpsc::Sender<String>) {
    let (mut output, mut bytes) = (BufReader::new(output), Vec::new());
    while let Ok(1..) = (&mut output).take(MAX_LINE).read_until(b'\n', &mut bytes).await {
        let line = plain_text(&std::mem::take(&mut bytes));
        if !line.is_empty() && lines.send(line).await.is_err() {
            return;
        }
    }
}

/// Some programs colour their address even in a pipe.
fn plain_text(bytes: &[u8]) -> String {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\x1b\[[0-?]*[ -/]*[@-~]").expect("a test compiles this constant")
    });
    let text = String::from_utf8_lossy(bytes);
    ESCAPES.replace_all(&text, "").replace(char::is_control, " ").trim().to_owned()
}

#[cfg(test)]
#[test]
fn output_loses_its_escape_codes() {
    assert_eq!(plain_text(b"at \x1b[1;32ma.example\x1b[0m\x07\xff\r\n"), "at a.example \u{fffd}");
}
