//! The examples in `--help`, the man pages and the shell completions.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::Context;
use clap::{Command, Subcommand};
use clap_complete::Shell;

/// Each is shown under the command that it begins with, and the first few under `noughts` itself.
const EXAMPLES: &[(&str, &str)] = &[
    ("", "the lobby; Enter there finds a game"),
    ("play --variant ultimate --bot hard", "the bot, at once"),
    ("host", "a server and a link to send to a friend"),
    ("join http://192.0.2.7:7333/join/K7M2-QX9A", "what the friend types"),
    ("serve --listen 0.0.0.0:7333", "a server for everyone"),
    ("play --variant gomoku --clock 3+2", "a quick match, 3 minutes plus 2 seconds a move"),
    ("play --private --server example.org", "a game for a friend, on that server"),
    ("play --days 3", "a slow game for a friend, who need not be online"),
    ("play --challenge Ada --best-of 3 --rated", "a match against someone you have played"),
    ("play --engine ./pbrain-deep --variant gomoku --games 0", "leave your engine playing"),
    ("games --server example.org", "what waits for your move there"),
    ("who ada", "find someone to challenge"),
    ("identity link", "carry on from your phone"),
    ("host --tunnel", "the same, for a friend on another network"),
    ("host --tournament", "an arena of 20 minutes for a class, with one link"),
    ("host --tournament Lunch --format round-robin", "everyone plays everyone"),
    ("organise Friday --minutes 30 --server example.org", "a tournament on that server"),
    ("join http://192.0.2.7:7333/tournament/h3n8c1vq0z7k", "enter a tournament"),
    ("join K7M2-QX9A --server example.org", "by the code alone"),
    ("serve --database postgres://noughts@db/noughts", "one node of several"),
    ("watch", "one game after another"),
    ("watch --wall", "several public games at once"),
    ("watch --wall http://192.0.2.7:7333/wall/h3n8c1vq0z7k", "a tournament, for a projector"),
    ("local --variant 6x7x4", "four in a row on six rows of seven"),
    ("replay game.txt --save game.svg", "a picture of a saved game"),
    ("review game.psq", "judge a Gomocup record"),
    ("engine --variant gomoku --level master", "for a Gomocup manager"),
    ("backup today.db", "while the server runs"),
    ("ban 192.0.2.7", "an address"),
    (
        "migrate --from /var/lib/noughts --to postgres://noughts@db/noughts",
        "with the server stopped",
    ),
    ("completions bash", "load it from your shell's start-up file"),
];
const HEADLINE_EXAMPLES: usize = 5;

pub(crate) fn with_examples(command: Command) -> Command {
    let command = command.mut_subcommands(|subcommand| {
        let name = subcommand.get_name().to_owned();
        let own: Vec<_> = EXAMPLES
            .iter()
            .filter(|(words, _)| words.split(' ').next() == Some(&name))
            .copied()
            .collect();
        if own.is_empty() { subcommand } else { subcommand.after_help(listed(&own)) }
    });
    command.after_help(listed(&EXAMPLES[..HEADLINE_EXAMPLES]))
}

fn listed(examples: &[(&str, &str)]) -> String {
    let width = examples.iter().map(|(words, _)| words.len()).max().unwrap_or(0);
    let lines: String = examples
        .iter()
        .map(|(words, does)| format!("\n  noughts {words:width$}  # {does}"))
        .collect();
    format!("Examples:{lines}")
}

#[derive(Subcommand)]
pub(crate) enum Manual {
    /// Print a shell's completions for this command
    Completions { shell: Shell },
    /// Print the man page
    Man {
        /// Write a page for every subcommand into this folder instead
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

impl Manual {
    pub(crate) fn run(self, mut command: Command) -> anyhow::Result<()> {
        // Through a buffer, since the generators panic on a closed pipe.
        let mut text = Vec::new();
        match self {
            Manual::Completions { shell } => {
                clap_complete::generate(shell, &mut command, "noughts", &mut text)
            }
            Manual::Man { out: None } => clap_mangen::Man::new(command).render(&mut text)?,
            Manual::Man { out: Some(folder) } => std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(command, &folder))
                .with_context(|| format!("cannot write in {}", folder.display()))?,
        }
        Ok(stdout().write_all(&text)?)
    }
}

#[cfg(test)]
mod tests {
    use super::EXAMPLES;

    #[test]
    fn every_example_is_a_valid_command() {
        for (words, _) in EXAMPLES {
            let line = std::iter::once("noughts").chain(words.split_whitespace());
            crate::command()
                .try_get_matches_from(line)
                .unwrap_or_else(|error| panic!("{words}: {error}"));
        }
    }
}
