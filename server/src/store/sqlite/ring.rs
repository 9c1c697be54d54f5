//! The move log's format: a ring of checksummed commits, in a file that never grows. A sync then has
//! nothing to write but the commit itself.
//!
//! The file is [`MAGIC`], the log's mark and the ring. A commit is its position, its length, its
//! checksum and its bytes, padded to a whole word. Numbers are little-endian words of 8 bytes.

use std::hash::Hasher;

use siphasher::sip::SipHasher13;

const MAGIC: &[u8; 8] = b"NGHTMOV1";
const WORD: usize = 8;
const FILE_HEAD: usize = 2 * WORD;
const COMMIT_HEAD: usize = 3 * WORD;
/// Small in a simulation, so that it goes round and fills up.
pub(super) const FILE_BYTES: usize = if cfg!(test) { 16 << 10 } else { 2 << 20 };
pub(super) const RING_BYTES: u64 = (FILE_BYTES - FILE_HEAD) as u64;

/// A point between two commits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    /// Random, and new with each file.
    pub mark: u64,
    /// Counts bytes, and goes on counting as the ring goes round.
    pub position: u64,
}

/// A commit as it is to be written.
pub(super) struct Framed {
    pub offset: u64,
    pub bytes: Vec<u8>,
    pub end: Place,
}

/// What follows a place in a file.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Reading<'a> {
    pub commits: Vec<&'a [u8]>,
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Flaw {
    /// The last commit was being written, so nobody was shown it.
    Torn,
    Missing,
    WrongLength,
    Foreign,
    /// It has commits, and the database knows of no log.
    Unknown,
    /// So many commits come after one that cannot be read.
    Gap(usize),
}

pub(super) fn blank(mark: u64) -> Vec<u8> {
    let mut file = vec![0; FILE_BYTES];
    file[..FILE_HEAD].copy_from_slice(&head(mark));
    file
}

pub(super) fn has_commits(file: &[u8]) -> bool {
    word_at(file, FILE_HEAD + WORD).is_some_and(|first_length| first_length > 0)
}

fn head(mark: u64) -> Vec<u8> {
    [*MAGIC, mark.to_le_bytes()].concat()
}

impl Place {
    /// A commit that does not fit before the ring's end goes to its start.
    pub(super) fn frame(self, commit: &[u8]) -> Framed {
        let length = framed_length(commit.len());
        let fits = self.position % RING_BYTES + length <= RING_BYTES;
        let start = if fits { self } else { self.next_lap() };
        let mut bytes = Vec::with_capacity(length as usize);
        for word in [start.position, commit.len() as u64, start.checksum(commit)] {
            bytes.extend(word.to_le_bytes());
        }
        bytes.extend(commit);
        bytes.resize(length as usize, 0);
        Framed { offset: start.offset() as u64, bytes, end: start.after(commit) }
    }

    pub(super) fn read(mut self, file: Option<&[u8]>) -> Reading<'_> {
        let flawed = |flaw| Reading { commits: Vec::new(), flaw: Some(flaw) };
        let file = match file {
            None => return flawed(Flaw::Missing),
            Some(file) if file.len() != FILE_BYTES => return flawed(Flaw::WrongLength),
            Some(file) if !self.is_in(file) => return flawed(Flaw::Foreign),
            Some(file) => file,
        };
        let mut commits = Vec::new();
        while let Some((start, commit)) = self.next_commit(file) {
            commits.push(commit);
            self = start.after(commit);
        }
        // One commit is written at a time, so none can follow a torn one.
        let is_begun = |start: Place| word_at(file, start.offset()) == Some(start.position);
        let flaw = match self.commits_beyond(file) {
            0 if self.position == 0 && !has_commits(file) => None,
            0 => (is_begun(self) || is_begun(self.next_lap())).then_some(Flaw::Torn),
            later => Some(Flaw::Gap(later)),
        };
        Reading { commits, flaw }
    }

    pub(super) fn is_in(self, file: &[u8]) -> bool {
        file.len() == FILE_BYTES && file.starts_with(&head(self.mark))
    }

    fn next_commit(self, file: &[u8]) -> Option<(Place, &[u8])> {
        let wrapped = || {
            let commit = self.next_lap().commit_in(file)?;
            let room = RING_BYTES - self.position % RING_BYTES;
            let was_due_here = word_at(file, self.offset()) == Some(self.position);
            (framed_length(commit.len()) > room && !was_due_here).then(|| (self.next_lap(), commit))
        };
        self.commit_in(file).map(|commit| (self, commit)).or_else(wrapped)
    }

    fn commit_in(self, file: &[u8]) -> Option<&[u8]> {
        let [position, length, checksum] =
            [0, 1, 2].map(|word| word_at(file, self.offset() + word * WORD));
        let commit = file.get(self.offset() + COMMIT_HEAD..)?.get(..length?.try_into().ok()?)?;
        (position? == self.position && checksum? == self.checksum(commit)).then_some(commit)
    }

    fn commits_beyond(self, file: &[u8]) -> usize {
        let words = file[FILE_HEAD..].as_chunks::<WORD>().0.iter().zip((0..).step_by(WORD));
        let positions = words.map(|(word, offset)| (u64::from_le_bytes(*word), offset));
        positions
            .filter(|&(position, offset)| {
                position > self.position && position % RING_BYTES == offset
            })
            .filter(|&(position, _)| Place { position, ..self }.commit_in(file).is_some())
            .count()
    }

    fn offset(self) -> usize {
        FILE_HEAD + (self.position % RING_BYTES) as usize
    }

    fn next_lap(self) -> Place {
        Place { position: (self.position / RING_BYTES + 1) * RING_BYTES, ..self }
    }

    fn after(self, commit: &[u8]) -> Place {
        Place { position: self.position + framed_length(commit.len()), ..self }
    }

    /// Keyed with the mark, which no player knows, so that no name can pass for a commit.
    fn checksum(self, commit: &[u8]) -> u64 {
        let mut hasher = SipHasher13::new_with_keys(self.mark, self.position);
        hasher.write(commit);
        hasher.finish()
    }
}

