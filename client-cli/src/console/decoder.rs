//! Keys, clicks and pastes, from the bytes that a remote terminal sends.

use crossterm::event::{Event, KeyCode};

const ESCAPE: u8 = 0x1b;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// The rest of a longer paste is dropped.
const MAX_PASTE: usize = 8 * 1024;
const MAX_SEQUENCE: usize = 32;

#[derive(Default)]
pub(super) struct Decoder {
    /// The start of something that is not whole yet.
    begun: Vec<u8>,
}

impl Decoder {
    pub(super) fn is_idle(&self) -> bool {
        self.begun.is_empty()
    }

    /// Only a pause tells the Esc key from the start of a sequence.
    pub(super) fn may_be_escape(&self) -> bool {
        self.begun == [ESCAPE]
    }

    /// Nothing more is coming for now.
    pub(super) fn pause(&mut self) -> Option<Event> {
        (std::mem::take(&mut self.begun) == [ESCAPE]).then(|| Event::Key(KeyCode::Esc.into()))
    }

    pub(super) fn take(&mut self, byte: u8) -> Option<Event> {
        let is_paste = self.begun.starts_with(PASTE_START);
        if byte == ESCAPE && !is_paste {
            let before = self.pause();
            self.begun.push(ESCAPE);
            return before;
        }
        self.begun.push(byte);
        if self.begun.len() > MAX_PASTE + PASTE_END.len() {
            self.begun.remove(MAX_PASTE);
        }
        match terminput::Event::parse_from(&self.begun) {
            Ok(None) if is_paste || self.begun.len() < MAX_SEQUENCE => None,
            parsed => {
                self.begun = Vec::new();
                terminput_crossterm::to_crossterm(parsed.ok()??).ok()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{SeedableRng, rngs::StdRng};

    use super::*;

    fn decoded(bytes: &[u8]) -> Vec<Event> {
        let mut decoder = Decoder::default();
        let events = Vec::from_iter(bytes.iter().filter_map(|&byte| decoder.take(byte)));
        events.into_iter().chain(decoder.pause()).collect()
    }

    #[test]
    fn keys_that_come_together_are_told_apart() {
        let keys = [
            KeyCode::Char('é'),
            KeyCode::Up,
            KeyCode::Esc,
            KeyCode::Down,
            KeyCode::Enter,
            KeyCode::Esc,
        ];
        let events = decoded(b"\xc3\xa9\x1b[A\xff\x1b\x1bOB\r\x1b");
        assert_eq!(events, keys.map(|key| Event::Key(key.into())));
    }

    #[test]
    fn a_long_paste_is_cut_and_none_of_it_becomes_keys() {
        let events = decoded(&[PASTE_START, &b"q\x1b[A".repeat(9000), PASTE_END, b"x"].concat());
        let [Event::Paste(text), key] = &events[..] else { panic!("{} events", events.len()) };
        assert_eq!((text.len(), key), (MAX_PASTE - 6, &Event::Key(KeyCode::Char('x').into())));
    }

    #[test]
    fn after_any_noise_a_key_is_read() {
        let pieces: Vec<&[u8]> =
            b"\x1b[ \x1b[< \x1b[M \x1b O ; : 0 1 9 65535 M m ~ u R ? \xe2 \x00 !"
                .split(|&byte| byte == b' ')
                .collect();
        let (mut rng, mut decoder) = (StdRng::seed_from_u64(1), Decoder::default());
        for _ in 0..20_000 {
            let noise = Vec::from_iter((0..8).flat_map(|_| *pieces.choose(&mut rng).unwrap()));
            noise.into_iter().for_each(|&byte| drop(decoder.take(byte)));
            decoder.pause();
            assert_eq!(decoder.take(b'x'), Some(Event::Key(KeyCode::Char('x').into())));
        }
    }
}
