//! The model as the driver and the views know it. Its parts stay out of their reach.

use std::time::Instant;

use noughts_protocol::{Name, PlayerId, Tally, TournamentId};
use noughts_rules::Mark;

use super::agenda::{self, Need};
use super::board::Board;
use super::channel::Lull;
use super::event::{Effect, Event};
use super::hall::Hall;
use super::hosting::{Invitation, TournamentLinks, WatchLink};
use super::link::Link;
use super::lobby::Item;
use super::pages::Page;
use super::preferences::Preferences;
use super::role::Role;
use super::router::Parts;
use super::scene::Scene;
use super::table::Table;
use super::wall::Wall;
use crate::profile::Settings;
use crate::wire::{ListedGame, Listing, Seat};
use crate::words;

pub(crate) struct Model {
    parts: Parts,
}

impl Model {
    pub(crate) fn new(now: Instant, settings: Settings) -> Model {
        Model { parts: Parts::new(now, Preferences::new(settings)) }
    }

    /// A model for another server, with the preferences that outlast one.
    pub(crate) fn afresh(&self) -> Model {
        Model { parts: Parts::new(self.now(), self.parts.preferences.afresh()) }
    }

    /// From now on the bot's reply waits a moment, so that the eye can follow.
    pub(crate) fn pace(&mut self) {
        self.parts.preferences.pace();
    }

    /// Names the server that runs this client for a visitor, if one does.
    pub(crate) fn serve_visitor(&mut self, server: Option<crate::Address>) {
        self.parts.preferences.visited = server;
    }

    pub(crate) fn read_from(&mut self, server: crate::Address) {
        self.parts.preferences.reads = Some(server);
    }

    pub(crate) fn saves_files(&self) -> bool {
        self.parts.preferences.visited.is_none()
    }

    /// From now on a person is at the keyboard, who can be asked things and told more than a script.
    pub(crate) fn serve_person(&mut self) {
        self.parts.preferences.serve_person();
    }

    /// Takes in one event, and says what must be done about it.
    pub(crate) fn update(&mut self, now: Instant, event: Event) -> Vec<Effect> {
        self.parts.update(now, event)
    }
}

/// What the driver and the views read.
impl Model {
    pub(crate) fn now(&self) -> Instant {
        self.parts.now
    }

    /// When the model next needs an `Event::Tick`. An idle client has no deadline.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        let facts = self.parts.facts();
        [
            self.parts.stage.deadline(self.parts.now),
            self.parts.wishes.deadline(facts),
            self.parts.attention.deadline(facts),
            self.parts.usher.deadline(),
            self.parts.channel.deadline(),
            self.wall().and_then(Wall::deadline),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// Whether everything asked for has been answered.
    pub(crate) fn is_settled(&self) -> bool {
        self.parts.link.is_settled()
            && self.parts.games.is_settled()
            && !self.parts.wishes.is_arriving()
            && self.parts.lobby.is_settled()
            && self.table().is_none_or(Table::is_settled)
            && self.parts.pages.is_settled()
            && !self.parts.people.is_searching()
            && self.parts.records.is_settled()
            && self.parts.absence.is_settled()
            && self.parts.hosting.is_settled()
            && self.parts.tournaments.is_settled()
            && self.parts.organising.is_settled()
    }

    /// Whether what the command line asked for has yet to come.
    pub(crate) fn is_starting(&self) -> bool {
        self.parts.wishes.is_starting()
            || self.parts.link.awaits_vital()
            || self.parts.people.awaits_vital()
            || self.parts.organising.is_vital()
    }

    /// Whether the scene is about to give way to a game that was asked for.
    pub(crate) fn is_arriving(&self) -> bool {
        self.parts.is_arriving()
    }

    /// What the client is doing for the player that the server has yet to answer.
    pub(crate) fn doing(&self) -> Option<&'static str> {
        self.parts.link.doing().or(self.parts.wishes.doing()).or(self.parts.organising.doing())
    }

    /// The made-up name, while the player is being asked for their own.
    pub(crate) fn name_in_question(&self) -> Option<&Name> {
        self.link().me().filter(|_| self.parts.naming.is_asking()).map(|me| &me.name)
    }

