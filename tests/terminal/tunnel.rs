//! `noughts host --tunnel`, with a stand-in for cloudflared. Friends come by `--server`, never by its links.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::thread::JoinHandle;

use rustix::process::{Pid, Signal, kill_process};

use crate::lines::{Computer, Lines};
use crate::support::noughts;
use crate::transcript::{Transcript, until_exit};

const STAND_INS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/terminal/stand-ins");

/// A host's computer, on which the stand-in is installed, and where its checks of any link arrive.
struct Site(Computer, TcpListener);

/// One run of the stand-in that has got as far as an address.
struct Run {
    pid: Pid,
    pipe: JoinHandle<()>,
}

impl Site {
    fn new() -> Site {
        let computer = Computer::alone();
        let pipe = computer.home.path().join("alive");
        assert!(Command::new("mkfifo").arg(pipe).status().unwrap().success());
        Site(computer, TcpListener::bind("127.0.0.1:0").unwrap())
    }

    fn command(&self, tunnel: &str) -> Command {
        let mut command = noughts(self.0.home.path());
        command.args(["host", "--listen", "127.0.0.1:0", "--name", "Ada", "--tunnel", tunnel]);
        command.env("NOUGHTS_TRIAL_PROBE_VIA", self.1.local_addr().unwrap().to_string());
        command.env("PATH", format!("{STAND_INS}:/usr/bin:/bin")).current_dir(self.0.home.path());
        command
    }

    fn host(&self) -> Lines {
        Lines::spawn(&mut self.command("cloudflared"))
    }

    /// Lets the next run give its address.
    fn next_run(&self) -> Run {
        let path = self.0.home.path().join("alive");
        let opening = std::thread::spawn(|| File::open(path).unwrap());
        until_exit(|| opening.is_finished().then_some(()));
        let said = Transcript::default();
        let pipe = said.gather(opening.join().unwrap());
        let pid = said.until(|bytes| str::from_utf8(bytes).ok()?.strip_suffix('\n')?.parse().ok());
        Run { pid: Pid::from_raw(pid.unwrap()).unwrap(), pipe }
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.home.path().join(file)).unwrap()
    }

    /// Where the stand-in was last told to forward to.
    fn origin(&self) -> String {
        let flags = "tunnel --config /dev/null --no-autoupdate --protocol http2 --url ";
        self.read("runs").lines().last().unwrap().strip_prefix(flags).unwrap().into()
    }

    /// Answers the host's next check of its link.
    fn answer(&self, status: &str, body: &str) {
        self.1.set_nonblocking(true).unwrap();
        let (mut stream, _) = until_exit(|| self.1.accept().ok());
        stream.set_nonblocking(false).unwrap();
        BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
            .unwrap();
    }
}

impl Run {
    fn ends(self) {
        until_exit(|| self.pipe.is_finished().then_some(()));
    }
}

#[test]
fn the_link_has_the_tunnel_s_address_and_the_tunnel_ends_with_the_host() {
    let site = Site::new();
    let mut ada = site.host();
    ada.expect("Starting the tunnel.");
    let run = site.next_run();
    let link = ada.link();
    assert!(link.starts_with("https://stand-in-1.trycloudflare.com/join/"), "{link}");
    ada.expect("The link is being checked.");

    let join = format!("join {link} --server {}", site.origin());
    Computer::alone().run(&join, "").shows(&["Ada (X) to move."]);
    let ended = ada.finish().shows(&[]);
    run.ends();
    assert!(!ended.out.contains("INF") && !ended.out.contains("a-visitor-said"), "{ended:?}");
    assert!(site.read("server/host.log").contains("Registered tunnel connection"));
}

#[test]
fn a_tunnel_that_fails_or_dies_is_started_again() {
    let site = Site::new();
    let mut ada = Lines::spawn(site.command("cloudflared").env("FAILURES", "1"));
    assert!(ada.expect("is being started again. It said: ").contains("no such host"));
    let run = site.next_run();
    let link = ada.link();
    assert!(link.starts_with("https://stand-in-2."), "{link}");

    kill_process(run.pid, Signal::KILL).unwrap();
    run.ends();
    ada.expect("The tunnel is down.");
    let _run = site.next_run();
    ada.expect("New address: https://stand-in-3.trycloudflare.com");
    assert_eq!(ada.link(), link.replace("stand-in-2", "stand-in-3"));
    ada.finish().shows(&[]);
}

