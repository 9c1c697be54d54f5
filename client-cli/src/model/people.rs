//! Other players: finding them by name, and whom the player has blocked or hides from.

use noughts_protocol::{ClientMessage, Name, PlayerId};

use super::cue::{Cue, Cues};
use super::event::{Action, Approach, Refused, Tone, Whom};
use super::facts::Facts;
use super::recent::Recent;
use crate::printable::printable;
use crate::wire::{Account, List, Person, Request};
use crate::{Opponent, Play};

/// The most names that a refusal suggests.
const MAX_SUGGESTED: usize = 5;

#[derive(Default)]
pub(super) struct People {
    hidden: bool,
    blocked: Vec<PlayerId>,
    /// The server answers these in order.
    searches: Recent<Search>,
    /// Whom each unanswered `block` is about.
    names: Recent<(PlayerId, String)>,
}

struct Search {
    typed: Option<String>,
    /// What to do about the one who is found. Without it, all are listed.
    approach: Option<Approach>,
    /// It is the command line's, so a failure ends the run.
    vital: bool,
}

/// The answer to a search, as a page.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Roster {
    pub search: Option<String>,
    pub people: List<Person>,
}

impl People {
    pub(super) fn is_hidden(&self) -> bool {
        self.hidden
    }

    pub(super) fn has_blocked(&self, player: PlayerId) -> bool {
        self.blocked.contains(&player)
    }

    pub(super) fn is_searching(&self) -> bool {
        !self.searches.is_empty()
    }

    pub(super) fn awaits_vital(&self) -> bool {
        self.searches.iter().any(|search| search.vital)
    }

    pub(super) fn welcomed(&mut self, account: &Account, out: &mut Cues) {
        (self.hidden, self.blocked) = (account.hidden, account.blocked.clone());
        if !account.several {
            self.searches = Recent::default();
        }
        self.searches.iter().for_each(|search| out.ask(search.request()));
    }

    /// Marks the latest search as the command line's.
    pub(super) fn make_vital(&mut self) {
        if let Some(search) = self.searches.take(|_| true) {
            self.searches.push(Search { vital: true, ..search });
        }
    }

    pub(super) fn search(
        &mut self,
        typed: Option<String>,
        approach: Option<Approach>,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        facts.check_up()?;
        facts.check_several("finding people")?;
        let typed = typed.map(|typed| cleaned(&typed)).filter(|typed| !typed.is_empty());
        if typed.is_none() && approach.is_some() {
            return Err("Say whom you mean, by name or id.".into());
        }
        let search = Search { typed, approach, vital: false };
        out.ask(search.request());
        self.searches.push(search);
        Ok(())
    }

    pub(super) fn found(&mut self, people: List<Person>, out: &mut Cues) {
        let Some(Search { typed, approach, vital }) = self.searches.take(|_| true) else { return };
        let Some((approach, name)) = approach.zip(typed.as_deref()) else {
            return out.push(Cue::ShowPeople(Roster { search: typed, people }));
        };
        match (pick(name, &people.items), vital) {
            (Ok(whom), false) => out.push(Cue::Act(Action::About(whom, approach))),
            (Ok(whom), true) => {
                out.push(Cue::Begin(Action::About(whom, approach)));
                out.push(Cue::Vital);
            }
            (Err(why), false) => out.say(Tone::Refusal, why),
            (Err(why), true) => out.fail(why),
        }
    }

    pub(super) fn run(
        &mut self,
        whom: Whom,
        approach: Approach,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        let (player, name) = match whom {
            Whom::Typed(typed) => return self.search(Some(typed), Some(approach), facts, out),
            Whom::Known(player, name) => (player, name),
        };
        match approach {
            Approach::Challenge(play) => {
                out.push(Cue::Act(Action::Play(Play {
                    opponent: Opponent::Player(player),
                    ..play
                })));
            }
            Approach::Profile => out.push(Cue::Act(Action::profile(player.into()))),
            Approach::Link => out.push(Cue::Guest(player, name)),
            Approach::Block(on) => {
                facts.check_up()?;
                facts.check_several("blocking")?;
                self.names.push((player, name));
                out.ask(ClientMessage::block(player, on));
            }
        }
        Ok(())
    }

    pub(super) fn hide(&self, on: bool, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        facts.check_up()?;
        facts.check_several("hiding").map(|()| out.ask(ClientMessage::hide(on)))
    }

    pub(super) fn confirmed(&mut self, request: &Request, out: &mut Cues) {
        let news = match *request {
            Request::Plain(ClientMessage::Hide { on, .. }) => {
                self.hidden = on;
                format!(
                    "Strangers {} see you among those online.",
                    if on { "no longer" } else { "now" }
                )
            }
            Request::Plain(ClientMessage::Block { player, on, .. }) => {
                self.blocked.retain(|&blocked| blocked != player);
                self.blocked.extend(on.then_some(player));
                let name = self.names.take(|(id, _)| *id == player);
                let name = name.map_or(player.to_string(), |(_, name)| name);
                if on {
                    format!(
                        "{name} is blocked: no challenge, pairing or chat of theirs reaches you."
                    )
                } else {
                    format!("{name} is no longer blocked.")
                }
            }
            _ => return,
        };
        out.say(Tone::News, news);
    }

    pub(super) fn refused(&mut self, request: &Request) {
        self.searches.take(|search| search.request() == *request);
    }
}

impl Search {
    /// The server knows names only, so a tag is left out.
    fn request(&self) -> Request {
        let name = self.typed.as_deref().map(|typed| untagged(typed).0);
        ClientMessage::who(name.map(|name| name.chars().take(Name::MAX_CHARS).collect())).into()
    }
}

fn cleaned(typed: &str) -> String {
    printable(typed).trim().trim_matches(['"', '“', '”']).trim().to_owned()
}

/// A name, and the start of an id if one follows it as a tag does.
fn untagged(typed: &str) -> (&str, &str) {
    typed.rsplit_once('#').map_or((typed, ""), |(name, tag)| (name.trim(), tag.trim()))
}

/// The one person whom the text names in full. Among namesakes, a past opponent is the one meant.
fn pick(typed: &str, people: &[Person]) -> Result<Whom, Refused> {
    let lower = typed.to_lowercase();
    let (name, tag) = untagged(&lower);
    let fits = |person: &&Person| {
        let own = person.name.as_str().to_lowercase();
        own == lower || (own == name && person.id.to_string().starts_with(tag))
    };
    let mut fitting: Vec<_> = people.iter().filter(fits).collect();
    if fitting.iter().any(|person| person.met) {
        fitting.retain(|person| person.met);
    }
    let listed = |people: Vec<&Person>| {
        let named = people.iter().map(|person| format!("{} ({})", person.name, person.id));
        named.take(MAX_SUGGESTED).collect::<Vec<_>>().join(", ")
    };
    match (&fitting[..], typed.parse()) {
        ([person], _) => Ok(Whom::Known(person.id, person.label.clone())),
        ([], Ok(id)) => Ok(Whom::Known(id, typed.to_owned())),
        ([], Err(_)) if people.is_empty() => {
            Err(format!("No past opponent, and nobody online, is called {typed}."))
        }
        ([], Err(_)) => Err(format!(
            "Nobody is called {typed}. Did you mean {}?",
            listed(people.iter().collect())
        )),
        _ => Err(format!("Several are called {typed}. Give an id: {}.", listed(fitting))),
    }
}
