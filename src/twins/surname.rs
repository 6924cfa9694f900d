//! The part of a player's name that stays the same from one database to the next.

use crate::syntax::{tag_value::is_unknown, text::without_accents};

/// Words that belong to the surname after them.
const PARTICLES: &[&str] = &[
    "al", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "la", "le", "mac",
    "mc", "st", "ten", "ter", "van", "von",
];

/// Common Chinese and Vietnamese surnames, which are written first and often without a comma.
const WRITTEN_FIRST: &[&str] = &[
    "bai", "bu", "bui", "cao", "chen", "dai", "dang", "dao", "deng", "ding", "dong", "fang",
    "feng", "gao", "gu", "guo", "he", "hoang", "hou", "hu", "huang", "ji", "jiang", "ju", "le",
    "lei", "li", "liang", "lin", "liu", "lu", "luo", "ma", "nguyen", "ni", "peng", "pham", "qi",
    "qin", "ruan", "shen", "song", "sun", "tan", "tang", "tran", "vo", "vu", "wan", "wang", "wei",
    "wen", "wu", "xiao", "xie", "xiu", "xu", "yang", "ye", "yin", "yu", "zeng", "zhai", "zhang",
    "zhao", "zhou", "zhu",
];

/// `reti` for `Réti, Richard`, `RETI,R`, `Richard Reti` and `Reti R.`. Empty for an unknown player.
pub(super) fn surname(name: &str) -> String {
    if is_unknown(name.as_bytes()) {
        return String::new();
    }
    if let Some((before_comma, _)) = name.split_once(',')
        && !before_comma.trim().is_empty()
    {
        return fold(before_comma);
    }
    // The version of an engine is what tells it from another.
    if name.bytes().any(|byte| byte.is_ascii_digit()) {
        return fold(name);
    }
    // What follows a bracket is a title, a federation or another spelling.
    let plain = name.split(" (").next().unwrap_or(name);
    let words: Vec<String> = plain
        .split(|character: char| character.is_whitespace() || character == '.')
        .map(fold)
        .filter(|word| !word.is_empty())
        .collect();
    without_given_names(&words).concat()
}

fn without_given_names(mut words: &[String]) -> &[String] {
    if let [before @ .., last] = words
        && !before.is_empty()
        && matches!(last.as_str(), "jr" | "sr")
    {
        words = before;
    }
    let is_initial = |word: &String| word.len() == 1;
    match words.iter().rposition(|word| !is_initial(word)) {
        None => words,
        // `Van Wely L.`
        Some(last) if last + 1 < words.len() => &words[..=last],
        Some(_) if WRITTEN_FIRST.contains(&words[0].as_str()) => &words[..1],
        Some(last) => {
            let is_particle = |word: &&String| PARTICLES.contains(&word.as_str());
            let particles = words[..last].iter().rev().take_while(is_particle).count();
            &words[last - particles..]
        }
    }
}

/// Letters and digits alone, in lower case and without accents.
fn fold(text: &str) -> String {
    let plain = without_accents(text);
    let mut folded = String::with_capacity(plain.len());
    let letters = plain.chars().filter(|letter| letter.is_alphanumeric());
    let mut letters = letters.flat_map(char::to_lowercase).peekable();
    while let Some(letter) = letters.next() {
        // `Huebner` is `Hübner`, but `Xue` is not `Xu`.
        let spells_umlaut =
            letter == 'e' && folded.ends_with(['a', 'o', 'u']) && letters.peek().is_some();
        if !spells_umlaut {
            folded.push(letter);
        }
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPELLINGS: &[&[&str]] = &[
        &["Réti, Richard", "RETI,R", "Re\u{301}ti", "Richard Reti"],
        &["Tal, M", "Tal M.", "M.Tal", "Tal M.N.", "Mikhail Tal (URS)"],
        &["Hübner, R", "Huebner, Robert", "Robert Hubner"],
        &["Van Wely, Loek", "Loek van Wely", "Van Wely L"],
        &["Wely, A"],
        &["Vachier Lagrave,M", "Maxime Vachier-Lagrave"],
        &["Ding, Liren", "Ding Liren", "Liren Ding"],
        &["Vidmar, Milan Sr", "Milan Vidmar Sr."],
        &["ТАЛЬ, М", "Михаил Таль"],
        &["Xu, Jun"],
        &["Xue, Haowen"],
        &["王伟"],
        &["王薇"],
        &["Engine 15", "ENGINE 15"],
        &["Engine 16"],
        &["Other 16"],
        &["?", "", "Unknown"],
    ];

    #[test]
    fn spellings_of_one_name_agree_and_those_of_two_do_not() {
        let names = || {
            let people = SPELLINGS.iter().enumerate();
            people.flat_map(|(person, names)| names.iter().map(move |name| (person, name)))
        };
        for (person, name) in names() {
            for (other_person, other) in names() {
                let agree = surname(name) == surname(other);
                assert_eq!(agree, person == other_person, "{name} and {other}");
            }
        }
    }
}
