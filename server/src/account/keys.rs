//! The secrets that sign a player in. Only their hashes are kept.

use std::fmt;

use noughts_protocol::{HandoverCode, PlayerId, Token};
use sha2::{Digest, Sha256};

const MOST_TOKENS: usize = 20;
const MOST_CODES: usize = 8;

pub(crate) type Hash = [u8; 32];

/// A fast hash will do, since a token is 120 random bits and not a password.
pub(crate) fn hash_token(token: &Token) -> Hash {
    Sha256::digest(token.expose()).into()
}

pub(crate) fn hash_code(code: &HandoverCode) -> Hash {
    Sha256::digest(code.expose()).into()
}

/// Makes the tokens for players who have proved themselves with an ssh key. Their client runs in this
/// process, so such a pass is never stored or sent, and is worth nothing after a restart.
#[derive(Clone)]
pub(crate) struct Passes([u8; 32]);

impl Passes {
    pub(crate) fn of(&self, player: PlayerId) -> Token {
        let digest = Sha256::new().chain_update(self.0).chain_update(player.bits().to_le_bytes());
        let digest: Hash = digest.finalize().into();
        let (words, _) = digest.as_chunks();
        Token::new(player, [words[0], words[1]].map(u64::from_le_bytes))
    }
}

impl Default for Passes {
    fn default() -> Passes {
        Passes(rand::random())
    }
}

impl fmt::Debug for Passes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Passes(..)")
    }
}

/// All but the player's first token, oldest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Keys {
    pub tokens: Vec<Hash>,
    /// Each with the date on which it lapses. That is by the calendar, so that a stopped server prolongs none.
    pub codes: Vec<(Hash, u64)>,
}

impl Keys {
    pub(crate) fn add_code(&mut self, code: Hash, lapses_unix_ms: u64, unix_ms: u64) {
        self.codes.retain(|&(_, lapses)| unix_ms < lapses);
        push_within(&mut self.codes, (code, lapses_unix_ms), MOST_CODES);
    }

    pub(crate) fn has_code(&self, code: Hash, unix_ms: u64) -> bool {
        self.codes.iter().any(|&(own, lapses)| own == code && unix_ms < lapses)
    }

    pub(crate) fn trade(&mut self, code: Hash, token: &Token) {
        self.codes.retain(|&(own, _)| own != code);
        push_within(&mut self.tokens, hash_token(token), MOST_TOKENS);
    }
}

/// The oldest makes room.
pub(super) fn push_within<T>(list: &mut Vec<T>, item: T, most: usize) {
    list.push(item);
    list.drain(..list.len().saturating_sub(most));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_proves_one_player_to_one_process() {
        let [ada, bob] = [1, 2].map(|id| {
            let token = Token::new(PlayerId::from_bits(id), [2, 3]);
            crate::account::Identity::new(&token, "Ada".parse().unwrap(), Default::default())
        });
        let (passes, later) = (Passes::default(), Passes::default());
        let pass = passes.of(ada.id);
        let borrowed = format!("{}{}", bob.id, &pass.expose()[12..]).parse().unwrap();
        assert!(ada.is_proved_by(&pass, &passes));
        assert!(!ada.is_proved_by(&pass, &later) && !bob.is_proved_by(&borrowed, &passes));
    }

    #[test]
    fn a_code_works_once_and_until_it_lapses_or_is_crowded_out() {
        let mut keys = Keys::default();
        (0..=MOST_CODES as u8).for_each(|code| keys.add_code([code; 32], 100, 0));
        assert_eq!([0, 1].map(|code| keys.has_code([code; 32], 99)), [false, true]);
        assert!(!keys.has_code([1; 32], 100));
        let token = Token::new(PlayerId::from_bits(1), [2, 3]);
        keys.trade([1; 32], &token);
        assert_eq!((keys.has_code([1; 32], 0), keys.tokens), (false, vec![hash_token(&token)]));
    }
}
