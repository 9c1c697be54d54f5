//! The full-screen view.

mod board;
mod canvas;
mod game;
mod game_keys;
mod geometry;
mod help;
mod keys;
mod lobby;
mod menu;
mod pages;
mod question;
mod terminal;
#[cfg(test)]
mod tests;
mod view;
mod waiting;

use std::io;

use self::terminal::Screen;
use self::view::View;
use crate::Error;
use crate::model::Action;
use crate::session::Session;

pub(crate) async fn run(mut session: Session) -> Result<(), Error> {
    session.model.paced = true;
    let shown = show(&mut session).await;
    session.close().await?;
    shown.map_err(|why| Error::new(format!("Cannot use the terminal: {why}.")))
}

async fn show(session: &mut Session) -> io::Result<()> {
    let mut screen = Screen::enter()?;
    let mut input = terminal::events();
    let mut view = View::new(std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()));
    while session.outcome.is_none() {
        session.notes.drain(..).for_each(|note| view.note(note, session.model.now));
        screen.show(
            std::mem::take(&mut session.bell),
            View::wants_mouse(&session.model),
            |frame| {
                if let Some(caret) = view.draw(&session.model, frame.buffer_mut()) {
                    frame.set_cursor_position(caret);
                }
            },
        )?;
        tokio::select! {
            happening = session.next(view.wake(&session.model)) => session.take_in(happening),
            event = input.recv() => {
                session.tick();
                if event.as_ref().is_some_and(keys::asks_for_redraw) {
                    screen.clear()?;
                }
                let action = event.map_or(Some(Action::Quit), |event| view.input(&session.model, event));
                if let Some(action) = action {
                    session.act(action);
                }
            }
        }
    }
    Ok(())
}
