//! Which language a game's piece letters are in. The moves decide, and a tie is never broken by
//! guessing.

use super::{Ply, Visitor, replay};
use crate::{
    board::{Move, Position},
    syntax::{Language, Letter, pgn::Token},
};

pub(crate) struct DetectedLanguage {
    /// The language that reads the most of the game.
    pub(crate) language: &'static Language,
    /// Others that read just as much, as different moves.
    pub(crate) rivals: Vec<&'static Language>,
    /// Whether a rival differs in the main line.
    pub(crate) is_main_line_ambiguous: bool,
}

impl DetectedLanguage {
    #[inline]
    pub(crate) fn certain(language: &'static Language) -> DetectedLanguage {
        DetectedLanguage {
            language,
            rivals: Vec::new(),
            is_main_line_ambiguous: false,
        }
    }
}

/// The moves that a game has in one language.
struct Trial {
    language: &'static Language,
    reaches_end: bool,
    main_line: Vec<Move>,
    variations: Vec<Move>,
}

/// How far a language gets. The fields are compared in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Progress {
    reaches_end: bool,
    main_line: usize,
    variations: usize,
}

impl Trial {
    fn new(tokens: &[Token], start: &Position, language: &'static Language) -> Trial {
        let mut trial = Trial {
            language,
            reaches_end: false,
            main_line: Vec::new(),
            variations: Vec::new(),
        };
        trial.reaches_end = replay(tokens, start, language, &mut trial).is_some();
        trial
    }

    fn progress(&self) -> Progress {
        Progress {
            reaches_end: self.reaches_end,
            main_line: self.main_line.len(),
            variations: self.variations.len(),
        }
    }
}

impl Visitor for Trial {
    fn ply(&mut self, ply: &Ply) {
        if ply.depth == 0 {
            self.main_line.push(ply.played());
        } else {
            self.variations.push(ply.played());
        }
    }
}

/// For a game that holds a letter which is not English.
#[cold]
pub(crate) fn detect_language(tokens: &[Token], start: &Position) -> DetectedLanguage {
    // Russian takes Latin look-alikes, which alone are no reason to think of Russian.
    let has_cyrillic = letters(tokens).any(Letter::is_cyrillic);
    let mut trials: Vec<Trial> = Language::ALL
        .iter()
        .filter(|language| has_cyrillic || !language.is_cyrillic())
        .map(|language| Trial::new(tokens, start, language))
        .collect();

    let best = trials.iter().map(Trial::progress).max().unwrap_or_default();
    if !best.reaches_end {
        return DetectedLanguage::certain(language_of_broken_game(tokens, &trials));
    }
    trials.retain(|trial| trial.progress() == best);
    let mut detected = DetectedLanguage::certain(trials[0].language);
    for other in &trials[1..] {
        let differs_in_main_line = other.main_line != trials[0].main_line;
        if differs_in_main_line || other.variations != trials[0].variations {
            detected.rivals.push(other.language);
            detected.is_main_line_ambiguous |= differs_in_main_line;
        }
    }
    detected
}

/// The fault is best explained in the language that most of the letters belong to. English wins a
/// tie, then the language that gets furthest, and then the earliest in the list.
fn language_of_broken_game(tokens: &[Token], trials: &[Trial]) -> &'static Language {
    let merit = |trial: &&Trial| {
        let known = letters(tokens).filter(|&letter| trial.language.role(letter).is_some());
        (known.count(), trial.language.is_english(), trial.progress())
    };
    // Of equals, `max_by_key` takes the last.
    let best = trials.iter().rev().max_by_key(merit);
    best.map_or(Language::ENGLISH, |trial| trial.language)
}

fn letters(tokens: &[Token]) -> impl Iterator<Item = Letter> {
    tokens
        .iter()
        .filter_map(|token| token.written_move())
        .flat_map(|written| written.letters())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::pgn::GameSyntax;

    fn read(text: &str) -> DetectedLanguage {
        detect_language(&GameSyntax::of(text).0.tokens, &Position::default())
    }

    #[test]
    fn the_language_that_plays_every_move_wins() {
        let detected = read("1. Sf3 Sf6 2. g3 g6 3. Lg2 *");
        assert_eq!(
            (detected.language.name, detected.rivals.len()),
            ("German", 0)
        );
    }

    #[test]
    fn two_languages_that_give_other_moves_are_rivals() {
        let detected = read("1. Pf3 *");
        assert_eq!(detected.rivals[0].name, "Dutch");
        assert!(detected.language.is_english() && detected.is_main_line_ambiguous);

        let detected = read("1. e4 (1. Pf3) *");
        assert!(!detected.rivals.is_empty() && !detected.is_main_line_ambiguous);
    }

    #[test]
    fn a_broken_game_is_in_the_language_of_most_of_its_letters() {
        assert_eq!(read("1. Sf5 Sf6 2. Lg2 Dd5 *").language.name, "German");
        assert_eq!(read("1. Sf3 Nf6 2. Bg2 *").language.name, "English");
    }
}
