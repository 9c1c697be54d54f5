//! The flags that client commands share.

use std::path::PathBuf;

use clap::Args;
use noughts_client_cli::{Address, Opponent, Options, Plan, Play, Server, Start};
use noughts_protocol::{MarkChoice, Name, TimeControl};
use noughts_rules::{Level, Opening, Starter, Variant};

use super::own_server::OwnServer;
use crate::home;

#[derive(Args)]
pub(crate) struct ClientArgs {
    /// Play under this name, or a saved player's id; each name is its own player [default: your usual one]
    #[arg(long)]
    pub name: Option<Name>,
    /// Lines in and out, with no escape codes [default: unless on a terminal]
    #[arg(long)]
    pub plain: bool,
    /// Line mode for a screen reader: sentences, and no grids
    #[arg(long, env = "NOUGHTS_SPOKEN", value_parser = clap::builder::FalseyValueParser::new())]
    pub spoken: bool,
    /// Count rows from the top or the bottom, as gomoku players do; it is remembered
    #[arg(long = "rows-from", value_name = "top|bottom", value_parser = parse_rows_up)]
    pub rows_up: Option<bool>,
    /// Also trust the certificates in this PEM file
    #[arg(long, env = "NOUGHTS_CA_CERT", value_name = "FILE")]
    pub ca_cert: Option<PathBuf>,
}

impl ClientArgs {
    pub(crate) fn options(self) -> anyhow::Result<Options> {
        let ClientArgs { name, plain, spoken, rows_up, ca_cert } = self;
        let mut options = Options::new(home::client_data()?);
        (options.name, options.plain, options.ca_cert) = (name, plain, ca_cert);
        (options.spoken, options.rows_up) = (spoken, rows_up);
        Ok(options)
    }
}

#[derive(Args)]
pub(crate) struct ServerArg {
    /// HOST, HOST:PORT, a URL, or `local` for this computer's own [default: the last one, else local]
    #[arg(long, value_parser = parse_server)]
    server: Option<Named>,
}

#[derive(Clone)]
enum Named {
    Local,
    At(Address),
}

fn parse_server(text: &str) -> Result<Named, noughts_client_cli::Error> {
    if text == "local" { Ok(Named::Local) } else { text.parse().map(Named::At) }
}

impl ServerArg {
    #[cfg(feature = "ssh")]
    pub(crate) fn is_given(&self) -> bool {
        self.server.is_some()
    }

    /// The flag wins over a link's address, for a server that is reached another way from here.
    pub(super) fn choose(self, linked: Option<Address>, own: &OwnServer) -> Server {
        match self.server.or(linked.map(Named::At)) {
            Some(Named::At(address)) if !own.is_at(&address) => Server::at(address),
            Some(_) => own.server(),
            None => Server::last_or(own.server()),
        }
    }
}

/// The game to start, whoever it is against.
#[derive(Args)]
pub(crate) struct TermsArgs {
    /// classic, misere, ultimate, gomoku, exact5, or ROWSxCOLSxK such as 4x5x4 [default: classic]
    #[arg(long)]
    pub(super) variant: Option<Variant>,
    /// swap2, for gomoku and exact5: one player lays three stones, and the other picks a side
    #[arg(long)]
    opening: Option<Opening>,
    /// Minutes + seconds a move, such as 1+2 [default: untimed]
    #[arg(long, value_name = "MIN+SEC")]
    clock: Option<TimeControl>,
    /// A slow game, of 1 to 14 days a move; nobody need be online
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=14), conflicts_with_all = ["clock", "bot"])]
    days: Option<u8>,
    /// Count the game for ratings. A quick match between people does, unless it takes the seat of an unrated open game
    #[arg(long, conflicts_with = "bot")]
    rated: bool,
    /// A match of at most 3, 5, 7 or 9 games
    #[arg(long, value_name = "GAMES", value_parser = parse_best_of)]
    best_of: Option<u8>,
    /// Your side: x, o or random [default: x; a quick match draws lots]
    #[arg(long, value_parser = parse_mark)]
    mark: Option<MarkChoice>,
    #[command(flatten)]
    starter: StarterArg,
    /// Let this Gomocup engine make the moves; others see that it is a program
    #[arg(long, value_name = "COMMAND")]
    pub(crate) engine: Option<String>,
}

