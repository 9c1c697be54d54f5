//! Finding people: past opponents, and whoever is here.

use std::convert::Infallible;

use noughts_protocol::{GameId, Person, PlayerId, ServerMessage};

use super::access::{Asker, account};
use crate::account::{Identity, name};
use crate::game::{Game, Role};
use crate::hub::job::{Decided, Decision};
use crate::hub::view::View;
use crate::store::{Acquaintance, Question, Search};

pub(super) fn ask(view: &View, asker: Asker, name: Option<String>) -> Decided {
    let search = search(view, &account(view, asker.player)?.identity, name);
    Ok(Decision::NOTHING.and_inquire(Question::People(search)))
}

/// `stored` are those whom the store has found. A lone server adds what only it knows: who is online.
pub(super) fn compose(
    view: &View,
    asker: Asker,
    name: Option<String>,
    stored: &[Acquaintance],
) -> Decided {
    let own = &account(view, asker.player)?.identity;
    let search = search(view, own, name);
    let stranger = |id| {
        let Identity { name, program, .. } = &view.players.account(id)?.identity;
        Some(Acquaintance {
            id,
            name: name.clone(),
            program: *program,
            met: false,
            online: true,
            game: None,
        })
    };
    let strangers = view.players.find_online(&search.part_of_name).filter_map(stranger);
    let Ok(found) = search.choose(stored.iter().cloned().chain(strangers).map(Ok::<_, Infallible>));
    let tags = name::tags(found.iter().map(|found| (found.id, &found.name)));
    let players = found.into_iter().zip(tags).map(|(found, tag)| {
        let is_held_online = view.players.get(found.id).is_some_and(|player| player.is_online());
        let mut person = Person::new(found.id, found.name, found.online || is_held_online);
        (person.tag, person.met, person.blocked) = (tag, found.met, own.blocks(found.id));
        (person.program, person.game) =
            (found.program, found.game.or_else(|| public_game(view, found.id)));
        // Anyone can be blocked, so that must not be a way to follow someone who is hidden.
        if person.blocked && !person.met {
            (person.online, person.game) = (false, None);
        }
        person
    });
    Ok(Decision::reply(ServerMessage::players(players.collect())))
}

fn search(view: &View, own: &Identity, name: Option<String>) -> Search {
    let games = view.players.unfinished_games(own.id);
    let games = games.filter_map(|game| view.tables.get(game)).map(|table| table.game());
    let opponents = games.filter(|game| game.is_between_people()).flat_map(|game| game.people());
    let mut part_of_name = name.unwrap_or_default().trim().to_lowercase();
    // No name has one, and PostgreSQL refuses some.
    part_of_name.retain(|c| !c.is_control());
    Search {
        asker: own.id,
        part_of_name,
        opponents: opponents.filter(|&other| other != own.id).collect(),
        blocked: own.particulars.blocked.clone(),
    }
}

fn public_game(view: &View, player: PlayerId) -> Option<GameId> {
    let games =
        view.players.games_with_role(player, Role::Live).filter_map(|game| view.tables.get(game));
    let is_public = |game: &&Game| !game.terms.private && game.empty_seat().is_none();
    games.map(|table| table.game()).filter(is_public).map(|game| game.id).last()
}
