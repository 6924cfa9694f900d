//! Which names of a list may be two spellings of one.

use crate::twins::name::Name;

/// Each name is compared with so many others of its surname, which bounds the work.
const NEIGHBOURS: usize = 16;
/// In a shorter name, one letter makes another person.
const MIN_LETTERS_FOR_SLIP: usize = 8;

/// The indices of names that fit each other, or differ by a slip of one letter. The lower index
/// comes first, and the pairs are in order.
pub(super) fn respellings(texts: &[&str]) -> Vec<(usize, usize)> {
    let names: Vec<Name> = texts.iter().map(|text| Name::parse(text)).collect();
    let letters: Vec<String> = texts.iter().map(|text| letters(text)).collect();
    // Names that fit share a surname, and a slip leaves the start or the end of a name as it was.
    let mut keys = Vec::new();
    for (index, name) in names.iter().enumerate().filter(|(_, name)| name.is_known()) {
        let own = letters[index].as_str();
        keys.extend(name.surnames().map(|surname| (surname, own, index)));
        if own.len() >= MIN_LETTERS_FOR_SLIP && own.is_ascii() {
            keys.extend([&own[..4], &own[own.len() - 4..]].map(|key| (key, own, index)));
        }
    }
    keys.sort_unstable();
    let mut pairs = Vec::new();
    for (at, &(key, _, one)) in keys.iter().enumerate() {
        let later = keys[at + 1..].iter().take_while(|other| other.0 == key);
        for &(_, _, other) in later.take(NEIGHBOURS) {
            let is_alike =
                names[one].fits(&names[other]) || is_slip(&letters[one], &letters[other]);
            if one != other && is_alike {
                pairs.push((one.min(other), one.max(other)));
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// In lower case. Engines and accounts that differ in one digit are not the same, and so get none.
fn letters(text: &str) -> String {
    if text.contains(char::is_numeric) {
        return String::new();
    }
    let letters = text.chars().filter(|letter| letter.is_alphabetic());
    letters.flat_map(char::to_lowercase).collect()
}

fn is_slip(one: &str, other: &str) -> bool {
    one.len().min(other.len()) >= MIN_LETTERS_FOR_SLIP
        && one.len().abs_diff(other.len()) <= 1
        && strsim::osa_distance(one, other) == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_and_slips_are_found_and_relatives_are_not() {
        let names = [
            "Polgár, Judit",
            "Polgar, Sofia",
            "Polgar,J",
            "Kasparov, Garry",
            "Kaspraov, Garry",
            "Stockfish 16",
            "Stockfish 17",
            "?",
            "NN",
        ];
        assert_eq!(respellings(&names), [(0, 2), (3, 4)]);
    }
}
