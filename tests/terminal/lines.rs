//! Driving the client through pipes.

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use tempfile::TempDir;

use crate::support::{TestServer, noughts};
use crate::transcript::{Transcript, until_exit};

/// A running client. It is killed on drop.
pub(crate) struct Lines {
    child: Child,
    out: Transcript,
    err: Transcript,
    readers: Vec<JoinHandle<()>>,
    /// How much of the output `expect` has passed.
    read: usize,
}

#[derive(Debug)]
pub(crate) struct Ended {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Lines {
    pub(crate) fn start(home: &Path, args: &[&str]) -> Lines {
        Lines::spawn(noughts(home).args(args).current_dir(home))
    }

    pub(crate) fn spawn(command: &mut Command) -> Lines {
        command.stdin(Stdio::piped());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (out, err) = (Transcript::default(), Transcript::default());
        let readers = vec![
            out.gather(child.stdout.take().unwrap()),
            err.gather(child.stderr.take().unwrap()),
        ];
        Lines { child, out, err, readers, read: 0 }
    }

    pub(crate) fn send(&mut self, lines: &str) -> &mut Lines {
        writeln!(self.child.stdin.as_mut().unwrap(), "{lines}").unwrap();
        self
    }

    /// Waits for `text` after what was last expected, and gives the rest of its line.
    pub(crate) fn expect(&mut self, text: &str) -> String {
        let found = self.out.until(|bytes| {
            let unread = String::from_utf8_lossy(&bytes[self.read..]);
            let end = unread.find(text)? + text.len();
            Some((end, unread[end..].split_once('\n')?.0.to_owned()))
        });
        let (end, rest) = found
            .unwrap_or_else(|| panic!("no {text:?} in\n{}\n{}", self.out.text(), self.err.text()));
        self.read += end;
        rest
    }

    /// Waits for the next invite link.
    pub(crate) fn link(&mut self) -> String {
        self.expect("or with `noughts join`:\n")
    }

    /// Ends the input, and waits for the client to exit.
    pub(crate) fn finish(mut self) -> Ended {
        drop(self.child.stdin.take());
        self.until_exit()
    }

    /// Waits for the client to exit by itself.
    pub(crate) fn until_exit(mut self) -> Ended {
        let code = until_exit(|| self.child.try_wait().unwrap()).code();
        self.readers.drain(..).for_each(|reader| reader.join().unwrap());
        let ended = Ended { code, out: self.out.text(), err: self.err.text() };
        assert!(!ended.out.contains('\x1b') && !ended.err.contains('\x1b'), "{ended:?}");
        ended
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("A client wrote:\n{}\n{}", self.out.text(), self.err.text());
        }
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Ended {
    /// Asserts success, and that the output holds each of these.
    pub(crate) fn shows(self, texts: &[&str]) -> Ended {
        assert_eq!(self.code, Some(0), "{}\n{}", self.out, self.err);
        for text in texts {
            assert!(self.out.contains(text), "no {text:?} in\n{}\n{}", self.out, self.err);
        }
        self
    }

    /// Asserts failure, told in one line that holds `text`.
    pub(crate) fn fails(self, text: &str) {
        assert_eq!((self.code, self.err.lines().count()), (Some(1), 1), "{self:?}");
        assert!(self.err.contains(text), "no {text:?} in {}", self.err);
    }

    /// The word that follows `text` in the output.
    pub(crate) fn word_after(&self, text: &str) -> String {
        let rest = self.out.split_once(text).unwrap().1;
        rest.split_whitespace().next().unwrap().trim_end_matches(':').to_owned()
    }
}

/// Someone's computer: a home of its own, and perhaps a server that every command names.
pub(crate) struct Computer {
    pub home: TempDir,
    pub server: Option<String>,
}

impl Computer {
    pub(crate) fn alone() -> Computer {
        Computer { home: TempDir::new().unwrap(), server: None }
    }

    pub(crate) fn using(server: &TestServer) -> Computer {
        Computer { server: Some(server.url()), ..Computer::alone() }
    }

    /// The words of `command`, and the server's flag.
    pub(crate) fn args<'a>(&'a self, command: &'a str) -> Vec<&'a str> {
        let server = self.server.iter().flat_map(|server| ["--server", server]);
        command.split_whitespace().chain(server).collect()
    }

    pub(crate) fn start(&self, command: &str) -> Lines {
        Lines::start(self.home.path(), &self.args(command))
    }

    /// Runs a command to its end on this input.
    pub(crate) fn run(&self, command: &str, input: impl AsRef<[u8]>) -> Ended {
        let mut client = self.start(command);
        // A client that fails early does not read it.
        client.child.stdin.as_mut().unwrap().write_all(input.as_ref()).ok();
        client.finish()
    }
}

/// Ada (X) and Bob, in a private game that has begun.
pub(crate) fn pair(ada: &Computer, bob: &Computer) -> (Lines, Lines) {
    let mut first = ada.start("play --private --name Ada");
    let code = first.expect("Invite code: ");
    let mut second = bob.start(&format!("join {code} --name Bob"));
    first.expect("Your move (X).");
    second.expect("Ada (X) to move.");
    (first, second)
}
