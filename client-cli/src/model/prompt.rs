//! Something that stands at a table, and that the player can answer.

use noughts_protocol::Offer;

use crate::wire::{Game, Named, Proposal};
use crate::words;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Prompt {
    Challenged,
    Offered(Named<Offer>),
    Offering(Named<Offer>),
    Proposed(Proposal),
    Proposing(Proposal),
    Gone,
    /// The wait that the server named for a claim is over.
    Stalled,
    /// A person seeks the game that the bot stood in for.
    Rival,
    Over,
    /// It is too late for a rematch, but not for a challenge.
    Parted,
}

impl Prompt {
    pub(crate) fn in_words(&self, game: &Game, opponent: &str) -> String {
        let thing = |what: &Named<Offer>| match what {
            Named::Known(_) => format!("a {what}"),
            Named::Unknown(_) => format!("\"{what}\", which this version does not know"),
        };
        let terms = |proposal: &Proposal| words::all_terms(&proposal.terms, proposal.stakes);
        match self {
            Prompt::Challenged => {
                format!("{opponent} challenges you: {}.", words::game_terms(game))
            }
            Prompt::Offered(Named::Known(Offer::Takeback)) => {
                format!("{opponent} asks to take a move back.")
            }
            Prompt::Offered(what) => format!("{opponent} offers {}.", thing(what)),
            Prompt::Offering(what) => format!("You have asked for {}.", thing(what)),
            Prompt::Proposed(it) => format!("{opponent} proposes a rematch: {}.", terms(it)),
            Prompt::Proposing(it) => format!("You have proposed a rematch: {}.", terms(it)),
            Prompt::Gone => format!("{opponent} is gone."),
            Prompt::Stalled => format!("{opponent} has kept you waiting too long."),
            Prompt::Rival => "A person is looking for this same game.".into(),
            Prompt::Over => "Another game?".into(),
            Prompt::Parted => {
                format!("It is too late for a rematch. Challenge {opponent} instead?")
            }
        }
    }
}
