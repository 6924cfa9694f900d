//! Whether two names are one person's.

use crate::{
    syntax::order::Order,
    syntax::{tag_value::is_unknown, text::without_accents},
};

/// A name without its case, accents, punctuation and order of words: `Müller, Jan` and `jan muller`
/// give the same. `None` if the name stands for nobody in particular: an unknown player, or a bye.
pub(super) fn key(name: &str) -> Option<String> {
    let mut words = words(name);
    if is_unknown(name.as_bytes()) || stand_for_unknown_player(&words) || stand_for_bye(&words) {
        return None;
    }
    // Engines have version numbers, in which the order matters.
    if !has_digit(name) {
        words.order();
    }
    Some(words.join(" "))
}

pub(super) fn words(name: &str) -> Vec<String> {
    without_accents(name)
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn stand_for_unknown_player(words: &[String]) -> bool {
    const UNKNOWN: [&str; 8] = [
        "",
        "nn",
        "anonymous",
        "unknown",
        "white",
        "black",
        "tbd",
        "tba",
    ];
    spell_one_of(words, &UNKNOWN)
}

/// Whether the name says that there was no opponent.
pub(crate) fn is_bye(name: &str) -> bool {
    stand_for_bye(&words(name))
}

fn stand_for_bye(words: &[String]) -> bool {
    const BYES: [&str; 9] = [
        "bye",
        "spielfrei",
        "exempt",
        "libre",
        "descanso",
        "free",
        "notpaired",
        "noopponent",
        "forfeit",
    ];
    spell_one_of(words, &BYES)
        || (words.iter().any(|word| word == "bye") && words.iter().all(|word| is_about_a_bye(word)))
}

/// Whether the words, put end to end, are one of `names`.
fn spell_one_of(words: &[String], names: &[&str]) -> bool {
    let length: usize = words.iter().map(String::len).sum();
    let letters = || words.iter().flat_map(|word| word.bytes());
    names
        .iter()
        .any(|name| name.len() == length && name.bytes().eq(letters()))
}

/// As in `Half point bye`. Bye is also a surname.
fn is_about_a_bye(word: &str) -> bool {
    has_digit(word) || ["bye", "half", "full", "zero", "point", "requested"].contains(&word)
}

/// Whether one name could be the other cut short or mistyped. Relatives have such names too, so
/// this is only a hint.
pub(super) fn are_alike(one: &str, other: &str) -> bool {
    if has_digit(one) || has_digit(other) {
        return false;
    }
    let one = words(one);
    let other = words(other);
    one.concat() == other.concat()
        || is_abbreviation(&one, &other)
        || is_abbreviation(&other, &one)
        || is_typo(&one, &other)
}

/// `Carlsen, M` for `Carlsen, Magnus`.
fn is_abbreviation(short: &[String], long: &[String]) -> bool {
    (2..=long.len()).contains(&short.len())
        && short[0] == long[0]
        && short
            .iter()
            .zip(long)
            .all(|(short, long)| long.starts_with(short))
}

/// One letter is wrong, missing or out of place, in a word so long that the result is hardly
/// another name.
fn is_typo(one: &[String], other: &[String]) -> bool {
    let mut different = one.iter().zip(other).filter(|(one, other)| one != other);
    match (different.next(), different.next()) {
        (Some((word, other_word)), None) if one.len() == other.len() => {
            word.chars().count().max(other_word.chars().count()) >= 5
                && strsim::osa_distance(word, other_word) == 1
        }
        _ => false,
    }
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_ignores_what_typists_vary() {
        for name in [
            "Muller,Jan",
            "MÜLLER, Jan",
            "Jan Mu\u{308}ller",
            " Müller  Jan.",
        ] {
            assert_eq!(key(name).as_deref(), Some("jan muller"), "{name}");
        }
        assert_ne!(key("Engine 1.2"), key("Engine 2.1"));
        assert_ne!(key("王伟"), key("王薇"));
    }

    #[test]
    fn alike_names() {
        for (one, other, expected) in [
            ("Alpha, A", "Alpha, Ann", true),
            ("Alpha, Ann", "Alpha, Ann Mary", true),
            ("Alpah, Ann", "Alpha, Ann", true),
            ("Mueller, Jan", "Müller, Jan", true),
            ("Alpha, Ann", "Alpha, Bo", false),
            ("Wang, Hao", "Wang, Yao", false),
            ("Player10", "Player11", false),
        ] {
            assert_eq!(are_alike(one, other), expected, "{one} and {other}");
        }
    }

    #[test]
    fn byes_and_unknown_players_are_nobody() {
        for name in ["?", "", "N.N.", "BYE", "-bye-", "Half point bye", "1/2 bye"] {
            assert_eq!(key(name), None, "{name}");
        }
        assert_eq!(key("Bye, Ann").as_deref(), Some("ann bye"));
    }
}
