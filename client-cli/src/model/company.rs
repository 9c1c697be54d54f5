//! The people at a table: who is there, and what they say.

use noughts_protocol::Attendance;
use noughts_rules::Mark;

use super::cue::{Cue, Cues};
use super::event::Tone;
use super::facts::Facts;
use super::recent::Recent;
use crate::wire::{ChatLine, Game, Named, Presence};

#[derive(Default)]
pub(crate) struct Company {
    presence: Option<Presence>,
    chat: Recent<ChatLine>,
    /// A line has come since the table was last on screen.
    unread: bool,
}

impl Company {
    pub(crate) fn chat(&self) -> &Recent<ChatLine> {
        &self.chat
    }

    pub(crate) fn watchers(&self) -> u32 {
        self.presence.as_ref().map_or(0, |presence| presence.watchers)
    }

    pub(crate) fn attendance(&self, mark: Mark) -> Option<&Named<Attendance>> {
        self.presence.as_ref()?.seats[mark].as_ref()
    }

    /// Whether the opponent of a player, whose side is `mine`, is gone.
    pub(super) fn is_deserted(&self, mine: Option<Mark>) -> bool {
        self.opponent_is(mine, Attendance::Gone)
    }

    /// The same, or only away.
    pub(super) fn is_alone(&self, mine: Option<Mark>) -> bool {
        self.is_deserted(mine) || self.opponent_is(mine, Attendance::Away)
    }

    fn opponent_is(&self, mine: Option<Mark>, attendance: Attendance) -> bool {
        mine.and_then(|mine| self.attendance(mine.other()))
            .is_some_and(|theirs| theirs.is(attendance))
    }

    pub(super) fn unread_line(&self) -> Option<&ChatLine> {
        self.chat.back().filter(|_| self.unread)
    }

    pub(super) fn read(&mut self) {
        self.unread = false;
    }

    /// The chat of the game before carries on, ahead of what has been said here.
    pub(super) fn inherit(&mut self, before: &Company) {
        let since = std::mem::take(&mut self.chat);
        before.chat.iter().chain(since.iter()).for_each(|line| _ = self.keep(line));
    }

    pub(super) fn hear_chat(&mut self, line: &ChatLine, facts: Facts, out: &mut Cues) -> bool {
        let is_new = !facts.muted && self.keep(line);
        if is_new {
            out.say(Tone::Chat, line);
            self.unread = true;
        }
        is_new
    }

    /// Says whether the line is new. A stored one comes again each time that its game is entered.
    fn keep(&mut self, line: &ChatLine) -> bool {
        let is_new = !self.chat.iter().any(|held| line.repeats(held));
        if is_new {
            self.chat.push(line.clone());
        }
        is_new
    }

    /// Tells a player, whose side is `mine`, of their opponent's comings and goings.
    pub(super) fn hear_presence(
        &mut self,
        presence: &Presence,
        game: &Game,
        mine: Option<Mark>,
        out: &mut Cues,
    ) {
        let before = self.presence.replace(presence.clone());
        let Some(theirs) = mine.map(Mark::other) else { return };
        let Some((opponent, is)) = game.seat(theirs).zip(self.attendance(theirs)) else { return };
        let was = before.as_ref().and_then(|before| before.seats[theirs].as_ref());
        if is.is(Attendance::Here) {
            out.push(Cue::OpponentHere);
        }
        let news = match is {
            // Nobody is expected to stay at a slow game.
            _ if was == Some(is) || game.is_slow() => return,
            // Entrants are led away from a finished game.
            _ if game.is_over() && game.tournament.is_some() => return,
            Named::Known(Attendance::Here) if was.is_some() && opponent.bot.is_none() => "is back",
            Named::Known(Attendance::Gone) if game.is_over() => "has left",
            Named::Known(Attendance::Here | Attendance::Gone) => return,
            Named::Known(Attendance::Away) | Named::Unknown(_) => &format!("is {is}"),
        };
        out.say(Tone::News, format!("{} {news}.", opponent.label()));
    }
}

#[cfg(test)]
#[test]
fn an_opponents_changes_are_told_once_and_their_first_arrival_is_not() {
    use noughts_rules::ByMark;

    use super::samples::{classic, read, said};

    let (mut company, out) = (Company::default(), &mut Cues::default());
    let game = read(classic(1, "", serde_json::json!({})));
    let [here, away] = [Attendance::Here, Attendance::Away].map(Named::Known);
    for o in [here.clone(), away.clone(), away, Named::Unknown("asleep".into()), here] {
        let presence =
            Presence { game: game.game, seats: ByMark { x: None, o: Some(o) }, watchers: 0 };
        company.hear_presence(&presence, &game, Some(Mark::X), out);
    }
    assert_eq!(said(out), "Bob is away.\nBob is asleep.\nBob is back.");
}
