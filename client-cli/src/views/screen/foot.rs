//! The bottom of every screen: the hints, a question and the latest message.

use std::time::{Duration, Instant};

use crossterm::event::KeyCode;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::canvas::{ALARM, ASKING, Canvas, Hint, PLAIN, STRONG, key};
use super::question::{Question, Wanted};
use crate::model::{Action, Model, Motion, Role, Sentence, Tone};
use crate::views::text::wrap;
use crate::words;

/// A message stays this long, and longer by the time it takes to read.
const MESSAGE_TIME: Duration = Duration::from_secs(4);
const LETTER_TIME: Duration = Duration::from_millis(60);
/// News that comes this close together is shown together.
const SAME_BREATH: Duration = Duration::from_millis(300);
const MAX_MESSAGE_ROWS: usize = 4;

#[derive(Default)]
pub(super) struct Message {
    /// The sentence on show, and when it came.
    shown: Option<(Sentence, Instant)>,
    /// It came before the last look at the table, and not with what has changed since.
    is_seen: bool,
}

impl Message {
    pub(super) fn add(&mut self, mut sentence: Sentence, now: Instant) {
        match &self.shown {
            _ if sentence.tone == Tone::Chat => return,
            Some((before, _)) if before.for_now && self.is_seen => {}
            Some((before, came)) if now < *came + SAME_BREATH && *before != sentence => {
                sentence =
                    Sentence::new(sentence.tone, format!("{} {}", before.text, sentence.text));
            }
            _ => {}
        }
        (self.shown, self.is_seen) = (Some((sentence, now)), false);
    }

    /// Drops a refusal that was about the table as it stood before it `changed`.
    pub(super) fn follow_table(&mut self, changed: bool) {
        self.shown.take_if(|(sentence, _)| changed && sentence.for_now && self.is_seen);
        self.is_seen = true;
    }

    pub(super) fn is_call(&self) -> bool {
        self.shown.as_ref().is_some_and(|(sentence, _)| sentence.tone == Tone::Call)
    }

    pub(super) fn clear(&mut self) {
        self.shown = None;
    }

    pub(super) fn ends(&self) -> Option<Instant> {
        let (sentence, came) = self.shown.as_ref()?;
        Some(*came + MESSAGE_TIME + LETTER_TIME * sentence.text.len() as u32)
    }
}

/// The row of hints, and above it the question and the message, which may cover the screen's edge.
pub(super) fn draw(
    canvas: &mut Canvas,
    area: Rect,
    model: &Model,
    mut hints: Vec<Hint>,
    question: Option<&Question>,
    message: &Message,
) -> Option<Position> {
    let mut row = Rect { y: area.bottom() - 1, height: 1, ..area };
    let mut caret = None;

    let asked = question.map(|question| match (question, question.shown()) {
        (Question::Text(Wanted::Introduction, _), (_, typed)) if model.is_in_hall() => {
            ("Your name, for the others to see:", typed)
        }
        (_, shown) => shown,
    });
    match asked {
        Some(_) if model.name_in_question().is_some() => {
            hints = vec![(KeyCode::Enter, "done"), (KeyCode::Esc, "skip")]
        }
        Some((_, Some(_))) => hints = vec![(KeyCode::Enter, "done"), (KeyCode::Esc, "cancel")],
        Some((_, None)) => hints = vec![key('y', "yes"), key('n', "no")],
        None => {}
    }
    canvas.hints(row, &hints);
    if let Some((question, typed)) = asked {
        let first = row.y - 1;
        for text in wrap(question, row.width).iter().rev() {
            row.y -= 1;
            canvas.wipe(row);
            canvas.put(row.x, row.y, text, ASKING);
        }
        let x = row.x + question.width() as u16 + 1;
        if let Some(typed) = typed {
            let fits = |tail: &&str| tail.width() < usize::from(row.right().saturating_sub(x));
            let tail = typed.char_indices().map(|(at, _)| &typed[at..]).find(fits).unwrap_or("");
            canvas.put(x, first, tail, PLAIN);
            caret = Some(Position::new(x + tail.width() as u16, first));
        }
    }
    let standing = standing(model, question);
    let (text, style) = match &message.shown {
        Some((sentence, _)) => {
            let style = match sentence.tone {
                Tone::Refusal => ALARM,
                Tone::Call => ASKING,
                Tone::News | Tone::Chat => STRONG,
            };
            (sentence.text.as_str(), style)
        }
        None if let Some((text, style)) = &standing => (text.as_str(), *style),
        None => return caret,
    };
    for text in wrap(text, row.width).iter().take(MAX_MESSAGE_ROWS).rev() {
        row.y -= 1;
        canvas.wipe(row);
        canvas.put(row.x, row.y, text, style);
    }
    caret
}

/// What the message row says while there is no news.
fn standing(model: &Model, question: Option<&Question>) -> Option<(String, Style)> {
    if let Some(trouble) = model.link().trouble() {
        let waiting =
            model.doing().map(|doing| format!(" {doing} must wait for that.")).unwrap_or_default();
        return Some((format!("Not connected. {trouble} Reconnecting...{waiting}"), ALARM));
    }
    let is_watching = model.table().is_some_and(|table| table.role() == Role::Watcher);
    if is_watching && matches!(question, Some(Question::Text(Wanted::Chat, _))) {
        return Some((words::SPECTATORS_CHAT.into(), PLAIN));
    }
    if let Some(Question::Confirm(_, Action::Tournament(id, Motion::Remove(player)))) = question {
        let entrant = model.tournament(*id)?.state().entrant(&(*player).into())?;
        return Some((format!("To be removed: {}", entrant.label), STRONG));
    }
    let name =
        model.name_in_question().map(|name| (format!("If you skip this, you are {name}."), PLAIN));
    let doing = model.doing().or(model.is_loading().then_some("Loading"));
    name.or(doing.map(|doing| (format!("{doing}..."), PLAIN)))
        .or(model.new_address().map(|base| (words::new_address(base), STRONG)))
}
