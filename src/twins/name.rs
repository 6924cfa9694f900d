//! Whether two names can be one player's, whatever their spelling, order, accents and initials.

use crate::syntax::{tag_value::is_unknown, text::without_accents};

/// Words of a surname that some sources put last, as in `Wely, Loek van`.
const PARTICLES: &[&str] = &[
    "al", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "la", "le", "ten",
    "ter", "van", "von",
];

const TITLES: &[&str] = &[
    "GM", "IM", "FM", "CM", "NM", "WGM", "WIM", "WFM", "WCM", "Dr",
];

/// What stands for an unknown player, without its case and punctuation.
const NOBODY: &[&str] = &["nn", "nnnn", "anon", "anonymous", "noname", "guest"];

/// Words that mark an engine's version, as a digit does.
const VERSIONS: &[&str] = &["dev", "nnue", "NNUE"];

/// A longer text is no person's name, and is compared as a whole.
const MAX_WORDS: usize = 8;

/// A player's name, in each way that it can be read.
#[derive(Debug, Default)]
pub(crate) struct Name {
    /// A name without a comma has several, since its surname may come first or last. An unknown
    /// player has none.
    readings: Vec<Reading>,
    /// `jr`, `sr`, `ii` or `iii`, or nothing.
    generation: String,
    /// What follows in brackets, such as a federation or a version.
    remark: String,
}

#[derive(Debug)]
struct Reading {
    /// Its words, end to end.
    surname: String,
    given: Vec<Word>,
}

#[derive(Clone, Debug)]
struct Word {
    /// In lower case and without accents.
    text: String,
    /// It may stand for any word that starts with it.
    is_short: bool,
}

impl Name {
    pub(crate) fn parse(text: &str) -> Name {
        let text = without_accents(text.trim());
        let (text, remark) = text.split_once(" (").unwrap_or((&text, ""));
        let mut name = Name {
            remark: whole(remark),
            ..Name::default()
        };
        let plain = whole(text);
        if is_unknown(text.as_bytes()) || NOBODY.contains(&plain.as_str()) {
            return name;
        }
        // Engines and accounts have no given names.
        let is_label = text.contains(|letter: char| letter.is_ascii_digit() || letter == '_')
            || pieces(text).any(|piece| VERSIONS.contains(&piece));
        if !is_label && pieces(text).count() <= MAX_WORDS {
            match text.split_once(',') {
                Some((surname, given)) => name.read_with_comma(surname, given),
                None => name.read_in_any_order(text),
            }
        }
        if name.readings.is_empty() {
            name.readings.push(Reading {
                surname: if plain.is_empty() { text.into() } else { plain },
                given: Vec::new(),
            });
        }
        name
    }

    /// The [`surnames`](Name::surnames) of a text. The commonest form of a name needs no parsing.
    pub(super) fn surnames_of(text: &str) -> Vec<String> {
        match plain_surname(text) {
            Some(surname) => vec![fold(surname)],
            None => Name::parse(text).surnames().map(String::from).collect(),
        }
    }

    /// False for `?`, `NN` and the like.
    pub(crate) fn is_known(&self) -> bool {
        !self.readings.is_empty()
    }

    /// Of two names that fit, the one with more letters is the fuller.
    pub(crate) fn letters(&self) -> usize {
        let count = |it: &Reading| it.surname.chars().count() + joined(&it.given).chars().count();
        self.readings.first().map_or(0, count)
    }

    /// Two names that fit share one of these. An unknown player has one that is empty.
    pub(crate) fn surnames(&self) -> impl Iterator<Item = &str> {
        let surnames = self.readings.iter().map(|reading| reading.surname.as_str());
        surnames.chain((!self.is_known()).then_some(""))
    }

    /// If two names fit, then a path of one starts with a path of the other.
    pub(super) fn paths(&self) -> Vec<Vec<u8>> {
        let path = |reading: &Reading| {
            let given = reading.given.first().map_or("", |word| &word.text);
            format!("{}\n{given}", reading.surname).into_bytes()
        };
        let unknown = (!self.is_known()).then(|| b"\n".to_vec());
        self.readings.iter().map(path).chain(unknown).collect()
    }

