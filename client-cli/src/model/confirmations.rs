//! What the player is told once the server has taken a request whose effect the table does not show.

use noughts_protocol::ClientMessage;

use super::facts::Facts;
use super::table::Table;
use crate::wire::Request;

pub(super) fn of(request: &Request, table: &Table, facts: Facts) -> Option<String> {
    let here = table.game().game;
    Some(match *request {
        Request::Plain(ClientMessage::Chat { game, .. })
            if game == here && table.company().is_alone(table.mark()) =>
        {
            let fate = match (facts.several, table.game().is_over()) {
                (true, false) => "gets that line on return",
                (true, true) => "gets that line on opening this game again",
                (false, _) => "will not see that line",
            };
            format!("{} is not here, and {fate}.", table.other_name())
        }
        Request::Decline { ref what, .. } if facts.personal => {
            format!("The {what} is no longer on offer.")
        }
        Request::Plain(ClientMessage::TurnDown { game, .. })
            if facts.personal && game == here && table.mark().is_some() =>
        {
            "The rematch is no longer on offer.".into()
        }
        Request::Plain(ClientMessage::Report { .. }) => {
            "Reported. The server's operator gets the names and the chat.".into()
        }
        _ => return None,
    })
}