impl TermsArgs {
    /// With no option given, an unfinished game is resumed instead. A host's opponent is a friend.
    pub(crate) fn start(&self, opponent: &OpponentArgs, hosting: bool) -> Start {
        let (variant, clock, mark, starter) =
            (self.variant, self.clock, self.mark, self.starter.rule);
        let (choice, is_long) = (opponent.choice(), self.days.is_some() || self.best_of.is_some());
        let mut play = Play::default();
        play.resume = (variant, clock, mark, starter, choice) == (None, None, None, None, None)
            && !(is_long || self.rated || self.opening.is_some());
        play.opening = self.opening;
        (play.variant, play.clock) = (variant.unwrap_or_default(), clock);
        (play.mark, play.starter) = (mark.unwrap_or_default(), starter.unwrap_or_default());
        (play.days, play.rated, play.best_of) = (self.days, self.rated, self.best_of);
        // A quick match is neither slow nor a match, so those are for whoever gets the invite.
        let usual = if hosting || is_long { Opponent::Friend } else { Opponent::Anyone };
        (play.opponent, play.hosting) = (choice.unwrap_or(usual), hosting);
        opponent.challenge.clone().map_or(Start::Play(play), |name| Start::Challenge(name, play))
    }

    /// The same command, run again, goes back to a host's open tournament.
    pub(crate) fn start_tournament(&self, opponent: &OpponentArgs, mut plan: Plan) -> Start {
        (plan.variant, plan.clock) = (self.variant.unwrap_or_default(), self.clock);
        plan.opening = self.opening;
        (plan.rated, plan.listed, plan.resume) = (self.rated, opponent.open, true);
        Start::Organise(plan)
    }
}

/// A game at one keyboard.
#[derive(Args)]
pub(crate) struct LocalArgs {
    /// classic, misere, ultimate, gomoku, exact5, or ROWSxCOLSxK such as 4x5x4
    #[arg(long, default_value_t)]
    variant: Variant,
    /// Minutes + seconds a move, such as 1+2 [default: untimed]
    #[arg(long, value_name = "MIN+SEC")]
    clock: Option<TimeControl>,
    /// Player 1's side: x, o or random [default: x]
    #[arg(long, value_parser = parse_mark)]
    mark: Option<MarkChoice>,
    #[command(flatten)]
    starter: StarterArg,
}

impl LocalArgs {
    pub(super) fn start(self) -> Start {
        let mut play = Play::default();
        (play.variant, play.clock) = (self.variant, self.clock);
        (play.mark, play.starter) =
            (self.mark.unwrap_or_default(), self.starter.rule.unwrap_or_default());
        Start::LocalGame(play)
    }
}

#[derive(Args)]
struct StarterArg {
    /// Who plays X in a rematch: winner or alternate [default: winner]
    #[arg(long = "starter", value_name = "RULE", value_parser = parse_starter)]
    rule: Option<Starter>,
}

#[derive(Args)]
#[group(multiple = false)]
pub(crate) struct OpponentArgs {
    /// Play the bot at once: easy, medium, hard, master or adaptive
    #[arg(long, value_name = "LEVEL", num_args = 0..=1, default_missing_value = "medium")]
    bot: Option<Level>,
    /// List the game in the lobby for anyone to join
    #[arg(long)]
    open: bool,
    /// Keep the seat for the friend who has the invite
    #[arg(long)]
    private: bool,
    /// Challenge a past opponent or someone online by name, or anyone by id
    #[arg(long, value_name = "NAME-OR-ID")]
    challenge: Option<String>,
}

impl OpponentArgs {
    fn choice(&self) -> Option<Opponent> {
        let person =
            self.open.then_some(Opponent::Listed).or(self.private.then_some(Opponent::Friend));
        self.bot.map(Opponent::Bot).or(person)
    }
}

fn parse_mark(text: &str) -> Result<MarkChoice, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "x" => Ok(MarkChoice::X),
        "o" | "0" => Ok(MarkChoice::O),
        "random" => Ok(MarkChoice::Random),
        _ => Err("The marks are x, o and random."),
    }
}

fn parse_rows_up(text: &str) -> Result<bool, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "top" => Ok(false),
        "bottom" => Ok(true),
        _ => Err("Rows are counted from the top or the bottom."),
    }
}

fn parse_best_of(text: &str) -> Result<u8, &'static str> {
    let games = text.parse().ok().filter(|games| [3, 5, 7, 9].contains(games));
    games.ok_or("A match is the best of 3, 5, 7 or 9.")
}

fn parse_starter(text: &str) -> Result<Starter, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "winner" => Ok(Starter::Winner),
        "alternate" => Ok(Starter::Alternate),
        _ => Err("The rules are winner and alternate."),
    }
}
