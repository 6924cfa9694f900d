//! The findings for items that a job copies without looking at their moves.

use crate::{
    Severity,
    jobs::run::Verdict,
    lint::{self, Finding},
    record::Item,
};

/// The verdict and the findings for copied text that is no game or position.
pub(crate) fn copied_text(item: &Item<'_>) -> (Verdict, Vec<Finding>) {
    if item.is_filler() {
        return (Verdict::Ignored, Vec::new());
    }
    let reasons = lint::fatal_findings(item);
    if reasons.is_empty() {
        (Verdict::Ignored, lint::loss_warnings(item))
    } else {
        (Verdict::Copied, reasons)
    }
}

/// Warnings for a damaged game that is copied. It may hide other games, and a cut at the end of a
/// file cannot be detected once more games follow.
pub(crate) fn damage_warnings(item: &Item<'_>) -> Vec<Finding> {
    if !matches!(item, Item::Game(game) if game.damage().is_some()) {
        return Vec::new();
    }
    let mut findings = lint::fatal_findings(item);
    for finding in &mut findings {
        finding.severity = Severity::Warning;
    }
    findings
}
