//! The tournament that the player has asked for and not yet got. One wish never makes two.

use noughts_protocol::{ClientMessage, Format, Refusal, TournamentId};

use super::cue::{Cue, Cues};
use super::event::{Refused, Tone};
use super::facts::{Facts, LinkState};
use super::hall::Hall;
use super::pending;
use crate::Plan;
use crate::wire::Request;

const RESUMED: &str = "You are back at your open tournament. To organise another, finish it first.";

#[derive(Default)]
pub(super) struct Organising(Option<Wish>);

struct Wish {
    plan: Plan,
    request: Request,
    /// The player's tournaments from before the wish, which cannot be its answer.
    earlier: Vec<TournamentId>,
    /// It has gone out on this socket.
    sent: bool,
    vital: bool,
}

impl Organising {
    pub(super) fn is_settled(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn is_vital(&self) -> bool {
        self.0.as_ref().is_some_and(|wish| wish.vital)
    }

    pub(super) fn doing(&self) -> Option<&'static str> {
        pending::doing(&self.0.as_ref()?.request)
    }

    pub(super) fn wish(
        &mut self,
        plan: Plan,
        vital: bool,
        own: &[TournamentId],
        facts: Facts,
    ) -> Result<(), Refused> {
        facts.check_several("tournaments")?;
        let name = plan.title().parse().map_err(|why: Refusal| why.to_string())?;
        let mut request =
            ClientMessage::organise(name, plan.format, plan.variant, plan.time_control()?)
                .with_opening(plan.opening);
        if let ClientMessage::Organise { minutes, private, rated, .. } = &mut request {
            *minutes = (plan.format == Format::Arena).then_some(plan.minutes);
            (*private, *rated) = (!plan.listed, plan.rated);
        }
        let earlier = if plan.resume { Vec::new() } else { own.to_vec() };
        self.0.get_or_insert(Wish { plan, request: request.into(), earlier, sent: false, vital });
        Ok(())
    }

    /// Looks among the player's `own` for the answer, and asks only once those are all `known`.
    pub(super) fn follow<'a>(
        &mut self,
        own: impl Iterator<Item = &'a Hall>,
        known: bool,
        facts: Facts,
        out: &mut Cues,
    ) {
        let Some(wish) = self.0.as_mut().filter(|_| facts.link == LinkState::Up) else { return };
        let is_answer = |hall: &&Hall| {
            let fits = wish.plan.resume || hall.state().listed.name == wish.plan.title();
            fits && hall.is_organiser() && !wish.earlier.contains(&hall.id())
        };
        match own.filter(is_answer).last() {
            Some(hall) => {
                if wish.plan.resume && !wish.sent {
                    out.say(Tone::News, RESUMED);
                }
                out.push(Cue::ShowHall { tournament: hall.id(), to_enter: false });
                self.0 = None;
            }
            None if known && !wish.sent => {
                wish.sent = true;
                out.ask(wish.request.clone());
                if wish.vital {
                    out.push(Cue::Vital);
                }
            }
            None => {}
        }
    }

    pub(super) fn dropped(&mut self) {
        self.0.iter_mut().for_each(|wish| wish.sent = false);
    }

    pub(super) fn refused(&mut self, request: &Request) {
        self.0.take_if(|wish| wish.request == *request);
    }
}
