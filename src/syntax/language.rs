//! Piece letters, and what they mean in each language.

use crate::board::Role;

/// A piece letter as written. Its meaning waits for the game's language: `R` is a rook in English
/// and a king in French.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Letter(u8);

/// By a letter's number: none, the Latin capitals, the Russian letters from the knight on, the
/// figurines, and the letters of UCI.
static TEXTS: [&str; 44] = [
    "", "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O", "P", "Q", "R",
    "S", "T", "U", "V", "W", "X", "Y", "Z", "К", "С", "Л", "Ф", "Кр", "♙", "♘", "♗", "♖", "♕", "♔",
    "p", "n", "b", "r", "q", "k",
];
const FIRST_CYRILLIC: u8 = 27;
const FIRST_FIGURINE: u8 = 32;
const FIRST_UCI: u8 = 38;

/// Above every letter's number. As a power of two, it bounds an index at the cost of one `and`.
const LETTER_LIMIT: usize = 64;

impl Letter {
    /// No letter was written.
    pub(crate) const NONE: Letter = Letter(0);

    /// From a capital of the Latin alphabet.
    #[inline]
    pub(crate) const fn latin(capital: u8) -> Letter {
        // The low five bits are its place in the alphabet: `N` is 010_01110, and 01110 is 14.
        Letter(capital & 0b1_1111)
    }

    /// The Russian letter for a role other than the pawn.
    pub(crate) const fn cyrillic(role: Role) -> Letter {
        Letter(FIRST_CYRILLIC + role as u8 - Role::Knight as u8)
    }

    pub(crate) const fn figurine(role: Role) -> Letter {
        Letter(FIRST_FIGURINE + role as u8 - Role::Pawn as u8)
    }

    /// The last letter of `e7e8q`.
    pub(crate) const fn uci(role: Role) -> Letter {
        Letter(FIRST_UCI + role as u8 - Role::Pawn as u8)
    }

    /// The role of a letter that is known to be English, or of no letter.
    #[inline(always)]
    pub(crate) fn english_role(self) -> Role {
        static ROLES: [Role; 256] = {
            let mut roles = [Role::Pawn; 256];
            let mut index = 1;
            while index < Role::ALL.len() {
                let role = Role::ALL[index];
                roles[Letter::latin(role.to_char() as u8).0 as usize] = role;
                index += 1;
            }
            roles
        };
        ROLES[usize::from(self.0)]
    }

    pub(crate) fn is_cyrillic(self) -> bool {
        (FIRST_CYRILLIC..FIRST_FIGURINE).contains(&self.0)
    }

    pub(crate) fn is_figurine(self) -> bool {
        (FIRST_FIGURINE..FIRST_UCI).contains(&self.0)
    }

    /// Whether it means the same in every language.
    pub(crate) fn is_universal(self) -> bool {
        self.0 >= FIRST_FIGURINE
    }

    /// Whether the letter suggests another language than English. `P` does, since it is the Dutch
    /// knight.
    pub(crate) fn is_foreign(self) -> bool {
        self == Letter::latin(b'P') || Language::ENGLISH.role(self).is_none()
    }

    pub(crate) fn text(self) -> &'static str {
        TEXTS[usize::from(self.0)]
    }
}

/// One set of piece letters, with the languages that share it.
#[derive(Debug)]
pub(crate) struct Language {
    pub(crate) codes: &'static [&'static str],
    pub(crate) name: &'static str,
    /// From the knight to the king.
    letters: [Letter; 5],
    /// By a letter's number.
    roles: [Option<Role>; LETTER_LIMIT],
}

