//! The game that the player has asked for and not yet got.

use std::time::{Duration, Instant};

use noughts_protocol::{ClientMessage, GameId, MarkChoice};
use noughts_rules::Starter;

use super::cue::{Change, Cue, Cues, State};
use super::event::{Action, Approach, Effect, Query, Refused, Tone, Whom};
use super::facts::{Facts, LinkState, StepsIn};
use super::{pending, seek};
use crate::wire::{Game, Named, Request, Stakes, Terms};
use crate::{Address, Opponent, Pasted, Play, SignIn, Start, Ticket};

/// How long the channel stays on a finished game, which also leaves time for a rematch.
const LINGER: Duration = Duration::from_secs(5);
const ANY_GAME: Request = Request::Plain(ClientMessage::Watch { game: None });

#[derive(Default)]
pub(super) struct Wishes {
    /// What to do once the server has said who the player is.
    start: Option<Start>,
    /// The player's latest live game, as the welcome names it.
    current: Option<GameId>,
    /// The `seek`, `create`, `join` or `watch` whose game has not come yet.
    wish: Option<Request>,
    /// The open game that has ended the seek, until its state comes.
    found: Option<GameId>,
    /// The watcher moves on to another game when this one ends.
    channel: bool,
    /// When the channel last tried to move on.
    moved_on: Option<Instant>,
}

impl Wishes {
    pub(super) fn is_starting(&self) -> bool {
        self.start.is_some()
    }

    pub(super) fn is_arriving(&self) -> bool {
        self.start.is_some() || self.wish.is_some() || self.found.is_some()
    }

