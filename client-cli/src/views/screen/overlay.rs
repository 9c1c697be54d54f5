//! What lies over the screen: its keys, a game's rules or a link, until the next key; or a form.

use noughts_rules::Variant;
use ratatui::layout::{Margin, Rect};
use ratatui::text::Span;
use ratatui::widgets::{Block, BorderType, Widget};

use super::canvas::{Canvas, FAINT, PLAIN, STRONG, centred};
use super::form::Form;
use super::{help, waiting};
use crate::model::{Model, Page, TournamentLinks, WatchLink};
use crate::views::rules;
use crate::views::text::wrap;
use crate::wire::Named;

const WIDTH: u16 = 58;
/// The frame and the room inside it.
const MARGIN: Margin = Margin::new(2, 1);

#[derive(Clone, Copy)]
pub(super) enum Topic {
    Keys,
    Rules,
    Link,
    /// The links of the tournament on show.
    Invitation,
    Form,
}

pub(super) enum Overlay {
    Keys,
    Rules(Named<Variant>),
    Link(WatchLink),
    Invitation(TournamentLinks),
    Form(Form),
}

impl Overlay {
    pub(super) fn open(topic: Topic, model: &Model) -> Result<Overlay, String> {
        Ok(match topic {
            Topic::Keys => Overlay::Keys,
            Topic::Link => Overlay::Link(model.watch_link()?),
            Topic::Invitation => {
                let hall = model.hall().ok_or("No tournament is on show.")?;
                Overlay::Invitation(model.tournament_links(hall)?)
            }
            Topic::Form => Overlay::Form(Form::new(model)),
            Topic::Rules => Overlay::Rules(match model.pages().last() {
                Some(Page::Leaderboard(top)) => top.variant.clone(),
                _ => rules::in_view(model),
            }),
        })
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, area: Rect, model: &Model) {
        match self {
            Overlay::Keys => help::draw(canvas, area, model),
            Overlay::Rules(variant) => draw_rules(canvas, area, variant),
            Overlay::Form(form) => form.draw(canvas, area),
            Overlay::Invitation(links) => {
                canvas.wipe(area);
                waiting::tournament_link(canvas, area, links);
            }
            Overlay::Link(link) => {
                canvas.wipe(area);
                waiting::watch_link(canvas, area, link);
            }
        }
    }
}

/// Draws a frame around this many rows, and gives the room inside it.
pub(super) fn frame(canvas: &mut Canvas, area: Rect, title: &str, rows: usize) -> Rect {
    let frame = centred(area, WIDTH, rows as u16 + 2 * MARGIN.vertical);
    // Scraps of the screen beside the frame would read as part of it.
    canvas.wipe(area);
    let block = Block::bordered().border_type(BorderType::Rounded).title(format!(" {title} "));
    block.render(frame, canvas.buffer);
    frame.inner(MARGIN)
}

fn draw_rules(canvas: &mut Canvas, area: Rect, variant: &Named<Variant>) {
    let rules = rules::of(variant);
    let rows = |text| wrap(text, WIDTH - 2 * MARGIN.horizontal).len();
    let height = rows(&rules.text) + rules.picture.len() + rows(&rules.example) + 2;
    let inside = &mut frame(canvas, area, &format!("The rules of {variant}"), height);
    canvas.text(inside, &rules.text, PLAIN);
    canvas.line(inside, "");
    for row in &rules.picture {
        canvas.line(inside, Span::styled(format!("    {row}"), STRONG));
    }
    canvas.line(inside, "");
    canvas.text(inside, &rules.example, FAINT);
}
