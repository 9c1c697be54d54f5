//! A game's state.

use noughts_protocol::{
    Claimable, ClockState, GameId, Name, Offer, PlayerId, Reason, Score, Series, Status,
    TournamentId,
};
use noughts_rules::{Level, Mark, Opened, Stage, Starter};
use serde_json::Value;
use unicode_security::skeleton;

use super::board::StatedBoard;
use super::terms::{Proposal, Stakes, Terms};
use super::value::{Named, flag, name, read, tag, tagged};

/// Of several offers by one side, the first of these is asked about first.
const OFFERS: [Offer; 3] = [Offer::Rematch, Offer::Draw, Offer::Takeback];
/// How much of an id the server's tags hold.
const TAG_LENGTH: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Game {
    pub game: GameId,
    pub seq: u64,
    pub board: StatedBoard,
    pub status: Named<Status>,
    /// Absent if it is a rule that this version does not know.
    pub starter: Option<Starter>,
    pub private: bool,
    pub quick: bool,
    pub stakes: Stakes,
    pub x: Option<Seat>,
    pub o: Option<Seat>,
    pub clock: Option<ClockState>,
    /// Each standing offer with its maker.
    pub offers: Vec<(Named<Offer>, Mark)>,
    pub claimable_in_ms: Claimable,
    /// The rule by which sides are chosen. `opened` is absent if this version does not know it.
    pub opening_rule: Option<Named<noughts_rules::Opening>>,
    pub opened: Option<Opened>,
    pub opening: Option<Opening>,
    pub score: Score,
    pub next: Option<GameId>,
    pub ended_at_ms: Option<u64>,
    /// What the side to move has left in a slow game.
    pub due_in_ms: Option<u64>,
    pub forfeit_in_ms: Option<u64>,
    /// Whom a challenge waits for.
    pub challenged: Option<Seat>,
    pub series: Option<Series>,
    pub proposal: Option<Proposal>,
    pub tournament: Option<TournamentId>,
}

impl Game {
    /// A private, untimed game in play, with both seats empty.
    pub(crate) fn new(game: GameId, board: StatedBoard) -> Game {
        Game {
            game,
            seq: 0,
            board,
            status: Status::Playing.into(),
            starter: None,
            private: true,
            quick: false,
            stakes: Stakes::default(),
            x: None,
            o: None,
            clock: None,
            offers: Vec::new(),
            claimable_in_ms: Claimable::default(),
            opening_rule: None,
            opened: None,
            opening: None,
            score: Score::default(),
            next: None,
            ended_at_ms: None,
            due_in_ms: None,
            forfeit_in_ms: None,
            challenged: None,
            series: None,
            proposal: None,
            tournament: None,
        }
    }

    pub(crate) fn read(value: &Value) -> Option<Game> {
        let status = match Named::read(&value["status"])? {
            Named::Unknown(_) if value["result"].is_object() => Status::Over.into(),
            status => status,
        };
        Some(Game {
            game: read(&value["game"])?,
            seq: read(&value["seq"])?,
            board: StatedBoard::read(value)?,
            status,
            starter: read(&value["starter"]),
            private: flag(&value["private"]),
            quick: flag(&value["quick"]),
            stakes: Stakes { best_of: read(&value["series"]["best_of"]), ..Stakes::read(value) },
            x: Seat::read(&value["x"]),
            o: Seat::read(&value["o"]),
            clock: read(&value["clock"]),
            offers: offers(&value["offers"]),
            claimable_in_ms: read(&value["claimable_in_ms"]).unwrap_or_default(),
            opening_rule: Named::read(&value["opened"]["rule"]),
            opened: read(&value["opened"]),
            opening: Opening::read(&value["opening"]),
            score: read(&value["score"]).unwrap_or_default(),
            next: read(&value["next"]),
            ended_at_ms: read(&value["ended_at_ms"]),
            due_in_ms: read(&value["due_in_ms"]),
            forfeit_in_ms: read(&value["forfeit_in_ms"]),
            challenged: Seat::read(&value["for"]),
            series: read(&value["series"]),
            proposal: Proposal::read(&value["proposal"]),
            tournament: read(&value["tournament"]),
        })
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.status.is(Status::Waiting)
    }

    pub(crate) fn is_over(&self) -> bool {
        self.status.is(Status::Over)
    }

    /// A status that this version does not know counts as play, since the game has no result.
    pub(crate) fn is_playing(&self) -> bool {
        !self.is_waiting() && !self.is_over()
    }

    pub(crate) fn is_aborted(&self) -> bool {
        self.ended_as(Reason::Aborted)
    }

    pub(crate) fn ended_as(&self, reason: Reason) -> bool {
        self.board.result.as_ref().is_some_and(|result| result.reason.is(reason))
    }

    pub(crate) fn is_slow(&self) -> bool {
        self.stakes.days.is_some()
    }

    pub(crate) fn has_moved(&self, mark: Mark) -> bool {
        match self.stage() {
            Some(Stage::Three | Stage::Choose) if mark == Mark::O => false,
            Some(_) | None => self.board.moves.len() > usize::from(mark == Mark::O),
        }
    }

    /// How far a swap2 opening has come, while it lasts.
    pub(crate) fn stage(&self) -> Option<Stage> {
        self.opening.as_ref()?.stage.as_ref()?.known().filter(|_| self.opened.is_some())
    }

    pub(crate) fn has_moved_last(&self, mark: Mark) -> bool {
        self.has_moved(mark) && self.board.moves.len().is_multiple_of(2) == (mark == Mark::O)
    }

    /// To resign before both have moved is to abort, and that leaves a match which has begun.
    pub(crate) fn resigning_loses_match(&self) -> bool {
        self.series.is_some_and(|series| series.number > 1) && !self.has_moved(Mark::O)
    }

