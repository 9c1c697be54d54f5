//! The commands that run the terminal client.

pub(crate) mod args;
mod named;
pub(crate) mod own_server;
pub(crate) mod tournament;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use noughts_client_cli::{Address, Identity, Pasted, Residence, SignIn, Source, Spot, Start};
use noughts_rules::Variant;

use self::args::{ClientArgs, LocalArgs, OpponentArgs, ServerArg, TermsArgs};
use self::named::NamedGame;
use self::tournament::OrganiseArgs;

/// Who connects, and where to.
#[derive(Args)]
pub(crate) struct Connect {
    #[command(flatten)]
    pub server: ServerArg,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Subcommand)]
pub(crate) enum Client {
    /// Show your games and the lobby (the default)
    ///
    /// With just one game, which is not slow, it goes back to that.
    Lobby(Connect),
    /// Play a quick match, the bot or a friend
    ///
    /// Without options it resumes an unfinished game, if you have one.
    Play {
        #[command(flatten)]
        terms: TermsArgs,
        #[command(flatten)]
        opponent: OpponentArgs,
        /// Keep the engine playing for this many games, or 0 for ever: it takes challenges and rematches too
        #[arg(long, value_name = "N", requires = "engine")]
        #[arg(conflicts_with_all = ["private", "challenge", "days", "best_of"])]
        games: Option<u32>,
        #[command(flatten)]
        connect: Connect,
    },
    /// List the games that need you, for a prompt or a script
    ///
    /// Each line has five fields, parted by tabs: the game's id; move, challenge or rematch; the
    /// opponent; the terms; and the seconds left for the move, or a hyphen. With nothing due there
    /// is no output. The status is 0 either way, and 1 if the server could not be asked.
    Games(Connect),
    /// List your past opponents and whoever is online
    Who {
        /// Only those whose name holds this
        text: Vec<String>,
        #[command(flatten)]
        connect: Connect,
    },
    /// Organise a tournament on a server that is running
    ///
    /// `host --tournament` starts a server for it too.
    #[command(alias = "organize")]
    Organise {
        #[command(flatten)]
        plan: OrganiseArgs,
        #[command(flatten)]
        connect: Connect,
    },
    /// Follow an invite, a tournament's link or a sign-in link
    Join {
        /// An invite code, the id of a listed game or a challenge, or a link
        #[arg(value_name = "INVITE-GAME-OR-URL", required = true)]
        pasted: Vec<String>,
        /// Let this Gomocup engine make the moves
        #[arg(long, value_name = "COMMAND")]
        engine: Option<String>,
        /// Keep the engine playing for this many games, or 0 for ever: it takes challenges and rematches too
        #[arg(long, value_name = "N", requires = "engine")]
        games: Option<u32>,
        #[command(flatten)]
        connect: Connect,
    },
    /// Watch one game, a tournament, or one game after another
    Watch {
        /// A game's id, or a link to a game or a tournament
        #[arg(value_name = "GAME-OR-URL")]
        pasted: Vec<String>,
        /// Show several live boards at once: the tournament's, or else the server's public games
        #[arg(long)]
        wall: bool,
        #[command(flatten)]
        connect: Connect,
    },
    /// Play with two people at one keyboard
    Local {
        #[command(flatten)]
        terms: LocalArgs,
        #[command(flatten)]
        connect: Connect,
    },
    /// Step through a game, or save it
    Replay {
        #[command(flatten)]
        game: PastGame,
        /// Write the game to this file, replacing it, and exit: as .svg, .sgf or .psq by its ending, else as a record
        #[arg(long, value_name = "FILE")]
        save: Option<PathBuf>,
    },
    /// Have each move of a game judged
    Review(PastGame),
    /// Explore a game, or an empty board, with what each cell is worth
    #[command(alias = "analyze")]
    Analyse {
        /// A game's id or link, a file of games, or moves such as h8i9j10 [default: an empty board]
        #[arg(value_name = "GAME-URL-OR-FILE")]
        game: Option<PathBuf>,
        /// Which of a file's games, counted from 1
        #[arg(long = "game", value_name = "N", requires = "game")]
        number: Option<usize>,
        /// The empty board's variant
        #[arg(long, default_value_t, conflicts_with = "game")]
        variant: Variant,
        #[command(flatten)]
        connect: Connect,
    },
    /// Show the best players
    Leaderboard {
        /// Each variant has its own ratings
        #[arg(long, default_value_t)]
        variant: Variant,
        #[command(flatten)]
        connect: Connect,
    },
    /// Show a player's ratings and games
    Profile {
        /// A player's id, or the name of a past opponent or of someone online [default: your own]
        player: Vec<String>,
        #[command(flatten)]
        connect: Connect,
    },
    /// Carry your player to another device, or delete it
    #[command(subcommand)]
    Identity(IdentityTask),
}

