//! The order of the entrants, and a tournament as the wire shows it.

use std::cmp::Reverse;

use noughts_protocol::{self as wire, Out, PlayerId, Standing};
use noughts_rules::Mark;

use super::{Entrant, Phase, Schedule, Tournament, round_robin};
use crate::account::name;
use crate::base::time::{Time, millis};

pub(crate) struct Ranking {
    /// The places of those who are listed, best first, each with their tiebreak.
    order: Vec<(usize, u64)>,
}

impl Ranking {
    pub(crate) fn of(tournament: &Tournament) -> Ranking {
        let tally = |place: usize| &tournament.entrants[place].tally;
        let mut tiebreaks = vec![0; tournament.entrants.len()];
        for bout in &tournament.bouts {
            let Some((outcome, places)) = bout.outcome.zip(tournament.places_in(bout)) else {
                continue;
            };
            for mark in Mark::BOTH {
                tiebreaks[places[mark]] +=
                    u64::from(outcome.points(mark) * tally(places[mark.other()]).points());
            }
        }
        let places = tournament.field().map(|entrant| entrant.entry.place);
        let mut order = Vec::from_iter(places.map(|place| (place, tiebreaks[place])));
        order
            .sort_by_key(|&(at, tiebreak)| Reverse((tally(at).points(), tiebreak, tally(at).wins)));
        Ranking { order }
    }

    /// With at most so many lines and games, and without its link.
    pub(crate) fn view(
        &self,
        tournament: &Tournament,
        most: usize,
        is_away: impl Fn(PlayerId) -> bool,
        now: Time,
    ) -> wire::Tournament {
        let charter = &tournament.charter;
        let mut view = wire::Tournament::new(tournament.listed(), String::new(), charter.organiser);
        view.private = charter.private;
        view.played = tournament.field().map(|entrant| entrant.tally.games).sum::<u32>() / 2;
        view.ends_in_ms = tournament.ends_in_ms(now);
        if let Some((round, rounds)) = (charter.schedule == Schedule::RoundRobin)
            .then(|| round_robin::progress(tournament))
            .flatten()
        {
            view.rounds = Some(rounds);
            view.round =
                (!tournament.bouts.is_empty() || charter.phase == Phase::Playing).then_some(round);
            view.longest_ms =
                (charter.phase == Phase::Waiting).then(|| millis(round_robin::longest(tournament)));
        }
        for game in self.order.iter().filter_map(|&(at, _)| tournament.entrants[at].tally.playing) {
            if view.games.len() < most && !view.games.contains(&game) {
                view.games.push(game);
            }
        }
        view.standings.extend((0..most.min(self.order.len())).map(|at| self.line(tournament, at)));
        let mut people =
            Vec::from_iter(view.standings.iter_mut().filter(|line| line.bot.is_none()));
        let tags = name::tags(people.iter().map(|line| (line.id, &line.name)));
        for (line, tag) in people.iter_mut().zip(tags) {
            line.tag = tag;
            line.out = line.out.or((charter.is_open() && is_away(line.id)).then_some(Out::Away));
        }
        view
    }

    /// The player's line, if it is not among the first so many.
    pub(crate) fn line_below(
        &self,
        tournament: &Tournament,
        shown: usize,
        player: PlayerId,
    ) -> Option<Standing> {
        let own = tournament.entrant(player)?.entry.place;
        let below = self.order.iter().skip(shown).position(|&(place, _)| place == own)?;
        Some(self.line(tournament, shown + below))
    }

    fn line(&self, tournament: &Tournament, at: usize) -> Standing {
        let (place, tiebreak) = self.order[at];
        let entrant @ Entrant { entry, tally } = &tournament.entrants[place];
        let mut line = Standing::new(entry.player, entry.name.clone(), at as u32 + 1);
        (line.bot, line.program, line.game) = (entry.bot(), entry.program, tally.playing);
        (line.points, line.tiebreak) = (tally.points(), tiebreak);
        (line.games, line.wins, line.draws) = (tally.games, tally.wins, tally.draws);
        let is_open = tournament.charter.is_open();
        line.out = entrant.out().filter(|&out| is_open || out != Out::Paused);
        line.to_play = (is_open && tournament.charter.schedule == Schedule::RoundRobin)
            .then(|| round_robin::to_play(tournament, entrant));
        line
    }
}