    /// Whether a seek on these terms could have led here: by pairing, or to an open game's seat.
    pub(crate) fn could_end_seek(&self, terms: &Terms) -> bool {
        let is_plain =
            !self.private && !self.is_slow() && self.series.is_none() && self.bot().is_none();
        self.quick
            || (is_plain
                && self.tournament.is_none()
                && self.is_playing()
                && self.score == Score::default()
                && self.terms() == *terms)
    }

    pub(crate) fn has_empty_seat(&self) -> bool {
        self.x.is_none() || self.o.is_none()
    }

    pub(crate) fn challenges(&self, player: PlayerId) -> bool {
        self.challenged.as_ref().is_some_and(|seat| seat.id.is(player))
            && self.mark_of(&player.into()).is_none()
    }

    /// The other person in a game of the player's, whether seated or challenged.
    pub(crate) fn person_facing(&self, player: PlayerId) -> Option<&Seat> {
        let mut seats = [&self.x, &self.o, &self.challenged].into_iter().flatten();
        let is_party = seats.clone().any(|seat| seat.id.is(player));
        seats.find(|seat| is_party && !seat.id.is(player) && seat.bot.is_none())
    }

    pub(crate) fn seat(&self, mark: Mark) -> Option<&Seat> {
        match mark {
            Mark::X => self.x.as_ref(),
            Mark::O => self.o.as_ref(),
        }
    }

    pub(crate) fn mark_of(&self, player: &Named<PlayerId>) -> Option<Mark> {
        Mark::BOTH.into_iter().find(|&mark| self.seat(mark).is_some_and(|seat| seat.id == *player))
    }

    pub(crate) fn bot(&self) -> Option<&Named<Level>> {
        Mark::BOTH.into_iter().find_map(|mark| self.seat(mark)?.bot.as_ref())
    }

    /// The seat whose player acts next. In an opening they may lay the other side's mark.
    pub(crate) fn actor(&self) -> Option<Mark> {
        self.opening.as_ref().map_or(self.board.turn, |opening| self.mark_of(&opening.by))
    }

    pub(crate) fn offer_by(&self, maker: Mark) -> Option<&Named<Offer>> {
        self.offers.iter().find(|(_, mark)| *mark == maker).map(|(what, _)| what)
    }

    /// A proposal counts as the offer of a rematch.
    pub(crate) fn has_offer(&self, offer: Offer) -> bool {
        self.offers.iter().any(|(what, _)| what.is(offer))
            || (offer == Offer::Rematch && self.proposal.is_some())
    }

    pub(crate) fn terms(&self) -> Terms {
        Terms {
            variant: self.board.variant.clone(),
            clock: self.clock.map(|clock| clock.control),
            opening: self.opening_rule.clone(),
        }
    }
}

fn offers(value: &Value) -> Vec<(Named<Offer>, Mark)> {
    let offer =
        |(what, maker): (&String, _)| Some((Named::read(&what.as_str().into())?, read(maker)?));
    let mut offers: Vec<_> = value.as_object().into_iter().flatten().filter_map(offer).collect();
    offers.sort_by_key(|(what, _)| OFFERS.iter().take_while(|&&known| !what.is(known)).count());
    offers
}

/// A stage before ordinary play.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Opening {
    pub by: Named<PlayerId>,
    pub stage: Option<Named<Stage>>,
}

impl Opening {
    fn read(value: &Value) -> Option<Opening> {
        Some(Opening { by: Named::read(&value["by"])?, stage: Named::read(&value["stage"]) })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seat {
    pub id: Named<PlayerId>,
    pub name: Name,
    tag: Option<String>,
    pub bot: Option<Named<Level>>,
    pub program: bool,
    pub rating: Option<i32>,
    pub provisional: bool,
    pub rating_change: Option<i32>,
}

impl Seat {
    pub(super) fn read(value: &Value) -> Option<Seat> {
        Some(Seat {
            tag: tag(value),
            bot: Named::read(&value["bot"]),
            program: flag(&value["program"]),
            rating: read(&value["rating"]),
            provisional: flag(&value["provisional"]),
            rating_change: read(&value["rating_change"]),
            ..Seat::new(Named::read(&value["id"])?, name(&value["name"])?)
        })
    }

    pub(crate) fn new(id: Named<PlayerId>, name: Name) -> Seat {
        let (program, provisional) = (false, false);
        Seat {
            id,
            name,
            tag: None,
            bot: None,
            program,
            rating: None,
            provisional,
            rating_change: None,
        }
    }

    /// The name as it is shown.
    pub(crate) fn label(&self) -> String {
        tagged(&self.name, self.tag.as_deref())
    }

    /// The same in a list that the server has not seen, where it may need a tag of its own.
    pub(crate) fn label_among<'a>(&self, others: impl IntoIterator<Item = &'a Seat>) -> String {
        let look = likeness(self.name.as_str());
        let is_namesake =
            |other: &Seat| other.id != self.id && likeness(other.name.as_str()) == look;
        if self.tag.is_some() || self.bot.is_some() || !others.into_iter().any(is_namesake) {
            return self.label();
        }
        tagged(&self.name, Some(&id_tag(&self.id)))
    }
}

pub(super) fn id_tag(id: &Named<PlayerId>) -> String {
    id.to_string().chars().take(TAG_LENGTH).collect()
}

/// The same for names that look alike. A capital has look-alikes that its small letter lacks.
pub(super) fn likeness(name: &str) -> String {
    let small = String::from_iter(skeleton(name)).to_lowercase();
    String::from_iter(skeleton(&small).filter(|c| c.is_alphanumeric())).to_lowercase()
}
