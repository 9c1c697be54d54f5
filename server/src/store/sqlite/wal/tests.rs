//! Logs that SQLite wrote, as a crash leaves them and as damage does.

use rand::prelude::*;
use rusqlite::Connection;

use super::*;

const PAGE: u32 = 4096;
const COMMITS: usize = 12;

fn at(frame: usize) -> usize {
    bytes_of(frame, PAGE) as usize
}

fn read(bytes: &[u8]) -> Log {
    Log::read(bytes, PAGE).unwrap()
}

/// The log after each commit of its second round, with what is left of the first behind.
fn history() -> Vec<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let database = Connection::open(folder.path().join("db")).unwrap();
    let run = |sql: &str| database.execute_batch(sql).unwrap();
    run("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; CREATE TABLE t (b)");
    (0..60).for_each(|_| run("INSERT INTO t VALUES (zeroblob(3000))"));
    run("PRAGMA wal_checkpoint");
    let after = |commit: usize| {
        run(&format!(
            "INSERT INTO t VALUES (CAST(printf('%.*c', {}, 'x') AS BLOB))",
            commit % 3 * 9000
        ));
        std::fs::read(folder.path().join("db-wal")).unwrap()
    };
    (0..COMMITS).map(after).collect()
}

#[test]
fn a_commit_of_which_any_sectors_were_written_is_no_fault() {
    let mut rng = StdRng::seed_from_u64(1);
    for (done, pair) in history().windows(2).enumerate() {
        for _ in 0..40 {
            let (mut torn, share) = (pair[0].clone(), rng.random_range(0.5..1.0));
            for (old, new) in torn.chunks_mut(512).zip(pair[1].chunks(512)) {
                if rng.random_bool(share) {
                    old.copy_from_slice(new);
                }
            }
            let log = read(&torn);
            assert!(log.fault.is_none() && (1..=2).contains(&(log.commits - done)), "{log:?}");
        }
    }
}

#[test]
fn a_log_that_ends_anywhere_is_no_fault() {
    let whole = history().pop().unwrap();
    for length in (0..64).chain((64..whole.len()).step_by(9973)) {
        assert_eq!(read(&whole[..length]).fault, None, "{length}");
    }
}

#[test]
fn a_changed_byte_before_the_last_commit_is_a_fault_and_the_loss_is_counted() {
    let history = history();
    let whole = &history[COMMITS - 1];
    for frame in 0..read(&history[COMMITS - 2]).pages.len() {
        // Its page number, salts, checksum and content.
        for offset in [3, 8, 15, 16, 23, 24, 4119] {
            let mut damaged = whole.clone();
            damaged[at(frame) + offset] ^= 0x10;
            let log = read(&damaged);
            let straddles = at(frame) % 512 > 488;
            assert!(straddles || log.fault == Some(Fault::Frame(frame + 1)), "{frame}, {offset}");
            assert_eq!(log.commits + log.later_commits, COMMITS, "{frame}, {offset}");
        }
    }
}

#[test]
fn a_changed_or_foreign_header_is_a_fault() {
    let [whole, other] = [(); 2].map(|()| history().pop().unwrap());
    let changed = (0..HEADER_BYTES).map(|offset| {
        let mut damaged = whole.clone();
        damaged[offset] ^= 0x10;
        damaged
    });
    let replaced = [&other[..at(0)], &[0; 32]].map(|header| [header, &whole[at(0)..]].concat());
    for damaged in changed.chain(replaced) {
        let log = read(&damaged);
        assert_eq!((log.fault, log.commits), (Some(Fault::Header), 0));
        assert!((COMMITS - 1..=COMMITS).contains(&log.later_commits), "{log:?}");
    }
}
