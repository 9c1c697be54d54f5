//! The file by which other processes find the server that holds a data folder.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use noughts_protocol::PlayerId;

const FILE: &str = "listening";
/// The answer to the bell, which only someone who may read the folder can get.
const ONLINE_FILE: &str = "online";
const BELL_TIME: Duration = Duration::from_secs(5);

/// Two lines: the public address and the bell's. They count only while the file is locked,
/// so a crash leaves nothing to mislead. The lock is shared, since Windows enforces it on readers.
pub(crate) struct Notice {
    _locked: File,
}

impl Notice {
    pub(crate) fn post(data: &Path, public: SocketAddr, bell: SocketAddr) -> io::Result<Notice> {
        let path = file_in(data);
        let post = || {
            let mut file = File::create(&path)?;
            file.write_all(format!("{public}\n{bell}\n").as_bytes())?;
            file.lock_shared()?;
            Ok(Notice { _locked: file })
        };
        post().map_err(|error: io::Error| {
            io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
        })
    }
}

/// Whether a server has ever got as far as listening. Its notice stays when it stops.
pub(super) fn was_posted(data: &Path) -> bool {
    file_in(data).exists()
}

pub(super) fn file_in(data: &Path) -> PathBuf {
    data.join(FILE)
}

pub(super) fn take_down(data: &Path) -> io::Result<()> {
    std::fs::remove_file(file_in(data))
}

fn read(data: &Path) -> Option<(SocketAddr, SocketAddr)> {
    let file = File::open(file_in(data)).ok()?;
    let held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    // An exclusive holder is only another process asking the same question.
    if !held || file.try_lock_shared().is_err() {
        return None;
    }
    let text = io::read_to_string(file.take(256)).ok()?;
    let mut addresses = text.lines().map(str::parse);
    Some((addresses.next()?.ok()?, addresses.next()?.ok()?))
}

/// Where, from this machine, to reach the server that now holds this data folder.
pub fn running_at(data: impl AsRef<Path>) -> Option<SocketAddr> {
    let (mut address, _) = read(data.as_ref())?;
    if address.ip().is_unspecified() {
        let ipv4 = address.is_ipv4();
        address.set_ip(if ipv4 { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    Some(address)
}

/// Has the running server, if there is one, read its orders again, and waits until it has.
pub(crate) fn ring_bell(data: &Path) -> io::Result<()> {
    let Some((_, bell)) = read(data) else { return Ok(()) };
    let mut stream = TcpStream::connect_timeout(&bell, BELL_TIME)?;
    stream.set_read_timeout(Some(BELL_TIME))?;
    stream.read_exact(&mut [0])
}

pub(crate) fn tell_who_is_online(data: &Path, players: &[PlayerId]) -> io::Result<()> {
    let draft = data.join(ONLINE_FILE).with_extension("new");
    std::fs::write(&draft, String::from_iter(players.iter().map(|id| format!("{id}\n"))))?;
    std::fs::rename(draft, data.join(ONLINE_FILE))
}

pub(super) fn ask_who_is_online(data: &Path) -> io::Result<Vec<PlayerId>> {
    if read(data).is_none() {
        return Ok(Vec::new());
    }
    ring_bell(data)?;
    match std::fs::read_to_string(data.join(ONLINE_FILE)) {
        // An older server does not say, and must not keep the operator from banning.
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        text => Ok(text?.lines().filter_map(|line| line.parse().ok()).collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_notice_counts_only_while_its_server_lives() {
        let data = tempfile::tempdir().unwrap();
        assert_eq!(running_at(&data), None);
        let address = "0.0.0.0:7333".parse().unwrap();
        let notice = Notice::post(data.path(), address, address).unwrap();
        assert_eq!(running_at(&data), "127.0.0.1:7333".parse().ok());
        drop(notice);
        assert_eq!(running_at(&data), None);
    }
}
