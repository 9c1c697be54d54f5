//! The full-screen view.

mod board;
mod canvas;
mod cursor;
mod foot;
mod game;
mod game_keys;
mod geometry;
mod help;
mod keys;
mod lobby;
mod menu;
mod pages;
mod people;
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
use crate::driver::Driver;
use crate::model::Action;

pub(crate) async fn run(mut driver: Driver) -> Result<(), Error> {
    driver.model.pace();
    let shown = show(&mut driver).await;
    driver.close().await?;
    shown.map_err(|why| Error::new(format!("Cannot use the terminal: {why}.")))
}

async fn show(driver: &mut Driver) -> io::Result<()> {
    let mut screen = Screen::enter()?;
    let mut input = terminal::events();
    let mut view = View::new(std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()));
    while driver.outcome.is_none() {
        driver.notes.drain(..).for_each(|note| view.note(note, driver.model.now()));
        screen.show(
            std::mem::take(&mut driver.bell),
            View::wants_mouse(&driver.model),
            |frame| {
                if let Some(caret) = view.draw(&driver.model, frame.buffer_mut()) {
                    frame.set_cursor_position(caret);
                }
            },
        )?;
        if let Some((row, link)) = &view.long_link {
            screen.run_on(*row, link)?;
        }
        tokio::select! {
            happening = driver.next(view.wake(&driver.model)) => driver.take_in(happening),
            event = input.recv() => {
                driver.tick();
                if event.as_ref().is_some_and(|event| event.is_key() || event.is_mouse() || event.is_paste()) {
                    driver.touch();
                }
                if event.as_ref().is_some_and(keys::asks_for_redraw) {
                    screen.clear()?;
                }
                let action = event.map_or(Some(Action::Quit), |event| view.input(&driver.model, event));
                if let Some(action) = action {
                    driver.act(action);
                }
            }
        }
    }
    Ok(())
}
