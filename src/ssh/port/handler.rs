//! What a connection may ask for: to say who it is, and one session. russh refuses whatever is not here,
//! such as every kind of forwarding.

use std::time::Duration;

use futures::FutureExt;
use russh::keys::PrivateKey;
use russh::server::{Auth, ChannelOpenHandle, Config, Msg, Response, Session, VerifiedPublicKey};
use russh::{Channel, ChannelId, ChannelWriteHalf, Disconnect, MethodKind, Pty, SshId};
use tokio::io::{AsyncWriteExt, DuplexStream, duplex};
use tokio::sync::{oneshot, watch};

/// The user name that is a guest whatever keys they have. It needs no exchange that batch mode forbids.
const GUEST: &str = "guest";
/// Input that the client has yet to read. A visitor who sends more is cut off.
const MOST_UNREAD: usize = 256 * 1024;
const VARIABLES: [&str; 7] =
    ["TERM", "LANG", "LC_ALL", "LC_CTYPE", "NO_COLOR", "NOUGHTS_ASCII", "NOUGHTS_SPOKEN"];
const LONGEST_VALUE: usize = 64;

pub(super) fn protocol(host_key: PrivateKey) -> Config {
    Config {
        server_id: SshId::Standard(super::connection::VERSION.into()),
        // A client tries these in order, so it comes as a guest only if it has no key.
        methods: [MethodKind::PublicKey, MethodKind::KeyboardInteractive][..].into(),
        auth_rejection_time: Duration::ZERO,
        keys: vec![host_key],
        window_size: 64 * 1024,
        maximum_packet_size: 16 * 1024,
        channel_buffer_size: 4,
        // The connection keeps its own time. russh's keepalive would break a client that is asking for a passphrase.
        inactivity_timeout: None,
        ..Config::default()
    }
}

/// A visitor, and the command that they gave.
pub(super) struct Request {
    /// Absent for a guest who gave none.
    pub user: Option<String>,
    /// The public key that they have proved to be theirs.
    pub key: Option<Vec<u8>>,
    pub command: String,
    pub size: Option<watch::Receiver<(u16, u16)>>,
    pub variables: Vec<(String, String)>,
    pub input: DuplexStream,
    pub channel: ChannelWriteHalf<Msg>,
}

#[derive(Default)]
pub(super) struct Handler {
    user: Option<String>,
    key: Option<Vec<u8>>,
    /// The visitor's one session. Any other channel is a probe.
    id: Option<ChannelId>,
    /// The session's, until it starts.
    channel: Option<ChannelWriteHalf<Msg>>,
    size: Option<watch::Sender<(u16, u16)>>,
    variables: Vec<(String, String)>,
    input: Option<DuplexStream>,
    start: Option<oneshot::Sender<Request>>,
    /// Dropped when the visitor closes the session.
    open: Option<oneshot::Sender<()>>,
}

impl Handler {
    /// With what tells that the session has started, and that it is closed.
    pub(super) fn new() -> (Handler, oneshot::Receiver<Request>, oneshot::Receiver<()>) {
        let ((start, started), (open, closed)) = (oneshot::channel(), oneshot::channel());
        (Handler { start: Some(start), open: Some(open), ..Handler::default() }, started, closed)
    }

    fn admit(&mut self, user: &str, key: Option<Vec<u8>>) -> Outcome<Auth> {
        (self.user, self.key) = ((user != GUEST).then(|| user.to_owned()), key);
        Ok(Auth::Accept)
    }

    fn set(&mut self, name: &str, value: &str) -> bool {
        let is_taken = VARIABLES.contains(&name) && value.len() <= LONGEST_VALUE;
        if is_taken {
            self.variables.retain(|(earlier, _)| earlier != name);
            self.variables.push((name.into(), value.into()));
        }
        is_taken
    }

    fn begin(&mut self, id: ChannelId, command: String, session: &mut Session) -> Outcome<()> {
        let Some((channel, start)) =
            self.channel.take().and_then(|it| Some((it, self.start.take()?)))
        else {
            return session.channel_failure(id);
        };
        let (writer, input) = duplex(MOST_UNREAD);
        self.input = Some(writer);
        let size = self.size.as_ref().map(watch::Sender::subscribe);
        let (user, key, variables) = (self.user.take(), self.key.take(), self.variables.clone());
        // Nobody takes it once the connection is ending.
        let _ = start.send(Request { user, key, command, size, variables, input, channel });
        session.channel_success(id)
    }
}

type Outcome<T> = Result<T, russh::Error>;

fn window(columns: u32, rows: u32) -> (u16, u16) {
    [columns, rows].map(|cells| cells.try_into().unwrap_or(u16::MAX)).into()
}

impl russh::server::Handler for Handler {
    type Error = russh::Error;

    async fn auth_none(&mut self, user: &str) -> Outcome<Auth> {
        if user == GUEST { self.admit(user, None) } else { Ok(Auth::reject()) }
    }

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> Outcome<Auth> {
        self.admit(user, Some(key.public_key.to_bytes()?))
    }

    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Outcome<Auth> {
        self.admit(user, None)
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Outcome<()> {
        if self.id.is_none() {
            self.id = Some(channel.id());
            self.channel = Some(channel.split().1);
            reply.accept().await;
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        id: ChannelId,
        term: &str,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Outcome<()> {
        self.set("TERM", term);
        self.size.get_or_insert_default().send_replace(window(columns, rows));
        session.channel_success(id)
    }

    async fn window_change_request(
        &mut self,
        _: ChannelId,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &mut Session,
    ) -> Outcome<()> {
        self.size.iter().for_each(|size| _ = size.send_replace(window(columns, rows)));
        Ok(())
    }

    async fn env_request(
        &mut self,
        id: ChannelId,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> Outcome<()> {
        if self.set(name, value) {
            session.channel_success(id)
        } else {
            session.channel_failure(id)
        }
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Outcome<()> {
        self.begin(id, String::new(), session)
    }

    async fn exec_request(
        &mut self,
        id: ChannelId,
        line: &[u8],
        session: &mut Session,
    ) -> Outcome<()> {
        self.begin(id, String::from_utf8_lossy(line).into(), session)
    }

    async fn subsystem_request(
        &mut self,
        id: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Outcome<()> {
        session.channel_failure(id)
    }

    async fn x11_request(
        &mut self,
        id: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Outcome<()> {
        session.channel_failure(id)
    }

    /// It never waits for the client to read, since the client may be waiting for this task to write.
    async fn data(&mut self, _: ChannelId, bytes: &[u8], session: &mut Session) -> Outcome<()> {
        let Some(input) = &mut self.input else { return Ok(()) };
        if tokio::task::unconstrained(input.write_all(bytes)).now_or_never().is_some() {
            return Ok(());
        }
        session.disconnect(Disconnect::ByApplication, "More than 256 KiB of input is unread.", "")
    }

    async fn channel_eof(&mut self, id: ChannelId, _: &mut Session) -> Outcome<()> {
        self.input.take_if(|_| self.id == Some(id));
        Ok(())
    }

    async fn channel_close(&mut self, id: ChannelId, _: &mut Session) -> Outcome<()> {
        self.open.take_if(|_| self.id == Some(id));
        Ok(())
    }
}
