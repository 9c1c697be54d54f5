//! What uploaded records cost in memory, by the kernel's count of the server's peak.

use futures::future::join_all;

use crate::support::TestServer;

const MIB: usize = 1 << 20;

fn peak_bytes(server: &TestServer) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<usize>().unwrap() * 1024
}

/// A file of the greatest size.
fn filled(start: &[u8], filler: &[u8]) -> Vec<u8> {
    start.iter().chain(filler.iter().cycle()).take(MIB).copied().collect()
}

/// By how much so many uploads at once raise the peak of a new server.
async fn cost(file: &[u8], uploads: usize) -> usize {
    let server = TestServer::start();
    assert_eq!(server.post("/api/records", "a1 b2").await.status, 200);
    let before = peak_bytes(&server);
    for answer in join_all((0..uploads).map(|_| server.post("/api/records", file))).await {
        assert!([200, 400].contains(&answer.status) && answer.body.len() < 1000, "{answer:?}");
    }
    peak_bytes(&server).saturating_sub(before)
}

#[tokio::test]
async fn no_shape_of_file_takes_many_times_its_size() {
    // In Windows-1252 the byte 0x80 is a euro sign, which takes three bytes as text.
    for (start, filler) in [
        (&b""[..], &b"1\n"[..]),
        (b"", b"1\r"),
        (b"", b"1 "),
        (b"", b"1."),
        (b"", b"1\0\n\0"),
        (b"", b"\x80\n"),
        (b"", b"\x80"),
        (b"", b"a:\n"),
        (b"Piskvorky 20x20\n", b"1\n"),
        (b"Variant: ", b"1x"),
        (b"Variant: ", b"\x80"),
        (b"a1\nX: ", b"\x80"),
        (b"a1\nResult: ", b"\x80"),
    ] {
        let cost = cost(&filled(start, filler), 1).await;
        assert!(cost < 14 * MIB, "{cost} bytes for {}", [start, filler].concat().escape_ascii());
    }
}

#[tokio::test]
async fn many_at_once_take_little_more_than_their_bytes() {
    let cost = cost(&filled(b"a1\nResult: ", b"\x80"), 50).await;
    assert!(cost < 3 * 50 * MIB, "{cost} bytes");
}