    /// Who waits at the game that the player joins once they have given a name, and on what terms.
    pub(crate) fn seat_in_question(&self, spell: impl Fn(&str) -> String) -> Option<String> {
        let game = self.parts.naming.seat()?;
        let host = if game.x.is_some() { Mark::X } else { Mark::O };
        let seating = words::sentence(&words::seating(
            host.other(),
            &game.terms(),
            game.stakes,
            game.starter,
        ));
        Some(format!(
            "{} is waiting for you: {}. {seating}",
            words::name(game, host),
            spell(&words::game_terms(game))
        ))
    }

    /// Whether an action is held until the player gives a name.
    pub(crate) fn awaits_name(&self) -> bool {
        self.parts.naming.is_holding()
    }

    /// The board being replayed, or else the one on the table.
    pub(crate) fn board(&self) -> Option<Board> {
        match self.pages().last() {
            Some(Page::Replay(replay)) => Some(replay.shown()),
            Some(_) | None => self.rewound().or(self.table().map(|table| table.board().clone())),
        }
    }

    /// The link to the game on show, and in a replay to the move or the side line on show.
    pub(crate) fn watch_link(&self) -> Result<WatchLink, String> {
        let path = match (self.pages().last(), self.table()) {
            (Some(Page::Replay(replay)), _) if replay.exhibit().is_contested() => {
                replay.exhibit().id().map(|id| format!("/game/{id}"))
            }
            (Some(Page::Replay(replay)), _) => {
                let id = replay.exhibit().id();
                (id.is_some() || replay.exhibit().can_be_judged())
                    .then(|| replay.spot(id.is_none()).path(id))
            }
            (_, Some(table)) => {
                (table.role() != Role::Local).then(|| format!("/game/{}", table.game().game))
            }
            (_, None) => return Err("There is no game on the table.".into()),
        };
        let (path, here) = path
            .zip(self.link().address().or(self.parts.preferences.reads.as_ref()))
            .ok_or("This game is not on a server that you are connected to, so it has no link.")?;
        self.parts.hosting.watch_link(&path, here)
    }

    pub(crate) fn is_channel(&self) -> bool {
        self.parts.wishes.is_channel()
    }

    pub(crate) fn link(&self) -> &Link {
        &self.parts.link
    }

    pub(crate) fn my_id(&self) -> Option<PlayerId> {
        self.link().me().map(|me| me.id)
    }

    /// Whether this game may have gone on unseen, because the link is lost.
    pub(crate) fn is_offline_at(&self, table: &Table) -> bool {
        self.link().is_lost() && table.role() != Role::Local
    }

    pub(crate) fn settings(&self) -> Settings {
        self.parts.preferences.settings()
    }

    pub(crate) fn is_muted(&self) -> bool {
        self.parts.preferences.is_muted()
    }

    pub(crate) fn scene(&self) -> &Scene {
        self.parts.stage.scene()
    }

    pub(crate) fn table(&self) -> Option<&Table> {
        self.parts.stage.table()
    }

    pub(crate) fn pages(&self) -> &[Page] {
        self.parts.pages.pile()
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.parts.pages.is_loading() || self.parts.people.is_searching()
    }

    /// The player's own games, with the one on the table, the most pressing first.
    pub(crate) fn agenda(&self) -> Vec<&Table> {
        self.parts.stage.agenda(self.parts.now)
    }

    /// Whether the list of the player's games is whole.
    pub(crate) fn knows_agenda(&self) -> bool {
        self.parts.games.is_settled()
            && self.parts.absence.is_settled()
            && self.parts.tournaments.is_settled()
    }

    /// How many games need the player, beside the one on the table.
    pub(crate) fn due_elsewhere(&self) -> usize {
        let shown = self.parts.facts().shown;
        let others = self.agenda().into_iter().filter(|table| Some(table.game().game) != shown);
        others.filter(|table| Need::of(table, self.parts.now).is_due()).count()
    }

    /// Whether the bot's game stands while a person is sought in its place.
    pub(crate) fn has_stand_in(&self) -> bool {
        self.parts.stage.stand_in().is_some()
    }

    /// Whether a new game against the bot would end one in which the player has moved.
    pub(crate) fn has_practice(&self) -> bool {
        self.parts.stage.practice().is_some()
    }

    /// The player's record against the person at the table.
    pub(crate) fn record(&self) -> Option<Tally> {
        self.parts.records.tally()
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.parts.people.is_hidden()
    }

    pub(crate) fn has_blocked(&self, player: PlayerId) -> bool {
        self.parts.people.has_blocked(player)
    }

