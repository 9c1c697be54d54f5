//! The links that lead here: an invitation, and those that sign in a guest or another device.

use noughts_protocol::{ClientMessage, GameId, HandoverCode, Invite, PlayerId};

use super::cue::{Cue, Cues};
use super::event::{Answer, Effect, Query, Refused, Tone};
use super::facts::Facts;
use super::recent::Recent;
use crate::printable::printable;
use crate::wire::{Game, Tournament};
use crate::words::new_address;
use crate::{Address, Error, SignIn, Update};

const LOOPBACK: &str =
    "This link works on this computer only. For a friend somewhere else, run `noughts host`.";
const ONE_COMPUTER: &str =
    "This address works on this computer only. For another device, run `noughts host`.";
const NAME_FIRST: &str =
    "The link is ready. It shows once you have given your name, or skipped that.";

#[derive(Default)]
pub(super) struct Hosting {
    /// Each game's code, and the link that the server made for it.
    invites: Recent<(GameId, Invite, String)>,
    /// The host's latest word on the invite link.
    link: Option<Update>,
    /// How a command that reaches the server over ssh begins.
    ssh: Option<String>,
    /// The host's address has changed since the opponent was last seen.
    stranded: bool,
    /// The guest whose code is on its way, with their name and the game to lead them to.
    guest: Option<(PlayerId, String, Option<GameId>)>,
}

/// A link that signs someone in, as a page.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SignInLink {
    pub title: String,
    pub url: String,
    pub advice: Vec<String>,
}

impl SignInLink {
    /// For the player's own other device.
    pub(crate) fn own(url: String, ssh: Option<&str>) -> SignInLink {
        let local = url.parse::<Address>().is_ok_and(|address| address.is_loopback());
        let advice = [
            "Open it there in a browser, or with `noughts join LINK`.",
            "It works once, for 10 minutes. Whoever opens it is you, so show it to nobody else.",
        ];
        let advice = advice.into_iter().chain(local.then_some(ONE_COMPUTER)).map(str::to_owned);
        let advice = advice.chain(ssh.map(|ssh| format!("For an ssh key: {ssh} join LINK")));
        SignInLink { title: "Sign in on another device".into(), url, advice: advice.collect() }
    }
}

/// How a friend can take the empty seat.
#[derive(Clone, PartialEq)]
pub(crate) struct Invitation {
    pub code: Invite,
    pub link: Option<String>,
    /// The command that takes the seat over ssh.
    pub ssh: Option<String>,
    pub advice: Option<String>,
}

/// Where anyone can watch a game.
#[derive(Clone, PartialEq)]
pub(crate) struct WatchLink {
    pub url: String,
    /// The one that opens it in a terminal.
    pub command: &'static str,
    /// Who can open it, where that is not everyone.
    pub advice: Option<String>,
}

/// Where a tournament is entered, and where its wall is.
#[derive(Clone, PartialEq)]
pub(crate) struct TournamentLinks {
    pub entry: String,
    pub wall: String,
    pub ssh: Option<String>,
    /// Who can open them, where that is not everyone.
    pub advice: Option<String>,
}

impl Hosting {
    pub(super) fn welcomed(&mut self, ssh: Option<String>) {
        self.ssh = ssh;
    }

    pub(super) fn created(&mut self, game: GameId, invite: Invite, url: String) {
        self.invites.take(|(id, ..)| *id == game);
        self.invites.push((game, invite, url));
    }

    pub(super) fn hear(&mut self, update: Update, out: &mut Cues) {
        match &update {
            Update::Notice(text) => return out.say(Tone::News, text),
            Update::Link { base, moved: true, .. } => {
                self.stranded = true;
                out.say(Tone::News, new_address(base));
            }
            Update::Link { .. } | Update::NoLink(_) => {}
        }
        self.link = Some(update);
    }

    pub(super) fn opponent_here(&mut self) {
        self.stranded = false;
    }

    pub(super) fn is_hosting(&self) -> bool {
        self.link.is_some()
    }

    pub(super) fn is_unreachable(&self) -> bool {
        matches!(self.link, Some(Update::NoLink(_)))
    }

    pub(super) fn is_settled(&self) -> bool {
        self.guest.is_none()
    }

    pub(super) fn hand_over(&self, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        facts.check_up()?;
        facts.check_several("sign-in links").map(|()| out.ask(ClientMessage::Handover))
    }

    /// A host's own client reaches the server by an address that no other device can use.
    pub(super) fn handed_over(&self, code: &HandoverCode, url: String, out: &mut Cues) {
        let url = self.base().map_or(url, |base| SignIn::link(base, None, code));
        out.push(Cue::ShowLink(SignInLink::own(url, self.ssh.as_deref())));
    }

    pub(super) fn ask_for_guest(
        &mut self,
        guest: PlayerId,
        name: String,
        game: Option<GameId>,
        out: &mut Cues,
    ) {
        if let Err(why) = self.base() {
            return out.say(Tone::Refusal, why);
        }
        self.guest = Some((guest, name, game));
        out.effect(Effect::Fetch(Query::Guest(guest)));
    }

