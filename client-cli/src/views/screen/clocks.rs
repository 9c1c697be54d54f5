//! When a clock or a countdown on screen next shows another figure.

use std::time::{Duration, Instant};

use super::game;
use crate::model::{Model, Role, Scene, Table};

pub(super) fn next_tick(model: &Model) -> Option<Instant> {
    // Each count is the time that it has left, and the milliseconds in its last figure.
    let now = model.now();
    let second = |at: Instant| (at.saturating_duration_since(now), 1000);
    let clock = |table: &Table| {
        let left = table.time_left(table.ticking()?, now)?;
        Some((left, if left < game::SHORT_TIME { 100 } else { 1000 }))
    };
    let counting = match model.scene() {
        _ if model.link().is_lost()
            && model.table().is_none_or(|table| table.role() != Role::Local) =>
        {
            [None, None]
        }
        Scene::Seeking(seek) => [seek.bot_at.map(second), None],
        Scene::Table(table) => {
            [clock(table), table.forfeit_at().or(table.claim_at(now)).map(second)]
        }
        Scene::Lobby | Scene::BetweenGames => {
            let left = model.tournament_in_view().and_then(|hall| hall.time_left(now));
            [left.map(|left| (left, 1000)), None]
        }
    };
    let on_wall = model.wall().into_iter().flat_map(|wall| wall.tables()).map(clock);
    let counting =
        counting.into_iter().chain(on_wall).flatten().filter(|(left, _)| !left.is_zero());
    counting
        .map(|(left, unit)| now + Duration::from_millis(left.as_millis() as u64 % unit + 1))
        .min()
}
