//! Peers that send too much, too slowly, or never read, beside a pair at play.

use std::net::SocketAddr;
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{WebSocketStream, client_async};

use crate::bystanders::Scene;
use crate::support::{PATIENCE, request};

/// A socket with little room to receive, which does nothing by itself.
async fn bare_socket(address: SocketAddr) -> WebSocketStream<TcpStream> {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    client_async("ws://localhost/ws", socket.connect(address).await.unwrap()).await.unwrap().0
}

async fn say_hello(socket: &mut WebSocketStream<TcpStream>) {
    let hello = json!({ "type": "hello", "protocol": 1 }).to_string();
    socket.send(Message::text(hello)).await.unwrap();
}

/// All that arrives until the server hangs up. No ping is answered.
async fn until_the_end(stream: &mut TcpStream) -> String {
    let mut bytes = Vec::new();
    timeout(PATIENCE, stream.read_to_end(&mut bytes)).await.expect("the server hangs up").ok();
    String::from_utf8_lossy(&bytes).into_owned()
}

#[tokio::test]
async fn bytes_by_rate_even_in_frames_that_make_no_message() {
    // Masked and empty: the start of a text, a fragment that never ends it, and a pong.
    let [start, fragment, pong] = [0x01, 0x00, 0x8a].map(|opcode| [opcode, 0x80, 0, 0, 0, 0]);
    let scene = Scene::with(&[]).await;
    for flood in [[&start[..], &fragment.repeat(150_000)].concat(), pong.repeat(20_000)] {
        let mut socket = bare_socket(scene.server.addr).await;
        socket.get_mut().write_all(&flood).await.unwrap();
        assert!(until_the_end(socket.get_mut()).await.contains("Too much was sent too fast."));
    }
    scene.crossed(&["bytes"]).await;
}

#[tokio::test]
async fn a_frame_is_refused_by_the_length_that_it_announces() {
    let scene = Scene::with(&[]).await;
    let mut socket = bare_socket(scene.server.addr).await;
    let header = [&[0x81, 0xff][..], &(1_u64 << 40).to_be_bytes(), &[0; 4]].concat();
    socket.get_mut().write_all(&header).await.unwrap();
    let close = loop {
        if let Message::Close(Some(close)) = socket.next().await.unwrap().unwrap() {
            break close;
        }
    };
    assert_eq!(u16::from(close.code), 1009);

    let cookie = "x".repeat(33 * 1024);
    let long_head =
        request(scene.server.addr, "GET", "/", &[("cookie", &cookie)], Vec::new()).await;
    assert_eq!(long_head.status, 431);
    scene.crossed(&["message_size"]).await;
}

/// In one test, since each takes its 10 or 15 s.
#[tokio::test]
async fn slow_and_silent_peers_are_dropped() {
    let scene = Scene::with(&["--no-rate-limits"]).await;
    let address = scene.server.addr;
    let begun = async |text: &str| {
        let mut stream = TcpStream::connect(address).await.unwrap();
        stream.write_all(text.as_bytes()).await.unwrap();
        stream
    };
    let no_request = async {
        // One that has been used outlasts it, since a balancer comes back to it.
        let mut used = begun("GET /healthz HTTP/1.1\r\n\r\n").await;
        sleep(Duration::from_secs(1)).await;
        assert_eq!(until_the_end(&mut begun("").await).await, "");
        used.write_all(b"GET /healthz HTTP/1.1\r\nconnection: close\r\n\r\n").await.unwrap();
        assert_eq!(until_the_end(&mut used).await.matches("200 OK").count(), 2);
    };
    let dripping_head = async {
        let mut stream = begun("GET / HTTP/1.1\r\nx: ").await;
        while stream.write_all(b"x").await.is_ok() {
            sleep(Duration::from_millis(200)).await;
        }
    };
    let no_body = async {
        let mut stream = begun("POST /api/records HTTP/1.1\r\ncontent-length: 9\r\n\r\n").await;
        assert!(until_the_end(&mut stream).await.starts_with("HTTP/1.1 408"));
    };
    let no_hello = async {
        assert!(until_the_end(bare_socket(address).await.get_mut()).await.contains("No hello"));
    };
    let silent = async {
        let mut socket = bare_socket(address).await;
        say_hello(&mut socket).await;
        assert!(until_the_end(socket.get_mut()).await.contains("Nothing was heard"));
    };
    let never_reading = async {
        let mut socket = bare_socket(address).await;
        say_hello(&mut socket).await;
        let ping = Message::Ping(vec![0; 125].into());
        for _ in 0..10_000 {
            socket.feed(ping.clone()).await.unwrap();
        }
        while socket.send(ping.clone()).await.is_ok() {
            sleep(Duration::from_millis(200)).await;
        }
    };
    let all =
        async { tokio::join!(no_request, dripping_head, no_body, no_hello, silent, never_reading) };
    timeout(PATIENCE, all).await.expect("all are dropped");
    scene.crossed(&["slow_request", "no_hello", "silence", "slow_reader"]).await;
}

#[tokio::test]
async fn stray_browser_visits_that_end_in_a_reset_take_no_seat() {
    let scene = Scene::with(&[]).await;
    let mut host = scene.server.player("Host").await;
    host.ok(json!({ "type": "create", "private": true })).await;
    let invite = host.next("created").await["invite"].take();
    let link = format!("/join/{}", invite.as_str().unwrap());
    for (path, status) in [("/ws", 426), (&link, 200), ("/favicon.ico", 404)] {
        assert_eq!(scene.server.get(path).await.status, status, "{path}");
        for reads_the_answer in [false, true] {
            let mut stream = TcpStream::connect(scene.server.addr).await.unwrap();
            stream
                .write_all(format!("GET {path} HTTP/1.1\r\nhost: a\r\n\r\n").as_bytes())
                .await
                .unwrap();
            if reads_the_answer {
                stream.read_u8().await.unwrap();
            }
            stream.set_zero_linger().unwrap();
        }
    }
    scene.server.player("Friend").await.ok(json!({ "type": "join", "invite": invite })).await;
    assert_eq!(host.game("playing").await["o"]["name"], "Friend");
    scene.crossed(&[]).await;
}
