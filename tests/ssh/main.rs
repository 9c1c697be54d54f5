//! Playing over ssh, with the system's OpenSSH client. Run by .ci/suites/ssh.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

// The terminal's own tests use the rest of these.
#[allow(dead_code)]
#[path = "../terminal/lines.rs"]
mod lines;
#[allow(dead_code)]
#[path = "../terminal/pty.rs"]
mod pty;
#[path = "../terminal/transcript.rs"]
mod transcript;

mod players;
mod playing;
mod refusals;
mod stored;
mod visitor;
