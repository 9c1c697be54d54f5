//! How a name looks: whether it shows at all, and whether it could be taken for another.
//!
//! These checks are for new names only. [`Name`] itself takes every name that was ever stored.

use std::sync::LazyLock;

use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup};
use icu_properties::{CodePointMapData, CodePointSetData};
use noughts_protocol::{ErrorCode, Name, PlayerId, Refusal};
use noughts_rules::Level;
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

const OF_DELETED_PLAYER: &str = "Deleted player";
/// Digits of the id that tell like names apart.
const TAG_LENGTH: usize = 4;
/// Unicode counts these as symbols or letters, though their picture is empty.
const EMPTY_PICTURES: [char; 5] = ['\u{2800}', '\u{fffc}', '\u{13441}', '\u{13442}', '\u{1d159}'];

static RESERVED: LazyLock<Vec<Likeness>> = LazyLock::new(|| {
    let names = Level::ALL.iter().map(|&level| of_bot(level)).chain([of_deleted_player()]);
    names.map(|name| Likeness::of(name.as_str())).collect()
});

/// Each new game compares its two names, and most are ASCII.
static OF_ASCII: LazyLock<Vec<Likeness>> =
    LazyLock::new(|| ('\0'..='\x7f').map(|c| Likeness::of_any(&c.to_string())).collect());

pub(crate) fn of_bot(level: Level) -> Name {
    let mut name = format!("{level} bot");
    name[..1].make_ascii_uppercase();
    name.parse().expect("the bots' names are valid")
}

pub(crate) fn of_deleted_player() -> Name {
    OF_DELETED_PLAYER.parse().expect("the name is valid")
}

/// Of the built-in bot that has this id.
pub(crate) fn level_of(player: PlayerId) -> Option<Level> {
    Level::ALL.iter().copied().find(|&level| PlayerId::bot(level) == player)
}

pub(crate) fn require_fit(name: &Name) -> Result<(), Refusal> {
    let sentence = if is_blank(name.as_str()) {
        "A name needs at least one character that shows."
    } else if Likeness::of(name.as_str()).is_reserved() {
        "That name could be taken for one of the server's own, such as a bot's. Choose another."
    } else {
        return Ok(());
    };
    Err(Refusal::new(ErrorCode::BadName, sentence))
}

pub(crate) fn are_alike(one: &str, other: &str) -> bool {
    Likeness::of(one).is_like(&Likeness::of(other))
}

pub(crate) fn is_blank(text: &str) -> bool {
    !text.chars().any(shows)
}

/// For each of some people who are shown together, a tag if their name needs one.
pub(crate) fn tags<'a>(people: impl Iterator<Item = (PlayerId, &'a Name)>) -> Vec<Option<String>> {
    let people = Vec::from_iter(people.map(|(id, name)| (id, name, Likeness::of(name.as_str()))));
    let tag = |(id, name, own): &(PlayerId, &Name, Likeness)| {
        let has_namesake =
            people.iter().any(|(other, _, theirs)| other != id && own.is_like(theirs));
        let misleads =
            has_namesake || own.is_reserved() || is_blank(name.as_str()) || seems_tagged(name);
        (misleads && name.as_str() != OF_DELETED_PLAYER).then(|| format!("{id:.TAG_LENGTH$}"))
    };
    people.iter().map(tag).collect()
}

/// Clients show a tag after a `#`, so a name with one of its own could pass for someone else's name and tag.
fn seems_tagged(name: &Name) -> bool {
    if name.as_str().is_ascii() && !name.as_str().contains('#') {
        return false;
    }
    let shown = String::from_iter(name.as_str().nfkd().filter(|&c| shows(c)));
    shown.rsplit_once(['#', '♯']).is_some_and(|(_, rest)| rest.chars().count() == TAG_LENGTH)
}

