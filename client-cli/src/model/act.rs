//! What the user asks for: carried out, sent to the server, or refused in a sentence.

use std::time::Duration;

use noughts_protocol::{ClientMessage, MarkChoice};
use noughts_rules::Starter;

use super::{Action, Effect, LinkState, Model, Query, Role, Scene, Table, Tone};
use crate::{Opponent, Pasted, Play, Start, Ticket};

pub(super) type Refused = String;

pub(super) const NO_GAME: &str = "There is no game on the table.";
const BOUND: &str = "Your opponent is waiting. Finish or resign this game first.";

impl Model {
    pub(super) fn act(&mut self, action: Action) -> Result<(), Refused> {
        match action {
            Action::Play(play) => self.play(play)?,
            Action::Join(pasted) => self.go_to(Some(pasted), true)?,
            Action::Watch(pasted) => self.go_to(pasted, false)?,
            Action::Local(variant, starter) => {
                self.check_free()?;
                self.sit_locally(variant, starter);
            }
            Action::Resume => {
                let game = self.parked.take().ok_or("You have no unfinished game.")?;
                // Only the server knows how the clocks stand by now.
                let stale = game.clock.is_some() && self.left.contains(&game.game);
                let again = ClientMessage::Join { invite: None, game: Some(game.game) };
                self.sit(game);
                if stale {
                    self.send(again);
                }
            }
            Action::BotNow | Action::KeepWaiting if self.table().is_none() => {
                let Scene::Seeking(seek) = self.scene else {
                    return Err("You are not waiting for an opponent.".into());
                };
                let now = action == Action::BotNow;
                self.wish_for(self.seek(
                    seek.variant,
                    seek.clock,
                    now,
                    now.then_some(Duration::ZERO),
                ));
            }
            Action::Mute => {
                self.muted = !self.muted;
                self.say(Tone::News, if self.muted { "Chat is muted." } else { "Chat is on." });
            }
            Action::Rename(name) => self.send_now(ClientMessage::Rename { name })?,
            Action::ToggleBell => {
                self.settings.bell = !self.settings.bell;
                let on = self.settings.bell;
                self.say(Tone::News, if on { "The bell is on." } else { "The bell is off." });
                self.effects.push(Effect::Remember(self.settings));
            }
            Action::Configure(settings) => {
                self.settings = settings;
                self.effects.push(Effect::Remember(settings));
            }
            Action::Fetch(query) => self.fetch(query)?,
            Action::Show { record, review } => self.show_record(*record, review),
            Action::Replay => self.replay_table(false)?,
            Action::Review => self.review()?,
            Action::Step(ply) => self.step(ply)?,
            Action::OlderGames => self.turn_page(true)?,
            Action::NewerGames => self.turn_page(false)?,
            Action::Save { name, ending } => self.save(name, ending)?,
            Action::Back => self.back()?,
            Action::Quit => {
                // The opponent then need not wait for a rematch that will not come.
                if let Some(table) = self.table().filter(|table| table.is_over()) {
                    self.send(ClientMessage::Leave { game: table.game.game });
                }
                self.effects.push(Effect::Exit(Ok(())));
            }
            action => match self.table().ok_or(NO_GAME)?.role {
                Role::Local => self.act_locally(action)?,
                _ => self.act_at_table(action)?,
            },
        }
        Ok(())
    }

    pub(super) fn play(&mut self, play: Play) -> Result<(), Refused> {
        self.check_online()?;
        let Play { variant, clock, opponent, mark, starter, .. } = play;
        let create =
            |private, bot| ClientMessage::create(variant, clock, mark, private, bot, starter);
        if opponent == Opponent::Anyone && (mark, starter) != (MarkChoice::X, Starter::Winner) {
            self.say(Tone::News, "A quick match draws the marks at random, then alternates them.");
        }
        self.pages.clear();
        self.wish_for(match opponent {
            Opponent::Anyone => self.seek(variant, clock, true, None),
            Opponent::Bot(level) => create(false, Some(level)),
            Opponent::Listed => create(false, None),
            Opponent::Friend => create(true, None),
        });
        Ok(())
    }

    fn go_to(&mut self, pasted: Option<Pasted>, to_play: bool) -> Result<(), Refused> {
        self.check_online()?;
        self.check_free()?;
        self.pages.clear();
        self.channel = pasted.is_none();
        let Some(Pasted { address, ticket }) = pasted else {
            self.wish_for(ClientMessage::Watch { game: None });
            return Ok(());
        };
        let here = self.address.as_ref().map(crate::Address::key);
        if let Some(address) = address.filter(|address| Some(address.key()) != here) {
            self.say(Tone::News, format!("Connecting to {address}..."));
            let start = if to_play { Start::Join(ticket) } else { Start::Watch(Some(ticket)) };
            self.effects.push(Effect::Travel(address, start));
            return Ok(());
        }
        let join = |invite, game| ClientMessage::Join { invite, game };
        match (ticket, to_play) {
            (Ticket::Invite(invite), true) => self.wish_for(join(Some(invite), None)),
            (Ticket::Game(game), true) => self.wish_for(join(None, Some(game))),
            (Ticket::Invite(invite), false) => self.fetch(Query::Invited(invite))?,
            (Ticket::Game(game), false) => self.wish_for(ClientMessage::Watch { game: Some(game) }),
        }
        Ok(())
    }

    fn back(&mut self) -> Result<(), Refused> {
        let had_page = self.loading.take().is_some() || self.pages.pop().is_some();
        if self.link == LinkState::Unused {
            if !had_page || (self.pages.is_empty() && self.table().is_none()) {
                self.effects.push(Effect::Exit(Ok(())));
            }
            return Ok(());
        }
        if had_page {
            return Ok(());
        }
        self.check_free()?;
        let waiting =
            self.table().is_some_and(|table| table.is_waiting() && table.mark().is_some());
        if waiting || matches!(self.scene, Scene::Seeking(_)) {
            return self.send_now(ClientMessage::Cancel);
        }
        (self.channel, self.wish) = (false, None);
        self.change_scene(Scene::Lobby);
        Ok(())
    }

    /// Asks for a game, now and again after each drop until it comes.
    pub(super) fn wish_for(&mut self, wish: ClientMessage) {
        self.wish = Some(wish.clone());
        self.send(wish);
    }

    pub(super) fn send_now(&mut self, message: ClientMessage) -> Result<(), Refused> {
        self.check_online()?;
        if self.link != LinkState::Up {
            return Err("Not connected just now. Try again in a moment.".into());
        }
        self.send(message);
        Ok(())
    }

    pub(super) fn check_online(&self) -> Result<(), Refused> {
        if self.link == LinkState::Unused {
            return Err("That needs a server. Run `noughts` for the lobby.".into());
        }
        Ok(())
    }

    fn check_free(&self) -> Result<(), Refused> {
        if self.table().is_some_and(Table::is_binding) { Err(BOUND.into()) } else { Ok(()) }
    }
}
