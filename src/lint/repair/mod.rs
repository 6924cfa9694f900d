//! Finding the move that is really wrong.
//!
//! When a game that was typed from a scoresheet breaks, the mistake often lies earlier: the other
//! rook went to d1, and ten plies later a move is illegal. So small changes to the line are tried,
//! and those under which it can be played on are ranked by how easily such a mistake is made
//! (`likeness`) and by what the other moves say (`evidence`).

mod advice;
mod change;
mod edits;
mod evidence;
mod likeness;
mod line;
mod search;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::HashSet;

use change::Change;
use line::Line;

use super::{
    Finding, Findings, Rule,
    rules::{moves, spelling},
    suggest::{Context, Hint},
};
use crate::syntax::{Language, Span};

/// How unlikely something is, in tenths of the natural logarithm of the odds against it: 7 more is
/// half as likely, and 23 more a tenth as likely. Costs add up. The values are estimates, and only
/// their rough sizes matter.
type Cost = u32;

/// What an earlier mistake can make a later move seem to have, though it is written as it should
/// be.
static SYMPTOMS: [&Rule; 6] = [
    &spelling::FALSE_CAPTURE,
    &spelling::FALSE_CHECK,
    &spelling::MISSING_CAPTURE,
    &spelling::MISSING_CHECK,
    &spelling::OVER_DISAMBIGUATION,
    &moves::WRONG_MOVE_NUMBER,
];

/// What is left of the work allowed for one fault, in plies played. It is not time, so that every
/// machine and every number of threads gives the same result.
struct Budget(usize);

impl Budget {
    /// Never more than a fixed multiple of the line's length, so that any file is checked in linear
    /// time.
    fn for_line(line: &Line) -> Budget {
        let plies = line.entries.len();
        Budget((600 * plies).min(50_000) + 20 * plies)
    }

    fn spend(&mut self, work: usize) {
        self.0 = self.0.saturating_sub(work);
    }

    fn is_spent(&self) -> bool {
        self.0 == 0
    }
}

/// Adds to the finding of a move that cannot be played what was probably meant, there or earlier.
pub(super) fn explain(
    mut finding: Finding,
    hint: Option<Hint>,
    language: &'static Language,
    context: &Context<'_>,
    findings: &mut Findings<'_>,
) -> Finding {
    let Some(line) = Line::around(context.tokens, context.index, context.start, language) else {
        return finding.maybe_help(hint.map(|hint| hint.help));
    };
    let is_brief = findings.settings.is_brief;
    let meant = hint.as_ref().and_then(|hint| hint.meant);
    let mut budget = Budget::for_line(&line);
    let confirmed = meant.and_then(|played| search::confirm(&line, played, &mut budget));
    let is_confirmed = confirmed.is_some();
    let ranking = match confirmed {
        Some(ranking) => ranking,
        None if is_brief => search::at_fault(&line, &mut budget),
        None => search::whole_line(&line, &mut budget),
    };
    let Some(advice) = advice::advise(&line, &ranking, findings.text) else {
        return finding.maybe_help(hint.map(|hint| hint.help));
    };
    let help = match hint {
        Some(hint) if is_confirmed => hint.help,
        // A guess takes a hint's place only if the moves after it bear it out.
        Some(hint) if advice.is_thin || (meant.is_some() && ranking.reach < line.entries.len()) => {
            return finding.help(hint.help);
        }
        _ => advice.help,
    };
    if let Some(change) = advice.likely.filter(|_| !is_brief) {
        retract_symptoms(&line, change, findings);
    }
    if let Some(doubtful_from) = advice.suspects.iter().map(|it| it.span.start()).min() {
        // Whether these marks are wrong depends on which guess is right.
        let doubtful = doubtful_from..finding.span.start();
        findings.withhold_fixes(|other| {
            SYMPTOMS.contains(&other.rule) && doubtful.contains(&other.span.start())
        });
    }
    finding.suspects = Some(advice.suspects);
    finding.help(help)
}

/// Between a mistake and the move that it makes illegal, marks and numbers can look wrong that are
/// right. They are the same fault, and to fix them would destroy the evidence.
fn retract_symptoms(line: &Line, change: Change, findings: &mut Findings<'_>) {
    let changed = &line.entries[change.at()..change.at() + change.entries_taken()];
    let mut explained: HashSet<usize> = HashSet::new();
    let mut explain = |span: Span| explained.insert(span.start());
    line.replay(change, line.fault, |entry, ply| {
        let Some(entry) = entry else { return };
        if spelling::is_standard(ply) {
            explain(entry.span);
        }
        if let Some((number, span)) = entry.number
            && number == ply.undo.move_number().0
        {
            explain(span);
        }
    });
    for entry in changed {
        explain(entry.span);
        if let (Change::Remove { .. }, Some((_, span))) = (change, entry.number) {
            explain(span);
        }
    }
    findings.retract_all(|finding| {
        SYMPTOMS.contains(&finding.rule) && explained.contains(&finding.span.start())
    });
}