/// A mark counts as part of the character before it.
fn shows(c: char) -> bool {
    // Every game that is read from the store comes by here, and the tables are slow to search.
    if c.is_ascii() {
        return !c.is_whitespace();
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    let is_mark = GeneralCategoryGroup::Mark.contains(category);
    !(is_mark
        || category == GeneralCategory::Format
        || c.is_whitespace()
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
        || EMPTY_PICTURES.contains(&c))
}

/// A name with case, accents, spacing and punctuation left out.
#[derive(Debug, PartialEq)]
struct Likeness {
    letters: String,
    /// With each letter replaced by the one that it looks like.
    shapes: String,
}

impl Likeness {
    fn of(name: &str) -> Likeness {
        if !name.is_ascii() {
            return Likeness::of_any(name);
        }
        let room = || String::with_capacity(name.len());
        let mut whole = Likeness { letters: room(), shapes: room() };
        for part in name.bytes().map(|byte| &OF_ASCII[usize::from(byte)]) {
            whole.letters += &part.letters;
            whole.shapes += &part.shapes;
        }
        whole
    }

    fn of_any(name: &str) -> Likeness {
        let counts = |&c: &char| shows(c) && !c.is_ascii_punctuation();
        let plain = String::from_iter(name.nfkd().filter(counts));
        // A capital has look-alikes that its small letter lacks, so both are tried. `I` is also `l`.
        let small = String::from_iter(skeleton(&plain)).to_lowercase();
        let shapes =
            String::from_iter(skeleton(&small).filter(counts)).to_lowercase().replace('i', "l");
        Likeness { letters: plain.to_lowercase(), shapes }
    }

    fn is_like(&self, other: &Likeness) -> bool {
        self.letters == other.letters || self.shapes == other.shapes
    }

    fn is_reserved(&self) -> bool {
        RESERVED.iter().any(|reserved| self.is_like(reserved))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_fit(name: &str) -> bool {
        name.parse().is_ok_and(|name| require_fit(&name).is_ok())
    }

    #[test]
    fn the_short_way_for_ascii_gives_the_same_likeness() {
        for (first, second) in (' '..='~').flat_map(|c| (' '..='~').map(move |next| (c, next))) {
            let name = String::from_iter([first, second]);
            assert_eq!(Likeness::of(&name), Likeness::of_any(&name));
        }
    }

    #[test]
    fn a_name_must_show_and_must_not_pose_as_the_bot() {
        let blank = [
            "\u{2800}",
            "\u{ffa0}",
            "\u{e0020}",
            "\u{115f}\u{1160}",
            "\u{301}",
            "\u{180e}",
            "\u{17b4}",
            "\u{2063}",
        ];
        let posing = [
            "Master bot",
            "MASTER-BOT",
            "Mаstеr b0t",
            "Ｅａｓｙ ｂｏｔ",
            "Hard\u{200b}bot",
            "MEDIUM BOT",
            "Deleted pIayer",
        ];
        let real = [
            "José",
            "李",
            "محمد",
            "प्रिया",
            "สมชาย",
            "한",
            "👩‍👩‍👧",
            "❤️",
            "🇳🇿",
            ":-)",
            "Botham",
            "Master",
        ];
        assert_eq!(
            Vec::from_iter(blank.iter().chain(&posing).filter(|name| is_fit(name))),
            [""; 0].each_ref()
        );
        assert_eq!(Vec::from_iter(real.iter().filter(|name| !is_fit(name))), [""; 0].each_ref());
    }

    #[test]
    fn only_names_that_could_be_mistaken_are_tagged() {
        let names = ["Alice", "AIicе", "Bob", "ИВАН", "иван", "Easy bot", "Bob #w35c", "C#"]
            .map(|name| name.parse().unwrap());
        let tags = tags((1..).map(PlayerId::from_bits).zip(&names));
        assert_eq!(
            Vec::from_iter(tags.iter().map(Option::is_some)),
            [true, true, false, true, true, true, true, false]
        );
    }
}
