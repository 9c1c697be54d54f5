//! What the screens draw on, which also records what a click at each place means.

use crossterm::event::KeyCode;
use noughts_rules::{Cell, Mark};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::model::Action;
use crate::views::text::wrap;

// These colours read well on light and dark themes. Colour is never the only sign of anything.
pub(super) const PLAIN: Style = Style::new();
pub(super) const FAINT: Style = Style::new().dim();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const ACCENT: Style = Style::new().fg(Color::Green).bold();
pub(super) const ALARM: Style = Style::new().fg(Color::Red).bold();
pub(super) const ASKING: Style = Style::new().fg(Color::Magenta).bold();
pub(super) const CHOSEN: Style = Style::new().reversed();

pub(super) const fn mark_style(mark: Mark) -> Style {
    match mark {
        Mark::X => Style::new().fg(Color::LightRed).bold(),
        Mark::O => Style::new().fg(Color::LightBlue).bold(),
    }
}

#[derive(Clone)]
pub(super) enum Click {
    Key(KeyCode),
    Cell(Cell),
    Act(Action),
    /// Chooses this row of a list, and does no more.
    Row(usize),
}

/// A key and what it does, for the bottom row.
pub(super) type Hint = (KeyCode, &'static str);

pub(super) const fn key(letter: char, does: &'static str) -> Hint {
    (KeyCode::Char(letter), does)
}

pub(super) struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub clicks: Vec<(Rect, Click)>,
    /// A link that runs over the window's edge, with its first row.
    pub long_link: Option<(u16, String)>,
    /// Blocks will be replaced by letters, which no QR code survives.
    pub ascii: bool,
}

/// The columns and rows that a screen needs, when the window has fewer.
pub(super) struct TooSmall(pub u16, pub u16);

impl Canvas<'_> {
    pub(super) fn put(&mut self, x: u16, y: u16, text: &str, style: Style) {
        if self.buffer.area.contains((x, y).into()) {
            self.buffer.set_string(x, y, text, Style::reset().patch(style));
        }
    }

    /// Writes the top row of `area`, takes that row off it, and returns the row.
    pub(super) fn line<'t>(&mut self, area: &mut Rect, line: impl Into<Line<'t>>) -> Rect {
        let row = Rect { height: area.height.min(1), ..*area };
        if !row.is_empty() {
            self.buffer.set_line(row.x, row.y, &line.into(), row.width);
            (area.y, area.height) = (area.y + 1, area.height - 1);
        }
        row
    }

    pub(super) fn text(&mut self, area: &mut Rect, text: &str, style: Style) {
        for row in wrap(text, area.width) {
            self.line(area, Span::styled(row, style));
        }
    }

    /// Writes a faint remark at the bottom of `area`, and takes its rows off it.
    pub(super) fn footnote(&mut self, area: &mut Rect, text: &str) {
        let rows = wrap(text, area.width).len() as u16;
        self.text(&mut take_bottom(area, rows), text, FAINT);
    }

    /// Writes a link on rows of its own. One that needs several fills them from edge to edge.
    pub(super) fn link(&mut self, area: &mut Rect, link: &str) {
        if link.len() <= area.width.into() || !link.is_ascii() {
            return self.text(area, link, ACCENT);
        }
        let whole = &mut Rect { x: 0, width: self.buffer.area.width, ..*area };
        self.long_link = Some((whole.y, link.to_owned()));
        self.text(whole, link, PLAIN);
        (area.y, area.height) = (whole.y, whole.height);
    }

    pub(super) fn heading(&mut self, area: &mut Rect, title: &str) {
        let rule = "─".repeat(usize::from(area.width).saturating_sub(title.width() + 1));
        self.line(area, vec![Span::styled(format!("{title} "), STRONG), Span::styled(rule, FAINT)]);
    }

    /// A row that can be chosen by keys or by a click.
    pub(super) fn choice(
        &mut self,
        area: &mut Rect,
        mut spans: Vec<Span>,
        chosen: bool,
        click: Click,
    ) {
        spans.insert(0, Span::raw(if chosen { "> " } else { "  " }));
        let row = self.line(area, spans);
        if chosen {
            self.buffer.set_style(row, CHOSEN.fg(Color::Reset).not_dim());
        }
        self.clicks.push((row, click));
    }

    /// As many hints as fit, always with the last.
    pub(super) fn hints(&mut self, row: Rect, hints: &[Hint]) {
        let label = |code| match code {
            KeyCode::Left => "←".into(),
            KeyCode::Right => "→".into(),
            KeyCode::Down => "↓".into(),
            KeyCode::Enter => "Enter".into(),
            code => code.to_string(),
        };
        let width = |&(code, does): &Hint| (label(code).width() + does.width() + 3) as u16;
        let mut x = row.x;
        for (index, hint @ &(code, does)) in hints.iter().enumerate() {
            let kept = hints.last().filter(|_| index + 1 < hints.len()).map_or(0, width);
            if x + width(hint) + kept <= row.right() + 2 {
                self.put(x, row.y, &label(code), ACCENT);
                self.put(x + label(code).width() as u16 + 1, row.y, does, PLAIN);
                self.clicks.push((Rect { x, width: width(hint) - 2, ..row }, Click::Key(code)));
                x += width(hint);
            }
        }
    }

    pub(super) fn wipe(&mut self, area: Rect) {
        ratatui::widgets::Widget::render(ratatui::widgets::Clear, area, self.buffer);
    }
}

/// An area of at most this size in the middle of another.
pub(super) fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// Takes at most this many rows off the bottom of an area.
pub(super) fn take_bottom(area: &mut Rect, rows: u16) -> Rect {
    let height = rows.min(area.height);
    area.height -= height;
    Rect { y: area.bottom(), height, ..*area }
}

/// The first row to show of a list, so that the chosen one is among the `rows` shown.
pub(super) fn scroll(chosen: usize, length: usize, rows: u16) -> usize {
    let rows = usize::from(rows);
    chosen.saturating_sub(rows / 2).min(length.saturating_sub(rows))
}