    pub(super) fn answered(
        &mut self,
        guest: PlayerId,
        answer: Result<Answer, Error>,
        out: &mut Cues,
    ) {
        let Some((_, name, game)) = self.guest.take_if(|(id, ..)| *id == guest) else { return };
        match (self.base(), answer.map_err(|why| why.to_string())) {
            (Ok(base), Ok(Answer::Code(code))) => out.push(Cue::ShowLink(SignInLink {
                title: format!("Sign {name} in again"),
                url: SignIn::link(base, game, &code),
                advice: vec![
                    "It opens in a browser, or with `noughts join LINK`.".into(),
                    format!("It works once, for 7 days. Whoever opens it is {name}, so send it to them alone."),
                ],
            })),
            (Err(why), _) | (_, Err(why)) => out.say(Tone::Refusal, why),
            (Ok(_), Ok(_)) => {}
        }
    }

    /// What the host's links start with.
    fn base(&self) -> Result<&str, Refused> {
        match &self.link {
            Some(Update::Link { base, .. }) => Ok(base),
            Some(Update::NoLink(why)) => Err(printable(why)),
            Some(Update::Notice(_)) | None => {
                Err("Only `noughts host` can sign a guest in.".into())
            }
        }
    }

    /// The link is kept back from a host who is `unnamed`, since a seat keeps the name it began with.
    pub(super) fn invitation(&self, game: &Game, unnamed: bool) -> Option<Invitation> {
        let (_, code, url) =
            self.invites.iter().rfind(|(id, ..)| *id == game.game && game.is_waiting())?;
        let (link, advice) = match &self.link {
            Some(Update::NoLink(why)) => (None, Some(why.clone())),
            _ if unnamed => (None, Some(NAME_FIRST.to_owned())),
            Some(Update::Link { base, advice, .. }) => {
                (Some(format!("{}/join/{code}", base.trim_end_matches('/'))), Some(advice.clone()))
            }
            Some(Update::Notice(_)) | None => {
                let local = url.parse::<Address>().is_ok_and(|address| address.is_loopback());
                (Some(url.clone()), local.then(|| LOOPBACK.to_owned()))
            }
        };
        let ssh = self.ssh.as_ref().filter(|_| !unnamed).map(|ssh| format!("{ssh} join {code}"));
        Some(Invitation { code: *code, link, ssh, advice })
    }

    /// A host's link starts as their invite does, and so does that of a server which made one.
    pub(super) fn watch_link(&self, path: &str, here: &Address) -> Result<WatchLink, Refused> {
        let invited = self.invites.back().and_then(|(.., url)| url.rsplit_once("/join/"));
        let (base, advice) = self.public_base(invited.map(|(base, _)| base), here)?;
        let command = if path.starts_with("/game/") { "watch" } else { "replay" };
        Ok(WatchLink { url: format!("{base}{path}"), command, advice })
    }

    pub(super) fn tournament_links(
        &self,
        tournament: &Tournament,
        here: &Address,
    ) -> Result<TournamentLinks, Refused> {
        let stated = tournament.url.rsplit_once("/tournament/").map(|(base, _)| base);
        let ((base, advice), id) = (self.public_base(stated, here)?, tournament.listed.id);
        let (entry, wall) = (format!("{base}/tournament/{id}"), format!("{base}/wall/{id}"));
        let ssh = self.ssh.as_ref().map(|ssh| format!("{ssh} join tournament/{id}"));
        Ok(TournamentLinks { entry, wall, ssh, advice })
    }

    /// What a link for others starts with, and who can open it. The server may have `stated` one.
    fn public_base(
        &self,
        stated: Option<&str>,
        here: &Address,
    ) -> Result<(String, Option<String>), Refused> {
        let (base, advice) = match &self.link {
            Some(Update::NoLink(why)) => return Err(printable(why)),
            Some(Update::Link { base, advice, .. }) => (base.clone(), Some(printable(advice))),
            Some(Update::Notice(_)) | None => {
                let base = stated.map_or_else(|| here.to_string(), str::to_owned);
                let local = base.parse::<Address>().is_ok_and(|address| address.is_loopback());
                (base, local.then(|| LOOPBACK.to_owned()))
            }
        };
        Ok((printable(base.trim_end_matches('/')), advice))
    }

    /// Where the hosted game has moved to, while the opponent has yet to follow.
    pub(super) fn new_address(&self) -> Option<&str> {
        let Some(Update::Link { base, .. }) = &self.link else { return None };
        self.stranded.then_some(base)
    }

    /// What keeps an absent opponent from a hosted game, where the cause is on the host's side.
    pub(super) fn obstacle(&self, absent: &str) -> Option<String> {
        if let Some(Update::NoLink(why)) = &self.link {
            return Some(printable(why));
        }
        // Browsers and clients keep a key for each address, so the friend is a stranger there.
        self.new_address().map(|_| format!("{absent} needs a sign-in link for the new address."))
    }
}

#[cfg(test)]
#[test]
fn each_game_keeps_its_invite_and_a_move_is_an_obstacle_until_the_opponent_is_back() {
    use super::samples::{classic, id, read};

    let (mut hosting, bob) = (Hosting::default(), "Bob");
    hosting.created(id(1), "K7M2QX9A".parse().unwrap(), "https://a.example/1".into());
    hosting.created(id(2), "22222222".parse().unwrap(), "https://a.example/2".into());
    let waiting = read(classic(1, "", serde_json::json!({"status": "waiting"})));
    assert_eq!(hosting.invitation(&waiting, false).unwrap().link.unwrap(), "https://a.example/1");
    let moved =
        Update::Link { base: "https://b.example".into(), advice: String::new(), moved: true };
    hosting.hear(moved, &mut Cues::default());
    assert_eq!(hosting.obstacle(bob).unwrap(), "Bob needs a sign-in link for the new address.");
    hosting.opponent_here();
    assert_eq!(hosting.obstacle(bob), None);
}
