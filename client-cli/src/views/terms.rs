//! A game's terms as they are typed, in either view: `gomoku 3d bo3 rated`, in any order.

use noughts_protocol::{MarkChoice, Refusal};
use noughts_rules::{Opening, Starter, Variant};

use crate::{Opponent, Play};

/// The terms of `play`, with those that the text names in their place.
pub(super) fn read(text: &str, mut play: Play) -> Result<Play, String> {
    let text = text.to_lowercase().replace(',', " ");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let joined = [
        ("best of ", "bo"),
        ("best-of-", "bo"),
        (" a move", ""),
        (" day", "day"),
        ("swap 2", "swap2"),
        ("exact 5", "exact5"),
    ];
    let text = joined.iter().fold(text, |text, (spelt, short)| text.replace(spelt, short));
    let mut opening = None;
    for word in text.split_whitespace() {
        match (word, word.parse(), play.opponent) {
            (_, Ok(level), Opponent::Bot(_)) => play.opponent = Opponent::Bot(level),
            ("x", ..) => play.mark = MarkChoice::X,
            ("o", ..) => play.mark = MarkChoice::O,
            ("random", ..) => play.mark = MarkChoice::Random,
            ("winner", ..) => play.starter = Starter::Winner,
            ("alternate", ..) => play.starter = Starter::Alternate,
            ("untimed", ..) => (play.clock, play.days) = (None, None),
            ("rated", ..) => play.rated = true,
            ("unrated", ..) => play.rated = false,
            _ if let Ok(named) = word.parse::<Opening>() => opening = Some(named),
            ("single", ..) => play.best_of = None,
            (_, Ok(_), _) => return Err(format!("A level goes with the bot: `bot {word}`.")),
            _ if let Some(days) = days_in(word) => {
                let days = (1..=14).find(|&allowed| days == u64::from(allowed));
                (play.days, play.clock) =
                    (Some(days.ok_or("A slow game has 1 to 14 days a move.")?), None);
            }
            _ if let Some(games) = games_in(word) => {
                let games = [3, 5, 7, 9].into_iter().find(|&allowed| games == u64::from(allowed));
                play.best_of = Some(games.ok_or("A match is the best of 3, 5, 7 or 9.")?);
            }
            _ if word.contains('+') => {
                (play.clock, play.days) =
                    (Some(word.parse().map_err(|why: Refusal| why.to_string())?), None);
            }
            _ => {
                // The opening goes with the variant, so naming one leaves the other behind.
                (play.variant, play.opening) =
                    (word.parse::<Variant>().map_err(|why| format!("{word:.40}: {why}"))?, None);
            }
        }
    }
    let opening = opening.or(play.opening).map(|opening| opening.check(play.variant));
    play.opening = opening.transpose().map_err(|why| why.to_string())?;
    Ok(play)
}

fn days_in(word: &str) -> Option<u64> {
    ["d", "day", "days"].iter().find_map(|unit| word.strip_suffix(unit)?.parse().ok())
}

fn games_in(word: &str) -> Option<u64> {
    word.strip_prefix("bo")?.parse().ok()
}

/// Parts a name from the terms after it. A name that ends like terms goes in double quotes.
pub(super) fn after_name(text: &str, play: Play) -> Result<(&str, Play), String> {
    if let Some((name, terms)) = text.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        return Ok((name, read(terms, play)?));
    }
    let mut splits = text.match_indices(char::is_whitespace).map(|(at, _)| text.split_at(at));
    let split = splits.find_map(|(name, terms)| Some((name, read(terms, play).ok()?)));
    // A number that is out of range is a mistake in the terms, and no part of the name.
    let mut numbers =
        text.split_whitespace().skip(1).filter(|word| days_in(word).or(games_in(word)).is_some());
    numbers.try_for_each(|word| read(word, play).map(drop))?;
    Ok(split.unwrap_or((text, play)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words;

    #[test]
    fn terms_are_read_as_they_are_shown_and_as_people_spell_them() {
        let slow = read("gomoku 3d bo5 rated", Play::default()).unwrap();
        assert_eq!(
            (slow.variant, slow.days, slow.best_of, slow.rated),
            (Variant::GOMOKU, Some(3), Some(5), true)
        );
        let shown =
            [words::all_terms, words::short_terms].map(|say| say(&slow.terms(), slow.stakes()));
        for typed in [&shown[0], &shown[1], " Rated  best-of-5 1+2 3Days GOMOKU"] {
            assert_eq!(read(typed, Play::default()), Ok(slow), "{typed}");
        }
        assert_eq!(read("classic untimed single unrated", slow), Ok(Play::default()));
        for (typed, why) in [("0d", "1 to 14"), ("300 days", "1 to 14"), ("bo4", "3, 5, 7 or 9")] {
            assert!(read(typed, slow).unwrap_err().contains(why), "{typed}");
        }
    }

    #[test]
    fn a_name_keeps_its_spaces() {
        for (typed, name, days) in [
            ("Ada L", "Ada L", None),
            ("Ada L #p4t9 2 days", "Ada L #p4t9", Some(2)),
            ("gomoku", "gomoku", None),
            ("\"Mister X\" 1d", "Mister X", Some(1)),
        ] {
            let (read, play) = after_name(typed, Play::default()).unwrap();
            assert_eq!((read, play.days), (name, days));
        }
        assert!(after_name("Ada 20d", Play::default()).unwrap_err().contains("1 to 14"));
    }
}
