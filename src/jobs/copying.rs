//! What there is to say about items that a job copies without looking at their moves.

use crate::{
    Severity,
    jobs::run::Verdict,
    lint::{self, Finding},
    record::{Item, Unread},
};

/// For text that is no game or position, in a job that copies it.
pub(crate) fn copied_text(item: &Item<'_>) -> (Verdict, Vec<Finding>) {
    if let Item::Between { tokens: [], .. }
    | Item::Unread {
        reason: Unread::Continued,
        ..
    } = item
    {
        return (Verdict::Ignored, Vec::new());
    }
    let reasons = lint::fatal_findings(item);
    if reasons.is_empty() {
        (Verdict::Ignored, lint::loss_warnings(item))
    } else {
        (Verdict::Copied, reasons)
    }
}

/// A damaged game may hide others. And only as the last of its file can it be seen to be cut off.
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
