//! What is wrong with a record: rules, their findings, and the fixes that go with them.

mod cause;
mod diagnostic;
mod finding;
pub(crate) mod fix;
mod game;
pub(crate) mod illegal;
mod loss;
#[cfg(test)]
mod manual;
mod rule;
pub(crate) mod rules;
mod sequence;
mod suggest;
mod summary;

pub use diagnostic::{Diagnostic, Severity};
pub(crate) use diagnostic::{Location, Locator};
pub(crate) use finding::{Finding, Findings};
pub(crate) use loss::loss_warnings;
pub(crate) use rule::{Level, Levels, Rule};
pub(crate) use sequence::Sequence;
pub use summary::Summary;

use crate::{board::EnPassantMode, record::Item};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) levels: Levels,
    /// The convention that en-passant fields must follow. `None` accepts all three.
    pub(crate) en_passant: Option<EnPassantMode>,
    pub(crate) is_epd_file: bool,
}

/// The findings of one item, in the order of their places.
#[inline]
pub(crate) fn check(item: &Item<'_>, settings: &Settings) -> Vec<Finding> {
    let mut findings = Findings::new(item.text(), settings);
    match item {
        Item::Game(game) => game::check(game, &mut findings),
        Item::Position(line) => rules::operations::check_line(line, &mut findings),
        Item::Between {
            tokens,
            is_whole_input,
            ..
        } => rules::input::check_between(tokens, *is_whole_input, &mut findings),
        Item::Unread { reason, .. } => rules::input::check_unread(*reason, &mut findings),
    }
    rules::input::check_any(item, &mut findings);
    findings.finish()
}

/// The findings that leave an item's position or main line in doubt.
#[cold]
pub(crate) fn doubts(item: &Item<'_>) -> Vec<Finding> {
    let mut findings = check(item, &Settings::default());
    findings.retain(|finding| finding.is_fatal);
    findings
}
