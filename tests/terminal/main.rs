//! The terminal client, as the real binary on pipes and on a pseudo-terminal.

#[path = "../support/mod.rs"]
mod support;

mod analysis;
mod engine;
mod faults;
mod friends;
#[cfg(unix)]
mod full_screen;
mod gomoku;
mod hosting;
mod keys;
mod later_server;
mod line_mode;
mod lines;
mod looking_back;
#[cfg(unix)]
mod naming;
mod own_server;
#[cfg(unix)]
mod pty;
mod python_bot;
mod resident;
mod spoken;
mod stand_in;
mod tournaments;
mod transcript;
#[cfg(unix)]
mod tunnel;
#[cfg(unix)]
mod typed;
