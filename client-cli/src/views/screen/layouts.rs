//! Letter keys on other layouts, which count as the Latin letter on the same key.

const LATIN: &str = "qwertyuiopasdfghjklzxcvbnm";
/// Russian, Ukrainian and Belarusian, and Greek, whose first key has no letter.
const LAYOUTS: [&str; 3] =
    ["йцукенгшщзфывапролдячсмить", "йцукенгшўзфівапролдячсміть", "qςερτυθιοπασδφγηξκλζχψωβνμ"];

/// The key as a small Latin letter, where it is one. Any other character stays.
pub(super) fn latin(typed: char) -> char {
    let small = typed.to_lowercase().next().unwrap_or(typed);
    let mut keys = LAYOUTS.iter().flat_map(|layout| layout.chars().zip(LATIN.chars()));
    keys.find(|(letter, _)| *letter == small).map_or(small, |(_, latin)| latin)
}
