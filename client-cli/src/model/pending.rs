//! The requests that a person waits on: what each is called, and whether one that was cut off worked.

use noughts_protocol::ClientMessage;

use super::cue::State;
use crate::wire::{Account, Game, Request};

/// What the client is doing while the request is unanswered.
pub(super) fn doing(request: &Request) -> Option<&'static str> {
    Some(match request {
        Request::Seek { .. } => "Asking for a quick match",
        Request::Accept { .. } => "Accepting",
        Request::Decline { .. } | Request::Plain(ClientMessage::TurnDown { .. }) => "Saying no",
        Request::Propose { .. } => "Proposing a rematch",
        Request::Plain(message) => match message {
            ClientMessage::Create { .. } => "Making the game",
            ClientMessage::Join { .. } => "Joining the game",
            ClientMessage::Cancel => "Cancelling",
            ClientMessage::Resign { .. } => "Giving up the game",
            ClientMessage::Claim { .. } => "Claiming the win",
            ClientMessage::AddBot { .. } => "Calling the bot",
            ClientMessage::Offer { .. } => "Making the offer",
            ClientMessage::Hint { .. } => "Asking for a hint",
            ClientMessage::Rename { .. } => "Changing your name",
            ClientMessage::Block { .. } => "Changing whom you block",
            ClientMessage::Hide { .. } => "Changing who sees you",
            ClientMessage::Report { .. } => "Reporting the game",
            ClientMessage::Handover => "Making a sign-in link",
            ClientMessage::Organise { .. } => "Making the tournament",
            ClientMessage::Enter { bot: None, .. } => "Entering",
            ClientMessage::Enter { .. } => "Entering the bot",
            ClientMessage::Withdraw { player: None, .. } => "Withdrawing",
            ClientMessage::Withdraw { .. } => "Removing the player",
            ClientMessage::Begin { .. } => "Beginning the tournament",
            ClientMessage::Finish { .. } => "Finishing the tournament",
            _ => return None,
        },
    })
}

/// Whether a repeat is dropped until the answer comes. `Wishes` guards against its own repeats.
pub(super) fn is_once_only(request: &Request) -> bool {
    let is_wish = matches!(
        request,
        Request::Seek { .. }
            | Request::Plain(
                ClientMessage::Create { .. } | ClientMessage::Join { invite: Some(_), .. }
            )
    );
    doing(request).is_some() && !is_wish
}

/// What to say of a request that was cut off, once the server has said how things stand.
/// Nothing if it worked, since the screen then shows that, or if it is made again anyway.
pub(super) fn lost(request: &Request, account: &Account, unfinished: &[State]) -> Option<String> {
    let state = |id| unfinished.iter().map(|state| &*state.game).find(|game| game.game == id);
    let mine = |game: &Game| game.mark_of(&account.player.id.into());
    let failed = match request {
        Request::Accept { game, what } | Request::Decline { game, what } => {
            state(*game)?.offers.iter().any(|(offer, _)| offer == what)
        }
        Request::Seek { .. } | Request::Propose { .. } => false,
        Request::Plain(message) => match message {
            ClientMessage::Resign { game }
            | ClientMessage::Claim { game }
            | ClientMessage::TurnDown { game, .. } => state(*game).is_some(),
            ClientMessage::AddBot { game, .. } => state(*game)?.bot().is_none(),
            ClientMessage::Join { game: Some(game), .. } => mine(state(*game)?).is_none(),
            ClientMessage::Offer { game, .. } => {
                let game = state(*game)?;
                let unseen = game.offer_by(mine(game)?).is_none();
                return unseen
                    .then(|| "The link broke as you made an offer. None stands now.".into());
            }
            ClientMessage::Rename { name } => account.player.name != *name,
            ClientMessage::Block { player, on, .. } => account.blocked.contains(player) != *on,
            ClientMessage::Hide { on, .. } => account.hidden != *on,
            ClientMessage::Hint { .. } | ClientMessage::Handover => true,
            ClientMessage::Report { .. } => {
                return Some("The link broke, so your report may not have arrived.".into());
            }
            ClientMessage::Chat { text, .. } => {
                return Some(format!("The link broke, so this may not have arrived: {text}"));
            }
            _ => false,
        },
    };
    undone(request).filter(|_| failed)
}

pub(super) fn undone(request: &Request) -> Option<String> {
    Some(format!("{} was cut off, and did not happen. Try again.", doing(request)?))
}
