//! An engine's process, and the lines that pass to and from it.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::Error;

const GOODBYE_TIME: Duration = Duration::from_millis(500);
/// Only this much of a line is kept.
const MAX_LINE: usize = 4096;
/// Only so much of the end of its standard error is kept.
const MAX_LAST_WORDS: usize = 300;

pub(super) struct Process {
    /// The program's file name, without its ending.
    pub name: String,
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// What has come of the next line.
    line: Vec<u8>,
    /// Gives the last line of its standard error. Absent once that has been reported.
    last_words: Option<JoinHandle<String>>,
}

impl Process {
    pub(super) fn start(command: &str) -> Result<Process, Error> {
        let failed = |why: &dyn std::fmt::Display| {
            Error::new(format!("Cannot start the engine `{command}`: {why}."))
        };
        let words = shell_words::split(command).map_err(|why| failed(&why))?;
        let (program, arguments) = words.split_first().ok_or_else(|| failed(&"it is empty"))?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .map_err(|why| match why.kind() {
                ErrorKind::NotFound if Path::new(program).is_file() && !program.contains('/') => {
                    failed(&format!("a program in this folder is written ./{program}"))
                }
                _ => failed(&why),
            })?;
        let last_words = child.stderr.take().map(|errors| tokio::spawn(last_line(errors)));
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.ok_or_else(|| failed(&"it has no pipes"))?;
        let name = Path::new(program).file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Process {
            name,
            child,
            input,
            output: BufReader::new(output),
            line: Vec::new(),
            last_words,
        })
    }

    /// Programs named `pbrain-*` expect CR LF, as the protocol says. A shell script would take the CR for part of a word.
    pub(super) async fn say(&mut self, line: &str) -> Result<(), Error> {
        let end = if self.name.to_lowercase().starts_with("pbrain-") { "\r\n" } else { "\n" };
        match self.input.write_all(format!("{line}{end}").as_bytes()).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.ended().await),
        }
    }

    /// Skips the engine's chatter until a line is `wanted` or a refusal. Safe to cancel.
    pub(super) async fn reply(&mut self, wanted: impl Fn(&str) -> bool) -> Result<String, Error> {
        loop {
            let line = self.next_line().await?;
            if wanted(&line) {
                return Ok(line);
            }
            if after(&line, "ERROR").or(after(&line, "UNKNOWN")).is_some() {
                return Err(Error::new(format!("The engine refused: {line}")));
            }
        }
    }

    pub(super) async fn end(mut self) {
        // An engine that ignores this is killed as it is dropped.
        let _ = self.say("END").await;
        let _ = timeout(GOODBYE_TIME, self.child.wait()).await;
    }

    /// Says that the engine has gone, with whatever tells why.
    async fn ended(&mut self) -> Error {
        let status = timeout(GOODBYE_TIME, self.child.wait()).await.ok().and_then(Result::ok);
        let status = status.filter(|status| !status.success()).map(|status| format!(" ({status})"));
        let words = async { timeout(GOODBYE_TIME, self.last_words.take()?).await.ok()?.ok() }.await;
        let words = words
            .filter(|words| !words.is_empty())
            .map(|words| format!(" It last said `{words}`."));
        Error::new(format!(
            "The engine ended before the game did{}.{}",
            status.unwrap_or_default(),
            words.unwrap_or_default()
        ))
    }

    /// An engine may end a line with CR, LF or both.
    async fn next_line(&mut self) -> Result<String, Error> {
        loop {
            match self.output.read_u8().await {
                Err(_) if self.line.is_empty() => return Err(self.ended().await),
                Ok(b'\r' | b'\n') | Err(_) => {
                    return Ok(String::from_utf8_lossy(&std::mem::take(&mut self.line))
                        .trim()
                        .into());
                }
                Ok(byte) if self.line.len() < MAX_LINE => self.line.push(byte),
                Ok(_) => {}
            }
        }
    }
}

/// What follows a keyword, which an engine may write in any case.
pub(super) fn after<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then(|| rest.trim())
}

/// Reads to the end, since an engine that cannot write would stall.
async fn last_line(mut errors: ChildStderr) -> String {
    let (mut tail, mut chunk) = (Vec::new(), [0; 4096]);
    while let Ok(count @ 1..) = errors.read(&mut chunk).await {
        tail.extend(&chunk[..count]);
        tail.drain(..tail.len().saturating_sub(MAX_LAST_WORDS));
    }
    String::from_utf8_lossy(&tail).trim().lines().last().unwrap_or_default().into()
}