static LANGUAGES: [Language; 14] = [
    Language::latin(&["en"], "English", b"NBRQK").also(b'P', Role::Pawn),
    Language::latin(&["de", "da", "no", "sv"], "German", b"SLTDK"),
    Language::latin(&["fr"], "French", b"CFTDR"),
    Language::latin(&["es", "it"], "Spanish or Italian", b"CATDR"),
    Language::latin(&["nl"], "Dutch", b"PLTDK"),
    Language::latin(&["pt"], "Portuguese", b"CBTDR"),
    Language::latin(&["pl"], "Polish", b"SGWHK"),
    Language::latin(&["hu"], "Hungarian", b"HFBVK"),
    Language::latin(&["cs"], "Czech", b"JSVDK"),
    Language::latin(&["et"], "Estonian", b"ROVLK"),
    Language::latin(&["fi"], "Finnish", b"RLTDK"),
    Language::latin(&["is"], "Icelandic", b"RBHDK"),
    Language::latin(&["ro"], "Romanian", b"CNTDR"),
    // Typists mix in the Latin letters that look the same.
    Language::new(
        &["ru"],
        "Russian",
        [
            Letter::cyrillic(Role::Knight),
            Letter::cyrillic(Role::Bishop),
            Letter::cyrillic(Role::Rook),
            Letter::cyrillic(Role::Queen),
            Letter::cyrillic(Role::King),
        ],
    )
    .also(b'K', Role::Knight)
    .also(b'C', Role::Bishop),
];

impl Language {
    pub(crate) const ALL: &[Language] = &LANGUAGES;
    pub(crate) const ENGLISH: &Language = &LANGUAGES[0];

    const fn new(
        codes: &'static [&'static str],
        name: &'static str,
        letters: [Letter; 5],
    ) -> Language {
        let mut roles = [None; LETTER_LIMIT];
        roles[Letter::NONE.0 as usize] = Some(Role::Pawn);
        let mut index = 0;
        while index < Role::ALL.len() {
            let role = Role::ALL[index];
            roles[Letter::figurine(role).0 as usize] = Some(role);
            roles[Letter::uci(role).0 as usize] = Some(role);
            if index > 0 {
                roles[letters[index - 1].0 as usize] = Some(role);
            }
            index += 1;
        }
        Language {
            codes,
            name,
            letters,
            roles,
        }
    }

    const fn latin(
        codes: &'static [&'static str],
        name: &'static str,
        capitals: &[u8; 5],
    ) -> Language {
        let [knight, bishop, rook, queen, king] = *capitals;
        Language::new(
            codes,
            name,
            [
                Letter::latin(knight),
                Letter::latin(bishop),
                Letter::latin(rook),
                Letter::latin(queen),
                Letter::latin(king),
            ],
        )
    }

    const fn also(mut self, capital: u8, role: Role) -> Language {
        self.roles[Letter::latin(capital).0 as usize] = Some(role);
        self
    }

    pub(crate) fn from_code(code: &str) -> Option<&'static Language> {
        Language::ALL
            .iter()
            .find(|language| language.codes.contains(&code))
    }

    /// No letter means a pawn.
    #[inline]
    pub(crate) fn role(&self, letter: Letter) -> Option<Role> {
        self.roles[usize::from(letter.0) % LETTER_LIMIT]
    }

    #[inline]
    pub(crate) fn letter(&self, role: Role) -> Letter {
        if role == Role::Pawn {
            Letter::NONE
        } else {
            self.letters[role as usize - Role::Knight as usize]
        }
    }

    #[inline]
    pub(crate) fn is_english(&self) -> bool {
        std::ptr::eq(self, Language::ENGLISH)
    }

    pub(crate) fn is_cyrillic(&self) -> bool {
        self.letters[0].is_cyrillic()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_letter_has_its_own_text() {
        for capital in b'A'..=b'Z' {
            assert_eq!(Letter::latin(capital).text().as_bytes(), [capital]);
        }
        let texts = |letter: fn(Role) -> Letter| Role::ALL.map(|role| letter(role).text()).concat();
        assert_eq!(texts(Letter::figurine), "♙♘♗♖♕♔");
        assert_eq!(texts(Letter::uci), "pnbrqk");
        assert_eq!(Letter::cyrillic(Role::Knight).text(), "К");
        assert_eq!(Letter::cyrillic(Role::King).text(), "Кр");
    }

    #[test]
    fn a_letter_means_what_its_language_says() {
        let french = Language::from_code("fr").unwrap();
        assert_eq!(french.role(Letter::latin(b'R')), Some(Role::King));
        assert_eq!(french.role(Letter::latin(b'N')), None);
        assert_eq!(french.role(Letter::uci(Role::Rook)), Some(Role::Rook));
    }

    #[test]
    fn every_language_reads_what_it_writes() {
        for language in Language::ALL {
            for role in Role::ALL {
                assert_eq!(language.role(language.letter(role)), Some(role));
            }
        }
    }
}
