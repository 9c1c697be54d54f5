//! What `--help` shows besides the flags: the commands in groups, and examples.

use std::io::{IsTerminal, stdout};

use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};

/// Every command, under whom it is for.
const GROUPS: &[(&str, &[&str])] = &[
    ("Commands for playing", &["lobby", "play", "host", "join", "local", "organise", "games"]),
    ("Commands for watching and learning", &["watch", "replay", "review", "analyse"]),
    ("Commands about players", &["who", "profile", "leaderboard", "identity"]),
    (
        "Commands for operators",
        &[
            "serve",
            "backup",
            "restore",
            "migrate",
            "players",
            "reset-name",
            "ban",
            "unban",
            "reports",
        ],
    ),
    ("Commands for other programs", &["engine", "completions", "man"]),
];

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

/// Clap words a flag before the command as if that command did not take it.
pub(crate) fn with_tip(mut error: clap::Error) -> clap::Error {
    if error.kind() == ErrorKind::ArgumentConflict
        && error.get(ContextKind::InvalidSubcommand).is_some()
    {
        let tip = "put the command first, and the options after it";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

pub(crate) fn laid_out(command: Command) -> Command {
    // Clap can only list all commands under one heading.
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}{}\n{{options}}{{after-help}}",
        groups(&command),
        heading(&command, "Options"),
    );
    let command = command.help_template(template).mut_subcommands(with_examples);
    let command = command.after_help(listed(&EXAMPLES[..HEADLINE_EXAMPLES]));
    // In a pipe each flag keeps to one line, for grep.
    if stdout().is_terminal() { command } else { command.term_width(0) }
}

fn groups(command: &Command) -> String {
    let names = command.get_subcommands().map(Command::get_name);
    let (width, bold) =
        (names.map(str::len).max().unwrap_or(0), command.get_styles().get_literal());
    let line = |name: &&str| {
        let about = command.find_subcommand(name)?.get_about()?;
        Some(format!("  {bold}{name:width$}{bold:#}  {about}\n"))
    };
    let group = |(title, names): &(&str, &[&str])| {
        let lines = String::from_iter(names.iter().filter_map(line));
        format!("{}\n{lines}\n", heading(command, title))
    };
    GROUPS.iter().map(group).collect()
}

fn heading(command: &Command, title: &str) -> String {
    let style = command.get_styles().get_header();
    format!("{style}{title}:{style:#}")
}

fn with_examples(command: Command) -> Command {
    let is_own = |(words, _): &(&str, &str)| words.split(' ').next() == Some(command.get_name());
    let own = Vec::from_iter(EXAMPLES.iter().copied().filter(is_own));
    if own.is_empty() { command } else { command.after_help(listed(&own)) }
}

fn listed(examples: &[(&str, &str)]) -> String {
    let example = |(words, does): &(&str, &str)| {
        format!("\n  # {does}\n  {}", format!("noughts {words}").trim_end())
    };
    format!("Examples:{}", String::from_iter(examples.iter().map(example)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let command = crate::command();
        let mut all = Vec::from_iter(command.get_subcommands().map(Command::get_name));
        let mut grouped = Vec::from_iter(GROUPS.iter().flat_map(|(_, names)| *names).copied());
        all.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, all);
    }

    #[test]
    fn the_commands_fit_a_terminal_of_80_columns() {
        let plain = crate::command().styles(clap::builder::Styles::plain());
        for line in groups(&plain).lines() {
            assert!(line.len() <= 80, "{line}");
        }
    }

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
