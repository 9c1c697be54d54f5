//! The lines that a Gomocup manager sends.

/// A column and a row, from 0.
pub(super) type Point = (usize, usize);

pub(super) enum Command {
    Start { cols: usize, rows: usize },
    Restart,
    Begin,
    Turn(Point),
    Takeback(Point),
    Board,
    Swap2Board,
    Info(Info),
    About,
    End,
    Unknown,
}

pub(super) enum Info {
    TimeoutTurn(u64),
    TimeoutMatch(u64),
    TimeLeft(u64),
    Rule(u64),
    Ignored,
}

/// Why a command was refused; it is sent after `ERROR`.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("Write it as {0}.")]
    Syntax(&'static str),
    #[error("Send START first.")]
    NotStarted,
    #[error("{0} is played on a board of size {size}.", size = .0.rows())]
    FixedSize(noughts_rules::Variant),
    #[error(transparent)]
    Variant(#[from] noughts_rules::BadVariant),
    #[error(transparent)]
    Move(#[from] noughts_rules::IllegalMove),
    #[error("That cell is empty.")]
    Empty,
    #[error("In ultimate the last line of a BOARD is the opponent's latest move.")]
    LatestMove,
    #[error("The rules played are 0, freestyle, and on a board of size 15 also 1, exactly five.")]
    Rule,
    #[error("SWAP2BOARD takes no stones, three or five, on a board of size 15.")]
    Swap2,
}

impl Command {
    pub(super) fn parse(line: &str) -> Result<Command, Refusal> {
        let (word, rest) = first_word(line);
        let point = |usage| numbers(rest, usage).map(|[x, y]| (x, y));
        Ok(match word.as_str() {
            "start" => numbers(rest, "START size")
                .map(|[size]| Command::Start { cols: size, rows: size })?,
            "rectstart" => {
                point("RECTSTART width,height").map(|(cols, rows)| Command::Start { cols, rows })?
            }
            "restart" => Command::Restart,
            "begin" => Command::Begin,
            "turn" => Command::Turn(point("TURN x,y")?),
            "takeback" => Command::Takeback(point("TAKEBACK x,y")?),
            "board" => Command::Board,
            "swap2board" => Command::Swap2Board,
            "info" => Command::Info(Info::parse(rest)),
            "about" => Command::About,
            "end" => Command::End,
            _ => Command::Unknown,
        })
    }
}

impl Info {
    /// `INFO` has no answer, so what cannot be read is ignored.
    fn parse(text: &str) -> Info {
        let (key, value) = first_word(text);
        // A manager sends a time left below zero once the match's time is overdrawn.
        let Ok(value) = value.parse::<i64>().map(|value| value.max(0).unsigned_abs()) else {
            return Info::Ignored;
        };
        match key.as_str() {
            "timeout_turn" => Info::TimeoutTurn(value),
            "timeout_match" => Info::TimeoutMatch(value),
            "time_left" => Info::TimeLeft(value),
            "rule" => Info::Rule(value),
            _ => Info::Ignored,
        }
    }
}

/// A line of a `BOARD`: a point, and whether the mark is the engine's own.
pub(super) fn board_line(line: &str) -> Result<(Point, bool), Refusal> {
    const USAGE: &str = "x,y,who, where who is 1 (own) or 2 (opponent)";
    match numbers(line, USAGE)? {
        [x, y, who @ (1 | 2)] => Ok(((x, y), who == 1)),
        _ => Err(Refusal::Syntax(USAGE)),
    }
}

/// A line of a `SWAP2BOARD`.
pub(super) fn opening_line(line: &str) -> Result<Point, Refusal> {
    numbers(line, "x,y").map(|[x, y]| (x, y))
}

fn first_word(text: &str) -> (String, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.to_ascii_lowercase(), rest.trim())
}

fn numbers<const N: usize>(text: &str, usage: &'static str) -> Result<[usize; N], Refusal> {
    let numbers: Option<Vec<usize>> =
        text.split(',').map(|part| part.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or(Refusal::Syntax(usage))
}
