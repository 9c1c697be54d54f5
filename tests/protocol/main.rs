//! The wire protocol and the HTTP routes, end to end with the real binary.

#[path = "../support/mod.rs"]
mod support;
