//! A line of input, however its file was saved.

/// The rest of a longer line is dropped.
pub(super) const MAX_LINE: usize = 4096;
/// Lines that may wait to be taken.
pub(super) const QUEUE: usize = 16;

/// Drops byte-order marks, and the zero bytes that UTF-16 puts between a move's letters.
pub(super) fn clean(bytes: &[u8]) -> String {
    let bytes = [b"\xff\xfe", b"\xfe\xff"]
        .iter()
        .find_map(|mark| bytes.strip_prefix(*mark))
        .unwrap_or(bytes);
    String::from_utf8_lossy(bytes).replace(['\0', '\u{feff}'], "").trim().to_owned()
}
