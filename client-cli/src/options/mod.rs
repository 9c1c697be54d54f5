//! What a run is given: its options, its server's address, and what the user pasted.

mod address;
mod pasted;
mod plan;
mod run;
mod spot;

pub use self::spot::Spot;
pub use address::Address;
pub use pasted::{Pasted, SignIn, Ticket};
pub use plan::Plan;
pub use run::{Opponent, Options, Play, Source, Start, Update};