    /// Whether the surnames are the same and nothing else contradicts. An unknown player fits only
    /// another. `Polgar` fits both `Polgar, J` and `Polgar, S`, which do not fit each other.
    pub(crate) fn fits(&self, other: &Name) -> bool {
        let agree = |one: &str, other: &str| one == other || one.is_empty() || other.is_empty();
        let fits_other = |one: &Reading| other.readings.iter().any(|other| one.fits(other));
        agree(&self.generation, &other.generation)
            && agree(&self.remark, &other.remark)
            && (self.readings.iter().any(fits_other) || !self.is_known() && !other.is_known())
    }

    fn read_with_comma(&mut self, surname: &str, given: &str) {
        // The Week in Chess writes no space after the comma, and cuts names to two letters.
        let is_cut = !given.starts_with(' ');
        let has_lower_case = surname.contains(char::is_lowercase);
        let particles = given.split(' ').rev();
        let particles = particles
            .take_while(|word| PARTICLES.contains(word))
            .count();
        let surname = self.words(surname, false);
        let mut given = self.words(given, has_lower_case);
        let mut whole_surname = given.split_off(given.len().saturating_sub(particles));
        whole_surname.extend(surname);
        for word in &mut given {
            word.is_short |= is_cut && word.text.len() == 2;
        }
        if !whole_surname.is_empty() {
            let surname = joined(&whole_surname);
            self.readings.push(Reading { surname, given });
        }
    }

    fn read_in_any_order(&mut self, text: &str) {
        let words = self.words(text, false);
        for cut in 0..words.len() {
            let (front, back) = words.split_at(cut);
            for (surname, given) in [(back, front), (front, back)] {
                let is_initial = |word: &Word| word.text.len() == 1;
                if !surname.is_empty() && !surname.iter().any(is_initial) {
                    self.readings.push(Reading {
                        surname: joined(surname),
                        given: given.to_vec(),
                    });
                }
            }
        }
    }

    /// Leaves out titles, and takes `Jr` or `II` for the generation. If `splits_capitals`, `JK` is
    /// two initials.
    fn words(&mut self, text: &str, splits_capitals: bool) -> Vec<Word> {
        let mut words = Vec::new();
        let is_alone = pieces(text).count() == 1;
        for part in text.split_inclusive(is_separator) {
            let piece = part.trim_end_matches(is_separator);
            let folded = fold(piece);
            let is_initials = piece.len() <= 3 && piece.bytes().all(|c| c.is_ascii_uppercase());
            if folded.is_empty() || !is_alone && TITLES.contains(&piece) {
                continue;
            } else if !is_alone && matches!(folded.as_str(), "jr" | "sr" | "ii" | "iii") {
                self.generation = folded;
            } else if splits_capitals && is_initials {
                words.extend(piece.chars().map(|letter| Word {
                    text: letter.to_ascii_lowercase().into(),
                    is_short: true,
                }));
            } else {
                // One Chinese character is a whole name.
                let is_letter = piece.chars().count() == 1 && piece.len() < 3;
                words.push(Word {
                    text: folded,
                    is_short: is_letter || part.ends_with('.'),
                });
            }
        }
        words
    }
}

impl Reading {
    /// One source may give more given names than the other.
    fn fits(&self, other: &Reading) -> bool {
        let stands_for = |short: &Word, long: &Word| {
            short.text == long.text || short.is_short && long.text.starts_with(&short.text)
        };
        let mut pairs = self.given.iter().zip(&other.given);
        self.surname == other.surname
            && (pairs.all(|(one, other)| stands_for(one, other) || stands_for(other, one))
                || joined(&self.given) == joined(&other.given))
    }
}

/// The surname of `Tal, Mikhail N.` or `Tal,M`: one word of ASCII letters before capitalised words.
fn plain_surname(text: &str) -> Option<&str> {
    let (surname, given) = text.split_once(',')?;
    let is_word = |word: &str| matches!(word.as_bytes(), [b'A'..=b'Z', rest @ ..] if rest.iter().all(u8::is_ascii_lowercase));
    // `No, Name` is nobody.
    let may_be_nobody = NOBODY.iter().any(|nobody| {
        let start = nobody.get(..surname.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(surname))
    });
    let words = given.split([' ', '.', '-']).filter(|word| !word.is_empty());
    let are_plain = words
        .enumerate()
        .all(|(index, word)| index + 1 < MAX_WORDS && is_word(word));
    (is_word(surname) && are_plain && !may_be_nobody).then_some(surname)
}

