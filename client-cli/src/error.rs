//! A failure, as one line for a person.

use std::fmt::Display;

use crate::printable::printable;

/// Why the client could not go on, in a sentence that is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub fn new(sentence: impl Display) -> Error {
        Error(printable(&sentence.to_string()))
    }
}
