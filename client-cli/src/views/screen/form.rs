//! The form on which a tournament is organised.

use crossterm::event::KeyCode::{self, Enter, Esc, Right};
use noughts_protocol::{Format, Refusal, TimeControl, Title};
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::canvas::{Canvas, Click, FAINT, Hint, PLAIN};
use super::menu::{TIME_CONTROLS, cycle, next_rules, rules_name};
use super::overlay::frame;
use super::question::Reply;
use crate::model::{Action, Model};
use crate::printable::printable;
use crate::views::text::{fitted, wrap};
use crate::{Plan, words};

const MINUTES: [f64; 8] = [5.0, 10.0, 15.0, 20.0, 30.0, 45.0, 60.0, 120.0];
const ADVICE_ROWS: usize = 2;

pub(super) const HINTS: [Hint; 4] =
    [(Enter, "make it"), (KeyCode::Down, "next line"), (Right, "change"), (Esc, "cancel")];

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Name,
    Format,
    Minutes,
    Variant,
    Clock,
    Rated,
    Listed,
}

pub(super) struct Form {
    plan: Plan,
    name: String,
    field: Field,
}

impl Form {
    /// It starts from the lobby's board and clock.
    pub(super) fn new(model: &Model) -> Form {
        let (variant, clock) = (model.settings().variant, model.settings().clock);
        Form {
            plan: Plan { variant, clock, opening: model.settings().opening, ..Plan::default() },
            name: String::new(),
            field: Field::Name,
        }
    }

    fn fields(&self) -> Vec<Field> {
        use Field::{Clock, Listed, Minutes, Name, Rated, Variant};
        let all = [Name, Field::Format, Minutes, Variant, Clock, Rated, Listed];
        all.into_iter().filter(|&it| it != Minutes || self.plan.format == Format::Arena).collect()
    }

    /// Whatever is typed goes to the name, which alone takes letters.
    pub(super) fn add(&mut self, text: &str) {
        let room = Title::MAX_CHARS.saturating_sub(self.name.chars().count());
        self.name.extend(printable(text).chars().take(room));
        self.field = Field::Name;
    }

    pub(super) fn choose(&mut self, row: usize) {
        match self.fields().get(row) {
            Some(&field) if field == self.field => self.turn(1),
            Some(&field) => self.field = field,
            None => {}
        }
    }

    pub(super) fn key(&mut self, code: KeyCode) -> Reply {
        match code {
            Esc => return Reply::Dropped,
            Enter => {
                return self
                    .finished()
                    .map_or_else(|why| Reply::Wrong(why.to_string()), Reply::Done);
            }
            KeyCode::Up | KeyCode::BackTab => self.field = cycle(&self.fields(), self.field, -1),
            KeyCode::Down | KeyCode::Tab => self.field = cycle(&self.fields(), self.field, 1),
            KeyCode::Left => self.turn(-1),
            Right => self.turn(1),
            KeyCode::Char(' ') if self.field != Field::Name => self.turn(1),
            KeyCode::Char(letter) => self.add(&letter.to_string()),
            KeyCode::Backspace => drop(self.name.pop()),
            _ => {}
        }
        Reply::Open
    }

    fn finished(&self) -> Result<Action, Refusal> {
        let name = (!self.name.trim().is_empty()).then(|| self.name.parse()).transpose()?;
        Ok(Action::Organise(Plan { name, ..self.plan.clone() }))
    }

    fn turn(&mut self, step: isize) {
        let plan = &mut self.plan;
        match self.field {
            Field::Name => {}
            Field::Format => {
                plan.format = cycle(&[Format::Arena, Format::RoundRobin], plan.format, step)
            }
            Field::Minutes => plan.minutes = cycle(&MINUTES, plan.minutes, step),
            Field::Variant => {
                (plan.variant, plan.opening) = next_rules((plan.variant, plan.opening), step)
            }
            Field::Clock => {
                let clocks = TIME_CONTROLS.iter().filter_map(|it| it.parse::<TimeControl>().ok());
                let clocks = Vec::from_iter(clocks.map(Some));
                plan.clock = cycle(&clocks, plan.time_control().ok(), step);
            }
            Field::Rated => plan.rated = !plan.rated,
            Field::Listed => plan.listed = !plan.listed,
        }
    }

    /// A field's label and value, and what that value means.
    fn shown(&self, field: Field) -> (&'static str, String, String) {
        let plan = &self.plan;
        let (label, value, advice): (_, &str, &str) = match field {
            Field::Name => ("Name", &self.name, "Type a name, or leave it as it is."),
            Field::Format if plan.format == Format::Arena => (
                "Format",
                "arena",
                "Whoever is free plays again at once, for a set time. Best for a crowd.",
            ),
            Field::Format => (
                "Format",
                "round robin",
                "Each pair plays twice, however long that takes. Best for a few.",
            ),
            Field::Minutes => (
                "Minutes",
                &plan.minutes.to_string(),
                "Games in play at the end are played out, and count.",
            ),
            Field::Variant => (
                "Game",
                &rules_name(plan.variant, plan.opening),
                &words::goal(&plan.variant.into()),
            ),
            Field::Clock => {
                let clock = plan.time_control().map(|clock| clock.to_string());
                ("Clock", &clock.unwrap_or_default(), "Minutes for each side, plus seconds a move.")
            }
            Field::Rated => (
                "Rated",
                if plan.rated { "yes" } else { "no" },
                "Whether its games change ratings.",
            ),
            Field::Listed if plan.listed => ("Open to", "anyone", "It is listed in the lobby."),
            Field::Listed => ("Open to", "whoever has the link", "It is not listed in the lobby."),
        };
        (label, value.into(), advice.into())
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, area: Rect) {
        const MOST_FIELDS: usize = 7;
        let inside =
            &mut frame(canvas, area, "Organise a tournament", MOST_FIELDS + 1 + ADVICE_ROWS);
        let (fields, room) = (self.fields(), usize::from(inside.width).saturating_sub(12));
        for (row, &field) in fields.iter().enumerate() {
            let (label, value, _) = self.shown(field);
            let (value, style) = match field {
                Field::Name if value.is_empty() => (Plan::USUAL_NAME.into(), FAINT),
                Field::Name => (wrap(&value, room as u16).pop().unwrap_or_default() + "_", PLAIN),
                _ => (format!("‹ {value} ›"), PLAIN),
            };
            let spans = vec![Span::raw(fitted(label, 9)), Span::styled(value, style)];
            canvas.choice(inside, spans, field == self.field, Click::Row(row));
        }
        (fields.len()..=MOST_FIELDS).for_each(|_| _ = canvas.line(inside, ""));
        canvas.text(inside, &self.shown(self.field).2, FAINT);
    }
}
