//! The names that the server makes up for players who give none.

use noughts_protocol::{Name, PlayerId, Refusal};
use rand::RngExt;
use rand::rngs::StdRng;

// A stored name is known as made up only by these words, so none may be taken out.
const MOODS: [&str; 16] = [
    "Bold", "Brisk", "Calm", "Clever", "Eager", "Gentle", "Jolly", "Keen", "Lucky", "Merry",
    "Nimble", "Patient", "Quiet", "Sunny", "Swift", "Witty",
];
const ANIMALS: [&str; 16] = [
    "Badger", "Crane", "Dolphin", "Falcon", "Fox", "Gecko", "Hare", "Heron", "Koala", "Lynx",
    "Marten", "Otter", "Owl", "Panda", "Puffin", "Wren",
];

pub(crate) fn name(rng: &mut StdRng) -> Result<Name, Refusal> {
    let mood = MOODS[rng.random_range(0..MOODS.len())];
    let animal = ANIMALS[rng.random_range(0..ANIMALS.len())];
    format!("{mood} {animal}").parse()
}

/// The same each time, so that any node can give it, and the operator's command can name it.
pub(crate) fn name_for(player: PlayerId) -> Name {
    let [mood, animal, ..] = player.bits().to_le_bytes().map(usize::from);
    let name = format!("{} {}", MOODS[mood % MOODS.len()], ANIMALS[animal % ANIMALS.len()]);
    name.parse().expect("the made-up names are valid")
}

pub(crate) fn includes(name: &Name) -> bool {
    let words = name.as_str().split_once(' ');
    words.is_some_and(|(mood, animal)| MOODS.contains(&mood) && ANIMALS.contains(&animal))
}
