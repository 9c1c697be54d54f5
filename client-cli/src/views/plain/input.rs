//! Standard input, a line at a time, however its file was saved.

use std::io::{BufRead, Read, stdin};

use tokio::sync::mpsc;

/// The rest of a longer line is dropped.
const MAX_LINE: u64 = 4096;

/// The lines that hold something, and a person's empty ones too.
/// The reader is a thread, since a read cannot be called off.
pub(super) fn lines(typed: bool) -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::channel(16);
    std::thread::spawn(move || {
        let mut input = stdin().lock();
        let mut bytes = Vec::new();
        while input.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes).is_ok_and(|read| read > 0)
        {
            if bytes.len() as u64 == MAX_LINE && !bytes.ends_with(b"\n") {
                let _ = input.skip_until(b'\n');
            }
            let line = clean(&bytes);
            if (typed || !line.is_empty()) && sender.blocking_send(line).is_err() {
                return;
            }
            bytes.clear();
        }
    });
    receiver
}

/// Drops byte-order marks, and the zero bytes that UTF-16 puts between a move's letters.
fn clean(bytes: &[u8]) -> String {
    let bytes = [b"\xff\xfe", b"\xfe\xff"]
        .iter()
        .find_map(|mark| bytes.strip_prefix(*mark))
        .unwrap_or(bytes);
    String::from_utf8_lossy(bytes).replace(['\0', '\u{feff}'], "").trim().to_owned()
}
