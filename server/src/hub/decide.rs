//! Every rule about what may be asked: pure functions from a [`View`] to a decision.

mod access;
mod bot;
mod challenge;
mod chat;
mod deadline;
mod direct;
mod hello;
mod identity;
mod people;
mod play;
mod rematch;
mod results;
mod room;
mod seating;
mod seek;
#[cfg(test)]
mod tests;
mod tournament;
mod watch;
mod who;

use noughts_protocol::{ClientMessage, ErrorCode, Offer, Refusal};

use self::access::Asker;
pub(super) use self::access::Luck;
use self::play::Action;
use self::seating::Wish;
use self::tournament::Plan;
use super::effect::SocketId;
use super::event::{Event, SocketEvent};
use super::job::{Course, Decided, Decision, Job, Stop};
use super::view::View;
use crate::base::refusal::{no_such_game, not_allowed};
use crate::game::{Move, Terms};
use crate::store::{Answer, Curiosity};

pub(super) fn job(view: &View, job: Job, luck: Luck) -> Decided {
    let mut decided = match job {
        Job::Request(socket) => request(view, socket, luck),
        Job::Deadline(game) => deadline::check(view, game),
        Job::Pairing(player) => seek::pair(view, player, luck),
        Job::Tournament(id) => direct::next_step(view, id),
        Job::BotMove { game, chosen, thinking } => bot::play(view, game, chosen, thinking),
        Job::NameReset { player, .. } => identity::reset_name(view, player),
        Job::GuestCode { player, code } => identity::add_guest_code(view, player, code),
    };
    let transaction = match &mut decided {
        Ok(Decision { course: Course::Store(transaction), .. }) => transaction,
        Err(Stop::First(transaction)) => transaction,
        Ok(_) | Err(_) => return decided,
    };
    view.following.ground(transaction).map_err(|key| view.commit.fetch(key, no_such_game))?;
    decided
}

fn request(view: &View, socket: SocketId, luck: Luck) -> Decided {
    let Some(session) = view.sessions.get(socket) else { return Ok(Decision::NOTHING) };
    let Some(pending) = session.in_hand() else { return Ok(Decision::NOTHING) };
    let decide = || match session.player() {
        // Its player was deleted while the store was being asked.
        None if pending.answer.is_some() => Ok(Decision::NOTHING),
        None => hello::hello(view, socket, session, pending.request.as_first()?, luck),
        Some(player) => {
            let (at, features) = (pending.arrived, session.features());
            let asker = Asker { socket, player, features, at, rewrites: pending.rewrites };
            let message = pending.request.message.clone()?;
            match pending.answer.as_deref() {
                None => dispatch(view, asker, message, luck),
                Some(answer) => {
                    resume(view, asker, message, answer.as_ref().map_err(Refusal::clone))
                }
            }
        }
    };
    let reads_lists = matches!(
        pending.request.message,
        Ok(ClientMessage::Lobby { on: true } | ClientMessage::Watch { game: None })
    );
    let curiosity = if reads_lists { Curiosity::Listing } else { Curiosity::Census };
    if !view.commit.is_behind(pending.receipt, curiosity) {
        return decide();
    }
    // A move is checked by its commit, so it waits for other nodes' news only if it would be refused.
    let is_move = matches!(pending.request.message, Ok(ClientMessage::Move { .. }));
    match is_move.then(decide) {
        None | Some(Err(Stop::Refuse(_))) => Err(Stop::Behind(pending.receipt, curiosity)),
        Some(decided) => decided,
    }
}

/// The rest of a request that has put a question to the store.
fn resume(
    view: &View,
    asker: Asker,
    message: ClientMessage,
    answer: Result<&Answer, Refusal>,
) -> Decided {
    match (message, answer) {
        (ClientMessage::Who { name, .. }, Ok(Answer::People(known))) => {
            who::compose(view, asker, name, known)
        }
        (ClientMessage::Report { game, text, .. }, Ok(Answer::Chat(lines))) => {
            people::file_report(view, asker, game, text, lines)
        }
        (ClientMessage::Who { .. } | ClientMessage::Report { .. }, Err(refusal)) => {
            Err(refusal.into())
        }
        (_, Ok(Answer::Chat(lines))) => Ok(chat::recap(view, asker, lines)),
        // They have entered the game, and lack only its chat.
        (_, Ok(Answer::People(_)) | Err(_)) => Ok(Decision::NOTHING),
    }
}

