//! Crockford's base 32, which leaves out the letters that people misread.

const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// The digits of an id, and of each part of a secret.
pub(crate) const WORD: usize = 12;
/// The bits that those digits hold.
pub(crate) const WORD_MASK: u64 = (1 << (5 * WORD)) - 1;

/// The low `5 * N` bits of a number, as lower-case digits.
pub(crate) struct Digits<const N: usize>([u8; N]);

impl<const N: usize> Digits<N> {
    pub(crate) fn of(bits: u64) -> Self {
        Digits(std::array::from_fn(|place| DIGITS[(bits >> (5 * (N - 1 - place))) as usize & 31]))
    }

    pub(crate) fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).expect("the digits are ASCII")
    }
}

/// Reads exactly `length` digits in any case, with O as 0, and I and L as 1.
pub(crate) fn decode(text: impl Iterator<Item = char>, length: usize) -> Option<u64> {
    let (mut bits, mut count) = (0, 0);
    for digit in text {
        let value = match u8::try_from(digit).ok()?.to_ascii_lowercase() {
            b'o' => 0,
            b'i' | b'l' => 1,
            other => DIGITS.binary_search(&other).ok()?,
        };
        bits = bits << 5 | value as u64;
        count += 1;
    }
    (count == length).then_some(bits)
}

pub(crate) fn encode_words(words: &[u64]) -> String {
    words.iter().map(|&word| Digits::<WORD>::of(word).as_str().to_owned()).collect()
}

/// Reads exactly `N` words, written without a break.
pub(crate) fn decode_words<const N: usize>(
    mut text: impl Iterator<Item = char>,
) -> Option<[u64; N]> {
    let mut words = [0; N];
    for word in &mut words {
        *word = decode(text.by_ref().take(WORD), WORD)?;
    }
    text.next().is_none().then_some(words)
}
