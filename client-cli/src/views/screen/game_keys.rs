//! The keys of the game screen.

use crossterm::event::KeyCode::{self, Char, Enter, Esc};
use noughts_protocol::Offer;
use noughts_rules::{Cell, Take};

use super::canvas::{Hint, key};
use super::cursor::Cursor;
use super::keys::{Response, direction, record_key};
use super::overlay::Topic;
use super::question::{Question, Wanted};
use super::typing::{is_column, plays};
use crate::model::{Action, Approach, Deed, Model, Probe, Prompt, Role, Table, Whom};
use crate::views::{caution, rules};
use crate::wire::Named;

pub(super) fn respond(
    cursor: &mut Cursor,
    model: &Model,
    table: &Table,
    code: KeyCode,
) -> Response {
    let (board, grid) = (table.board(), table.board().grid());
    let plays = plays(table);
    if let Some(action) = rewind(model, table, code) {
        return Response::Act(action);
    }
    if let Some(step) = direction(code) {
        cursor.step(grid, step);
        return Response::Nothing;
    }
    let prompt = table.prompt(model.now());
    let about = |approach| {
        let seat = table.opponent()?;
        Some(Action::About(Whom::Known(seat.id.known()?, seat.label()), approach))
    };
    if let Some(question) = code.as_char().and_then(|key| grave(model, table, key)) {
        return Response::Ask(question);
    }
    Response::Ask(match code {
        Char(digit @ '1'..='3') if table.is_choosing() => {
            return Response::Act(Action::Deed(Deed::Choose(
                [Take::X, Take::O, Take::Two][digit as usize - '1' as usize],
            )));
        }
        Char('x') if table.game().is_over() => return Response::Act(Action::Probe(Probe::Begin)),
        Char(digit @ '1'..='9') if plays && grid.takes_digits() => {
            cursor.point_at(Cell(digit as u16 - '1' as u16));
            return Response::Act(Action::Deed(Deed::Move(cursor.cell())));
        }
        Char(digit @ '1'..='9') if plays && board.small_boards().is_some() => {
            let cell = cursor.ultimate_digit(board.target(), digit as usize - '1' as usize);
            return cell.map(Deed::Move).map(Action::Deed).into();
        }
        Char(digit @ '1'..='9') if plays => Question::text(Wanted::Cell { at_once: false }, digit),
        Char(':' | '/') if plays => Question::text(Wanted::Cell { at_once: false }, ""),
        Char('t') if table.role() != Role::Local => Question::text(Wanted::Chat, ""),
        Char('o')
            if table.game().is_over()
                && table.mark().is_some()
                && table.game().tournament.is_none() =>
        {
            match table.terms() {
                Ok(play) => Question::terms(Wanted::Proposal, play),
                Err(_) => Question::text(Wanted::Proposal, ""),
            }
        }
        Char('!') if table.role() != Role::Local => Question::text(Wanted::Report, ""),
        Char('f') => return about(Approach::Profile).into(),
        Char('g') if model.is_hosting() => return about(Approach::Link).into(),
        Char('r') if prompt == Some(Prompt::Parted) => {
            return Response::Act(Action::Deed(Deed::Accept));
        }
        Enter | Char(' ') if plays => {
            return Response::Act(Action::Deed(Deed::Move(cursor.cell())));
        }
        Char('y') if prompt == Some(Prompt::Rival) => {
            return Response::Act(Action::Deed(Deed::Switch));
        }
        Char('r') if !table.game().is_over() => return Response::Show(Topic::Rules),
        Char('w') if !table.game().is_over() => return Response::Show(Topic::Link),
        Char('n') if table.is_left_behind() => return Response::Act(Action::Latest),
        Char('b') if table.game().is_waiting() => return Response::Act(Action::Deed(Deed::BotNow)),
        Char('e') if !table.game().is_over() => return Response::Nothing,
        Char('a') if plays && model.agenda().iter().all(|other| std::ptr::eq(*other, table)) => {
            return Response::Nothing;
        }
        Char('i') if !table.is_against_bot() => return Response::Nothing,
        _ => return simple(code).map_or_else(|| record_key(code), Response::Act),
    })
}

/// A spectator has no cursor, so the arrows step through the game.
fn rewind(model: &Model, table: &Table, code: KeyCode) -> Option<Action> {
    let rewound = model.rewound().map(|board| board.moves().len());
    let ply = rewound.unwrap_or(table.board().moves().len());
    let wanted = match code {
        _ if table.role() != Role::Watcher => return None,
        KeyCode::Left => Some(ply.saturating_sub(1)),
        KeyCode::Right => Some(ply + 1),
        KeyCode::Home => Some(0),
        KeyCode::End | Esc if rewound.is_some() => None,
        _ => return None,
    };
    Some(Action::Rewind(wanted))
}

