//! What people write: names and chat lines, safe to put on any screen.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;

use crate::{ErrorCode, Refusal};

macro_rules! text_value {
    ($(#[$doc:meta])* $name:ident, $noun:literal, $longest:literal, $code:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
        #[serde(transparent)]
        pub struct $name(Arc<str>);

        impl $name {
            /// The most code points that it may have.
            pub const MAX_CHARS: usize = $longest;

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = Refusal;

            fn from_str(text: &str) -> Result<Self, Refusal> {
                match clean(text, $longest) {
                    Ok(text) => Ok($name(text.into())),
                    Err(fault) => Err(Refusal::new($code, format!("{} {fault}.", $noun))),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }

        string_value!($name, {
            "description": concat!("1 to ", $longest, " code points once trimmed; no control or direction-changing characters."),
            "minLength": 1,
        });
    };
}

text_value!(
    /// What a player is called. Names are not unique.
    Name, "A name", 24, ErrorCode::BadName
);
text_value!(
    /// What a tournament is called.
    Title, "A tournament's name", 60, ErrorCode::BadName
);
text_value!(
    /// One line of chat.
    ChatText, "A chat line", 140, ErrorCode::BadMessage
);

fn clean(text: &str, longest: usize) -> Result<&str, String> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    if text.chars().all(is_invisible) {
        Err("cannot be empty".into())
    } else if text.chars().count() > longest {
        Err(format!("has at most {longest} characters"))
    } else if text.chars().any(disturbs_layout) {
        Err("cannot contain control or direction-changing characters".into())
    } else {
        Ok(text)
    }
}

fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{3164}' | '\u{fe0f}' | '\u{feff}'
        )
}

fn disturbs_layout(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
