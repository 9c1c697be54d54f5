//! A line of input, however its file was saved.

/// The rest of a longer line is dropped.
pub(super) const MAX_LINE: usize = 4096;
/// Lines that may wait to be taken.
pub(super) const QUEUE: usize = 16;

/// Drops byte-order marks, and the zero bytes that UTF-16 puts between a move's letters.
pub(super) fn clean(bytes: &[u8]) -> String {
    let ([0xff, 0xfe, unmarked @ ..] | [0xfe, 0xff, unmarked @ ..] | unmarked) = bytes;
    String::from_utf8_lossy(unmarked).replace(['\0', '\u{feff}'], "").trim().to_owned()
}

#[cfg(test)]
#[test]
fn a_move_is_read_in_each_encoding() {
    for line in [&b"\xef\xbb\xbfb2\r\n"[..], b"\xff\xfeb\x002\0\r\0\n", b"\xfe\xff\0b\x002\0\n"] {
        assert_eq!(clean(line), "b2");
    }
    assert_eq!(clean(b"\xe9\xe9b2"), "\u{fffd}\u{fffd}b2");
}