    pub(super) fn doing(&self) -> Option<&'static str> {
        self.wish.as_ref().and_then(pending::doing)
    }

    pub(super) fn is_channel(&self) -> bool {
        self.channel
    }

    pub(super) fn start_with(&mut self, start: Start) {
        self.start = Some(start);
    }

    pub(super) fn make(&mut self, wish: impl Into<Request>, out: &mut Cues) {
        let wish = wish.into();
        if self.wish.replace(wish.clone()).as_ref() != Some(&wish) {
            out.ask(wish);
        }
    }

    pub(super) fn play(&mut self, play: Play, facts: Facts, out: &mut Cues) -> Result<(), Refused> {
        facts.check_online()?;
        if play.opponent == Opponent::Anyone {
            if play.days.is_some() || play.best_of.is_some() {
                return Err(
                    "A quick match is one game, played now. Invite or challenge someone.".into()
                );
            }
            if (play.mark, play.starter) != (MarkChoice::X, Starter::Winner) {
                let news = "A quick match draws the marks at random, then alternates them.";
                out.say(Tone::News, news);
            }
            return self.seek(play.terms(), facts, out);
        }
        if play.stakes() != Stakes::default() || matches!(play.opponent, Opponent::Player(_)) {
            facts.check_several("challenges, slow games, matches or a choice of rating")?;
        }
        out.push(Cue::Uncover);
        self.make(play.create(), out);
        Ok(())
    }

    pub(super) fn seek(
        &mut self,
        terms: Terms,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        facts.check_online()?;
        out.push(Cue::Uncover);
        self.make(facts.seek(terms, StepsIn::AsUsual), out);
        Ok(())
    }

    /// Joins or watches a game, which may be on another server than the one `here`.
    pub(super) fn go_to(
        &mut self,
        pasted: Option<Pasted>,
        to_play: bool,
        here: Option<&Address>,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        facts.check_online()?;
        facts.check_free()?;
        out.push(Cue::Uncover);
        self.channel = pasted.is_none();
        let is_here = pasted.as_ref().is_none_or(|pasted| pasted.is_on(here));
        let Some(Pasted { address, ticket }) = pasted else {
            self.make(ANY_GAME, out);
            return Ok(());
        };
        if let Some(address) = address.filter(|_| !is_here) {
            out.say(Tone::News, format!("Connecting to {address}..."));
            let start = if to_play { Start::Join(ticket) } else { Start::Watch(Some(ticket)) };
            out.effect(Effect::Travel(address, start));
            return Ok(());
        }
        let join = |invite, game| ClientMessage::Join { invite, game };
        match (ticket, to_play) {
            (Ticket::Invite(invite), true) => self.make(join(Some(invite), None), out),
            (Ticket::Game(game), true) => self.make(join(None, Some(game)), out),
            (Ticket::Invite(code), false) => {
                out.push(Cue::Act(Action::Fetch(Query::Invited(code))))
            }
            (Ticket::Game(game), false) => {
                self.make(ClientMessage::Watch { game: Some(game) }, out)
            }
            (Ticket::Tournament(tournament), to_enter) => {
                facts.check_several("tournaments")?;
                out.push(Cue::ShowHall { tournament, to_enter });
            }
            (Ticket::Wall(tournament), _) => {
                facts.check_several("a wall")?;
                out.push(Cue::ShowWall(tournament));
            }
        }
        Ok(())
    }

    /// Signing in takes a new socket, even on the same server.
    pub(super) fn sign_in(
        &self,
        link: SignIn,
        facts: Facts,
        out: &mut Cues,
    ) -> Result<(), Refused> {
        facts.check_online()?;
        facts.check_free()?;
        out.say(Tone::News, format!("Signing in at {}...", link.address));
        out.effect(Effect::Travel(link.address.clone(), Start::SignIn(link)));
        Ok(())
    }

    pub(super) fn welcomed(&mut self, current: Option<GameId>) {
        (self.current, self.found) = (current, None);
    }

    /// Does what the command line asked for, the first time that the player's games are known.
    pub(super) fn caught_up(&mut self, states: Vec<State>, facts: Facts, out: &mut Cues) {
        let Some(start) = self.start.take() else {
            let mut arrivals = states.iter().filter(|state| state.change.is_arrival());
            let wished =
                arrivals.find(|state| self.settle(state, facts, out)).map(|state| state.game.game);
            return out.push(Cue::Returned(states, wished));
        };
        let games = states.iter().map(|state| &*state.game).filter(|game| !game.is_over());
        let mut seated: Vec<_> = games.filter(|game| facts.mark_in(game).is_some()).collect();
        seated.sort_by_key(|game| {
            (!game.is_slow(), game.is_playing(), self.current == Some(game.game))
        });
        let find = |fits: &dyn Fn(&Game) -> bool| seated.iter().rfind(|game| fits(game));
        let own = match &start {
            Start::Lobby => find(&|game| states.len() == 1 && !game.is_slow()),
            Start::Play(play) => find(&|game| goes_back(*play, game)),
            Start::SignIn(link) => find(&|game| link.game == Some(game.game)),
            _ => None,
        };
        let is_practice = |game: &Game| {
            let has_moved = facts.mark_in(game).is_some_and(|mine| game.has_moved(mine));
            game.bot().is_some() && game.tournament.is_none() && has_moved
        };
        if let Start::Play(play @ Play { opponent: Opponent::Bot(_) | Opponent::Anyone, .. }) =
            start
            && facts.personal
            && own.is_none()
            && find(&is_practice).is_some()
        {
            return out.effect(Effect::Propose(Action::Play(play)));
        }

        out.push(Cue::Begin(match (own, start) {
            (Some(game), _) => Action::Open(game.game),
            (_, Start::Play(play)) => Action::Play(play),
            (_, Start::Join(ticket)) => Action::Join(Pasted::here(ticket)),
            (_, Start::Watch(ticket)) => Action::Watch(ticket.map(Pasted::here)),
            (_, Start::SignIn(SignIn { game: Some(game), .. })) => {
                Action::watch(Ticket::Game(game))
            }
            (_, Start::Organise(plan)) => return out.push(Cue::Begin(Action::Organise(plan))),
            (_, Start::People(name)) => Action::Who(name),
            (_, Start::Person(name)) => Action::About(Whom::Typed(name), Approach::Profile),
            (_, Start::Challenge(name, play)) => {
                Action::About(Whom::Typed(name), Approach::Challenge(play))
            }
            _ => return,
        }));
        if own.is_none() {
            out.push(Cue::Vital);
        }
    }

    pub(super) fn renew(&mut self, otherwise: Option<Request>, out: &mut Cues) {
        if let Some(wish) = self.wish.take().or(otherwise) {
            self.make(wish, out);
        }
    }

    /// Whether this is the game that was asked for. If so, the wish is over.
    pub(super) fn settle(&mut self, state: &State, facts: Facts, out: &mut Cues) -> bool {
        let State { game, change } = state;
        let (mine, shown) = (facts.mark_in(game).is_some(), facts.shown == Some(game.game));
        if self.found.take_if(|found| *found == game.game).is_some() {
            seek::tell_of_open_seat(game, facts, out);
            return true;
        }
        // A tournament's game comes unasked.
        let is_made = mine && game.tournament.is_none();
        let is_new = is_made && !game.is_over() && !shown && *change == Change::New;
        let granted = |wish: &mut Request| match wish {
            Request::Plain(ClientMessage::Watch { game: Some(id) }) => {
                *id == game.game || (shown && !mine)
            }
            Request::Plain(ClientMessage::Watch { game: None }) => {
                // A move in one of the player's own games may come in between.
                !game.is_over() && (!facts.is_party_to(game) || *change == Change::Repeated)
            }
            Request::Plain(ClientMessage::Join { game: Some(id), .. }) => mine && *id == game.game,
            Request::Plain(ClientMessage::Join { .. }) => {
                is_made && !game.is_aborted() && matches!(change, Change::New | Change::Repeated)
            }
            _ if !facts.several => is_new,
            Request::Plain(ClientMessage::Create { variant, bot, opponent, days, .. }) => {
                // Another device of the player's may be making a game too.
                is_new
                    && !game.quick
                    && game.stakes.days == *days
                    && opponent
                        .is_none_or(|id| game.challenges(id) || game.mark_of(&id.into()).is_some())
                    && game.board.variant.is(*variant)
                    && bot.is_none_or(|_| game.bot().is_some())
            }
            Request::Seek { terms, .. } => is_new && game.could_end_seek(terms),
            _ => false,
        };
        let granted = self.wish.take_if(granted);
        if matches!(granted, Some(Request::Seek { .. })) {
            seek::tell_of_open_seat(game, facts, out);
        }
        granted.is_some()
    }

    pub(super) fn seeking(&mut self) {
        self.channel = false;
        self.wish.take_if(|wish| matches!(wish, Request::Seek { .. }));
    }

    /// A seek has ended in an open game. It may have been another device's.
    pub(super) fn found(&mut self, game: GameId, is_shown: bool) {
        let was_wished = self.wish.take_if(|wish| matches!(wish, Request::Seek { .. })).is_some();
        self.found = (was_wished || is_shown).then_some(game);
    }

    pub(super) fn seated(&mut self) {
        self.channel = false;
    }

    pub(super) fn refused(&mut self, request: &Request) {
        self.wish.take_if(|wish| wish == request);
    }

    pub(super) fn give_up(&mut self) {
        (self.channel, self.wish, self.found) = (false, None, None);
    }

    /// When the channel moves on.
    pub(super) fn deadline(&self, facts: Facts) -> Option<Instant> {
        let free = self.channel && self.wish.is_none() && facts.link == LinkState::Up;
        let ended = facts.ended.filter(|_| free)?;
        Some(self.moved_on.map_or(ended, |tried| tried.max(ended)) + LINGER)
    }

    pub(super) fn tick(&mut self, facts: Facts, out: &mut Cues) {
        if self.deadline(facts).is_some_and(|at| at <= facts.now) {
            self.moved_on = Some(facts.now);
            self.make(ANY_GAME, out);
        }
    }
}

