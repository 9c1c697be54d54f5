//! Whose words a line of chat holds. That comes first, from ids, since a name can imitate anything.

use noughts_rules::Mark;

use crate::model::Table;
use crate::wire::ChatLine;
use crate::words;

/// The seat that the author has at this table.
pub(super) fn seat(table: &Table, line: &ChatLine) -> Option<Mark> {
    Mark::BOTH
        .into_iter()
        .find(|&mark| table.game().seat(mark).is_some_and(|seat| line.is_by(&seat.id)))
}

/// The author's name, without the signs that would end it.
fn author(table: &Table, line: &ChatLine) -> String {
    line.author_among(table.company().chat().iter()).replace('<', "‹").replace('>', "›")
}

/// The line for the full screen, where its seat stands in the margin.
pub(super) fn bracketed(table: &Table, line: &ChatLine) -> String {
    let watching = if line.is_spectators() { ", watching" } else { "" };
    format!("<{}{watching}> {}", author(table, line), line.text())
}

pub(super) fn sentence(table: &Table, line: &ChatLine) -> String {
    let (name, text) = (words::quoted(&author(table, line)), words::quoted(line.text()));
    match seat(table, line) {
        Some(mark) if table.mark() == Some(mark) => format!("You say: {text}"),
        Some(mark) => format!("Player {mark}, {name}, says: {text}"),
        None if line.is_spectators() => format!("A spectator, {name}, says: {text}"),
        None => format!("An earlier player, {name}, says: {text}"),
    }
}
