//! Invites, game ids, and links to games or for signing in, with whatever a messenger put around them.

use std::str::FromStr;

use noughts_protocol::{GameId, HandoverCode, Invite, TournamentId};

use crate::{Address, Error};

/// What names a game, or several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ticket {
    Invite(Invite),
    Game(GameId),
    Tournament(TournamentId),
    /// Several live boards at once: a tournament's, or the server's public ones.
    Wall(Option<TournamentId>),
}

impl Ticket {
    pub(crate) fn is_one_game(self) -> bool {
        matches!(self, Ticket::Invite(_) | Ticket::Game(_))
    }
}

/// An invite, or the id of a game or a tournament, alone or in a link.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pasted {
    /// The server, if it was a link.
    pub address: Option<Address>,
    pub ticket: Ticket,
}

impl Pasted {
    /// A ticket for the server that the client is on.
    pub(crate) fn here(ticket: Ticket) -> Pasted {
        Pasted { address: None, ticket }
    }

    /// Whether it is for the server `here`, as one without an address is.
    pub(crate) fn is_on(&self, here: Option<&Address>) -> bool {
        self.address.as_ref().is_none_or(|there| Some(there.key()) == here.map(Address::key))
    }
}

impl FromStr for Pasted {
    type Err = Error;

    fn from_str(text: &str) -> Result<Pasted, Error> {
        // Messengers turn a hyphen into a dash.
        let text = &text.replace(|c| ('\u{2010}'..='\u{2015}').contains(&c), "-");
        let found = || ticket(unwrapped(text)).or_else(|| ticket_among_words(text));
        let bare = || found().map(Pasted::here);
        text.split_whitespace().find_map(link).or_else(bare).ok_or_else(|| {
            Error::new("That is not an invite (such as K7M2-QX9A), a game's id or a whole link.")
        })
    }
}

/// A link that signs its holder in as a player, once.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SignIn {
    pub address: Address,
    pub(crate) code: HandoverCode,
    /// The game that it leads to.
    pub(crate) game: Option<GameId>,
}

const HANDOVER: &str = "#handover=";

impl SignIn {
    /// The sign-in link in this text, if there is one. One that is damaged is an error.
    pub fn find(text: &str) -> Result<Option<SignIn>, Error> {
        let split = |word| {
            let at = str::to_ascii_lowercase(word).rfind(HANDOVER)?;
            Some((&word[..at], &word[at + HANDOVER.len()..]))
        };
        let Some((page, code)) = text.split_whitespace().find_map(split) else { return Ok(None) };
        let damaged = || Error::new("That sign-in link is not whole. Copy all of it again.");
        let code = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next();
        let code = code.and_then(|code| code.parse().ok()).ok_or_else(damaged)?;
        let (address, game) = match link(page) {
            Some(Pasted { address, ticket: Ticket::Game(game) }) => (address, Some(game)),
            Some(Pasted { address, .. }) => (address, None),
            None => (start_of_link(page).and_then(|start| page[start..].parse().ok()), None),
        };
        Ok(Some(SignIn { address: address.ok_or_else(damaged)?, code, game }))
    }

    /// The link to a server's page, or to one game's.
    pub(crate) fn link(base: &str, game: Option<GameId>, code: &HandoverCode) -> String {
        let page = game.map(|game| format!("game/{game}")).unwrap_or_default();
        format!("{}/{page}{HANDOVER}{}", base.trim_end_matches('/'), code.expose())
    }
}

/// Every link and code begins and ends with a letter or digit, but for `[::1]`.
fn unwrapped(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_ascii_alphanumeric())
}

fn ticket(text: &str) -> Option<Ticket> {
    // An id on its own is a game's.
    if let Some(id) = text.strip_prefix("tournament/") {
        return id.parse().ok().map(Ticket::Tournament);
    }
    text.parse().map(Ticket::Invite).or_else(|_| text.parse().map(Ticket::Game)).ok()
}

/// A code in a sentence. Many plain words could be codes, so it must be written like one.
fn ticket_among_words(text: &str) -> Option<Ticket> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    let is_shouted = |word: &&str| word.contains('-') && !word.contains(char::is_lowercase);
    let mut tickets = words.filter(|word| has_digit(word) || is_shouted(word)).filter_map(ticket);
    tickets.next().filter(|first| tickets.all(|other| other == *first))
}

fn start_of_link(word: &str) -> Option<usize> {
    let lower = word.to_ascii_lowercase();
    ["https://", "http://", "wss://", "ws://"]
        .iter()
        .filter_map(|scheme| lower.find(scheme))
        .min()
        .or_else(|| word.find(|c: char| c.is_ascii_alphanumeric() || c == '['))
}