fn framed_length(commit_bytes: usize) -> u64 {
    (COMMIT_HEAD + commit_bytes).next_multiple_of(WORD) as u64
}

fn word_at(file: &[u8], offset: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*file.get(offset..)?.first_chunk()?))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    const START: Place = Place { mark: 7, position: 0 };

    /// Gives the file, the place before each commit, and where in the file each lies.
    fn written(commits: &[Vec<u8>]) -> (Vec<u8>, Vec<Place>, Vec<usize>) {
        let (mut file, mut places, mut offsets) = (blank(START.mark), vec![START], Vec::new());
        for commit in commits {
            let Framed { offset, bytes, end } = places[places.len() - 1].frame(commit);
            file[offset as usize..][..bytes.len()].copy_from_slice(&bytes);
            places.push(end);
            offsets.push(offset as usize);
        }
        (file, places, offsets)
    }

    /// Enough for several laps, of which any ten fit in one.
    fn commits() -> impl Strategy<Value = Vec<Vec<u8>>> {
        vec((1..1200_usize, any::<u8>()).prop_map(|(length, byte)| vec![byte; length]), 10..90)
    }

    proptest! {
        #[test]
        fn the_commits_after_a_place_are_read_back(commits in commits(), last in 0..10_usize) {
            let ((file, places, _), first) = (written(&commits), commits.len() - last);
            let expected = commits[first..].iter().map(Vec::as_slice).collect();
            prop_assert_eq!(places[first].read(Some(&file)), Reading { commits: expected, flaw: None });
        }

        #[test]
        fn a_changed_byte_is_a_tear_in_the_last_commit_and_damage_in_any_other(
            commits in commits(),
            later in 0..9_usize,
            byte: prop::sample::Index,
        ) {
            let (mut file, places, offsets) = written(&commits);
            let (first, spoilt) = (commits.len() - 10, commits.len() - 1 - later);
            file[offsets[spoilt] + WORD + byte.index(2 * WORD + commits[spoilt].len())] ^= 0x10;
            let Reading { commits: read, flaw } = places[first].read(Some(&file));
            prop_assert_eq!(read, &commits[first..spoilt]);
            prop_assert_eq!(flaw, Some(if later == 0 { Flaw::Torn } else { Flaw::Gap(later) }));
        }
    }

    #[test]
    fn a_database_from_laps_ago_does_not_fit() {
        let (file, ..) = written(&vec![vec![1; 1000]; 40]);
        assert!(matches!(START.read(Some(&file)).flaw, Some(Flaw::Gap(_))));
        assert_eq!(START.read(Some(&blank(START.mark))), Reading::default());
    }

    #[test]
    fn the_format_stays() {
        let Framed { offset, bytes, .. } = Place { mark: 7, position: 8 }.frame(b"abc");
        let words = bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word));
        assert_eq!(
            (offset, Vec::from_iter(words)),
            (24, vec![8, 3, 207_427_694_808_925_136, 0x63_6261])
        );
    }
}
