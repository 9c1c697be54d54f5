//! Output that a thread gathers and a test waits on.

use std::io::Read;
use std::sync::{Arc, Condvar, Mutex};

use crate::support::PATIENCE;

#[derive(Clone, Default)]
pub(crate) struct Transcript(Arc<(Mutex<Vec<u8>>, Condvar)>);

impl Transcript {
    pub(crate) fn gather(
        &self,
        mut source: impl Read + Send + 'static,
    ) -> std::thread::JoinHandle<()> {
        let shared = self.0.clone();
        std::thread::spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(count @ 1..) = source.read(&mut chunk) {
                shared.0.lock().unwrap().extend(&chunk[..count]);
                shared.1.notify_all();
            }
        })
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.0.0.lock().unwrap()).into_owned()
    }

    /// Looks at all the output each time it grows, until `find` finds something.
    pub(crate) fn until<T>(&self, mut find: impl FnMut(&[u8]) -> Option<T>) -> Option<T> {
        let (bytes, grown) = &*self.0;
        let mut found = None;
        let missing = |bytes: &mut Vec<u8>| {
            found = find(bytes);
            found.is_none()
        };
        drop(grown.wait_timeout_while(bytes.lock().unwrap(), PATIENCE, missing));
        found
    }
}

/// Polls, since neither kind of child can be waited for with a time limit.
pub(crate) fn until_exit<T>(mut try_wait: impl FnMut() -> Option<T>) -> T {
    let deadline = std::time::Instant::now() + PATIENCE;
    loop {
        if let Some(status) = try_wait() {
            return status;
        }
        assert!(std::time::Instant::now() < deadline, "the client does not exit");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}
