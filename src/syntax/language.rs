//! Piece letters, and what they mean in each language.

use crate::board::Role;

/// A piece letter as written. Its meaning waits for the game's language: `R` is a rook in English and a king in French.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Letter(u8);

const CYRILLIC: [&str; 5] = ["К", "С", "Л", "Ф", "Кр"];
const FIGURINES: [&str; 6] = ["♙", "♘", "♗", "♖", "♕", "♔"];

impl Letter {
    /// No letter was written.
    pub(crate) const NONE: Letter = Letter(0);

    /// From a capital of the Latin alphabet.
    #[inline]
    pub(crate) const fn latin(capital: u8) -> Letter {
        Letter(capital & 31)
    }

    /// The Russian letter for a role other than the pawn.
    pub(crate) const fn cyrillic(role: Role) -> Letter {
        Letter(25 + role as u8)
    }

    pub(crate) const fn figurine(role: Role) -> Letter {
        Letter(31 + role as u8)
    }

    /// The last letter of `e7e8q`.
    pub(crate) const fn uci(role: Role) -> Letter {
        Letter(37 + role as u8)
    }

    pub(crate) fn is_cyrillic(self) -> bool {
        (27..32).contains(&self.0)
    }

    pub(crate) fn is_figurine(self) -> bool {
        (32..38).contains(&self.0)
    }

    /// Whether it means the same in every language.
    pub(crate) fn is_universal(self) -> bool {
        self.0 >= 32
    }

    /// Whether the letter suggests another language than English. `P` does, since it is the Dutch knight.
    pub(crate) fn is_foreign(self) -> bool {
        self == Letter::latin(b'P') || Language::ENGLISH.role(self).is_none()
    }

    pub(crate) fn text(self) -> &'static str {
        let index = usize::from(self.0);
        match index {
            0 => "",
            1..27 => &"ABCDEFGHIJKLMNOPQRSTUVWXYZ"[index - 1..index],
            27..32 => CYRILLIC[index - 27],
            32..38 => FIGURINES[index - 32],
            _ => &"pnbrqk"[index - 38..index - 37],
        }
    }
}

/// One set of piece letters, with the languages that share it.
#[derive(Debug)]
pub(crate) struct Language {
    pub(crate) codes: &'static [&'static str],
    pub(crate) name: &'static str,
    /// From the knight to the king.
    letters: [Letter; 5],
    roles: [Option<Role>; 64],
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
        [Letter(27), Letter(28), Letter(29), Letter(30), Letter(31)],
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
        let mut roles = [None; 64];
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
        self.roles[usize::from(letter.0 & 63)]
    }

    #[inline]
    pub(crate) fn letter(&self, role: Role) -> Letter {
        if role == Role::Pawn {
            Letter::NONE
        } else {
            self.letters[role as usize - 2]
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
