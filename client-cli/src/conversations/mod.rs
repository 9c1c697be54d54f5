//! The recorded conversations, which the page runs too. `conversations/README.md` gives their form.

mod schema;
mod script;
mod terminal;
