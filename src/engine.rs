//! `noughts engine`: the bot on standard input and output.

use std::io::{self, ErrorKind};

use noughts_bot::{Bot, Engine, Skill};
use noughts_rules::{Level, Variant};

#[derive(clap::Args)]
pub(crate) struct EngineArgs {
    /// The rules to play by; the manager sets the board's size [default: five in a row]
    #[arg(long)]
    variant: Option<Variant>,
    /// easy, medium, hard or master
    #[arg(long, default_value_t = Level::Master)]
    level: Level,
    /// How long to search for one move, unless the manager allows less
    #[arg(long, env = "NOUGHTS_BOT_THINK", value_name = "TIME", default_value = "100ms")]
    #[arg(value_parser = crate::serve::parse_time)]
    bot_think: humantime::Duration,
}

impl EngineArgs {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let skill = Skill::Level(self.level);
        let engine = Engine::new(Bot::new(), self.variant, skill, self.bot_think.into());
        match engine.serve(io::stdin().lock(), io::stdout().lock(), &mut rand::rng()) {
            // A manager may end a game by closing the pipes.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => Ok(result?),
        }
    }
}