/// Whether the unfinished game is taken up in place of the one asked for.
fn goes_back(play: Play, game: &Game) -> bool {
    if !play.hosting {
        // A script's moves were never meant for a slow game.
        return play.resume && !game.is_slow();
    }
    let opponent = match game.bot() {
        Some(Named::Known(level)) => Opponent::Bot(*level),
        Some(Named::Unknown(_)) => return false,
        None if (game.is_playing() && !game.is_slow()) || play.resume => return true,
        None if game.private => Opponent::Friend,
        None => Opponent::Listed,
    };
    let other_side = if game.x.is_some() { MarkChoice::O } else { MarkChoice::X };
    let made = (opponent, game.terms(), game.stakes, game.starter);
    (!game.is_waiting() || play.mark != other_side)
        && made == (play.opponent, play.terms(), play.stakes(), Some(play.starter))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::samples::{asked, bot, classic, facts, id, state};

    #[test]
    fn a_wish_is_made_again_until_a_new_game_of_the_players_grants_it() {
        let (mut wishes, out) = (Wishes::default(), &mut Cues::default());
        wishes.play(Play { opponent: Opponent::Friend, ..Play::default() }, facts(), out).unwrap();
        let first = asked(out);
        assert!(!wishes.settle(&state(classic(1, "", json!({})), Change::Familiar), facts(), out));
        wishes.renew(Some(ANY_GAME), out);
        assert_eq!((&first[0]["type"], &asked(out)), (&json!("create"), &first));
        assert!(wishes.settle(&state(classic(2, "", json!({})), Change::New), facts(), out));
        wishes.renew(None, out);
        assert_eq!((out.take(), wishes.is_arriving()), (vec![], false));
    }

    #[test]
    fn a_host_goes_back_to_a_person_and_to_the_bot_only_on_the_same_terms() {
        let easy = Opponent::Bot(noughts_rules::Level::Easy);
        for (opponent, changes, resumes) in [
            (Opponent::Friend, json!({}), true),
            (Opponent::Friend, json!({"o": bot()}), false),
            (easy, json!({"o": bot()}), true),
            (easy, json!({"o": bot(), "starter": "loser"}), false),
        ] {
            let (mut wishes, out) = (Wishes::default(), &mut Cues::default());
            wishes.start_with(Start::Play(Play { opponent, hosting: true, ..Play::default() }));
            wishes.caught_up(vec![state(classic(1, "", changes), Change::New)], facts(), out);
            assert_eq!(out.take()[0] == Cue::Begin(Action::Open(id(1))), resumes, "{opponent:?}");
        }
    }

    #[test]
    fn the_channel_lingers_again_after_each_try() {
        let (mut wishes, out, facts) = (Wishes::default(), &mut Cues::default(), facts());
        wishes.go_to(None, false, None, facts, out).unwrap();
        wishes.refused(&ANY_GAME);
        let facts = Facts { ended: Some(facts.now), now: facts.now + LINGER, ..facts };
        wishes.tick(facts, out);
        assert_eq!(asked(out).len(), 2);
        wishes.refused(&ANY_GAME);
        assert_eq!(wishes.deadline(facts), Some(facts.now + LINGER));
    }
}