#[derive(Args)]
pub(crate) struct PastGame {
    /// A game's id or link; a record, .psq, SGF or RenjuNet file; or moves such as h8i9j10
    #[arg(value_name = "GAME-URL-OR-FILE")]
    game: PathBuf,
    /// Which game of a file that holds several, from 1 [default: list them]
    #[arg(long = "game", value_name = "NUMBER")]
    number: Option<usize>,
    #[command(flatten)]
    connect: Connect,
}

#[derive(Subcommand)]
pub(crate) enum IdentityTask {
    /// Print the secret key that makes another device your player
    Export(Connect),
    /// Print a link and a QR code that sign you in on another device, once
    Link(Connect),
    /// Become the player whose sign-in link or key is on standard input
    Import(Connect),
    /// Delete your player with its ratings and history
    Delete {
        /// Do not ask first
        #[arg(long)]
        yes: bool,
        #[command(flatten)]
        connect: Connect,
    },
}

impl Client {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        block_on(async {
            let own = own_server::OwnServer::new()?;
            let outcome = self.carry_out(&own).await;
            own.stop().await;
            outcome
        })
    }

    async fn carry_out(self, own: &own_server::OwnServer) -> anyhow::Result<()> {
        let order = self.order(Path::exists).map_err(|why| match why.downcast::<clap::Error>() {
            Ok(usage) => usage.exit(),
            Err(why) => why,
        });
        let Order { connect, linked, engine, task } = order?;
        let own =
            if matches!(task, Task::Run(Start::Organise(_))) { &own.if_running() } else { own };
        let (mut options, server) = (connect.client.options()?, connect.server.choose(linked, own));
        options.engine = engine;
        Ok(match task {
            Task::Run(start) => noughts_client_cli::run(options, server, start, None).await,
            Task::Reside(residence) => noughts_client_cli::reside(options, server, residence).await,
            Task::ListGames => noughts_client_cli::list_games(options, server).await,
            Task::Manage(task) => noughts_client_cli::manage(options, server, task).await,
            Task::Save(source, path) => {
                noughts_client_cli::export(options, server, source, &path).await
            }
        }?)
    }

    /// What the words ask for. It looks at nothing but them, and `is_file`.
    pub(crate) fn order(self, is_file: fn(&Path) -> bool) -> anyhow::Result<Order> {
        let order = |connect, task| Order { connect, linked: None, engine: None, task };
        let run = |connect, start| order(connect, Task::Run(start));
        Ok(match self {
            Client::Lobby(connect) => run(connect, Start::Lobby),
            Client::Play { terms, opponent, games, connect } => {
                let task = Task::of(terms.start(&opponent, false), games, terms.variant.is_some());
                Order { engine: terms.engine, ..order(connect, task) }
            }
            Client::Games(connect) => order(connect, Task::ListGames),
            Client::Who { text, connect } => run(connect, Start::People(Some(text.join(" ")))),
            Client::Join { pasted, engine, games, connect } => {
                let text = pasted.join(" ");
                let (linked, start) = match SignIn::find(&text)? {
                    Some(link) => (Some(link.address.clone()), Start::SignIn(link)),
                    None => text.parse().map(|it: Pasted| (it.address, Start::Join(it.ticket)))?,
                };
                Order { linked, engine, ..order(connect, Task::of(start, games, false)) }
            }
            Client::Organise { plan, connect } => run(connect, Start::Organise(plan.plan()?)),
            Client::Watch { pasted, wall, connect } => {
                let pasted =
                    (!pasted.is_empty()).then(|| pasted.join(" ").parse::<Pasted>()).transpose()?;
                let mut ticket = pasted.as_ref().map(|pasted| pasted.ticket);
                let linked = pasted.and_then(|pasted| pasted.address);
                if wall {
                    ticket = Some(tournament::wall(ticket, linked.is_some())?);
                }
                Order { linked, ..run(connect, Start::Watch(ticket)) }
            }
            Client::Local { terms, connect } => run(connect, terms.start()),
            Client::Replay { game, save } => {
                let (linked, task) = match (NamedGame::by(game.game, game.number, is_file)?, save) {
                    (NamedGame::Played { source, linked, .. }, Some(path)) => {
                        (linked, Task::Save(source, path))
                    }
                    (NamedGame::Played { source, spot: None, linked }, None) => {
                        (linked, Task::Run(Start::Replay(source)))
                    }
                    (NamedGame::Played { source, spot: Some(spot), linked }, None) => {
                        (linked, Task::Run(Start::Analyse(Some(source), spot)))
                    }
                    (NamedGame::Board(spot), None) => (None, Task::Run(Start::Analyse(None, spot))),
                    (NamedGame::Board(_), Some(_)) => {
                        anyhow::bail!("That link is to an analysis board, and --save takes a game.")
                    }
                };
                Order { linked, ..order(game.connect, task) }
            }
            Client::Review(game) => {
                let (source, linked) = named::source(game.game, game.number, is_file)?;
                Order { linked, ..run(game.connect, Start::Review(source)) }
            }
            Client::Analyse { game: None, variant, connect, .. } => {
                run(connect, Start::Analyse(None, Spot::start(variant)))
            }
            Client::Analyse { game: Some(game), number, variant, connect } => {
                let (source, mut spot, linked) = match NamedGame::by(game, number, is_file)? {
                    NamedGame::Played { source, spot, linked } => {
                        (Some(source), spot.unwrap_or_else(|| Spot::end(variant)), linked)
                    }
                    NamedGame::Board(spot) => (None, spot, None),
                };
                spot.line.get_or_insert_default();
                Order { linked, ..run(connect, Start::Analyse(source, spot)) }
            }
            Client::Leaderboard { variant, connect } => run(connect, Start::Leaderboard(variant)),
            Client::Profile { player, connect } => {
                let start = match player.join(" ") {
                    text if text.is_empty() => Start::Profile(None),
                    text => text.parse().map_or(Start::Person(text), |id| Start::Profile(Some(id))),
                };
                run(connect, start)
            }
            Client::Identity(task) => {
                let (connect, task) = match task {
                    IdentityTask::Export(connect) => (connect, Identity::Export),
                    IdentityTask::Link(connect) => (connect, Identity::Link),
                    IdentityTask::Import(connect) => (connect, Identity::Import),
                    IdentityTask::Delete { yes, connect } => {
                        (connect, Identity::Delete { confirmed: yes })
                    }
                };
                order(connect, Task::Manage(task))
            }
        })
    }
}

/// Runs a client to its end, on a runtime of its own.
pub(crate) fn block_on(client: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    let outcome = runtime.block_on(client);
    // A name lookup that hangs must not keep the process from exiting.
    runtime.shutdown_background();
    outcome
}

/// A command line, once it is understood.
pub(crate) struct Order {
    pub connect: Connect,
    /// The server that a link names.
    pub linked: Option<Address>,
    pub engine: Option<String>,
    pub task: Task,
}

pub(crate) enum Task {
    Run(Start),
    ListGames,
    Manage(Identity),
    Save(Source, PathBuf),
    Reside(Residence),
}

impl Task {
    fn of(start: Start, games: Option<u32>, is_variant_named: bool) -> Task {
        let Some(games) = games else { return Task::Run(start) };
        let mut residence = Residence::new(games, start);
        residence.is_variant_named = is_variant_named;
        Task::Reside(residence)
    }
}
