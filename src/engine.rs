//! `noughts engine`: the bot on standard input and output.

use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;
use std::time::Duration;

use noughts_bot::{Bot, Engine, Skill};
use noughts_rules::{Level, Variant};

const USUAL_THOUGHT: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub(crate) struct EngineArgs {
    /// The rules to play by; the manager sets the board's size [default: five in a row]
    #[arg(long)]
    variant: Option<Variant>,
    /// easy, medium, hard or master
    #[arg(long, default_value_t = Level::Master)]
    level: Level,
    /// The longest search for one move; unless it is given, a manager may allow more [default: 100ms]
    #[arg(long, env = "NOUGHTS_BOT_THINK", value_name = "TIME")]
    #[arg(value_parser = crate::serve::parse_time)]
    bot_think: Option<humantime::Duration>,
}

/// Managers find an engine by the start of its file's name, and give it no arguments.
pub(crate) fn is_started_as_brain() -> bool {
    let program = std::env::args_os().next().map(PathBuf::from).unwrap_or_default();
    let name = program.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with("pbrain-") && std::env::args_os().len() == 1
}

impl EngineArgs {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let (skill, think) = (Skill::Level(self.level), self.bot_think.map(Duration::from));
        let engine = Engine::new(Bot::new(), self.variant, skill, think.unwrap_or(USUAL_THOUGHT));
        let engine = if think.is_none() { engine.using_all_time() } else { engine };
        // The engine ends its lines as the manager does, so this blank one makes it CR LF.
        let first: &[u8] = if is_started_as_brain() { b"\r\n" } else { b"" };
        match engine.serve(first.chain(io::stdin().lock()), io::stdout().lock(), &mut rand::rng()) {
            // A manager may end a game by closing the pipes.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => Ok(result?),
        }
    }
}
