//! Damaged records of every form. `FUZZ_CASES` and `FUZZ_SEED` make a longer or another run.

use noughts_rules::Record;
use rand::prelude::*;

use crate::records::{CLEAN, as_saved};
use crate::{ULTIMATE_WIN, forms, position, psq};

const SPLINTERS: &str = "\n|\r|\0|\u{1b}|\u{202e}|\u{feff}|é|İ|…|：|:|=|#|[|]|\"|.|,|-|x|O|0|1|9|20|\
    18446744073709551615|99999999999999999999|1-0|½-½|*|Piskvorky |Variant: |Result: |Format: |\
    Moves: |X: |misere|ultimate|20x3x20|draw|aborted| wins| resigned| on time|\
    (|)|;|\\|GM[4]|SZ[|AB[aa:zz]|;B[]|RE[B+|RU[renju]|<|>|/>|<game>|<move>|&#0;|-1|1,Standard|2,Renju|exact5|Opening: swap2|Rules: caro";

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn damage(file: &mut Vec<u8>, samples: &[Vec<u8>], rng: &mut StdRng) {
    let start = rng.random_range(0..=file.len());
    let end = file.len().min(start + rng.random_range(0..3) * rng.random_range(0..8));
    let patch = match rng.random_range(0..5) {
        0 => Vec::new(),
        1 => vec![rng.random()],
        2 => {
            let other = samples.choose(rng).unwrap();
            other.iter().skip(rng.random_range(0..other.len())).take(24).copied().collect()
        }
        3 => return file.truncate(start),
        _ => SPLINTERS.split('|').choose(rng).unwrap().into(),
    };
    file.splice(start..end, patch);
}

fn assert_sound(record: &Record, file: &[u8]) {
    let again = Record::parse(record.to_string().as_bytes());
    assert_eq!(again.as_ref(), Ok(record), "{}", file.escape_ascii());
    roxmltree::Document::parse(&record.to_svg()).unwrap();
    for written in [record.to_sgf(), record.to_psq()].into_iter().flatten() {
        let moves = Record::parse(written.as_bytes()).map(|again| again.position.moves().to_vec());
        assert_eq!(moves.as_deref(), Ok(record.position.moves()), "{written}");
    }
}

#[test]
fn a_damaged_record_is_refused_in_safe_words_or_read_as_a_sound_game() {
    let ultimate = Record::new(position("ultimate", ULTIMATE_WIN)).to_string();
    let typed =
        "Title\n[Variant \"misere\"]\nO = Bob\nResult: Bob resigned\n1.5 1 # note\n2) 9 1-0";
    let texts = [CLEAN, psq::GAME, &ultimate, typed, forms::SGF, forms::RIF, "h8i9j10h9h10i8 1-0"];
    let (plain, saved) = (texts.map(Vec::from), texts.map(as_saved).concat());
    let cases = setting("FUZZ_CASES", 20_000);
    let mut rng = StdRng::seed_from_u64(setting("FUZZ_SEED", 1));
    let mut accepted = 0;
    for _ in 0..cases {
        let samples = if rng.random_bool(0.8) { &plain[..] } else { &saved };
        let mut file = samples.choose(&mut rng).unwrap().clone();
        for _ in 0..rng.random_range(1..5) {
            damage(&mut file, samples, &mut rng);
        }
        let parsed = std::panic::catch_unwind(|| Record::parse_all(&file));
        let parsed = parsed.unwrap_or_else(|_| panic!("a panic on {}", file.escape_ascii()));
        let games = parsed.unwrap_or_else(|error| vec![Err(error)]);
        accepted += u64::from(games[0].is_ok());
        for game in games {
            match game {
                Ok(record) => assert_sound(&record, &file),
                Err(error) => {
                    let message = error.to_string();
                    let is_safe = !message.contains(|c: char| c.is_control() || c == '\u{202e}');
                    assert!(is_safe && message.len() < 300, "{message:?}");
                }
            }
        }
    }
    println!("{accepted} of {cases} damaged records were still read");
    assert!((cases / 20..cases * 19 / 20).contains(&accepted), "one path is hardly tried");
}
