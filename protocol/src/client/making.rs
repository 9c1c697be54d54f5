//! How to make the messages that may gain fields, since a literal cannot name those.

use noughts_rules::{Level, Opening, Starter, Take, Variant};

use super::{BotChoice, ClientMessage, MarkChoice};
use crate::{
    Features, Format, GameId, Name, PlayerId, Subscription, TimeControl, Title, Token,
    TournamentId, VERSION,
};

impl ClientMessage {
    /// A `hello` in this crate's version of the protocol.
    pub fn hello(name: Option<Name>, token: Option<Token>, program: bool) -> ClientMessage {
        let (features, hidden, handover) = Default::default();
        ClientMessage::Hello { protocol: VERSION, name, token, program, features, hidden, handover }
    }

    /// Names these features, if this is a `hello`.
    pub fn with_features(mut self, named: Features) -> ClientMessage {
        if let ClientMessage::Hello { features, .. } = &mut self {
            *features = named;
        }
        self
    }

    pub fn seek(
        variant: Variant,
        clock: Option<TimeControl>,
        bot: BotChoice,
        bot_after_ms: Option<u64>,
    ) -> ClientMessage {
        ClientMessage::Seek { variant, clock, bot, bot_after_ms, opening: None }
    }

    pub fn create(
        variant: Variant,
        clock: Option<TimeControl>,
        mark: MarkChoice,
        private: bool,
        bot: Option<Level>,
        starter: Starter,
    ) -> ClientMessage {
        let (days, opponent, rated, best_of) = Default::default();
        ClientMessage::Create {
            variant,
            clock,
            mark,
            private,
            bot,
            starter,
            days,
            opponent,
            rated,
            best_of,
            opening: None,
        }
    }

    pub fn organise(
        name: Title,
        format: Format,
        variant: Variant,
        clock: TimeControl,
    ) -> ClientMessage {
        let (minutes, private, rated) = Default::default();
        ClientMessage::Organise {
            name,
            format,
            variant,
            clock,
            minutes,
            private,
            rated,
            opening: None,
        }
    }

    pub fn propose(game: GameId, variant: Variant, clock: Option<TimeControl>) -> ClientMessage {
        let (days, rated, best_of, private, starter) = Default::default();
        ClientMessage::Propose {
            game,
            variant,
            clock,
            days,
            rated,
            best_of,
            private,
            starter,
            opening: None,
        }
    }

    /// Asks for this opening, if the message sets the terms of a game.
    pub fn with_opening(mut self, wanted: Option<Opening>) -> ClientMessage {
        use ClientMessage::{Create, Organise, Propose, Seek};
        if let Seek { opening, .. }
        | Create { opening, .. }
        | Propose { opening, .. }
        | Organise { opening, .. } = &mut self
        {
            *opening = wanted;
        }
        self
    }

    pub fn turn_down(game: GameId) -> ClientMessage {
        ClientMessage::TurnDown { game }
    }

    pub fn who(name: Option<String>) -> ClientMessage {
        ClientMessage::Who { name }
    }

    pub fn block(player: PlayerId, on: bool) -> ClientMessage {
        ClientMessage::Block { player, on }
    }

    pub fn report(game: GameId, text: Option<String>) -> ClientMessage {
        ClientMessage::Report { game, text }
    }

    pub fn notify(subscription: Option<Subscription>, endpoint: Option<String>) -> ClientMessage {
        ClientMessage::Notify { subscription, endpoint }
    }

    pub fn look(on: bool) -> ClientMessage {
        ClientMessage::Look { on }
    }

    pub fn hide(on: bool) -> ClientMessage {
        ClientMessage::Hide { on }
    }

    pub fn enter(tournament: TournamentId, bot: Option<Level>) -> ClientMessage {
        ClientMessage::Enter { tournament, bot }
    }

    pub fn withdraw(tournament: TournamentId, player: Option<PlayerId>) -> ClientMessage {
        ClientMessage::Withdraw { tournament, player }
    }

    pub fn begin(tournament: TournamentId) -> ClientMessage {
        ClientMessage::Begin { tournament }
    }

    pub fn finish(tournament: TournamentId) -> ClientMessage {
        ClientMessage::Finish { tournament }
    }

    pub fn follow(tournament: TournamentId, on: bool) -> ClientMessage {
        ClientMessage::Follow { tournament, on }
    }

    pub fn wall(games: Vec<GameId>) -> ClientMessage {
        ClientMessage::Wall { games }
    }

    pub fn choose(game: GameId, take: Take) -> ClientMessage {
        ClientMessage::Choose { game, take }
    }
}
