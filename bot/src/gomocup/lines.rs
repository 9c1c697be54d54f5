//! The manager's lines, and how it ends them.

use std::io::{self, BufRead, Read};

/// Only this much of a line is read; no command comes near it.
const LONGEST_LINE: u64 = 4096;

pub(super) struct Lines<R> {
    input: R,
    /// CR LF once the manager has used it, since such a manager may wait for the same.
    pub(super) ending: &'static str,
}

impl<R: BufRead> Lines<R> {
    pub(super) fn new(input: R) -> Lines<R> {
        Lines { input, ending: "\n" }
    }

    /// The next line that is not blank, trimmed.
    pub(super) fn read(&mut self) -> io::Result<Option<String>> {
        loop {
            let mut bytes = Vec::new();
            if self.input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(None);
            }
            if bytes.ends_with(b"\r\n") {
                self.ending = "\r\n";
            } else if bytes.len() as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
                self.input.skip_until(b'\n')?;
            }
            let text = String::from_utf8_lossy(&bytes);
            let line = text.trim_start_matches('\u{feff}').trim();
            if !line.is_empty() {
                return Ok(Some(line.into()));
            }
        }
    }
}
