//! Boards, variants, notation and game records. No I/O, no clock, no randomness.
//!
//! ```
//! use noughts_rules::{Mark, Position, Variant};
//!
//! let mut position = Position::new(Variant::CLASSIC);
//! for typed in ["a1", "b2", "b1", "c3", "c1"] {
//!     position.play(Variant::CLASSIC.parse_cell(typed)?)?;
//! }
//! assert_eq!(position.outcome().and_then(|outcome| outcome.winner), Some(Mark::X));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cell;
mod ending;
mod level;
mod lines;
mod listed;
mod mark;
mod notation;
mod opening;
mod position;
mod record;
mod starter;
mod ultimate;
mod variant;

pub use cell::Cell;
pub use ending::{Ending, Outcome, Reason};
pub use level::{Level, UnknownLevel};
pub use mark::{ByMark, Mark};
pub use notation::BadCell;
pub use opening::{BadOpening, Opened, Opening, Stage, Take};
pub use position::{IllegalMove, Position};
pub use record::{Record, RecordError};
pub use starter::Starter;
pub use ultimate::{SmallBoard, board_of, sends_to};
pub use variant::{BadVariant, Variant, VariantKind};