fn is_separator(character: char) -> bool {
    !character.is_alphanumeric() && !matches!(character, '\'' | '’' | '`')
}

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|piece| !piece.is_empty())
}

fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect()
}

/// A text without its case and punctuation. Numbers stay apart, since version 1.6 is not 16.
pub(super) fn whole(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for piece in pieces(text) {
        if plain.ends_with(char::is_numeric) && piece.starts_with(char::is_numeric) {
            plain.push('.');
        }
        plain.extend(piece.chars().flat_map(char::to_lowercase));
    }
    plain
}

/// The letters of a word, in lower case.
fn fold(word: &str) -> String {
    let mut folded = String::with_capacity(word.len());
    let letters = word.chars().filter(|letter| letter.is_alphanumeric());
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
        &["Hübner, R", "Huebner, Robert, Dr.", "GM Robert Hubner"],
        &["Van Wely, Loek", "Loek van Wely", "Van Wely L"],
        &[
            "Foreest, Jorden van",
            "Van Foreest,Jo",
            "Jorden van Foreest",
        ],
        &["Van Foreest, Lucas", "Lucas van Foreest"],
        &["Wely, A"],
        &[
            "Durand-Moreau, Luc",
            "Luc Durand Moreau",
            "Durand Moreau Luc",
        ],
        &["Duda, Jan-Krzysztof", "Duda,J", "Duda, JK", "J.-K. Duda"],
        &["Ding, Liren", "Ding Liren", "Liren Ding", "DING Li Ren"],
        &["O'Kelly, A", "OKelly, Alberic", "Alberic O’Kelly"],
        &["Carlsen, Magnus", "Carlsen Magnus", "Carlsen, Mag."],
        &["Carlsen, Henrik", "H. Carlsen"],
        &["Magnus Smith"],
        &["Vidmar, Milan Sr", "Milan Vidmar Sr."],
        &["Vidmar, Milan Jr"],
        &["Vidmar, Milan II"],
        &["Vidmar, Milan III", "Milan Vidmar III"],
        &["ТАЛЬ, М", "Михаил Таль"],
        &["Wang, Yu", "Wang Yu"],
        &["Wang, Yue", "Wang Yue"],
        &["Xu, Jun"],
        &["Xue, Jun"],
        &["王伟"],
        &["王薇"],
        &["Engine 16", "ENGINE 16", "Engine-16"],
        &["Engine 1.6"],
        &["Other 16"],
        &["dark_knight", "Dark_Knight"],
        &["knight_dark"],
        &["Stockfish dev"],
        &["Berserk dev"],
        &["Stockfish (old)"],
        &["Stockfish (new)"],
        &["?", "", "Unknown", "NN", "N.N."],
    ];

    #[test]
    fn the_short_way_finds_the_surnames_that_parsing_does() {
        let odd = [
            "N, N",
            "No, Name",
            "Guest,",
            "Dr, A",
            "Jr, A",
            "Tal, A B C D E F G H",
            "X,",
        ];
        for text in SPELLINGS.concat().into_iter().chain(odd) {
            assert!(
                Name::parse(text).surnames().eq(Name::surnames_of(text)),
                "{text}"
            );
        }
        assert_eq!(plain_surname("Duda, Jan-Krzysztof"), Some("Duda"));
    }

    #[test]
    fn spellings_of_one_name_fit_and_those_of_two_do_not() {
        let names = || {
            let people = SPELLINGS.iter().enumerate();
            people.flat_map(|(person, names)| names.iter().map(move |name| (person, name)))
        };
        for (person, text) in names() {
            for (other_person, other_text) in names() {
                let (name, other) = (Name::parse(text), Name::parse(other_text));
                let is_same = person == other_person;
                assert_eq!(name.fits(&other), is_same, "{text} and {other_text}");
                let meet = |a: &Vec<u8>, b: &Vec<u8>| a.starts_with(b) || b.starts_with(a);
                let is_met = |a| other.paths().iter().any(|b| meet(a, b));
                assert!(!is_same || name.paths().iter().any(is_met));
                let mut surnames = name.surnames();
                assert!(!is_same || surnames.any(|one| other.surnames().any(|it| it == one)));
            }
        }
    }
}