    pub(crate) fn listing(&self) -> Option<&Listing> {
        self.parts.lobby.listing()
    }

    /// The player's own games and tournaments, then the lobby's.
    pub(crate) fn items(&self) -> Vec<Item> {
        let own = self.agenda();
        let listed =
            self.parts.lobby.items(&Vec::from_iter(own.iter().map(|table| table.game().game)));
        let games = own.iter().map(|table| agenda::item(table, &own, self.parts.now));
        let tournaments = &self.parts.tournaments;
        games
            .chain(tournaments.own().map(|hall| Item::of_tournament(&hall.state().listed, true)))
            .chain(self.parts.lobby.tournaments(tournaments.own_ids()))
            .chain(listed)
            .collect()
    }

    /// Whether the server ends with this client, and others reach it by a link.
    pub(crate) fn is_hosting(&self) -> bool {
        self.parts.hosting.is_hosting()
    }

    pub(crate) fn invitation(&self) -> Option<Invitation> {
        self.parts.hosting.invitation(self.table()?.game(), self.parts.naming.is_open())
    }

    pub(crate) fn new_address(&self) -> Option<&str> {
        self.table()?.absent_opponent().and(self.parts.hosting.new_address())
    }

    /// The opponent at the table, while they are away from a server that this client hosts.
    pub(crate) fn absent_guest(&self) -> Option<&Seat> {
        self.table()?.absent_opponent().filter(|_| self.is_hosting())
    }

    pub(crate) fn obstacle(&self) -> Option<String> {
        self.parts.hosting.obstacle(&self.table()?.absent_opponent()?.label())
    }
}

/// What the views read of tournaments, and of the ways to watch.
impl Model {
    /// The tournament whose standings are the scene.
    pub(crate) fn hall(&self) -> Option<&Hall> {
        self.tournament(self.parts.tournaments.shown().filter(|_| self.is_in_hall())?)
    }

    /// Whether a tournament's standings are the scene, even if its first state has yet to come.
    pub(crate) fn is_in_hall(&self) -> bool {
        let is_bare = matches!(self.scene(), Scene::Lobby) && self.wall().is_none();
        is_bare && self.parts.tournaments.shown().is_some()
    }

    pub(crate) fn tournament(&self, id: TournamentId) -> Option<&Hall> {
        self.parts.tournaments.get(id)
    }

    /// The tournament that is meant: that of the wall, of the game on the table, or last on show.
    pub(crate) fn tournament_in_view(&self) -> Option<&Hall> {
        let at_table = self.table().and_then(|table| table.game().tournament);
        let id = self.wall().and_then(Wall::tournament).or(at_table);
        self.tournament(id.or(self.parts.tournaments.shown())?)
    }

    pub(crate) fn tournament_links(&self, hall: &Hall) -> Result<TournamentLinks, String> {
        let here = self.link().address().ok_or("That needs a server.")?;
        self.parts.hosting.tournament_links(hall.state(), here)
    }

    /// Whether a group depends on this client's server. After the end they still read the results.
    pub(crate) fn hosts_tournament(&self) -> bool {
        self.is_hosting() && self.parts.tournaments.had_own()
    }

    /// Whether the player's entry waits for their name, or for the server.
    pub(crate) fn is_entering(&self) -> bool {
        self.awaits_name() || self.parts.tournaments.is_entering()
    }

    pub(crate) fn is_organising(&self) -> bool {
        !self.parts.organising.is_settled()
    }

    /// Whether the result on the table is about to give way to the standings or the next game.
    pub(crate) fn is_between_rounds(&self) -> bool {
        self.parts.usher.deadline().is_some()
    }

    /// Whether a tournament's game has taken the screen too lately for the player to have seen it.
    pub(crate) fn has_just_seated(&self, now: Instant) -> bool {
        self.parts.usher.has_just_seated(now)
    }

    pub(crate) fn wall(&self) -> Option<&Wall> {
        self.parts.wall.as_ref()
    }

    /// The earlier board that a spectator has stepped back to.
    pub(crate) fn rewound(&self) -> Option<Board> {
        Some(self.table()?.board().rewound(self.parts.rewind.ply()?))
    }

    /// The game that the channel would go to, and why it is about to leave one in play.
    pub(crate) fn up_next(&self) -> Option<(&ListedGame, Option<Lull>)> {
        Some((self.parts.channel.next()?, self.parts.channel.lull()))
    }
}
