//! The link: whether it is up, who the server says one is, and the requests that await an answer.

use std::time::Instant;

use noughts_protocol::{ClientMessage, ErrorCode, Name, Player, Refusal};

use super::cue::{Cue, Cues, State};
use super::event::{Effect, Refused, Tone};
use super::facts::{Facts, LinkState};
use super::pending;
use super::recent::Recent;
use crate::printable::printable;
use crate::wire::{Account, Request};
use crate::{Address, Error};

#[derive(Default)]
pub(crate) struct Link {
    state: LinkState,
    address: Option<Address>,
    me: Option<Player>,
    several: bool,
    asked: Recent<(i64, Request)>,
    /// The requests that a drop left unanswered, and the welcome that came after it.
    cut_off: Recent<Request>,
    account: Option<Account>,
    /// Why the link was last lost.
    trouble: Option<String>,
    last_reference: i64,
    /// The request that came from the command line, whose refusal ends the run.
    vital: Option<i64>,
}

impl Link {
    pub(crate) fn state(&self) -> LinkState {
        self.state
    }

    pub(crate) fn address(&self) -> Option<&Address> {
        self.address.as_ref()
    }

    pub(crate) fn me(&self) -> Option<&Player> {
        self.me.as_ref()
    }

    /// Whether the server lets a player have several games.
    pub(crate) fn has_several(&self) -> bool {
        self.several
    }

    /// Whether it was up once and is down now.
    pub(crate) fn is_lost(&self) -> bool {
        matches!(self.state, LinkState::Down { .. }) && self.me.is_some()
    }

    pub(crate) fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref().filter(|_| self.is_lost())
    }

    /// What the latest unanswered request is doing, if a person would wait for it.
    pub(super) fn doing(&self) -> Option<&'static str> {
        self.asked.iter().rev().find_map(|(_, request)| pending::doing(request))
    }

    /// Tells a person which of the requests that were cut off did not work.
    pub(super) fn caught_up(&mut self, unfinished: &[State], facts: Facts, out: &mut Cues) {
        let cut_off = std::mem::take(&mut self.cut_off);
        let Some(account) = self.account.take().filter(|_| facts.personal) else { return };
        let lost =
            cut_off.iter().filter_map(|request| pending::lost(request, &account, unfinished));
        lost.for_each(|news| out.say(Tone::Refusal, news));
    }

    pub(super) fn is_settled(&self) -> bool {
        !matches!(self.state, LinkState::Down { .. }) && self.asked.is_empty()
    }

    pub(super) fn awaits_vital(&self) -> bool {
        self.asked.iter().any(|(reference, _)| Some(*reference) == self.vital)
    }

    pub(super) fn connecting(&mut self, now: Instant) {
        self.state = LinkState::Down { since: now };
    }

    pub(super) fn welcomed(&mut self, address: Address, account: &Account, out: &mut Cues) {
        let player = account.player.clone();
        (self.several, self.account) = (account.several, Some(account.clone()));
        if let Some(before) = &self.me {
            out.say(Tone::News, "Connected again.");
            if before.id != player.id {
                out.push(Cue::Stranger);
            }
        }
        (self.state, self.address, self.me) = (LinkState::Up, Some(address), Some(player));
    }

    pub(super) fn dropped(&mut self, now: Instant, why: &Error, out: &mut Cues) {
        while let Some((_, request)) = self.asked.take(|_| true) {
            self.cut_off.push(request);
        }
        (self.state, self.trouble) =
            (LinkState::Down { since: now }, Some(printable(&why.to_string())));
        out.say(Tone::News, format!("{why} Reconnecting..."));
    }

    pub(super) fn send(&mut self, request: Request, out: &mut Cues) {
        let is_repeat = pending::is_once_only(&request)
            && self.asked.iter().any(|(_, asked)| *asked == request);
        if self.state == LinkState::Up && !is_repeat {
            self.last_reference += 1;
            self.asked.push((self.last_reference, request.clone()));
            out.effect(Effect::Send(self.last_reference, request));
        }
    }

    pub(super) fn make_vital(&mut self) {
        self.vital = Some(self.last_reference);
    }

    pub(super) fn confirmed(&mut self, reference: i64, out: &mut Cues) {
        if let Some((_, request)) = self.asked.take(|(asked, _)| *asked == reference) {
            out.push(Cue::Confirmed(request));
        }
    }

    pub(super) fn refused(
        &mut self,
        refusal: Refusal,
        reference: Option<i64>,
        facts: Facts,
        out: &mut Cues,
    ) {
        let Some((_, request)) = self.asked.take(|(asked, _)| Some(*asked) == reference) else {
            return out.say(Tone::Refusal, refusal);
        };
        match (&request, refusal.code, reference == self.vital) {
            (Request::Plain(ClientMessage::Leave { .. } | ClientMessage::Look { .. }), ..)
            | (Request::Plain(ClientMessage::Watch { game: None }), ErrorCode::NoSuchGame, _) => {}
            (_, ErrorCode::AlreadyPlaying, true) => out.fail(
                "A person is waiting for you in an unfinished game. \
                 Run `noughts play` without options to go back to it.",
            ),
            (_, ErrorCode::SeatTaken, is_vital)
                if let Some(link) = self.link_to(&request).filter(|_| facts.personal) =>
            {
                let text = format!("{refusal} To watch it, run `noughts watch {link}`.");
                if is_vital { out.fail(text) } else { out.say(Tone::Refusal, text) }
            }
            (.., true) => out.fail(&refusal),
            (Request::Plain(ClientMessage::Chat { text, .. }), ..) => {
                out.say(Tone::Refusal, format!("{refusal} Not sent: {text}"))
            }
            (
                Request::Accept { .. }
                | Request::Decline { .. }
                | Request::Plain(
                    ClientMessage::Move { .. }
                    | ClientMessage::Offer { .. }
                    | ClientMessage::Claim { .. }
                    | ClientMessage::Hint { .. },
                ),
                ..,
            ) => out.refuse_for_now(&refusal),
            (.., false) => out.say(Tone::Refusal, &refusal),
        }
        out.push(Cue::Refused(request, refusal));
    }

    /// The link to the game that a request would join.
    fn link_to(&self, request: &Request) -> Option<String> {
        let page = match request {
            Request::Plain(ClientMessage::Join { invite: Some(code), .. }) => {
                format!("join/{code}")
            }
            Request::Plain(ClientMessage::Join { game: Some(game), .. }) => format!("game/{game}"),
            _ => return None,
        };
        Some(format!("{}/{page}", self.address.as_ref()?))
    }

    pub(super) fn rename(
        &mut self,
        name: Name,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        facts.check_up().map(|()| self.send(ClientMessage::Rename { name }.into(), out))
    }

    pub(super) fn renamed(&mut self, player: Player, out: &mut Cues) {
        out.say(Tone::News, format!("You are now called {}.", player.name));
        self.me = Some(player);
    }
}

