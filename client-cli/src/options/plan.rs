//! A tournament to organise.

use noughts_protocol::{Format, TimeControl, Title};
use noughts_rules::{Opening, Variant};

/// The tournament to organise. The default is a private arena of classic, for 20 minutes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    pub name: Option<Title>,
    pub format: Format,
    /// An arena's length.
    pub minutes: f64,
    pub variant: Variant,
    /// Without one it is 1+2 on a small board, and 3+2 on a large one.
    pub clock: Option<TimeControl>,
    pub rated: bool,
    /// It is in the lobby, where anyone can enter it.
    pub listed: bool,
    /// Go back to an open tournament that the player organises instead, if there is one.
    pub resume: bool,
    pub opening: Option<Opening>,
}

impl Default for Plan {
    fn default() -> Plan {
        Plan {
            name: None,
            format: Format::Arena,
            minutes: 20.0,
            variant: Variant::default(),
            clock: None,
            rated: false,
            listed: false,
            resume: false,
            opening: None,
        }
    }
}

impl Plan {
    pub(crate) const USUAL_NAME: &str = "Noughts Cup";

    pub(crate) fn title(&self) -> &str {
        self.name.as_ref().map_or(Plan::USUAL_NAME, Title::as_str)
    }

    pub(crate) fn time_control(&self) -> Result<TimeControl, String> {
        const SMALL_BOARD: usize = 25;
        let usual = if self.variant.cell_count() <= SMALL_BOARD { "1+2" } else { "3+2" };
        self.clock.map_or_else(|| usual.parse(), Ok).map_err(|why| why.to_string())
    }
}
