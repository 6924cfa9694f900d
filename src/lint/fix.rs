//! Applying the fixes of findings, but only where the record is seen to mean the same afterwards.

use super::{Finding, Settings, Severity, finding::Edit, rules::spelling::FOREIGN_LETTERS};
use crate::{
    board::{Move, Position},
    record::{Item, Items, OperandReading, ReadOptions},
    replay::{Ply, Visitor},
    syntax::{Language, order::Order, sniff::Notation},
};

/// One fix can uncover another, as when a FEN has several quirks.
const MAX_PASSES: usize = 8;

pub(crate) struct Fixed {
    pub(crate) text: Vec<u8>,
    pub(crate) fixes: u64,
    /// The record was to be read in a given language, and has been turned into English.
    pub(crate) is_translated: bool,
}

/// The record with the fixes of its findings applied. `None` if there are none, or if they would
/// change its meaning.
pub(crate) fn fix_record(item: &Item<'_>, settings: &Settings) -> Option<Fixed> {
    let (notation, mut options) = match item {
        Item::Game(game) => (Notation::Pgn, game.options),
        Item::Position(line) => (Notation::Positions, line.options),
        _ => return None,
    };
    let mut findings = super::check(item, settings);
    if findings.iter().all(|finding| finding.fix.is_empty()) {
        return None;
    }
    let has_language = options.language.is_some();
    let meaning = Meaning::of(item);
    let errors = count_errors(&findings);
    let mut items = Items::default();
    let mut recheck = |text: &[u8], options: ReadOptions| {
        let reread = items.first(text, notation, options);
        let remaining = super::check(&reread, settings);
        let is_whole = text[reread.text().len()..].trim_ascii().is_empty();
        (is_whole && Meaning::of(&reread) == meaning && count_errors(&remaining) <= errors)
            .then_some(remaining)
    };
    // Halfway, a game may fit more languages than it did: `Re1-e2` is a king's move, and `Re2` also
    // a Finnish knight's.
    let mut detected = detected_language(item);
    let mut text = item.text().to_vec();
    let mut fixes = 0;
    let mut fixed = None;
    for _ in 0..MAX_PASSES {
        // Translating comes last, since the other fixes are written in the game's own language.
        let is_translation = |finding: &&Finding| *finding.rule == FOREIGN_LETTERS;
        let (translations, others): (Vec<_>, Vec<_>) = findings
            .iter()
            .filter(|finding| !finding.fix.is_empty())
            .partition(is_translation);
        if others.is_empty() && !translations.is_empty() {
            options.language = None;
            detected = None;
        }
        let chosen = if others.is_empty() {
            translations
        } else {
            others
        };
        let Some(draft) = apply(&text, &chosen) else {
            break;
        };
        let language = detected.or(options.language);
        let Some(remaining) = recheck(
            &draft,
            ReadOptions {
                language,
                ..options
            },
        ) else {
            break;
        };
        fixes += chosen.len() as u64;
        text = draft;
        findings = remaining;
        if detected.is_none() || recheck(&text, options).is_some() {
            fixed = Some(Fixed {
                text: text.clone(),
                fixes,
                is_translated: has_language && options.language.is_none(),
            });
        }
    }
    fixed
}

/// The language that a game's own moves point to, unless that is English or there are several.
fn detected_language(item: &Item<'_>) -> Option<&'static Language> {
    let Item::Game(game) = item else { return None };
    let detected = game.detect_language(&game.syntax.tokens, &game.start().ok()?);
    (detected.rivals.is_empty() && !detected.language.is_english()).then_some(detected.language)
}

/// At their default levels, so that what the user has denied can still be fixed.
fn count_errors(findings: &[Finding]) -> usize {
    findings
        .iter()
        .filter(|finding| finding.rule.level.severity() == Some(Severity::Error))
        .count()
}

/// `None` if there is nothing to apply. An edit that overlaps an earlier one waits for the next
/// pass.
fn apply(text: &[u8], findings: &[&Finding]) -> Option<Vec<u8>> {
    let mut edits: Vec<&Edit> = findings.iter().flat_map(|finding| &finding.fix).collect();
    edits.order_by_key(|edit| (edit.span.start(), edit.span.end()));
    let mut fixed = Vec::with_capacity(text.len() + 16);
    let mut copied = 0;
    for edit in edits {
        if edit.span.start() >= copied {
            fixed.extend_from_slice(&text[copied..edit.span.start()]);
            fixed.extend_from_slice(&edit.replacement);
            copied = edit.span.end();
        }
    }
    fixed.extend_from_slice(&text[copied..]);
    (fixed != text).then_some(fixed)
}

/// The start of a record and every move that can be read in it, each with its depth or its
/// operation.
#[derive(Debug, Default, PartialEq)]
struct Meaning {
    start: Option<Position>,
    moves: Vec<(usize, Move)>,
    tags_or_operations: usize,
}

impl Meaning {
    fn of(item: &Item<'_>) -> Meaning {
        let mut meaning = Meaning::default();
        match item {
            Item::Game(game) => {
                meaning.tags_or_operations = game.syntax.tags.len();
                if let Ok(start) = game.start() {
                    let tokens = &game.syntax.tokens;
                    crate::replay::replay_slowly(
                        tokens,
                        &start,
                        game.detect_language(tokens, &start).language,
                        &mut meaning,
                    );
                    meaning.start = Some(start);
                }
            }
            Item::Position(line) => {
                meaning.tags_or_operations = line.operations.list.len();
                meaning.start = line.position();
                let Some(start) = &meaning.start else {
                    return meaning;
                };
                for (index, operation) in line.operations.list.iter().enumerate() {
                    for operand in line.replay_operands(operation, start) {
                        if let OperandReading::Legal(_, resolved) = operand.reading {
                            meaning.moves.push((index, resolved.played));
                        }
                    }
                }
            }
            _ => {}
        }
        meaning
    }
}

impl Visitor for Meaning {
    fn ply(&mut self, ply: &Ply) {
        self.moves.push((ply.depth, ply.played()));
    }
}