#[cfg(test)]
mod tests {
    use noughts_protocol::PlayerId;

    use super::*;
    use crate::model::samples::{ADA, BOB, account, facts, said};

    const CANCEL: Request = Request::Plain(ClientMessage::Cancel);

    fn welcome(link: &mut Link, id: PlayerId) -> Vec<Cue> {
        let out = &mut Cues::default();
        link.welcomed("noughts.example".parse().unwrap(), &account(id, &[], false), out);
        out.take()
    }

    #[test]
    fn a_request_is_answered_once_and_not_at_all_after_a_drop() {
        let (mut link, out) = (Link::default(), &mut Cues::default());
        link.send(CANCEL, out);
        assert_eq!(out.take(), []);
        welcome(&mut link, ADA);
        link.send(CANCEL, out);
        assert_eq!(out.take(), [Cue::Do(Effect::Send(1, CANCEL))]);
        link.send(ClientMessage::Handover.into(), &mut Cues::default());
        link.confirmed(1, out);
        link.confirmed(1, out);
        assert_eq!((out.take(), link.is_settled()), (vec![Cue::Confirmed(CANCEL)], false));
        link.dropped(Instant::now(), &Error::new("Lost."), &mut Cues::default());
        welcome(&mut link, ADA);
        link.confirmed(2, out);
        assert_eq!((out.take(), link.is_settled()), (vec![], true));
    }

    #[test]
    fn only_the_command_lines_refusal_ends_the_run() {
        let (mut link, out) = (Link::default(), &mut Cues::default());
        welcome(&mut link, ADA);
        link.send(CANCEL, out);
        link.make_vital();
        link.send(ClientMessage::Handover.into(), out);
        link.refused(Refusal::new(ErrorCode::NotAllowed, "Second."), Some(2), facts(), out);
        assert!(link.awaits_vital());
        link.refused(Refusal::new(ErrorCode::NotAllowed, "First."), Some(1), facts(), out);
        assert_eq!(said(out), "Second.\nexit: First.");
    }

    #[test]
    fn another_player_is_a_stranger_but_the_first_is_not() {
        let mut link = Link::default();
        let strangers = [ADA, ADA, BOB].map(|id| welcome(&mut link, id).contains(&Cue::Stranger));
        assert_eq!(strangers, [false, false, true]);
    }
}
