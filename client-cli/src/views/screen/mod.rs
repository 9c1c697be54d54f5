//! The full-screen view.

mod ascii;
mod board;
mod canvas;
mod clocks;
mod cursor;
mod dialogue;
mod foot;
mod form;
mod game;
mod game_keys;
mod geometry;
mod guard;
mod hall;
mod hall_keys;
mod help;
mod highlight;
mod keys;
mod layouts;
mod lobby;
mod menu;
mod overlay;
mod pages;
mod paste;
mod people;
mod question;
mod replay;
mod results;
mod standings;
mod terminal;
#[cfg(test)]
mod tests;
mod tiling;
mod typing;
mod view;
mod waiting;
mod wall;

use std::io;

use crossterm::event::Event;

use self::terminal::Screen;
use self::view::View;
use crate::Error;
use crate::driver::Driver;
use crate::model::Action;

pub(crate) async fn run(mut driver: Driver) -> Result<(), Error> {
    driver.model.pace();
    driver.model.serve_person();
    let shown = show(&mut driver).await;
    driver.close().await?;
    shown.map_err(|why| Error::new(format!("Cannot use the terminal: {why}.")))
}

async fn show(driver: &mut Driver) -> io::Result<()> {
    let console = driver.console().clone();
    let mut screen = Screen::enter(console.clone())?;
    let mut input = console.keys();
    let mut view = View::new(console.has_colour());
    view.ascii = console.has_wide_signs();
    while driver.outcome.is_none() {
        if let Some(action) = view.due(&driver.model) {
            driver.act(action);
            continue;
        }
        if let Some(action) = driver.proposed.take().and_then(|it| view.propose(&driver.model, it))
        {
            driver.act(action);
            continue;
        }
        driver.sentences.drain(..).for_each(|sentence| view.say(sentence, driver.model.now()));
        screen.show(
            std::mem::take(&mut driver.bell),
            view.wants_mouse(&driver.model),
            |frame| view.draw(&driver.model, frame),
        )?;
        if let Some(action) = view.resized(&driver.model) {
            driver.act(action);
            continue;
        }
        if let Some((row, link)) = &view.long_link {
            screen.run_on(*row, link)?;
        }
        if let Some(text) = view.take_copy() {
            screen.copy(&text);
        }
        console.drain().await?;
        tokio::select! {
            happening = driver.next(view.wake(&driver.model)) => driver.take_in(happening),
            burst = input.recv() => match burst {
                Some(burst) => take_in(driver, &mut view, &mut screen, burst),
                None => driver.act(Action::Quit),
            },
        }
    }
    Ok(())
}

/// Hands the view events that came together, each after what the one before it did.
fn take_in(driver: &mut Driver, view: &mut View, screen: &mut Screen, burst: Vec<Event>) {
    driver.tick();
    for event in view.gathered(&driver.model, burst) {
        if event.is_key() || event.is_mouse() || event.is_paste() {
            driver.touch();
        }
        if keys::asks_for_redraw(&event) {
            screen.clear();
        }
        if let Some(action) = view.input(&driver.model, event) {
            driver.act(action);
        }
    }
}