fn dispatch(view: &View, asker: Asker, message: ClientMessage, luck: Luck) -> Decided {
    use ClientMessage as Message;
    let act = |game, action| play::act(view, asker, game, action);
    match message {
        Message::Move { game, ply, cell, seq } => act(game, Action::Move(Move { ply, cell, seq })),
        Message::Choose { game, take, .. } => act(game, Action::Choose(take)),
        Message::Resign { game } => act(game, Action::Resign),
        Message::Claim { game } => act(game, Action::Claim),
        Message::Offer { game, what: Offer::Rematch } => rematch::offer(view, asker, game, false),
        Message::Accept { game, what: Offer::Rematch } => rematch::offer(view, asker, game, true),
        Message::Decline { game, what: Offer::Rematch } => rematch::decline(view, asker, game),
        Message::Offer { game, what } => act(game, Action::Offer(what)),
        Message::Accept { game, what } => act(game, Action::Accept(what)),
        Message::Decline { game, what } => act(game, Action::Decline(what)),
        Message::Seek { variant, clock, bot, bot_after_ms, opening, .. } => {
            seek::seek(view, asker, (variant, clock, opening), bot, bot_after_ms)
        }
        Message::Create {
            variant,
            clock,
            mark,
            private,
            bot,
            starter,
            days,
            opponent,
            rated,
            best_of,
            opening,
            ..
        } => {
            let terms = Terms::friendly(variant, clock, starter, private || opponent.is_some())
                .with(days, rated, best_of)
                .opened_by(opening);
            seating::create(view, asker, Wish { terms, mark, bot, opponent }, luck)
        }
        Message::Propose {
            game,
            variant,
            clock,
            days,
            rated,
            best_of,
            private,
            starter,
            opening,
            ..
        } => {
            let terms = |old: Terms| {
                Terms::friendly(
                    variant,
                    clock,
                    starter.unwrap_or(old.starter),
                    private || old.private,
                )
                .with(days, rated, best_of)
                .opened_by(opening)
            };
            rematch::propose(view, asker, game, terms)
        }
        Message::TurnDown { game, .. } => challenge::turn_down(view, asker, game),
        Message::Who { name, .. } => who::ask(view, asker, name),
        Message::Block { player, on, .. } => people::block(view, asker, player, on),
        Message::Report { game, .. } => people::report(view, asker, game),
        Message::Hide { on, .. } => identity::hide(view, asker, on),
        Message::Handover => identity::hand_over(view, asker, luck),
        Message::Notify { subscription, endpoint, .. } => {
            identity::notify(view, asker, subscription, endpoint)
        }
        Message::Look { on, .. } => Ok(Decision::tell(Event::Socket(
            asker.socket,
            SocketEvent::LookedAt { player: asker.player, on },
        ))),
        Message::Join { invite, game } => seating::join(view, asker, invite, game),
        Message::AddBot { game, level } => seating::add_bot(view, asker, game, level),
        Message::Cancel => seek::cancel(view, asker),
        Message::Watch { game } => watch::watch(view, asker, game),
        Message::Wall { games, .. } => watch::wall(view, asker, games),
        Message::Organise {
            name,
            format,
            variant,
            clock,
            minutes,
            private,
            rated,
            opening,
            ..
        } => {
            let plan = Plan { name, format, variant, opening, clock, minutes, private, rated };
            tournament::organise(view, asker, plan, luck)
        }
        Message::Enter { tournament, bot, .. } => tournament::enter(view, asker, tournament, bot),
        Message::Withdraw { tournament, player, .. } => {
            tournament::withdraw(view, asker, tournament, player)
        }
        Message::Begin { tournament, .. } => tournament::begin(view, asker, tournament),
        Message::Finish { tournament, .. } => tournament::finish(view, asker, tournament),
        Message::Follow { tournament, on, .. } => tournament::follow(view, asker, tournament, on),
        Message::Leave { game } => watch::leave(view, asker, game),
        Message::Chat { game, text } => chat::chat(view, asker, game, text),
        Message::Hint { game } => bot::hint(view, asker, game),
        Message::Lobby { on } => {
            let event = if on {
                SocketEvent::Subscribed(asker.features)
            } else {
                SocketEvent::Unsubscribed
            };
            Ok(Decision::tell(Event::Socket(asker.socket, event)))
        }
        Message::Rename { name } => identity::rename(view, asker, name),
        Message::Forget => identity::forget(view, asker),
        Message::Ping => Ok(Decision::reply(noughts_protocol::ServerMessage::Pong)),
        Message::Hello { .. } => Err(not_allowed("This socket has already said hello.").into()),
        _ => {
            Err(Refusal::new(ErrorCode::BadMessage, "This server knows no message of that `type`.")
                .into())
        }
    }
}
