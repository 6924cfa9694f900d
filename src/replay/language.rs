//! Which language a game's piece letters are in. The moves decide, and a tie is never broken by guessing.

use super::{Ply, Visitor, replay};
use crate::{
    board::{Move, Position},
    syntax::{Language, Letter, pgn::Token},
};

pub(crate) struct Reading {
    /// The language that reads the most of the game.
    pub(crate) language: &'static Language,
    /// Others that read just as much, as different moves.
    pub(crate) rivals: Vec<&'static Language>,
    /// Whether a rival differs in the main line.
    pub(crate) is_main_line_in_doubt: bool,
}

impl Reading {
    #[inline]
    pub(crate) fn certain(language: &'static Language) -> Reading {
        Reading {
            language,
            rivals: Vec::new(),
            is_main_line_in_doubt: false,
        }
    }
}

#[derive(Default)]
struct Trial {
    reaches_end: bool,
    main_line: Vec<Move>,
    variations: Vec<Move>,
}

impl Trial {
    fn progress(&self) -> (bool, usize, usize) {
        (
            self.reaches_end,
            self.main_line.len(),
            self.variations.len(),
        )
    }
}

impl Visitor for Trial {
    fn ply(&mut self, ply: &Ply) {
        if ply.depth == 0 {
            &mut self.main_line
        } else {
            &mut self.variations
        }
        .push(ply.played());
    }
}

/// For a game that holds a letter which is not English.
#[cold]
pub(crate) fn reading(tokens: &[Token], start: &Position) -> Reading {
    let letters = || {
        tokens
            .iter()
            .filter_map(|token| token.written_move())
            .flat_map(|written| written.letters())
    };
    // Russian takes Latin look-alikes, which alone are no reason to think of Russian.
    let has_cyrillic = letters().any(Letter::is_cyrillic);
    let languages = || {
        Language::ALL
            .iter()
            .filter(|language| has_cyrillic || !language.is_cyrillic())
    };
    let trials: Vec<(&Language, Trial)> = languages()
        .map(|language| {
            let mut trial = Trial::default();
            trial.reaches_end = replay(tokens, start, language, &mut trial).is_some();
            (language, trial)
        })
        .collect();

    let best = trials
        .iter()
        .map(|(_, trial)| trial.progress())
        .max()
        .unwrap_or_default();
    if !best.0 {
        // The fault is best explained in the language that most of the letters belong to. English wins a tie.
        let known = |language: &Language| {
            letters()
                .filter(|&letter| language.role(letter).is_some())
                .count()
        };
        let merit = |(language, trial): &&(&Language, Trial)| {
            (known(language), language.is_english(), trial.progress())
        };
        return Reading::certain(
            trials
                .iter()
                .rev()
                .max_by_key(merit)
                .map_or(Language::ENGLISH, |(language, _)| language),
        );
    }
    let mut finalists = trials.iter().filter(|(_, trial)| trial.progress() == best);
    let Some((language, first)) = finalists.next() else {
        return Reading::certain(Language::ENGLISH);
    };
    let rivals = finalists.filter(|(_, trial)| {
        (&trial.main_line, &trial.variations) != (&first.main_line, &first.variations)
    });
    Reading {
        language,
        is_main_line_in_doubt: rivals
            .clone()
            .any(|(_, trial)| trial.main_line != first.main_line),
        rivals: rivals.map(|(language, _)| *language).collect(),
    }
}
