//! The Python process in which OpenSpiel runs.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use noughts_rules::{Position, Variant};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/openspiel.py");

/// Starts with the first request, so that a run without OpenSpiel needs no Python.
pub(crate) struct OpenSpiel {
    python: String,
    running: Option<(Child, BufReader<ChildStdout>)>,
}

impl OpenSpiel {
    pub(crate) fn new(python: String) -> OpenSpiel {
        OpenSpiel { python, running: None }
    }

    /// Sends one of the script's requests, followed by the game's moves.
    pub(crate) fn ask(
        &mut self,
        request: &str,
        settings: &[u32],
        game: &Position,
    ) -> Result<String> {
        ensure!(game.variant() != Variant::EXACT5, "OpenSpiel does not play exact5");
        let (child, answers) = match &mut self.running {
            Some(running) => running,
            idle => {
                let child = Command::new(&self.python)
                    .arg(SCRIPT)
                    .stdin(Stdio::piped())
                    .stdout(Stdio::piped())
                    .spawn();
                let mut child = child.with_context(|| format!("cannot run {}", self.python))?;
                let answers = BufReader::new(child.stdout.take().context("no pipe from Python")?);
                idle.insert((child, answers))
            }
        };
        let numbers = settings.iter().copied().chain(game.moves().iter().map(|cell| cell.0.into()));
        let numbers: String = numbers.map(|number| format!(" {number}")).collect();
        let line = format!("{request} {}{numbers}\n", game.variant());
        child.stdin.as_mut().context("no pipe to Python")?.write_all(line.as_bytes())?;
        let mut answer = String::new();
        ensure!(
            answers.read_line(&mut answer)? > 0,
            "OpenSpiel stopped; has {} the packages of bench/arena/requirements.txt?",
            self.python
        );
        Ok(answer.trim_end().into())
    }
}

impl Drop for OpenSpiel {
    fn drop(&mut self) {
        // Waiting closes the script's input, which ends it.
        if let Some((child, _)) = &mut self.running {
            let _ = child.wait();
        }
    }
}