/// The question that comes first, for each key that could end or lose something.
fn grave(model: &Model, table: &Table, key: char) -> Option<Question> {
    let (plays, prompt) = (plays(table), table.prompt(model.now()));
    let (draw, resign) = (Deed::Offer(Offer::Draw), Action::Deed(Deed::Resign));
    let deed = |question, deed| (question, Action::Deed(deed));
    // An offer is shown in place of the right to claim, which may stand all the same.
    let may_claim =
        plays && matches!(prompt, Some(Prompt::Gone | Prompt::Stalled | Prompt::Offered(_)));
    let (question, action) = match (key, &prompt) {
        ('x', _) if table.game().is_waiting() && table.mark().is_some() => {
            ("Cancel this game?", Action::Withdraw)
        }
        ('x', _) if plays => {
            (caution::before(model, &resign).unwrap_or("Resign this game?"), resign)
        }
        ('d' | 'y', Some(Prompt::Offered(Named::Known(Offer::Draw)))) => {
            deed("Agree to a draw?", Deed::Accept)
        }
        ('y', Some(Prompt::Offered(Named::Unknown(_)))) => {
            deed("Accept what this version does not know?", Deed::Accept)
        }
        ('d', _) if plays && table.role() == Role::Local => deed("End this game as a draw?", draw),
        ('d', _) if plays => deed("Offer a draw?", draw),
        ('c', _) if may_claim => deed("Claim the win?", Deed::Claim),
        ('b', Some(Prompt::Gone | Prompt::Offered(_)))
            if plays && table.game().tournament.is_none() =>
        {
            deed("Give their seat to the bot?", Deed::BotNow)
        }
        ('n', Some(Prompt::Challenged)) => deed("Decline this challenge?", Deed::Decline),
        ('n', Some(Prompt::Offering(_) | Prompt::Proposing(_))) => {
            deed("Withdraw your offer?", Deed::Decline)
        }
        ('q', _) if model.hosts_tournament() => {
            (caution::before(model, &Action::Quit)?, Action::Quit)
        }
        ('q', _) if table.is_binding() && model.is_hosting() => {
            ("Stop hosting? The game waits until you run the same command again.", Action::Quit)
        }
        ('q', _) if table.role() == Role::Local => {
            (caution::before(model, &Action::Quit)?, Action::Quit)
        }
        ('q', _) if (table.is_binding() && !table.game().is_slow()) || is_column(key, table) => {
            ("Quit? The game goes on, and `noughts` brings you back.", Action::Quit)
        }
        _ => return None,
    };
    Some(Question::Confirm(question, action))
}

fn simple(code: KeyCode) -> Option<Action> {
    Some(Action::Deed(match code.as_char()? {
        'r' => Deed::Offer(Offer::Rematch),

        'u' => Deed::Offer(Offer::Takeback),
        'y' => Deed::Accept,
        'n' => Deed::Decline,

        'i' => Deed::Hint,
        'm' => return Some(Action::Mute),
        'p' => return Some(Action::Replay),
        _ => return None,
    }))
}

pub(super) fn hints(model: &Model, table: &Table) -> Vec<Hint> {
    if model.rewound().is_some() {
        return vec![(KeyCode::Left, "previous"), (KeyCode::Right, "next"), (KeyCode::End, "live")];
    }
    if let Some(stage) = table.game().stage().filter(|_| table.is_choosing()) {
        let choices = [key('1', "take X"), key('2', "take O"), key('3', "lay two more")];
        return choices
            .into_iter()
            .take(stage.choices().len())
            .chain([key('r', "rules"), key('x', "resign")])
            .collect();
    }
    let is_friendly = table.game().tournament.is_none();
    let mut hints = match table.prompt(model.now()) {
        Some(Prompt::Offered(Named::Known(Offer::Rematch))) => {
            vec![key('r', "rematch"), key('n', "decline")]
        }
        Some(Prompt::Challenged | Prompt::Offered(_) | Prompt::Proposed(_)) => {
            vec![key('y', "accept"), key('n', "decline")]
        }
        Some(Prompt::Offering(_) | Prompt::Proposing(_)) => vec![key('n', "withdraw")],
        Some(Prompt::Gone) if is_friendly => {
            vec![key('c', "claim the win"), key('b', "let the bot play on")]
        }
        Some(Prompt::Gone | Prompt::Stalled) => vec![key('c', "claim the win")],
        Some(Prompt::Rival) => vec![key('y', "play them")],
        Some(Prompt::Over) => vec![key('r', "rematch")],
        Some(Prompt::Parted) => vec![key('r', "challenge")],
        None => Vec::new(),
    };
    let goes_on = table.game().is_over() && table.mark().is_some() && table.game().next.is_none();
    hints.extend(
        (goes_on && is_friendly && model.link().has_several()).then_some(key('o', "other terms")),
    );
    hints.extend(model.absent_guest().map(|_| key('g', "sign-in link")));
    hints.extend(table.is_left_behind().then_some(key('n', "latest game")));
    let is_news = rules::needs_telling(table.board().variant()) && !table.game().is_over();
    hints.extend(is_news.then_some(key('r', "rules")));
    let (chat, mute) =
        (key('t', "chat"), key('m', if model.is_muted() { "unmute" } else { "mute" }));
    let (play, undo, resign, back) =
        ((Enter, "play"), key('u', "take back"), key('x', "resign"), (Esc, "back"));
    hints.extend(match table.role() {
        _ if table.game().is_over() => {
            vec![key('v', "review"), key('p', "replay"), key('w', "save"), back]
        }
        Role::Watcher => vec![
            (KeyCode::Left, "step back"),
            chat,
            mute,
            key('p', "replay"),
            key('w', "link"),
            back,
        ],
        Role::Challenged => vec![key('f', "profile"), back],
        Role::Player(_) if table.game().is_waiting() => {
            vec![(Esc, "leave it standing"), key('x', "cancel it")]
        }
        Role::Local => vec![play, undo, key('d', "draw"), resign, back],
        _ if table.is_against_bot() => vec![play, key('i', "hint"), undo, resign, back],
        _ => {
            let back = model.link().has_several().then_some(back);
            let undo = (is_friendly && !table.game().stakes.rated).then_some(undo);
            let all = [
                Some(play),
                back,
                Some(key('d', "draw")),
                undo,
                Some(resign),
                Some(chat),
                Some(key('w', "watch link")),
                Some(mute),
            ];
            all.into_iter().flatten().collect()
        }
    });
    if table.game().is_over() && table.role() != Role::Local && !table.is_against_bot() {
        hints.push(chat);
    }
    hints
}