#[test]
fn a_friend_carries_their_key_to_the_new_address_of_a_resumed_game() {
    let (site, away) = (Site::new(), Computer::alone());
    let mut ada = site.host();
    let run = site.next_run();
    let (link, origin) = (ada.link(), site.origin());
    let bob = away.start(&format!("join {link} --name Bob --server {origin}"));
    ada.send("b2").expect("Last move: X b2.");
    bob.finish();
    ada.finish().shows(&[]);
    run.ends();
    let key = away.run(&format!("identity export --server {origin}"), "").shows(&[]).out;

    // Another port stands for the other address.
    let _taken = TcpListener::bind(origin.trim_start_matches("http://")).unwrap();
    let mut ada = site.host();
    let _run = site.next_run();
    ada.expect("New address: https://stand-in-2.trycloudflare.com");
    ada.expect("Bob needs a sign-in link");
    away.run(&format!("identity import --server {}", site.origin()), key).shows(&["now Bob"]);
    away.run("play", "a1\n").shows(&[]);
    ada.expect("Last move: O a1.");
    ada.expect("Bob is away.");
    assert_eq!(ada.finish().shows(&[]).out.matches("needs a sign-in link").count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn the_tunnel_ends_when_the_host_is_killed() {
    let site = Site::new();
    let mut ada = site.host();
    let run = site.next_run();
    ada.link();
    drop(ada);
    run.ends();
}

#[test]
fn any_command_gets_the_port_and_gives_its_address_by_a_pattern_or_a_flag() {
    let site = Site::new();
    let command = "sh -c 'echo ready at relay.example:{port}; cat'";
    let mut ada = Lines::spawn(site.command(command).args(["--tunnel-pattern", r"at (\S+)"]));
    let port = ada.expect("on http://127.0.0.1:").split('.').next().unwrap().to_owned();
    assert!(ada.link().starts_with(&format!("http://relay.example:{port}/join/")));
    ada.finish().shows(&[]);

    let mut ada = Lines::spawn(site.command("cat").args(["--public-url", "https://a.example/t"]));
    assert!(ada.link().starts_with("https://a.example/t/join/"));
    ada.finish().shows(&[]);
}

#[test]
fn a_link_is_called_working_only_once_a_request_through_it_comes_back() {
    let site = Site::new();
    let mut ada = Lines::spawn(site.command("cat").args(["--public-url", "http://a.example"]));
    site.answer("200 OK", "<h1>no tunnel here</h1>");
    (0..2).for_each(|_| site.answer("530 No tunnel", ""));
    assert!(ada.expect("The link does not answer").contains("530"));
    site.answer("200 OK", r#"{"key":"k"}"#);
    ada.expect("The link works");
    assert_eq!(ada.finish().shows(&[]).out.matches("The link works").count(), 1);
}

#[test]
fn the_flag_alone_takes_cloudflared_if_it_is_there_and_else_ssh() {
    let site = Site::new();
    let alone = |path: &std::ffi::OsStr| {
        let mut host = noughts(site.0.home.path());
        host.args(["host", "--tunnel", "--listen", "127.0.0.1:0", "--name", "Ada"]);
        host.env("NOUGHTS_TRIAL_PROBE_VIA", site.1.local_addr().unwrap().to_string());
        Lines::spawn(host.env("PATH", path).current_dir(site.0.home.path()))
    };
    alone(site.0.home.path().as_ref()).finish().fails("`ssh` is not installed; install");
    let mut ada = alone(format!("{STAND_INS}:/usr/bin:/bin").as_ref());
    let _run = site.next_run();
    assert!(ada.link().contains("trycloudflare"));
}

#[test]
fn a_missing_program_gets_a_line_on_how_to_install_it() {
    let site = Site::new();
    Lines::spawn(site.command("cloudflared").env("PATH", site.0.home.path()))
        .finish()
        .fails("`cloudflared` is not installed; install it");
}

#[test]
fn a_tunnel_without_a_usable_address_is_wrong_usage() {
    let site = Site::new();
    for (tunnel, flags, told) in [
        ("cat {port}", &[][..], "also needs --public-url"),
        ("cloudflared", &["--public-url", "https://a.example"], "its own address"),
        ("cat 'open", &[], "quote"),
        ("", &[], "is empty"),
    ] {
        let ended = Lines::spawn(site.command(tunnel).args(flags)).finish();
        assert!(ended.code == Some(2) && ended.err.contains(told), "{ended:?}");
    }
}