fn link(word: &str) -> Option<Pasted> {
    let (lower, start) = (word.to_ascii_lowercase(), start_of_link(word)?);
    let end = word[start..].find(['?', '#', '|']).map_or(word.len(), |at| start + at);
    let page = word[start..end].trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
    if let Some(server) = lower[start..start + page.len()].strip_suffix("/wall") {
        let address = Some(page[..server.len()].parse().ok()?);
        return Some(Pasted { address, ticket: Ticket::Wall(None) });
    }
    let (at, route) = ["/join/", "/game/", "/replay/", "/api/games/", "/tournament/", "/wall/"]
        .iter()
        .filter_map(|route| Some((start + lower[start..end].rfind(route)?, route)))
        .max()?;
    let code = word[at + route.len()..end].split(['/', '.', '%', '&', ']']).next()?;
    let ticket = match (*route, unwrapped(code)) {
        ("/tournament/", id) => Ticket::Tournament(id.parse().ok()?),
        ("/wall/", id) => Ticket::Wall(Some(id.parse().ok()?)),
        (_, code) => ticket(code)?,
    };
    Some(Pasted { address: Some(word[start..at].parse().ok()?), ticket })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_reads_the_same_however_it_was_passed_on() {
        let clean: Pasted = "https://example.org/Games/join/K7M2-QX9A".parse().unwrap();
        assert_eq!(clean.address.as_ref().unwrap().to_string(), "https://example.org/Games");
        for pasted in [
            "  \"https://example.org/Games/join/K7M2-QX9A\"\n",
            "<https://example.org/Games/join/k7m2-qx9a/>",
            "“https://example.org/Games/join/K7M2-QX9A.”",
            "https://example.org/Games/join/K7M2-QX9A?fbclid=a/join/b#top",
            "https://example.org/Games/join/K7M2-QX9A%20",
            "Come and play: (HTTPS://EXAMPLE.ORG/Games/JOIN/K7M2QX9A)!",
            "[here](https://example.org/Games/join/K7M2-QX9A)",
        ] {
            assert_eq!(pasted.parse::<Pasted>().as_ref(), Ok(&clean), "{pasted}");
        }
    }

    #[test]
    fn a_sign_in_link_reads_the_same_however_it_was_passed_on() {
        let code = HandoverCode::new(noughts_protocol::PlayerId::from_bits(0xada), 77);
        for game in [None, Some(GameId::from_bits(9))] {
            let address: Address = "https://example.org/Games".parse().unwrap();
            let link = SignIn::link("https://example.org/Games/", game, &code);
            let shouted = link.replace(&code.expose(), &code.expose().to_uppercase());
            let tracked = link.replace('#', "?from=chat#");
            for pasted in [format!("Use (<{link}>)."), format!("“{shouted}”\r\n"), tracked] {
                let clean = SignIn { address: address.clone(), code: code.clone(), game };
                assert_eq!(SignIn::find(&pasted), Ok(Some(clean)), "{pasted}");
            }
            assert!(SignIn::find(&link[..link.len() - 1]).is_err());
        }
        assert_eq!(SignIn::find("https://example.org/join/K7M2-QX9A#top"), Ok(None));
    }

    #[test]
    fn a_tournament_and_a_wall_are_known_by_their_links() {
        let id = "h3n8c1vq0z7k".parse().unwrap();
        for (text, ticket) in [
            ("Come! <https://example.org/T/tournament/H3N8C1VQ0Z7K>.", Ticket::Tournament(id)),
            ("https://example.org/T/wall/h3n8c1vq0z7k?big", Ticket::Wall(Some(id))),
            ("(https://example.org/T/wall/)", Ticket::Wall(None)),
        ] {
            let address = "https://example.org/T".parse().ok();
            assert_eq!(text.parse(), Ok(Pasted { address, ticket }), "{text}");
        }
    }

    #[test]
    fn codes_and_ids_stand_alone_or_in_links() {
        let ticket = |text: &str| text.parse::<Pasted>().map(|pasted| pasted.ticket);
        let invite = Ok(Ticket::Invite("K7M2-QX9A".parse().unwrap()));
        for text in [
            "'k7m2 qx9a'.",
            "10.0.0.2:7333/join/K7M2-QX9A",
            "[::1]:80/join/K7M2-QX9A",
            "Code K7M2-QX9A",
            "Invite code:k7m2qx9a, see you tomorrow!",
            "Код: K7M2‑QX9A",
        ] {
            assert_eq!(ticket(text), invite, "{text}");
        }
        let game = Ok(Ticket::Game("h3n8c1vq0z7k".parse().unwrap()));
        for text in ["H3N8C1VQ0Z7K", "http://a/game/h3n8c1vq0z7k", "a/api/games/h3n8c1vq0z7k.txt"] {
            assert_eq!(ticket(text), game, "{text}");
        }
        for text in [
            "",
            "K7M2",
            "https://example.org/",
            "https://example.org/join/",
            "é/join/é",
            "see you tomorrow",
            "K7M2-QX9A or K7M2-QX9B",
        ] {
            assert!(ticket(text).is_err(), "{text}");
        }
    }
}
